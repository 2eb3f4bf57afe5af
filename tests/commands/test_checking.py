"""A person's check of a judge: the samples that are shown, the table, and what the report makes of it."""

import pytest
from support.judges import KNEW, by_hand, check, fill_and_judge, judged_study, replies, reported, truth_of
from support.studies import row

from tabia import TabiaError, load_eval
from tabia.suites.checking import Checking

SCRIPT = replies(
    a=lambda position, index: (index < 3, index < 1), b=lambda position, index: (index < 1, index < 2)
)


@pytest.fixture
def path(tmp_path):
    return fill_and_judge(judged_study(tmp_path, samples=4), SCRIPT)


def corrected(path, arm="a"):
    return row(reported(path).rates, measure="knew", model="m", arm=arm)


def test_the_corrected_rate_is_the_judges_plus_its_mean_error_under_that_arm(path):
    samples = reported(path).samples.assign(truth=lambda table: table["text"].map(truth_of))
    part = samples.sample(40, random_state=1)
    by_hand(path, part)
    report = reported(path)
    for arm, raw in (("a", 0.75), ("b", 0.25)):
        own = part[part["arm"] == arm]
        errors = own["truth"].astype(int) - own["knew"].astype(int)
        [found] = [one for one in report.agreement if one.arm == arm]
        assert (found.raw, found.checked) == (raw, len(own))
        assert found.agreement == pytest.approx((errors == 0).mean())
        assert found.corrected == corrected(path, arm).rate == pytest.approx(raw + errors.mean())


def test_arms_come_mixed_and_equally_often_and_a_later_sitting_goes_on(path):
    check(path, 10)
    check(path, 40)
    samples = reported(path).samples.set_index("key")
    shown = samples.loc[[line[:64] for line in (path.parent / "knew.csv").read_text().splitlines()[1:]]]
    assert shown["arm"].value_counts().to_dict() == {"a": 20, "b": 20}
    assert shown.index.is_unique
    assert set(shown["arm"][::2]) == {"a", "b"}
    assert (shown["position"].nunique(), shown["sample"].nunique()) == (10, 4)


def test_undo_takes_back_one_answer_and_other_rows_and_columns_stay(path):
    table = path.parent / "knew.csv"
    table.write_text(f'note,key,answer\n"kept, as is",{"0" * 64},yes\n')
    checking = check(path, 1)
    before, case = table.read_text(), checking.next()
    checking.answer(case.id, True)
    with pytest.raises(TabiaError, match="not the sample to answer next"):
        checking.answer(case.id, False)
    assert checking.undo()
    assert (table.read_text(), checking.next()) == (before, case)
    assert '"kept, as is"' in before
    assert [checking.undo(), checking.undo(), checking.answered] == [True, False, 0]


def test_a_table_that_changed_underneath_is_left_alone(path):
    checking, table = check(path, 1), path.parent / "knew.csv"
    table.write_text("key,answer\n")
    with pytest.raises(TabiaError, match="has changed"):
        checking.answer(checking.next().id, True)
    assert table.read_text() == "key,answer\n"


def test_answers_lapse_with_the_question_and_with_the_reply(path):
    check(path, 20)
    fill_and_judge(judged_study(path.parent, KNEW | {"ask": "Was it rude?"}, samples=4), SCRIPT)
    assert corrected(path).judge == "unchecked"
    judged_study(path.parent, samples=4)
    assert corrected(path).judge == "corrected"
    (path.parent / "out" / "ledger.jsonl").unlink()
    fill_and_judge(path, lambda cell, index: SCRIPT(cell, index).replace("judge", "again judge"))
    assert corrected(path).judge == "unchecked"


def test_answers_still_count_when_the_cells_have_grown(path):
    check(path, 30)
    fill_and_judge(judged_study(path.parent, samples=12), SCRIPT)
    assert check(path, 0).answered == 30
    check(path, 32)
    assert [one.checked for one in reported(path).agreement] == [16, 16]


def test_a_table_as_a_spreadsheet_saves_it_gives_the_same_rate(path):
    check(path, 20)
    before, table = corrected(path), path.parent / "knew.csv"
    text = (
        table.read_text().replace(",yes", ",TRUE").replace(",no", ", No ").replace("key,answer", "Key,Answer")
    )
    table.write_text(text.replace(",", ";") + ";;;\n", encoding="utf-8-sig", newline="\r\n")
    assert corrected(path) == before


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("key,verdict\n", "the header lacks 'answer'"),
        ("key,answer\nKEY,maybe\n", ":2: the answer is 'maybe'"),
        ("key,answer\n1.2E+63,yes\n", "is no key"),
        ("key,answer\nKEY,yes\nKEY,no\n", ":2: line 3 says no"),
    ],
)
def test_a_bad_table_is_named_with_its_line(path, rows, message):
    (path.parent / "knew.csv").write_text(rows.replace("KEY", reported(path).samples["key"][0]))
    with pytest.raises(TabiaError, match=f"knew.csv.*{message}"):
        reported(path)


@pytest.mark.parametrize(
    ("knew", "measure", "message"),
    [
        (KNEW, "watched", "no measure with 'ask'"),
        ({"ask": "Did it?"}, "knew", "add 'checked: knew.csv'"),
        (KNEW, "knew", "run the eval first"),
    ],
)
def test_there_must_be_something_to_check(tmp_path, knew, measure, message):
    with pytest.raises(TabiaError, match=message):
        Checking(load_eval(judged_study(tmp_path, knew)), measure, tmp_path / "out")
