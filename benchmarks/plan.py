"""`tabia plan` with 40 gates against the same eval with one."""

import sys
import tempfile
from pathlib import Path

from verdicts import judge
from workload import TABIA, timed, write_eval

TARGET = 4


def gate(number):
    """No two are alike, so each is simulated."""
    label, bound = ("target", "control")[number % 2], 0.1 + number / 200
    return {"baseline": "v8", "arm": "v9", "label": label, "max": bound}


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder, timings = Path(scratch), []
        for count in (1, 40):
            path = write_eval(
                folder / "gates.yaml",
                "http://127.0.0.1:8000/v1",
                samples={"min": 4, "max": 64},
                models=["house"],
                gates=[gate(number) for number in range(count)],
            )
            timings.append(timed(TABIA, "plan", path, cwd=folder))
            print(f"{count:3} gates: {timings[-1]}")
    ratio = timings[1].cpu / timings[0].cpu
    sys.exit(
        not judge(
            f"40 gates take {ratio:.1f}× the processor time of one; target at most {TARGET}×", ratio <= TARGET
        )
    )


if __name__ == "__main__":
    main()
