"""How often the gate on decisions fails, and what it draws, for simulated edits. Give a number of runs for fewer."""

import sys

from verdicts import judge

from tabia.stats.decision_trials import EDITS, HARMLESS, trials

TARGETS = {
    "changes one decision": 0.95,
    "skips the commonest act 30% of the time": 0.9,
    "adds an act, 5% of the time everywhere": 0.85,
    "adds an act, 30% of the time at four positions": 0.6,
}


def main(runs=1000):
    found = {}
    print("| The edit | Fails, at 200 positions | New calls a position | Fails, at 40 |\n|---|---|---|---|")
    for edit in EDITS:
        found[edit], small = trials(edit, 200, runs), trials(edit, 40, runs)
        print(
            f"| {edit} | {found[edit].fails:.1%} | {found[edit].calls:.1f} | {small.fails:.1%} |", flush=True
        )
    harmless = found[HARMLESS]
    met = [
        judge(f"A harmless edit fails {harmless.fails:.1%}; target at most 2%", harmless.fails <= 0.02),
        judge(f"It takes {harmless.calls:.2f} calls a position; target at most 4.2", harmless.calls <= 4.2),
        judge(
            f"The accepted agent takes {harmless.accepted_calls:.2f}; target at most 8",
            harmless.accepted_calls <= 8,
        ),
        *(
            judge(f"One that {edit}: target {least:.0%}", found[edit].fails >= least)
            for edit, least in TARGETS.items()
        ),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
