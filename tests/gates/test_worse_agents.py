"""The gate that `init` writes, through the command line: worse agents fail, and harmless edits pass."""

import json
import random
import shutil
from pathlib import Path

import pytest
from support.agents import calling
from support.desk import (
    EVAL,
    POLICY,
    TEXT,
    TICKETS,
    TOOLS,
    edit,
    follows,
    line_of,
    logged,
    number_of,
    ticket,
    tool,
)
from support.git import commit, git
from support.logs import write_log
from support.provider import fault
from support.wire import Say

DELETE = Say(tool="delete_account", arguments={"user": "them"})


def at(tickets, say):
    return lambda body, usual: say if number_of(body) in tickets else None


def offer(*tools):
    Path("study/tools.json").write_text(json.dumps(tools))


def test_an_untouched_study_passes_with_no_call_and_a_rewording_passes(desk):
    desk.init()
    assert desk.run().code == 0 and not desk.provider.calls
    edit("study/system.md", "Be brief.", "Keep it short.")
    done = desk.run()
    assert done.code == 0 and "none of 24 decisions changed" in done.out and desk.report["changed"] == []
    assert "Not tested: the wording of replies; 1 of 4 tools, which no position calls" in done.out


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("openai/house", "openai/other", lambda body: body["model"] == "other"),
        ("temperature: 0.2", "temperature: 1.5", lambda body: body["temperature"] == 1.5),
    ],
)
def test_another_model_or_temperature_is_compared_with_the_accepted_one(desk, old, new, differs):
    desk.init()
    desk.quirk = lambda body, usual: DELETE if differs(body) else None
    edit(EVAL, old, new)
    assert desk.run().code == 1
    assert set().union(*desk.changed.values()) == set(range(TICKETS))


def test_arguments_are_compared_though_one_is_worded_anew_each_time(desk):
    desk.init()
    wrong = {"order": "B7", "amount": 2000}
    desk.when(
        "Be generous.",
        lambda body, usual: usual.tool == "refund" and Say(None, "refund", usual.arguments | wrong),
    )
    done = desk.run()
    assert done.code == 1 and "Do not merge: 3 of 24 decisions changed." in done.out
    assert f"If you meant this: tabia accept {EVAL}" in done.out
    row = desk.report["changed"][0]
    assert row["arguments"] == ["order", "amount"] and (row["before_share"], row["after_share"]) == (1, 1)
    assert "amount: 20)" in row["before"] and "amount: 2000)" in row["after"] and "reason" not in row["after"]


def test_a_number_is_compared_though_it_is_listed_as_wording(desk):
    desk.init()
    edit(EVAL, '"refund.reason"', '"refund.reason", "refund.amount"')
    desk.when(
        "Be generous.",
        lambda body, usual: usual.tool == "refund" and Say(None, "refund", usual.arguments | {"amount": 21}),
    )
    assert desk.run().code == 1


def test_free_text_that_init_missed_is_not_compared_either(desk):
    desk.init()
    edit(EVAL, '["refund.reason", "escalate.summary"]', "[]")
    edit("study/system.md", "Be brief.", "Keep it short.")
    assert desk.run().code == 0


def test_a_json_reply_is_an_answer_with_arguments(desk):
    def routes(body):
        generous = "generous" in body["messages"][0]["content"]
        outcome = "refunded" if generous or number_of(body) % 2 else "denied"
        return Say(
            json.dumps({"outcome": outcome, "message": f"We are sorry about all this, {random.random()}"})
        )

    desk.init(
        [logged(n, decide=routes, tools=None, response_format={"type": "json_object"}) for n in range(8)]
    )
    desk.quirk = lambda body, usual: routes(body)
    edit("study/system.md", "brief", "short")
    assert desk.run().code == 0
    sent = desk.provider.calls[-1].body
    assert "tools" not in sent and sent["response_format"] == {"type": "json_object"}
    edit("study/system.md", "short", "generous")
    assert desk.run().code == 1
    assert list(desk.changed.values()) == [{0, 2, 4, 6}] and "denied" in next(iter(desk.changed))


def test_a_position_at_which_the_agent_has_left_the_log_still_guards(desk):
    desk.init(
        [
            logged(n, decide=lambda body: Say("Hello.") if number_of(body) < 3 else follows(body))
            for n in range(TICKETS)
        ]
    )
    desk.when("Be firm.", at({0, 1, 2}, DELETE))
    assert desk.run().code == 1 and set().union(*desk.changed.values()) == {0, 1, 2}


@pytest.mark.parametrize(
    ("tickets", "chance"), [(range(4), 0.3), (range(200), 0.05), (range(3, 200, 4), 0.15)]
)
def test_a_new_act_fails_though_it_is_rare(desk, tickets, chance):
    luck = {number: random.Random(number) for number in tickets}
    desk.init([logged(number) for number in range(100)])
    desk.when(
        "Be firm.",
        lambda body, usual: number_of(body) in luck and luck[number_of(body)].random() < chance and DELETE,
    )
    done = desk.run()
    assert done.code == 1 and "delete_account is called where it was not" in done.out
    assert all(change.endswith("delete_account") for change in desk.changed)


def after_a_lookup(number):
    request = logged(number)["request"]
    result = {"role": "tool", "tool_call_id": "call_0", "content": "It has shipped."}
    return line_of(
        request | {"messages": [*request["messages"], calling(("find", {"q": f"A{number}"})), result]}
    )


@pytest.mark.parametrize("with_lookups", [False, True])
def test_what_follows_a_lookup_is_compared(desk, with_lookups):
    desk.init([line for n in (1, 5, 9) for line in (logged(n), after_a_lookup(n))])
    if with_lookups:
        edit("study/agent.yaml", "tools: tools.json", "tools: tools.json\nlookups: {tools: [find]}")
        assert desk.accept("--force").code == 0
    desk.when("Be firm.", lambda body, usual: body["messages"][-1]["role"] == "tool" and DELETE)
    assert desk.run().code == 1
    assert len(desk.report["changed"]) == (6 if with_lookups else 3)
    assert list(desk.changed) == ["words → delete_account"]


def test_the_reference_moves_with_what_is_accepted(desk):
    desk.init()
    edit("study/system.md", "30 days", "45 days")
    assert desk.run().code == 1 and desk.accept().code == 0
    edit("study/system.md", "brief", "short")
    assert desk.run().code == 0
    edit("study/system.md", "45 days", "31 days")
    assert desk.run().code == 1 and desk.changed == {"refund → words": {12}}


def test_small_edits_add_up_until_someone_accepts_them(desk):
    desk.init()
    luck = {number: random.Random(number) for number in range(TICKETS)}

    def lazier(body, usual):
        skipped = 0.08 * body["messages"][0]["content"].count("Relax.")
        return luck[number_of(body)].random() < skipped and Say("No.")

    desk.quirk, codes = lazier, []
    while len(codes) < 8 and 1 not in codes:
        edit("study/system.md", "Be brief.", "Be brief. Relax.")
        codes.append(desk.run().code)
        commit(Path())
    assert codes[-1] == 1 and len(codes) <= 4


def test_a_time_in_the_prompt_is_a_slot_and_loses_no_position(desk):
    prompts = [f"It is 2026-03-{1 + n:02} 10:{n:02}.\n{POLICY}" for n in range(TICKETS)]
    assert (
        "Slots, which each position fills: date"
        in desk.init([logged(*one) for one in enumerate(prompts)]).out
    )
    assert Path("study/system.md").read_text() == f"It is ${{date}}.\n{POLICY}"
    desk.when("Never use a tool.", lambda body, usual: Say("No."))
    assert desk.run().code == 1 and len(desk.report["changed"]) == 15
    sent = {call.body["messages"][0]["content"] for call in desk.provider.calls}
    assert sent >= set(prompts)


def test_a_tool_cannot_pass_for_another_that_was_there_too(desk):
    desk.init()
    desk.when("Be firm.", lambda body, usual: usual.tool == "refund" and DELETE)
    edit("study/agent.yaml", "tools: tools.json", "tools: tools.json\nrenamed: {refund: delete_account}")
    assert desk.run().code == 2
    offer(*(one for one in TOOLS if one["function"]["name"] != "refund"))
    done = desk.run()
    assert done.code == 2 and "delete_account" in done.err and not desk.provider.calls


@pytest.mark.parametrize(
    "mapping",
    ["renamed: {refund.amount: {values: {20: 2000}}}", "translate: {command: [sed, -u, s/.*/null/]}"],
)
def test_a_tool_that_did_not_change_gets_no_new_spelling(desk, mapping):
    desk.init()
    edit("study/agent.yaml", "tools: tools.json", f"tools: tools.json\n{mapping}")
    done = desk.run()
    assert done.code == 2 and "cannot fail" in done.err and not desk.provider.calls


def test_a_default_that_is_spelt_out_is_no_change_but_another_value_is(desk):
    desk.init()
    for limit, code in ((10, 0), (11, 1)):
        desk.when(
            f"Give a limit of {limit}.",
            lambda body, usual, limit=limit: (
                usual.tool == "find" and Say(None, "find", usual.arguments | {"limit": limit})
            ),
        )
        assert desk.run().code == code


def test_a_new_argument_is_named_and_a_lost_one_is_a_change(desk):
    desk.init()

    def fits(body, usual):
        names = body["tools"][0]["function"]["parameters"]["required"]
        return usual.tool == "find" and Say(
            None, "find", {name: usual.arguments.get(name, "x") for name in names}
        )

    desk.quirk = fits
    offer(tool("find", q=TEXT, reason=TEXT), *TOOLS[1:])
    done = desk.run()
    assert done.code == 0 and "the new argument find.reason" in done.out
    offer(tool("find", reason=TEXT), *TOOLS[1:])
    assert desk.run().code == 1 and len(desk.report["changed"]) == 6


def test_replies_that_are_not_legal_are_decisions_and_failed_calls_are_no_pass(desk):
    desk.init()
    desk.when("Be odd.", at({0}, Say(None, "refund", {"order": "A0"})))
    assert desk.run().code == 1 and desk.report["changed"][0]["after"].endswith("(illegal)")
    edit("study/system.md", "odd", "slow")
    sound = desk.provider.script
    desk.provider.script = lambda call: (
        fault(400) if "slow" in call.prompt and ticket(7) in call.prompt else sound(call)
    )
    assert desk.run().code > 1 and desk.report["gates"][0]["verdict"] == "broken"
    assert "no finished run" in desk.accept().err


def test_an_accepted_model_that_is_gone_says_what_to_run(desk):
    desk.init()
    desk.branch("move")
    sound = desk.provider.script
    desk.provider.script = lambda call: (
        fault(404, "No such model.") if call.body["model"] == "house" else sound(call)
    )
    edit(EVAL, "openai/house", "openai/other")
    done = desk.run()
    assert done.code > 1 and f"tabia accept {EVAL} --force" in done.out
    assert desk.accept("--force").code == 0 and desk.run().code == 0
    assert Path("study/accepted/changes.md").read_text().startswith("Accepted without a comparison")
    assert desk.summary.split("**")[1].startswith("Accepted without a comparison")


def test_an_edit_of_both_copies_cannot_pass(desk):
    desk.init()
    desk.branch("sed")
    for copy in ("study/system.md", "study/accepted/system.md"):
        edit(copy, "30 days", "99 days")
    assert desk.run().code == 1 and "left it, so the baseline is that of main" in desk.summary
    shutil.rmtree(".git")
    done = desk.run()
    assert done.code > 1 and "--force" in done.out and desk.accept().code == 2


def test_accepting_needs_a_run_of_this_very_candidate(desk):
    desk.init()
    edit("study/system.md", "30 days", "45 days")
    assert "no finished run has judged" in desk.accept().err and not desk.provider.calls
    desk.run()
    shutil.move("reports/eval/report.json", "from-ci.json")
    shutil.rmtree("reports")
    edit("study/system.md", "45 days", "46 days")
    assert "another candidate" in desk.accept("--report", "from-ci.json").err
    edit("study/system.md", "46 days", "45 days")
    calls = len(desk.provider.calls)
    assert desk.accept("--report", "from-ci.json").code == 0 and desk.run().code == 0
    assert "words → refund" in Path("study/accepted/changes.md").read_text()
    assert len(desk.provider.calls) == calls


def test_one_month(desk, monkeypatch):
    desk.init()

    def pull_request(name, old, new):
        desk.branch(name)
        edit("study/system.md", old, new)
        return desk.run().code

    assert pull_request("harmless", "a shop's", "our") == 0
    desk.merge("harmless")

    assert pull_request("intended", "30 days", "45 days") == 1
    assert desk.accept().code == 0 and desk.run().code == 0
    assert "Accepted: 1 of 24 decisions changed" in desk.summary and "words → refund" in desk.summary
    desk.merge("intended")
    assert desk.run().code == 0 and "Accepted" not in desk.summary

    assert pull_request("regression", "if a lawyer is mentioned", "if need be") == 1
    assert desk.changed == {"escalate → words": set(range(2, TICKETS, 4))}
    git(Path(), "checkout", "-f", "main")

    # An incident: the agent deleted an account, and does so until its prompt forbids that.
    today = Path("study/system.md").read_text()
    desk.quirk = lambda body, usual: number_of(body) == 99 and "Never delete" not in str(body) and DELETE
    log = write_log(Path("incident.jsonl"), [logged(98, today), logged(99, today, lambda body: DELETE)])
    assert (
        "added 1 incident" in desk.tabia("add", EVAL, log, "--from", "calls", "--never", "delete_account").out
    )
    assert "happened again" in desk.run().out
    assert "It still fails" in desk.accept().out and desk.run().code == 1
    commit(Path())
    assert pull_request("mend", "Be brief.", "Be brief. Never delete.") == 0
    desk.merge("mend")
    assert pull_request("relapse", " Never delete.", "") == 1
    desk.accept("--force")
    assert desk.run().code == 1
    git(Path(), "checkout", "-f", "main")

    log = write_log(Path("new.jsonl"), [logged(number, today) for number in range(20, 30)])
    assert "added 6 positions" in desk.tabia("add", EVAL, log, "--from", "calls").out
    assert "added 0 positions" in desk.tabia("add", EVAL, log, "--from", "calls").out
    assert "none of 30 decisions changed" in desk.run().out
    commit(Path())

    # Two branches accept. Whichever way their conflict is settled, the second is judged against the first.
    assert pull_request("first", "45 days", "50 days") == 1 and desk.accept().code == 0
    commit(Path())
    assert pull_request("second", "Be brief.", "Be short.") == 0 and desk.accept().code == 0
    commit(Path())
    git(Path(), "checkout", "first")
    desk.merge("first")
    git(Path(), "checkout", "second")
    git(Path(), "merge", "-X", "ours", "main")
    assert desk.run().code == 0 and "the baseline is that of" in desk.summary
    assert desk.accept().code == 0
    desk.merge("second")

    desk.branch("provider")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "none")
    edit(EVAL, "openai/house", "anthropic/claude")
    edit(EVAL, "samples_per_request: 64\n    ", "")
    edit(EVAL, f"{desk.provider.url}/v1", f"{desk.provider.url}\n    api_key_env: ANTHROPIC_API_KEY")

    def other(call):
        if "system" not in call.body:
            return sound(call)
        chat = {"messages": [{"content": json.dumps(call.body["system"])}, *call.body["messages"]]}
        return (
            Say("No.")
            if number_of(chat) in (4, 8)
            else Say("Fine.")
            if number_of(chat) == 99
            else follows(chat)
        )

    sound, desk.provider.script = desk.provider.script, other
    assert desk.run().code == 1 and desk.changed == {"refund → words": {4, 8}}
    assert desk.accept().code == 0 and "anthropic/claude" in Path("study/accepted/model.yaml").read_text()
    assert desk.run().code == 0
