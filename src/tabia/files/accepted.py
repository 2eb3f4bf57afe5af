"""`accepted/`: an agent as it was last accepted, with its own model, and a digest that only `tabia accept` renews."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tabia.data import Data, digest
from tabia.errors import TabiaError
from tabia.files.arm_file import Reader
from tabia.files.arms import Arm, load_arm
from tabia.files.contract import build_tools
from tabia.files.documents import VersionedFile, dump_yaml, read_document, shown_path, write_atomically
from tabia.files.eval_file import ModelEntry
from tabia.files.git import target_branch
from tabia.files.templates import Verbatim, text_of
from tabia.models.backends import backend_of
from tabia.models.protocol import EMBEDDED_PREFIX, ModelSpec
from tabia.text import listed, quoted

ACCEPTED = "accepted"
ARM, SYSTEM, TOOLS, MODEL, CHANGES, DIGEST = (
    "agent.yaml",
    "system.md",
    "tools.json",
    "model.yaml",
    "changes.md",
    "digest",
)
STEADY = "steady.yaml"
UNCOMPARED = "Accepted without a comparison"

_SIGNED = ARM, SYSTEM, TOOLS, MODEL, CHANGES, STEADY
_HEAD = "# Written by `tabia accept`. Edit the candidate, and not this.\n"


class _ModelFile(VersionedFile):
    model: ModelEntry


class _SteadyFile(VersionedFile):
    captured: dict[str, str]


@dataclass(frozen=True)
class Accepted:
    folder: Path
    arm: Arm
    """With its model."""
    digest: str
    news: str = ""
    """Its `changes.md`, if it was accepted on this branch."""
    instead: str | None = None
    """The target branch, if that one's stands in for a folder which does not match its digest."""
    fault: str | None = None
    """Why it is no baseline."""
    unsteady: Sequence[str] = ()
    """What a captured candidate has changed where no position shows it, if that is the fault. Accepting lifts it."""
    texts: Mapping[str, str] = field(default_factory=dict, repr=False)

    def beside(self, candidate: Arm, eval_name: str) -> "Accepted":
        """With a fault if that arm's slots may hide an edit."""
        changes = [
            f"{name} was {quoted(was, 80)} and is {quoted(now, 80)}"
            for name, now in candidate.steady.items()
            if (was := self.arm.steady.get(name, now)) != now
        ]
        if self.fault or not changes:
            return self
        fault = (
            f"the code has changed what each position replaces with its own, so no run can test it: "
            f"{listed(changes)}; if you meant this, run `tabia accept {eval_name}`"
        )
        return replace(self, fault=fault, unsteady=changes)


def _texts(folder: Path, read: Reader) -> dict[str, str]:
    texts = {}
    for name in (*_SIGNED, DIGEST):
        try:
            texts[name] = text_of(read(folder / name))
        except TabiaError:
            continue
    return texts


def _digest(texts: Mapping[str, str]) -> str:
    return digest([texts.get(name) for name in _SIGNED if name != STEADY or name in texts])


def _is_whole(texts: Mapping[str, str]) -> bool:
    return texts.get(DIGEST, "").strip() == _digest(texts)


def load_accepted(folder: Path, eval_name: str) -> Accepted:
    """Raises TabiaError if it cannot be read at all."""
    read: Reader = read_document
    texts, target = _texts(folder, read_document), target_branch(folder / ARM)
    theirs = _texts(folder, target.read) if target else {}
    news, instead, fault = "", None, None
    if _is_whole(texts):
        news = texts.get(CHANGES, "") if target and theirs != texts else ""
    elif target and _is_whole(theirs):
        read, texts, instead = target.read, theirs, target.name
    else:
        fault = (
            f"{shown_path(folder)} is not as `tabia accept` left it; restore it from git, or run "
            f"`tabia accept {eval_name} --force` to take the candidate unjudged"
        )
    try:
        arm, model = load_arm(folder / ARM, read=read), read(folder / MODEL).model(_ModelFile).model
        steady = read(folder / STEADY).model(_SteadyFile).captured if STEADY in texts else {}
    except TabiaError as error:
        raise TabiaError(f"{fault} ({error})" if fault else error) from None
    model = model.model_copy(update={"model": backend_of(model).route_from(folder)})
    arm = replace(arm, name=ACCEPTED, model=model, steady=steady)
    return Accepted(folder, arm, _digest(texts), news, instead, fault, texts=texts)


def snapshot(arm: Arm, model: ModelSpec, folder: Path) -> dict[str, str]:
    """The files that hold this agent whole, so that a reviewer can read what the model is sent."""
    file, texts = arm.file, {}
    if arm.builder or arm.parser:
        raise TabiaError(
            f"{arm}: an arm whose code builds requests or reads replies cannot be accepted, since today's code "
            "would run on both sides; use 'capture', or a baseline with another 'cwd'"
        )
    keys = file.model_dump(exclude_unset=True, exclude={"description", "capture"})
    if isinstance(file.system, Verbatim):
        keys["system"], texts[SYSTEM] = {"file": SYSTEM}, file.system.text or ""
    if file.contract and not any(
        term.name or term.constants or not term.parameters for term in file.contract.values()
    ):
        del keys["contract"]
        keys["tools"], texts[TOOLS] = TOOLS, as_tools_file(build_tools(file.contract, {}))
    for spec in (value for value in keys.values() if isinstance(value, dict) and value.get("command")):
        spec["cwd"] = _relative(spec["cwd"], folder)
    entry = model.model_dump(exclude_defaults=True, exclude={"name"})
    if Path(place := model.model.removeprefix(EMBEDDED_PREFIX)).is_absolute():
        entry["model"] = EMBEDDED_PREFIX + _relative(place, folder)
    texts |= {ARM: _HEAD + dump_yaml(keys), MODEL: _HEAD + dump_yaml({"format": 1, "model": entry})}
    return texts | steady_file(arm.steady)


def steady_file(steady: Mapping[str, str]) -> dict[str, str]:
    return {STEADY: _HEAD + dump_yaml({"format": 1, "captured": dict(steady)})} if steady else {}


def fingerprint(arm: Arm, model: ModelSpec) -> str:
    """Equal on every machine for a candidate that sends the same."""
    return digest(snapshot(replace(arm, steady={}), model, arm.folder))


def as_tools_file(tools: list[Data]) -> str:
    return json.dumps(tools, indent=2, ensure_ascii=False) + "\n"


def _relative(path: str, folder: Path) -> str:
    return Path(os.path.relpath(path, folder.resolve())).as_posix()


def signed(texts: Mapping[str, str], changes: str) -> dict[str, str]:
    """With `changes.md` and then the digest, so that a folder which was written only in part does not match it."""
    whole = {name: text.replace("\r\n", "\n") for name, text in {**texts, CHANGES: changes}.items()}
    return whole | {DIGEST: f"{_digest(whole)}\n"}


def save_accepted(folder: Path, texts: Mapping[str, str]) -> None:
    for name in set(_SIGNED) - texts.keys():
        (folder / name).unlink(missing_ok=True)
    for name, text in texts.items():
        write_atomically(folder / name, text.encode())
