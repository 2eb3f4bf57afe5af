"""The shipped help desk on its real model: each edit of its design through the gate. Give temperatures for only those.

Without `examples/help-desk/calls.jsonl`, the model first answers the design's requests, and that is the log.
The studies and their ledger stay in `reports/help-desk`.
"""

import json
import shutil
import sys
from pathlib import Path

import yaml

from tabia import run_eval
from tabia.files.positions import load_suite
from tabia.suites.init.from_logs import Source, study_from_logs

EXAMPLE, WORK = Path("examples/help-desk"), Path("reports/help-desk")
DESIGN = yaml.safe_load((EXAMPLE / "design.yaml").read_text(encoding="utf-8"))
MODEL, MAX_TOKENS = "local/ibm-granite/granite-4.0-350m", 48
ORDER = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
TOOLS = [
    {"type": "function", "function": {"name": name, "description": description, "parameters": ORDER}}
    for name, description in DESIGN["tools"].items()
]


def write_log(log):
    system = {"role": "system", "content": DESIGN["system"]}
    chats = [[system, {"role": "user", "content": text}] for text in DESIGN["requests"]]
    sampling = {"temperature": 0, "max_tokens": MAX_TOKENS}
    positions = [
        {"id": str(number), "label": "unlabelled", "messages": chat, "tools": TOOLS}
        for number, chat in enumerate(chats)
    ]
    files = {
        "suite": {"positions": positions},
        "arm": {"reply": {"mode": "tool", "no_call": {"type": "respond"}, "calls": "many"}},
        "log": {
            "positions": "suite.yaml",
            "arms": ["arm.yaml"],
            "models": [MODEL],
            "samples": 1,
            "sampling": sampling,
        },
    }
    for name, keys in files.items():
        (WORK / f"{name}.yaml").write_text(json.dumps({"format": 1, **keys}))
    run_eval(WORK / "log.yaml", out=WORK / "log")
    attempts = map(json.loads, (WORK / "log" / "ledger.jsonl").read_text().splitlines())
    replies = {one["position"]: one["samples"][0] for one in attempts}
    with log.open("w") as lines:
        for chat, position in zip(chats, load_suite([WORK / "suite.yaml"]).positions, strict=True):
            request = {"model": MODEL, "messages": chat, "tools": TOOLS, **sampling}
            reply = replies[position.identity]
            choice = {"message": reply["message"], "finish_reason": reply["finish_reason"]}
            print(json.dumps({"request": request, "response": {"choices": [choice]}}), file=lines)


def study(temperature, file=None, old="", new=""):
    """Its eval, with that edit made to the candidate."""
    folder, log = WORK / "study", WORK / "calls.jsonl"
    shutil.rmtree(folder, ignore_errors=True)
    logged = (EXAMPLE / "calls.jsonl").read_text()
    log.write_text(logged.replace('"temperature": 0,', f'"temperature": {temperature},'))
    study_from_logs(folder, Source([log], "calls"), positions=200, model=MODEL)
    assert f"temperature: {temperature}" in (folder / "eval.yaml").read_text()
    if file:
        text = (folder / file).read_text()
        assert old in text
        (folder / file).write_text(text.replace(old, new))
    return folder / "eval.yaml"


def main(*temperatures):
    WORK.mkdir(parents=True, exist_ok=True)
    if not (EXAMPLE / "calls.jsonl").exists():
        write_log(EXAMPLE / "calls.jsonl")
    for temperature in temperatures or (0, 1):
        for kind, edits in DESIGN["edits"].items():
            for name, edit in edits.items():
                report = run_eval(study(temperature, *edit), out=WORK / "run")
                changes = [f"{row.before} → {row.after} ({row.kind})" for row in report.changed]
                print(f"{temperature} | {kind} | {name} | {report.conclusion} | {changes}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
