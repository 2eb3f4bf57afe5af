import json

import pytest
from support.chess_engine import stockfish

from tabia import audit_logs, extract_positions
from tabia.errors import TabiaError
from tabia.games import find_game
from tabia.games.solution import Engine
from tabia.logs import read_logs

GAME = '[White "Ann"]\n[Black "Bo"]\n[Result "0-1"]\n\n1. f3 e5\n2. g4 Qh4# 0-1\n'
MOVES = ["f3", "e5", "g4", "Qh4#"]
HEADER = "PuzzleId,FEN,Moves,Rating,Themes\n"
# After the bishop has moved, either rook mates.
PUZZLE = "p1,6k1/5ppp/8/8/8/8/4b3/RR4K1 b - - 0 1,e2d1 a1a8,600,mate short\n"


@pytest.fixture
def read(tmp_path):
    def decisions(kind, text):
        (tmp_path / "log").write_bytes(text.encode())
        return list(read_logs(tmp_path / "log", kind))

    return decisions


def test_kasparov_against_deep_blue_gives_519_decisions(real_data):
    decisions = list(read_logs(real_data / "chess" / "kasparov-deep-blue-1997.pgn", "pgn"))
    assert (len(decisions), len({one.match for one in decisions})) == (519, 6)
    assert (decisions[0].player, decisions[0].action["move"]) == ("Garry Kasparov", "Nf3")


def test_the_engine_finds_the_first_puzzles_solutions(real_data):
    puzzles = list(read_logs(real_data / "chess" / "puzzles.csv", "puzzles"))
    assert len(puzzles) == 500
    with find_game("chess").solver(Engine(stockfish())) as solve:
        assert [solve(one.state, {}).best for one in puzzles[:4]] == [
            one.hidden["best"] for one in puzzles[:4]
        ]


def test_each_move_is_a_decision_of_its_player_in_the_position_before_it(read):
    decisions = read("pgn", f"{GAME}\n{GAME}")
    assert [(one.match, one.player, one.action["move"]) for one in decisions[2:5]] == [
        ("1", "Ann", "g4"),
        ("1", "Bo", "Qh4#"),
        ("2", "Ann", "f3"),
    ]
    assert decisions[1].state == {"fen": "rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1"}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + GAME.replace("\n", "\r\n"),
        "% made by hand\n\n" + GAME + "\n\n",
        "1.f3 e5 2.g4 Qh4",
        "1. f3?! {a4 is (no) better;\n\n[%clk 0:01:00]} 1... e5 $1 (1... d5 2. d4 (2. e4)) ; Nf3\n2. g4?? Qh4# -+ *",
    ],
)
def test_comments_variations_and_layout_change_no_move(text, read):
    assert [one.action["move"] for one in read("pgn", text)] == MOVES


def test_a_game_may_start_from_a_position(read):
    (decision,) = read("pgn", '[FEN "k7/7R/1K6/8/8/8/8/8 w - - 0 60"]\n[SetUp "1"]\n\n60. Rh8# 1-0')
    assert (decision.action["move"], decision.player) == ("Rh8#", None)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (GAME + "\n" + GAME.replace("g4", "g5"), r"log:8: game 2: move 2 of White: illegal san: 'g5'"),
        (GAME.replace("f3", "Sf3"), r"log:5: 'Sf3' is no move in SAN"),
        (GAME.replace("f3", "♘f3"), r"log:5: '♘f3' is no move"),
        (GAME + GAME, r"log:7: '\[White' is out of place"),
        ("1. e4 e5\n\n2. d4 d5", "log:3: '2' is not the first move's number"),
        (GAME.replace("e5", "e5 {so"), "log:5: '{so' opens a comment"),
        (GAME.replace("e5", "e5 (1... d5"), "brackets do not match"),
        (GAME.replace("\n", "\r"), "out of place"),
        ('[FEN "8/8 w"]\n' + GAME, "not a FEN"),
        (HEADER + PUZZLE, "check that this is PGN"),
    ],
)
def test_a_pgn_that_could_be_misread_is_refused_with_its_place(text, said, read):
    with pytest.raises(TabiaError, match=said):
        read("pgn", text)


@pytest.mark.parametrize(
    ("odd", "read_of_it", "why"),
    [
        (GAME.replace("g4 Qh4#", "-- d5"), 2, "at or after a null move"),
        ('[Variant "Chess960"]\n' + GAME, 0, "in a game of Chess960"),
        ('[Variant "Atomic"]\n' + GAME, 0, "in a game of Atomic"),
        ('[Variant "Bughouse"]\n' + GAME.replace("g4", "N@g4"), 0, "in a game of Bughouse"),
    ],
)
def test_moves_that_are_not_standard_chess_are_left_out_and_counted(odd, read_of_it, why, read, tmp_path):
    decisions = read("pgn", f"{odd}\n{GAME}")
    assert [one.action["move"] for one in decisions if one.state] == MOVES[:read_of_it] + MOVES
    assert {(one.match, one.left_out) for one in decisions if not one.state} == {("1", why)}
    found = extract_positions(tmp_path / "log", "pgn", out=tmp_path / "suite.yaml")
    assert found.written == {"unlabelled": 4}
    assert f"Left out {len(decisions) - 4 - read_of_it} calls {why}" in " ".join(found.warnings)


@pytest.mark.parametrize("delimiter", ";\t")
def test_a_puzzle_table_that_a_spreadsheet_saved_reads_the_same(delimiter, read):
    saved = (HEADER.upper() + PUZZLE.replace("600", "600.0")).replace(",", delimiter)
    assert read("puzzles", saved) == read("puzzles", HEADER + PUZZLE)


def test_a_puzzle_starts_after_the_opponents_move_and_any_mate_in_one_solves_it(read):
    (puzzle,) = read(
        "puzzles", HEADER + "p1,6k1/5ppp/8/8/8/7p/8/RR4K1 b - - 0 1,h3h2 g1h2 g8h8 a1a8,600,long\n"
    )
    assert (puzzle.state["fen"].split()[1], puzzle.hidden["answer"]) == (
        "w",
        [{"type": "move", "move": "Kxh2"}],
    )
    (puzzle,) = read("puzzles", HEADER + PUZZLE)
    assert [one["move"] for one in puzzle.hidden["answer"]] == ["Ra8#", "Rb8#"]
    assert (puzzle.hidden["best"], puzzle.hidden["rating"], puzzle.tags) == ("Ra8#", 600, ("mate", "short"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (PUZZLE, "log:1: the header lacks PuzzleId, FEN and Moves"),
        (HEADER + PUZZLE.replace("a1a8", "a1h8"), "log:2: Moves: 'a1h8' is no legal move"),
        (HEADER + PUZZLE.replace("a1a8", "0000"), "log:2: Moves: '0000' is no legal move"),
        (HEADER + PUZZLE.replace(" a1a8", ""), "log:2: Moves needs"),
        (HEADER + "\n" + PUZZLE.replace(",600", ""), "log:3: the row has 4 columns"),
    ],
)
def test_a_bad_puzzle_is_refused_with_its_line(text, said, read):
    with pytest.raises(TabiaError, match=said):
        read("puzzles", text)


def test_game_arenas_one_illegal_first_try_is_kept_with_its_player_and_counted(real_data, tabia):
    log = real_data / "game-arena" / "chess.json"
    (retried,) = [one for one in read_logs(log, "game-arena") if one.hidden["first_attempt"]["refused"]]
    first = retried.hidden["first_attempt"]
    assert (first["player"], first["reply"][-3:], retried.action["move"]) == (
        "Claude Opus 4.8",
        "Qg3",
        "Qxg5",
    )
    rates = audit_logs(log, "game-arena").first_attempts
    assert [(one.player[:6], one.refused.count, one.refused.of) for one in rates] == [
        ("Claude", 1, 25),
        ("Gemini", 0, 25),
    ]
    assert "Final Answer: Qg3" in tabia("audit", log, "--from", "game-arena").out


@pytest.mark.parametrize(
    ("responses", "submission", "applied", "refused"),
    [
        (["e4"], 7, 7, [0]),
        (["e5", "e4"], 7, 7, [1]),
        (["e5"], -1, None, [1]),
        (["e5"], 9, None, [1]),
        ([None, "e4"], 7, 7, [0]),
        ([None], -1, None, []),
    ],
    ids=["accepted", "retried", "no move", "not applied", "a failed call is no attempt", "no reply"],
)
def test_a_first_attempt_is_refused_if_it_did_not_make_the_move(
    responses, submission, applied, refused, tmp_path
):
    calls = [{"prompt": "Move.", "response": response} for response in responses]
    cell = {"action": {"submission": submission, "call_details": calls}, "info": {"actionApplied": applied}}
    (tmp_path / "replay.json").write_text(json.dumps({"steps": [[{}], [cell]]}))
    rates = audit_logs(tmp_path / "replay.json", "game-arena").first_attempts
    assert [one.refused.count for one in rates] == refused
