import random
import shlex
import sys

import pytest
from support.arena import report_in, saved
from support.chess_engine import stockfish

from tabia.errors import TabiaError
from tabia.games import find_game
from tabia.games.solution import Engine

CHESS = find_game("chess")
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
# Black mates with Qh4, and nothing else does.
FOOLS_MATE = "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2"


def move(san):
    return {"type": "move", "move": san}


def after(*names, fen=START):
    table = CHESS.start(0, {"fen": fen})
    for name in names:
        table = table.play(move(name))
    return table


def test_the_options_are_the_legal_moves_of_a_published_position():
    kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
    options = {option.name: option.facts["uci"] for option in CHESS.options({"fen": kiwipete})}
    assert (len(options), options["O-O"], options["Nxf7"]) == (48, "e1g1", "e5f7")


def test_an_en_passant_square_that_allows_no_capture_makes_no_new_position():
    fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq {} 0 1"
    assert CHESS.canonical({"fen": fen.format("e3")}) == {"fen": fen.format("-")} == after("e4").state()


@pytest.mark.parametrize(
    ("state", "said"),
    [
        ({"fen": "e4"}, "not a FEN"),
        ({"fen": START.split()[0]}, "who is to move"),
        ({"fen": "8/8/8/8/8/8/8/K7 w - - 0 1"}, "king"),
        ({"fen": "k7/8/8/8/8/8/8/RK6 w - - 0 1"}, "opposite check"),
        ({"FEN": START}, "unknown key"),
    ],
)
def test_an_impossible_state_is_refused(state, said):
    with pytest.raises(ValueError, match=said):
        CHESS.canonical(state)


@pytest.mark.parametrize(
    ("table", "scores"),
    [
        (after("f3", "e5", "g4", "Qh4#"), (0, 1)),
        (after("Qh4#", fen=FOOLS_MATE), (1, 0)),
        (after(*["Nf3", "Nf6", "Ng1", "Ng8"] * 2), (0.5, 0.5)),
        (after("Qb6", fen="k7/8/8/8/8/8/1Q6/K7 w - - 0 1"), (0.5, 0.5)),
        (after("Qb3", fen="k7/8/8/8/8/8/1Q6/K7 w - - 99 80"), (0.5, 0.5)),
    ],
    ids=["mate", "mate by the first seat as Black", "repetition", "stalemate", "fifty moves"],
)
def test_a_match_ends_by_the_rules(table, scores):
    assert (table.seat, table.scores) == (None, scores)


@pytest.mark.parametrize(
    "action", [move("e5"), move("--"), move(["e4"]), {"type": "move"}, {"type": "resign"}]
)
def test_a_move_that_is_not_legal_is_refused(action):
    with pytest.raises(ValueError, match=r"legal move|only action"):
        after().play(action)


def test_the_player_to_move_sits_at_the_bottom_of_a_positions_drawing():
    def corner(fen):
        piece = CHESS.draw({"fen": fen}).rows[-1].pieces[0]
        return piece.label, piece.note, piece.value

    assert (corner(START), corner(FOOLS_MATE)) == (("a1", "white rook", "♖"), ("h8", "black rook", "♜"))


def test_the_greedy_bot_mates_and_does_not_give_a_queen_for_a_pawn():
    def choices(fen):
        return {CHESS.bot("greedy").choose({"fen": fen}, random.Random(seed))["move"] for seed in range(9)}

    assert choices(FOOLS_MATE) == {"Qh4#"}
    assert choices("k7/8/2p5/3p4/7p/8/3Q4/K6R w - - 0 1") == {"Rxh4"}


def test_bots_play_matches_that_verify(tabia):
    assert (
        tabia("play", "chess", "--player", "greedy", "--player", "random", "--games", 1, "--out", "m").code
        == 0
    )
    assert tabia("verify", "m").out.startswith("1 of 1 match verified")


def test_an_engine_plays(tabia, tmp_path):
    players = ["--player", f"engine:1000:{stockfish()}", "--player", "random"]
    tabia("play", "chess", *players, "--rule", f"fen={FOOLS_MATE}", "--games", 1, "--out", "m")
    assert saved(tmp_path / "m")["turns"][0]["action"] == move("Qh4#")
    assert report_in(tmp_path / "m")["players"][0]["wins"] == 1


def test_losses_are_in_centipawns_with_mates_capped_and_do_not_depend_on_earlier_searches():
    # Rd8 mates next move, h3 keeps a rook against a bishop, and Rd7 gives the rook to the bishop.
    state = {"fen": "6k1/5ppp/8/1b6/8/8/5PPP/3R2K1 w - - 0 1"}
    mated = {"fen": "3r2k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1"}
    with CHESS.solver(Engine(stockfish(), 2000)) as solve:
        first, other, again = solve(state, {}), solve(mated, {}), solve(state, {})
    assert first == again and first.estimate and first.best == "Rd8+"
    assert 0 == first.losses["Rd8+"] < first.losses["h3"] < 1000 < first.losses["Rd7"]
    # From giving mate to being mated.
    assert other.losses["Rxd8#"] == 0 and max(other.losses.values()) == 2000


def scripted_engine(tmp_path, on_go):
    script = tmp_path / "engine.py"
    script.write_text(
        "import sys\n"
        "for line in sys.stdin:\n"
        f"    said = {{'uci': 'id name Toy\\nuciok', 'isready': 'readyok', 'go': {on_go!r}}}.get(line.split()[0], '')\n"
        "    if said is None: sys.exit(3)\n"
        "    print(said, flush=True)\n"
    )
    return Engine(shlex.join([sys.executable, str(script)]))


def test_an_engine_with_no_options_will_do_and_a_bound_is_no_score(tmp_path):
    engine = scripted_engine(tmp_path, "info score cp 70\ninfo score cp 900 lowerbound\nbestmove (none)")
    with CHESS.solver(engine) as solve:
        solution = solve({"fen": FOOLS_MATE}, {})
    assert solution.solver.startswith("Toy") and set(solution.losses.values()) == {0, 1070}


@pytest.mark.parametrize(("on_go", "said"), [("bestmove (none)", "gave no score"), (None, "failed")])
def test_an_engine_that_fails_is_named_and_gives_no_loss(on_go, said, tmp_path):
    with pytest.raises(TabiaError, match=said), CHESS.solver(scripted_engine(tmp_path, on_go)) as solve:
        solve({"fen": START}, {})


@pytest.mark.parametrize("command", ["./no-such-engine", "", "'", f"{sys.executable} -c pass"])
def test_an_engine_that_does_not_start_is_named(command):
    with pytest.raises(TabiaError, match="does not start"), CHESS.solver(Engine(command)):
        pass
