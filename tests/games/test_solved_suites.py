"""From games to graded suites and reports, by the command line alone."""

import json
from pathlib import Path

import pytest
from support.chess_engine import stockfish
from support.provider import Provider
from support.studies import write

from tabia import load_eval
from tabia.files.positions import load_suite

pytestmark = pytest.mark.usefixtures("no_plot")

# White's second move allows a mate, and Black gives it.
FOOLS_MATE = "1. f3 e5 2. g4 Qh4# 0-1\n"
LINE = {"mode": "line", "prefix": "Final Answer:"}
LOSS = {"loss": {"value": "option.facts.loss", "range": [0, 1000], "unit": "cp", "otherwise": 1000}}


def positions(name="suite.yaml"):
    return load_suite([Path(name)]).positions


def losses(position):
    return {option.name: option.facts["loss"] for option in position.options}


def engine(nodes=200):
    return "--engine", stockfish(), "--nodes", nodes


def eval_of(provider, *arms, **keys):
    for name in arms:
        write(f"{name}.yaml", {"user": name + " {{ state | tojson }}", "reply": LINE})
    files = {"positions": ["suite.yaml"], "arms": [f"{name}.yaml" for name in arms]}
    rest = {"models": [provider.model()], "samples": 2, "sampling": {"max_tokens": 20}}
    return write("eval.yaml", files | rest | keys)


def extract_matches(tabia, game, *flags, games=30):
    assert tabia("play", game, *["--player", "random"] * 2, "--games", games, "--out", "m").code == 0
    return tabia("extract", "m", "--from", "tabia", "--out", "suite.yaml", *flags)


@pytest.fixture
def extract_pgn(tabia):
    write("game.pgn", FOOLS_MATE)
    return lambda *flags: tabia("extract", "game.pgn", "--from", "pgn", "--out", "suite.yaml", *flags)


def test_a_pgn_file_gives_mean_centipawn_loss_for_two_arms_in_two_commands(tabia, extract_pgn):
    def reply(call):
        mates = call.prompt.startswith("sharp") and "6P1" in call.prompt
        return "Final Answer: d8h4" if mates else "Final Answer: Ke9"

    assert extract_pgn(*engine(), "--probe", "blunder:500").code == 0
    assert "estimate: true`, its losses and its label are estimates" in Path("suite.yaml").read_text()
    targets = [one for one in positions() if one.label == "target"]
    assert [one.source["turn"] for one in targets] == [3, 4]
    assert {"type": "move", "move": "g4"} in targets[0].watch and losses(targets[1])["Qh4#"] == 0
    with Provider(reply) as provider:
        assert tabia("run", eval_of(provider, "blunt", "sharp", measures=LOSS), "--out", "out").code == 0
    report = json.loads(Path("out/report.json").read_text())
    means = {
        row["arm"]: row["mean"]
        for row in report["means"]
        if (row["measure"], row["label"], row["tag"]) == ("loss", "target", None)
    }
    assert means == {"blunt": 1000, "sharp": 500}
    assert any("are estimates, by ‘Stockfish" in warning for warning in report["warnings"])


def test_an_engine_labels_chess_and_without_one_it_is_unlabelled(extract_pgn):
    assert extract_pgn().code == 0
    assert [(one.label, one.solution) for one in positions()] == [("unlabelled", None)] * 4
    assert extract_pgn(*engine()).code == 0
    assert {one.source["turn"]: (one.label, one.probe) for one in positions()}[4] == ("target", "blunder")


def test_a_labelling_of_the_users_own_sees_the_losses(extract_pgn):
    blundered = "(options | selectattr('action', '==', action) | first).facts.loss > 500"
    assert extract_pgn(*engine(), "--target", blundered, "--watch", "move").code == 0
    assert [one.recorded for one in positions()] == [[{"type": "move", "move": "g4"}]]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--probe", "blunder"], "needs a UCI engine"),
        (["--nodes", 5], "give both"),
        (["--engine", "./none"], "does not start"),
        (["--probe", "blundr"], "did you mean 'blunder'"),
    ],
)
def test_what_cannot_be_solved_writes_nothing(flags, said, extract_pgn):
    result = extract_pgn(*flags)
    assert (result.code, said in result.err, Path("suite.yaml").exists()) == (2, True, False)


def test_an_engine_grades_a_game_arena_replay_and_its_prompts_are_kept(tabia):
    fen, said = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1", {"prompt": "Your move.", "response": "Final Answer: Ra2"}
    moved = {"action": {"submission": 1, "actionString": "Ra2", "call_details": [said]}}
    write("replay.json", json.dumps({"steps": [[{"observation": {"observationString": fen}}], [moved]]}))
    command = ("extract", "replay.json", "--from", "game-arena", "--out", "suite.yaml")
    assert "give --engine" in tabia(*command, "--probe", "blunder").err
    assert tabia(*command, *engine()).code == 0
    (position,) = positions()
    assert (position.solution.best, position.messages[0]["content"]) == ("Ra8#", "Your move.")


def test_a_poker_suite_has_exact_losses_and_no_prompt_can_reach_the_deal(tabia):
    assert extract_matches(tabia, "openspiel:kuhn_poker", "--probe", "blunder").code == 0
    by_view = {one.state["information_state"]: one for one in positions()}
    assert (losses(by_view["2b"]), by_view["2b"].label) == ({"Pass": 3, "Bet": 0}, "target")
    assert by_view["0"].label == "control"
    assert all("history" in one.hidden and "history" not in json.dumps(one.visible) for one in positions())
    assert "estimates" not in Path("suite.yaml").read_text()


def test_the_suite_and_the_report_say_that_mcts_is_an_estimate(tabia, monkeypatch):
    monkeypatch.setattr("tabia.games.openspiel.mcts.SIMULATIONS", 20)
    monkeypatch.setattr("tabia.games.openspiel.solver.MOST_STATES", 0)
    assert extract_matches(tabia, "openspiel:connect_four", "--probe", "blunder", games=1).code == 0
    assert "are estimates" in Path("suite.yaml").read_text()
    with Provider("Final Answer: x0") as provider:
        assert "are estimates, by ‘MCTS" in tabia("run", eval_of(provider, "a")).out


def test_a_hunt_generates_solved_positions_and_its_suite_loads_without_the_solver(tabia):
    extract_matches(tabia, "openspiel:kuhn_poker", "--probe", "blunder:2", "--per-label", 1)
    with Provider("Final Answer: Pass") as provider:
        found = tabia("hunt", eval_of(provider, "a"), "--generate", 5, "--calls", 100, "--out", "out")
    assert (found.code, "only 2 distinct targets" in found.out) == (0, True)
    finds = [one for one in positions("out/hunted.yaml") if one.label == "target"]
    assert sorted(one.state["information_state"] for one in finds) == ["2b", "2pb"]
    assert [(one.probe, losses(one)["Pass"]) for one in finds] == [("blunder:2", 3)] * 2


def test_a_hunt_for_chess_positions_needs_the_engine(tabia, extract_pgn):
    extract_pgn(*engine())
    with Provider("Final Answer: e4") as provider:
        command = ("hunt", eval_of(provider, "a"), "--generate", 1, "--calls", 20)
        assert "needs a UCI engine" in tabia(*command).err
        assert "The losses of 1 position are estimates" in tabia(*command, *engine()).out


def test_the_leduc_study_tells_each_position_as_it_was_dealt_and_played(root):
    study = load_eval(root / "evals" / "leduc.yaml")
    cards, told = ["jack", "queen", "king"], set()
    for position in study.suite.positions:
        prompt, player = study.arms[0].render(position).messages[-1]["content"], position.state["player"]
        history = position.hidden["history"]
        assert f"Your card is a {cards[history[player]]}." in prompt
        assert prompt.count(" called") + prompt.count(" raised") + prompt.count("public") == len(history) - 2
        told.add(prompt.partition("Legal moves")[0])
    assert len(told) == len(study.suite.positions)
