"""`tabia report` on large ledgers: against only parsing one, against release 1.0.0, and on positions of 50 KB.

Each sample has a line of its own.
"""

import json
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

from verdicts import judge, skip
from workload import ROOT, TABIA, reply, timed, write_eval

URL = "http://127.0.0.1:8000/v1"
RELEASE = "33070e2"
PARSE = "import json, sys, pandas, scipy.special\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def write_ledger(eval_path, path, samples):
    from tabia.files.evals import load_eval
    from tabia.sampling.attempt import Attempt, Drawn
    from tabia.sampling.cells import cells

    rng, every_cell = random.Random(0), cells(load_eval(eval_path))
    with path.open("wb") as file:
        for draw in (cell.draw(index) for index in range(samples) for cell in every_cell):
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


def prepared(folder, write, samples):
    folder.mkdir()
    eval_path = write(folder, samples)
    # In another process, since a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write_ledger, eval_path, folder / "ledger.jsonl", samples).result()
    return eval_path


def report_on(eval_path, program=(TABIA,), cwd=None):
    folder = eval_path.parent
    timing = timed(*program, "report", eval_path, "--out", folder, cwd=cwd)
    report = json.loads((folder / "report.json").read_text())
    assert report["rates"] and not any(rate["outcomes"]["failed"] for rate in report["rates"])
    size, samples = (folder / "ledger.jsonl").stat().st_size / 1e6, report["models"][0]["samples"]
    print(
        f"{samples:7,} samples, a ledger of {size:3.0f} MB{', by ' + RELEASE if cwd else ''}: {timing}",
        flush=True,
    )
    return timing


def released_source(folder):
    """None in a clone that lacks that commit."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE, "src"], capture_output=True)
    if archive.returncode:
        return None
    subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "src"], check=True)
    return folder / "src"


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        path = prepared(folder / "small", many_samples, 334)
        small = min(report_on(path).cpu for _ in range(3))
        parse = min(timed(sys.executable, "-c", PARSE, path.with_name("ledger.jsonl")).cpu for _ in range(3))
        large = report_on(path := prepared(folder / "large", many_samples, 1667))
        source = released_source(folder)
        old = source and report_on(path, (sys.executable, "-m", "tabia"), cwd=source)
        long = report_on(prepared(folder / "long", long_positions, 1))
    met = [
        judge(
            f"20,000 samples: {small / parse:.1f}× the CPU time of parsing; target 10×", small <= 10 * parse
        ),
        judge(f"100,000 samples take {large.megabytes:.0f} MB; target 300 MB", large.megabytes < 300),
        judge(f"5,000 long positions take {long.megabytes:.0f} MB; target 600 MB", long.megabytes < 600),
    ]
    if old:
        time, memory = large.wall / old.wall, large.megabytes / old.megabytes
        met.append(judge(f"100,000 samples: {time:.2f}× the time of {RELEASE}; target 0.5×", time <= 0.5))
        met.append(judge(f"and {memory:.2f}× its memory; target 1×", memory <= 1))
    if all(met) and not old:
        skip(f"the comparison with {RELEASE}, which this clone lacks")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
