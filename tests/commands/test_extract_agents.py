"""What `tabia extract` does for agents: labels by position, tools' results, and what positions share."""

import json
import sys
from pathlib import Path

import pytest
from support.agents import TOOLS, calling
from support.logs import write_log

from tabia.files.positions import load_suite

POLICY = "Cancel a reservation only if it was made in the last 24 hours. " * 3


def conversation(user, hours, **keys):
    """A lookup, a cancellation and words; then a second turn, with a lookup of its own."""

    def step(name, arguments, result):
        return [calling((name, arguments)), {"role": "tool", "tool_call_id": "call_0", "content": result}]

    messages = [
        {"role": "system", "content": POLICY},
        {"role": "user", "content": f"I am {user}. Cancel my flight."},
        *step("get_user", {"user_id": user}, json.dumps({"hours": hours})),
        *step("cancel", {"reservation_id": user.upper()}, "Cancelled."),
        {"role": "assistant", "content": "Done."},
        {"role": "user", "content": "Is it gone?"},
        *step("get_user", {"user_id": user}, "No flights."),
    ]
    return {"messages": messages, "tools": TOOLS, **keys}


@pytest.fixture
def extract(tabia):
    def run(*flags, lines=None):
        write_log(Path("log.jsonl"), lines or [conversation("ann", 3), conversation("bob", 90)])
        result = tabia("extract", "log.jsonl", "--from", "conversations", "--out", "suite.yaml", *flags)
        suite = load_suite([Path("suite.yaml")]).positions if result.code == 0 else ()
        return result, {position.id: position for position in suite}

    return run


def labeller(body):
    loop = "import json, sys\nfor line in sys.stdin:\n    d = json.loads(line)\n"
    Path("label.py").write_text(f"{loop}    print(json.dumps({body}), flush=True)\n")
    return "--labeller", f"{sys.executable} label.py"


def test_expressions_see_the_turn_and_the_json_of_a_tools_result(extract):
    hours = "turn == 2 and (messages[-1].content | fromjson).hours"
    _, suite = extract("--target", f"{hours} > 24", "--control", f"{hours} <= 24", "--watch", "cancel")
    assert {id: one.label for id, one in suite.items()} == {
        "log-1-turn-2": "control",
        "log-2-turn-2": "target",
    }


def test_a_labeller_gives_each_position_its_own_label_and_watch(extract):
    answer = '{"label": "target", "watch": d["action"], "hidden": {"at": d["turn"]}, "tags": ["late cancel"]}'
    result, suite = extract(*labeller(f'{answer} if d["action"]["type"] == "cancel" else None'))
    assert [(one.label, one.watch, one.hidden["at"], one.tags) for one in suite.values()] == [
        ("target", ({"type": "cancel", "reservation_id": id},), 2, ("late-cancel",)) for id in ("ANN", "BOB")
    ]
    assert "6 that the labeller passed over" in result.out


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('{"lable": "target"}', "log.jsonl:1: the labeller"),
        ("1 / 0", "ZeroDivisionError"),
        ('{"label": "target"}', "has no `watch` of its own"),
    ],
)
def test_a_labeller_that_goes_wrong_stops_it_and_nothing_is_written(extract, body, message):
    result, _ = extract(*labeller(body))
    assert result.code == 2 and message in result.err and not Path("suite.yaml").exists()


def test_a_lines_own_label_and_watch_are_used(extract):
    _, suite = extract(lines=[conversation("ann", 3, label="Target", watch="cancel"), conversation("bob", 3)])
    assert (suite["log-1-turn-1"].label, suite["log-1-turn-1"].watch) == ("target", ({"type": "cancel"},))
    assert (suite["log-2-turn-1"].label, suite["log-2-turn-1"].watch) == ("unlabelled", ())


def test_results_come_from_the_same_turn_of_the_same_conversation(extract):
    _, suite = extract()
    assert {
        id: [one.result for one in position.results] for id, position in suite.items() if "log-2" in id
    } == {
        **{f"log-2-turn-{turn}": ['{"hours": 90}', "Cancelled."] for turn in (1, 2, 3)},
        "log-2-turn-4": ["No flights."],
    }


def test_a_shared_policy_is_written_once_and_stays_so_when_more_is_added(extract):
    extract()
    _, suite = extract("--append", lines=[conversation("cat", 5)])
    assert Path("suite.yaml").read_text().count("Cancel a reservation only") == 3
    assert [position.messages[0]["content"] for position in suite.values()] == [POLICY] * 12


def test_a_file_of_tools_serves_a_log_that_names_none_and_no_other(extract):
    Path("tools.json").write_text(json.dumps(TOOLS))
    assert "leave --tools out" in extract("--tools", "tools.json")[0].err
    extract("--tools", "tools.json", lines=[conversation("ann", 3, tools=None)])
    assert json.loads(Path("suite.tools.json").read_text()) == TOOLS
