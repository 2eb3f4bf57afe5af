"""A lookup is answered and the model goes on, over real HTTP."""

import json
import sys

import pytest
from support.agents import MANY, agent_study, answer, entry
from support.provider import Provider, fault
from support.studies import write
from support.wire import Say

from tabia import TabiaError, hunt_eval, load_eval, plan_eval, report_eval, run_eval

pytestmark = pytest.mark.usefixtures("no_plot")

LOOK, THINK = ("get_user", {"user_id": "mia"}), ("think", {"thought": "Hm."})
CANCEL = ("cancel", {"reservation_id": "A"})
RESULTS = [{"call": {"type": "get_user", "user_id": "mia"}, "result": "Mia holds reservation A."}]
LOOKUPS = {"tools": ["get_user"], "fixed": {"think": ""}, "max": 2}
PRICE = {"input": 1000, "output": 1000}
"""A call of the loopback provider then costs $0.12."""


def in_turn(*replies):
    """A script that gives a sample's steps. Each is a list of calls, or any other answer of the provider."""

    def script(call):
        reply = replies[min(sum(m["role"] == "assistant" for m in call.body["messages"]), len(replies) - 1)]
        return answer(*reply) if isinstance(reply, list) else reply

    return script


@pytest.fixture
def provider():
    with Provider(in_turn([LOOK], [CANCEL])) as provider:
        yield provider


@pytest.fixture
def looking(tmp_path, provider, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(arm=None, position=None, model=None, **keys):
        positions = [entry(**{"results": RESULTS} | (position or {}))]
        models = [provider.model("m", **model or {})]
        return agent_study(
            tmp_path, {"a": {"lookups": LOOKUPS} | (arm or {})}, positions, models=models, **keys
        )

    return make


def test_an_error_after_a_lookup_is_seen(looking, provider):
    assert not run_eval(looking({"lookups": None})).samples.watched.any()
    provider.calls.clear()
    samples = run_eval(looking(measures={"looked": "lookups[0].user_id == 'mia'"})).samples
    assert samples.watched.all() and samples.looked.all() and set(samples.outcome) == {"legal"}
    assert len(provider.calls) == 2, "the first steps were in the ledger"
    _, asked, result = provider.calls[0].body["messages"]
    assert asked["tool_calls"][0]["function"]["name"] == "get_user"
    assert result == {"role": "tool", "tool_call_id": "call_0", "content": "Mia holds reservation A."}


def test_each_step_is_a_ledger_line_that_a_report_replays_and_a_reader_sees(looking, provider, tmp_path):
    path = looking(model={"price": PRICE}, budget_usd=100)
    ran = run_eval(path).samples
    lines = [json.loads(line) for line in (tmp_path / "reports/eval/ledger.jsonl").read_text().splitlines()]
    assert len(lines) == len(provider.calls) == 4
    row = ran.iloc[0]
    assert (row.input_tokens, row.output_tokens, row.calls) == (200, 40, 2) and row.cost_usd == pytest.approx(
        0.24
    )
    own = [line for line in lines if line["samples"][0]["index"] == 0]
    assert row.seconds == pytest.approx(sum(line["seconds"] for line in own))
    assert row.text.index("get_user") < row.text.index("Mia holds") < row.text.index("cancel")
    assert "Mia holds reservation A." in (tmp_path / "reports/eval/report.html").read_text()
    assert report_eval(path).samples.equals(ran) and run_eval(path).calls == 0 and len(provider.calls) == 4


@pytest.mark.parametrize(
    ("replies", "outcome", "why", "calls"),
    [
        (
            [[("get_user", {"user_id": "bob"})]],
            "unreadable",
            'no result for its lookup {"type": "get_user"',
            1,
        ),
        ([[LOOK, ("get_user", {"user_id": "bob"})]], "unreadable", "bob", 1),
        ([[THINK]], "unreadable", "after 2 replies, which is lookups.max", 3),
        ([[("get_user", {})]], "illegal", "user_id", 1),
        ([[LOOK], fault(400)], "failed", "400", 2),
        ([[LOOK, THINK], [THINK], Say("No.")], "legal", "", 3),
    ],
)
def test_how_a_sample_ends(looking, provider, replies, outcome, why, calls):
    provider.script = in_turn(*replies)
    row = run_eval(looking(samples=1)).samples.iloc[0]
    assert (row.outcome, len(provider.calls)) == (outcome, calls) and why in row.error


@pytest.mark.parametrize("arm", [{}, {"reply": MANY}])
def test_a_decision_beside_a_lookup_ends_the_sample_and_is_judged_alone(looking, provider, arm):
    provider.script = in_turn([LOOK, CANCEL])
    row = run_eval(looking(arm, {"hidden": {"calls": [{"type": "cancel"}]}}, samples=1)).samples.iloc[0]
    assert (row.action, row.watched, row.accuracy, len(provider.calls)) == ("cancel", True, True, 1)


@pytest.mark.parametrize(("logged", "agrees"), [(RESULTS[0]["call"], True), ({"type": "cancel"}, False)])
def test_the_logged_reply_is_compared_with_the_first_one(looking, logged, agrees):
    row = run_eval(looking(position={"hidden": {"recorded": {"action": logged}}})).samples.iloc[0]
    assert (row.action, row.as_recorded, row.as_recorded_type) == ("cancel", agrees, agrees)


def test_recorded_results_answer_a_renamed_lookup(looking, provider):
    provider.script = in_turn([("find_user", {"id": "mia"})], [CANCEL])
    arm = {
        "renamed": {"get_user": "find_user", "get_user.user_id": "id"},
        "lookups": {"tools": ["find_user"]},
    }
    assert run_eval(looking(arm)).samples.watched.all()


def test_the_budget_holds_between_steps_and_a_rerun_goes_on(looking, provider):
    path = looking(model={"price": PRICE}, samples=1)
    first = run_eval(load_eval(path, budget=1.6))  # enough for the worst case of the first step only
    assert (first.verdict, first.samples.outcome[0], len(provider.calls)) == ("broken", "failed", 1)
    assert plan_eval(path).costs[0].calls == 1
    assert run_eval(load_eval(path, budget=10)).samples.watched.all() and len(provider.calls) == 2


def test_a_plan_allows_for_every_step(looking, provider):
    def cost(arm):
        return plan_eval(looking(arm, model={"price": PRICE}, budget_usd=100)).costs[0]

    plain, with_lookups = cost({"lookups": None}), cost({})
    assert with_lookups.worst_usd > 3 * plain.worst_usd and with_lookups.expected_usd > 2 * plain.expected_usd
    provider.script = in_turn([LOOK], [LOOK], [CANCEL])
    run_eval(load_eval(looking(model={"price": PRICE}), budget=with_lookups.worst_usd))
    assert len(provider.calls) == 6 and (cost({}).in_ledger, cost({}).calls) == (2, 0)


def test_arms_that_share_only_a_first_step_do_not_share_their_samples(looking, provider, tmp_path):
    provider.script = in_turn([THINK], Say("No."))
    path = looking(gates=[{"baseline": "a", "arm": "b", "max": 0.01}])
    write(tmp_path / "b.yaml", {"extends": "a.yaml", "lookups": {"fixed": {"think": "Go on."}}})
    path.write_text(path.read_text().replace("a.yaml", "a.yaml, b.yaml"))
    assert run_eval(path).verdict == "inconclusive" and len(provider.calls) == 6


def test_a_hunt_finds_an_error_that_follows_a_lookup(looking):
    assert [find.position for find in hunt_eval(looking(), calls=30, confirm=(3, 4)).finds] == ["p"]


def command(tmp_path, printed):
    loop = "import json, sys\nfor line in sys.stdin:\n call = json.loads(line)['call']\n"
    write(tmp_path / "tools.py", f"{loop} print(json.dumps({printed}), flush=True)")
    return {"lookups": LOOKUPS | {"command": [sys.executable, "tools.py"]}}


def test_a_command_answers_only_what_was_not_recorded(looking, provider, tmp_path):
    provider.script = in_turn([LOOK, ("get_user", {"user_id": "bob"})], [CANCEL])
    assert run_eval(looking(command(tmp_path, "{'result': 'Live ' + call['user_id']}"))).samples.watched.all()
    results = [message["content"] for message in provider.calls[-1].body["messages"][-2:]]
    assert results == ["Mia holds reservation A.", "Live bob"]


def test_a_command_may_have_no_result_but_not_a_wrong_one(looking, tmp_path):
    assert set(run_eval(looking(command(tmp_path, "None"), {"results": []})).samples.outcome) == {
        "unreadable"
    }
    with pytest.raises(TabiaError, match=r"lookups command .* gave neither \{result\} nor null"):
        run_eval(looking(command(tmp_path, "{'result': 5}"), {"results": []}))


@pytest.mark.parametrize(
    ("arm", "cause"),
    [
        ({"reply": {"mode": "json"}}, "they need 'reply: {mode: tool}'"),
        ({"contract": {"get_users": {}, "think": {}}}, "no tool 'get_user'; did you mean 'get_users'"),
        ({"lookups": {"tools": ["respond"]}}, "'respond' is a reply in words"),
        ({"lookups": {"max": 3}}, "name a tool"),
        ({"lookups": LOOKUPS | {"max": 0}}, "max: should be greater than or equal to 1"),
    ],
)
def test_bad_lookups_are_an_error_at_their_place(looking, arm, cause):
    with pytest.raises(TabiaError, match=rf"a.yaml:\d+: .*{cause}"):
        load_eval(looking(arm))
