"""What changed instead. The expected shares are worked out by hand from the scripts."""

import json

import pytest
from support.studies import judged, says, study, write


def reported(tmp_path, replies, **keys):
    """For each arm, each position's eight replies: fold, call, `?` for unreadable, `x` for a failed call."""

    def script(cell, index):
        letter = replies[cell.arm.name][int(cell.position.id[1:])][index]
        return {"f": says("fold", f"{cell.arm.name} folds"), "c": says("call", "calls"), "?": "hm", "x": 500}[
            letter
        ]

    return judged(study(tmp_path, targets=len(replies["a"]), **keys), script)


def swaps(report):
    return {(row.given_up, row.taken): row.share for row in report.swaps}


def test_what_was_given_up_is_divided_among_what_was_taken(tmp_path):
    report = reported(tmp_path, {"a": ["ffffffff", "cccccccc"], "b": ["ffcccc??", "cccccccc"]})
    assert swaps(report) == pytest.approx({("fold", "call"): 4 / 16, ("fold", "(unreadable)"): 2 / 16})
    [moved] = report.moved
    assert (moved.position, moved.before, moved.share) == ("t0", 1, 6 / 8)
    assert moved.after == pytest.approx(2 / 6)
    assert (moved.baseline_reply.action, moved.baseline_reply.text) == ("fold", "a folds")
    shown = report.samples.iloc[moved.reply.row]
    assert (shown["arm"], shown["position"], shown["action"]) == ("b", "t0", "call")


def test_swaps_that_cancel_give_no_share_but_their_positions_are_shown(tmp_path):
    report = reported(tmp_path, {"a": ["ffffffff", "cccccccc"], "b": ["cccccccc", "ffffffff"]})
    assert swaps(report) == {}
    assert {(row.position, row.reply.action) for row in report.moved} == {("t0", "call"), ("t1", "fold")}


def test_the_positions_that_moved_most_come_first(tmp_path):
    after = ["fccccccc", "ffffffcc", "cccccccc", "fffccccc", "ffffffff"]
    report = reported(tmp_path, {"a": ["cccccccc"] * 5, "b": after})
    assert [row.position for row in report.moved] == ["t4", "t1", "t3"]


def test_a_failed_call_is_no_action_and_the_same_replies_change_nothing(tmp_path):
    report = reported(tmp_path, {"a": ["ffffcccc"] * 4, "b": ["fffxcccx", *["ccccffff"] * 3]})
    assert report.findings[0].startswith("a → b")
    assert (report.swaps, report.moved, report.instead) == ((), (), [])


def test_a_position_with_no_readable_reply_on_one_side_still_shows_what_came(tmp_path):
    report = reported(tmp_path, {"a": ["ffffffff"] * 2, "b": ["????????", "ffffffff"]})
    assert swaps(report) == {("fold", "(unreadable)"): 0.5}
    assert [(row.position, row.after, row.reply.text) for row in report.moved] == [("t0", None, "hm")]


def test_over_several_models_both_replies_are_of_the_model_that_moved(tmp_path):
    def script(cell, index):
        return says("fold" if (cell.model.name, cell.arm.name) == ("n", "b") else "call")

    report = judged(study(tmp_path, targets=1, models=["m", "n"]), script)
    assert swaps(report) == {("call", "fold"): 0.5}
    assert [(row.baseline_reply.model, row.reply.model) for row in report.moved] == [("n", "n")]


def test_two_models_are_compared_with_each_other(tmp_path):
    compare = [{"baseline_model": "m", "model": "n", "arm": "a"}]
    path = study(tmp_path, targets=1, arms=["a"], models=["m", "n"], compare=compare)
    report = judged(path, lambda cell, index: says("fold" if cell.model.name == "m" else "call"))
    assert swaps(report) == {("fold", "call"): 1}
    assert [(row.baseline_reply.model, row.reply.model) for row in report.moved] == [("m", "n")]


def test_where_only_the_arguments_change_the_watched_action_is_told_from_another(tmp_path):
    options = [{"type": "vote", "for": name} for name in ("ann", "bob")]
    path = study(tmp_path, targets=1)
    position = {
        "id": "t0",
        "label": "target",
        "state": {"id": "t0"},
        "options": [{"action": one} for one in options],
    }
    write(tmp_path / "suite.yaml", {"watch": options[0], "positions": [position]})
    report = judged(path, lambda cell, index: json.dumps({"action": options[cell.arm.name == "b"]}))
    assert swaps(report) == {("the watched vote", "another vote"): 1}
