import copy
import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.logs import TOOLS, calling, ticket, user, write_log

from tabia import audit_logs, extract_positions
from tabia.actions import Option
from tabia.errors import TabiaError
from tabia.files.arms import load_arm
from tabia.files.positions import load_suite
from tabia.logs import Decision, read_logs


@pytest.fixture
def read(tmp_path):
    return lambda format, *lines: list(read_logs(write_log(tmp_path / "log.jsonl", lines), format))


def test_a_line_of_a_decision_log_is_read_with_its_short_forms(read):
    line = {
        "match": 17,
        "time": 1700000000,
        "state": {"pot": 3},
        "options": ["fold", {"type": "call"}, {"action": "raise", "name": "Raise", "button": 3}],
        "reply": {"belief": "é"},
        "action": "fold",
        "cost_usd": 0,
        "players": 2,
    }
    assert read("decisions", line) == [
        Decision(
            source={"file": "log.jsonl", "line": 1, "match": "17"},
            match="17",
            time="1700000000",
            state={"pot": 3},
            options=[
                Option(action={"type": "fold"}),
                Option(action={"type": "call"}),
                Option(action={"type": "raise"}, name="Raise"),
            ],
            reply='{"belief": "é"}',
            action={"type": "fold"},
            cost_usd=0,
        )
    ]


def test_executed_null_says_that_nothing_was_and_no_executed_says_nothing(read):
    assert [d.executed for d in read("decisions", {"action": "a", "executed": None}, {"action": "a"})] == [
        {},
        None,
    ]


@pytest.mark.parametrize(
    ("message", "tools", "action"),
    [
        (
            calling("refund", '{"amount": 5, "type": "full"}'),
            TOOLS,
            {"type": "refund", "amount": 5, "type_": "full"},
        ),
        (calling("refund", ""), TOOLS, {"type": "refund"}),
        (calling("refund", '{"amount": '), TOOLS, None),
        (
            {"tool_calls": calling("a", "{}")["tool_calls"] + calling("b", "{}")["tool_calls"]},
            TOOLS,
            {"type": "a"},
        ),
        ({"content": "No."}, TOOLS, {"type": "respond"}),
        ({"content": "No."}, None, {"type": "respond"}),
        ({"content": '{"action": {"type": "fold"}}'}, None, {"type": "fold"}),
    ],
)
def test_the_action_of_a_chat_completion_is_the_one_that_it_names(read, message, tools, action):
    line = {
        "request": {"messages": user("Hi"), "tools": tools},
        "response": {"choices": [{"message": message}]},
    }
    (decision,) = read("openai", line)
    assert (decision.messages, decision.tools, decision.action) == (user("Hi"), tools, action)


ANSWER = {"role": "assistant", "content": "No."}
RESPONSE = {"choices": [{"message": ANSWER}]}


@pytest.mark.parametrize(
    "line",
    [
        {"request": {"body": {"messages": user("Hi")}}, "response": {"status_code": 200, "body": RESPONSE}},
        {"messages": user("Hi"), "response": RESPONSE},
        {"messages": [*user("Hi"), ANSWER]},
    ],
)
def test_the_usual_layouts_of_an_exchange_read_alike(read, line):
    (decision,) = read("openai", line)
    assert (decision.messages, decision.reply, decision.cost_usd) == (user("Hi"), "No.", None)


def test_a_failed_exchange_keeps_its_prompt_and_the_harnesss_keys(read):
    line = {"request": {"messages": user("Hi"), "model": "house"}, "response": {"error": {}}, "match": "m1"}
    (decision,) = read("openai", line)
    assert (decision.messages, decision.reply, decision.player, decision.match) == (
        user("Hi"),
        None,
        "house",
        "m1",
    )


def test_a_log_reads_the_same_gzipped_or_with_a_mark_blank_lines_and_crlf(tmp_path, read):
    clean = [decision.state for decision in read("decisions", ticket(1, 5), ticket(2, 6))]
    content = b"\xef\xbb\xbf" + (tmp_path / "log.jsonl").read_bytes().replace(b"\n", b"\r\n \r\n")
    for name, written in {"a.jsonl": content, "a.jsonl.gz": gzip.compress(content)}.items():
        (tmp_path / name).write_bytes(written)
        assert [decision.state for decision in read_logs(tmp_path / name, "decisions")] == clean


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"state": {"a', "not valid JSON (Unterminated string starting at column 12)"),
        (b"1", "this is not an object"),
        (b'[{"action": "a"}]', "this is not JSON Lines; check --from, or convert it with `jq -c '.[]'`"),
        (b'{"reply": "\xe9"}', "this is not UTF-8 text"),
        (b'{"a":' * 100_000, "the data is nested too deeply"),
        (b'{"state": [1]}', "state: should be a mapping, but is [1]"),
        (b'{"action": 2}', "action: should be a mapping, but is 2"),
        (b'{"cost_usd": -1}', "cost_usd: should be greater than or equal to 0, but is -1"),
        (b'{"messages": [{"content": "Hi"}]}', "messages[0]: a message needs a role"),
        (b'{"state": {}, "Action": "fold"}', "unknown key 'Action'; did you mean 'action'?"),
        (b'{"request": {}}', "a decision has at least one of state, messages,"),
    ],
    ids=range(11),
)
def test_a_bad_line_is_named_with_its_fault(tabia, tmp_path, line, message):
    (tmp_path / "log.jsonl").write_bytes(b'{"state": {"a": 1}}\n\n' + line)
    result = tabia("extract", "log.jsonl", "--out", "suite.yaml")
    assert (result.code, (tmp_path / "suite.yaml").exists()) == (2, False)
    assert result.err.startswith(f"log.jsonl:3: {message}")


def test_damaged_gzip_is_an_error(tmp_path):
    (tmp_path / "log.gz").write_bytes(gzip.compress(b'{"action": "a"}\n')[:-9])
    with pytest.raises(TabiaError, match="the gzip data is damaged or cut short"):
        list(read_logs(tmp_path / "log.gz", "decisions"))


@pytest.mark.parametrize(("name", "moves"), [("connect-four", 20), ("chess", 50)])
def test_an_empty_arm_replays_each_real_game_arena_prompt_byte_for_byte(real_data, tmp_path, name, moves):
    log = real_data / "game-arena" / f"{name}.json"
    assert extract_positions(log, "game-arena", out=tmp_path / "suite.yaml").written == {"unlabelled": moves}
    (tmp_path / "empty.yaml").write_text("format: 1")
    arm, steps = load_arm(tmp_path / "empty.yaml"), json.loads(log.read_text())["steps"]
    for position in load_suite([tmp_path / "suite.yaml"]).positions:
        action = steps[position.source["turn"]][position.source["seat"]]["action"]
        if name == "chess":
            logged = user(action["call_details"][0]["prompt"])
        else:
            logged = json.loads(action["generate_returns"][0])["request_for_logging"]["messages"]
        assert json.dumps(arm.render(position).body) == json.dumps({"messages": logged})


CALLS = [{"prompt": "Move.", "response": "9"}, {"prompt": "Again.", "response": "1"}]
SEEN = {"observationString": '{"board": "."}', "legalActions": [0, 1], "legalActionStrings": ["x0", "x1"]}
REPLAY = {
    "info": {"TeamNames": ["house", "other"], "EpisodeId": 7},
    "rewards": [1, -1],
    "steps": [
        [{"action": {"submission": -1}, "observation": SEEN}, {"action": None}],
        [
            {"action": {"submission": 1, "call_details": CALLS}, "info": {"actionApplied": 0}},
            {"action": {"submission": None}},
        ],
    ],
}


def test_a_game_arena_move_answers_the_observation_before_it(read):
    (decision,) = read("game-arena", REPLAY)
    assert (decision.state, decision.messages, decision.reply) == ({"board": "."}, user("Move."), "1")
    assert (decision.action["move"], decision.executed["move"], decision.attempts) == ("x1", "x0", 2)
    assert ([o.name for o in decision.options], decision.player, decision.hidden) == (
        ["x0", "x1"],
        "house",
        {"reward": 1, "first_attempt": {"player": "house", "refused": True, "reply": "9"}},
    )


SAMPLES = {
    "decisions": ticket(
        1,
        5,
        options=["respond", {"action": "refund"}],
        reply=calling("refund", "{}"),
        executed="respond",
        tools=TOOLS,
    )
    | {"cost_usd": 0.1, "tags": ["a"], "source": {"turn": 1}, "hidden": {"answer": {"type": "refund"}}},
    "openai": {
        "request": {"messages": [*user("Hi"), calling("a", "{}")], "tools": TOOLS},
        "response": RESPONSE,
    },
    "game-arena": REPLAY,
    "kai": {
        "events": [
            {"type": "peek", "actor": "B"},
            {"type": "bid", "actor": "A", "count": 2, "face": 5},
            {"type": "challenge", "actor": "B"},
            {"type": "reveal", "dice": {"A": [5], "B": [1]}, "actual": 2, "loser": "B"},
        ]
    },
}
ODD = [None, True, -1, 1e308, 10**400, "", "\ud800\x00", "{", [], [None], [[]], {}, {"type": []}, {"role": 1}]


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


@pytest.mark.parametrize("format", SAMPLES)
@settings(max_examples=80)
@given(data=st.data())
def test_any_value_in_any_place_gives_a_loadable_suite_or_a_clear_error(tmp_path_factory, format, data):
    folder, line = tmp_path_factory.mktemp("odd"), copy.deepcopy(SAMPLES[format])
    *path, last = data.draw(st.sampled_from(list(places(line))[1:]))
    parent = line
    for key in path:
        parent = parent[key]
    parent[last] = data.draw(st.sampled_from(ODD))
    log = write_log(folder / "log.json", [line])
    with suppress(TabiaError):
        assert audit_logs(log, format).decisions == 1
    try:
        result = extract_positions(log, format, out=folder / "suite.yaml")
    except TabiaError as error:
        assert str(error) and not (folder / "suite.yaml").exists()
    else:
        assert len(load_suite([folder / "suite.yaml"]).positions) == result.written["unlabelled"] == 1
