import json

import pytest
from support.agents import TOOLS, agent, agent_position, agent_study, entry
from support.provider import Provider
from support.studies import position, study, write

from tabia import load_eval
from tabia.errors import TabiaError
from tabia.files.arms import load_arm
from tabia.files.tools import openai_tools

SCHEMA = {"type": "object", "properties": {"to": {"type": "integer"}}}


def sent(folder, tool):
    write(folder / "tools.json", json.dumps([tool]))
    arm = load_arm(
        write(folder / "a.yaml", {"user": "Go.", "tools": "tools.json", "reply": {"mode": "tool"}})
    )
    return arm.render(position()).tools[0]["function"]["parameters"]


@pytest.mark.parametrize(
    "keys",
    [
        {"inputSchema": SCHEMA, "annotations": {"title": "Bet"}},
        {"inputSchema": {"json": SCHEMA}},
        {"parametersJsonSchema": SCHEMA},
        {"parameters": None, "input_schema": SCHEMA},
        {"parameters": SCHEMA, "x-owner": "payments"},
    ],
)
def test_a_tools_schema_is_sent_in_any_spelling(tmp_path, keys):
    assert sent(tmp_path, {"name": "bet", **keys}) == SCHEMA


def test_a_tool_may_have_no_parameters(tmp_path):
    assert sent(tmp_path, {"name": "fold", "title": "Fold"}) == {"type": "object", "properties": {}}


@pytest.mark.parametrize(
    ("tool", "cause"),
    [
        ({"name": "bet", "args_schema": SCHEMA}, "its key 'args_schema' is not understood"),
        ({"function": {"name": "bet", "paramters": SCHEMA}}, "its key 'paramters' is not understood"),
        ({"function": {"name": "bet"}, "parameters": SCHEMA}, "under 'parameters', beside 'name'"),
        ({"name": "bet", "type": "bash_20250124"}, "its type 'bash_20250124' is a provider's own"),
    ],
)
def test_a_tool_that_is_not_understood_is_never_sent_bare(tmp_path, tool, cause):
    with pytest.raises(
        TabiaError, match=f"tools.json:1: tool 'bet' would be sent with no parameters.*{cause}"
    ):
        sent(tmp_path, tool)


def test_a_real_mcp_servers_tools_reach_the_provider_whole(tabia, tmp_path, real_data):
    file = real_data / "mcp/github-tools.json"
    with Provider() as provider:
        eval = study(tmp_path, targets=1, arms=("a",), models=[provider.model()], samples=1)
        write(
            tmp_path / "a.yaml",
            {"user": "Go.", "tools": str(file), "contract": {"fold": {}}, "reply": {"mode": "tool"}},
        )
        tabia("run", eval)
    wire = [
        (tool["function"]["name"], tool["function"]["parameters"]) for tool in provider.calls[0].body["tools"]
    ]
    assert wire[:117] == [
        (tool["name"], tool["inputSchema"]) for tool in json.loads(file.read_text())["tools"]
    ]


@pytest.mark.parametrize(
    "definitions",
    [
        [{"type": "function", "function": {"name": "bet", "parameters": SCHEMA}}],
        [{"type": "function", "name": "bet", "parameters": SCHEMA}],
        [{"name": "bet", "input_schema": SCHEMA}],
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "bet", "inputSchema": SCHEMA}]}},
        [{"functionDeclarations": [{"name": "bet", "parameters": SCHEMA}]}],
        {"function_declarations": [{"name": "bet", "parameters_json_schema": SCHEMA}], "google_search": None},
        [{"name": "bet", "parameters": {"type": "OBJECT", "properties": {"to": {"type": "INTEGER"}}}}],
    ],
)
def test_each_providers_definitions_become_openais(definitions):
    assert openai_tools(definitions) == [
        {"type": "function", "function": {"name": "bet", "parameters": SCHEMA}}
    ]


def test_geminis_schemas_become_json_schemas():
    properties = {
        "seat_row": {"type": "INTEGER", "format": "enum", "enum": ["1", "2"], "nullable": True},
        "type": {"type": "ARRAY", "min_items": "1", "items": {"any_of": [{"type": "STRING"}]}, "title": None},
    }
    declaration = {"name": "bet", "parameters": {"type": "OBJECT", "properties": properties}}
    [tool] = openai_tools([{"functionDeclarations": [declaration]}])
    assert tool["function"]["parameters"]["properties"] == {
        "seat_row": {"type": ["integer", "null"], "format": "enum", "enum": [1, 2, None]},
        "type": {"type": "array", "minItems": 1, "items": {"anyOf": [{"type": "string"}]}},
    }


def test_a_gemini_tool_that_is_no_function_is_not_dropped():
    with pytest.raises(ValueError, match="'googleSearch' is a provider's own"):
        openai_tools([{"functionDeclarations": [{"name": "bet"}], "googleSearch": {}}])


def test_a_positions_tools_are_for_an_arm_that_names_none():
    assert agent().render(agent_position()).tools == TOOLS
    [own] = agent(contract={"refund": {}}).render(agent_position()).tools
    assert own["function"]["name"] == "refund"


def test_a_position_may_offer_no_tools():
    assert agent().render(agent_position(tools=[])).body.keys() == {"messages"}
    with pytest.raises(TabiaError, match="tool mode needs"):
        agent().render(agent_position(tools=None))


def test_tools_set_positions_apart_and_results_do_not():
    results = [{"call": {"type": "think"}, "result": ""}]
    assert agent_position().identity == agent_position(results=results).identity
    assert agent_position().identity != agent_position(tools=TOOLS[:1]).identity


def test_a_positions_bad_tool_is_an_error_at_its_place(tmp_path):
    tools = [{"name": "bet", "parameters": {"type": "dict"}}]
    with pytest.raises(
        TabiaError, match=r"suite.yaml:\d+: tools: tool 'bet': parameters: not a valid JSON Schema"
    ):
        load_eval(agent_study(tmp_path, {"a": {}}, [entry(tools=tools)]))
