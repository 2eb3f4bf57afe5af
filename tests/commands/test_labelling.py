"""Labelling a suite writes the lines that it must and no others, or else nothing."""

import difflib
import json
import shutil
from pathlib import Path

import pytest

from tabia.errors import TabiaError
from tabia.files.positions import load_suite
from tabia.files.yaml_text import parse_yaml
from tabia.suites.labelling import Labelling

SUITE = """\
# Graded on Monday.
format: 1
shared: {task: &task {shop: 7}}
positions:
  # The first.
  - id: late
    label: unlabelled   # ask Support
    state: {days: 45}
    hidden:
      recorded:
        action: {type: refund, amount: 20}
  - {id: early, label: unlabelled, state: {days: 3}, hidden: *task}
  # The last.
  - id: move
    label: unlabelled
    state: {}
    options: [{action: {type: play, card: 1}}, {action: {type: play, card: 2}}]
    hidden: {recorded: {action: {type: play, card: 2}}}
# The end.
"""
REFUND = {"type": "refund"}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "suite.yaml").write_text(SUITE)
    return tmp_path / "suite.yaml"


def changes(path, before=SUITE):
    lines = difflib.ndiff(before.splitlines(), path.read_text().splitlines())
    return [line for line in lines if line[0] in "+-"]


def test_a_target_watches_the_recorded_kind_of_call_or_the_recorded_move(path):
    suite = Labelling(path)
    suite.label(0, "target")
    suite.label(2, "control")
    assert changes(path) == [
        "-     label: unlabelled   # ask Support",
        "+     label: target   # ask Support",
        "+     watch: {type: refund}",
        "-     label: unlabelled",
        "+     label: control",
        "+     watch: {type: play, card: 2}",
    ]
    assert [position.label for position in load_suite([path]).positions] == [
        "target",
        "unlabelled",
        "control",
    ]
    assert suite.next_unlabelled(2) == 1


def test_a_target_needs_something_to_watch_and_keeps_it(path):
    suite = Labelling(path)
    with pytest.raises(TabiaError, match="'early': a target needs a watched action"):
        suite.label(1, "target")
    assert changes(path) == []
    assert REFUND in suite.patterns(1)
    suite.toggle_watched(1, REFUND)
    suite.label(1, "target")
    with pytest.raises(TabiaError, match="needs a watched action"):
        suite.toggle_watched(1, REFUND)
    assert "{id: early, label: target, watch: {type: refund}, state" in path.read_text()


def test_the_logged_tools_beside_a_suite_are_offered(path):
    path.with_name("suite.tools.json").write_text('[{"type": "function", "function": {"name": "escalate"}}]')
    offered = [REFUND, REFUND | {"amount": 20}, {"type": "escalate"}, {"type": "play"}]
    assert Labelling(path).patterns(0) == offered


def test_the_files_watch_is_not_repeated_and_a_positions_own_can_be_taken_back(path):
    path.write_text(before := SUITE.replace("positions:", "watch: {type: refund}\npositions:"))
    suite = Labelling(path)
    suite.toggle_watched(0, {"type": "play"})
    assert changes(path, before) == ["+     watch: [{type: refund}, {type: play}]"]
    suite.toggle_watched(0, {"type": "play"})
    with pytest.raises(TabiaError, match="would watch nothing"):
        suite.toggle_watched(0, REFUND)
    suite.label(0, "target")
    assert len(changes(path, before)) == 2


def test_a_right_action_goes_under_hidden_and_leaves_a_shared_value_alone(path):
    suite = Labelling(path)
    suite.toggle_right(0, REFUND)
    assert changes(path) == ["+       answer: {type: refund}"]
    suite.toggle_right(0, REFUND)
    suite.toggle_right(1, REFUND)
    assert changes(path)[1:] == [
        "+   - {id: early, label: unlabelled, state: {days: 3}, hidden: {shop: 7, answer: {type: refund}}}"
    ]


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_removing_keeps_the_comments_around_and_undo_gives_back_every_byte(path, bom, newline):
    path.write_bytes(before := (bom + SUITE.replace("\n", newline)).encode())
    suite = Labelling(path)
    suite.label(0, "target")
    suite.remove(2)
    suite.remove(0)
    with pytest.raises(TabiaError, match="its last cannot be removed"):
        suite.remove(0)
    kept = [line for number, line in enumerate(SUITE.splitlines()) if number in (0, 1, 2, 3, 4, 11, 12, 18)]
    assert path.read_bytes().decode() == bom + newline.join([*kept, ""])
    assert [suite.undo() for _ in range(3)] == [0, 2, 0]
    assert (path.read_bytes(), suite.can_undo) == (before, False)


def test_twins_are_shown_once_and_labelled_together(path):
    path.write_text(SUITE.replace("{days: 3}", "{days: 45}"))
    suite = Labelling(path)
    suite.label(0, "target")
    assert (len(suite.positions), load_suite([path]).twins) == (2, (("early", "late"),))
    suite.remove(0)
    assert [position.id for position in load_suite([path]).positions] == ["move"]


def test_a_file_that_changed_underneath_is_left_as_it_is_until_it_is_reloaded(path):
    suite = Labelling(path)
    suite.label(0, "skip")
    path.write_text(theirs := path.read_text() + "# Mine.\n")
    for change in (lambda: suite.label(1, "skip"), suite.undo):
        with pytest.raises(TabiaError, match="changed by something else"):
            change()
    assert (path.read_text(), suite.counts["skip"]) == (theirs, 1)
    suite.reload()
    assert not suite.can_undo
    suite.label(1, "skip")
    assert path.read_text().endswith("# Mine.\n")


def test_a_change_that_would_reach_another_position_through_an_anchor_is_refused(path):
    path.write_text(
        before
        := "format: 1\npositions:\n- &a {id: a, label: x, state: {}}\n- {<<: *a, id: b, state: {n: 1}}\n"
    )
    suite = Labelling(path)
    for change in (lambda: suite.label(0, "skip"), lambda: suite.remove(0)):
        with pytest.raises(TabiaError, match="YAML anchor"):
            change()
    assert path.read_text() == before
    suite.label(1, "skip")
    assert [position.label for position in load_suite([path]).positions] == ["x", "skip"]


def test_a_removal_that_would_turn_a_comment_into_anothers_text_is_refused(path):
    first = "- id: a\n  label: x\n  state:\n    words: |\n      Hello\n"
    path.write_text(f"format: 1\npositions:\n{first}- {{id: b, label: x, state: {{}}}}\n      # Why.\n")
    with pytest.raises(TabiaError, match="more would change than 'b'"):
        Labelling(path).remove(1)


def test_a_suite_in_json_stays_json(path):
    path.write_text(json.dumps(parse_yaml(SUITE.encode()), indent=2))
    suite = Labelling(path)
    suite.label(0, "target")
    suite.remove(2)
    first, _ = json.loads(path.read_text())["positions"]
    assert (first["label"], first["watch"]) == ("target", REFUND)


def test_a_probe_refuses_a_label_that_the_rules_contradict(path):
    shutil.copy(Path(__file__).parents[2] / "positions/liars-dice/guaranteed-bids.yaml", path)
    with pytest.raises(TabiaError, match="by the probe guaranteed-bid it is a target"):
        Labelling(path).label(0, "control")


def test_a_write_that_fails_loses_nothing_and_a_link_stays_a_link(path, monkeypatch):
    link = path.with_name("link.yaml")
    link.symlink_to(path)
    path.chmod(0o640)
    suite = Labelling(link)

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(TabiaError, match="No space left"):
        patch.setattr("os.fsync", full)
        suite.label(0, "skip")
    assert (changes(path), suite.can_undo, len(list(path.parent.iterdir()))) == ([], False, 2)
    suite.label(0, "skip")
    assert (link.is_symlink(), len(changes(path)), path.stat().st_mode & 0o777) == (True, 2, 0o640)
