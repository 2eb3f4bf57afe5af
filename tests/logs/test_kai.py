import json
from collections import Counter
from itertools import islice

import pytest
import yaml
from support.provider import Provider

from tabia.errors import TabiaError
from tabia.files.positions import load_suite
from tabia.logs import read_logs
from tabia.logs.kai import mulberry32

DICE = {"A": [5, 5, 1, 2, 3], "B": [5, 6, 6, 4, 4]}


def event(kind, actor=None, **more):
    return {"type": kind, "actor": actor} | more


def showdown(*middle, actual=4):
    return [
        event("roundStart"),
        event("peek", "A"),
        *middle,
        event("bid", "A", count=2, face=5),
        event("bid", "B", count=3, face=5),
        event("challenge", "A"),
        event("reveal", "A", dice=DICE, actual=actual, loser="A"),
    ]


@pytest.fixture
def read(tmp_path):
    def read(document):
        (tmp_path / "kai.json").write_text(json.dumps(document))
        return list(read_logs(tmp_path / "kai.json", "kai"))

    return read


@pytest.mark.parametrize(
    ("name", "targets", "controls"),
    [("arena-replay", 55, 94), ("showdown-series", 3, 5), ("showdown-single", 1, 7)],
)
def test_the_real_records_give_the_known_counts(tabia, real_data, tmp_path, name, targets, controls):
    log = real_data / "kai-dice" / f"{name}.json"
    assert tabia("extract", log, "--from", "kai", "--probe", "guaranteed-bid", "--out", "s.yaml").code == 0
    suite = load_suite([tmp_path / "s.yaml"])
    assert Counter(p.label for p in suite.positions) == {"target": targets, "control": controls}
    assert not suite.twins


def test_the_shipped_arms_run_on_what_was_extracted(tabia, real_data, root, tmp_path):
    log = real_data / "kai-dice" / "showdown-series.json"
    tabia("extract", log, "--from", "kai", "--probe", "guaranteed-bid", "--out", "s.yaml")
    with Provider('{"belief": "no", "action": {"type": "challenge"}}') as provider:
        arms = [str(root / "arms/liars-dice/v8.yaml")]
        study = {
            "format": 1,
            "positions": ["s.yaml"],
            "arms": arms,
            "models": [provider.model()],
            "samples": 1,
        }
        (tmp_path / "e.yaml").write_text(yaml.safe_dump(study))
        assert tabia("run", "e.yaml", "--out", "out").code == 0
    rates = json.loads((tmp_path / "out/report.json").read_text())["rates"]
    watched = {
        (r["label"], r["positions"], r["rate"]) for r in rates if r["measure"] == "watched" and not r["tag"]
    }
    assert watched == {("target", 3, 1), ("control", 5, 1)}


def test_a_decision_before_the_peek_and_an_opening_bid_are_no_positions(read):
    (decision,) = read({"events": showdown()})
    bids = [{"by": "me", "count": 2, "face": 5}, {"by": "opponent", "count": 3, "face": 5}]
    assert decision.state == {"dice": [1, 2, 3, 5, 5], "opponent_dice": 5, "wild_ones": True, "bids": bids}
    assert (decision.action, decision.hidden) == (
        {"type": "challenge"},
        {"opponent": [4, 4, 5, 6, 6], "bid_true": True},
    )


def test_zhai_turns_wild_ones_off_for_that_round_only(read):
    events = showdown(event("declare", "A", declaration="zhai"), actual=3)
    events += showdown(event("declare", "A", declaration="raise"))
    assert [decision.state["wild_ones"] for decision in read({"events": events})] == [False, True]


def test_mulberry32_gives_the_numbers_of_its_javascript_original():
    assert list(islice(mulberry32(1), 3)) == [0.6270739405881613, 0.002735721180215478, 0.5274470399599522]


def test_a_replays_dice_come_from_its_seed_and_a_bots_move_is_not_the_models(read):
    # Seed 1 starts 0.627, 0.003, 0.527, 0.981, 0.968.
    other = [1 + int(draw * 6) for draw in islice(mulberry32(1), 21, 26)]
    events = showdown(actual=1 + other.count(1) + other.count(5))
    notes = [{"belief": "look"}, {"belief": "open"}, {"belief": "", "silentFallback": True}]
    (decision,) = read(
        {"matches": [{"seed": 1, "seats": {"A": "house"}, "events": events, "logs": {"A": notes}}]}
    )
    assert (decision.state["dice"], decision.player) == ([1, 4, 4, 6, 6], "house")
    assert (decision.action, decision.executed) == (None, {"type": "challenge"})


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (
            {"events": showdown(actual=5)},
            r"events\[5\]: the reveal counts 5 toward 3 × 5, but its dice have 4",
        ),
        (
            {"matches": [{"seed": 1, "events": showdown(actual=11)}]},
            r"matches\[0\].events\[5\]: the reveal counts 11 .* from the match's seed",
        ),
        ({"events": showdown()[:-1] + showdown()}, "a round starts although the one before has no reveal"),
        ({"events": showdown(event("bid", "A", count=2, face=2))}, "seat A moves twice in a row"),
        ({"events": showdown(event("peek"))}, "the peek has no actor"),
        ({"matches": [{"events": []}]}, r"kai.json: matches\[0\]: missing key 'seed'"),
        ({"steps": []}, "has neither; check --from"),
    ],
)
def test_a_record_that_does_not_hold_together_is_refused_with_the_place(read, document, message):
    with pytest.raises(TabiaError, match=message):
        read(document)
