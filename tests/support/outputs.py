"""Every command on the shipped studies and the stored formats, and what it leaves for programs to read.

`tests/outputs/1.0` has the ledgers that release 1.0 filled on a real model, and what it made of them. Never renew
them with a later release. To save a further case, run this file with release 1.0 first on PYTHONPATH.
"""

import csv
import gzip
import io
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
SAVED = ROOT / "tests" / "outputs" / "1.0"
SMALL = "--model local/HuggingFaceTB/SmolLM2-135M-Instruct"
DICE, CONGKAK, MAGIC = (f"evals/{name}.yaml" for name in ("liars-dice", "congkak", "magic-blocking"))

CASES = {
    "run-dice": f"run {DICE} {SMALL}",
    "run-gate": f"run evals/liars-dice-gate.yaml {SMALL} --samples 2",
    "run-congkak": f"run {CONGKAK} {SMALL} --samples 2",
    "run-magic": f"run {MAGIC} {SMALL} --samples 2",
    "run-games": "run games-eval.yaml",
    "run-agent": "run agent-eval.yaml",
    "report-dice": f"report {DICE} {SMALL} --samples 4",
    "report-short": f"report {MAGIC} {SMALL} --samples 3",
    "analyze-games": "analyze games-samples.csv",
    "analyze-agent": "analyze agent-samples.csv --watch refund",
    "plan-dice": f"plan {DICE} {SMALL} --json",
    "plan-gate": f"plan evals/liars-dice-gate.yaml {SMALL} --json",
    "plan-games": "plan games-eval.yaml --samples 4 --json",
    "lint-dice": f"lint {DICE} --json",
    "lint-magic": f"lint {MAGIC} --json",
    "lint-agent": "lint agent-eval.yaml --json",
    "ablate-dice": f"ablate {DICE} --baseline v7 --arm v9 {SMALL} --samples 2",
    "hunt-dice": f"hunt {DICE} {SMALL} --calls 60 --confirm 3/6",
    "play-bots": "play congkak --player random --player greedy --games 6",
    "play-series": "play liars-dice --player player.yaml --player cautious --games 2 --rule dice=1 --out series",
    "verify-series": "verify series",
    "extract-series": "extract series --from tabia --out suite.yaml",
    "extract-decisions": "extract decisions.jsonl --target state.days>30 --watch refund --out suite.yaml",
    "audit-series": "audit series --from tabia --json",
    "audit-decisions": "audit decisions.jsonl --json",
}
READERS = {
    ".json": json.loads,
    ".yaml": yaml.safe_load,
    ".csv": lambda text: list(csv.DictReader(io.StringIO(text))),
}


def lay_out(folder):
    shutil.copytree(ROOT / "tests" / "formats" / "1", folder, dirs_exist_ok=True)
    for name in ("positions", "arms", "evals"):
        shutil.copytree(ROOT / name, folder / name)
    # As release 1.0 shipped them: counted, and with 8 samples a cell.
    for name in (DICE, "evals/liars-dice-gate.yaml"):
        eval = yaml.safe_load((folder / name).read_text(encoding="utf-8"))
        eval["models"] = [model["model"] for model in eval["models"]]
        eval |= {"samples": 8} if name == DICE else {}
        (folder / name).write_text(yaml.safe_dump(eval, sort_keys=False), encoding="utf-8")
    for ledger in SAVED.glob("*.jsonl.gz"):
        path = folder / "reports" / ledger.name.removesuffix(".jsonl.gz") / "ledger.jsonl"
        path.parent.mkdir(parents=True)
        path.write_bytes(gzip.decompress(ledger.read_bytes()))


def outputs(case, folder, run):
    """`run` takes the command's arguments, and gives its exit code and standard output."""
    lay_out(folder)
    before, ledgers = (
        set(folder.rglob("*")),
        {path: path.read_bytes() for path in folder.rglob("ledger.jsonl")},
    )
    code, printed = run(CASES[case].split())
    assert all(path.read_bytes() == held for path, held in ledgers.items()), "a model was called"
    found = {"exit code": code, "printed": json.loads(printed) if "--json" in CASES[case] else None}
    for path in sorted(set(folder.rglob("*")) - before):
        if path.suffix in READERS:
            found[path.relative_to(folder).as_posix()] = READERS[path.suffix](
                path.read_text(encoding="utf-8")
            )
    return found


def saved(case):
    return json.loads(gzip.decompress((SAVED / f"{case}.json.gz").read_bytes()))


def save(case):
    def run(arguments):
        done = subprocess.run([sys.executable, "-m", "tabia", *arguments], cwd=scratch, capture_output=True)
        return done.returncode, done.stdout

    with tempfile.TemporaryDirectory() as scratch:
        found = outputs(case, Path(scratch), run)
    (SAVED / f"{case}.json.gz").write_bytes(gzip.compress(json.dumps(found, indent=1).encode(), mtime=0))
    print(case, found["exit code"], list(found)[2:])


if __name__ == "__main__":
    for name in CASES:
        if not (SAVED / f"{name}.json.gz").exists():
            save(name)
