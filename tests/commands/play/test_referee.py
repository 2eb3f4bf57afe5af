"""Models in matches, against a real HTTP server with scripted replies."""

import json
import threading

import pytest
from support.arena import ARM, SMALL, first_house, player_file, report_in, saved, sow
from support.provider import Provider, Say, fault

from tabia.arena.series import load_players
from tabia.logs.matches import find_playable, read

pytestmark = pytest.mark.usefixtures("no_plot")

PRICE = {"input": 1000, "output": 5000}
"""With the provider's 100 and 20 tokens, a call costs $0.20."""


@pytest.fixture
def play(tabia, tmp_path):
    def run(provider, *flags, games=1, against="greedy", **model):
        players = ("--player", player_file(tmp_path, provider, **model), "--player", against)
        return tabia("play", "congkak", *players, *SMALL, "--games", games, "--out", "out", *flags)

    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def at_first(*replies):
    return lambda call: replies[call.number] if call.number < len(replies) else first_house(call)


def test_a_saved_match_holds_every_prompt_and_reply_and_passes_verify(play, tabia, out):
    with Provider(first_house) as provider:
        assert play(provider).code == 0
    attempts = [attempt for turn in saved(out)["turns"] for attempt in turn.get("attempts", [])]
    assert [one["request"]["messages"] for one in attempts] == [
        call.body["messages"] for call in provider.calls
    ]
    assert [one["reply"]["content"] for one in attempts] == list(map(first_house, provider.calls))
    assert saved(out)["result"]["ending"] == "finished"
    assert tabia("verify", out).code == 0


def test_a_refused_reply_is_answered_with_the_reason_and_the_third_try_may_stand(play, out):
    with Provider(at_first("Hm.", sow(9))) as provider:
        play(provider)
    third = provider.calls[2].body["messages"]
    assert [message["role"] for message in third] == ["user", "assistant", "user", "assistant", "user"]
    assert (third[1]["content"], third[3]["content"]) == ("Hm.", sow(9))
    assert "there is no house 9: the houses are 1 to 3" in third[4]["content"]
    assert len(provider.calls[3].body["messages"]) == 1
    turn = saved(out)["turns"][0]
    assert [attempt["outcome"] for attempt in turn["attempts"]] == ["unreadable", "illegal", "legal"]
    assert (turn["action"]["house"], saved(out)["result"]["ending"]) == (1, "finished")


def test_refusals_are_counted_within_a_turn_and_not_across_turns(play, out):
    with Provider(lambda call: first_house(call) if len(call.body["messages"]) == 5 else "Hm.") as provider:
        play(provider)
    model = report_in(out)["players"][0]
    assert model["moves"] > 1
    assert (model["forfeits"], model["refused"], model["replies"]) == (
        0,
        2 * model["moves"],
        3 * model["moves"],
    )


def test_three_refusals_in_one_turn_lose_the_match_and_no_bot_moves_for_the_model(play, tabia, out):
    with Provider(lambda call: sow(7 + call.number)) as provider:
        assert play(provider, games=2).code == 0
    report = report_in(out)
    model, bot = report["players"]
    assert (len(provider.calls), report["games"], model["moves"], model["margin"]) == (6, 2, 0, None)
    assert (model["losses"], model["forfeits"], bot["wins"], bot["forfeits"]) == (2, 2, 2, 0)
    reason = "there is no house N: the houses are N to N"
    assert report["refusals"] == [{"player": "house", "outcome": "illegal", "reason": reason, "count": 6}]
    assert tabia("verify", out).code == 0


def test_the_forced_schema_allows_an_illegal_move(play, root, tmp_path):
    arm = {"format": 1, "extends": str(root / "arms/congkak/worked.yaml")}
    with Provider(sow(9, store=0)) as provider:
        play(provider, arm=arm)
    schema = provider.calls[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["action"]["properties"]["house"] == {"type": "integer"}


def test_a_refused_tool_call_and_an_empty_reply_go_back_as_text(play, out):
    house = {"type": "object", "properties": {"house": {"type": "integer"}}}
    arm = {**ARM, "contract": {"sow": {"parameters": house}}, "reply": {"mode": "tool"}}
    with Provider(at_first(Say(tool="sow", arguments={"house": 9}), "", "")) as provider:
        play(provider, arm=arm)
    called, _, empty, _ = provider.calls[2].body["messages"][1:]
    assert "sow" in called["content"] and "tool_calls" not in called
    assert empty["content"] == "(nothing)"


def test_a_failed_call_abandons_the_match_and_a_rerun_goes_on_from_that_move(play, tabia, out):
    with Provider(lambda call: fault(400) if call.number == 1 else first_house(call)) as provider:
        result = play(provider)
        report = report_in(out)
        assert (result.code, report["games"], report["abandoned"]) == (4, 0, 1)
        assert [(p["wins"], p["draws"], p["losses"], p["ci"]) for p in report["players"]] == [
            (0, 0, 0, None)
        ] * 2
        assert "1 match abandoned and not counted: the call failed (400)" in result.out
        assert tabia("verify", out).code == 0
        assert len(list(read(out))) == len(saved(out)["turns"]) - 1

        assert play(provider).code == 0
        assert provider.calls[2].prompt == provider.calls[1].prompt
        calls = len(provider.calls)
        assert "no model call" in play(provider).out
    assert len(provider.calls) == calls == report_in(out)["players"][0]["replies"] + 1


def test_matches_run_at_once_and_never_share_a_reply(play, out):
    together = threading.Barrier(4, timeout=20)

    def script(call):
        if 1 <= call.number <= 4:  # the first call tries the route alone
            together.wait()
        return first_house(call)

    with Provider(script) as provider:
        assert play(provider, games=6).code == 0
    assert saved(out, 1)["turns"][0]["state"] == saved(out, 3)["turns"][0]["state"]
    assert len(provider.calls) == report_in(out)["players"][0]["replies"]


def test_a_model_at_temperature_zero_against_a_deterministic_bot_plays_two_games(play, out):
    with Provider(first_house) as provider:
        play(provider, "--sampling", "temperature=0", games=10)
    assert report_in(out)["games"] == 2
    assert {(call.body["temperature"], call.body["max_tokens"]) for call in provider.calls} == {(0, 400)}


def test_a_paid_player_needs_a_budget_before_anyone_is_called(play, tmp_path):
    with Provider(first_house) as provider:
        result = play(provider, against=player_file(tmp_path, provider, "paid", price=PRICE))
    assert (result.code, provider.calls) == (2, [])
    assert "--budget" in result.err


def test_the_budget_stops_a_run_and_cost_is_reported_by_game(play, out):
    paid = {"games": 4, "price": PRICE, "sampling": {"max_tokens": 20}}
    with Provider(first_house) as provider:
        result = play(provider, "--budget", 1, **paid)
        assert result.code == 4
        assert "abandoned and not counted: the budget ran out" in result.out
        assert "finishing would cost" not in result.out
        assert 0 < 0.2 * len(provider.calls) == pytest.approx(report_in(out)["spent_usd"])
        assert report_in(out)["spent_usd"] <= 1
        assert play(provider, "--budget", 100, **paid).code == 0
    assert report_in(out)["players"][0]["cost_per_game"] == pytest.approx(0.2 * len(provider.calls) / 4)


def test_an_edited_arm_does_not_inherit_the_old_arms_results(play):
    with Provider(first_house) as provider:
        play(provider)
        assert play(provider, arm={**ARM, "description": "Only words."}).code == 0
        assert play(provider, arm={**ARM, "user": "Go: {{ state | tojson }}"}).code == 2


def test_a_turn_is_read_back_as_one_decision_with_its_first_prompt_and_last_reply(play, out):
    with Provider(at_first("Hm.", sow(2))) as provider:
        play(provider, "--budget", 100, price=PRICE)
    decisions = list(read(out))
    first, action = decisions[0], {"type": "sow", "house": 2}
    assert (first.messages, first.reply) == (provider.calls[0].body["messages"], sow(2))
    assert (first.action, first.executed, first.attempts, first.bot) == (action, action, 2, False)
    assert (first.state["my_houses"], len(first.options)) == ([2, 2, 2], 3)
    assert first.cost_usd == pytest.approx(0.4)
    assert {(d.bot, d.messages, d.reply) for d in decisions if d.player == "greedy"} == {(True, None, None)}


def test_positions_extracted_from_a_models_matches_run_as_an_eval(play, tabia, out, tmp_path):
    with Provider(first_house) as provider:
        play(provider)
        assert tabia("audit", out, "--from", "tabia").code in (0, 1)
        assert tabia("extract", out, "--from", "tabia", "--no-messages", "--out", "suite.yaml").code == 0
        eval = {"positions": ["suite.yaml"], "arms": ["house-arm.yaml"], "models": [provider.model()]}
        (tmp_path / "again.yaml").write_text(json.dumps({"format": 1, **eval, "samples": 1}))
        assert tabia("run", "again.yaml").code == 0
    outcomes = report_in(tmp_path / "reports/again")["rates"][0]["outcomes"]
    assert outcomes["legal"] == sum(outcomes.values()) == len(saved(out)["turns"])


def test_a_route_may_hold_an_at_sign(root):
    given = f"vertex_ai/claude@2025@{root / 'arms/congkak/stated.yaml'}"
    model, _ = load_players(find_playable("congkak"), [given, "random"], {"temperature": None})
    assert (model.model.model, model.arm.name) == ("vertex_ai/claude@2025", "stated")
    assert model.model.sampling == {"max_tokens": 400}


def test_an_arm_given_without_a_model_is_explained(tabia, root):
    result = tabia("play", "congkak", "--player", root / "arms/congkak/stated.yaml", "--player", "random")
    assert result.code == 2
    assert "if this is an arm, write MODEL@" in result.err


@pytest.mark.parametrize(
    "reply",
    [
        '{"belief": "\\ud83d \\u001b[2J", "store": 1, "action": {"type": "sow", "house": "\\ud83d\\u001b"}}',
        '{"store": NaN, "action": {"type": "sow", "house": 1e999}}',
        '{"store": 1e999, "action": {"type": "sow", "house": 1}}',
        '{"store": ' + "[" * 400 + "]" * 400 + ', "action": {"type": "sow", "house": 1}}',
        '{"store": ' + "[" * 90 + "]" * 90 + ', "action": {"type": "sow", "house": 1}}',
    ],
    ids=["surrogates", "nan", "infinite", "very deep", "deep"],
)
def test_an_odd_reply_is_saved_verbatim_and_harms_nothing(play, tabia, out, reply):
    with Provider(at_first(reply)) as provider:
        result = play(provider)
    assert (result.code, "\x1b" in result.out) == (0, False)
    assert saved(out)["turns"][0]["attempts"][0]["reply"]["content"] == reply
    assert tabia("verify", out).code == 0
