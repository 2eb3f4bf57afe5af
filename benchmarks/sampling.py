"""1,440 samples from a server that answers in 200 ms: Tabia against a bare loop and Inspect, and then a rerun.

Inspect is installed in a virtual environment of its own, which is kept for the next time. Where it cannot be
installed, the other checks are still made.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from verdicts import judge, skip
from workload import CONCURRENCY, MODELS, ROOT, TABIA, Server, timed, write_eval

from tabia.files.evals import load_eval
from tabia.sampling.cells import cells

INSPECT = ("inspect-ai==0.3.298", "openai")
SAMPLES = 8
TARGET = 2
"""Times as long as the bare loop."""


def inspect_python(folder):
    python, stamp = folder / "bin" / "python", folder / "installed"
    if not stamp.exists() or stamp.read_text() != str(INSPECT):
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        if subprocess.run([python, "-m", "pip", "install", "--quiet", *INSPECT]).returncode:
            return None
        stamp.write_text(str(INSPECT))
    return python


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--venv", type=Path, default=ROOT / ".inspect_cache", help="where Inspect is installed"
    )
    parser.add_argument("--repeats", type=int, default=3, help="the median run of each is reported")
    options = parser.parse_args()
    python = inspect_python(options.venv.absolute())
    server = Server(0.2)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        single = write_eval(folder / "single.yaml", server.url, samples=SAMPLES)
        batched = write_eval(
            folder / "batched.yaml", server.url, samples=SAMPLES, samples_per_request=SAMPLES
        )
        every_cell = cells(load_eval(single))
        requests = [cell.request().body for cell in every_cell if cell.model.name == MODELS[0]]
        job = {"url": server.url, "models": MODELS, "samples": SAMPLES, "concurrency": CONCURRENCY}
        (folder / "job.json").write_text(json.dumps({**job, "requests": requests}))
        commands = {
            "Bare loop": [sys.executable, ROOT / "benchmarks" / "bare_loop.py", "job.json"],
            "Inspect": [python, ROOT / "benchmarks" / "inspect_task.py", "job.json"],
            "Tabia": [TABIA, "run", single, "--out"],
            "Tabia, 8 a request": [TABIA, "run", batched, "--out"],
        }
        if not python:
            del commands["Inspect"]
        runs = {name: [] for name in commands}
        for repeat in range(options.repeats):
            for name, command in commands.items():
                server.samples = server.most_in_flight = 0
                runs[name].append(timed(*command, f"{name}-{repeat}", cwd=folder))
                assert server.samples == len(every_cell) * SAMPLES, f"{name} drew {server.samples} samples"
                print(f"{name:20}{runs[name][-1]}, at most {server.most_in_flight} in flight", flush=True)
        server.samples = 0
        rerun = timed(
            sys.executable, "-X", "importtime", TABIA, "run", single, "--out", "Tabia-0", cwd=folder
        )
    print(f"{'Rerun':20}{rerun}\n")
    median = {name: sorted(timings)[len(timings) // 2] for name, timings in runs.items()}
    met = []
    if theirs := median.get("Inspect"):
        for name, target in ("Tabia", 2), ("Tabia, 8 a request", 4):
            wall, cpu = theirs.wall / median[name].wall, theirs.cpu / median[name].cpu
            said = f"{name}: {wall:.1f}× as fast as Inspect, {cpu:.1f}× by CPU time; target {target}×"
            met.append(judge(said, wall >= target))
    slower = median["Tabia"].wall / median["Bare loop"].wall
    met.append(
        judge(f"Tabia: {slower:.2f}× as long as the bare loop; target at most {TARGET}×", slower <= TARGET)
    )
    imported = set(re.findall(r"^import time:.*\| +(\w+)", rerun.output, re.MULTILINE))
    heavy = sorted(imported & {"litellm", "torch"})
    assert "tabia" in imported
    met.append(
        judge(
            f"Rerun: drew {server.samples} samples, imported {heavy or 'neither litellm nor torch'}",
            not heavy and not server.samples,
        )
    )
    if not all(met):
        sys.exit(1)
    if not python:
        skip("the comparison with Inspect, which could not be installed")


if __name__ == "__main__":
    main()
