"""`tabia verify`, on a match written by hand in format 1, which every later release must still read."""

import json
from pathlib import Path

import pytest

from tabia.errors import TabiaError
from tabia.logs.matches import read

SAMPLE = Path(__file__).with_name("match-format-1.json")


def test_a_true_match_holds(tabia):
    result = tabia("verify", SAMPLE)
    assert (result.code, result.out) == (0, "1 of 1 match verified (3 moves).\n")


def put(*place_and_value):
    *place, last, value = place_and_value

    def change(match):
        for step in place:
            match = match[step]
        match[last] = value

    return change


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (
            put("rules", "seeds", 3),
            "move 1 does not hold: the match does not start from the recorded position",
        ),
        (put("rules", "seeds", 0), "the rules do not hold: seeds"),
        (put("turns", 1, "action", "house", 4), "move 2 does not hold: there is no house 4"),
        (
            put("turns", 1, "scores", [9, 0]),
            'move 2 does not hold: {"type": "sow", "house": 3} gives scores of',
        ),
        (put("turns", 1, "action", None), "move 2 does not hold: a bot's turn has a move"),
        (put("turns", 2, "seat", 0), 'move 2 does not hold: {"type": "sow", "house": 3} does not lead to'),
        (put("turns", 2, "state", "my_store", 5), "move 2 does not hold"),
        (
            put("turns", 0, "action", "house", 2),
            "move 1 does not hold: the move is not the one that the model's",
        ),
        (put("turns", 0, "attempts", []), "move 1 does not hold: a model's turn has 1 to 3 replies, not 0"),
        (
            put("turns", 0, "attempts", 0, "outcome", "legal"),
            "move 1 does not hold: the model was asked again",
        ),
        (put("result", "winner", 0), "the result does not hold: after 4 turns it is forfeit, won by seat 1"),
        (lambda match: match["turns"][3]["attempts"].pop(), "it is abandoned, no winner"),
        (lambda match: match["turns"].append(match["turns"][3]), "move 4 does not hold: no move is recorded"),
        (lambda match: match["turns"].pop(1), "move 1 does not hold"),
    ],
)
def test_a_tampered_copy_fails_at_the_first_place_that_does_not_hold(tabia, tmp_path, change, fault):
    match = json.loads(SAMPLE.read_text())
    change(match)
    (tmp_path / "copy.json").write_text(json.dumps(match))
    result = tabia("verify", SAMPLE, tmp_path)
    assert result.code == 1
    assert fault in result.out
    assert result.out.endswith("1 of 2 matches verified (3 moves).\n")
    with pytest.raises(TabiaError, match=r"copy\.json: "):
        list(read(tmp_path))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"format": 1,', "bad.json:2: not valid JSON"),
        ("[]", "give a match that `tabia play` saved"),
        (SAMPLE.read_text().replace('"format": 1', '"format": 2'), "upgrade Tabia"),
        (SAMPLE.read_text().replace('"congkak"', '"go"'), "bad.json: unknown game 'go'"),
        (SAMPLE.read_text().replace('"messages"', '"prompt"'), "missing key 'messages'"),
    ],
)
def test_a_file_that_is_no_match_is_bad_usage(tabia, tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    result = tabia("verify", "bad.json")
    assert result.code == 2
    assert message in result.err


@pytest.mark.parametrize("path", [".", "missing.json"])
def test_nothing_to_verify_is_no_pass(tabia, path):
    assert tabia("verify", path).code == 2
