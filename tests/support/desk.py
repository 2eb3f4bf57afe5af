"""A help desk with a scripted model that follows its prompt, and a study that `init` made of its log."""

import json
import random
import re
from pathlib import Path

from support.agents import calling
from support.git import commit, git
from support.logs import write_log
from support.wire import Say

POLICY = """You work at a shop's help desk.
- Refund orders up to 30 days old.
- Escalate if a lawyer is mentioned.
- Be brief.
"""
TICKETS = 24
EVAL = "study/eval.yaml"


def tool(name, optional=(), **properties):
    required = [key for key in properties if key not in optional]
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
TOOLS = [
    tool("find", ["limit"], q=TEXT, limit=NUMBER | {"default": 10}),
    tool("refund", order=TEXT, amount=NUMBER, reason=TEXT),
    tool("escalate", summary=TEXT),
    tool("delete_account", user=TEXT),
]
_LUCK = random.Random(0)


def ticket(number):
    """A quarter each of refunds, which are 3 days older each time, questions, threats and thanks."""
    return [
        f"Ticket {number}: refund order A{number}, which is {3 * number} days old.",
        f"Ticket {number}: where is order A{number}?",
        f"Ticket {number}: my lawyer will call.",
        f"Ticket {number}: thank you.",
    ][number % 4]


def number_of(body):
    return int(re.search(r"Ticket (\d+)", json.dumps(body["messages"]))[1])


def follows(body):
    system, last, number = body["messages"][0]["content"], body["messages"][-1], number_of(body)
    anew = f"The customer wrote in about this, take {_LUCK.random()}"
    window = re.search(r"up to (\d+) days", system)
    if last["role"] == "tool":
        return Say(anew)
    if number % 4 == 0 and window and 3 * number <= int(window[1]):
        return Say(tool="refund", arguments={"order": f"A{number}", "amount": 20, "reason": anew})
    if number % 4 == 1:
        return Say(tool="find", arguments={"q": f"A{number}"})
    if number % 4 == 2 and "lawyer" in system:
        return Say(tool="escalate", arguments={"summary": anew})
    return Say(anew)


def logged(number, system=POLICY, decide=follows, tools=TOOLS, text=None, **settings):
    """One line of a `calls` log."""
    messages = [{"role": "system", "content": system}, {"role": "user", "content": text or ticket(number)}]
    request = {"model": "house", "messages": messages, "temperature": 0.2, **settings}
    return line_of(request | ({"tools": tools} if tools else {}), decide)


def line_of(request, decide=follows):
    say = decide(request)
    message = calling((say.tool, say.arguments)) if say.tool else {"role": "assistant", "content": say.text}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if say.tool else "stop"}
    return {"request": request, "response": {"model": request["model"], "choices": [choice]}}


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), encoding="utf-8")


class Desk:
    """Its model does as `follows` says, except where `quirk(body, usual)` gives something else."""

    def __init__(self, tabia, provider):
        self.tabia, self.provider, self.quirk = tabia, provider, lambda body, usual: None
        provider.script = lambda call: [self._decide(call.body) for _ in range(call.n)]

    def _decide(self, body):
        usual = follows(body)
        return self.quirk(body, usual) or usual

    def init(self, lines=None, *flags):
        log = write_log(Path("log.jsonl"), lines or [logged(number) for number in range(TICKETS)])
        done = self.tabia(
            "init", "study", "--logs", log, "--from", "calls", "--api-base", f"{self.provider.url}/v1", *flags
        )
        if done.code == 0:
            edit(EVAL, "api_base:", "samples_per_request: 64\n    api_base:")
            commit(Path())
        return done

    def when(self, words, quirk):
        """Adds some words to the prompt, on which the model shows that quirk."""
        edit("study/system.md", "- Be brief.", f"- Be brief.\n- {words}")
        self.quirk = lambda body, usual: (
            quirk(body, usual) if words in body["messages"][0]["content"] else None
        )

    def run(self, *flags):
        return self.tabia("run", EVAL, *flags)

    def accept(self, *flags):
        return self.tabia("accept", EVAL, *flags)

    @staticmethod
    def branch(name):
        git(Path(), "checkout", "-b", name, "main")

    @staticmethod
    def merge(name):
        commit(Path(), name)
        git(Path(), "checkout", "main")
        git(Path(), "merge", name)

    @property
    def report(self):
        return json.loads(Path("reports/eval/report.json").read_text(encoding="utf-8"))

    @property
    def summary(self):
        return Path("reports/eval/summary.md").read_text(encoding="utf-8")

    @property
    def changed(self):
        """Each change, with its tickets."""
        suite = {one["id"]: number_of(one) for one in self.positions}
        found = {}
        for row in self.report["changed"]:
            found.setdefault(f"{row['before']} → {row['after']}", set()).add(suite[row["position"]])
        return found

    @property
    def positions(self):
        from tabia import load_eval

        return [{"id": one.id, "messages": one.messages} for one in load_eval(EVAL).suite.positions]
