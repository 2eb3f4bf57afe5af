import json

import pytest
from support.provider import Provider
from support.studies import position, study, write

from tabia.errors import TabiaError
from tabia.files.arms import load_arm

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
