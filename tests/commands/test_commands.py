"""Arms that run the user's own code."""

import asyncio
import sys

import pytest
from support.provider import Provider
from support.studies import arm, fill, position, row, says, study, write

from tabia import TabiaError, load_eval, report_eval, run_eval
from tabia.files.arms import load_arm, started
from tabia.models.protocol import Reply
from tabia.replies.reading import read

REQUEST = "print(json.dumps({'messages': [{'role': 'user', 'content': %s}]}), flush=True)"


def command(body, **keys):
    code = f"import json, os, sys, time\nfor line in sys.stdin:\n  {body}"
    return {"command": [sys.executable, "-S", "-c", code], **keys}


def test_a_builder_is_started_once_and_never_sees_what_is_hidden():
    built = arm(user=None, render=command(REQUEST % "f'{os.getpid()} {sorted(json.loads(line))}'"))
    with started([built]):
        first, second = (built.render(position(state={"n": n}, hidden={"secret": 1})).text for n in range(2))
    assert first == second
    assert first.endswith("['facts', 'messages', 'options', 'state']")


def test_a_command_runs_in_the_folder_of_the_nearest_arm_that_names_one(tmp_path):
    write(tmp_path / "pr" / "agent.yaml", {"render": command(REQUEST % "os.getcwd()")})
    (tmp_path / "main").mkdir()
    for keys, folder in [({}, "pr"), ({"cwd": "main"}, "main"), ({"render": {"cwd": "main"}}, "main")]:
        child = load_arm(write(tmp_path / "child.yaml", {"extends": "pr/agent.yaml", **keys}))
        with started([child]):
            assert child.render(position()).text == str(tmp_path / folder)


@pytest.mark.parametrize(
    ("render", "message"),
    [
        (command("1 / 0"), "ZeroDivisionError"),
        (command("sys.exit(0)"), "exited with status 0"),
        (
            command("print('stuck', file=sys.stderr, flush=True); time.sleep(60)", timeout=1),
            "no answer in 1 s",
        ),
        (command("print('loading', flush=True)"), "printed 'loading', not a line of JSON"),
        (
            command("print('{\"mesages\": []}', flush=True)"),
            "unknown key 'mesages'; did you mean 'messages'?",
        ),
        (command(f"{REQUEST % 1}; {REQUEST % 2}"), "printed more lines than it was asked for"),
        ({"command": ["no-such-program"]}, "cannot start: No such file or directory: no-such-program"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_builders_failure_is_an_error_with_its_standard_error(render, message):
    built = arm(user=None, render=render)
    with pytest.raises(TabiaError) as caught, started([built]):
        built.render(position())
    assert message in str(caught.value)


def test_a_failed_command_exits_2_if_nothing_was_sent_and_else_4(tabia, tmp_path):
    with Provider(says("call")) as provider:
        study(tmp_path, targets=2, arms="a", models=[provider.model()], samples=1)
        write(tmp_path / "a.yaml", {"render": command("1 / 0")})
        assert (tabia("run", "eval.yaml").code, len(provider.calls)) == (2, 0)
        write(tmp_path / "a.yaml", {"user": "{{ state.id }}", "reply": command("1 / 0")})
        result = tabia("run", "eval.yaml")
        assert (result.code, len(provider.calls)) == (4, 2)
        assert "ZeroDivisionError" in result.err
        assert not (tmp_path / "reports/eval/report.json").exists()
        assert (tabia("run", "eval.yaml").code, len(provider.calls)) == (2, 2)


def parsed(answer, finish="stop"):
    return read(
        arm().with_functions(reply=lambda question: answer), position(), Reply({"content": "x"}, finish), 0
    )


def test_a_parsers_answer_is_held_against_the_options():
    good = parsed({"action": {"type": "call"}, "trace": "why"})
    assert (good.outcome, good.trace) == ("legal", "why")
    assert parsed({"action": {"type": "dance"}}).outcome == "illegal"
    assert (parsed(None).outcome, parsed(None).reason) == ("unreadable", "the parser found no action")
    assert parsed({"action": None}, "length").outcome == "truncated"


@pytest.mark.parametrize(
    "answer", ["fold", {"type": "fold"}, {"action": "fold"}, {"action": {}}, {}, object()]
)
def test_a_parsers_nonsense_is_never_the_models_behaviour(answer):
    with pytest.raises(TabiaError, match="the reply function"):
        parsed(answer)


def test_a_builders_tools_are_the_contract_where_tabia_reads_the_calls():
    tool = {
        "type": "function",
        "function": {"name": "pay", "parameters": {"type": "object", "required": ["usd"]}},
    }
    request = {"messages": [{"role": "user", "content": "Go."}], "tools": [tool]}
    built = arm(user=None, reply={"mode": "tool"}).with_functions(render=lambda view: request)

    def outcome(arguments):
        reply = Reply({"tool_calls": [{"function": {"name": "pay", "arguments": arguments}}]})
        return read(built, position(options=None), reply, 0).outcome

    assert built.render(position(options=None)).body == request
    assert (outcome('{"usd": 1}'), outcome("{}")) == ("legal", "illegal")


def test_a_changed_parser_function_is_judged_on_the_ledger(tmp_path):
    path = study(tmp_path, arms=["a", {"name": "b", "file": "a.yaml"}])
    fill(path, lambda cell, index: says("call"))
    eval = load_eval(path)
    timid = eval.arm("b").with_functions(
        reply=lambda question: {"action": question["position"]["options"][0]["action"]}
    )
    report = report_eval(eval.with_arms(timid), out=tmp_path / "out")
    assert row(report.changes, model="m").change == 1
    assert row(report.changes, model="m", measure="illegal").suite_ci == (0, 0)


def test_an_eval_runs_inside_a_notebooks_loop(tmp_path):
    path = study(tmp_path, targets=1)
    fill(path, lambda cell, index: says("call"))

    async def cell():
        return run_eval(path, out=tmp_path / "out")

    assert list(asyncio.run(cell()).samples["action"]) == ["call"] * 16
