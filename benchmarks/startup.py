"""`tabia --help` against a Python that only imports typer."""

import sys

from verdicts import judge
from workload import TABIA, timed

REPEATS = 21
COMMANDS = {"import typer": [sys.executable, "-c", "import typer"], "tabia --help": [TABIA, "--help"]}


def main():
    turns = [[timed(*command) for command in COMMANDS.values()] for _ in range(REPEATS)]
    bare, ours = (sorted(timings)[REPEATS // 2] for timings in zip(*turns, strict=True))
    for name, timing in zip(COMMANDS, (bare, ours), strict=True):
        print(f"{name:14}{timing.wall:6.3f} s wall {timing.cpu:6.3f} s CPU")
    ratio = ours.wall / bare.wall
    sys.exit(
        not judge(f"{ratio:.1f}× the time, {ours.cpu / bare.cpu:.1f}× by CPU time; target 10×", ratio <= 10)
    )


if __name__ == "__main__":
    main()
