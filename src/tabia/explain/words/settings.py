"""Two arms' files as plain data that can be spliced, and the file that spliced data stands for."""

import json
import re
from typing import Any

from tabia.data import Data
from tabia.files.arm_file import ArmFile
from tabia.files.arms import Arm
from tabia.files.contract import checked_term
from tabia.files.renaming import Renaming, place_of
from tabia.files.templates import Verbatim

_TEMPLATE_SYNTAX = re.compile(r"\{[{%#]")
_COMMAND = {"command", "cwd", "timeout"}
_PROMPT = ("system", "logged_system", "user", "parts")


class Settings:
    """Tools have the positions' names on both sides, so a new name is one edit and hides no other.

    A value that can only be taken whole is in a list.
    """

    def __init__(self, baseline: Arm, arm: Arm) -> None:
        self._ends = baseline, arm
        self.run_code = any(end.builder for end in self._ends)
        """If so, the words of the prompt are left out. They are compared as they are rendered."""
        self._verbatim: dict[tuple[str, ...], bool] = {}
        self.old, self.new = map(self._data, self._ends)

    def _data(self, arm: Arm) -> Data:
        file, back, both = arm.file, arm.renaming.back, [end.file for end in self._ends]
        reply = file.reply.model_dump(exclude=_COMMAND)
        # A tool has a trace only if the arm names one, so there naming the default is an edit.
        if "trace" not in file.reply.model_fields_set and any(one.reply.mode == "tool" for one in both):
            del reply["trace"]
        data = {
            "system": self._words(arm, "system"),
            "logged_system": "keep" if file.keeps_logged_system else "replace",
            "user": self._words(arm, "user"),
            "parts": {name: self._words(arm, "parts", name) for name in both[0].parts | both[1].parts},
            "renamed": {
                key: file.renamed.get(key, place_of(key)[-1]) for key in both[0].renamed | both[1].renamed
            },
            "contract": {
                kind: term.model_dump(exclude_defaults=True)
                for kind, term in back.contract(file.contract).items()
            },
            "reply": reply | {"command": _parser(arm)},
            "lookups": [file.lookups and _in_names(file.lookups.model_dump(exclude={"timeout"}), back)],
            "shuffle": file.shuffle,
        }
        return {key: value for key, value in data.items() if not (self.run_code and key in _PROMPT)}

    def _words(self, arm: Arm, *path: str) -> str | list[Any]:
        """A template's sentences cannot be mixed with those of a plain text that looks like a template."""
        sides = [_wording(end.file, path) for end in self._ends]
        templates = any(isinstance(side, str) and _TEMPLATE_SYNTAX.search(side) for side in sides)
        texts = [side.text or "" for side in sides if isinstance(side, Verbatim)]
        own = _wording(arm.file, path)
        if templates and any(map(_TEMPLATE_SYNTAX.search, texts)):
            return [own if isinstance(own, str) else own.model_dump(exclude_none=True)]
        self._verbatim[path] = bool(texts) and not templates
        return own if isinstance(own, str) else own.text or ""

    def _as_wording(self, words: str | list[Any], *path: str) -> Any:
        if isinstance(words, list):
            return words[0]
        return {"text": words} if self._verbatim[path] else words

    def owner(self, data: Data, *path: str) -> Arm:
        """The end whose value spliced data has there."""
        mixed, new = data, self.new
        for key in path:
            mixed, new = mixed[key], new[key]
        return self._ends[mixed == new]

    def file(self, data: Data) -> ArmFile:
        """Raises ValueError if the data is no arm."""
        renamed = {key: name for key, name in data["renamed"].items() if name != place_of(key)[-1]}
        renaming = Renaming.of(renamed)
        reply = {key: value for key, value in data["reply"].items() if key != "command"}
        stated = self._ends[0].file.reply.model_fields_set | self._ends[1].file.reply.model_fields_set
        keys = {
            **{key: self._as_wording(data[key], key) for key in ("system", "user") if data.get(key)},
            "logged_system": data.get("logged_system")
            if any(end.file.logged_system or end.file.system is not None for end in self._ends)
            else None,
            "parts": {
                name: self._as_wording(part, "parts", name) for name, part in data.get("parts", {}).items()
            },
            "contract": renaming.contract(
                {kind: checked_term(kind, json.dumps(term)) for kind, term in data["contract"].items()}
            ),
            "reply": {key: value for key, value in reply.items() if key in stated}
            | self.owner(data, "reply", "command").file.reply.model_dump(
                include=_COMMAND, exclude_unset=True
            ),
            "renamed": renamed,
            "lookups": data["lookups"][0] and _in_names(data["lookups"][0], renaming),
            "shuffle": data["shuffle"],
            "waive": self._ends[1].file.waive,
            "replicate": self._ends[1].file.replicate,
        }
        # A seed of 0 is not "no shuffle".
        stated_keys = {
            key: value for key, value in keys.items() if value or (key == "shuffle" and value is not False)
        }
        return ArmFile.model_validate({"format": 1, **stated_keys})


def _wording(file: ArmFile, path: tuple[str, ...]) -> str | Verbatim:
    """One that an arm lacks is blank."""
    found: str | Verbatim | None = file.parts.get(path[1]) if path[1:] else getattr(file, path[0])
    return found or ""


def _parser(arm: Arm) -> list[str | None]:
    reply = arm.file.reply
    if arm.reply_function:
        return [repr(arm.reply_function)]
    return [*reply.command, reply.cwd] if reply.command else [None]


def _in_names(lookups: Data, renaming: Renaming) -> Data:
    fixed = {renaming.name(name): result for name, result in lookups["fixed"].items()}
    return lookups | {"tools": [renaming.name(name) for name in lookups["tools"]], "fixed": fixed}
