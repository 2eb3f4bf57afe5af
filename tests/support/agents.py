"""A tiny airline agent: its tools, a conversation, and replies that call tools."""

import json
from datetime import UTC, datetime

from support.provider import Raw
from support.studies import FREE, _result, write

from tabia import load_eval
from tabia.files.arm_file import ArmFile
from tabia.files.arms import Arm
from tabia.files.positions import PositionEntry, resolve
from tabia.measures.sample import Sample
from tabia.sampling.attempt import Attempt, Drawn
from tabia.sampling.cells import cells
from tabia.sampling.ledger import Ledger

IN_WORDS = {"mode": "tool", "no_call": {"type": "respond"}}
MANY = IN_WORDS | {"calls": "many"}


def tool(name, *arguments, required=True):
    properties = {argument: {"type": "string"} for argument in arguments}
    parameters = {"type": "object", "properties": properties, "required": list(arguments) if required else []}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


TOOLS = [tool("get_user", "user_id"), tool("cancel", "reservation_id"), tool("think", "thought")]


def calling(*calls):
    """An assistant's message. Each call is a name and its arguments."""
    made = [
        {
            "id": f"call_{n}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        for n, (name, arguments) in enumerate(calls)
    ]
    return {"role": "assistant", "content": None, "tool_calls": made}


def entry(name="p", **keys):
    messages = [{"role": "user", "content": f"Cancel my flight, {name}."}]
    return {"id": name, "label": "target", "messages": messages, "tools": TOOLS, **keys}


def agent_position(watch=({"type": "cancel"},), **keys):
    return resolve(PositionEntry.model_validate(entry(**keys)), watch=watch)


def agent(**keys):
    return Arm("agent", ArmFile.model_validate({"format": 1, "reply": IN_WORDS, **keys}))


def agent_study(folder, arms, positions=None, **keys):
    """Writes an eval and returns its path. `arms` has each one's keys by its name; a list of `tools` gets a file."""
    write(folder / "suite.yaml", {"watch": {"type": "cancel"}, "positions": positions or [entry()]})
    for name, own in arms.items():
        if isinstance(own.get("tools"), list):
            own = own | {"tools": write(folder / f"{name}.json", json.dumps(own["tools"])).name}
        write(folder / f"{name}.yaml", {"reply": IN_WORDS, **own})
    eval = {
        "positions": ["suite.yaml"],
        "arms": [f"{name}.yaml" for name in arms],
        "models": [{"name": "m", "model": "openai/m", "price": FREE}],
        "samples": 2,
        "sampling": {"max_tokens": 50},
    }
    return write(folder / "eval.yaml", eval | keys)


def fill_steps(path, script):
    """As `studies.fill`, but it follows lookups: `script(cell, index, step)`."""
    eval = load_eval(path)
    ledger = Ledger(eval.ledger_path(path.parent / "out"))
    about = {
        "time": datetime.now(UTC),
        "seconds": 0,
        "cost_usd": 0,
        "position": "",
        "replicate": 0,
        "request": {},
    }
    with ledger.appending() as append:
        for cell in cells(eval):
            draws, step = [cell.draw(index) for index in range(eval.rounds[-1])], 0
            while draws:
                said = [(draw, script(cell, draw.index, step)) for draw in draws]
                samples = [Drawn(key=draw.key, index=draw.index, **_result(one)) for draw, one in said if one]
                append(Attempt(name=cell.model.name, model=cell.model.model, samples=samples, **about))
                step, read = step + 1, [Sample.read(cell, draw.index, ledger) for draw in draws]
                draws = [sample.lacks for sample in read if sample.lacks and sample.steps[step:]]
    return ledger.path


def answer(*calls):
    """For a loopback provider: a reply that makes these calls."""
    choice = {"index": 0, "message": calling(*calls), "finish_reason": "tool_calls"}
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    return Raw(
        200, {"id": "c", "object": "chat.completion", "model": "house", "choices": [choice], "usage": usage}
    )
