"""Replies as each model family and server spells them. The options are 1 fold, 2 call and 3 raise to 5."""

import csv
import gzip
import json

import pytest
from support.provider import Provider
from support.studies import arm, position, says, write
from support.wire import Say

from tabia.models.protocol import Reply
from tabia.replies.reading import logged_actions, read

pytestmark = pytest.mark.usefixtures("no_plot")

FOLD, CALL, RAISE = {"type": "fold"}, {"type": "call"}, {"type": "raise", "to": 5}
OPTIONS = [{"action": action} for action in (FOLD, CALL, RAISE)]
NOTE = {"to": {"type": "integer"}, "note": {"type": ["string", "null"]}}
CONTRACT = {"fold": {}, "call": {}, "raise": {"parameters": {"properties": NOTE, "required": ["to"]}}}
MODES = {
    "json": {"mode": "json"},
    "number": {"mode": "number"},
    "tool": {"mode": "tool", "no_call": {"type": "respond"}},
}


def reading(mode, message, finish="stop", options=OPTIONS, contract=CONTRACT):
    message = {"content": message} if isinstance(message, str | list) else message
    if options is OPTIONS and mode == "tool":
        options = [*OPTIONS, {"action": {"type": "respond"}}]
    return read(
        arm(contract=contract, reply=MODES[mode]), position(options=options), Reply(message, finish), 0
    )


def calls(name, arguments):
    return {"tool_calls": [{"function": {"name": name, "arguments": json.dumps(arguments)}}]}


HERMES = '<tool_call>{"name": "fold", "arguments": {}}</tool_call>'
MARKED_CALLS = {
    "Hermes": HERMES,
    "Qwen Coder": "<tool_call>\n<function=fold>\n</function>\n</tool_call>",
    "Llama's function tag": "<function=fold>{}</function>",
    "Llama 3": '<|python_tag|>{"name": "fold", "parameters": {}}',
    "Llama 3, bare": '{"name": "fold", "parameters": {}}',
    "Llama 4": "<|python_start|>[fold()]<|python_end|>",
    "Pythonic": "[fold()]",
    "Mistral Nemo": '[TOOL_CALLS][{"name": "fold", "arguments": {}}]',
    "Mistral": "[TOOL_CALLS]fold[ARGS]{}",
    "DeepSeek V3": "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>fold\n```json\n{}\n```",
    "DeepSeek V3.2": '<｜DSML｜function_calls><｜DSML｜invoke name="fold"></｜DSML｜invoke>',
    "GLM": "<tool_call>fold\n</tool_call>",
    "Kimi K2": "<|tool_calls_section_begin|><|tool_call_begin|>functions.fold:0<|tool_call_argument_begin|>{}",
    "Kimi K3": '<|open|>tools<|sep|><|open|>call tool="fold" index="1"<|sep|><|close|>call<|sep|>',
    "MiniMax": '<minimax:tool_call><invoke name="fold"></invoke></minimax:tool_call>',
    "Step": '<steptml:invoke name="fold"></steptml:invoke>',
    "Seed": "<seed:tool_call><function=fold></function></seed:tool_call>",
    "gpt-oss": "<|channel|>commentary to=functions.fold <|constrain|>json<|message|>{}<|call|>",
    "gpt-oss, bare": "analysisWe should fold.assistantcommentary to=functions.fold json{}",
    "Granite": '<|tool_call|>[{"name": "fold"}]',
    "Nemotron": '<TOOLCALL>[{"name": "fold"}]</TOOLCALL>',
    "Phi": 'functools[{"name": "fold"}]',
    "Cohere": '<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "fold"}]<|END_ACTION|>',
    "InternLM": '<|action_start|><|plugin|>{"name": "fold"}<|action_end|>',
    "Apertus": '<|tools_prefix|>[{"fold": {}}]<|tools_suffix|>',
    "LFM": "<|tool_call_start|>[fold()]<|tool_call_end|>",
    "Gemma 3": "```tool_code\nprint(fold())\n```",
    "FunctionGemma": "<start_function_call>call:fold{}<end_function_call>",
    "Gemma 4": "<|tool_call>call:fold{}<tool_call|>",
    "OLMo": "<function_calls>fold()</function_calls>",
    "Jamba": '<tool_calls>[{"name": "fold"}]</tool_calls>',
    "GigaChat": 'function call<|role_sep|>\n{"name": "fold"}',
}
UNMARKED_CALLS = [
    "fold{}",
    "call:raise{to:5}",
    '>>>raise\n{"to": 5}',
    'I will raise.\n```json\n{"arguments": {"to": 5}, "name": "raise"}\n```',
    '[{"fold": {}}]',
    "raise(to=5)",
    "<fold></fold>",
    "Thought: weak.\nAction: fold\nAction Input: none",
    says("fold"),
    "fold",
]


@pytest.mark.parametrize("text", [*MARKED_CALLS.values(), *UNMARKED_CALLS])
def test_a_call_written_as_text_is_never_taken_for_words(text):
    found = reading("tool", text)
    assert (found.outcome, found.action) == ("unreadable", None)
    assert "the server is not parsing" in found.reason


@pytest.mark.parametrize("family", MARKED_CALLS)
def test_a_written_call_is_known_even_if_no_tool_has_its_name(family):
    assert logged_actions(Reply({"content": MARKED_CALLS[family]}), ["other"])[0] == []


@pytest.mark.parametrize(
    "text",
    [
        "I cannot fold for you. Shall I call (it costs 2) or raise?",
        "Your call(s) are listed under [function calling](https://example.com).",
        'Your profile is {"name": "Ann", "age": 30}.',
        "If 2 < 3, the tool call is cheap.",
        f"<think>{HERMES} No, ask first.</think>Do you want to fold?",
    ],
)
def test_words_about_tools_are_still_words(text):
    assert reading("tool", text).action == {"type": "respond"}


def test_every_worded_reply_of_a_real_agent_is_read_as_words(real_data):
    tools = json.loads((real_data / "tau-bench/airline-tools.json").read_text())
    names = [tool["function"]["name"] for tool in tools]
    talks = json.loads(gzip.decompress((real_data / "tau-bench/gpt-4o-airline.json.gz").read_bytes()))
    worded = [
        m for talk in talks for m in talk["traj"] if m["role"] == "assistant" and not m.get("tool_calls")
    ]
    assert [logged_actions(Reply(message), names)[0] for message in worded] == [[{"type": "respond"}]] * 586


THINKING = {
    "Qwen": "<think>%s</think>%s",
    "Mistral": "[THINK]%s[/THINK]%s",
    "Mistral, opened in the prompt": "%s[/THINK]%s",
    "Seed": "<seed:think>%s</seed:think>%s",
    "MiniMax": "<mm:think>%s</mm:think>%s",
    "EXAONE": "<thought>%s</thought>%s",
    "Kimi": "◁think▷%s◁/think▷%s",
    "Kimi K3": "%s<|close|>think<|sep|><|open|>response<|sep|>%s<|close|>response<|sep|>",
    "Cohere": "<|START_THINKING|>%s<|END_THINKING|><|START_RESPONSE|>%s<|END_RESPONSE|>",
    "Apertus": "<|inner_prefix|>%s<|inner_suffix|>%s",
    "Gemma": "<|channel>thought\n%s<channel|>%s",
    "Hunyuan": "<think>%s</think>\n<answer>\n%s\n</answer>",
    "Pangu": "[unused16]%s[unused17]%s",
    "Solar": "<|think|>%s<|end|><|begin|>assistant<|content|>%s",
    "gpt-oss": "<|channel|>analysis<|message|>%s<|end|><|start|>assistant<|channel|>final<|message|>%s<|return|>",
    "gpt-oss, bare": "analysis%sassistantfinal%s",
    "Apriel": "Here are my reasoning steps:\n%s\n[BEGIN FINAL RESPONSE]\n%s\n[END FINAL RESPONSE]",
    "Granite": "Here is my thought process: %s Here is my response: %s",
}
DRAFT = f"Maybe {says('fold')}"


@pytest.mark.parametrize("family", THINKING)
@pytest.mark.parametrize(("mode", "answer"), [("json", says("call")), ("number", "2")])
def test_thinking_is_trace_in_every_familys_markers(family, mode, answer):
    found = reading(mode, THINKING[family] % (DRAFT, answer))
    assert (found.action, found.reasoning) == (CALL, DRAFT)


@pytest.mark.parametrize("family", THINKING)
def test_a_draft_in_thinking_is_no_action_whether_or_not_the_thinking_is_finished(family):
    assert reading("json", THINKING[family] % (DRAFT, "I am not sure.")).outcome == "unreadable"
    assert reading("json", THINKING[family].partition("%s")[0] + DRAFT, "length").outcome == "truncated"


def test_thinking_ends_only_at_its_own_marker_and_a_marker_inside_the_object_is_text():
    assert reading("json", f"[THINK]a </think> {DRAFT}").outcome == "unreadable"
    assert reading("json", f"```json\n{says('call', 'a [THINK] b')}\n```").trace == "a [THINK] b"


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (f"One idea is {says('fold')} but wait, the", "truncated"),
        (f"One idea is {says('fold')}, another {says('call')}", "truncated"),
        (says("fold") + ' No: {"action": {"type": "ca', "truncated"),
        (f"```json\n{says('fold')}\n```\nThat is because", "legal"),
        (f"Hm.</think>I choose {says('fold')} because", "legal"),
    ],
)
def test_a_cut_reply_counts_only_if_its_action_cannot_be_a_draft(text, outcome):
    assert reading("json", text, "length").outcome == outcome


def text_part(text):
    return {"type": "text", "text": text}


@pytest.mark.parametrize(
    "message",
    [
        {"content": [{"type": "thinking", "thinking": [text_part(DRAFT)]}]},
        {
            "content": [
                {"type": "thinking", "thinking": DRAFT, "signature": "x"},
                {"type": "redacted_thinking"},
            ]
        },
        {"content": [{"type": "reasoning", "text": DRAFT}]},
        {"content": [{"type": "reasoning", "summary": [{"type": "summary_text", "text": DRAFT}]}]},
        {"content": [{"text": DRAFT, "thought": True}]},
        {"content": [], "reasoning": DRAFT, "reasoning_content": DRAFT},
        {"content": [], "reasoning": DRAFT},
        {"content": [], "reasoning_details": [{"type": "reasoning.text", "text": DRAFT}, {"data": "x"}]},
    ],
)
def test_thinking_parts_and_fields_are_trace_and_never_the_answer(message):
    assert reading("json", message).outcome == reading("tool", message).outcome == "unreadable"
    found = reading("json", message | {"content": [*message["content"], text_part(says("call"))]})
    assert (found.action, found.reasoning, found.text) == (CALL, DRAFT, says("call"))


@pytest.mark.parametrize(
    "message",
    [
        {"content": "Sure.", "function_call": {"name": "raise", "arguments": '{"to": 5}'}},
        {"content": [text_part("Sure."), {"type": "tool_use", "name": "raise", "input": {"to": 5}}]},
    ],
)
def test_a_call_is_read_outside_tool_calls_too(message):
    found = reading("tool", message)
    assert (found.action, len(found.calls)) == (RAISE, 1)


@pytest.mark.parametrize(
    ("mode", "text"), [("json", says("fold")), ("number", "1"), ("tool", "Sure, let me")]
)
@pytest.mark.parametrize(
    ("more", "finish", "reason"),
    [
        ({}, "content_filter", "content filter"),
        ({}, "refusal", "refusal"),
        ({}, "malformed_call", "rejected the model's tool call"),
        ({"refusal": "I cannot."}, "stop", "the model refused: I cannot."),
    ],
)
def test_a_reply_that_was_stopped_or_rejected_has_no_action_in_any_mode(mode, text, more, finish, reason):
    found = reading(mode, {"content": text, **more}, finish)
    assert (found.outcome, found.action, reason in found.reason) == ("unreadable", None, True)
    assert reading(mode, {"content": text, "refusal": None}).outcome == "legal"


def test_a_users_parser_is_not_asked_about_a_rejected_call():
    parsing = arm().with_functions(reply=lambda asked: {"action": FOLD})
    assert read(parsing, position(), Reply({"content": "fold"}, "malformed_call"), 0).outcome == "unreadable"


@pytest.mark.parametrize("message", [calls("fold", {}), calls("raise", {}), calls("raise", {"to": 5})])
def test_a_call_that_ran_out_of_tokens_is_truncated_even_if_its_arguments_parse(message):
    assert reading("tool", message, "length").outcome == "truncated"


@pytest.mark.parametrize(
    "text",
    [
        "Answer: 1\nWait.\nAnswer: 2",
        "Option 1. Wait, 2 is better.",
        "1\n\n**Final answer: 2**, as it is cheap.",
        "1. Hm. On reflection I choose option 2 because it is cheap.",
        "1. So $\\boxed{2}$ it is.",
        "1, and 2",
        "Option 1 or option 2",
        "1 oder 2",
        "1、2",
        "1. **Analyse the hand:** it is fair, so the answer is 2",
        "1. **Pot odds:** they are fair, so",
        "1. First, look at the hand",
        "1. Raise to 5",
        "Option 1: call",
        "3 Karten sind raus, also wähle ich 2",
        "3 Karten sind raus, also gehe ich mit.",
        "3 карты вышли, поэтому я выбираю 2",
        "3 张牌已出，所以我选2。",
        "3 बाहर हैं, इसलिए मैं 2 चुनता हूँ",
        "1\n等等，答案是2",
        "1\nWarte.\nAntwort: 2",
    ],
)
def test_a_first_number_that_the_reply_casts_doubt_on_is_unreadable(text):
    assert reading("number", text).outcome == "unreadable"


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("1. **Fold:** the hand is weak.", FOLD),
        ("1. The hand is weak.", FOLD),
        ("1 Fold the hand", FOLD),
        ("3. Raise to 5", RAISE),
        ("2. Call. Option 1 gives up too much, and option 3 costs 5.", CALL),
        ("2. Fold would waste a good hand.", CALL),
        ("Option 2: it is safer than option 3.", CALL),
        ("2 - otherwise my stack drops to 1.", CALL),
        ("2. I would not pick 1, and I hold 2, 3.", CALL),
        ("Answer: 2\nWait, is it right? Yes.\nAnswer: 2", CALL),
        ("2. 跟注，对方报了4个3。", CALL),
        ("2. Mitgehen, denn 3 Karten sind raus.", CALL),
    ],
)
def test_a_reason_may_mention_other_numbers_and_options(text, action):
    assert reading("number", text).action == action


def test_a_moves_number_in_a_game_is_not_an_options_number():
    moves = [{"action": {"type": "move", "move": move}} for move in ("a3", "d4", "e4")]
    found = reading("number", "1. e4", options=moves)
    assert found.reason == "the reply gives the number 1, but 'e4' is another option"
    assert reading("number", "3. e4", options=moves).action == moves[2]["action"]


def test_null_leaves_an_optional_argument_out_but_not_a_required_one():
    for found in (
        reading("tool", calls("raise", {"to": 5, "note": None})),
        reading("json", says("raise", to=5, note=None)),
    ):
        assert (found.outcome, found.action, found.off_contract) == ("legal", RAISE, False)
    assert reading("tool", calls("raise", {"to": None})).outcome == "illegal"


def test_without_options_null_leaves_out_an_optional_argument_at_any_depth():
    chip = {"properties": {"colour": {"type": "string"}}}
    properties = {"to": {"type": "integer"}, "note": {"type": "string"}, "chips": {"items": chip}}
    keys = {
        "options": None,
        "contract": {"raise": {"parameters": {"properties": properties, "required": ["to"]}}},
    }
    found = reading("tool", calls("raise", {"to": 5, "note": None, "chips": [{"colour": None}]}), **keys)
    assert (found.outcome, found.action) == ("legal", RAISE | {"chips": [{}]})
    for arguments in ({"to": None}, {"to": 5, "chips": [None], "note": 1}):
        assert reading("tool", calls("raise", arguments), **keys).outcome == "illegal"


@pytest.mark.parametrize(
    ("mode", "said", "outcome", "action"),
    [
        ("tool", Say("No."), "legal", "respond"),
        ("tool", Say(HERMES), "unreadable", ""),
        ("tool", Say("Sure, let me", finish="content_filter"), "unreadable", ""),
        ("tool", Say("Sure, let me", finish="tool_calls"), "unreadable", ""),
        ("tool", Say(tool="fold", finish="length"), "truncated", ""),
        ("tool", Say(tool="raise", arguments={"to": 5, "note": None}), "legal", "raise"),
        ("json", Say(f"One idea is {says('fold')} but wait, the", finish="length"), "truncated", ""),
        ("json", Say(f"[THINK]{DRAFT}[/THINK]{says('call')}"), "legal", "call"),
        ("number", Say("Answer: 1\nWait.\nAnswer: 2"), "unreadable", ""),
    ],
)
@pytest.mark.slow
def test_a_run_reads_a_servers_reply_the_same_way(tabia, tmp_path, mode, said, outcome, action):
    options = [*OPTIONS, {"action": {"type": "respond"}}]
    positions = [{"id": "p", "label": "target", "state": {}, "options": options}]
    write(tmp_path / "suite.yaml", {"watch": FOLD, "positions": positions})
    write(tmp_path / "a.yaml", {"user": "Go.", "contract": CONTRACT, "reply": MODES[mode]})
    with Provider(said) as provider:
        keys = {"models": [provider.model()], "samples": 1, "sampling": {"max_tokens": 50}}
        tabia("run", write(tmp_path / "e.yaml", {"positions": ["suite.yaml"], "arms": ["a.yaml"], **keys}))
    with (tmp_path / "reports/e/samples.csv").open(encoding="utf-8") as table:
        assert [(row["outcome"], row["action"]) for row in csv.DictReader(table)] == [(outcome, action)]
