"""What providers answer is read alike by the direct backend and through litellm."""

import asyncio

import pytest
from support.provider import Raw
from support.sampling import PER_TOKEN, draws, lines, results, sample

from tabia.models.backends import backend_of
from tabia.sampling.ledger import Ledger

CALL = {"id": "c1", "type": "function", "function": {"name": "fold", "arguments": "{}"}}
USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


@pytest.fixture(
    params=["openai/house", "openrouter/a/b", "openai/gpt-5.4-mini", "groq/house", "mistral/house"]
)
def spec(request, provider):
    return provider.spec(model=request.param, price=PER_TOKEN)


def choice(content=None, finish="stop", beside=None, **fields):
    message = {"role": "assistant", "content": content, **fields}
    return {"index": 0, "message": message, "finish_reason": finish, **(beside or {})}


def answer(*choices, usage=USAGE, **fields):
    head = {"id": "1", "object": "chat.completion", "created": 1, "model": "v1"}
    return Raw(200, {**head, "choices": list(choices), "usage": usage, **fields})


def ask(path, spec):
    (draw,) = draws(spec, 1)
    sample(path, [draw], budget_usd=10)
    return Ledger(path).get(draw.key)


def completion(spec):
    async def call():
        model = backend_of(spec).open(None)
        try:
            return await model.sample(draws(spec, 1)[0].request, 1)
        finally:
            await model.close()

    return asyncio.run(call())


def test_words_in_one_choice_and_the_call_in_the_next_are_one_reply(provider, path, spec):
    provider.script = answer(choice("I fold."), choice(None, "tool_calls", {"index": 1}, tool_calls=[CALL]))
    reply = ask(path, spec).reply
    assert (reply.message["content"], reply.message["tool_calls"]) == ("I fold.", [CALL])
    assert reply.finish_reason == "tool_calls"


def test_more_choices_than_several_that_were_asked_for_are_no_samples(provider, path):
    provider.script = ["a", "b", "c"]
    wanted = draws(provider.spec(samples_per_request=2), 2)
    sample(path, wanted)
    assert results(path, wanted) == ["invalid"] * 2


@pytest.mark.parametrize("final", ["call", None])
def test_a_responses_draft_is_kept_as_thinking_and_only_the_final_answer_counts(provider, path, final):
    output = [
        {"type": "message", "id": phase, "role": "assistant", "status": "completed", "phase": phase}
        | {"content": [{"type": "output_text", "text": text, "annotations": []}]}
        for phase, text in [("commentary", "fold"), ("final_answer", final)]
        if text
    ]
    head = {"id": "r", "object": "response", "created_at": 1, "status": "completed", "model": "v1"}
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    provider.script = Raw(200, {**head, "output": output, "usage": usage})
    record = ask(path, provider.spec(model="openai/responses/gpt-5.4"))
    assert (record.reply.message["content"], record.reply.message["reasoning_content"]) == (final, "fold")
    assert record.output_tokens == 20


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (400, {"message": "No.", "code": "tool_use_failed", "failed_generation": "<function=fo"}),
        (
            400,
            {
                "message": "No.",
                "code": 400,
                "metadata": {"raw": '{"code":"tool_use_failed","x":"<function=fo"}'},
            },
        ),
        (500, {"message": "error parsing tool call: raw='<function=fo', err=EOF"}),
    ],
)
def test_a_rejected_call_is_the_models_sample_charged_and_never_redrawn(provider, path, spec, status, error):
    provider.script = Raw(status, {"error": error})
    ask(path, spec)
    record = ask(path, spec)
    assert (record.reply.finish_reason, record.cost_usd, len(provider.calls)) == ("malformed_call", 0.1, 1)
    assert "<function=fo" in str(record.reply.message)


@pytest.mark.parametrize(
    ("finish", "native", "kept"),
    [
        ("error", "MALFORMED_FUNCTION_CALL", "malformed_call"),
        ("tool_calls", "max_output_tokens", "length"),
        ("model_length", None, "length"),
        ("content_filter", None, "content_filter"),
        ("tool_calls", None, "tool_calls"),
    ],
)
def test_the_gravest_reason_for_a_replys_end_is_kept(provider, path, spec, finish, native, kept):
    provider.script = answer(choice("", finish, {"native_finish_reason": native}))
    record = ask(path, spec)
    assert (record.reply.finish_reason, record.cost_usd, len(provider.calls)) == (kept, 0.02, 1)


@pytest.mark.parametrize(("content", "failure"), [("", "400"), ("I fo", "error")])
def test_a_choice_with_an_error_has_failed_and_its_error_is_kept(
    provider, path, spec, monkeypatch, content, failure
):
    monkeypatch.setenv("SOME_KEY", "the-secret")
    provider.script = answer(choice(content, beside={"error": {"code": 400, "message": "Lost the-secret"}}))
    assert ask(path, spec).failure == failure
    assert "Lost [redacted]" in path.read_text()
    assert lines(path)[0]["cost_usd"] > 0


def test_a_message_is_kept_as_it_came_whatever_its_parts_and_counts(provider, path, spec):
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
        {"type": "text", "text": "2"},
    ]
    came = choice(parts, refusal="No.", reasoning="So.", reasoning_details=[{"type": "reasoning.text"}])
    provider.script = answer(came, usage={"prompt_tokens": 99.5, "completion_tokens": 19.25})
    record = ask(path, spec)
    assert {name: value for name, value in record.reply.message.items() if value} == came["message"]
    assert (record.input_tokens, record.output_tokens) == (100, 20)


@pytest.mark.parametrize(
    ("told", "tokens"),
    [
        ({"total_tokens": 170}, 70),
        ({"completion_tokens_details": {"reasoning_tokens": 50}}, 70),
        ({"total_tokens": 170, "completion_tokens_details": {"reasoning_tokens": 50}}, 70),
        ({"completion_tokens_details": {"reasoning_tokens": 15}}, 20),
    ],
)
def test_reasoning_is_counted_once_wherever_it_shows(provider, path, spec, told, tokens):
    provider.script = answer(choice("ok"), usage=USAGE | told)
    assert ask(path, spec).output_tokens == tokens


def test_reasoning_that_shows_only_in_the_total_is_in_the_list_price(provider):
    spec, costs = provider.spec(model="openai/gpt-5.4-mini", price=None), []
    for told in ({"total_tokens": 170}, {"completion_tokens": 70, "total_tokens": 170}, {}):
        provider.script = answer(choice("ok"), usage=USAGE | told)
        costs.append(completion(spec).cost_usd)
    assert costs[0] == costs[1] > costs[2]


@pytest.mark.parametrize(
    ("told", "usd"),
    [
        ({"cost": 0.079}, 0.079),
        ({"cost": {"total_cost": 0.5}}, 0.5),
        ({"cost": 0.25, "is_byok": True, "cost_details": {"upstream_inference_cost": 5}}, 5.25),
        *[({"cost": cost}, None) for cost in (0, -1, "a lot")],
    ],
)
def test_a_cost_that_the_reply_states_is_passed_on(provider, spec, told, usd):
    provider.script = answer(choice("ok"), usage=USAGE | told)
    assert completion(spec).stated_usd == usd


def test_a_body_that_is_cut_off_is_charged_its_worst_case(provider, path, spec):
    whole = answer(choice("ok"))
    provider.script = lambda call: whole if call.number else Raw(200, whole.body, cut=True)
    assert ask(path, spec).reply
    assert [line["cost_usd"] for line in lines(path)] == [0.1, 0.02]


def test_a_routers_host_is_part_of_what_served_a_reply(provider, path, spec):
    provider.script = answer(choice("ok"), provider="DeepInfra")
    assert ask(path, spec).served_by == "v1 via DeepInfra"
