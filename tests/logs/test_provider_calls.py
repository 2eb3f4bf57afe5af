"""Real calls to 13 providers: each is read as it was answered, and sent again as it was sent."""

import json
from collections import Counter
from itertools import groupby

import pytest
import yaml
from support.agents import MANY
from support.logs import write_log
from support.plain_requests import outline, plain
from support.provider import Provider, Raw
from support.recorded import is_plain, recorded_calls, said
from support.studies import FREE, write
from support.wire import Anthropic, Converse, Gemini, OpenAI, Responses, Say, dialect_of

from tabia import TabiaError, extract_positions
from tabia.files.positions import load_suite
from tabia.logs import read_logs
from tabia.study.run import judge_eval

DIALECTS = {
    "chat": OpenAI,
    "responses": Responses,
    "anthropic": Anthropic,
    "gemini": Gemini,
    "converse": Converse,
}
REFUSED = {
    "chat": ["zai-glm-4.7"],
    "responses": ["openai/gpt-5.6-sol"] * 2,
    "converse": ["google.gemma-3-27b-it"],
}
"""litellm would drop a setting or the schema of these calls, so the run names it and sends nothing."""


@pytest.fixture(scope="module")
def pairs(real_data):
    decisions = read_logs(real_data / "provider-calls" / "calls.jsonl.gz", None)
    return list(zip(recorded_calls(real_data), decisions, strict=True))


def test_no_call_is_misread(real_data, pairs):
    for call, decision in pairs:
        if call["status"] != 200:
            assert (decision.reply, decision.action) == (None, None), decision.place
        elif not decision.left_out:
            truth = said(call)
            assert decision.all_actions == truth.actions, decision.place
            assert decision.reply.startswith(truth.text) and (truth.calls or decision.reply == truth.text)
        else:
            assert decision.all_actions in ([], said(call).actions), decision.place


def test_nearly_all_plain_calls_give_a_position_and_the_rest_are_counted(real_data, pairs, tmp_path):
    kept = Counter(
        not decision.left_out and bool(decision.messages) for call, decision in pairs if is_plain(call)
    )
    assert kept.total() == 538 and kept[True] / kept.total() >= 0.95
    result = extract_positions(real_data / "provider-calls" / "calls.jsonl.gz", out=tmp_path / "suite.yaml")
    left_out = [int(warning.split()[2]) for warning in result.warnings if warning.startswith("Left out ")]
    assert result.written["unlabelled"] + result.twins + sum(left_out) == result.decisions == 701
    assert sum(left_out) == sum(bool(decision.left_out) for _, decision in pairs)
    assert len(load_suite([tmp_path / "suite.yaml"]).positions) == result.written["unlabelled"]


class AnyRequest(Provider):
    """The recorded requests are known to be sound, so it checks none."""

    def answer(self, path, headers, body):
        self.calls.append((dialect_of(path), body))
        return Raw(200, dialect_of(path).reply([Say("Done.")], (1, 1), "v1"))


def route_of(call, decision):
    """The log's own, unless the call went to a host that only speaks one of OpenAI's APIs."""
    guest = call["provider"] in ("ollama", "snowflake") or (call["provider"], call["dialect"]) == (
        "gemini",
        "chat",
    )
    if call["dialect"] == "responses" and "/responses/" not in (decision.route or ""):
        return f"openai/responses/{call['model_name']}"
    return f"openai/{call['model_name']}" if guest else decision.route


def replay(calls, route, folder, provider):
    """What the provider is sent for the last of these calls, and the warnings of `extract` and `run`."""
    result = extract_positions(write_log(folder / "log.jsonl", calls), out=folder / "suite.yaml")
    [*_, position] = yaml.safe_load((folder / "suite.yaml").read_bytes())["positions"]
    tools = json.loads(result.tools.read_bytes()) if result.tools else []
    write(folder / "suite.yaml", {"positions": [{"tools": tools} | position]})
    write(folder / "arm.yaml", {"reply": MANY})
    base = provider.url + ("" if route.startswith(("anthropic/", "gemini/", "bedrock/")) else "/v1")
    model = {"name": "m", "model": route, "api_base": base, "price": FREE}
    eval = {"positions": ["suite.yaml"], "arms": ["arm.yaml"], "models": [model], "samples": 1}
    provider.calls.clear()
    report = judge_eval(write(folder / "eval.yaml", eval), folder / "out", ())
    [(dialect, body)] = provider.calls
    return dialect, body, " ".join([*result.warnings, *(one.message for one in report.result.diagnostics)])


def with_those_before(call, calls):
    """It and the calls that it continues, and the request that says as much as they do together."""
    request = call["request"]
    if not (earlier := request.get("previous_response_id")):
        return [call], request
    before = next(
        one for one in calls if isinstance(one["response"], dict) and one["response"].get("id") == earlier
    )
    chain, start = with_those_before(before, calls)
    items = [*start["input"], *before["response"]["output"], *request["input"]]
    return [*chain, call], request | {"input": items, "previous_response_id": None}


def as_named(logged, sent, warnings):
    """Takes out what `extract` or `run` has said to differ."""
    for key in logged["settings"].keys() - sent["settings"].keys():
        if any(f"`{name}`" in warnings for name in [key, *key.split(".")]):
            del logged["settings"][key]
    if "`VALIDATED`" in warnings:
        del logged["settings"]["tool_config.function_calling_config.mode"]
    if "the system prompt as the user's words" in warnings:
        logged["turns"] = [("user" if role == "system" else role, part) for role, part in logged["turns"]]
    for part in (part for _, part in [*logged["turns"], *sent["turns"]] if isinstance(part, dict)):
        if "“is_error”" in warnings:
            part.get("tool_result", {}).pop("status", None)
        if "`reasoning_content`" in warnings and part.get("reasoning_content") == " ":
            del part["reasoning_content"]


def as_litellm_writes(route, dialect, logged, sent):
    """Takes out the rest of the manual's table."""
    if [tool["name"] for tool in sent["tools"]] == ["json_tool_call"]:
        schema = logged["settings"].pop("output_config.text_format.structure.json_schema.schema")
        assert outline(sent["tools"].pop()["schema"]) == outline(schema)
        assert sent["settings"].pop("tool_config.tool_choice.tool.name") == "json_tool_call"
        logged["settings"] = {
            k: v for k, v in logged["settings"].items() if not k.startswith("output_config.text")
        }
    for request in logged, sent:
        if route.startswith("mistral/"):
            runs = groupby(request["turns"], lambda turn: (turn[0], isinstance(turn[1], str)))
            parts = [(role, texts, [part for _, part in run]) for (role, texts), run in runs]
            request["turns"] = [(role, "\n".join(run) if texts else run) for role, texts, run in parts]
        for tool in request["tools"] if dialect in (Anthropic, Gemini, Converse) else []:
            tool["schema"] = outline(tool["schema"])
            tool["description"] = tool.get("description", tool["name"] if dialect is Converse else None)
        allowed = request["settings"].get(key := "tool_config.function_calling_config.allowed_function_names")
        if allowed and set(allowed) == {tool["name"] for tool in request["tools"]}:
            del request["settings"][key]
        for _, part in request["turns"] if dialect is Gemini else []:
            for inner in part.values() if isinstance(part, dict) else []:
                inner.pop("id", None)
    if "inference_config.max_tokens" not in logged["settings"]:
        sent["settings"].pop("inference_config.max_tokens", None)


@pytest.mark.parametrize("name", DIALECTS)
def test_a_replay_is_the_logged_request_but_for_what_the_manual_lists(
    real_data, pairs, name, tmp_path_factory
):
    replayed = [
        pair for pair in pairs if pair[0]["dialect"] == name and is_plain(pair[0]) and not pair[1].left_out
    ]
    differing, refused = [], []
    with AnyRequest() as provider:
        for call, decision in replayed:
            chain, request = with_those_before(call, recorded_calls(real_data))
            route = route_of(call, decision)
            try:
                dialect, body, warnings = replay(chain, route, tmp_path_factory.mktemp("run"), provider)
            except TabiaError as error:
                assert "does not support" in str(error) and not provider.calls
                refused.append(call["model_name"])
                continue
            assert dialect is DIALECTS[name], decision.place
            logged, sent = plain(request), plain(body)
            as_named(logged, sent, warnings)
            as_litellm_writes(route, dialect, logged, sent)
            differing += [
                (decision.place, logged[part], sent[part]) for part in logged if logged[part] != sent[part]
            ]
    assert sorted(refused) == REFUSED.get(name, [])
    assert len(replayed) > 50 and differing == []
