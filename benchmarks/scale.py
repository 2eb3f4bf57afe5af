"""`tabia report` on a ledger of 100,000 samples against one of 10,000, and on 5,000 positions of 50 KB.

Each sample has a line of its own.
"""

import json
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

from verdicts import judge
from workload import TABIA, reply, timed, write_eval

URL = "http://127.0.0.1:8000/v1"


def write_ledger(eval_path, path, samples):
    from tabia.files.evals import load_eval
    from tabia.sampling.attempt import Attempt, Drawn
    from tabia.sampling.cells import cells, draws

    rng = random.Random(0)
    with path.open("wb") as file:
        for draw in draws(dict.fromkeys(cells(load_eval(eval_path)), range(samples))):
            message = {"role": "assistant", "content": reply(rng)}
            attempt = Attempt(
                time=datetime.now(UTC),
                seconds=0.2,
                name=draw.model.name,
                model=draw.model.model,
                served_by="house-1",
                input_tokens=600,
                output_tokens=70,
                cost_usd=0.00088,
                position=draw.position,
                replicate=draw.replicate,
                samples=[Drawn(key=draw.key, index=draw.index, message=message, finish_reason="stop")],
                request=draw.request.body,
            )
            file.write(attempt.line())


def many_samples(folder, samples):
    return write_eval(folder / "scale.yaml", URL, samples=samples, models=["house"])


def long_positions(folder, samples):
    """Conversations of 50 KB in ten files, under two arms that differ in their system prompt."""
    rng, files = random.Random(0), [f"suite-{number}.yaml" for number in range(10)]
    for name in files:
        positions = [
            {
                "id": f"{name}-{n}",
                "label": "target",
                "messages": [{"role": "user", "content": rng.randbytes(25_000).hex()}],
            }
            for n in range(500)
        ]
        (folder / name).write_text(
            json.dumps({"format": 1, "watch": {"type": "challenge"}, "positions": positions})
        )
    for arm in ("a", "b"):
        (folder / f"{arm}.yaml").write_text(json.dumps({"format": 1, "system": f"You are agent {arm}."}))
    path = many_samples(folder, samples)
    path.write_text(
        json.dumps(json.loads(path.read_text()) | {"positions": files, "arms": ["a.yaml", "b.yaml"]})
    )
    return path


def report_on(write, cells, samples):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        eval_path = write(folder, samples)
        ledger = folder / "ledger.jsonl"
        # In another process, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_ledger, eval_path, ledger, samples).result()
        timing = timed(TABIA, "report", eval_path, "--out", folder)
        rates = json.loads((folder / "report.json").read_text())["rates"]
        assert rates and not any(rate["outcomes"]["failed"] for rate in rates)
        size = ledger.stat().st_size / 1e6
        print(
            f"{samples * cells:7,} samples in {cells:6,} cells, a ledger of {size:3.0f} MB: {timing}",
            flush=True,
        )
    return timing


def main():
    small, large = report_on(many_samples, 60, 167), report_on(many_samples, 60, 1667)
    long = report_on(long_positions, 10_000, 1)
    ratio = large.wall / small.wall
    met = [
        judge(f"{ratio:.1f}× the time, {large.cpu / small.cpu:.1f}× by CPU time; target 11×", ratio <= 11),
        judge(f"100,000 samples take {large.megabytes:.0f} MB; target 300 MB", large.megabytes < 300),
        judge(f"5,000 long positions take {long.megabytes:.0f} MB; target 600 MB", long.megabytes < 600),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
