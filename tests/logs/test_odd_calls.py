"""What a log says is kept, named as lost, or left out with a reason. One odd call costs no other."""

import csv
import json
from importlib.metadata import EntryPoint, EntryPoints

import pytest
from support.logs import TOOLS, calling, ticket, user, write_log

from tabia import TabiaError, extract_positions, plugins
from tabia.files.positions import load_suite
from tabia.logs import Decision, read_logs

RESPOND, REFUND = {"type": "respond"}, {"type": "refund", "amount": 20}
SCHEMA = {"type": "object", "properties": {"ok": {"type": "boolean"}}}
FORM = {"type": "json_schema", "json_schema": {"name": "response", "schema": SCHEMA}}
NAMED = {"type": "function", "function": {"name": "refund"}}
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}


def text(words):
    return {"type": "text", "text": words}


def says(content, **more):
    return {"choices": [{"message": {"role": "assistant", "content": content, **more}}]}


def call(response=None, **request):
    return {
        "request": {"messages": user("Hi"), "tools": TOOLS} | request,
        "response": response or says("Hello"),
    }


def generation(number=0, **keys):
    times = {"startTime": f"2026-01-01T00:00:{number:02}Z", "endTime": f"2026-01-01T00:00:{number:02}.5Z"}
    said = {"input": user(f"Hi {number}"), "output": "Hello"}
    return {"id": f"o{number}", "traceId": "t", "type": "GENERATION"} | times | said | keys


def otlp(attributes):
    pairs = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    span = {"traceId": "t", "spanId": "s", "startTimeUnixNano": "1", "attributes": pairs}
    return {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}


@pytest.fixture
def read(tmp_path):
    return lambda *lines: list(read_logs(write_log(tmp_path / "log.jsonl", lines), None))


@pytest.fixture
def extract(tmp_path):
    return lambda *lines, **keys: extract_positions(
        write_log(tmp_path / "log.jsonl", lines), out=tmp_path / "suite.yaml", force=True, **keys
    )


@pytest.mark.parametrize(
    "rest",
    [
        {
            "tool_choice": NAMED,
            "response_format": FORM,
            "temperature": 0,
            "max_completion_tokens": 50,
            "stream": True,
        },
        {
            "tool_choice": {"type": "function", "name": "refund"},
            "text": {"format": {"type": "json_schema", "schema": SCHEMA}},
        }
        | {"temperature": 0, "max_output_tokens": 50},
        {"tool_choice": {"type": "tool", "name": "refund"}, "output_config": {"format": {"schema": SCHEMA}}}
        | {"temperature": 0, "max_tokens": 50},
        {
            "toolConfig": {"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["refund"]}},
            "generationConfig": {"temperature": 0, "maxOutputTokens": 50, "responseJsonSchema": SCHEMA},
        },
        {
            "toolConfig": {"toolChoice": {"tool": {"name": "refund"}}},
            "inferenceConfig": {"temperature": 0, "maxTokens": 50},
            "outputConfig": {"textFormat": {"structure": {"jsonSchema": {"schema": json.dumps(SCHEMA)}}}},
        },
    ],
)
def test_settings_in_any_spelling_become_openais(read, rest):
    other = {"type": "function", "function": {"name": "deny", "description": "Say no."}}
    [decision] = read(call(tools=[*TOOLS, other], **rest))
    assert decision.settings == {
        "tool_choice": NAMED,
        "response_format": FORM,
        "temperature": 0,
        "max_tokens": 50,
    }
    assert (decision.dropped, decision.left_out) == ((), "")


@pytest.mark.parametrize(
    ("rest", "settings"),
    [
        ({"reasoning": {"effort": "low", "summary": "auto"}}, {"reasoning_effort": "low"}),
        ({"generationConfig": {"thinkingConfig": {"thinkingLevel": "LOW"}}}, {"reasoning_effort": "low"}),
        (
            {"config": {"thinking_config": {"thinking_budget": 0}}},
            {"thinking": {"type": "enabled", "budget_tokens": 0}},
        ),
        (
            {"tool_choice": {"type": "any", "disable_parallel_tool_use": True}},
            {"tool_choice": "required", "parallel_tool_calls": False},
        ),
    ],
)
def test_settings_of_reasoning_and_of_calls_are_kept(read, rest, settings):
    assert read(call(**rest))[0].settings == settings


def test_what_a_replay_will_not_have_is_named_once_with_its_count(extract, tmp_path):
    result = extract(
        *(call(messages=user(str(n)), seed=1, temperature=0.5, flavour="mint" * n) for n in range(3))
    )
    assert result.warnings == ("A replay will not have `seed` (3 calls) and `flavour` (2 calls).",)
    assert [one.settings for one in load_suite([tmp_path / "suite.yaml"]).positions] == [
        {"temperature": 0.5}
    ] * 3


def chat_chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def piece(arguments, **first):
    return [{"index": 0, "id": first.pop("id", None), "function": {"arguments": arguments, **first}}]


USE = {"type": "tool_use", "id": "c", "name": "refund", "input": {}}
ITEMS = [
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "One moment."}]},
    {"type": "function_call", "call_id": "c", "name": "refund", "arguments": '{"amount": 20}'},
]
STREAMS = {
    "chat": [
        *(chat_chunk(role="assistant", content=words) for words in ("One ", "moment.")),
        *(chat_chunk(tool_calls=one) for one in (piece('{"amo', id="c", name="refund"), piece('unt": 20}'))),
        chat_chunk("tool_calls"),
    ],
    "responses": [
        {"type": "response.created", "response": {"status": "in_progress", "output": []}},
        *({"type": "response.output_item.done", "item": item} for item in ITEMS),
        {"type": "response.completed", "response": {"status": "completed", "output": ITEMS}},
    ],
    "anthropic": [
        {"type": "content_block_start", "index": 0, "content_block": text("One ")},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "moment."}},
        {"type": "content_block_start", "index": 1, "content_block": USE},
        *(
            {"type": "content_block_delta", "index": 1, "delta": {"partial_json": p}}
            for p in ('{"amo', 'unt": 20}')
        ),
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}},
    ],
    "gemini": [
        *({"candidates": [{"content": {"parts": [{"text": words}]}}]} for words in ("One ", "moment.")),
        {
            "candidates": [
                {"content": {"parts": [{"functionCall": {"name": "refund", "args": {"amount": 20}}}]}}
            ]
        },
        {"candidates": [{"finishReason": "STOP"}]},
    ],
    "converse": [
        *(
            {"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": words}}}
            for words in ("One ", "moment.")
        ),
        {
            "contentBlockStart": {
                "contentBlockIndex": 1,
                "start": {"toolUse": {"toolUseId": "c", "name": "refund"}},
            }
        },
        *(
            {"contentBlockDelta": {"contentBlockIndex": 1, "delta": {"toolUse": {"input": p}}}}
            for p in ('{"amo', 'unt": 20}')
        ),
        {"messageStop": {"stopReason": "tool_use"}},
    ],
}
PACKINGS = {
    "list": list,
    "events": lambda chunks: ": ping\r\n\r\n" + "".join(f"data: {json.dumps(one)}\r\n\r\n" for one in chunks),
    "list of events": lambda chunks: [f"data: {json.dumps(one)}" for one in chunks],
    "lines": lambda chunks: "\n".join(map(json.dumps, chunks)),
}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("dialect", STREAMS)
def test_a_stream_is_assembled_and_one_that_broke_off_has_no_action(read, dialect, packing):
    whole, broken = read(*(call(PACKINGS[packing](STREAMS[dialect][:end])) for end in (None, -1)))
    assert (whole.reply, whole.action) == ('One moment.\nrefund({"amount": 20})', REFUND)
    assert (broken.action, broken.unreadable) == (None, "the provider broke off the reply")


@pytest.mark.parametrize(
    "line",
    [
        call({"status_code": 502, "body": "Bad Gateway"}),
        call("<html>Bad Gateway</html>") | {"status": 502},
        call('data: {"error": {"message": "Overloaded"}}\n\n'),
        call({"type": "error", "error": {"type": "overloaded_error"}}),
    ],
)
def test_a_failed_call_keeps_its_prompt_and_has_no_reply(read, line):
    [decision] = read(line)
    assert (decision.messages, decision.reply, decision.action, decision.left_out) == (
        user("Hi"),
        None,
        None,
        "",
    )


def test_an_empty_function_call_beside_words_is_no_call(read):
    assert read(call(says("Hello", function_call={"name": "", "arguments": ""})))[0].action == RESPOND


@pytest.mark.parametrize("reply", ['{"type": "fold"}}', '{"action": {"type": "fold"}}'])
def test_a_prefill_is_the_start_of_the_reply_unless_that_repeats_it(read, reply):
    asked = [*user("Move."), {"role": "assistant", "content": '{"action":'}]
    for line in call(says(reply), messages=asked, tools=None), {"messages": asked, "reply": reply}:
        [decision] = read(line)
        assert (decision.action, decision.messages) == ({"type": "fold"}, asked)


def test_a_tools_result_keeps_its_blocks_its_image_and_its_flag(read, extract, tmp_path):
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    result = {
        "type": "tool_result",
        "tool_use_id": "c",
        "is_error": True,
        "content": [text("code 1"), text("7 left"), image],
    }
    line = call(
        messages=[*user("Hi"), {"role": "assistant", "content": [USE]}, {"role": "user", "content": [result]}]
    )
    content = [text("code 1"), text("7 left"), IMAGE]
    assert read(line)[0].messages[-1] == {
        "role": "tool",
        "tool_call_id": "c",
        "content": content,
        "is_error": True,
    }
    extract(line)
    assert load_suite([tmp_path / "suite.yaml"]).positions[0].results[0].result == "code 1\n7 left"


def test_an_image_in_geminis_function_response_is_kept(read):
    result = {
        "name": "refund",
        "response": {},
        "parts": [{"inlineData": {"mimeType": "image/png", "data": "AAAA"}}],
    }
    turns = [
        {"role": "model", "parts": [{"functionCall": {"name": "refund"}}]},
        {"parts": [{"functionResponse": result}]},
    ]
    [decision] = read(call(messages=None, contents=[{"parts": [{"text": "Hi"}]}, *turns]))
    assert decision.messages[-1]["content"] == [text("{}"), IMAGE]


def test_items_of_one_reply_stay_apart_with_their_phase(read):
    said = [
        {"role": "assistant", "content": "Maybe 1", "phase": "commentary"},
        {"role": "assistant", "content": "2 items", "phase": "final_answer"},
    ]
    items = [
        one | {"type": "message", "content": [{"type": "output_text", "text": one["content"]}]}
        for one in said
    ]
    [decision] = read(call({"output": items}, messages=None, input=[*user("Hi"), *items, *user("Sure?")]))
    assert (decision.messages[1:3], decision.reply) == (said, "2 items")
    [only] = read({"messages": [*user("Hi"), *items]})
    assert (only.messages, only.reply) == (user("Hi"), "2 items")


def test_signed_thinking_is_taken_out_and_named(read):
    signed = {
        "role": "assistant",
        "content": "No.",
        "thinking_blocks": [{"type": "thinking", "signature": "c2ln"}],
    }
    asked = [*user("Hi"), signed, *user("Why?")]
    for line in call(messages=asked), {"messages": asked, "reply": "So."}:
        [decision] = read(line)
        assert decision.messages[1] == {"role": "assistant", "content": "No."}
        assert decision.dropped == ("the model's earlier thinking",)


def test_a_traced_call_that_continues_a_response_is_whole_or_left_out(read):
    first = generation(0, output={"id": "resp_1", "output": ITEMS[:1]})
    second = generation(1, input=user("Yes, do it."), modelParameters={"previous_response_id": "resp_1"})
    assert [one["content"] for one in read(first, second)[1].messages] == [
        "Hi 0",
        "One moment.",
        "Yes, do it.",
    ]
    assert "the log lacks" in read(second)[0].left_out


@pytest.mark.parametrize(
    "mark", ["__REDACTED__", "redacted-by-litellm", "@@@langfuseMedia:type=image/png|id=1@@@"]
)
def test_a_tracers_stand_in_is_neither_sent_nor_read(read, mark):
    asked, answered, sound = read(generation(0, input=user(mark)), generation(1, output=mark), generation(2))
    assert "the tracer" in asked.left_out and "the tracer" in answered.left_out and not sound.left_out
    assert answered.action is None


def test_tools_with_only_a_name_ask_for_their_definitions(extract, tmp_path):
    line = call(
        {"choices": [{"message": calling("refund", '{"amount": 20}')}]},
        tools=[{"type": "function", "name": "refund"}],
    )
    with pytest.raises(TabiaError, match=r"1 call with only the names of their tools .*--tools.*log.jsonl:1"):
        extract(line)
    (tmp_path / "tools.json").write_text(json.dumps(TOOLS))
    assert extract(line, tools=tmp_path / "tools.json").written == {"unlabelled": 1}


def test_odd_generations_are_counted_and_cost_no_other(extract):
    odd = [generation(50, input=None, output=None), generation(51, input={"question": "Hi"})]
    result = extract(*map(generation, range(50)), *odd)
    assert (result.decisions, result.written) == (52, {"unlabelled": 50})
    assert [warning.split(" (")[0] for warning in result.warnings] == [
        "Left out 1 call traced without their messages",
        "Left out 1 call that could not be read",
    ]


def test_messages_that_a_tracer_cut_are_not_taken_for_words(read):
    cut = json.dumps(user("Hi"))[:-5]
    asked, answered, odd = read(
        generation(0, input=cut), generation(1, output=cut), generation(2, type="GENERATION.")
    )
    assert "cut short" in asked.left_out and "cut short" in answered.left_out and answered.action is None
    assert odd.left_out == "of the unknown type “GENERATION.”"


def test_vercels_schema_is_taken_from_the_span_above_the_call(read):
    above = generation(
        0, metadata={"attributes": {"ai.operationId": "ai.generateObject", "ai.schema": json.dumps(SCHEMA)}}
    )
    [decision] = read(above, generation(1, parentObservationId="o0"))
    assert decision.settings == {"response_format": FORM}


def test_an_odd_part_leaves_out_only_the_turns_that_have_it(read):
    document = {"role": "user", "content": [{"type": "document", "source": {}}]}
    reply = {"role": "assistant", "content": "Yes."}
    assert [one.left_out for one in read({"messages": [*user("Hi"), reply, document, reply]})] == [
        "",
        "with a document",
    ]


@pytest.mark.parametrize(
    "output",
    [
        {"intent": "refund"},
        {"error": "no date", "valid": False},
        {"type": "refund"},
        {"role": "admin"},
        [1, 2],
    ],
)
def test_a_traced_output_of_no_dialect_is_the_models_own_json(read, output):
    for decision in read(generation(0, output=output), generation(1, output=json.dumps(output))):
        assert (json.loads(decision.reply), decision.action, decision.left_out) == (output, RESPOND, "")


def test_a_result_whose_role_is_the_tools_name_answers_its_call(read):
    asked = [*user("Hi"), calling("refund", "{}"), {"role": "refund", "content": "Done."}]
    assert read(generation(input=asked))[0].messages[-1] == {
        "role": "tool",
        "tool_call_id": "c1",
        "content": "Done.",
    }


def test_a_text_may_be_under_value_and_any_kind_of_reasoning_is_passed_over(read):
    parts = [{"type": "reasoning_summary", "value": "Hm."}, {"type": "text", "value": "Hello"}]
    asked = [{"role": "user", "parts": [{"type": "text", "value": "Hi"}]}]
    [decision] = read(generation(input=asked, output=[{"role": "assistant", "parts": parts}]))
    assert (decision.messages, decision.reply) == (user("Hi"), "Hello")


def test_a_traced_reply_that_ended_in_a_call_and_has_none_is_left_out(read):
    [decision] = read(
        generation(output={"role": "assistant", "content": "One moment.", "finish_reason": "tool_calls"})
    )
    assert (decision.left_out, decision.action) == ("with a tool call that the trace lacks", None)


@pytest.mark.parametrize(
    "cell", [json.dumps, lambda value: value if isinstance(value, str) else json.dumps(value)]
)
def test_langfuses_csv_reads_as_its_json_does(read, tmp_path, cell):
    rows = [
        generation(number, output='One,\n"two"', level="", modelParameters={"top_p": 0.5})
        for number in range(2)
    ]
    with (tmp_path / "log.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(map(cell, row.values()) for row in rows)])
    found = [(one.messages, one.reply, one.settings) for one in read_logs(tmp_path / "log.csv", None)]
    assert found == [(row["input"], 'One,\n"two"', {"top_p": 0.5}) for row in rows]


def test_calls_may_be_numbered_across_messages(read):
    attributes = {"openinference.span.kind": "LLM", "llm.input_messages.0.message.content": "Hi"}
    for number in range(2):
        key = f"llm.output_messages.{number}.message.tool_calls.{number}.tool_call.function"
        attributes |= {f"{key}.name": "refund", f"{key}.arguments": json.dumps({"amount": number})}
    assert read(otlp(attributes))[0].all_actions == [REFUND | {"amount": 0}, REFUND | {"amount": 1}]


def test_tools_may_be_json_text_and_keep_strict_false(read):
    tools = [TOOLS[0] | {"function": TOOLS[0]["function"] | {"strict": False}}]
    assert read(call(tools=json.dumps(tools)))[0].tools == tools


def test_inspects_older_pool_of_messages_is_read(read):
    event = {
        "event": "model",
        "model": "m",
        "input_refs": [[1, 2]],
        "output": says("Hello"),
        "config": {"top_p": 0.5},
    }
    [decision] = read(
        {"eval": {}, "samples": [{"id": 1, "events": [event], "message_pool": [*user("No"), *user("Hi")]}]}
    )
    assert (decision.messages, decision.settings) == (user("Hi"), {"top_p": 0.5})


@pytest.mark.parametrize(
    ("model", "more", "route"),
    [
        ("gemini-3.8-flash", {}, "gemini/gemini-3.8-flash"),
        ("google/gemini-3.8-flash", {}, "gemini/gemini-3.8-flash"),
        ("deepseek-v4-pro", {"provider": "openai"}, "deepseek/deepseek-v4-pro"),
        ("claude-haiku-5-5", {}, "anthropic/claude-haiku-5-5"),
        ("openai/gpt-oss-120b", {"provider": "groq"}, "groq/openai/gpt-oss-120b"),
        ("house", {}, None),
    ],
)
def test_a_logged_model_has_the_route_of_its_host_or_else_its_maker(read, model, more, route):
    assert read(call(model=model) | more)[0].route == route


@pytest.mark.parametrize(
    "line",
    [
        {"parentUuid": None, "sessionId": "s", "type": "user", "message": user("Hi")[0]},
        {"timestamp": "2026-01-01T00:00:00Z", "type": "session_meta", "payload": {}},
    ],
)
@pytest.mark.parametrize("format", [None, "calls", "conversations"])
def test_a_coding_agents_saved_session_points_to_record(tmp_path, line, format):
    with pytest.raises(TabiaError, match=r"neither its system prompt nor its tools.*`tabia record`"):
        list(read_logs(write_log(tmp_path / "log.jsonl", [line]), format))


@pytest.mark.parametrize(
    "own", [{"request": "r1"}, {"steps": 3}, {"eval": True}, {"request": 1, "response": 2}]
)
def test_a_decision_log_is_still_one_with_keys_of_the_harnesss_own(read, own):
    assert read(ticket(1, 5, **own))[0].action == REFUND


def test_the_format_of_each_seed_is_worked_out(root):
    for path in (root / "tools" / "fuzz_seeds").glob("*/*"):
        if path.parent.name != "replies":
            assert list(read_logs(path, None)) == list(read_logs(path, path.parent.name)), path


def read_tally(path):
    yield Decision({"file": path.name}, reply=path.read_text())


read_tally.recognises = lambda path: path.suffix == ".tally"


def test_a_plugins_reader_is_used_for_the_files_that_it_recognises(tmp_path, monkeypatch, read, request):
    entry = EntryPoint("tally", f"{__name__}:read_tally", "tabia.logs")
    known = plugins.entry_points
    monkeypatch.setattr(plugins, "entry_points", lambda group: EntryPoints([*known(group=group), entry]))
    plugins.outside_plugins.cache_clear()
    request.addfinalizer(plugins.outside_plugins.cache_clear)
    (tmp_path / "a.tally").write_text("IIII")
    assert [one.reply for one in read_logs(tmp_path / "a.tally", None)] == ["IIII"]
    assert read(ticket(1, 5))[0].action == REFUND
