"""One conversation, spelt in each dialect and packed in each container, is read as the same two decisions."""

import json
import re
from pathlib import Path

import pytest
from support.conversation import ANSWER, POLICY, QUESTION, RESULT, TOOL
from support.logs import write_log

from tabia import TabiaError
from tabia.logs import read_logs
from tabia.models.protocol import message_text

SAMPLES = Path(__file__).with_name("samples")
FUNCTION, ARGUMENTS = TOOL["function"], {"order": 7}
NAMED = {"name": "find_order", "description": FUNCTION["description"]}
SPELT_CALL = {"name": "find_order", "arguments": json.dumps(ARGUMENTS)}


def chat():
    turns = [
        {"role": "system", "content": POLICY},
        {"role": "user", "content": QUESTION},
        {"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": SPELT_CALL}]},
        {"role": "tool", "tool_call_id": "c", "content": RESULT},
        {"role": "assistant", "content": ANSWER},
    ]
    return "messages", turns, {"tools": [TOOL]}, lambda reply: {"choices": [{"message": reply}]}


def responses():
    turns = [
        {"role": "user", "content": [{"type": "input_text", "text": QUESTION}]},
        {"type": "function_call", "call_id": "c", **SPELT_CALL},
        {"type": "function_call_output", "call_id": "c", "output": RESULT},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": ANSWER}]},
    ]
    rest = {"instructions": POLICY, "tools": [{"type": "function", **FUNCTION}]}
    return "input", turns, rest, lambda reply: {"output": [{"type": "reasoning", "summary": []}, reply]}


def anthropic():
    turns = [
        {
            "role": "user",
            "content": [{"type": "text", "text": QUESTION, "cache_control": {"type": "ephemeral"}}],
        },
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "c", "name": "find_order", "input": ARGUMENTS}],
        },
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": RESULT}]},
        {
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": ANSWER}],
        },
    ]
    rest = {"system": POLICY, "tools": [NAMED | {"input_schema": FUNCTION["parameters"]}]}
    return "messages", turns, rest, lambda reply: reply | {"stop_reason": "end_turn"}


def gemini():
    turns = [
        {"role": "user", "parts": [{"text": QUESTION}]},
        {"role": "model", "parts": [{"functionCall": {"name": "find_order", "args": ARGUMENTS}}]},
        {
            "role": "user",
            "parts": [{"functionResponse": {"name": "find_order", "response": json.loads(RESULT)}}],
        },
        {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": ANSWER}]},
    ]
    rest = {
        "systemInstruction": {"parts": [{"text": POLICY}]},
        "tools": [{"functionDeclarations": [NAMED | {"parametersJsonSchema": FUNCTION["parameters"]}]}],
    }
    return "contents", turns, rest, lambda reply: {"candidates": [{"content": reply, "finishReason": "STOP"}]}


def genai():
    turns = [
        {"role": "system", "parts": [{"type": "text", "content": POLICY}]},
        {"role": "user", "parts": [{"type": "text", "content": QUESTION}]},
        {"role": "assistant", "parts": [{"type": "tool_call", "id": "c", **SPELT_CALL}]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c", "response": RESULT}]},
        {"role": "assistant", "parts": [{"type": "text", "content": ANSWER}]},
    ]
    return "messages", turns, {"tools": [TOOL]}, lambda reply: [reply]


def converse():
    use = {"toolUseId": "c", "name": "find_order", "input": ARGUMENTS}
    turns = [
        {"role": "user", "content": [{"text": QUESTION}, {"cachePoint": {"type": "default"}}]},
        {"role": "assistant", "content": [{"toolUse": use}]},
        {
            "role": "user",
            "content": [{"toolResult": {"toolUseId": "c", "content": [{"json": json.loads(RESULT)}]}}],
        },
        {"role": "assistant", "content": [{"text": ANSWER}]},
    ]
    tool = {"toolSpec": NAMED | {"inputSchema": {"json": FUNCTION["parameters"]}}}
    rest = {"system": [{"text": POLICY}], "toolConfig": {"tools": [tool]}}
    return "messages", turns, rest, lambda reply: {"output": {"message": reply}, "stopReason": "end_turn"}


DIALECTS = [chat, responses, anthropic, gemini, genai, converse]


def pairs(dialect):
    key, turns, rest, respond = dialect()
    return [{"request": rest | {key: turns[:at]}, "response": respond(turns[at])} for at in (-3, -1)]


def conversation(dialect, key="messages"):
    _, turns, rest, _ = dialect()
    return rest | {key: turns}


@pytest.fixture
def read(tmp_path):
    return lambda lines, format, **keys: list(
        read_logs(write_log(tmp_path / "a.jsonl", lines), format, **keys)
    )


def assert_is_the_conversation(decisions, tools=(TOOL,)):
    first, second = decisions
    assert (first.action, second.action) == ({"type": "find_order", "order": 7}, {"type": "respond"})
    assert [(one["role"], message_text(one)) for one in first.messages] == [
        ("system", POLICY),
        ("user", QUESTION),
    ]
    *start, called, result = second.messages
    [call] = called["tool_calls"]
    assert (list(map(message_text, start)), second.reply) == ([POLICY, QUESTION], ANSWER)
    assert (call["function"]["name"], json.loads(call["function"]["arguments"])) == ("find_order", ARGUMENTS)
    assert call["id"] and result == {"role": "tool", "tool_call_id": call["id"], "content": RESULT}
    assert first.tools == second.tools == (tools and list(tools))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_pairs_in_any_dialect(read, dialect):
    assert_is_the_conversation(read(pairs(dialect), "calls"))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_whole_conversation_in_any_dialect_is_split_at_each_reply(read, dialect):
    decisions = read([conversation(dialect, "traj") | {"reward": 1}], "conversations", messages_key="traj")
    assert_is_the_conversation(decisions)
    assert [(one.source["turn"], one.hidden["reward"]) for one in decisions] == [(1, 1), (2, 1)]


def generation(number, pair, **keys):
    times = {"startTime": f"2026-01-01T00:00:0{number}Z", "endTime": f"2026-01-01T00:00:0{number}.5Z"}
    said = {"input": json.dumps(pair["request"]), "output": pair["response"]}
    return {"id": f"o{number}", "traceId": "t", "type": "GENERATION"} | times | said | keys


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_langfuse_trace_in_any_dialect_is_read_in_the_order_of_time(read, dialect):
    observations = [generation(number, pair) for number, pair in enumerate(pairs(dialect))]
    assert_is_the_conversation(read([{"observations": observations[::-1]}], "langfuse"))


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_what_each_tracing_library_writes(path):
    decisions = list(read_logs(path, None))
    assert decisions == list(read_logs(path, path.stem.split("-")[0]))
    assert not any(one.left_out or one.dropped for one in decisions)
    tools = None if path.stem in ("otel-parts", "otel-agents-chat") else [TOOL]  # those record none
    if path.stem == "otel-agents-responses":
        tools = [TOOL | {"function": FUNCTION | {"strict": False}}]
    assert_is_the_conversation(decisions, tools)
    if re.search("langchain|langsmith|agents|vercel|boto3", path.stem):
        assert [one.settings["temperature"] for one in decisions] == [0.5, 0.5]
        assert decisions[0].reply.startswith("One moment.\nfind_order(")
        assert decisions[1].messages[2]["content"] == "One moment."


def test_a_call_inside_another_is_one_decision_only_if_it_is_the_same_call(read):
    first, second = pairs(chat)
    for inner, count in (first, 1), (second, 2):
        observations = [generation(0, first), generation(1, inner, parentObservationId="o0")]
        assert len(read(observations, "langfuse")) == count


def test_a_request_that_continues_a_response_gets_the_conversation_before_it(read):
    first, second = pairs(responses)
    first["response"]["id"] = "resp_1"
    second["request"] |= {"previous_response_id": "resp_1", "input": second["request"]["input"][-1:]}
    assert_is_the_conversation(read([first, second], "calls"))
    assert read([second], "calls")[0].messages is None


@pytest.mark.parametrize("dialect", [chat, responses, anthropic, gemini])
def test_openai_is_another_name_for_calls(read, dialect):
    assert_is_the_conversation(read(pairs(dialect), "openai"))


@pytest.mark.parametrize("format", ["calls", "openai"])
def test_the_last_message_of_a_fine_tuning_line_is_its_reply_and_no_part_of_its_prompt(read, format):
    said = [{"role": role, "content": str(at)} for at, role in enumerate(["user", "assistant"] * 2)]
    [decision] = read([{"messages": said}], format)
    assert (decision.messages, decision.reply) == (said[:3], "3")
    [failed] = read([{"request": {"messages": said}, "error": "timeout"}], format)
    assert (failed.messages, failed.reply) == (said, None)
    for line in {"messages": said[:3]}, {"messages": said, "reply": "4"}:
        with pytest.raises(TabiaError, match=r"a.jsonl:1: a call is .*try --from (conversations|decisions)"):
            read([line], format)


RIGHT = {
    "calls": lambda: pairs(anthropic),
    "conversations --messages-key traj": lambda: [conversation(chat, "traj")],
    "langfuse": lambda: [{"observations": [generation(0, pairs(chat)[0])]}],
    "langsmith": lambda: [json.loads((SAMPLES / "langsmith-chat.jsonl").read_text().splitlines()[0])],
    "otel": lambda: [json.loads((SAMPLES / "otel-parts.json").read_bytes())],
    "inspect": lambda: [json.loads((SAMPLES / "inspect.json").read_bytes())],
}


@pytest.mark.parametrize("right", RIGHT)
def test_the_wrong_format_is_an_error_that_names_the_right_one(read, right):
    for wrong in {"decisions", "calls", "conversations", "langfuse", "langsmith", "otel", "inspect"} - {
        right
    }:
        with pytest.raises(TabiaError, match=f"a.jsonl:1: .*try --from {right}$"):
            read(RIGHT[right](), wrong)


@pytest.mark.parametrize("right", RIGHT)
def test_the_format_is_worked_out_from_the_file(read, right):
    name, _, key = right.partition(" --messages-key ")
    assert read(RIGHT[right](), None) == read(RIGHT[right](), name, messages_key=key or None) != []


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        ({"result": "Hello"}, "the response is not understood: it is an object with 'result'"),
        ({"output": [{"type": "computer_call"}]}, "with a provider's own tool"),
        ({"content": [{"type": "server_tool_use"}], "stop_reason": "end_turn"}, "with a provider's own tool"),
        ({"content": [{"type": "hologram"}], "stop_reason": "end_turn"}, "the unknown kind “hologram”"),
        ({"candidates": [{"content": {"parts": [{"executableCode": {}}]}}]}, "with a provider's own tool"),
    ],
)
def test_a_reply_that_is_not_understood_leaves_out_its_own_call_only(read, response, reason):
    odd, *others = read([pairs(chat)[0] | {"response": response}, *pairs(chat)], "calls")
    assert reason in odd.left_out and odd.action is None
    assert_is_the_conversation(others)


@pytest.mark.parametrize(
    ("dialect", "ending"),
    [
        (anthropic, {"stop_reason": "max_tokens"}),
        (responses, {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}),
        (gemini, {"candidates": [{"content": {"parts": [{"text": "I am"}]}, "finishReason": "MAX_TOKENS"}]}),
    ],
)
def test_a_reply_that_was_cut_has_no_action_and_says_why(read, dialect, ending):
    pair = pairs(dialect)[1]
    [decision] = read([pair | {"response": pair["response"] | ending}], "calls")
    assert (decision.action, decision.unreadable) == (None, "the reply ran out of tokens")


def test_a_trace_without_content_says_how_to_capture_it(read):
    attributes = [{"key": "gen_ai.operation.name", "value": {"stringValue": "chat"}}]
    span = {"traceId": "t", "spanId": "s", "startTimeUnixNano": "1", "attributes": attributes}
    [decision] = read([{"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}], "otel")
    assert decision.left_out.startswith("traced without their messages (turn on the capture")
