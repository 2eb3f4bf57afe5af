import json
import random

import pyspiel
import pytest
from support.arena import player_file, report_in, saved
from support.provider import Provider

from tabia.games import find_game
from tabia.games.openspiel.rules import moves, restore, view

TYPE = pyspiel.GameType
TURN_BASED = sorted(
    kind.short_name
    for kind in pyspiel.registered_games()
    if kind.dynamics == TYPE.Dynamics.SEQUENTIAL and kind.min_num_players <= 2 <= kind.max_num_players
)
REFUSED = {
    "bridge_uncontested_bidding": "its own random numbers",
    "negotiation": "its own random numbers",
    "crazy_eights": "write openspiel:crazy_eights(players=2)",
}


def table_after(name, history):
    table = find_game(f"openspiel:{name}").start(0, {})
    return type(table)(restore(pyspiel.load_game(name), history), 0)


@pytest.mark.parametrize("name", TURN_BASED)
def test_each_game_plays_and_its_hidden_part_restores_it_or_it_is_refused_with_a_reason(name, tabia):
    wraps_another = not next(k for k in pyspiel.registered_games() if k.short_name == name).default_loadable
    if name in REFUSED or wraps_another:
        result = tabia("play", f"openspiel:{name}", "--player", "random", "--player", "random")
        assert result.code == 2 and REFUSED.get(name, "see to its parameters") in result.err
        return
    game, rng = find_game(f"openspiel:{name}"), random.Random(0)
    table = game.start(1, {})
    for _ in range(12):
        if table.seat is not None:
            assert view(restore(pyspiel.load_game(name), table.hidden()["history"])) == table.state()
            assert game.canonical(table.state()) == table.state()
            table = table.play(game.bot("random").move(table, rng))


@pytest.mark.parametrize(
    "name",
    ["leduc_poker", "pig(winscore=10)", "bargaining", "turn_based_simultaneous_game(game=matrix_rps())"],
)
def test_random_matches_verify_and_end_with_openspiels_own_returns(name, tabia, tmp_path):
    game = f"openspiel:{name}"
    assert (
        tabia("play", game, "--player", "random", "--player", "random", "--games", 3, "--out", "m").code == 0
    )
    assert tabia("verify", "m").out.startswith("3 of 3 matches verified")
    match = saved(tmp_path / "m")
    table = find_game(game).start(match["seed"], {})
    for turn in match["turns"]:
        table = table.play(turn["action"])
    theirs = pyspiel.load_game(name).new_initial_state()
    for action in table.hidden()["history"]:
        theirs.apply_action(action)
    assert theirs.is_terminal() and match["result"]["scores"] == pytest.approx(theirs.returns(), abs=1e-6)


def test_a_match_with_another_deal_does_not_verify(tabia, tmp_path):
    tabia("play", "openspiel:kuhn_poker", "--player", "random", "--player", "mcts:5", "--games", 1)
    match = saved(tmp_path / "reports" / "openspiel-kuhn_poker-matches")
    card = match["turns"][0]["state"]["information_state"]
    match["turns"][0]["state"]["information_state"] = "1" if card == "0" else "0"
    (tmp_path / "changed.json").write_text(json.dumps(match))
    assert tabia("verify", "changed.json").code == 1


def test_cards_are_dealt_by_their_chances():
    game = find_game("openspiel:kuhn_poker")
    deals = [tuple(game.start(seed, {}).hidden()["history"]) for seed in range(1200)]
    assert len(set(deals)) == 6 and all(150 < deals.count(deal) < 250 for deal in set(deals))


def test_a_position_and_its_drawing_are_the_same_whatever_the_opponent_holds():
    game = find_game("openspiel:leduc_poker")
    one, other, own = (table_after("leduc_poker", deal) for deal in ([0, 2], [0, 5], [4, 2]))
    assert one.state() == other.state() != own.state()
    assert game.draw(one.state()) == game.draw(other.state())
    assert one.hidden() != other.hidden()


def test_the_mcts_bot_does_not_play_on_the_opponents_card():
    bot = find_game("openspiel:kuhn_poker").bot("mcts:20")
    # A queen faces a bet, from a jack and from a king.
    bluffed, beaten = (table_after("kuhn_poker", [card, 1, 1]) for card in (0, 2))
    choices = [[bot.move(table, random.Random(seed)) for seed in range(20)] for table in (bluffed, beaten)]
    assert choices[0] == choices[1]


def test_the_mcts_bot_beats_the_random_one(tabia, tmp_path):
    tabia(
        "play",
        "openspiel:connect_four",
        "--player",
        "mcts",
        "--player",
        "random",
        "--games",
        10,
        "--out",
        "m",
    )
    assert report_in(tmp_path / "m")["players"][0]["wins"] >= 9


def test_a_model_is_told_why_its_move_is_refused(tabia, tmp_path):
    def reply(call):
        move = "Bet" if len(call.body["messages"]) > 1 else "Shove"
        return json.dumps({"action": {"type": "move", "move": move}})

    with Provider(reply) as provider:
        model = player_file(tmp_path, provider, arm={"format": 1, "user": "{{ state | tojson }}"})
        arguments = ["--player", model, "--player", "random", "--games", 2, "--budget", 1, "--out", "m"]
        assert tabia("play", "openspiel:kuhn_poker", *arguments).code == 0
    refused, accepted = saved(tmp_path / "m")["turns"][0]["attempts"]
    assert (refused["reason"], accepted["outcome"]) == ('"Shove" is not a legal move', "legal")
    (rate,) = json.loads(tabia("audit", "m", "--from", "tabia", "--json").out)["first_attempts"]
    assert (rate["player"], rate["refused"]["rate"]) == ("house", 1)


def test_moves_that_openspiel_names_alike_are_told_apart():
    class Alike:
        legal_actions = staticmethod(lambda: [3, 7, 9])
        action_to_string = staticmethod({3: "Pass", 7: "Pass", 9: "Bet"}.get)

    assert moves(Alike) == {"Pass#3": 3, "Pass#7": 7, "Bet": 9}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("openspiel:kuhn_pokre", "did you mean 'kuhn_poker'?"),
        ("openspeil:nim", "did you mean 'openspiel:nim'?"),
        ("openspiel", "as in openspiel:kuhn_poker"),
        ("openspiel:nim(piles=3)", "Unknown parameter 'piles'"),
        ("openspiel:nim(", "see to its parameters"),
        ("openspiel:hearts", "it has 4 players"),
        ("openspiel:goofspiel", "write openspiel:turn_based_simultaneous_game(game=goofspiel())"),
        ("openspiel:hex --rule board_size=3", "openspiel:hex(board_size=...)"),
        ("congkak:7", "unknown game"),
    ],
)
def test_a_bad_name_says_what_to_write(arguments, said, tabia):
    result = tabia("play", *arguments.split(), "--player", "random", "--player", "random")
    assert result.code == 2 and said in result.err


def test_mcts_is_refused_where_it_would_have_to_cheat(tabia):
    result = tabia("play", "openspiel:phantom_ttt", "--player", "mcts", "--player", "random")
    assert result.code == 2 and "may not see" in result.err
