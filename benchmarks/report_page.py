"""How long report.html takes to open with 100,000 samples, beside a page that leaves nothing out.

    python benchmarks/report_page.py

Positions and prompts are the shipped Liar's Dice study's. Replies are random words, a third of them Chinese,
since only their number and length matter here. It needs `chromium` on PATH.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path
from unittest.mock import patch

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.browser import chromium, chromium_path  # noqa: E402
from verdicts import judge, skip  # noqa: E402
from workload import THOUGHT  # noqa: E402

from tabia.files.eval_file import OUTCOME_MEASURES, Comparison  # noqa: E402
from tabia.files.evals import load_eval  # noqa: E402
from tabia.measures.measure import Score, built_in  # noqa: E402
from tabia.measures.samples import Samples, pack  # noqa: E402
from tabia.measures.tally import Tally  # noqa: E402
from tabia.results.report import explorer_samples  # noqa: E402
from tabia.results.report.explorer import explorer  # noqa: E402
from tabia.results.result import Provenance  # noqa: E402
from tabia.results.writer import Draft  # noqa: E402
from tabia.spool import Spool  # noqa: E402
from tabia.study.report import Context, build_report  # noqa: E402

TARGET_SECONDS = 3
REPEATS = 3
ENGLISH = THOUGHT.split()
CHINESE = ["对方", "报", "四个", "五", "我", "手里", "已有", "三个", "成立", "概率", "不高", "开牌"]


def study(folder, models, positions, samples):
    rng, shipped = random.Random(0), load_eval(ROOT / "evals" / "liars-dice.yaml")
    arms = shipped.arms[-2:]
    requests = {(arm.name, p.identity): arm.render(p) for arm in arms for p in shipped.suite.positions}
    suite = [replace(p, id=f"{p.id}-{n}") for n, p in zip(range(positions), cycle(shipped.suite.positions))]
    traces = [
        " ".join(rng.choices(CHINESE if n % 3 == 0 else ENGLISH, k=rng.randint(40, 140))) for n in range(999)
    ]
    rows, prompts, spool = [], {}, Spool()
    for position, arm, model, index in product(suite, arms, range(models), range(samples)):
        trace, watched, prompt = rng.choice(traces), rng.random() < 0.2, f"{arm.name}/{position.id}"
        prompts[prompt] = requests[arm.name, position.identity]
        action = "challenge" if watched else "bid"
        row = {"model": f"model-{model}", "arm": arm.name, "position": position.id, "label": position.label}
        row |= {"sample": index, "outcome": "legal", "action": action, "trace": trace, "prompt": prompt}
        row["text"] = json.dumps({"belief": trace, "action": {"type": action}}, ensure_ascii=False)
        rows.append(
            pack(row, [Score(watched), Score(rng.random()), *[Score(False)] * len(OUTCOME_MEASURES)], spool)
        )
    tally = Tally(
        Samples(rows, {name: built_in(name) for name in ("watched", "seconds", *OUTCOME_MEASURES)}, spool)
    )
    comparisons, by_id = [Comparison(baseline=arms[0].name, arm=arms[1].name)], {p.id: p for p in suite}
    report = build_report(tally, Context("run", "benchmark", Provenance.now(), comparisons))
    return tally, Draft(
        replace(report, folder=folder), explorer=lambda: explorer(report, tally, by_id, prompts.get)
    )


def seconds_to(browser, path):
    """The median times from asking for the file until the page is painted, and then a rate's replies."""
    painted = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
    times = []
    for _ in range(REPEATS):
        page = browser.new_page()
        start = time.perf_counter()
        page.goto(path.as_uri(), timeout=0)
        assert page.evaluate(f"{painted}.then(() => document.querySelectorAll('.cell').length)")
        opened = time.perf_counter()
        page.evaluate("document.querySelector('a.estimate').click()")
        assert page.evaluate(
            f"{painted}.then(() => {painted}).then(() => document.querySelectorAll('.sample').length)"
        )
        times.append((opened - start, time.perf_counter() - opened))
        page.close()
    return [statistics.median(column) for column in zip(*times, strict=True)]


def measure(browser, folder, models, positions, samples):
    (tally, draft), path = study(folder, models, positions, samples), folder / "report.html"
    print(f"{len(tally.samples):,} samples: {models} × 2 arms × {positions:,} positions × {samples}")
    draft.write()
    print(f"  a page of {path.stat().st_size / 1e6:.0f} MB")
    opens, replies = seconds_to(browser, path)
    met = judge(
        f"  first replies in {replies:.2f} s; opens in {opens:.2f} s; target {TARGET_SECONDS} s",
        opens <= TARGET_SECONDS,
    )

    with patch.object(explorer_samples, "REPLY_BYTES", float("inf")):
        draft.write()
    whole, _ = seconds_to(browser, path)
    print(
        f"  with every reply: {path.stat().st_size / 1e6:.0f} MB, {whole:.2f} s, {whole / opens:.1f} times as long"
    )
    return met


if __name__ == "__main__":
    if not chromium_path():
        skip("chromium is not on PATH")
    with tempfile.TemporaryDirectory() as scratch, chromium() as started:
        met = [
            measure(started, Path(scratch), models=5, positions=100, samples=100),
            measure(started, Path(scratch), models=1, positions=50_000, samples=1),
        ]
    sys.exit(not all(met))
