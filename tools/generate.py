"""Writes the files that follow from the code: the JSON Schemas and the command reference."""

import json
from pathlib import Path

import typer

from tabia.arena.series import PlayerFile
from tabia.cli import app
from tabia.files.arm_file import ArmFile
from tabia.files.eval_file import EvalFile, TableEvalFile
from tabia.files.positions import PositionsFile

ROOT = Path(__file__).parent.parent

REFERENCE = """# Commands

Generated from the code by `make generate`. Exit codes are in [Gates](gates.md#exit-codes).
"""


def schema(model):
    found = {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}
    if model is ArmFile:  # a child arm removes an inherited entry with null
        for key in ("parts", "contract", "waive"):
            entry = found["properties"][key]
            entry["additionalProperties"] = {"anyOf": [entry["additionalProperties"], {"type": "null"}]}
    return json.dumps(found, indent=2, ensure_ascii=False) + "\n"


def reference():
    group = typer.main.get_command(app)
    top = group.context_class(group, info_name="tabia", terminal_width=100, max_content_width=100)
    pages = [REFERENCE]
    for name, command in group.commands.items():
        text = command.get_help(command.context_class(command, parent=top, info_name=name))
        pages.append(f"## tabia {name}\n\n```text\n{text}\n```\n")
    return "\n".join(pages)


def generated():
    return {
        "schemas/positions.json": schema(PositionsFile),
        "schemas/arm.json": schema(ArmFile),
        "schemas/eval.json": schema(EvalFile),
        "schemas/table-eval.json": schema(TableEvalFile),
        "schemas/player.json": schema(PlayerFile),
        "docs/commands.md": reference(),
    }


if __name__ == "__main__":
    for name, text in generated().items():
        (ROOT / name).write_text(text, encoding="utf-8")
