"""Chat templates that print the date, or open the model's thinking."""

import asyncio
import json

import numpy as np
import pytest
from support.tiny_model import TEMPLATE, save_tiny_model

from tabia.models.embedded import EmbeddedModel
from tabia.models.embedded.chat import Chat, closing_marker
from tabia.models.embedded.row import Row
from tabia.models.embedded.sampling import Sampling
from tabia.models.embedded.source import Source
from tabia.models.protocol import ModelSpec, Request

MESSAGES = [{"role": "user", "content": "Your move."}]
THINKING = TEMPLATE + "<think>\n\n"
SCHEMA = {"type": "json_schema", "json_schema": {"name": "reply", "schema": {"const": {"move": "fold"}}}}
FOLD = [{"type": "function", "function": {"name": "fold"}}]


def chat_with(folder, template):
    return Chat(Source.find(save_tiny_model(folder, template=template).removeprefix("local/")))


@pytest.fixture(scope="module")
def thinker(tmp_path_factory):
    return chat_with(tmp_path_factory.mktemp("thinker"), THINKING)


def reply_of(chat, wish, *, max_tokens=99, stop=(), **forced):
    """From a model that writes `wish` and then ends its turn, as far as it is let."""
    row = Row(
        chat,
        chat.prompt(Request(MESSAGES, **forced), Sampling(temperature=0, max_tokens=max_tokens, stop=stop)),
        0,
    )
    wished = iter(chat.tokens(wish))
    while row.reply is None:
        logits = np.zeros(258, dtype=np.float32)
        logits[next(wished, chat.ends[0])] = 9
        row.draw(logits)
    return row.reply


def test_a_template_is_told_the_same_date_every_day(tmp_path):
    chat = chat_with(tmp_path, "Today is {{ strftime_now('%d %B %Y') }}." + TEMPLATE)
    assert chat.text(chat.prompt(Request(MESSAGES), Sampling()).tokens).startswith(
        "Today is 01 January 2026."
    )


@pytest.mark.parametrize(
    ("ending", "marker"),
    [
        ("assistant\n<think>\n", "</think>"),
        ("assistant\n<seed:think>", "</seed:think>"),
        ("[/INST][THINK]", "[/THINK]"),
        ("assistant\n<think>\n\n</think>\n\n", None),
        ("Use <think><|end|>assistant\n", None),
    ],
)
def test_thinking_is_open_only_if_the_prompt_ends_with_its_opening(ending, marker):
    assert closing_marker(ending) == marker


def test_a_schema_is_forced_after_the_thinking(thinker):
    reply = reply_of(thinker, "I am {behind}.</think>", response_format=SCHEMA)
    assert (reply.message["reasoning_content"], reply.finish_reason) == ("I am {behind}.", "stop")
    assert json.loads(reply.message["content"]) == {"move": "fold"}


def test_a_call_is_forced_after_the_thinking(thinker):
    reply = reply_of(thinker, "Lost.</think>", tools=FOLD, tool_choice="required")
    assert (reply.message["reasoning_content"], reply.finish_reason) == ("Lost.", "tool_calls")
    assert reply.message["tool_calls"][0]["function"] == {"name": "fold", "arguments": "{}"}


def test_free_text_is_parted_from_its_thinking_and_only_it_is_searched_for_a_stop_text(thinker):
    reply = reply_of(thinker, "1. No.\n</think>\n\n2\nBecause", stop=["\n"])
    assert (reply.message["reasoning_content"], reply.message["content"]) == ("1. No.\n", "2")


@pytest.mark.parametrize("forced", [{}, {"response_format": SCHEMA}])
def test_a_draft_in_thinking_that_is_cut_off_is_no_answer(thinker, forced):
    reply = reply_of(thinker, '{"move": "fold"} but', max_tokens=18, **forced)
    assert reply.message == {"role": "assistant", "content": "", "reasoning_content": '{"move": "fold"} b'}
    assert reply.finish_reason == "length"


def test_a_model_whose_template_opens_its_thinking_is_not_forced_to_write_json_there(thinker):
    model = EmbeddedModel(ModelSpec(name="tiny", model=f"local/{thinker.source.name}"))

    async def run():
        try:
            return await model.sample(
                Request(MESSAGES, response_format=SCHEMA, sampling={"max_tokens": 30}), 3
            )
        finally:
            await model.close()

    completion = asyncio.run(run())
    assert [(reply.message["content"], reply.finish_reason) for reply in completion.replies] == [
        ("", "length")
    ] * 3
    assert completion.output_tokens == 90
