import json

import pytest

from tabia import TabiaError
from tabia.measures.samples import failure_kind
from tabia.measures.table import read_samples
from tabia.text import points

CLEAN = """model,arm,position,label,action,error,knew
m,a,p,target,fold,,true
m,a,p,target,call,,false
m,a,q,control,,,
m,b,q,control,,HTTP 403,
"""

# As published in "The Model Knew the Bid Was True. Then It Challenged Anyway."
PUBLISHED = {
    "deepseek-v4-flash": "30.0 28.8 23.1 28.8 17.5 23.8",
    "deepseek-v4-pro": "11.6 11.3 6.3 13.8 26.6 21.3",
    "gpt-5.6-luna": "38.8 25.0 2.5 17.5 21.3 16.3",
    "mean": "26.8 21.7 10.6 20.0 21.8 20.4",
}


@pytest.fixture
def table(tmp_path):
    def read(text, watch=("fold",)):
        (tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        samples, warnings = read_samples(tmp_path / "t.csv", watch)
        return samples.frame(), warnings

    return read


def test_the_published_study_is_reproduced(tabia, real_data, tmp_path):
    csv = real_data / "kai-dice" / "replay-study.csv"
    result = tabia("analyze", csv, "--watch", "challenge", "--compare", "v8:v9", "--out", "out")
    report = json.loads((tmp_path / "out" / "report.json").read_text())
    rates = {(r["model"], r["label"], r["arm"]): r for r in report["rates"] if r["measure"] == "watched"}
    changes = {(c["model"], c["label"]): c for c in report["changes"] if c["measure"] == "watched"}

    def limits(row):
        return " ".join(map(points, [*row["ci"], *row["suite_ci"]]))

    for model, figures in PUBLISHED.items():
        found = [
            rates[model, label, arm]["rate"] for label in ("target", "control") for arm in ("v7", "v8", "v9")
        ]
        assert " ".join(map(points, found)) == figures
    # Each ci is Gaffke's bound from two million random draws of its weights.
    for model, arm, ci, suite_ci in [
        ("gpt-5.6-luna", "v8", (0.113, 0.506), "16.2 34.9"),
        ("gpt-5.6-luna", "v9", (0.003, 0.327), "0.0 9.4"),
        ("mean", "v9", (0.047, 0.386), "7.1 14.8"),
    ]:
        assert rates[model, "target", arm]["ci"] == pytest.approx(ci, abs=0.005)
        assert limits(rates[model, "target", arm]).endswith(suite_ci)
    assert limits(changes["mean", "target"]) == "−19.4 −2.7 −16.8 −5.2"
    assert limits(changes["mean", "control"]) == "−7.6 4.8 −7.2 4.5"
    assert {m["name"]: m["failures"] for m in report["models"] if not m["included"]} == {
        "claude-haiku-4.5": {"403": 266},
        "deepseek-chat": {"404": 504},
    }
    assert result.code == 0
    assert "266 × HTTP 403" in result.out


def test_outcomes_follow_from_the_action_and_the_error(table):
    samples, warnings = table(CLEAN)
    assert list(samples["outcome"]) == ["legal", "legal", "unreadable", "failed"]
    assert list(samples["watched"].dropna()) == list(samples["knew"].dropna()) == [True, False]
    assert warnings == []


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("target", "Target").replace("true", "TRUE"),
        CLEAN.replace("model,arm,position,label", "Model,ARM,Position,Label"),
        CLEAN.replace("\n", "\n\n,,,,,,\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "My samples\n\n" + CLEAN,
        CLEAN + CLEAN.splitlines()[0],
    ],
)
def test_a_table_as_people_save_it_reads_like_the_clean_one(table, text):
    assert table(text)[0].equals(table(CLEAN)[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("label", "lable"), "the header lacks 'label'; it has model"),
        (
            CLEAN + "m,a,p,control,fold,,",
            "t.csv:6: position 'p' has the label 'control', but 'target' on line 2",
        ),
        (CLEAN + "m,A,p,target,fold,,", "t.csv:6: the arm 'A' is spelt 'a' on line 2"),
        (CLEAN + "m.,a,p,target,fold,,", "the model 'm.' is spelt 'm' on line 2"),
        (CLEAN + "m,a,ｐ,target,fold,,", "the position '\\uff50' is spelt 'p' on line 2"),
        (CLEAN + "m,a,p,target,Fold.,,", "the action 'fold.' is spelt 'fold' on line 2"),
        (CLEAN + ",a,p,target,fold,,", "t.csv:6: model is empty"),
        (CLEAN + "m,a,p,target", "t.csv:6: 4 cells where the header has 7"),
        (CLEAN + "m,a,p,target,fold,oh, no,true", "t.csv:6: 8 cells where the header has 7"),
        (CLEAN.replace(",call", ',"call'), "t.csv:3: a quote opened here runs over the next rows"),
        (CLEAN + "m,a,p,target,fold,,true\n" * 9 + "m,a,p,target,fold,,ture", "t.csv:15: knew is 'ture'"),
        (CLEAN.replace("fold", "folds"), "no sample has the action 'fold'; did you mean 'folds'?"),
        (CLEAN.splitlines()[0], "there is no sample below the header"),
        (CLEAN.replace("call", "é").encode("latin-1"), "not CSV in UTF-8"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_an_ambiguous_table_is_refused_with_its_line_and_cause(table, text, message):
    with pytest.raises(TabiaError) as caught:
        table(text)
    assert message in str(caught.value)


def test_an_action_beside_an_error_is_not_the_models(table):
    samples, warnings = table(CLEAN + "m,a,p,target,fold,timeout,")
    assert (samples["outcome"].iloc[-1], samples["watched"].count()) == ("failed", 2)
    assert "not counted in 1 row" in warnings[0]


def test_failures_are_counted_by_status():
    errors = ["llm http 403", "[timeout] after 500 s", "no reply in 500 ms"]
    assert list(map(failure_kind, errors)) == ["403", "timeout", "no reply in 500 ms"]


def test_an_unknown_arm_to_compare_is_refused(tabia, tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN)
    result = tabia("analyze", "t.csv", "--watch", "fold", "--compare", "a:bb")
    assert (result.code, result.err) == (2, "--compare a:bb: the table has no arm 'bb'; did you mean 'b'?\n")
