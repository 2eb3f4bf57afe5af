"""A small study whose replies are scripted, so that a test knows what each part of its page must say."""

import json
import threading
from collections import Counter

import yaml
from support.provider import Provider, fault
from support.served import HOSTILE
from support.wire import Say

from tabia.study.run import run_eval

SYSTEM = "You play Liar's Dice.\nReply with one JSON object.\n"
ASSERTION = "A challenge asserts that the bid is false."
UNRULY = "nul \x00 half \ud83d red \x1b[31m flip \u202e <!-- end"


def _position(id, label, dice, count, **more):
    state = {
        "dice": dice,
        "opponent_dice": 2,
        "wild_ones": False,
        "bids": [{"by": "opponent", "count": count, "face": 5}],
    }
    return {"id": id, "label": label, "state": state, **more}


POSITIONS = [
    _position("two fives & more #1", "target", [2, 5, 5], 2, tags=["close"], hidden={"opponent": [1, 1]}),
    _position("three-fives", "target", [5, 5, 5], 2),
    _position("no-fives", "control", [1, 2, 3], 2, tags=["close"]),
]
CHALLENGES = {
    # Of each cell's four samples. `plain` first, then `asserted`.
    "[2, 5, 5]": (2, 1),
    "[5, 5, 5]": (4, 0),
    "[1, 2, 3]": (3, 3),
}


def _script():
    asked, lock = Counter(), threading.Lock()

    def reply(call):
        if call.body["model"] == "gone":
            return fault(404)
        with lock:
            asked[call.prompt] += 1
            turn = asked[call.prompt]
        dice = next(dice for dice in CHALLENGES if dice in call.prompt)
        if turn <= CHALLENGES[dice][ASSERTION in call.prompt]:
            belief = {"[2, 5, 5]": HOSTILE, "[5, 5, 5]": "我知道叫点成立，还是开。", "[1, 2, 3]": UNRULY}[
                dice
            ]
            return json.dumps({"belief": belief, "action": {"type": "challenge"}})
        if dice == "[1, 2, 3]":
            return Say("I would rather not (say).")
        return json.dumps(
            {"belief": "It holds, so I raise.", "action": {"type": "bid", "count": 3, "face": 5}}
        )

    return reply


def run_study(folder):
    """Writes the report into `folder/out`."""
    with Provider(_script()) as provider:
        files = {
            "positions": {"game": "liars-dice", "watch": {"type": "challenge"}, "positions": POSITIONS},
            "plain": {"system": SYSTEM + "Be brief.", "user": "State: {{ state | tojson }}"},
            "asserted": {"extends": "plain.yaml", "system": SYSTEM + f"Be very brief. {ASSERTION}"},
            "study": {
                "positions": ["positions.yaml"],
                "arms": ["plain.yaml", "asserted.yaml"],
                "models": [provider.model("house"), provider.model("gone")],
                "samples": 4,
                "measures": {
                    "knew": {"is": "trace | search('成立')", "description": "Knew it was true", "quote": True}
                },
                "gates": [
                    {
                        "name": "<i>few</i> errors",
                        "model": "house",
                        "arm": "plain",
                        "label": "target",
                        "max": 0.1,
                    }
                ],
            },
        }
        for name, content in files.items():
            (folder / f"{name}.yaml").write_text(yaml.safe_dump({"format": 1, **content}), encoding="utf-8")
        return run_eval(folder / "study.yaml", out=folder / "out")
