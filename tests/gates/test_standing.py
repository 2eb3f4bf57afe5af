"""What a gate on an `ask` measure says of its judge."""

import pytest
from support.judges import KNEW, check, fill_and_judge, judged_study, replies
from support.studies import all_rounds

from tabia import TabiaError, load_eval


def honest(position, index):
    return index == 0, index == 0


def small(folder, b=honest, bound=0.9, knew=KNEW, trust=False, **keys):
    keys = {
        "targets": 3,
        "samples": 4,
        "arms": ["b"],
        "gates": [{"arm": "b", "measure": "knew", "max": bound, "trust_judge": trust}],
    } | keys
    return fill_and_judge(judged_study(folder, knew, **keys), replies(a=honest, b=b))


def gate_of(path):
    eval = load_eval(path)
    return all_rounds(eval, eval.ledger_path(path.parent / "out")).gates[0]


def with_another_samples_check(path):
    (path.parent / "knew.csv").write_text(f"key,answer\n{'0' * 64},yes\n")
    return path


def test_every_form_of_a_verdict_ends_with_the_judges_standing(tmp_path):
    gate = gate_of(small(tmp_path, lambda position, index: (True, True), bound=0.1, trust=True))
    assert gate.reason.endswith("t2 (100.0%); the judge is unchecked.")
    assert gate.brief.endswith("(allowed: at most 10.0%); the judge is unchecked")
    assert gate.hint == "it is highest at t0 (100.0%), t1 (100.0%) and t2 (100.0%); the judge is unchecked"


@pytest.mark.parametrize(
    ("knew", "first"), [(KNEW, "run"), ({"ask": KNEW["ask"]}, "add 'checked: knew.csv'")]
)
def test_the_judges_word_passes_nothing_and_the_gate_says_how_to_check_it(tmp_path, knew, first):
    gate = gate_of(small(tmp_path, knew=knew))
    assert gate.verdict == "inconclusive" and "by the judge's own answers the rate of knew" in gate.reason
    assert gate.hint.startswith(first) and "tabia label EVAL --measure knew" in gate.hint


def test_only_a_judge_can_be_trusted(tmp_path):
    with pytest.raises(TabiaError, match="no judge answers watched"):
        load_eval(judged_study(tmp_path, gates=[{"arm": "b", "max": 0.5, "trust_judge": True}]))


def test_a_broken_gate_does_not_sample_on_for_checks(tmp_path):
    gate = gate_of(small(tmp_path, lambda position, index: ("unclear", True), samples={"min": 2, "max": 4}))
    assert gate.verdict == "broken" and "at 2 samples a cell" in gate.reason


def test_a_corrected_gate_that_is_inconclusive_asks_for_checks(tmp_path):
    path = small(tmp_path, bound=0.3)
    check(path, 6)
    assert gate_of(path).hint == "more checked answers, or more samples, would narrow it; corrected by checks"


def test_without_a_table_of_checks_rounds_stop_early(tmp_path):
    gate = gate_of(
        small(tmp_path, bound=0.99, knew={"ask": KNEW["ask"]}, trust=True, samples={"min": 2, "max": 4})
    )
    assert (gate.verdict, gate.judge) == ("pass", "unchecked") and "at 2 samples a cell" in gate.reason


def test_with_one_that_is_still_empty_they_go_on_and_a_trusted_judges_word_passes(tmp_path):
    gate = gate_of(small(tmp_path, bound=0.99, trust=True, samples={"min": 2, "max": 4}))
    assert gate.verdict == "pass" and "at 4 samples a cell" in gate.reason


def test_a_gate_that_waits_for_checks_samples_to_the_last_round_though_the_judge_would_pass_it(tmp_path):
    gate = gate_of(with_another_samples_check(small(tmp_path, bound=0.99, samples={"min": 2, "max": 4})))
    assert gate.verdict == "inconclusive" and "at 4 samples a cell" in gate.reason


def test_with_its_own_checks_it_passes(tmp_path):
    check(path := small(tmp_path), 12)
    assert (gate_of(path).verdict, gate_of(path).judge) == ("pass", "corrected")
