"""Other people's logs of agents, read as they are. The counts are those that come with the files."""

import gzip
import json

import pytest
from support.agents import MANY
from support.studies import write

from tabia import extract_positions
from tabia.files.arms import load_arm
from tabia.files.positions import load_suite
from tabia.logs import read_logs


def replays(log, format, folder, **keys):
    """Each position, with the request that an arm with the logged tools and no prompt of its own makes of it."""
    result = extract_positions(log, format, out=folder / "suite.yaml", **keys)
    arm = load_arm(write(folder / "arm.yaml", {"tools": result.tools.name, "reply": MANY}))
    return result, [(one, arm.render(one)) for one in load_suite([folder / "suite.yaml"]).positions]


def texts_in(value):
    """Every text in a log, including those inside texts that are JSON."""
    if isinstance(value, str):
        yield value
        if value.startswith(("[", "{", '"')):
            try:
                yield from texts_in(json.loads(value))
            except ValueError:
                return
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner)


@pytest.mark.parametrize(
    ("name", "format", "calls"),
    [
        ("anthropic-messages.jsonl", "calls", 4),
        ("openai-responses.jsonl", "calls", 1),
        ("langfuse-google-adk.json", "langfuse", 1),
        ("langfuse-langgraph.json", "langfuse", 1),
        ("langfuse-microsoft-agent.json", "langfuse", 1),
        ("langfuse-openai-agents.json", "langfuse", 1),
        ("otlp-tempo.json", "otel", 1),
    ],
)
def test_each_trace_is_a_call_and_then_words_and_replays_its_own_texts(
    real_data, tmp_path, name, format, calls
):
    log = real_data / "traces" / name
    result, [(first, before), (second, after)] = replays(log, format, tmp_path)
    assert (result.decisions, result.warnings) == (2, ())
    assert (len(first.recorded), second.recorded) == (calls, [{"type": "respond"}])
    assert {call["type"] for call in first.recorded} <= {tool["function"]["name"] for tool in before.tools}

    start, (called, *results) = after.messages[: len(before.messages)], after.messages[len(before.messages) :]
    assert start == before.messages and start[-1]["role"] == "user"
    assert [call["id"] for call in called["tool_calls"]] == [one["tool_call_id"] for one in results]
    assert [one.result for one in first.results] == [one["content"] for one in results]
    text = log.read_text(encoding="utf-8")
    logged = set(texts_in(text.splitlines() if name.endswith("l") else text))
    assert {message["content"] for message in start} <= logged


def test_every_trace_loads_with_no_format_named(real_data):
    found = {
        log.name: [
            [action["type"] for action in one.all_actions] for one in read_logs(log, None) if not one.left_out
        ]
        for log in (real_data / "traces").glob("*.json*")
    }
    assert found.pop("langfuse-vercel.json") == [["getWeather"]]
    assert found.pop("langfuse-koog.json") == [["HelloTool", "ByeTool"], ["respond"]]
    assert [later for _, later in found.values()] == [["respond"]] * 7


def test_tau_bench_has_its_counts_and_replays_its_conversations(real_data, tmp_path):
    log, tools = (real_data / "tau-bench" / name for name in ("gpt-4o-airline.json.gz", "airline-tools.json"))
    decisions = list(read_logs(log, "conversations", messages_key="traj"))
    cancels = [one for one in decisions if one.action["type"] == "cancel_reservation"]
    unwanted = [
        one
        for one in cancels
        if {"name": "cancel_reservation", "kwargs": {"reservation_id": one.action["reservation_id"]}}
        not in one.hidden["info"]["task"]["actions"]
    ]
    calls = sum(one.action["type"] != "respond" for one in decisions)
    assert (len(decisions), calls, len(cancels), len(unwanted)) == (1163, 577, 36, 7)

    result, sent = replays(
        log, "conversations", tmp_path, messages_key="traj", tools=tools, per_label=10, scrub=False
    )
    assert (result.found, len(sent)) == ({"unlabelled": 1159}, 10)
    conversations = json.loads(gzip.decompress(log.read_bytes()))
    for position, request in sent:
        whole = conversations[position.source["line"] - 1]["traj"]
        replies = [at for at, message in enumerate(whole) if message["role"] == "assistant"]
        assert request.messages == whole[: replies[position.source["turn"] - 1]]
        assert request.tools == json.loads(tools.read_bytes())
