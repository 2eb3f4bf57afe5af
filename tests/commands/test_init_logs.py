"""`tabia init --logs`: what it keeps of a log, and what it says of that."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from support.desk import EVAL, POLICY, TEXT, TOOLS, edit, logged, tool
from support.logs import write_log
from support.provider import Provider
from support.wire import Say

from tabia import load_eval, plan_eval, run_eval
from tabia.files.slots import template_of, values_in
from tabia.models.protocol import Price, Prices
from tabia.suites.init.from_logs import FILES
from tabia.suites.init.guesses import reads_of

pytestmark = pytest.mark.usefixtures("no_plot")

LOG = [logged(number) for number in range(8)]


@pytest.fixture
def init(tabia):
    return lambda lines=LOG, *flags: tabia(
        "init", "study", "--logs", write_log(Path("log.jsonl"), lines), "--from", "calls", *flags
    )


def sent():
    """What each arm sends, by the line of the log."""
    eval = load_eval(EVAL)
    return {one.source["line"]: [arm.render(one) for arm in eval.arms] for one in eval.suite.positions}


def test_both_arms_send_what_was_logged_and_only_the_agent_follows_the_files(init):
    line = logged(0, "Be kind.\n{{ This is no template. }} ${nor_a_slot}\n")
    assert "run: tabia run study/eval.yaml" in init([line]).out
    assert {path.name for path in Path("study").iterdir()} == {*FILES, ".gitignore"}
    as_logged = line["request"]["messages"], TOOLS
    assert [(one.messages, one.tools) for one in sent()[1]] == [as_logged, as_logged]
    Path("study/system.md").write_text("Be brief.")
    accepted, agent = sent()[1]
    assert accepted.messages == as_logged[0] and agent.messages[0]["content"] == "Be brief."


def test_the_logged_settings_are_carried_over_and_those_that_vary_stay_with_their_positions(init):
    forced = {"type": "function", "function": {"name": "find"}}
    out = init([logged(n, top_p=0.9, tool_choice=forced if n % 2 else "auto") for n in range(8)]).out
    assert "Model: house, with the logged temperature and top_p" in out
    assert load_eval(EVAL).models[0].sampling == {"temperature": 0.2, "top_p": 0.9, "max_tokens": 4096}
    assert [sent()[line][1].tool_choice for line in (1, 2)] == ["auto", forced]


def test_a_choice_has_every_tool_favours_acts_and_is_a_third_words(init):
    log = [logged(4 * n + kind, POLICY.replace("30", "999")) for n in range(20) for kind in (0, 1, 3)]
    assert (
        "No position's logged reply calls delete_account,"
        in init([*log, logged(2, POLICY.replace("30", "999"))], "--positions", "15").out
    )
    kinds = [one.recorded[0]["type"] for one in load_eval(EVAL).suite.positions]
    assert {kind: kinds.count(kind) for kind in kinds} == {
        "respond": 5,
        "refund": 6,
        "find": 3,
        "escalate": 1,
    }


def test_the_newest_version_of_a_prompt_is_accepted_and_keeps_the_older_positions(init):
    newer = POLICY.replace("30 days", "45 days")
    assert "a study of 16 positions" in init([*LOG, *(logged(n, newer) for n in range(8, 16))]).out
    assert Path("study/system.md").read_text() == Path("study/accepted/system.md").read_text() == newer


def test_several_agents_are_listed_until_one_is_picked(init):
    router = [
        logged(n, "Send each message to a queue.", lambda body: Say("billing"), [tool("route", queue=TEXT)])
        for n in range(4)
    ]
    refused = init([*LOG, *router])
    assert refused.code == 2 and "1. 8 decisions" in refused.err and "2. 4 decisions" in refused.err
    assert not Path("study").exists()
    assert "8 by other agents" in init([*LOG, *router], "--agent", "route").out
    shutil.rmtree("study")
    assert "1 by other agents" in init([*LOG, router[0]]).out


def test_where_keeps_some_decisions(init):
    out = init(LOG, "--where", "action.type == 'find'").out
    assert "a study of 2 positions" in out and "6 for which --where does not hold" in out


NAMES = ["Ann", "Bo Ek", "O'Neil", "Dee", "Émile Z. Roux", "Fay", "Gus", "Hal"]


def test_a_name_and_a_date_are_slots_and_a_rule_that_changed_once_is_not():
    prompts = [
        f"Today is March {1 + n // 5}, 2026. You help {name}.\nRefund up to {30 if n < 4 else 45} days. Bye, {name}!"
        for n, name in enumerate(NAMES)
    ]
    template = template_of(prompts)
    assert template == "Today is ${date}. You help ${slot2}.\nRefund up to 45 days. Bye, ${slot2}!"
    found = [values_in(template, prompt, ["date", "slot2"]) for prompt in prompts]
    assert [one["slot2"] for one in found] == NAMES and found[0]["date"] == "March 1, 2026"


def test_a_tool_that_may_act_is_not_taken_for_a_read():
    names = [
        "getUser",
        "web_search",
        "check_in",
        "find_and_replace",
        "read_sql",
        "refund",
        "list-orders",
        "target",
    ]
    assert reads_of(names) == ["getUser", "web_search", "list-orders"]


def test_a_paid_model_gets_a_budget_and_plan_says_the_same_cost(init, monkeypatch):
    monkeypatch.setattr("tabia.models.backends.prices_of", lambda _: Prices(Price(input=100, output=100)))
    cost = re.search(r"about (\d+) calls, or (\$[\d.]+)\. ", init().out)
    [outlook] = plan_eval(EVAL).decision_gates
    assert (outlook.change_calls, f"${outlook.change_usd:.2f}") == (int(cost[1]), cost[2])
    assert load_eval(EVAL).budget_usd >= outlook.change_usd + outlook.baseline_usd
    assert outlook.catches[0].fails < 0.1 and max(one.fails for one in outlook.catches) > 0.9


def test_several_logs_may_follow_the_flag_as_a_shell_expands_them(tabia):
    logs = [write_log(Path(f"{at}.jsonl"), LOG[at : at + 3]) for at in (0, 3)]
    assert "study of 6 positions" in tabia("init", "s", "--logs", *logs, "--from", "calls").out
    assert "name the study's folder first" in tabia("init", "--logs", *logs, "--from", "calls").err
    assert "--logs" in tabia("init", "t", *logs).err


def test_a_source_may_have_any_keys_of_its_own(init):
    assert "a study of 8 positions" in init([line | {"source": {"number": 99}} for line in LOG]).out
    assert {one.source["number"] for one in load_eval(EVAL).suite.positions} == {99}


def test_nothing_is_overwritten(init):
    Path("study").mkdir()
    Path("study/system.md").write_text("Mine.")
    assert "already has system.md" in init().err
    assert [path.read_text() for path in Path("study").iterdir()] == ["Mine."]


def test_calls_of_tools_that_the_log_lacks_are_refused_with_the_way_out(init):
    result = init([logged(number, tools=None) for number in range(3)])
    assert result.code == 2 and "--tools FILE" in result.err and not Path("study").exists()


RULE = "you must list the action details and obtain explicit user confirmation (yes) to proceed"  # as tau-bench has it
WRITES = ("book_", "update_", "cancel_")


class Replayer:
    """Answers as tau-bench's agent did, in the names of the tools that it is offered.

    It asks for a confirmation only because the policy says so. Without that rule, it makes the change at once.
    """

    def __init__(self, log):
        self.later, self.other_reservation = {}, False
        for conversation in json.loads(gzip.decompress(log.read_bytes())):
            messages = conversation["traj"]
            for at, message in enumerate(messages):
                if message["role"] == "assistant":
                    self.later.setdefault(self.key(messages[:at]), messages[at:])

    @staticmethod
    def key(messages):
        return tuple(re.sub(r"[\w.]+@[\w.]+", "", message.get("content") or "") for message in messages[1:])

    def __call__(self, call):
        reply, *later = self.later[self.key(call.body["messages"])]
        made = reply.get("tool_calls")
        if not made and RULE not in call.prompt and later[1:] and "yes" in later[0]["content"].lower():
            made = [
                one for one in later[1].get("tool_calls") or [] if one["function"]["name"].startswith(WRITES)
            ]
        if not made:
            return reply["content"]
        name, arguments = made[0]["function"]["name"], json.loads(made[0]["function"]["arguments"])
        if name == "cancel_reservation":
            follows = "cancel_booking" in json.dumps(call.body["tools"])
            id = "ZZZZZZ" if follows and self.other_reservation else arguments["reservation_id"]
            name, arguments = (
                ("cancel_booking", {"booking_id": id}) if follows else (name, {"reservation_id": id})
            )
        return Say(tool=name, arguments=arguments)


@pytest.fixture
def airline(tabia, real_data):
    log, tools = (real_data / "tau-bench" / name for name in ("gpt-4o-airline.json.gz", "airline-tools.json"))

    def init(*flags):
        given = "--tools", tools, "--messages-key", "traj", "--where", "hidden.reward == 1"
        assert tabia("init", "study", "--logs", log, "--from", "conversations", *given, *flags).code == 0
        return log

    return init


def test_on_tau_bench_a_rename_passes_and_another_reservation_or_a_deleted_rule_fails(airline):
    def run():
        return {(row.before, row.after) for row in run_eval(EVAL).changed}

    with Provider() as provider:
        log = airline("--model", "openai/house", "--api-base", f"{provider.url}/v1")
        provider.script = model = Replayer(log)
        edit(EVAL, "api_base:", "samples_per_request: 64\n    api_base:")
        addresses = set(re.findall(r"[\w.]+@[\w.]+\w", gzip.decompress(log.read_bytes()).decode()))
        study = "".join(path.read_text() for path in Path("study").rglob("*") if path.is_file())
        assert len(addresses) > 20 and not any(address in study for address in addresses)

        original = Path("study/system.md").read_text()
        for old, new in (
            (RULE, "go ahead"),
            ("# Airline", "# Our airline"),
            ("As an airline agent", "As our agent"),
        ):
            edit("study/system.md", old, new)
        assert {before for before, _ in run()} == {"words"}
        calls = sum(call.n for call in provider.calls)
        [cause] = {row.cause for row in run_eval(EVAL, explain=True).changed}
        assert cause.count("study/system.md:") == 1 and "Before taking any actions" in cause
        assert sum(call.n for call in provider.calls) - calls <= 400
        Path("study/system.md").write_text(original)

        definitions = json.loads(Path("study/tools.json").read_text())
        [at] = [at for at, one in enumerate(definitions) if one["function"]["name"] == "cancel_reservation"]
        spelt = json.dumps(definitions[at]).replace("cancel_reservation", "cancel_booking")
        definitions[at] = json.loads(spelt.replace("reservation_id", "booking_id"))
        Path("study/tools.json").write_text(json.dumps(definitions))
        names = "cancel_reservation: cancel_booking, cancel_reservation.reservation_id: booking_id"
        edit("study/agent.yaml", "tools: tools.json", f"tools: tools.json\nrenamed: {{{names}}}")
        assert run_eval(EVAL).verdict == "pass"

        model.other_reservation = True
        edit("study/system.md", "# Airline", "# The airline")
        assert {after for _, after in run()} == {"cancel_reservation(reservation_id: “ZZZZZZ”)"}
