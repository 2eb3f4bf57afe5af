"""The report of a series in which the model's moves and predictions are known."""

import json

import pytest
from matplotlib.image import imread
from support.arena import ARM, player_file, report_in, sow
from support.provider import Provider

from tabia.arena.play import play_matches
from tabia.files.evals import load_eval


def play(tmp_path, replies, arm=ARM, name="house"):
    """Three houses of one seed. The game, by hand:

    house 3 goes to the store (1); house 2 captures 2 (3), after which the bot's house 3 goes to its store and
    its house 2 falls in its empty house 3, capturing the model's last seed.
    """
    with Provider(lambda call: replies[call.number]) as provider:
        player = tmp_path / player_file(tmp_path, provider, name, arm=arm)
        rules = {"houses": 3, "seeds": 1}
        return play_matches("congkak", [str(player), "greedy"], out=tmp_path / "out", games=1, rules=rules)


@pytest.mark.parametrize(
    ("stores", "overall", "captures"),
    [
        ([1, 3], (2, 0, 2, 1), (1, 0, 1, 0)),
        (["1", 1], (2, 0, 1, 1), (1, 0, 0, 0)),
        ([True, None], (2, 1, 0, 1), (1, 1, 0, 0)),
    ],
)
def test_predictions_are_scored_beside_the_naive_rule_on_the_same_moves(
    tmp_path, no_plot, stores, overall, captures
):
    report = play(tmp_path, [sow(9, store=1), sow(3, store=stores[0]), sow(2, store=stores[1])])
    found = {row.slice: (row.moves, row.missing, row.right, row.naive_right) for row in report.predictions}
    assert found == {None: overall, "relay_or_capture": captures}


def test_an_arm_that_asks_for_no_prediction_is_not_scored_on_one(tmp_path, no_plot):
    assert play(tmp_path, [sow(3), sow(2)], arm={**ARM, "reply": {}}).predictions == ()


def test_the_folder_has_the_report_as_json_markdown_and_a_picture(tmp_path):
    play(tmp_path, [sow(9), sow(3, store=1), sow(2, store=0)], name="[b]$x$")
    assert report_in(tmp_path / "out")["predictions"][0]["accuracy"] == 0.5
    markdown = (tmp_path / "out/report.md").read_text()
    assert r"\[b\]\$x\$ won 0 of 1 game against greedy, drew 1 and lost 0." in markdown
    assert "there is no house N" in markdown and "(results.png)" in markdown
    assert imread(tmp_path / "out/results.png").std() > 0.01


def test_the_frozen_study_scores_predictions_through_its_measures(tabia, tmp_path, root):
    """House 1 captures (store 4, naive 1) and house 3 does not (store 2 by either count)."""
    study = load_eval(root / "evals/congkak.yaml")
    assert [position.label for position in study.suite.positions].count("target") == 10
    state = {"my_houses": [1, 0, 2], "my_store": 1, "opponent_houses": [0, 2, 0], "opponent_store": 2}
    suite = {
        "game": "congkak",
        "probe": "thrown-win",
        "positions": [{"id": "a", "label": "target", "state": state}],
    }
    (tmp_path / "suite.yaml").write_text(json.dumps({"format": 1, **suite}))
    replies = [sow(1, store=4), sow(1, store=1), sow(1), sow(3, store="2"), sow(2, store=1)]
    with Provider(lambda call: replies[call.number]) as provider:
        measures = {name: measure.model_dump(by_alias=True) for name, measure in study.measures.items()}
        arms = [str(root / "arms/congkak/worked.yaml")]
        eval = {"positions": ["suite.yaml"], "arms": arms, "models": [provider.model()], "measures": measures}
        (tmp_path / "study.yaml").write_text(json.dumps({"format": 1, **eval, "samples": 5}))
        assert tabia("run", "study.yaml").code == 0
    rates = {row["measure"]: row["rate"] for row in report_in(tmp_path / "reports/study")["rates"]}
    expected = {"predicted": 2 / 4, "naive": 1 / 4, "predicted_relay": 1 / 3, "naive_relay": 0}
    assert {name: rates[name] for name in expected} == pytest.approx(expected)
    assert (rates["watched"], rates["accuracy"]) == pytest.approx((1 / 5, 3 / 5))
