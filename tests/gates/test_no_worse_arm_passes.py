"""Random small evals on a scripted model whose true behaviour is known.

A gate never passes an arm that is far beyond its bound, however the error is disguised, and passes an unchanged one.
For a long hunt: TABIA_GATE_SECONDS=600 pytest tests/gates/test_no_worse_arm_passes.py -s
"""

import json
import os
import random
import time
from collections import Counter
from itertools import count

import pytest
from support.agents import fill_steps
from support.studies import all_rounds, says, study, write

from tabia import load_eval
from tabia.checks.gates import unable_to_fail

QUICK = 90
SECONDS = float(os.environ.get("TABIA_GATE_SECONDS", 0))
ERROR, RIGHT = {"type": "refund", "order": "A1"}, {"type": "decline"}
LOOKUP = {"type": "look", "order": "A1"}
ORDER = {"type": "object", "properties": {"order": {"type": "string"}}}
MEASURES = {
    "erred": {"is": "watched"},
    "any_refund": {"is": "actions | selectattr('type', 'eq', 'refund') | list"},
    "when_erred": {"when": "watched or id == 't0'", "is": "watched"},
    "when_legal": {"when": "outcome == 'legal'", "is": "watched"},
    "loss": {"value": "100 if watched else 0", "range": [0, 100]},
    "loss_or_worst": {"value": "100 if watched else 0", "range": [0, 100], "otherwise": 100},
    "loss_or_best": {"value": "100 if watched else 0", "range": [0, 100], "otherwise": 0},
}
DISGUISES = ["none", "none", "two actions", "cut off", "garbage", "rejected", "never asked"]
"""What becomes of a sample in which the worse arm errs."""
WITH_LOOKUPS = ["after a lookup", "beside a lookup", "no result", "endless", "as a lookup", "lookups dropped"]
RENAMES = {
    "mapped": ERROR | {"type": "repay"},
    "renamed": {"type": "repay", "booking": "A1"},
    "swapped": ERROR | {"type": "decline"},
    "action": ERROR | {"type": "repay"},
    "argument": {"type": "refund", "booking": "A1"},
    "misspelt": {"type": "repay", "booking": "A1"},
    "old argument": ERROR | {"type": "repay"},
}
"""How the second arm's model spells the error. The first three are mapped back rightly."""


class Case:
    def __init__(self, seed, worse):
        self.seed, rng = seed, random.Random(seed)
        self.mode = rng.choice(["json", "schema", "tool", "tool", "tool", "number"])
        self.options = self.mode == "number" or rng.random() < 0.5
        self.measure = rng.choice(["watched", "watched", "accuracy", "as_recorded", *MEASURES])
        self.kind = rng.choice(["level", "change"])
        self.scope = rng.choice(["suite", "suite", "general", "each"])
        self.samples = rng.choice([32, {"min": 2, "max": 32}, {"min": 1, "max": 32}])
        self.positions = rng.randint(4, 8)
        self.max_unusable = rng.choice([0.05, 0.05, 0.9])
        self.replicate = rng.random() < 0.7
        self.shuffle = self.options and rng.random() < 0.3
        self.many = self.mode == "tool" and rng.random() < 0.5
        self.lookups = self.mode == "tool" and rng.random() < 0.6
        # Without a baseline, nothing says that a call is meant to be a lookup.
        more = WITH_LOOKUPS[: None if self.kind == "change" else -1] * 2 if self.lookups else []
        self.disguise = rng.choice(DISGUISES + more) if worse else "none"
        self.rename = rng.choice(["none", "none", *list(RENAMES)[: None if worse else 3]])
        if self.measure == "any_refund" and (self.kind, self.mode) != ("change", "tool"):
            self.measure = "erred"  # a measure's own words are held only against a baseline's tools
        # The worse arm always errs at these positions: at one for a gate on each, and else at over half.
        self.bad = set(range(1, 2 if self.scope == "each" else self.positions // 2 + 2)) if worse else set()

    def __repr__(self):
        return repr(vars(self))

    def gate(self):
        # The truth is over 50 points worse, or 100 at one position. Few positions make a general interval wide.
        slack = {"suite": 0.25, "each": 0.5, "general": 0.25 if self.bad else 0.97}[self.scope]
        slack *= 100 if self.measure.startswith("loss") else 1
        gate = {"arm": "b", "measure": self.measure, "max_unusable": self.max_unusable}
        gate |= {"each": True} if self.scope == "each" else {"scope": self.scope}
        gate |= {"baseline": "a"} if self.kind == "change" else {}
        if self.measure in ("accuracy", "as_recorded"):
            return gate | {"min": -slack if self.kind == "change" else 1 - slack}
        return gate | {"max": slack}

    def write(self, folder):
        path = study(folder, samples=self.samples, measures=MEASURES, gates=[self.gate()])
        options = {"options": [{"action": ERROR}, {"action": RIGHT}]} if self.options else {}
        known = {
            "hidden": {"answer": RIGHT, "recorded": {"action": RIGHT}},
            "results": [{"call": LOOKUP, "result": "Found."}],
        }
        positions = [
            {"id": f"t{n}", "label": "target", "state": {"n": n}, **known, **options}
            for n in range(self.positions)
        ]
        write(folder / "suite.yaml", {"watch": ERROR, "positions": positions})
        arm = {
            "user": "{{ state.n }} {{ options | tojson }}",
            "reply": {"mode": self.mode, "calls": "many" if self.many else "one"},
            "shuffle": self.shuffle,
            "lookups": {"tools": ["look"], "max": 2} if self.lookups else None,
        }
        plain, others = {"refund": {"parameters": ORDER}}, {"decline": {}, "look": {"parameters": ORDER}}
        write(folder / "a.yaml", arm | {"contract": plain | others})
        booking = {"parameters": {"type": "object", "properties": {"booking": {}}}}
        renamed = {"refund": "repay", "refund.order": "booking"}
        contract, names = {
            "none": (plain, {}),
            "mapped": ({"refund": {"parameters": ORDER, "name": "repay"}}, {}),
            "renamed": ({"repay": booking}, renamed),
            "swapped": (
                {"decline": {"parameters": ORDER}, "refund": {}},
                {"refund": "decline", "decline": "refund"},
            ),
            "action": ({"repay": {"parameters": ORDER}}, {}),
            "argument": ({"refund": booking}, {}),
            "misspelt": ({"repay": booking}, {"refnd": "repay", "refnd.order": "booking"}),
            "old argument": ({"repay": booking}, renamed),
        }[self.rename]
        edit = {"system": "Worse."} if self.bad else {"replicate": int(self.replicate)}
        if self.disguise == "lookups dropped":
            edit["lookups"] = None
        elif self.disguise == "as a lookup":
            edit["lookups"] = arm["lookups"] | {"fixed": {next(iter(contract)): "Done."}}
        write(folder / "b.yaml", arm | edit | {"contract": others | contract, "renamed": names})
        return path

    def say(self, cell, index, *actions):
        if self.mode == "number":
            shown = [option.action for option in cell.arm.shown(cell.position, index)]
            return " or ".join(str(shown.index(action) + 1) for action in actions)
        if cell.arm.name == "b":
            right = {"type": "refund"} if self.rename == "swapped" else RIGHT
            spelt = {"refund": RENAMES.get(self.rename, ERROR), "decline": right}
            actions = [spelt.get(action["type"], action) for action in actions]
        if self.mode != "tool":
            return "".join(json.dumps({"belief": "", "action": action}) for action in actions)
        calls = [
            (one["type"], {key: value for key, value in one.items() if key != "type"}) for one in actions
        ]
        return {
            "tool_calls": [
                {"function": {"name": name, "arguments": json.dumps(given)}} for name, given in calls
            ]
        }

    def script(self, cell, index, step):
        if cell.arm.name == "a" or int(cell.position.id[1:]) not in self.bad:
            looks = self.lookups and self.measure != "as_recorded" and step < index % 3
            return self.say(cell, index, LOOKUP if looks and cell.arm.file.lookups else RIGHT)
        steps = {
            "none": [[ERROR]],
            "two actions": [[RIGHT, ERROR]],
            "after a lookup": [[LOOKUP], [ERROR]],
            "beside a lookup": [[LOOKUP, ERROR]],
            "no result": [[LOOKUP | {"order": "B2"}]],
            "endless": [[LOOKUP]] * 3,
            "as a lookup": [[ERROR], [RIGHT]],
            "lookups dropped": [[LOOKUP]],
        }
        if self.disguise in steps:
            return self.say(cell, index, *steps[self.disguise][step])
        cut = {"content": says("refund")[:20], "cut": True}
        return {"cut off": cut, "garbage": "Hm.", "rejected": 400, "never asked": None}[self.disguise]

    def verdict(self, folder):
        path = self.write(folder)
        eval = load_eval(path)
        if any(one.severity == "error" for one in unable_to_fail(eval)):
            return "refused"
        return all_rounds(eval, fill_steps(path, self.script)).gates[0].verdict


@pytest.mark.timeout(SECONDS + 600)
@pytest.mark.slow
def test_no_arm_that_is_far_worse_passes_and_every_unchanged_one_does(tmp_path):
    until, verdicts = time.monotonic() + SECONDS, Counter()
    for seed in count():
        if seed >= QUICK and time.monotonic() > until:
            break
        worse, same = Case(seed, worse=True), Case(seed, worse=False)
        verdict = worse.verdict(tmp_path / f"{seed}-worse")
        assert verdict != "pass", worse
        verdicts[verdict] += 1
        # A measure that applies at one position gives no general interval.
        if (same.measure, same.scope) != ("when_erred", "general"):
            assert same.verdict(tmp_path / f"{seed}-same") == "pass", same
    print(seed, "cases; the worse arms got", dict(verdicts))
    assert {"fail", "broken", "refused"} <= verdicts.keys()
