"""Files with the keys that release 1.0 lacked, and real replies. Never edit or renew those under `2/`.

The answers in `refunds_a1.csv` follow from each reply's action, by rule.
"""

import pytest
from support.stored import rows, stored_format

from tabia import run_eval, verify_matches

stored = stored_format(2)


@pytest.mark.parametrize("folder", ["agent", "games"])
def test_an_eval_finds_every_step_opinion_and_chance_in_its_ledger_and_scores_alike(folder):
    assert run_eval(f"{folder}/eval.yaml", out="out").calls == 0
    columns = rows(f"{folder}/samples.csv")[0].keys() - {"error"}  # its wording may change
    assert rows("out/samples.csv", columns) == rows(f"{folder}/samples.csv", columns)


def test_checked_answers_still_count_and_a_gates_history_goes_on():
    report = run_eval("agent/eval.yaml", out="out")
    assert sum(row.checked for row in report.agreement) == len(rows("agent/refunds_a1.csv"))
    [(first, *_)] = report.history
    assert (first.time, first.value, first.verdict) == ("2026-12-29T22:37:18+00:00", -0.25, report.verdict)


def test_saved_matches_of_chess_and_openspiel_hold():
    assert [check.fault for check in verify_matches("games/matches")] == [None, None]
