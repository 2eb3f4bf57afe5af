"""What the page is given, apart from how a browser draws it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.studies import fill, folding, judged, says, study, write

from tabia import report_eval
from tabia.results.page.chat import differing, runs, shown_chat
from tabia.results.report.explorer import shown_gates

TEXTS = st.lists(st.sampled_from(["bid ", "true", "\n", "\r", " ", "开", "{", "word " * 95])).map("".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_a_diff_holds_both_texts_whole(before, after):
    found = runs(before, after)
    sides = ["".join(text for tag, text in found if tag != other) for other in ("ins", "del")]
    assert sides == [before, after]


def test_prompts_that_differ_only_in_an_earlier_call_differ():
    def chat(name):
        call = {"id": "1", "function": {"name": name, "arguments": '{"id": 7}'}}
        return shown_chat([{"role": "assistant", "tool_calls": [call]}])

    assert list(differing(chat("cancel"), chat("refund"))) == [
        ("assistant", "calls: cancel\nid: 7", "calls: refund\nid: 7")
    ]


@pytest.mark.parametrize(
    "message",
    [{"tool_calls": "x"}, {"tool_calls": [{"function": {"arguments": "x"}}]}, {"content": {"x": 1}}],
)
def test_a_malformed_message_is_shown_as_it_came(message):
    [shown] = shown_chat([message])
    assert any(
        "x" in text for _, text in (*shown.rest, *(part for call in shown.calls for part in call.arguments))
    )


def test_a_position_is_a_link_only_where_the_reason_lists_it(tmp_path):
    path = study(tmp_path, targets=2, gates=[{"arm": "b", "label": "target", "max": 0.1}])
    suite = tmp_path / "suite.yaml"
    suite.write_text(
        re.sub(r"id: t([01])", lambda found: f"id: {('target', 'most')[int(found[1])]}", suite.read_text())
    )
    [gate] = shown_gates(judged(path, folding(a=0, b=8)))
    assert [words for words, keys in gate.reason if keys] == ["target", "most"]
    assert "".join(words for words, _ in gate.reason) == gate.row.reason


def test_a_policy_that_every_prompt_shares_is_in_the_page_once(tmp_path):
    path = study(tmp_path, arms=("a",), samples=1)
    write(tmp_path / "a.yaml", {"system": "Never fold a pair.", "user": "{{ state | tojson }}"})
    fill(path, lambda cell, index: says("call"))
    assert report_eval(path, out=tmp_path / "out").page.read_text().count("Never fold a pair.") == 1
