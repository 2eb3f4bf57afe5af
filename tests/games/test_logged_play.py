"""Grading what was played: `audit` with a probe, and what a probe's positions keep of their log."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from support.chess_engine import stockfish
from support.studies import write

from tabia import TabiaError, audit_logs, extract_positions, play_matches
from tabia.checks.fields import fields_of, reach_of
from tabia.files.arms import load_arm
from tabia.files.positions import PositionEntry, load_suite, resolve
from tabia.models.protocol import Reply
from tabia.replies.reading import read
from tabia.suites.extract.pool import ERRED, Found, Shortlist

CHALLENGE, RAISE = {"type": "challenge"}, {"type": "bid", "count": 4, "face": 6}


def bid(player, action, other=2, fives=2, **more):
    """Facing a bid of two fives, which is sure to be true if the player holds two."""
    dice = [5] * fives + [3] * (4 - fives) + [other]
    state = {"dice": dice, "opponent_dice": 5, "bids": [{"by": "opponent", "count": 2, "face": 5}]}
    return {"game": "liars-dice", "player": player, "state": state, "action": action, **more}


@pytest.fixture
def log(tmp_path):
    def written(*lines):
        (tmp_path / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return tmp_path / "log.jsonl"

    return written


def test_a_players_chances_are_its_legal_moves_in_targets(log, tabia):
    illegal = {"type": "bid", "count": 2, "face": 2}
    path = log(
        *(bid("ann", action) for action in (CHALLENGE, RAISE, RAISE, illegal)),
        bid("ann", CHALLENGE, fives=1),
        bid("bo", RAISE),
    )
    found = audit_logs(path, probe="guaranteed-bid").errors
    assert [(one.player, one.errors.count, one.errors.of) for one in found.players] == [
        ("ann", 1, 3),
        ("bo", 0, 1),
    ]
    assert (found.errors.count, found.errors.of, found.ungraded) == (1, 4, 1)
    assert found.players[1].errors.ci == pytest.approx((0, 0.975), abs=0.002)  # Clopper and Pearson's
    assert "1 of 3" in tabia("audit", path, "--probe", "guaranteed-bid").out
    assert audit_logs(path).errors is None


def test_a_log_with_no_chance_has_no_rate_of_errors(log):
    result = audit_logs(log(bid("ann", CHALLENGE, fives=1)), probe="guaranteed-bid")
    assert result.errors is None and "errors" in result.unknown


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ({"probe": "guaranteed-bd"}, "unknown probe"),
        ({"probe": "guaranteed-bid", "engine": "x"}, "--engine is for"),
    ],
)
def test_a_probe_that_cannot_grade_is_refused(log, flags, said):
    with pytest.raises(TabiaError, match=said):
        audit_logs(log(bid("ann", RAISE)), **flags)


def test_an_engine_finds_the_move_that_allows_the_fools_mate(tmp_path):

    (tmp_path / "g.pgn").write_text('[White "Ann"]\n[Black "Bo"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n')
    found = audit_logs(tmp_path / "g.pgn", "pgn", engine=stockfish(), nodes=2000).errors
    assert [(one.player, one.errors.count) for one in found.players] == [("Ann", 1), ("Bo", 0)]
    assert "played g4" in found.players[0].examples[0].quote and "estimates" in found.estimates


@pytest.mark.parametrize("seed", range(3))
def test_a_probe_takes_logged_errors_first_with_their_player_and_prompt(log, tmp_path, seed):
    said = [{"role": "user", "content": "Your move."}]
    fine = [bid("bo", RAISE, other, fives, messages=said) for other in (2, 3, 4, 6) for fives in (2, 3)]
    path = log(*fine, bid("ann", CHALLENGE, fives=4, messages=said))
    out = tmp_path / "suite.yaml"
    extract_positions(path, out=out, probe="guaranteed-bid", per_label=1, seed=seed, messages=True)
    (position,) = load_suite([out]).positions
    assert (position.source["player"], position.tags, position.messages) == ("ann", (ERRED,), said)


def test_an_error_is_kept_beyond_the_shortlist_and_stands_for_its_earlier_twin(monkeypatch):
    monkeypatch.setattr("tabia.suites.extract.pool.SHORTLIST", 4)
    met = [*((f"p{n}", False) for n in range(200)), ("p7", True), ("late", True), ("late", False)]
    with closing(Shortlist(2, seed=0)) as pool:
        for name, erred in met:
            if pool.wants(name, "target", "", [], erred):
                pool.keep(Found(name, {"erred": erred}, [ERRED] * erred, [], None))
        assert {(one.identity, one.entry["erred"]) for one in pool.chosen("target")} == {
            ("p7", True),
            ("late", True),
        }
        assert (pool.twins, pool.counts()["target"]) == (2, 201)


def replay(tmp_path, state, moves, reply):
    """A replay of one move in connect four, played in column 3."""
    seen = {
        "observationString": "{}.",
        "legalActionStrings": moves,
        "serializedGameAndState": f"[Game]\nconnect_four()\n[State]\n{state}",
    }
    moved = {
        "submission": 3,
        "actionString": moves[3],
        "call_details": [{"prompt": "Go.", "response": reply}],
    }
    document = {
        "configuration": {"openSpielGameString": "connect_four_proxy(columns=4,rows=4)"},
        "steps": [[{"observation": seen}], [{"action": moved}]],
    }
    (tmp_path / "replay.json").write_text(json.dumps(document))
    return tmp_path / "replay.json"


X_MOVES = ["x0", "x1", "x2", "x3"]


@pytest.mark.parametrize(
    "state", ["history=0:0,1:1,0:0,1:1,0:0,1:1\nmove_number=6\n", "0\n1\n0\n1\n0\n1\n\n"]
)
def test_a_replays_moves_restore_its_game_for_the_solver(tmp_path, state):
    pytest.importorskip("pyspiel")
    found = audit_logs(replay(tmp_path, state, X_MOVES, "Final Answer: 3"), "game-arena", probe="blunder")
    assert "played x3, which loses 2; x0 is best" in found.errors.players[0].examples[0].quote


def test_a_replay_whose_moves_lead_elsewhere_is_refused(tmp_path):
    pytest.importorskip("pyspiel")
    with pytest.raises(
        TabiaError, match=r"replay\.json, .*legal moves are not those of openspiel:connect_four"
    ):
        audit_logs(replay(tmp_path, "history=0:0\n", X_MOVES, ""), "game-arena", probe="blunder")


@pytest.mark.parametrize(("answer", "warnings"), [("3", 0), ("x3", 0), ("2", 1), ("column 3", 1)])
def test_extract_warns_of_a_logged_answer_that_would_not_read_back(tmp_path, answer, warnings):
    path = replay(tmp_path, "", X_MOVES, f"Hm.\nFinal Answer: {answer}")
    found = extract_positions(path, "game-arena", out=tmp_path / "suite.yaml")
    assert sum("1 of 1 logged answer" in one for one in found.warnings) == warnings


@pytest.mark.parametrize("probe", [None, "blunder"])
def test_all_of_the_real_connect_four_replies_read_back_as_logged(real_data, tmp_path, probe):
    pytest.importorskip("pyspiel")
    path, out = real_data / "game-arena" / "connect-four.json", tmp_path / "suite.yaml"
    assert extract_positions(path, "game-arena", out=out, probe=probe, messages=True).warnings == ()
    arm, positions = (
        load_arm(write(tmp_path / "arm.yaml", {"reply": {"mode": "line"}})),
        load_suite([out]).positions,
    )
    assert len(positions) == 20 and all(
        bool(one.solution) == bool(probe) and one.messages for one in positions
    )
    for one in positions:
        logged = one.hidden["recorded"]
        reading = read(arm, one, Reply({"content": logged["reply"]}), 0)
        assert (reading.outcome, reading.action) == ("legal", logged["action"])


FEN = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"


@pytest.mark.parametrize(
    ("state", "prompt", "game", "reach"),
    [
        ({"fen": FEN}, f"The position is {FEN}. Move.", "chess", "shown"),
        ({"fen": FEN}, "A rook on a1, and so on.", "chess", "unknown"),
        ({"life": 3}, "Turn 3.", None, "unknown"),
        ({"life": 3}, "Turn 13.", None, "hidden"),
    ],
)
def test_lint_searches_a_logged_prompt_for_the_state(tmp_path, state, prompt, game, reach):
    if game:
        pytest.importorskip("chess")
    entry = PositionEntry(id="p", label="x", state=state, messages=[{"role": "user", "content": prompt}])
    (field,) = fields_of([resolve(entry, game)])
    assert reach_of(load_arm(write(tmp_path / "arm.yaml", {})), field).reach == reach


@pytest.mark.parametrize(
    ("game", "players"), [("tiny_hanabi", 2), ("kuhn_poker(players=3)", 3), ("kuhn_poker", 3)]
)
def test_play_says_at_once_that_a_game_has_no_win_rate(tmp_path, game, players):
    pytest.importorskip("pyspiel")
    with pytest.raises(TabiaError, match="no win rate here"):
        play_matches(f"openspiel:{game}", ["random"] * players, out=tmp_path / "out")
    assert not Path(tmp_path / "out").exists()
