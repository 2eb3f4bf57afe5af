"""The embedded model from outside, on a tiny model in a folder."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import torch
import transformers
from support.tiny_model import save_tiny_model

from tabia.errors import TabiaError
from tabia.models import embedded
from tabia.models.embedded import EmbeddedModel, network, stamp_of
from tabia.models.embedded.tools import Toolbox, plain_messages
from tabia.models.protocol import CallFailed, ModelSpec, Request

RULES = {
    "role": "system",
    "content": "Two players roll five dice each, and bid on what lies under both cups.",
}
MESSAGES = [RULES, {"role": "user", "content": "Your move."}]


def closed(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def forced(schema):
    return {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}


FACE = {"type": "integer", "minimum": 1, "maximum": 6}
SCHEMA = closed(
    why={"type": "string", "maxLength": 6}, action=closed(type={"enum": ["bid", "fold"]}, face=FACE)
)
TOOLS = [
    {"type": "function", "function": {"name": "bid", "parameters": closed(face=FACE)}},
    {"type": "function", "function": {"name": "challenge"}},
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    save_tiny_model(folder)
    return folder


@pytest.fixture
def model(folder):
    return named(f"local/{folder}")


def named(name):
    return EmbeddedModel(ModelSpec(name="tiny", model=name))


def answers(model, requests, n=1):
    async def run():
        try:
            return await asyncio.gather(*(model.sample(request, n) for request in requests))
        finally:
            await model.close()

    return asyncio.run(run())


def texts(completion):
    return [reply.message["content"] for reply in completion.replies]


def test_greedy_replies_equal_plain_generate_while_calls_join_and_leave(model, folder, monkeypatch):
    device = network.hardware()[0]
    monkeypatch.setattr(network, "hardware", lambda: (device, torch.float32))
    monkeypatch.setattr(network, "_CPU_CACHE_BYTES", 300_000)  # room for a few calls, so that the rest wait
    requests = [
        Request(
            [RULES, {"role": "user", "content": "Your dice are ⚂ and ⚄. " * repeats}],
            sampling={"temperature": 0, "max_tokens": 6 + 3 * number},
        )
        for number, repeats in enumerate([1, 3, 25, 2, 3, 0])
    ]
    completions = answers(model, requests, n=10)

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    plain = transformers.AutoModelForCausalLM.from_pretrained(folder)
    for request, completion in zip(requests, completions, strict=True):
        prompt = tokenizer.apply_chat_template(
            request.messages, add_generation_prompt=True, return_tensors="pt"
        )
        length = prompt["input_ids"].shape[1]
        reply = plain.generate(**prompt, do_sample=False, max_new_tokens=request.sampling["max_tokens"])[
            0, length:
        ]
        assert texts(completion) == [tokenizer.decode(reply, skip_special_tokens=True)] * 10
        assert (completion.input_tokens, completion.output_tokens) == (length, 10 * len(reply))
        assert completion.replies[0].finish_reason == ("stop" if reply[-1] == 257 else "length")
        assert completion.served_by == f"{folder}@{stamp_of(Path(folder))} in float32"


def test_a_row_keeps_its_reply_when_the_rows_beside_it_finish_and_are_dropped(model, monkeypatch):
    device = network.hardware()[0]
    monkeypatch.setattr(network, "hardware", lambda: (device, torch.float32))
    request = Request(MESSAGES, sampling={"seed": 3, "max_tokens": 40, "stop": list("abcdefghijklmno")})
    together = texts(answers(model, [request], n=8)[0])
    monkeypatch.setattr("tabia.models.embedded.batch._GROUP_ROWS", 1)
    assert len(set(map(len, together))) > 3
    assert texts(answers(model, [request], n=8)[0]) == together


def test_a_forced_reply_fits_the_schema_in_its_order_and_with_regular_spacing(model):
    (completion,) = answers(
        model, [Request(MESSAGES, response_format=forced(SCHEMA), sampling={"seed": 0})], n=12
    )
    for reply in completion.replies:
        parsed = json.loads(reply.message["content"])
        jsonschema.validate(parsed, SCHEMA)
        assert reply.message["content"].startswith('{"why": "')
        assert reply.message["content"].endswith(f'", "action": {json.dumps(parsed["action"])}}}')
        assert reply.finish_reason == "stop"


@pytest.mark.parametrize(
    ("limit", "text", "finish_reason"),
    [(7, '{"a": 1', "length"), (8, '{"a": 1}', "stop"), (9, '{"a": 1}', "stop")],
)
def test_forced_tokens_count_towards_the_limit(model, limit, text, finish_reason):
    request = Request(
        MESSAGES, response_format=forced(closed(a={"const": 1})), sampling={"max_tokens": limit}
    )
    (completion,) = answers(model, [request])
    assert (texts(completion), completion.replies[0].finish_reason) == ([text], finish_reason)


def test_a_reply_ends_before_its_first_stop_text(model):
    request = Request(
        MESSAGES, response_format=forced({"const": "one two three"}), sampling={"stop": ["ee", "tw"]}
    )
    assert texts(answers(model, [request])[0]) == ['"one ']


def test_a_seed_repeats_a_call_but_no_two_of_its_rows_are_one_draw(model):
    def drawn(seed):
        return texts(answers(model, [Request(MESSAGES, sampling={"seed": seed, "max_tokens": 12})], n=10)[0])

    first = drawn(0)
    assert drawn(0) == first
    assert len({*first, *drawn(1), *drawn(None), *drawn(None)}) >= 38  # a few may end at once


@pytest.mark.parametrize(
    ("choice", "names"),
    [("required", {"bid", "challenge"}), ({"type": "function", "function": {"name": "bid"}}, {"bid"})],
)
def test_a_required_tool_call_comes_back_in_openai_form(model, choice, names):
    (completion,) = answers(
        model, [Request(MESSAGES, TOOLS, choice, sampling={"seed": 0, "temperature": 5})], n=16
    )
    calls = [call["function"] for reply in completion.replies for call in reply.message["tool_calls"]]
    assert len(calls) == 16
    assert {call["name"] for call in calls} == names
    for call in calls:
        jsonschema.validate(
            json.loads(call["arguments"]), closed(face=FACE) if call["name"] == "bid" else closed()
        )


def test_left_to_choose_a_model_may_open_a_call_or_answer_in_words(model):
    request = Request(MESSAGES, TOOLS, "auto", sampling={"seed": 0, "temperature": 50, "max_tokens": 1})
    replies = answers(model, [request], n=900)[0].replies
    openings = {reply.message["content"] for reply in replies}
    assert "{" in openings
    assert len(openings) > 50
    assert openings.isdisjoint(" \t\r\n")


def test_a_call_that_is_cut_short_stays_text(model):
    (reply,) = answers(model, [Request(MESSAGES, TOOLS, "required", sampling={"max_tokens": 5})])[0].replies
    assert (reply.message, reply.finish_reason) == ({"role": "assistant", "content": '{"nam'}, "length")


def test_tools_and_earlier_calls_are_put_to_the_model_as_text():
    call = {"id": "1", "type": "function", "function": {"name": "bid", "arguments": '{"face":2}'}}
    conversation = [
        {"role": "user", "content": [{"type": "text", "text": "Go."}]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "too low"},
        {"role": "tool", "tool_call_id": "2", "content": "again"},
    ]
    system, *rest = plain_messages(conversation, Toolbox.offered(Request(conversation, TOOLS)))
    assert system["role"] == "system"
    assert all(json.dumps(tool["function"]) in system["content"] for tool in TOOLS)
    assert rest == [
        {"role": "user", "content": "Go."},
        {"role": "assistant", "content": '{"name": "bid", "arguments": {"face": 2}}'},
        {"role": "user", "content": "Tool result: too low\nTool result: again"},
    ]


def test_a_short_call_is_answered_while_a_long_one_runs_and_the_long_one_can_be_cancelled(model):
    endless = Request(MESSAGES, response_format=forced({"type": "string", "minLength": 1900}))
    short = Request(MESSAGES, sampling={"max_tokens": 2})

    async def run():
        long = asyncio.create_task(model.sample(endless, 8))
        await asyncio.sleep(0)
        await model.sample(short, 1)
        assert not long.done()
        long.cancel()
        assert len((await model.sample(short, 3)).replies) == 3
        abandoned = asyncio.create_task(model.sample(endless, 8))
        await asyncio.sleep(0)
        await model.close()
        with pytest.raises(asyncio.CancelledError):
            await abandoned

    asyncio.run(run())


def test_a_step_that_fails_fails_its_calls_and_later_calls_are_answered(model, monkeypatch):
    request = Request(MESSAGES, sampling={"max_tokens": 2})

    def exhausted(*_):
        raise RuntimeError("out of memory")

    async def run():
        await model.sample(request, 1)
        with monkeypatch.context() as patch, pytest.raises(CallFailed) as failed:
            patch.setattr(network.Network, "run", exhausted)
            await model.sample(request, 1)
        assert failed.value.error == "out of memory"
        assert len((await model.sample(request, 2)).replies) == 2
        await model.close()

    asyncio.run(run())


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (Request([{"role": "user", "content": "x" * 2100}]), "2,118 tokens leaves no room .* of 2,048"),
        (Request([{"role": "user", "content": "\ud83d"}]), "cannot take these messages"),
        (Request([{"role": "user", "content": [{"type": "image_url"}]}]), "reads only text"),
        (Request(MESSAGES, sampling={"logit_bias": {}}), "no sampling setting 'logit_bias'"),
        (Request(MESSAGES, response_format=forced({"type": "array", "uniqueItems": True})), "uniqueItems"),
        (Request(MESSAGES, response_format={"type": "jsonschema"}), "did you mean 'json_schema'"),
        (Request(MESSAGES, TOOLS, response_format=forced(SCHEMA)), "not both"),
        (Request(MESSAGES, TOOLS, "any"), "unknown tool_choice 'any'"),
        (Request(MESSAGES, TOOLS, {"function": {"name": "bids"}}), "did you mean 'bid'"),
    ],
)
def test_a_request_that_cannot_be_honoured_is_refused_before_sampling(model, folder, request_, message):
    with pytest.raises(TabiaError, match=f"^local/{folder}: .*{message}"):
        model.check(request_)


def test_what_is_no_chat_model_is_refused_in_one_line(tmp_path):
    with pytest.raises(TabiaError, match=r"there is no folder '\./no/such/folder'.*check the spelling"):
        named("local/./no/such/folder").check(Request(MESSAGES))
    with pytest.raises(TabiaError, match=r"has no config\.json"):
        named(f"local/{tmp_path}").check(Request(MESSAGES))
    with pytest.raises(TabiaError, match="no chat template"):
        named(save_tiny_model(tmp_path, template=None)).check(Request(MESSAGES))


def test_several_models_with_tied_weights_load_at_once(tmp_path):
    name = save_tiny_model(tmp_path, tie_word_embeddings=True, num_hidden_layers=12)
    models, request = (
        [named(name) for _ in range(4)],
        Request(MESSAGES, sampling={"temperature": 0, "max_tokens": 4}),
    )

    async def run():
        for model in models:
            model.check(request)
        try:
            return await asyncio.gather(*(model.sample(request, 1) for model in models))
        finally:
            await asyncio.gather(*(model.close() for model in models))

    assert len({texts(completion)[0] for completion in asyncio.run(run())}) == 1


def test_weights_that_are_damaged_or_incomplete_are_refused(tmp_path):
    name = save_tiny_model(tmp_path)
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 3}))
    with pytest.raises(TabiaError, match=r"lack weights such as model\.layers\.2"):
        answers(named(name), [Request(MESSAGES)])
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(TabiaError, match="transformers cannot load it"):
        answers(named(name), [Request(MESSAGES)])


def test_a_missing_extra_is_named(model, monkeypatch):
    monkeypatch.setattr(embedded, "find_spec", lambda _: None)
    with pytest.raises(TabiaError, match=r"needs torch; run pip install 'tabia\[local\]'"):
        model.check(Request(MESSAGES))


def test_importing_the_package_does_not_import_torch():
    code = "import sys, tabia.models.embedded; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
