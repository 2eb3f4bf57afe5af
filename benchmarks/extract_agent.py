"""Extracting all of tau-bench's airline conversations: python benchmarks/extract_agent.py [LOG TOOLS]

It is set against writing the same positions with nothing shared, and reading them back as `extract` does to check them.
"""

import sys
import tempfile
from pathlib import Path
from time import process_time

from verdicts import skip

from tabia import extract_positions
from tabia.files.documents import dump_yaml
from tabia.files.yaml_text import parse_yaml

DATA = Path(__file__).parents[2] / "shared" / "data" / "tau-bench"
LOG = DATA / "gpt-4o-airline.json.gz"
TARGET = 3


def main(log=LOG, tools=DATA / "airline-tools.json"):
    if log is LOG and not log.exists():
        skip("give tau-bench's log and its tools")
    with tempfile.TemporaryDirectory() as folder:
        out, start = Path(folder, "suite.yaml"), process_time()
        extract_positions(log, "conversations", messages_key="traj", tools=tools, out=out)
        seconds, shared = process_time() - start, out.read_bytes()
    positions, start = parse_yaml(shared)["positions"], process_time()
    plain = dump_yaml({"positions": positions}).encode()
    parse_yaml(plain)
    plain_seconds = process_time() - start
    print(f"| {len(positions):,} positions | Processor time | Size | Lines |", "|---|---|---|---|", sep="\n")
    for name, time, text in ("tabia extract", seconds, shared), ("Nothing shared", plain_seconds, plain):
        print(f"| {name} | {time:.1f} s | {len(text) / 1e6:.1f} MB | {len(text.splitlines()):,} |")
    print(f"That is {plain_seconds / seconds:.1f} times as fast; the target is {TARGET}.")
    return plain_seconds / seconds >= TARGET


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
