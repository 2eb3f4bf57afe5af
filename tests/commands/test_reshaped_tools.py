"""An agent's study through changes of its schema, by the command line."""

import json
import sys
from pathlib import Path

import pytest
import yaml
from support.agents import calling
from support.desk import EVAL, NUMBER, TEXT, TOOLS, edit, line_of, logged, number_of, tool
from support.logs import write_log
from support.wire import Say

from tabia import load_eval
from tabia.explain.edits.pieces import Pieces
from tabia.files.contract import contract_of
from tabia.files.drafting import draft
from tabia.files.tools import openai_tools


def choice(*values):
    return TEXT | {"enum": list(values)}


def offer(desk, tools, spell, **keys):
    """The candidate gets these tools and keys, and the model follows them."""
    Path("study/tools.json").write_text(json.dumps(tools))
    arm = yaml.safe_load(Path("study/agent.yaml").read_text())
    Path("study/agent.yaml").write_text(json.dumps(arm | keys))
    earlier = desk.quirk

    def quirk(body, usual):
        return ((usual.tool and spell(usual)) or usual) if body["tools"] == tools else earlier(body, usual)

    desk.quirk = quirk


def test_the_next_change_builds_on_the_accepted_one_and_add_takes_the_new_spelling(desk):
    desk.init()
    second = [tool("search", ["limit"], query=TEXT, limit=NUMBER | {"default": 10}), *TOOLS[1:]]
    offer(
        desk,
        second,
        lambda say: say.tool == "find" and Say(None, "search", {"query": say.arguments["q"]}),
        renamed={"find": "search", "find.q": "query"},
    )
    assert desk.run().code == 0 and desk.accept().code == 0
    assert "all 24 requests are the same" in desk.run().out

    def merged(say):
        return say.tool == "find" and Say(None, "orders", {"op": "search", "query": say.arguments["q"]})

    third = [
        tool("orders", ["limit"], op=choice("search", "list"), query=TEXT, limit=NUMBER | {"default": 10}),
        *TOOLS[1:],
    ]
    offer(desk, third, merged, renamed={})
    assert (
        "search: {tool: orders, with: {op: search}}"
        in desk.tabia("show", EVAL, "--diff", "accepted", "agent").out
    )
    offer(
        desk,
        third,
        merged,
        renamed={"find": "search", "find.q": "query", "search": {"tool": "orders", "with": {"op": "search"}}},
    )
    assert desk.run().code == 0 and desk.accept().code == 0

    request = logged(41, tools=third)["request"]
    log = write_log(
        Path("new.jsonl"),
        [line_of(request, lambda body: Say(None, "orders", {"op": "search", "query": "A41"}))],
    )
    assert "added 1 position" in desk.tabia("add", EVAL, log).out
    assert load_eval(EVAL).suite.positions[-1].recorded == [{"type": "find", "q": "A41"}]
    edit("study/system.md", "brief", "short")
    assert "none of 25 decisions changed" in desk.run().out


CENTS = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    call = asked["call"]
    if asked["direction"] == "to" and "amount" in call:
        call["cents"] = call.pop("amount") * 100
    elif asked["direction"] == "back" and "cents" in call:
        call["amount"] = call.pop("cents") / 100
    print(json.dumps({"call": call}), flush=True)
"""


@pytest.mark.parametrize(("cents", "code"), [(2000, 0), (20, 1)])
def test_a_command_translates_units(desk, cents, code):
    desk.init()
    Path("study/map.py").write_text(CENTS)
    tools = [TOOLS[0], tool("refund", order=TEXT, cents=NUMBER, reason=TEXT), *TOOLS[2:]]

    def spell(say):
        return say.tool == "refund" and Say(
            None, "refund", {"order": say.arguments["order"], "cents": cents, "reason": "It is due."}
        )

    offer(desk, tools, spell, translate={"command": [sys.executable, "map.py"]})
    assert desk.run().code == code
    assert list(desk.changed) == ["refund(amount: 20) → refund(amount: 0.2)"] * code


@pytest.mark.parametrize(
    ("refund", "why"),
    [
        (None, "there is no tool refund (3 positions"),
        (tool("refund", order=TEXT, reason=TEXT), "there is no argument refund.amount"),
        (
            tool("refund", order=TEXT, amount=NUMBER | {"enum": [5]}, reason=TEXT),
            "refund.amount no longer takes",
        ),
        (tool("refund", order=NUMBER, amount=NUMBER, reason=TEXT), "refund.order has a narrower type"),
    ],
)
def test_a_call_that_the_new_schema_cannot_express_is_told_first_and_never_passes(desk, refund, why):
    """The model goes on as before, as one might that copies the earlier calls."""
    desk.init()
    offer(desk, list(filter(None, [TOOLS[0], refund, *TOOLS[2:]])), lambda say: say)
    assert why in " ".join(desk.tabia("plan", EVAL).out.split()) and not desk.provider.calls
    assert desk.run().code == 1 and set().union(*desk.changed.values()) == {0, 4, 8}


def test_the_draft_has_splits_and_values():
    before = contract_of(
        [tool("order", op=choice("read", "cancel"), id=TEXT), tool("rate", level=choice("high", "low"))]
    )
    after = contract_of(
        [tool("read_order", id=TEXT), tool("cancel_order", id=TEXT), tool("rate", level=choice("P1", "P3"))]
    )
    assert list(map(str, draft(before, after))) == [
        "  order: [{tool: read_order, when: {op: read}}, {tool: cancel_order, when: {op: cancel}}]",
        "  rate.level: {values: {high: P1, low: P3}}  # unsure",
    ]


def as_github_spells(tool, arguments, after):
    """By the new tools' own descriptions, and with no help from Tabia."""
    method = {"get_workflow_run_logs": "get_workflow_run_logs_url"}.get(tool, tool)
    [new] = [name for name, term in after.items() if method in term.properties["method"]["enum"]]
    spelt = {"method": method}
    for key, value in arguments.items():
        box = next(
            (name for name, one in after[new].properties.items() if key in one.get("properties", ())), None
        )
        if box:
            spelt.setdefault(box, {})[key] = value
        elif key in after[new].properties:
            spelt[key] = value
        else:
            spelt |= {"per_page": value} if key == "perPage" else {"resource_id": str(value)}
    return new, spelt


def test_githubs_thirteen_tools_become_three(desk, real_data):
    old, new = (
        openai_tools(json.loads((real_data / f"mcp/actions-{side}.json").read_text()))
        for side in ("before", "after")
    )
    before, after = contract_of(old), contract_of(new)

    def example(schema):
        return (schema.get("enum") or [{"number": 7, "object": {"a": "b"}}.get(schema["type"], "main")])[0]

    calls = [
        (name, {key: example(one) for key, one in term.properties.items()}) for name, term in before.items()
    ]
    lines = []
    for number, call in enumerate(calls):
        request = logged(number, tools=old)["request"]
        earlier = [calling(calls[number - 1]), {"role": "tool", "tool_call_id": "call_0", "content": "Done."}]
        lines.append(
            line_of(
                request | {"messages": request["messages"] + earlier},
                lambda body, call=call: Say(None, *call),
            )
        )
    desk.init(lines)
    swapped = {}

    def decide(body, usual):
        tool, arguments = calls[number_of(body)]
        return (
            Say(None, *as_github_spells(swapped.get(tool, tool), arguments, after))
            if len(body["tools"]) == 3
            else Say(None, tool, arguments)
        )

    desk.quirk = decide
    Path("study/tools.json").write_text(json.dumps(new))
    shown = desk.tabia("show", EVAL, "--diff", "accepted", "agent").out
    drafted = shown[shown.index("renamed:\n") : shown.index("===")]
    mapped = yaml.safe_load(drafted)["renamed"]
    spelt = {name: as_github_spells(name, {}, after) for name in before}
    assert sum(mapped.get(name) == {"tool": new, "with": fixed} for name, (new, fixed) in spelt.items()) == 13

    edit("study/agent.yaml", "tools: tools.json\n", f"tools: tools.json\n{drafted}")
    assert desk.run().code == 0
    sent = [call.body for call in desk.provider.calls if len(call.body["tools"]) == 3]
    for body in sent:
        assert (
            body["messages"][2]["tool_calls"]
            == calling(as_github_spells(*calls[number_of(body) - 1], after))["tool_calls"]
        )

    swapped |= {"rerun_workflow_run": "cancel_workflow_run"}
    edit("study/system.md", "brief", "short")
    done = desk.run()
    assert sent and done.code == 1 and "rerun_workflow_run → cancel_workflow_run" in done.out


def test_an_accepted_change_of_schema_is_no_piece_of_the_next_change(desk):
    desk.init()
    for old, new in ("find", "search"), ("search", "seek"):
        tools = [tool(new, ["limit"], q=TEXT, limit=NUMBER | {"default": 10}), *TOOLS[1:]]
        offer(desk, tools, lambda say: None, renamed={old: new})
        edit("study/system.md", "Be brief", "Be brief, very brief")
        eval = load_eval(EVAL)
        pieces = Pieces(*eval.arms, eval.suite.positions, eval.models[0])
        assert [set(name.split(" & ")) for name in pieces.names] == [
            {"system"},
            {f"contract.{old}", f"contract.{new}", f"renamed.{old}"},
        ]
        assert [next(iter(pieces.between(frozenset([n])).file.contract)) for n in (0, 1)] == [old, new]
        assert desk.accept("--force").code == 0
