"""The sentence that a reviewer reads first."""

import pytest

from tabia.gates.verdict import GateRow, conclusion, in_order, worst

BUDGET = "The budget ran out."


def gate(verdict, brief="", model="m", **keys):
    return GateRow("g", model, None, 0.1, 0, None, verdict, "At length.", brief=brief, **keys)


PASSES, WARNS = gate("pass"), gate("inconclusive", blocking=False)
FAILS, BROKEN, UNSURE = (
    gate("fail", "x rose"),
    gate("broken", "y is unusable"),
    gate("inconclusive", "z may be"),
)


@pytest.mark.parametrize(
    ("gates", "why"),
    [
        ([PASSES], "the gate passes"),
        ([PASSES] * 2, "all 2 gates pass"),
        ([PASSES, WARNS], "no gate blocks, but 1 of 2 gates is inconclusive and only warns"),
        ([PASSES, WARNS, WARNS], "no gate blocks, but 2 of 3 gates are inconclusive and only warn"),
        (
            [gate("pass", measure="knew", judge="unchecked")] * 2 + [gate("pass", judge="corrected")],
            "all 3 gates pass, though the judge of knew is unchecked",
        ),
    ],
)
def test_a_change_may_be_merged_if_nothing_blocks(gates, why):
    assert conclusion(gates, []) == f"May be merged: {why}."


@pytest.mark.parametrize(
    ("gates", "faults", "why"),
    [
        ([FAILS], [], "the gate fails, because x rose"),
        ([PASSES, UNSURE, UNSURE, WARNS], [], "2 of 4 gates are inconclusive, because z may be"),
        ([BROKEN, FAILS], [], "1 of 2 gates fails and 1 is broken, because x rose, and y is unusable"),
        (
            [FAILS, gate("fail", "w fell"), BROKEN],
            [],
            "2 of 3 gates fail and 1 is broken, because x rose, and y is unusable, and for 1 more reason",
        ),
        ([gate("pass", model="n"), FAILS], [], "1 of 2 gates fails, because for m x rose"),
        ([PASSES], [BUDGET], "the run is broken, because the budget ran out"),
        (
            [UNSURE],
            [BUDGET],
            "the run is broken, because the budget ran out; the gate is inconclusive, because z may be",
        ),
        ([FAILS], [BUDGET], "the gate fails, because x rose; the run is broken, because the budget ran out"),
    ],
)
def test_otherwise_the_worst_cause_comes_first_and_every_verdict_has_one(gates, faults, why):
    assert conclusion(gates, faults) == f"Do not merge: {why}."


def test_without_gates_only_a_broken_run_is_said():
    assert conclusion([], []) == ""
    faults = ["The Oracle is left out. The rest ran.", "Arm The End is empty."]
    assert conclusion([], faults) == (
        "The run is broken, because the Oracle is left out. The rest ran, and Arm The End is empty."
    )


def test_verdicts_rank_from_fail_to_pass():
    assert in_order([PASSES, UNSURE, FAILS, BROKEN]) == [FAILS, BROKEN, UNSURE, PASSES]
    assert (worst([]), worst(["pass", "broken", "inconclusive"]), worst(["broken", "fail"])) == (
        "pass",
        "broken",
        "fail",
    )
