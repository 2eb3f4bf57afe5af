"""`tabia init --logs`: the study that it writes, run against a loopback model."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from support.agents import TOOLS, calling
from support.logs import write_log
from support.provider import Provider
from support.wire import Say

from tabia import load_eval, run_eval
from tabia.models.protocol import Price, Prices
from tabia.suites.init.from_logs import FILES, study_from_logs

pytestmark = pytest.mark.usefixtures("no_plot")

POLICY = "Be kind.\n{{ This is no template. }}\n"


def chat(number, reply, system=POLICY, **keys):
    asked = [{"role": "system", "content": system}, {"role": "user", "content": f"Ticket {number}"}]
    return {"messages": [*asked, reply], "tools": TOOLS, **keys}


def words(text="Hello."):
    return {"role": "assistant", "content": text}


def cancels(number):
    return calling(("cancel", {"reservation_id": str(number)}))


def thinks(number):
    return calling(("think", {"thought": f"Idea {number}"}))


LOG = [chat(number, [words(), cancels(number), thinks(number)][number % 3]) for number in range(6)]


@pytest.fixture
def init(tabia):
    def run(lines=LOG, *flags):
        log = write_log(Path("log.jsonl"), lines)
        return tabia("init", "study", "--logs", log, "--from", "conversations", *flags)

    return run


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def serve(eval, provider):
    entry = json.dumps(provider.model(samples_per_request=128))
    eval.write_text(re.sub(r"(?m)^  - \{model: local.*", f"  - {entry}", eval.read_text()))


def test_both_arms_send_what_was_logged_and_only_the_agent_follows_the_files(init):
    result = init()
    assert sorted(path.name for path in Path("study").iterdir()) == sorted(FILES)
    assert "Next: tabia run study/eval.yaml" in result.out and "is not being right" in result.out

    def sent():
        eval = load_eval("study/eval.yaml")
        [position] = [one for one in eval.suite.positions if one.source["line"] == 1]
        return [(arm.render(position).messages, arm.render(position).tools) for arm in eval.arms]

    logged = LOG[0]["messages"][:2], TOOLS
    assert sent() == [logged, logged]
    Path("study/system.md").write_text("Be brief.")
    Path("study/tools.json").write_text(json.dumps(TOOLS[1:]))
    assert sent() == [logged, ([{"role": "system", "content": "Be brief."}, logged[0][1]], TOOLS[1:])]


def test_a_choice_has_replies_in_words_and_even_the_rarest_tool(init):
    log = [chat(n, cancels(n) if n % 10 else words()) for n in range(60)] + [chat(60, thinks(60))]
    assert "No position's logged reply calls get_user," in init(log, "--positions", "6").out
    kinds = sorted(one.recorded[0]["type"] for one in load_eval("study/eval.yaml").suite.positions)
    assert kinds == ["cancel", "cancel", "respond", "respond", "respond", "think"]


def test_what_one_prompt_and_one_list_of_tools_cannot_replay_is_left_out_and_counted(init):
    odd = [
        chat(7, words(), system="Old."),
        chat(8, calling(("cancel", {}))),
        chat(9, words(), tools=TOOLS[:1]),
    ]
    out = init([*odd, *LOG]).out
    assert "2 with another system prompt or other tools than most; 1 whose call does not fit" in out
    assert "Read 9 decisions, and wrote a study of 6 positions" in out
    assert Path("study/system.md").read_text() == POLICY


def test_a_prompt_that_the_agent_would_send_in_another_form_is_told(init):
    assert (
        "At 1 position the system prompt was logged in another form"
        in init([chat(0, words(), "A.\r\nB.")]).out
    )


def test_the_logs_own_labels_are_kept_and_share_the_positions(init):
    log = [chat(n, words(), label="target", watch="cancel") for n in range(4)] + LOG[4:]
    assert init(log, "--positions", "4").code == 0
    labels = sorted(one.label for one in load_eval("study/eval.yaml").suite.positions)
    assert labels == ["target", "target", "unlabelled", "unlabelled"]


def test_the_logged_model_is_tested_within_a_budget_of_twice_its_cost(init, monkeypatch):
    monkeypatch.setattr("tabia.models.backends.prices_of", lambda _: Prices(Price(input=0, output=100)))
    out = init([line | {"model": "openai/house"} for line in LOG]).out
    # 6 positions × 32 samples × half of 1,024 tokens × $100 a million
    assert "draws 192 samples from openai/house, for about $9.83" in out
    assert load_eval("study/eval.yaml").budget_usd == 20


def test_several_logs_may_follow_the_flag_as_a_shell_expands_them(tabia):
    logs = [write_log(Path(f"{at}.jsonl"), LOG[at : at + 3]) for at in (0, 3)]
    assert "study of 6 positions" in tabia("init", "s", "--logs", *logs, "--from", "conversations").out
    assert "name the study's folder first" in tabia("init", "--logs", *logs, "--from", "conversations").err
    assert "without --logs" in tabia("init", "t", *logs).err


def test_nothing_is_overwritten(init):
    Path("study").mkdir()
    Path("study/system.md").write_text("Mine.")
    assert "already has system.md" in init().err
    assert [path.read_text() for path in Path("study").iterdir()] == ["Mine."]


def test_a_log_with_no_tools_is_refused_with_the_way_out(init):
    result = init([line | {"tools": None} for line in LOG])
    assert result.code == 2 and "6 decisions for which the log names no tools" in result.err
    assert "--tools FILE" in result.err and not Path("study").exists()


def clerk(call):
    """It does as the log did, but never thinks the same thought, until its prompt tells it otherwise."""
    number = int(call.prompt.split()[-1])
    if "Garble" in call.prompt and number == 1:
        return '<tool_call>{"name": "cancel"}</tool_call>'
    if number % 3 == 1 and "cancel" in json.dumps(call.body["tools"]):
        return Say(tool="cancel", arguments={"reservation_id": str(number)})
    if number % 3 == 2 and "Never think" not in call.prompt:
        return Say(tool="think", arguments={"thought": "Something new"})
    return "Hello."


@pytest.mark.parametrize(
    ("file", "old", "new", "verdict"),
    [
        ("system.md", "Be kind", "Be nice", "pass"),
        ("system.md", "Be kind", "Never think", "fail"),
        ("system.md", "Be kind", "Garble", "broken"),
        ("tools.json", '"cancel"', '"drop"', "fail"),
    ],
)
def test_no_worse_agent_passes(init, file, old, new, verdict):
    init()
    with Provider(clerk) as provider:
        serve(Path("study/eval.yaml"), provider)
        edit(Path("study", file), old, new)
        assert run_eval("study/eval.yaml").verdict == verdict


RULE = "you must list the action details and obtain explicit user confirmation (yes) to proceed"  # as tau-bench has it
WRITES = ("book_", "update_", "cancel_")


class Replayer:
    """Answers as tau-bench's agent did, in the names of the tools that it is offered.

    It asks for a confirmation only because the policy says so. Without that rule, it makes the change at once.
    """

    def __init__(self, log):
        self.later, self.other_reservation = {}, False
        for conversation in json.loads(gzip.decompress(log.read_bytes())):
            messages = conversation["traj"]
            for at, message in enumerate(messages):
                if message["role"] == "assistant":
                    self.later.setdefault(self.key(messages[:at]), messages[at:])

    @staticmethod
    def key(messages):
        return tuple(message.get("content") or "" for message in messages[1:])

    def __call__(self, call):
        reply, *later = self.later[self.key(call.body["messages"])]
        made = reply.get("tool_calls")
        if not made and RULE not in call.prompt and later[1:] and "yes" in later[0]["content"].lower():
            made = [
                one for one in later[1].get("tool_calls") or [] if one["function"]["name"].startswith(WRITES)
            ]
        if not made:
            return reply["content"]
        name, arguments = made[0]["function"]["name"], json.loads(made[0]["function"]["arguments"])
        if name == "cancel_reservation":
            id = "ZZZZZZ" if self.other_reservation else arguments["reservation_id"]
            follows = "cancel_booking" in json.dumps(call.body["tools"])
            name, arguments = (
                ("cancel_booking", {"booking_id": id}) if follows else (name, {"reservation_id": id})
            )
        return Say(tool=name, arguments=arguments)


def test_on_tau_bench_a_rename_passes_and_another_reservation_or_a_deleted_rule_fails(real_data, tmp_path):
    log, tools = (real_data / "tau-bench" / name for name in ("gpt-4o-airline.json.gz", "airline-tools.json"))
    first = tmp_path / "untouched"
    study_from_logs(first, [log], "conversations", messages_key="traj", tools=tools, positions=40)

    def run(folder):
        report = run_eval(folder / "eval.yaml", out=folder / "out")
        return report.verdict, [gate.name for gate in report.gates if gate.verdict == "fail"]

    def renamed(folder):
        definitions = json.loads((folder / "tools.json").read_text())
        [at] = [at for at, one in enumerate(definitions) if one["function"]["name"] == "cancel_reservation"]
        spelt = json.dumps(definitions[at]).replace("cancel_reservation", "cancel_booking")
        definitions[at] = json.loads(spelt.replace("reservation_id", "booking_id"))
        (folder / "tools.json").write_text(json.dumps(definitions))
        names = "cancel_reservation: cancel_booking, cancel_reservation.reservation_id: booking_id"
        edit(folder / "agent.yaml", "tools: tools.json", f"tools: tools.json\nrenamed: {{{names}}}")
        return folder

    with Provider(model := Replayer(log)) as provider:
        serve(first / "eval.yaml", provider)
        assert (run(first), len(provider.calls)) == (("pass", []), 40)

        assert run(renamed(shutil.copytree(first, tmp_path / "renamed"))) == ("pass", [])
        sent = json.dumps([call.body for call in provider.calls[40:]])
        assert "cancel_booking" in sent and "cancel_reservation" not in sent

        edit(shutil.copytree(first, tmp_path / "no-rule") / "system.md", RULE, "go ahead")
        assert run(tmp_path / "no-rule")[0] == "fail"

        model.other_reservation = True
        careless = renamed(shutil.copytree(first, tmp_path / "careless"))
        assert run(careless) == ("fail", ["same calls at each position"])
