import json
from collections import Counter

import pytest
from jsonschema import Draft202012Validator
from support.studies import arm, position, write

from tabia import load_eval
from tabia.errors import TabiaError
from tabia.files.arms import load_arm

BID = {"type": "object", "properties": {"count": {"type": "integer"}}}
CONTRACT = {
    "fold": {"name": "give_up", "description": "Concede.", "constants": {"sure": True}},
    "bid": {"parameters": BID},
}


def rendered(user, parts=None, **keys):
    return arm(user=user, parts=parts or {}).render(position(**keys)).messages[0]["content"]


def test_the_request_is_system_then_the_positions_messages_then_user():
    said = {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]}
    assert arm(system="S\n", user="U").render(position(messages=[said])).body == {
        "messages": [{"role": "system", "content": "S\n"}, said, {"role": "user", "content": "U"}]
    }


def test_tojson_keeps_the_order_of_keys_and_escapes_nothing():
    assert rendered("{{ state | tojson }}", state={"z": "<é&'>", "a": 1}) == '{"z": "<é&\'>", "a": 1}'


def test_a_field_is_found_before_a_method():
    assert rendered("{{ state.items }}", state={"items": "sword"}) == "sword"


def test_a_value_is_never_evaluated():
    assert (
        rendered("{{ parts.a }}", {"a": "{{ parts.b }}", "b": "{{ state.x }}"}, state={"x": "{{ 7*7 }}"})
        == "{{ 7*7 }}"
    )


def test_an_inline_if_needs_no_else():
    assert (
        rendered("{% for o in options %}{{ o.name }}{{ ', ' if not loop.last }}{% endfor %}") == "Fold, Call"
    )


@pytest.mark.parametrize(
    ("user", "message"),
    [
        ("{{ state.hand }}", "user: there is no field 'hand' (position 'p')"),
        ("{{ state.items }}", "user: there is no field 'items'"),
        ("{{ {'a': state.hand} | tojson }}", "there is no field 'hand'"),
        ("{{ [state.hand] }}", "there is no field 'hand'"),
        ("{{ parts.missing }}", "there is no part 'missing'"),
        ("{{ parts.loop }}", "parts.loop: this part uses itself"),
        ("{{ state.__class__ }}", "unsafe"),
        ("{{ state.update(a=1) }}", "unsafe"),
        (
            "{% for i in range(99999) %}{% for j in range(99999) %}{{ 'x' * 999 }}{% endfor %}{% endfor %}",
            "limit of 1 MB",
        ),
        ("{{ '骰' * 400000 }}", "limit of 1 MB"),
    ],
)
def test_a_template_that_does_not_fit_is_an_error_and_never_a_blank(user, message):
    with pytest.raises(TabiaError) as caught:
        rendered(user, {"loop": "{{ parts.loop }}"})
    assert message in str(caught.value)


def test_templates_see_options_in_the_arms_spelling():
    user = "{% for o in options %}{{ o.number }}{{ o.action | tojson }}{% endfor %}"
    request = arm(user=user, contract=CONTRACT, reply={"number_from": 0}).render(position())
    assert request.text == '0{"type": "give_up", "sure": true}1{"type": "call"}'


def test_a_schema_forces_the_shape_and_never_legality():
    forced = (
        arm(contract=CONTRACT, reply={"mode": "schema"}).render(position()).response_format["json_schema"]
    )
    fits = Draft202012Validator(forced["schema"]).is_valid
    assert forced["strict"]
    assert list(forced["schema"]["properties"]) == ["belief", "action"]
    assert fits({"belief": "", "action": {"type": "bid", "count": 99}})  # no option of this position
    assert fits({"belief": "", "action": {"type": "give_up", "sure": True}})
    assert not fits({"belief": "", "action": {"type": "give_up"}})
    assert not fits({"belief": "", "action": {"type": "bid"}})


def test_a_schema_with_an_optional_argument_is_not_called_strict():
    contract = {"bid": {"parameters": BID | {"required": []}}}
    assert (
        not arm(contract=contract, reply={"mode": "schema"})
        .render(position())
        .response_format["json_schema"]["strict"]
    )


def test_a_schema_keeps_the_definitions_that_parameters_refer_to():
    parameters = {
        "type": "object",
        "properties": {"n": {"$ref": "#/$defs/n"}},
        "$defs": {"n": {"type": "integer"}},
    }
    forced = arm(contract={"bid": {"parameters": parameters}}, reply={"mode": "schema"}).render(position())
    fits = Draft202012Validator(forced.response_format["json_schema"]["schema"]).is_valid
    assert [fits({"belief": "", "action": {"type": "bid", "n": n}}) for n in (1, "x")] == [True, False]


def test_each_action_type_is_a_tool():
    request = arm(contract=CONTRACT, reply={"mode": "tool"}).render(position())
    sure = {
        "type": "object",
        "properties": {"sure": {"type": "boolean", "enum": [True]}},
        "required": ["sure"],
    }
    assert request.tool_choice == "required"
    assert [tool["function"] for tool in request.tools] == [
        {"name": "give_up", "description": "Concede.", "parameters": sure},
        {"name": "bid", "parameters": BID},
    ]


@pytest.mark.parametrize(
    "tool",
    [
        {"type": "function", "function": {"name": "bid", "description": "Bid.", "parameters": BID}},
        {"type": "function", "name": "bid", "description": "Bid.", "parameters": BID},
        {"name": "bid", "description": "Bid.", "input_schema": BID},
    ],
)
def test_a_contract_takes_its_tools_from_a_file(tmp_path, tool):
    write(tmp_path / "tools.json", json.dumps([tool], indent="\t"))
    file = write(
        tmp_path / "a.yaml",
        {"user": "Go", "tools": "tools.json", "reply": {"mode": "tool", "no_call": {"type": "say"}}},
    )
    request = load_arm(file).render(position())
    assert request.tools == [
        {"type": "function", "function": {"name": "bid", "description": "Bid.", "parameters": BID}}
    ]
    assert request.tool_choice == "auto"


def test_a_child_merges_key_by_key_and_null_removes(tmp_path):
    parent = {
        "system": "S",
        "user": "{{ parts.a }}{{ parts.b }}",
        "parts": {"a": "1", "b": "2"},
        "contract": CONTRACT,
    }
    write(tmp_path / "base" / "parent.yaml", parent)
    keys = {"extends": "base/parent.yaml", "system": None, "parts": {"b": "3"}, "contract": {"bid": None}}
    child = load_arm(write(tmp_path / "child.yaml", keys))
    assert (child.name, child.render(position()).text, list(child.file.contract)) == ("child", "13", ["fold"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user: x\ncontarct: {}", "a.yaml:3: unknown key 'contarct'; did you mean 'contract'?"),
        ("user: '{{ hidden.x }}'", "a.yaml:2: user: unknown name 'hidden'"),
        ("parts:\n  x: '{% if %}'", "a.yaml:3: x: Expected an expression"),
        ("shuffle: yes", "a.yaml:2: shuffle: should be true, false or a seed, but is 'yes'"),
        ("extends: a.yaml", "a.yaml:2: a.yaml leads back to this file"),
        ("extends: b.yaml", "a.yaml:2: b.yaml: No such file"),
        (
            "reply: {mode: tools}",
            "a.yaml:2: mode: should be 'json', 'schema', 'tool', 'number' or 'line', but is 'tools'",
        ),
        ("reply: {no_call: {type: say}}", "'no_call' needs 'mode: tool'"),
        ("contract: {a: {name: b}, b: {}}", "two actions of the contract are spelt 'b'"),
        ("contract:\n  a: {parameters: {type: int}}", "a.yaml:3: parameters: not a valid JSON Schema"),
        ("user: x\nrender: {command: [x]}", "'render' builds the whole request"),
    ],
)
def test_a_bad_arm_is_refused_with_its_line_and_cause(tmp_path, monkeypatch, text, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TabiaError) as caught:
        load_arm(write("a.yaml", f"format: 1\n{text}"))
    assert message in str(caught.value)


def test_shuffling_is_seeded_and_even():
    def orders(seed):
        shuffled, at = arm(user="{{ options[0].name }}", shuffle=seed), position()
        return [shuffled.render(at, index).text for index in range(200)]

    assert orders(0) == orders(0) != orders(7)
    assert 80 < Counter(orders(True))["Fold"] < 120


def test_v9_differs_from_v8_by_the_assertion_alone(root):
    eval = load_eval(root / "evals" / "liars-dice.yaml")
    for at in eval.suite.positions:
        v8, v9 = (eval.arm(name).render(at) for name in ("v8", "v9"))
        assert [m["content"].count('"assert":"current_bid_is_false"') for m in v9.messages] == [1, 1]
        assert v9.text.replace(',"assert":"current_bid_is_false"', "") == v8.text
        assert "assert" in str(v9.response_format)
        assert "assert" not in str(v8.body)
