"""Chat templates that take tools, each with a form of call of its own."""

import asyncio
import json

import numpy as np
import pytest
import torch
import transformers
from support.tiny_model import TEMPLATE, save_tiny_model

from tabia.models.embedded import EmbeddedModel, network
from tabia.models.embedded.chat import Chat
from tabia.models.embedded.row import Row
from tabia.models.embedded.sampling import Sampling
from tabia.models.embedded.source import Source
from tabia.models.protocol import ModelSpec, Request, Weighing

FACE = {"type": "object", "properties": {"face": {"const": 2}}, "required": ["face"]}
TOOLS = [
    {"type": "function", "function": {"name": "bid", "parameters": FACE | {"additionalProperties": False}}},
    {"type": "function", "function": {"name": "fold"}},
]
ASKING = [{"role": "user", "content": "Go."}]
BID = {"id": "a", "type": "function", "function": {"name": "bid", "arguments": '{"face":2}'}}
HISTORY = [
    *ASKING,
    {"role": "assistant", "content": None, "tool_calls": [BID]},
    {"role": "tool", "tool_call_id": "a", "content": "too low"},
]
FORMS = {
    "tags": '<call>\n{"name": "NAME", "arguments": ARGUMENTS}\n</call>',
    "bare JSON": '{"name": "NAME", "parameters": ARGUMENTS}',
    "special tokens": "[CALL]NAME[ARGS]ARGUMENTS",
    "plain text": "CALL NAME WITH ARGUMENTS;",
}
OFFER = "{% if tools %}<|start|>tools\n{{ tools | tojson }}<|end|>{% endif %}"

every_form = pytest.mark.parametrize("form", FORMS)


def spelt(form, name, arguments):
    return FORMS[form].replace("NAME", name).replace("ARGUMENTS", arguments)


def template(call):
    calls = "{% for call in message.tool_calls or [] %}" + call + "{% endfor %}"
    return OFFER + TEMPLATE.replace("}}<|end|>", "}}" + calls + "<|end|>")


def chat_with(folder, template):
    save_tiny_model(folder, template=template, vocab_size=262, initializer_range=0.1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["<call>", "</call>"])
    tokenizer.add_tokens(["[CALL]", "[ARGS]"], special_tokens=True)
    tokenizer.save_pretrained(folder)
    return Chat(Source.find(str(folder)))


@pytest.fixture(scope="module")
def chats(tmp_path_factory):
    parts = ("{{ call.function.name }}", "{{ call.function.arguments | tojson }}")
    return {form: chat_with(tmp_path_factory.mktemp("tiny"), template(spelt(form, *parts))) for form in FORMS}


@pytest.fixture(autouse=True)
def plain_numbers(monkeypatch):
    monkeypatch.setattr(network, "hardware", lambda: ("cpu", torch.float32))


def prompt_of(chat, *request):
    return chat.text(chat.prompt(Request(*request), Sampling()).tokens, special=True)


def reply_of(chat, wish, choice="auto"):
    """From a model that goes on with `wish` wherever it is let, and then ends its turn."""
    row = Row(chat, chat.prompt(Request(ASKING, TOOLS, choice), Sampling(temperature=0, max_tokens=99)), 0)
    wished = chat.tokens(wish) + chat.ends * 99
    while row.reply is None:
        logits = np.zeros(262, dtype=np.float32)
        logits[wished[len(row.tokens)]] = 9
        row.draw(logits)
    return row.reply.message


def functions(message):
    return [call["function"] for call in message.get("tool_calls", [])]


def completion(chat, request):
    model = EmbeddedModel(ModelSpec(name="tiny", model=f"local/{chat.source.name}"))

    async def run():
        try:
            return await model.sample(request, 1)
        finally:
            await model.close()

    return asyncio.run(run())


@every_form
def test_tools_earlier_calls_and_results_are_put_as_the_models_template_has_them(chats, form):
    call = spelt(form, "bid", '{"face": 2}')
    assert prompt_of(chats[form], HISTORY, TOOLS) == (
        f"<|start|>tools\n{json.dumps(TOOLS)}<|end|><|start|>user\nGo.<|end|>"
        f"<|start|>assistant\n{call}<|end|><|start|>tool\ntoo low<|end|><|start|>assistant\n"
    )


@every_form
@pytest.mark.parametrize("choice", ["auto", "required"])
def test_a_call_in_the_models_own_form_comes_back_in_openais(chats, form, choice):
    message = reply_of(chats[form], spelt(form, "bid", '{"face": 2}'), choice)
    assert (message["content"], functions(message)) == (None, [{"name": "bid", "arguments": '{"face": 2}'}])


@every_form
def test_a_model_may_answer_in_words_unless_a_call_is_forced(chats, form):
    assert reply_of(chats[form], "No, thanks.") == {"role": "assistant", "content": "No, thanks."}
    assert len(functions(reply_of(chats[form], "No, thanks.", "required"))) == 1
    forced = reply_of(chats[form], spelt(form, "bid", '{"face": 2}'), TOOLS[1])
    assert functions(forced) == [{"name": "fold", "arguments": "{}"}]


@pytest.mark.parametrize("form", ["tags", "special tokens"])
def test_a_call_after_some_words_is_a_call(chats, form):
    message = reply_of(chats[form], "I give up.\n" + spelt(form, "fold", "{}"))
    assert (message["content"], functions(message)) == ("I give up.", [{"name": "fold", "arguments": "{}"}])


def test_a_template_that_only_describes_its_calls_has_earlier_ones_written_that_way(tmp_path):
    told = spelt("tags", "NAME", "<object>").replace('"NAME"', "<name>")
    chat = chat_with(tmp_path, OFFER.replace("<|end|>", f"Call so: {told}<|end|>") + TEMPLATE)
    prompt = prompt_of(chat, HISTORY, TOOLS)
    assert spelt("tags", "bid", '{"face": 2}') in prompt and "too low" in prompt
    assert functions(reply_of(chat, spelt("tags", "fold", "{}"))) == [{"name": "fold", "arguments": "{}"}]


def test_earlier_calls_that_the_template_rejects_are_written_out_in_its_form(tmp_path):
    one = "{{ raise_exception('One at a time') if loop.index0 else '' }}"
    call = spelt("tags", "{{ call.function.name }}", "{{ call.function.arguments | tojson }}")
    both = [*ASKING, HISTORY[1] | {"tool_calls": [BID, BID]}, HISTORY[2]]
    prompt = prompt_of(chat_with(tmp_path, template(one + call)), both, TOOLS)
    assert prompt.count(spelt("tags", "bid", '{"face": 2}')) == 2 and prompt.startswith("<|start|>tools")


@pytest.mark.parametrize(
    "text", [TEMPLATE, template("{{ call.function.name }}({{ call.function.arguments | join }})")]
)
def test_a_template_that_takes_no_tools_or_no_json_keeps_tabias_wording(tmp_path, text):
    chat = chat_with(tmp_path, text)
    assert prompt_of(chat, HISTORY, TOOLS).startswith("<|start|>system\nYou have these tools:")
    request = Request(ASKING, TOOLS, sampling={"max_tokens": 1})
    assert completion(chat, request).served_by == f"{chat.source.served_by} in float32"


def test_served_by_names_the_tool_template_where_it_was_used_and_the_number_format(chats, monkeypatch):
    monkeypatch.setattr(network, "hardware", lambda: ("cpu", torch.bfloat16))
    chat, short = chats["tags"], {"max_tokens": 1}
    requests = [
        Request(ASKING, sampling=short),
        Request(ASKING, TOOLS, sampling=short),
        Request(ASKING, TOOLS, sampling=short, weighing=Weighing("", "action", whole=False)),
    ]
    assert [
        completion(chat, request).served_by.removeprefix(chat.source.served_by) for request in requests
    ] == [
        " in bfloat16",
        " with its own tool template in bfloat16",
        " with its own tool template in float32",
    ]


def next_chances(chat, written):
    """By plain transformers, from its own rendering of the prompt."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(chat.source.name)
    model = transformers.AutoModelForCausalLM.from_pretrained(chat.source.name)
    prompt = tokenizer.apply_chat_template(ASKING, TOOLS, add_generation_prompt=True, tokenize=False)
    with torch.inference_mode():
        return model(torch.tensor([tokenizer.encode(prompt + written)])).logits[0, -1].double().softmax(0)


def chances_of(chat, choice):
    request = Request(
        ASKING, TOOLS, choice, sampling={"max_tokens": 80}, weighing=Weighing("", "action", whole=True)
    )
    return completion(chat, request).replies[0].chances


@every_form
def test_calls_in_the_models_own_form_have_the_chances_of_plain_transformers(chats, form):
    chat = chats[form]
    bid, fold = next_chances(chat, FORMS[form].partition("NAME")[0])[chat.tokens("bf")].tolist()
    found = {functions(one.message)[0]["name"]: one.chance for one in chances_of(chat, "required").branches}
    assert found == pytest.approx({"bid": bid / (bid + fold), "fold": fold / (bid + fold)}, abs=1e-4)


def test_words_that_a_call_may_follow_are_not_taken_for_a_reply_in_words(chats):
    assert chances_of(chats["tags"], "auto").words == 0
    assert chances_of(chats["bare JSON"], "auto").words > 0.9
