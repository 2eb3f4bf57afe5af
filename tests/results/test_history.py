import json
import subprocess

import pytest
from support.studies import fill, folding, study

from tabia import report_eval
from tabia.results.history import HistoryLine, record


def line(**keys):
    about = {"eval": "e", "gate": "g", "model": "m", "measure": "watched", "min": None, "max": 0.5}
    found = {"value": 0.1, "interval": (0, 0.3), "verdict": "pass"}
    return HistoryLine(
        **about | found | {"commit": "a", "time": "1", "suite": "s", "served_by": ("v1",)} | keys
    )


@pytest.fixture
def path(tmp_path):
    return tmp_path / "history.jsonl"


def test_each_commit_adds_a_line_for_each_gate_and_a_rerun_adds_nothing(tmp_path):
    def commit():
        git = ["git", "-C", tmp_path, "-c", "user.name=t", "-c", "user.email=t@example.com"]
        for arguments in (["init"], ["commit", "--allow-empty", "-m", "m"], ["rev-parse", "HEAD"]):
            said = subprocess.run([*git, *arguments], check=True, capture_output=True, text=True).stdout
        return said.strip()

    eval = study(tmp_path, targets=3, arms=["a"], gates=[{"arm": "a", "max": 0.9}, {"arm": "a", "min": 0.8}])
    fill(eval, folding(a=2))
    first, out = commit(), tmp_path / "out"
    report_eval(eval, out=out)
    second = commit()
    report_eval(eval, out=out)
    report = report_eval(eval, out=out)
    lines = [json.loads(text) for text in (out / "history.jsonl").read_text().splitlines()]
    assert [(one["commit"], one["verdict"], one["value"], one["served_by"]) for one in lines] == [
        (commit, verdict, 0.25, ["v1"]) for commit in (first, second) for verdict in ("pass", "fail")
    ]
    # The two gates have one name.
    assert [[point.verdict for point in points] for points in report.history] == [["pass"] * 2, ["fail"] * 2]


def test_a_new_suite_and_a_new_version_are_marked_where_they_start(path):
    runs = [{}, {"suite": "t"}, {"suite": "t", "served_by": ()}, {"suite": "t", "served_by": ("v2",)}]
    for number, keys in enumerate(runs):
        [points], _ = record(path, [line(commit=str(number), **keys)])
    assert [point.new_suite for point in points] == [False, True, False, False]
    assert [point.new_version for point in points] == [False, False, False, True]


def test_a_rerun_of_an_older_commit_is_found_in_its_place(path):
    for keys in ({}, {"commit": "b"}, {"time": "2"}):
        [points], _ = record(path, [line(**keys)])
    assert [(point.commit, point.current) for point in points] == [("a", True), ("b", False)]


def test_evals_that_share_a_ledger_keep_their_gates_apart(path):
    record(path, [line(eval="other")])
    assert len(record(path, [line()])[0][0]) == 1


def test_a_torn_line_is_named_and_costs_no_other(path):
    path.write_bytes(b"\xef\xbb\xbf" + line().model_dump_json().encode() + b'\r\n\r\n{"eval": "\xff')
    record(path, [line(commit="b")])
    [points], warnings = record(path, [line(commit="c")])
    assert [point.commit for point in points] == ["a", "b", "c"]
    assert warnings == [f"{path}:3: left out 1 damaged line of the history"]


def test_a_history_that_cannot_be_kept_only_warns(path):
    path.mkdir()
    [points], [warning] = record(path, [line()])
    assert len(points) == 1 and "cannot keep the gates' history" in warning
