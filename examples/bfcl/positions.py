"""Turns cases of the Berkeley Function Calling Leaderboard into a suite, for the arm beside this file.

    python positions.py CASES.jsonl ANSWERS.jsonl > suite.yaml

Text must match an accepted value exactly, so scores are not those of the leaderboard's own checker.
"""

import json
import sys
from itertools import product
from pathlib import Path

TYPES = {"dict": "object", "float": "number", "tuple": "array"}


def json_schema(schema):
    """The cases name some types as Python does, and some have an `enum` that their own answers do not fit."""
    schema = dict(schema)
    if (kind := schema.pop("type")) != "any":
        schema["type"] = TYPES.get(kind, kind)
    if "enum" in schema and "items" in schema:
        schema["items"] = schema["items"] | {"enum": schema.pop("enum")}
    elif "enum" in schema and schema.get("default") not in [*schema["enum"], None]:
        schema["enum"] = [*schema["enum"], schema["default"]]
    if "properties" in schema:
        schema["properties"] = {name: json_schema(inner) for name, inner in schema["properties"].items()}
    if "items" in schema:
        schema["items"] = json_schema(schema["items"])
    return schema


def ways(answer):
    """Every value that an answer accepts. Each key lists its own, where "" leaves it out: null, in a pattern."""
    if isinstance(answer, dict):
        choices = [[way for value in values or [[]] for way in ways(value)] for values in answer.values()]
        return [dict(zip(answer, chosen, strict=True)) for chosen in product(*choices)]
    if isinstance(answer, list):
        return [list(chosen) for chosen in product(*map(ways, answer))]
    return [None, ""] if answer == "" else [answer]


def position(case, answers):
    # Providers allow no dot in a tool's name.
    tools = {
        one["name"]: one
        | {"name": one["name"].replace(".", "_"), "parameters": json_schema(one["parameters"])}
        for one in case["function"]
    }
    calls = []
    for [(name, answer)] in map(dict.items, answers):
        left_out = dict.fromkeys(tools[name]["parameters"]["properties"])
        patterns = [
            {"type_" if key == "type" else key: value for key, value in (left_out | way).items()}
            for way in ways(answer)
        ]
        calls.append([{"type": tools[name]["name"], **pattern} for pattern in patterns])
    return {
        "id": case["id"],
        "label": case["id"].rpartition("_")[0],
        "messages": case["question"][0],
        "tools": [{"type": "function", "function": tool} for tool in tools.values()],
        "hidden": {"calls": calls},
    }


if __name__ == "__main__":
    cases, answers = (map(json.loads, Path(name).read_bytes().splitlines()) for name in sys.argv[1:])
    right = {answer["id"]: answer["ground_truth"] for answer in answers}
    suite = {"format": 1, "positions": [position(case, right[case["id"]]) for case in cases]}
    sys.stdout.buffer.write(json.dumps(suite, ensure_ascii=False).encode())
