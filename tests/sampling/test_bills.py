"""Providers that bill more than a model's price and `max_tokens` allow."""

import threading
from dataclasses import replace

import pytest
from support.arena import SMALL, first_house, player_file
from support.provider import Raw, _Handler
from support.sampling import PER_TOKEN, draws, lines, sample
from support.studies import says, study, write
from support.wire import OpenAI, Say

from tabia.errors import TabiaError
from tabia.models.backends import Pool
from tabia.models.protocol import Completion, ModelSpec, Reply

pytestmark = pytest.mark.usefixtures("no_plot")

PAID = ModelSpec(name="house", model="openai/house", price=PER_TOKEN)
FREE = ModelSpec(name="house", model="openai/house", price={"input": 0, "output": 0})
USUAL = Completion((Reply({"content": "ok"}),), input_tokens=100, output_tokens=20)


class Stub:
    def __init__(self):
        self.answer, self.warnings, self.calls = lambda number: USUAL, [], 0

    def check(self, request):
        return self.warnings

    async def sample(self, request, n):
        self.calls += 1
        return self.answer(self.calls - 1)

    async def close(self):
        pass


@pytest.fixture
def stub(monkeypatch):
    stub = Stub()
    monkeypatch.setattr(Pool, "_open", lambda *_: stub)
    return stub


def answering(tokens, **usage):
    body = OpenAI.reply([Say("ok")], (100, tokens), "house-1")
    return Raw(200, body | {"usage": body["usage"] | usage})


@pytest.mark.parametrize(
    ("stated", "charged"), [(0.05, 0.05), (0.01, 0.01), (0, 0.02), (-1, 0.02), (float("nan"), 0.02)]
)
def test_the_cost_that_a_reply_states_is_charged(stub, path, stated, charged):
    stub.answer = lambda number: replace(USUAL, stated_usd=stated)
    assert sample(path, draws(PAID, 1), budget_usd=1).total_usd == lines(path)[0]["cost_usd"] == charged


def test_a_short_reply_at_four_times_the_price_has_four_times_as_much_set_aside_for_a_long_one(stub, path):
    short, long = replace(USUAL, stated_usd=0.08), replace(USUAL, output_tokens=100, stated_usd=0.4)
    stub.answer = lambda number: long if number else short
    session = sample(path, draws(PAID, 10), budget_usd=1)
    assert (session.total_usd, session.faults) == (pytest.approx(0.88), ["The budget ran out."])
    price, rest = session.warnings()
    assert "billed 4 times what its price gives" in price
    assert "7 samples still to draw" in rest and "at most $2.80" in rest


def test_a_model_with_a_price_of_0_that_bills_is_held_to_the_budget(stub, path):
    stub.answer = lambda number: replace(USUAL, stated_usd=0.3)
    session = sample(path, draws(FREE, 50), budget_usd=1)
    assert (stub.calls, session.total_usd, session.out_of_budget) == (3, pytest.approx(0.9), True)
    assert "has a price of 0, but billed $0.30" in session.warnings()[0]


def test_a_model_with_a_price_of_0_that_bills_is_stopped_if_there_is_no_budget(stub, path):
    stub.answer = lambda number: replace(USUAL, stated_usd=0.3)
    session = sample(path, draws(FREE, 50))
    assert (stub.calls, session.faults) == (1, ["The run spent $0.30 more than it was allowed."])
    assert any("was stopped" in warning and "--budget" in warning for warning in session.warnings())


def test_a_budget_that_is_spent_to_the_cent_is_not_passed(stub, path):
    stub.answer = lambda number: replace(USUAL, output_tokens=100)
    assert sample(path, draws(PAID, 3), budget_usd=0.3).faults == []


def test_what_a_models_check_warns_of_is_said_once(stub, path):
    stub.warnings = ["enum is not forced", "minimum is not forced"]
    assert sample(path, draws(FREE, 2) + draws(FREE, 2, "Again.")).warnings() == stub.warnings


def test_the_cost_in_a_replys_usage_is_charged_and_the_budget_holds(provider, path):
    provider.script = answering(20, cost=0.16)
    session = sample(path, draws(provider.spec(price=PER_TOKEN), 30), budget_usd=2)
    assert session.total_usd == pytest.approx(0.16 * len(provider.calls))
    assert (session.total_usd <= 2, session.out_of_budget) == (True, True)


def test_a_200_whose_body_is_cut_off_is_charged_its_worst_case(provider, path, monkeypatch):
    def send_header(handler, name, value, send=_Handler.send_header):
        send(handler, name, int(value) + 50 if name == "content-length" else value)
        handler.close_connection = True

    monkeypatch.setattr(_Handler, "send_header", send_header)
    provider.script = Raw(200, b'{"choices": [{"message": {"content": "I fo')
    sample(path, draws(provider.spec(price=PER_TOKEN), 10), budget_usd=0.3)
    assert [(entry["cost_usd"], entry["cost_is_bound"]) for entry in lines(path)] == [(0.1, True)] * 3
    assert len(provider.calls) == 3


def test_reasoning_that_shows_only_in_the_total_is_charged(provider, path):
    provider.script = answering(20, total_tokens=190)
    assert sample(path, draws(provider.spec(price=PER_TOKEN), 1), budget_usd=1).total_usd == 0.09


def test_one_good_reply_does_not_let_all_calls_go_to_a_provider_that_ignores_max_tokens(provider, path):
    provider.script = lambda call: answering(2000 if call.number else 20)
    session = sample(path, draws(provider.spec(price=PER_TOKEN), 40), budget_usd=2, concurrency=16)
    assert len(provider.calls) == 3
    assert "The run spent $2.02 more than it was allowed." in session.faults


def test_paid_calls_in_flight_double_with_each_round_of_replies_up_to_the_concurrency(provider, path):
    rounds = [threading.Barrier(size) for size in (1, 2, 4, 8, 16, 21, 21)]
    waits = [barrier for barrier in rounds for _ in range(barrier.parties)]

    def script(call):
        waits[call.number].wait(60)
        return "ok"

    provider.script = script
    sample(path, draws(provider.spec(price=PER_TOKEN), len(waits)), budget_usd=10, concurrency=21)
    assert not any(barrier.broken for barrier in rounds)
    assert max(call.in_flight for call in provider.calls) == 21


@pytest.mark.parametrize("command", ["run", "ablate", "hunt", "play"])
@pytest.mark.slow
def test_every_command_that_passes_its_budget_exits_4_and_says_by_how_much(
    tabia, provider, tmp_path, command
):
    provider.usage, provider.script = (100, 5000), first_house if command == "play" else says("call")
    eval = study(tmp_path, targets=1, models=[provider.model(price=PER_TOKEN)], samples=1)
    write(tmp_path / "b.yaml", {"user": "b {{ state.id }}", "system": "Play."})
    player = player_file(tmp_path, provider, price=PER_TOKEN)
    arguments = {
        "run": [eval],
        "ablate": [eval, "--baseline", "a", "--arm", "b"],
        "hunt": [eval],
        "play": ["congkak", "--player", player, "--player", "greedy", *SMALL, "--games", 1],
    }
    result = tabia(command, *arguments[command], "--budget", 2, "--out", "out")
    assert result.code == 4
    assert "spent $5.00 with a budget of $2.00, which is $3.00 too much" in " ".join(result.out.split())


@pytest.mark.slow
def test_a_run_that_passes_its_budget_with_its_last_call_is_broken_too(tabia, provider, tmp_path):
    provider.usage, provider.script = (100, 5000), says("call")
    eval = study(tmp_path, targets=1, arms=["a"], models=[provider.model(price=PER_TOKEN)], samples=1)
    assert tabia("run", eval, "--budget", 2).code == 4


@pytest.mark.parametrize(
    "setting",
    [
        {"models": ["openai/dearer"]},
        {"plugins": [{"id": "web"}]},
        {"preset": "mine"},
        {"search_parameters": {"mode": "on"}},
        {"prediction": {"type": "content", "content": "fold"}},
        {"n_predict": 9999},
    ],
    ids=lambda setting: next(iter(setting)),
)
@pytest.mark.parametrize("place", ["", "extra_body."])
def test_a_setting_that_could_cost_more_than_the_worst_case_is_refused(stub, path, setting, place):
    wanted = draws(PAID, 1, **{"extra_body": setting} if place else setting)
    with pytest.raises(TabiaError, match=f"sampling.{place}{next(iter(setting))} cannot be set"):
        sample(path, wanted, budget_usd=1)
    assert stub.calls == 0


@pytest.mark.parametrize(
    ("change", "sampling", "advice"),
    [
        ({}, {"extra_body": {"service_tier": "priority"}}, "move it out of extra_body"),
        ({"price": None}, {"speed": "fast"}, "give the model the `price`"),
        ({"model": "openrouter/openai/gpt-5:online"}, {}, "billed beside tokens"),
    ],
)
def test_a_dearer_service_that_the_price_would_miss_is_refused(stub, path, change, sampling, advice):
    with pytest.raises(TabiaError, match=advice):
        sample(path, draws(PAID.model_copy(update=change), 1, **sampling), budget_usd=1)


def test_settings_that_cost_nothing_are_let_through(stub, path):
    extra = {"plugins": [{"id": "web", "enabled": False}], "enable_search": False, "n_predict": 9}
    assert sample(path, draws(FREE, 1, extra_body=extra)).calls == 1
