"""The tools that the logged model was offered, in a file that an arm's `tools:` can name."""

import json
from dataclasses import dataclass
from pathlib import Path

from tabia.data import Data
from tabia.files.documents import read_document
from tabia.files.tools import openai_tools
from tabia.logs.chat import tool_name
from tabia.text import listed


@dataclass(frozen=True)
class ToolsFile:
    path: Path
    text: str | None
    """None if the file already has them all."""
    warnings: tuple[str, ...]
    """Each says how positions differ from the file."""


def gather_tools(suite: Path, offers: list[list[Data]], *, replace: bool) -> ToolsFile | None:
    """One definition of each tool. One that the file already has stays, since it may have been edited."""
    if not any(offers):
        return None
    path = suite.with_name(f"{suite.stem}.tools.json")
    before = [] if replace or not path.exists() else _read(path)
    tools = {tool_name(tool): tool for tool in before}
    differing = {tool_name(t) for offer in offers for t in offer if tools.setdefault(tool_name(t), t) != t}
    warnings = []
    if differing:
        warnings.append(f"Some positions were logged with another definition of {listed(sorted(differing))}.")
    if any(set(map(tool_name, offer)) != tools.keys() for offer in offers):
        warnings.append(f"Some positions were logged with only some of the tools in {path.name}.")
    text = json.dumps(list(tools.values()), indent=2, ensure_ascii=False) + "\n"
    return ToolsFile(path, text if len(tools) > len(before) else None, tuple(warnings))


def with_own_tools(entries: list[Data], offers: list[list[Data]]) -> list[Data]:
    """Raises ValueError if a tool is no function, and so cannot be sent."""
    return [
        entry | {"tools": offer and openai_tools(offer)} for entry, offer in zip(entries, offers, strict=True)
    ]


def _read(path: Path) -> list[Data]:
    document = read_document(path)
    tools = document.data
    if not isinstance(tools, list) or not all(isinstance(tool, dict) for tool in tools):
        raise document.error([], "expected a list of tool definitions; move it away, or pass --force")
    return tools
