"""Fuzzes one reader with atheris: python tools/fuzz.py TARGET [SECONDS]

A target is `replies` or a log format. Only a TabiaError may come out of a log, nothing may come out of a reply,
and no input may take over 20 seconds. One that breaks this is saved under `fuzzed/`.
"""

import json
import random
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["tabia"]):
    from tabia.checks.audit import audit_logs
    from tabia.errors import TabiaError
    from tabia.files.arm_file import ArmFile
    from tabia.files.arms import Arm
    from tabia.files.positions import PositionEntry, load_suite, resolve
    from tabia.logs import find_reader
    from tabia.models.protocol import Reply
    from tabia.replies.reading import read
    from tabia.suites.extract import extract_positions

    TARGET, SECONDS = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 600
    if TARGET != "replies":
        find_reader(TARGET)

SEEDS = Path(__file__).with_name("fuzz_seeds")
ODD = [
    None,
    True,
    0,
    -1,
    2,
    7,
    0.5,
    1e308,
    10**30,
    10**400,
    "",
    "5",
    "\ud800\x00",
    "{",
    "A",
    [],
    [None],
    [[]],
    {},
]
PROBES = {"kai": "guaranteed-bid", "mtga": "needed-block"}

NUMBER = {"type": "number", "multipleOf": 0.5}
CONTRACT = {
    "fold": {"name": "give_up", "constants": {"sure": True}},
    "bid": {"parameters": {"type": "object", "properties": {"count": NUMBER}, "required": ["count"]}},
}
REPLIES = [{"mode": "json"}, {"mode": "number"}, {"mode": "tool", "no_call": {"type": "respond"}}]
ARMS = [Arm("arm", ArmFile(format=1, user="Go.", contract=CONTRACT, reply=reply)) for reply in REPLIES]
OPTIONS = [{"action": {"type": "fold"}}, {"action": {"type": "bid", "count": 5}}]
POSITIONS = [resolve(PositionEntry(id="p", label="any", state={}, options=o)) for o in (OPTIONS, None)]


def places(value):
    """Each container in a JSON value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def mutate(data, longest, seed):
    """Random bytes seldom leave JSON whole, so most changes are to one value of a line that is JSON."""
    rng, lines = random.Random(seed), data.split(b"\n")
    at = rng.randrange(len(lines))
    if rng.random() < 0.1:
        lines.insert(rng.randrange(len(lines)), lines[at] if rng.random() < 0.5 else lines.pop(at))
        return b"\n".join(lines)[:longest]
    with suppress(ValueError, IndexError, RecursionError):
        if rng.random() < 0.75:
            value = json.loads(lines[at])
            spots = list(places(value))
            (parent, key), (source, other) = rng.choice(spots), rng.choice(spots)
            if rng.random() < 0.15:
                del parent[key]
            else:
                parent[key] = json.loads(json.dumps(rng.choice([rng.choice(ODD), source[other]])))
            lines[at] = json.dumps(value).encode()
            return b"\n".join(lines)[:longest]
    return atheris.Mutate(data, longest)


def try_reply(data):
    """The bytes as a reply's text, as a call's arguments and, if they are JSON, as the message itself."""
    text = data.decode(errors="surrogateescape")
    messages = [{"content": text}, {"tool_calls": [{"function": {"name": "bid", "arguments": text}}]}]
    with suppress(ValueError, RecursionError):
        messages += [whole] if isinstance(whole := json.loads(text), dict) else []
    for message in messages:
        for arm in ARMS:
            for position in POSITIONS:
                found = read(arm, position, Reply(message, "length" if len(data) % 2 else "stop"), 0)
                assert (found.action is not None) == (found.outcome in ("legal", "illegal"))


def try_log(folder, data):
    log, suite = folder / "log.json", folder / "suite.yaml"
    log.write_bytes(data)
    with suppress(TabiaError):
        audit_logs(log, TARGET)
    try:
        extract_positions(
            log, TARGET, out=suite, probe=PROBES.get(TARGET) if len(data) % 2 else None, force=True
        )
    except TabiaError:
        return
    load_suite([suite])


if __name__ == "__main__":
    corpus = Path("fuzzed", TARGET)
    corpus.mkdir(parents=True, exist_ok=True)
    flags = [f"-max_total_time={SECONDS}", "-timeout=20", "-max_len=20000", f"-artifact_prefix={corpus}-"]
    with tempfile.TemporaryDirectory() as scratch:
        target = try_reply if TARGET == "replies" else partial(try_log, Path(scratch))
        atheris.Setup([sys.argv[0], *flags, str(corpus), str(SEEDS / TARGET)], target, custom_mutator=mutate)
        atheris.Fuzz()
