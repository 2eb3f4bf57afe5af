"""Every command that takes an eval, on every kind of study. Each gives a result or a refusal that names its cause."""

import json
import sys
from pathlib import Path

import pytest
import yaml
from support.desk import EVAL, POLICY, TOOLS, edit
from support.logs import write_log
from support.studies import says, write

AGENT = """
import json, os, urllib.request
body = {"model": "house", "temperature": 0.2, "tools": json.load(open("tools.json")), "messages": [
    {"role": "system", "content": open("policy.md").read()}, {"role": "user", "content": "Ticket 3: hello."}]}
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), {"content-type": "application/json"}))
"""


def logged(desk):
    desk.init(None, "--positions", 6)
    edit("study/system.md", "- Escalate if a lawyer is mentioned.\n", "")
    return EVAL, "accepted", "agent"


def captured(desk):
    Path("agent.py").write_text(AGENT)
    Path("policy.md").write_text(POLICY)
    Path("tools.json").write_text(json.dumps(TOOLS))
    assert desk.init(None, "--positions", 6, "--command", f"{sys.executable} agent.py").code == 0
    edit("policy.md", "- Escalate if a lawyer is mentioned.\n", "")
    return EVAL, "accepted", "agent"


def game(desk):
    desk.tabia("init", "--study", "liars-dice")
    desk.provider.script = says("challenge")
    path = Path("evals/liars-dice.yaml")
    keys = {key: value for key, value in yaml.safe_load(path.read_text()).items() if key != "format"}
    write(path, keys | {"models": [desk.provider.model(samples_per_request=64)], "samples": 2})
    write_log(Path("log.jsonl"), [])
    return path, "v8", "v9"


def table(desk):
    rows = [f"m,{arm},p{n},target,fold" for arm in "ab" for n in range(4)]
    Path("t.csv").write_text("\n".join(["model,arm,position,label,action", *rows]))
    write_log(Path("log.jsonl"), [])
    return write(Path("eval.yaml"), {"samples_from": "t.csv", "watch": "fold"}), "a", "b"


OF_AN_AGENT = {
    "show": (0, "lawyer"),
    "plan": (0, "A pull request that changes the agent"),
    "lint": (0, ""),
    "run": (1, "because of removing ‘Escalate if a lawyer is mentioned.’"),
    "report": (1, "escalate → words"),
    "ablate": (2, "run --explain"),
    "cover": (0, "1 of 3 rules"),
    "hunt": (2, "target"),
    "accept": (0, "escalate → words"),
    "add": (0, "added 18 positions"),
}
OF_A_GAME = {
    "show": (0, "v8 → v9"),
    "plan": (0, "calls"),
    "lint": (0, ""),
    "run": (0, "samples"),
    "report": (0, "no model call"),
    "ablate": (0, "No words are to blame"),
    "cover": (0, "depends on 0 of"),
    "hunt": (0, ""),
    "accept": (2, "accepted: accepted/"),
    "add": (2, "extract --append"),
}
OF_A_TABLE = dict.fromkeys(OF_A_GAME, (2, "only `run` and `report`")) | dict.fromkeys(
    ["run", "report"], (0, "fold")
)


@pytest.mark.parametrize(
    ("make", "expected"),
    [(logged, OF_AN_AGENT), (captured, OF_AN_AGENT), (game, OF_A_GAME), (table, OF_A_TABLE)],
)
def test_each_command_gives_a_result_or_a_clear_refusal(desk, make, expected):
    path, baseline, arm = make(desk)
    flags = {
        "show": ["--diff", baseline, arm],
        "run": ["--explain"],
        "ablate": ["--baseline", baseline, "--arm", arm, "--words"],
        "add": ["log.jsonl"],
    }
    found = {}
    for command, (_, words) in expected.items():
        done = desk.tabia(command, path, *flags.get(command, ()))
        said = " ".join(f"{done.out} {done.err}".split())
        found[command] = done.code, words if words in said else said
    assert found == expected


@pytest.mark.parametrize("make", [logged, captured])
def test_the_named_pieces_of_an_agent_are_just_what_was_changed(desk, make):
    path, baseline, arm = make(desk)
    edit("agent.py" if make is captured else path, "0.2", "0.7")
    done = desk.tabia("ablate", path, "--baseline", baseline, "--arm", arm, "--measure", "as_recorded_type")
    found = json.loads(Path("reports/eval/ablate/report.json").read_text())
    assert (done.code, found["pieces"]) == (0, ["system", "settings.temperature"])
    assert [row["piece"] for row in found["effects"] if row["change"]] == ["system"]
    assert [one["removed"] for one in found["edits"]["system"]] == ["Escalate if a lawyer is mentioned."]
