"""Schema changes that are more than new names."""

import json
import random
import sys
from pathlib import Path

import pytest
import yaml
from support.agents import agent, agent_position, calling
from support.desk import EVAL, NUMBER, TEXT, TOOLS, edit, line_of, logged, number_of, tool
from support.logs import write_log
from support.wire import Say

from tabia import load_eval
from tabia.actions import call_action, call_arguments
from tabia.files.arm_file import ArmFile
from tabia.files.contract import contract_of
from tabia.files.drafting import draft
from tabia.files.renaming import Renaming
from tabia.files.spelling import Spelling
from tabia.files.tools import openai_tools
from tabia.models.protocol import Reply
from tabia.replies.legality import faults_of
from tabia.replies.reading import read


def renaming(step):
    return Renaming.of(ArmFile.model_validate({"format": 1, "renamed": step}).renamed)


def choice(*values):
    return TEXT | {"enum": list(values)}


def some_change(rng):
    """Tools, a mapping that merges, splits, moves and renames them, and some calls."""
    kinds, tools, step, calls = {"n": NUMBER, "t": TEXT, "e": choice("x", "y", "z")}, [], {}, []
    for name in (f"tool{number}" for number in range(rng.randint(1, 4))):
        own = {f"{kind}{n}": kinds[kind] for n, kind in enumerate(rng.choices("nte", k=rng.randint(0, 4)))}
        nested = {"type": "object", "properties": {"inner": TEXT, "other": NUMBER}}
        rows = {"type": "array", "items": {"type": "object", "properties": {"no": NUMBER}}}
        optional = [key for key in [*own, "box", "rows"] if rng.random() < 0.5]
        tools.append(tool(name, optional, op=choice("a", "b"), box=nested, rows=rows, **own))
        split = [{"tool": f"{name}_{op}", "when": {"op": op}} for op in "ab"[: rng.randint(1, 2)]]
        step[name] = rng.choice([name, f"new_{name}", {"tool": "merged", "with": {"method": name}}, split])
        for key in own:
            values = {"values": {"x": "y", "y": "X"}} if key[0] == "e" else {}
            step[f"{name}.{key}"] = rng.choice(
                [key, f"{key}_{name}", {"to": f"deep.er.{key}", **values}, {"to": f"box.{key}"}]
            )
        step[f"{name}.box.inner"] = rng.choice(["inner", "within", {"to": "outer"}])
        step[f"{name}.rows.no"] = rng.choice(["no", "number"])
        for _ in range(6):
            given = {
                key: {"n": rng.randint(0, 9), "t": "some", "e": rng.choice("xyz")}[key[0]] for key in own
            }
            given |= {
                "op": rng.choice("ab"),
                "box": {"inner": "i", "other": 2},
                "rows": [{"no": 1}, {"no": 2}],
            }
            calls.append(
                call_action(
                    name,
                    {key: one for key, one in given.items() if key not in optional or rng.random() < 0.5},
                )
            )
    return contract_of(tools), renaming(step), calls


@pytest.mark.parametrize("seed", range(60))
def test_every_call_fits_the_new_schema_and_survives_the_way_there_and_back(seed):
    old, mapping, calls = some_change(random.Random(seed))
    new = mapping.contract(old)
    spelling = Spelling(mapping, old, new)
    for call in calls:
        written = spelling.to(call)
        assert not faults_of(call_arguments(written), new[written["type"]].parameters)
        assert spelling.back(written) == call and not spelling.is_old(written)


@pytest.mark.parametrize(
    ("step", "confused"),
    [
        ({"a": "c", "b": {"tool": "c", "with": {"m": 1}}}, "a and b would be spelt alike"),
        ({"a.x": {"to": "z"}, "a.y": "z"}, r"a\(x: 1\) and a\(y: 1\)"),
        ({"a.x": {"values": {"hi": "P1", "top": "P1"}}}, r"a\(x: hi\) and a\(x: top\)"),
        ({"a": [{"tool": "b", "when": {"x": 1}}, {"tool": "c"}]}, "one call would become both b and c"),
    ],
)
def test_a_mapping_that_cannot_be_turned_back_is_refused_with_two_calls(step, confused):
    with pytest.raises(ValueError, match=confused):
        renaming(step)


def test_a_new_value_that_an_old_one_keeps_is_refused():
    arm = agent(renamed={"rate.level": {"values": {"high": "low"}}})
    with pytest.raises(Exception, match=r"rate\(level: low\) and rate\(level: high\)"):
        arm.render(agent_position(tools=[tool("rate", level=choice("high", "low"))]))


def test_a_number_and_its_text_are_converted_as_each_side_asks():
    arm = agent(contract={"get": {"parameters": tool("get", id=TEXT, n=NUMBER)["function"]["parameters"]}})
    position = agent_position(
        tools=[tool("get", id=NUMBER, n=TEXT)], messages=[calling(("get", {"id": 7, "n": "3"}))]
    )
    assert arm.render(position).messages == [calling(("get", {"id": "7", "n": 3}))]
    found = read(arm, position, Reply(calling(("get", {"id": "8", "n": 4}))), 0)
    assert json.dumps(found.action) == json.dumps({"type": "get", "id": 8, "n": "4"})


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
