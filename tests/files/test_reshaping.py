"""Schema changes that are more than new names."""

import json
import random

import pytest
from support.agents import agent, agent_position, calling
from support.desk import NUMBER, TEXT, tool

from tabia.actions import call_action, call_arguments
from tabia.files.arm_file import ArmFile
from tabia.files.contract import Term, contract_of
from tabia.files.renaming import Renaming, built_on, key_of, places_of, sample_calls, schemas_in
from tabia.files.reshaping import converted, either
from tabia.files.spelling import Spelling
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


def spelling(step, *tools, own=()):
    return Spelling(renaming(step), contract_of(tools), contract_of(own))


def schemas(contract):
    return {name: term.parameters for name, term in contract.items()}


def test_merged_tools_have_all_arguments_and_require_those_that_each_did():
    box = {"type": "object", "properties": {"a": TEXT}, "required": ["a"]}
    step = {name: {"tool": "both", "with": {"op": name}} for name in ("get", "put")}
    old = tool("get", id=TEXT, box=box), tool("put", id=TEXT, n=NUMBER, box=box | {"required": []})
    merged = tool("both", ["n"], op=choice("get", "put"), id=TEXT, box=box | {"required": []}, n=NUMBER)
    assert schemas(spelling(step, *old).offered) == schemas(contract_of([merged]))


def test_a_split_tool_stays_only_for_the_calls_that_no_part_takes():
    step = {"order": [{"tool": "read", "when": {"op": "r"}}, {"tool": "drop", "when": {"op": "d"}}]}
    assert schemas(spelling(step, tool("order", op=choice("r", "d"), id=TEXT)).offered) == schemas(
        contract_of([tool("read", id=TEXT), tool("drop", id=TEXT)])
    )
    assert list(spelling(step, tool("order", op=choice("r", "x"))).offered) == ["read", "order"]
    assert list(spelling(step, tool("order", id=TEXT)).offered) == ["order"]


def test_a_schemas_moved_fields_values_and_defaults_follow():
    level = choice("high", "low") | {"default": "low"}
    box = {"type": "object", "properties": {"a": TEXT, "b": TEXT}, "required": ["a"]}
    branches = {"anyOf": [{"type": "object", "properties": {"x": TEXT}}, {"type": "null"}, True]}
    step = {
        "t.level": {"to": "new.rank", "values": {"high": 1, "low": 3}},
        "t.box.a": {"to": "a"},
        "t.or.x": "y",
    }
    rank = {"type": "integer", "enum": [1, 3], "default": 3}
    assert spelling(step, tool("t", ["or"], level=level, box=box, **{"or": branches})).offered[
        "t"
    ].parameters == {
        "type": "object",
        "properties": {
            "new": {"type": "object", "properties": {"rank": rank}, "required": ["rank"]},
            "a": TEXT,
            "box": {"type": "object", "properties": {"b": TEXT}},
            "or": {"anyOf": [{"type": "object", "properties": {"y": TEXT}}, {"type": "null"}, True]},
        },
        "required": ["new", "a"],
    }


@pytest.mark.parametrize("empty", [{}, None])
def test_a_box_that_a_model_leaves_empty_is_no_argument(empty):
    moved = spelling({"t.a": {"to": "box.a"}})
    assert moved.back({"type": "t", "box": empty}) == {"type": "t"} and not moved.is_old(
        {"type": "t", "box": empty}
    )
    assert moved.is_old({"type": "t", "a": 1})


@pytest.mark.parametrize(
    ("value", "was", "asked", "wanted"),
    [
        (7.0, NUMBER, TEXT, "7"),
        (1.5, {"type": "number"}, {"anyOf": [TEXT, {"type": "null"}]}, "1.5"),
        ("1.5", TEXT, {"type": ["number", "null"]}, 1.5),
        (["7"], {"items": TEXT}, {"items": NUMBER}, [7]),
        ("007", TEXT, NUMBER, "007"),
        ("0.12345678901234567890123", TEXT, NUMBER, "0.12345678901234567890123"),
        (True, NUMBER, TEXT, True),
        (7, NUMBER, {"type": ["string", "integer"]}, 7),
        (7, TEXT, TEXT, 7),
        (7, NUMBER, None, 7),
    ],
)
def test_only_what_says_the_same_is_converted(value, was, asked, wanted):
    assert json.dumps(converted(value, was, asked)) == json.dumps(wanted)


def test_each_result_is_named_after_its_own_call_and_arguments_keep_their_spacing():
    split = spelling(
        {"order": [{"tool": "read", "when": {"op": "r"}}, {"tool": "drop", "when": {"op": "d"}}]}
    )
    calls = calling(("order", {"op": "r", "id": "é", "n": 1}), ("order", {}))
    calls["tool_calls"][1]["function"]["arguments"] = '{"op":"d","id":"é","n":1}'
    results = [{"role": "tool", "tool_call_id": f"call_{n}", "name": "order"} for n in (0, 1)]
    old = [
        {"role": "assistant", "function_call": {"name": "order", "arguments": {"op": "r"}}},
        {"role": "function", "name": "order"},
    ]
    sent = split.messages(
        [calls, *results, *old, {"role": "user", "name": "order"}, {"role": "tool", "name": "other"}]
    )
    assert [call["function"]["arguments"] for call in sent[0]["tool_calls"]] == [
        '{"id": "é", "n": 1}',
        '{"id":"é","n":1}',
    ]
    assert [one.get("name") for one in sent[1:]] == ["read", "drop", None, "read", "order", "other"]
    assert sent[3]["function_call"] == {"name": "read", "arguments": {}}


def test_a_translation_comes_after_the_renaming_and_has_to_turn_back():
    def translate(direction, call):
        return call | {"n": {"to": call["n"] * 10, "back": call["n"] // 10 % 5}[direction]}

    own = Spelling(renaming({"t.a": "n"}), translate=translate)
    assert own.to({"type": "t", "a": 2}) == {"type": "t", "n": 20}
    assert own.back({"type": "t", "n": 30}) == {"type": "t", "a": 3}
    with pytest.raises(ValueError, match=r"t\(a: 7\) and t\(a: 2\) would be spelt alike"):
        own.to({"type": "t", "a": 7})


def test_steps_follow_each_other_and_an_entry_that_was_accepted_is_no_new_step():
    assert built_on([{"a": "b", "x": "y"}], {"a": "c", "c": "d"}) == {
        "renamed_before": [{"a": "c", "x": "y"}],
        "renamed": {"c": "d"},
    }
    chain = Renaming.of({"a": "b", "a.x": "y"}, {"b": "c", "b.y": "z"})
    assert chain.place(("a", "x")) == ("c", "z") and chain.back.action({"type": "c", "z": 1}) == {
        "type": "a",
        "x": 1,
    }
    assert [
        chain.is_new_spelling(contract_of([one])) for one in (tool("c", z=TEXT), tool("a", x=TEXT), tool("q"))
    ] == [True, False, False]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"a": {"to": "x"}}, "'a': write 'tool: new_name', or give it 'tool', 'with' and 'when'"),
        ({"a": {"values": {"x": "y"}}}, "give it 'tool'"),
        ({"a": ""}, "give it 'tool'"),
        ({"a.x": {"tool": "b"}}, "'a.x': write .* or give it 'to' and 'values'"),
        ({"a.x": {"with": {"b": 1}}}, "give it 'to'"),
        ({"a.x": {"when": {"b": 1}}}, "give it 'to'"),
        ({"a": {"tool": "b", "with": {"op": "z"}}}, "a: this arm's b does not take {'op': 'z'}"),
        ({"a": {"tool": "b", "with": {"po": "r"}}}, "a: b has no argument 'po'; .*op"),
        ({"a": "b", "a.x": {"to": "box.c"}}, r"a.x: b.box has no argument 'c'; expected one of a$"),
    ],
)
def test_an_entry_that_does_not_fit_says_why(step, cause):
    box = {"type": "object", "properties": {"a": TEXT}}
    with pytest.raises(ValueError, match=cause):
        renaming(step).check(contract_of([tool("b", op=choice("r"), box=box)]))


def test_places_lead_through_lists_and_branches():
    inner = {"type": "object", "properties": {"c": True}}
    contract = contract_of([tool("a.b", rows={"items": inner}, one={"oneOf": [inner]})]) | {"bare": Term()}
    assert {
        key_of(place): schema
        for place, schema in schemas_in(contract)
        if len(place) == 3 or place == ("bare",)
    } == {r"a\.b.rows.c": {}, r"a\.b.one.c": {}, "bare": {"type": "object"}}
    assert list(places_of({"type": "t", "rows": [{"c": 1}]})) == [
        ("t",),
        ("t", "rows"),
        ("t", "rows"),
        ("t", "rows", "c"),
    ]
    assert list(sample_calls(contract))[-2:] == [{"type": "a.b", "one": {"c": "…"}}, {"type": "bare"}]
    assert len(list(sample_calls(contract))) == 4


@pytest.mark.parametrize(
    ("value", "kind"), [(True, "boolean"), (1.5, "number"), ([], "array"), ({}, "object"), (None, "null")]
)
def test_a_fixed_argument_has_its_type_even_in_a_tool_with_no_schema(value, kind):
    [merged] = renaming({"a": {"tool": "b", "with": {"x": value}}}).contract({"a": Term()}).values()
    assert merged.parameters == {
        "type": "object",
        "properties": {"x": {"type": kind, "enum": [value]}},
        "required": ["x"],
    }


def test_a_mapping_inside_a_renamed_one_keeps_its_place_whatever_the_order_of_the_entries():
    mapping = renaming({"t.box.a": {"values": {"x": "y"}}, "t.box": "bag"})
    assert mapping.action({"type": "t", "box": {"a": "x"}, "other": {}}) == {
        "type": "t",
        "bag": {"a": "y"},
        "other": {},
    }
    fixed = tool(
        "t", box={"properties": {"a": {"const": "x"}}}, level={"type": ["string", "null"], "enum": ["a"]}
    )
    assert mapping.contract(contract_of([fixed]))["t"].properties == {
        "bag": {"properties": {"a": {"const": "y"}}},
        "level": {"type": ["string", "null"], "enum": ["a"]},
    }
    assert mapping.place(("u", "v")) == ("u", "v")


def test_a_split_may_be_by_an_argument_that_lists_no_values():
    split = renaming({"t": [{"tool": "u", "when": {"op": "x"}}]})
    assert list(split.contract(contract_of([tool("t", op=TEXT)]))) == ["u", "t"] and list(
        split.contract({"t": Term()})
    ) == ["t"]


def test_the_same_fixed_arguments_tell_no_two_tools_apart():
    with pytest.raises(ValueError, match="would be spelt alike"):
        renaming({name: {"tool": "c", "with": {"m": 1}} for name in "ab"})


def test_odd_calls_and_schemas_are_left_as_they_are():
    odd = [
        {
            "role": "assistant",
            "tool_calls": ["function", {"custom": 1}, {"function": 1}, {"function": {"name": 1}}],
        }
    ]
    assert spelling({"a": "b"}).messages(odd) == odd
    assert converted({"a": 1}, {}, {}) == {"a": 1} and converted("7", NUMBER, NUMBER) == "7"
    assert (
        either({}, {"properties": {"a": TEXT}})
        == either({"properties": {"a": TEXT}}, {})
        == {"properties": {"a": TEXT}, "required": []}
    )
    assert not spelling({}, tool("a")) and not spelling({}, tool("a"), own=[tool("a")])
