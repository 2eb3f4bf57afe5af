"""Personal data in a log does not reach the study."""

import json
import sys
from pathlib import Path

import pytest
from stdnum import iban, luhn
from support.agents import calling
from support.desk import EVAL, POLICY, line_of, logged
from support.git import git
from support.logs import write_log
from support.wire import Say

from tabia import load_eval

KEY = "sk-proj-" + "a1B2" * 10
PRIVATE = {
    "e-mail address": "Jo.Doe+shop@mail.example.org",
    "phone number": "+44 20 7946 0958",
    "card number": "4111 1111 1111 1111",
    "bank account": "DE89 3704 0044 0532 0130 00",
    "secret": KEY,
}


@pytest.fixture
def study_of(tabia):
    def make(lines, *flags):
        done = tabia(
            "init", "study", "--logs", write_log(Path("log.jsonl"), lines), "--from", "calls", *flags
        )
        assert done.code == 0, done
        return done.out, "".join(path.read_text() for path in Path("study").rglob("*") if path.is_file())

    return make


def said():
    return load_eval(EVAL).suite.positions[0].messages[0]["content"].removeprefix("Ticket 3: ")


@pytest.mark.parametrize(("kind", "value"), PRIVATE.items())
def test_each_kind_is_replaced_and_counted(study_of, kind, value):
    out, files = study_of([logged(3, text=f"Ticket 3: {value}")])
    assert f"Replaced 1 {kind}" in out and "Names" in out
    assert value not in files and value.replace(" ", "")[-8:] not in files.replace(" ", "")
    checks = {"card number": lambda text: luhn.is_valid(text.replace(" ", "")), "bank account": iban.is_valid}
    assert checks.get(kind, bool)(said()) and (kind == "e-mail address" or len(said()) == len(value))


@pytest.mark.parametrize(
    "text",
    [
        "order 1234567890123456 of 2026-03-01 10:15:00",
        "flight HAT170 costs 1,250.00, and version 1.2.3 is out",
        "ids 7334 9921 and credit_card_4421486",
        "@shop, see task-management-and-planning-guide",
    ],
)
def test_what_is_not_personal_stays(study_of, text):
    assert "Found no personal data" in study_of([logged(3, text=f"Ticket 3: {text}")])[0] and said() == text


def test_a_stand_in_agrees_across_messages_arguments_and_results(study_of):
    request = logged(3, text="Ticket 3: I am al@one.org, not bo@two.org. Card 4111-1111-1111-1111.")[
        "request"
    ]
    result = json.dumps({"note": "Write to\nal@one.org", "card": 4111111111111111})
    later = [
        calling(("find", {"q": "AL@one.org"})),
        {"role": "tool", "tool_call_id": "call_0", "content": result},
    ]
    line = line_of(
        request | {"messages": request["messages"] + later},
        lambda body: Say(None, "find", {"q": "bo@two.org"}),
    )
    study_of([line])
    [position] = load_eval(EVAL).suite.positions
    asked, call, answer = position.messages
    assert "person1@example.com, not person2@example.com" in asked["content"]
    assert json.loads(call["tool_calls"][0]["function"]["arguments"]) == {"q": "person1@example.com"}
    card = int(asked["content"][-20:-1].replace("-", ""))
    assert json.loads(answer["content"]) == {"note": "Write to\nperson1@example.com", "card": card}
    assert position.recorded[0]["q"] == "person2@example.com" and card != 4111111111111111


def test_a_prompts_fixed_text_keeps_its_address_and_loses_its_secret_and_its_slots_lose_both(study_of):
    prompts = [
        f"{POLICY}Write to help@shop.org with {KEY}.\nYou serve user{n}@mail.org now." for n in range(8)
    ]
    _, files = study_of([logged(*one) for one in enumerate(prompts)])
    assert "help@shop.org" in Path("study/system.md").read_text()
    assert KEY not in files and "@mail.org" not in files


def test_a_command_adds_rules_and_a_flag_turns_it_all_off(study_of, tabia):
    Path("names.py").write_text(
        "import sys\nfor line in sys.stdin:\n    print(line.replace('Joanna', 'Someone'), end='', flush=True)\n"
    )
    lines = [logged(3, text="Ticket 3: Joanna, jo@mail.org")]
    study_of(lines, "--scrub", f"{sys.executable} names.py")
    assert said() == "Someone, person1@example.com"
    for flags, kept in (((), False), (("--no-scrub",), True)):
        assert tabia("extract", "log.jsonl", "--from", "calls", "--out", f"{kept}.yaml", *flags).code == 0
        assert ("jo@mail.org" in Path(f"{kept}.yaml").read_text()) == kept


def test_extract_writes_no_secret_that_a_tool_has_and_no_address_that_names_a_match(tabia):
    def line(number):
        tools = [{"type": "function", "function": {"name": f"find_{number}", "description": f"Use {KEY}."}}]
        messages = [{"role": "user", "content": f"Ticket {number}"}]
        return {"match": "joanna@mail.org", "messages": messages, "tools": tools, "action": "respond"}

    assert tabia("extract", write_log(Path("log.jsonl"), map(line, (1, 2))), "--out", "suite.yaml").code == 0
    suite, tools = Path("suite.yaml").read_text(), Path("suite.tools.json").read_text()
    assert "Use sk-" in suite and "Use sk-" in tools and KEY not in suite + tools
    assert "id: person1-example-com-line-1" in suite and "joanna" not in suite


def test_add_replaces_it_too_and_git_ignores_the_replies(desk):
    desk.init()
    log = write_log(Path("new.jsonl"), [logged(31, text="Ticket 31: jo@mail.org")])
    assert "Replaced 1 e-mail address" in desk.tabia("add", EVAL, log, "--from", "calls").out
    assert "jo@mail.org" not in Path("study/suite.yaml").read_text()
    desk.when("Be firm.", lambda body, usual: None)
    desk.run()
    assert "reports" not in git(Path(), "status", "--short", "--untracked-files=all")
