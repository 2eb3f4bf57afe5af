"""A logged reply is read as `run` would read it, and a log reads the same however it was saved."""

import json

import pytest
import yaml
from support.logs import TOOLS, calling, ticket, user, write_log
from support.studies import says

from tabia.errors import TabiaError
from tabia.logs import read_logs

FENCED = f"Here it is:\n```json\n{says('fold')}\n```"


def exchange(message, **choice):
    return {
        "request": {"messages": user("Hi"), "tools": TOOLS},
        "response": {"choices": [{"message": message} | choice]},
    }


def recorded(path):
    return [position["hidden"]["recorded"] for position in yaml.safe_load(path.read_text())["positions"]]


@pytest.mark.parametrize(
    "reply", [FENCED, {"role": "assistant", "content": FENCED}, json.loads(says("fold"))]
)
def test_extract_and_audit_see_the_action_that_run_would(tabia, tmp_path, reply):
    log = write_log(tmp_path / "log.jsonl", [{"messages": user("Go."), "reply": reply}])
    assert tabia("extract", log, "--out", "suite.yaml").code == 0
    assert recorded(tmp_path / "suite.yaml")[0]["action"] == {"type": "fold"}
    assert [share["action"] for share in json.loads(tabia("audit", log, "--json").out)["actions"]] == ["fold"]


@pytest.mark.parametrize(
    "line",
    [
        {"reply": FENCED, "action": None},
        {"reply": FENCED, "finish_reason": "length"},
        {"reply": "One moment.", "tools": TOOLS},
    ],
)
def test_no_action_is_made_up_for_a_line_that_leaves_it_in_doubt(tmp_path, line):
    [decision] = read_logs(write_log(tmp_path / "log.jsonl", [line]), "decisions")
    assert (decision.reply, decision.action) == (line["reply"], None)


@pytest.mark.parametrize(
    "line",
    [
        exchange({"content": "Sure, let me"}, finish_reason="length"),
        exchange({"content": "Sure, let me"}, finish_reason="content_filter"),
        exchange({"content": "Sure, let me"}, finish_reason="tool_calls"),
        exchange(
            {"content": "Sure, let me"}, finish_reason="stop", native_finish_reason="MALFORMED_FUNCTION_CALL"
        ),
        exchange({"content": "Sure, let me"}, error={"code": 502}),
        exchange({"content": "Sure, let me", "refusal": "I cannot."}),
        exchange(calling("refund", "{}"), finish_reason="length"),
    ],
)
def test_a_logged_reply_that_did_not_finish_has_no_action(tmp_path, line):
    [decision] = read_logs(write_log(tmp_path / "log.jsonl", [line]), "openai")
    assert (decision.action, bool(decision.unreadable)) == (None, True)


def test_extract_says_that_the_logged_server_was_not_parsing_calls(tabia, tmp_path):
    log = write_log(tmp_path / "log.jsonl", [exchange({"content": 'refund{"amount": 5}'})])
    result = tabia("extract", log, "--from", "openai", "--out", "suite.yaml")
    assert "in 1 logged reply, as at log.jsonl:1: the reply has a tool call written as text" in result.err
    assert recorded(tmp_path / "suite.yaml") == [{"reply": 'refund{"amount": 5}'}]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_log_saved_as_one_array_reads_as_its_lines_do(tmp_path, indent):
    lines = [ticket(1, 5), ticket(2, 40)]
    clean = list(read_logs(write_log(tmp_path / "log.json", lines), "decisions"))
    (tmp_path / "log.json").write_text(json.dumps(lines, indent=indent))
    assert list(read_logs(tmp_path / "log.json", "decisions")) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"action": "a"},\n\n{"action": 2}]', "log.json: item 2: action: should be"),
        ('[{"action": "a"}, 1]', "log.json: item 2: this is not an object"),
        ('[\n{"action": "a"},\n{"act', "log.json:3: not valid JSON"),
    ],
)
def test_a_fault_in_an_array_is_placed(tmp_path, text, message):
    (tmp_path / "log.json").write_text(text)
    with pytest.raises(TabiaError, match=message):
        list(read_logs(tmp_path / "log.json", "decisions"))


def test_an_accent_typed_as_its_own_character_is_the_same_action(tabia, tmp_path):
    def rate(second):
        rows = "".join(f"m,a,p,target,{action}\n" for action in (second, "cède", "suit", "suit"))
        (tmp_path / "t.csv").write_text(f"model,arm,position,label,action\n{rows}", encoding="utf-8")
        assert tabia("analyze", "t.csv", "--watch", "cède", "--out", "out").code == 0
        return json.loads((tmp_path / "out/report.json").read_text())["rates"][0]["rate"]

    assert rate("ce\u0300de") == rate("cède") == 0.5
