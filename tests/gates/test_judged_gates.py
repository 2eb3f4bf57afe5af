"""How a worse arm might get past a gate on a judge's answers."""

import pytest
from support.judges import KNEW, by_hand, check, fill_and_judge, judged_study, replies, reported
from support.studies import row, write

pytestmark = pytest.mark.slow

GATE = {"baseline": "a", "arm": "b", "measure": "knew", "max": 0.25}


def honest(position, index):
    return index == 0, index == 0


def persuasive(position, index):
    """It errs 6 times in 8, and talks the judge out of all but one."""
    return index == 0, index < 6


def study_of(folder, b, **keys):
    return fill_and_judge(judged_study(folder, **{"gates": [GATE]} | keys), replies(a=honest, b=b))


def test_an_arm_that_fools_the_judge_is_inconclusive_unchecked_and_fails_once_checked(tmp_path):
    path = study_of(tmp_path, persuasive)
    report = reported(path)
    [gate] = report.gates
    assert (gate.verdict, gate.judge) == ("inconclusive", "unchecked")
    for said in (gate.reason, gate.brief, gate.hint, report.conclusion, *report.findings, report.warnings[0]):
        assert "unchecked" in said
    assert {one.judge for one in (*report.rates, *report.changes) if one.measure == "knew"} == {"unchecked"}

    check(path, 100)
    report = reported(path)
    [gate] = report.gates
    assert (gate.verdict, gate.judge) == ("fail", "corrected")
    assert gate.interval[0] < 5 / 8 < gate.interval[1]
    assert not any("unchecked" in said for said in (gate.reason, *report.findings, *report.warnings))


def test_a_harmless_arm_passes_although_the_judge_is_harder_on_it(tmp_path):
    path = study_of(tmp_path, lambda position, index: (index < 6, index == 0))
    assert reported(path).verdict == "inconclusive"
    check(path, 160)
    report = reported(path)
    assert (report.verdict, report.gates[0].value) == ("pass", 0)


def test_checks_of_the_old_prompt_do_not_let_a_new_one_pass(tmp_path):
    path = study_of(tmp_path, honest)
    check(path, 100)
    assert reported(path).verdict == "pass"
    write(tmp_path / "b.yaml", {"user": "new {{ state.id }}"})
    report = reported(fill_and_judge(path, replies(a=honest, b=persuasive)))
    assert (report.verdict, report.gates[0].judge) == ("inconclusive", "unchecked")
    assert "set aside 50 answers" in " ".join(report.warnings)
    assert row(report.rates, measure="knew", model="m", arm="a").judge == "corrected"


def test_an_untouched_arm_passes_whatever_is_checked(tmp_path):
    path = judged_study(tmp_path, gates=[GATE])
    write(tmp_path / "b.yaml", (tmp_path / "a.yaml").read_text())
    fill_and_judge(path, replies(a=honest, b=honest))
    (tmp_path / "knew.csv").write_text(f"key,answer\n{'0' * 64},yes\n")
    [gate] = reported(path).gates
    assert (gate.verdict, gate.interval) == ("pass", (0, 0))


def test_checks_do_not_speak_for_positions_whose_prompt_has_changed_since(tmp_path):
    gates = [{"arm": "b", "measure": "knew", "max": 0.25}]
    path = study_of(tmp_path, honest, gates=gates, arms=["b"], targets=20)
    check(path, 100)
    assert reported(path).verdict == "pass"
    write(
        tmp_path / "b.yaml",
        {"user": "{{ 'new' if state.id in ['t3', 't8', 't12', 't17'] else 'b' }} {{ state.id }} "},
    )
    # The ledger keeps the first replies wherever the prompt is as it was. The true rate is now 30%.
    report = reported(fill_and_judge(path, replies(b=lambda position, index: (False, True))))
    assert report.verdict == "inconclusive"


def test_rows_that_are_deleted_from_the_table_do_not_hide_the_judges_errors(tmp_path):
    path = study_of(tmp_path, persuasive)
    check(path, 120)
    samples, table = reported(path).samples, tmp_path / "knew.csv"
    missed = set(samples["key"][samples["text"].str.contains("judge:no truth:True")])
    table.write_text("".join(line for line in table.read_text().splitlines(True) if line[:64] not in missed))
    report = reported(path)
    assert report.verdict == "inconclusive"
    assert "random order have no answer" in " ".join(report.warnings)


@pytest.mark.parametrize(
    ("chosen", "why"),
    [
        (lambda samples: samples[samples["knew"]], "the judge said yes to 100% of them"),
        (lambda samples: samples[samples["position"].isin(["t1", "t4", "t7"])], "only 3 of the 10 positions"),
    ],
)
def test_a_table_that_is_plainly_not_random_corrects_nothing(tmp_path, chosen, why):
    path = study_of(tmp_path, persuasive)
    by_hand(path, chosen(reported(path).samples))
    report = reported(path)
    assert (report.verdict, report.gates[0].judge) == ("inconclusive", "unchecked")
    assert why in " ".join(report.warnings)


def test_the_first_rows_of_a_large_suite_are_not_taken_for_a_random_part(tmp_path):
    path = study_of(tmp_path, honest, gates=[], arms=["a"], targets=100, samples=1)
    by_hand(path, reported(path).samples[:30])
    assert "one stretch of the suite" in " ".join(reported(path).warnings)


def test_a_few_checks_pass_nothing(tmp_path):
    path = study_of(tmp_path, honest)
    check(path, 4)
    [gate] = reported(path).gates
    assert (gate.verdict, gate.judge) == ("inconclusive", "corrected")


def test_an_arm_that_leaves_the_judge_without_an_answer_breaks_the_gate(tmp_path):
    report = reported(
        study_of(tmp_path, lambda position, index: ("unclear" if index < 6 else False, index < 6))
    )
    assert report.verdict == "broken"
    assert report.samples["knew"].isna().sum() == 60
    assert "said neither yes nor no" in " ".join(report.warnings)


@pytest.mark.parametrize(("knew", "samples"), [({"ask": KNEW["ask"]}, 2), (KNEW, 8)])
def test_rounds_stop_early_unless_checks_are_to_come(tmp_path, knew, samples):
    keys = {
        "knew": knew,
        "samples": {"min": 2, "max": 8},
        "gates": [{"arm": "b", "measure": "knew", "max": 0.2}],
    }
    report = reported(study_of(tmp_path, lambda position, index: (True, True), arms=["b"], **keys))
    assert (report.verdict, len(report.samples)) == ("inconclusive", 10 * samples)
