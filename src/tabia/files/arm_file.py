"""An arm's file, and how one extends another."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, ValidationInfo, field_validator, model_validator

from tabia.actions import Action
from tabia.data import Data, Strict
from tabia.errors import TabiaError, suggest
from tabia.files.contract import Schema, Term, contract_of, spelling, terms_from_tools
from tabia.files.documents import Document, VersionedFile, one_or_more
from tabia.files.limits import compiled
from tabia.files.renaming import Renaming, Step, built_on
from tabia.files.templates import Wording, with_texts
from tabia.files.tools import openai_tools

Reader = Callable[[Path], Document]


def _switch_or_seed(given: object) -> object:
    if not isinstance(given, int):
        raise ValueError(f"should be true, false or a seed, but is {given!r}")
    return given


class CommandSpec(Strict):
    """A program that is started once and speaks JSON Lines."""

    command: list[str] | None = Field(default=None, min_length=1)
    """The program and its arguments."""
    cwd: str | None = None
    """Default: the arm file's folder."""
    timeout: float = Field(default=30, gt=0)
    """Seconds to wait for each answer."""


class ReplySpec(CommandSpec):
    """What the model is asked for, and how its reply is read."""

    mode: Literal["json", "schema", "tool", "number", "line"] = "json"
    action: str = "action"
    """The field that holds the action."""
    trace: str | None = "belief"
    """The field that holds the model's reasons, before the action. A tool has one only if the arm names it."""
    trace_length: int | None = Field(default=None, ge=1)
    """The most characters that a forced trace may have."""
    fields: dict[str, Schema] = Field(default_factory=dict)
    """Further fields to ask for, between the trace and the action, each with its JSON Schema."""
    no_call: Action | None = None
    """In `tool` mode: lets the model answer in words, and names that action."""
    number_from: int = Field(default=1, ge=0)
    """The number of the first option."""
    prefix: str = "Final Answer:"
    """In `line` mode: what starts the line that names the option."""
    pattern: str | None = None
    """In `line` mode, in place of `prefix`: a regular expression whose last match, or its group, names the option."""
    calls: Literal["one", "many"] = "one"
    """In `tool` mode: with `many`, a reply may make several calls."""
    tool_choice: str | Data | None = None
    """In `tool` mode, as OpenAI spells it. Default: `required`; with `no_call`, the position's own, or `auto`."""
    response_format: Data | None = None
    """In `tool` mode: the form of a reply in words, as OpenAI spells it. Default: the position's own."""

    @model_validator(mode="after")
    def _fits_the_mode(self) -> Self:
        if self.no_call is not None and (
            self.mode != "tool" or not isinstance(self.no_call.get("type"), str)
        ):
            raise ValueError("'no_call' needs 'mode: tool' and an action such as {type: respond}")
        if self.calls == "many" and (self.mode != "tool" or self.command):
            raise ValueError("'calls: many' needs 'mode: tool', and no 'command'")
        if self.pattern is not None:
            if self.mode != "line":
                raise ValueError("'pattern' needs 'mode: line'")
            try:
                compiled(self.pattern)
            except re.error as error:
                raise ValueError(f"'pattern' is no regular expression: {error}") from None
        if (self.tool_choice or self.response_format) and self.mode != "tool":
            raise ValueError("'tool_choice' and 'response_format' need 'mode: tool'")
        if self.action == self.trace or {self.action, self.trace} & self.fields.keys():
            raise ValueError("the action, the trace and each of 'fields' need different names")
        if not self.prefix.strip() or self.prefix.splitlines() != [self.prefix]:
            raise ValueError("'prefix' is some text on one line, such as 'Final Answer:'")
        return self

    @property
    def is_forced(self) -> bool:
        """Whether the provider is asked to hold the reply to the contract."""
        return self.mode in ("schema", "tool")

    @property
    def needs_options(self) -> bool:
        """Whether the reply points at an option, and does not spell out an action."""
        return self.mode in ("number", "line")

    @property
    def asked_fields(self) -> Data:
        """The schema of each field that comes before the action."""
        if self.trace is None or (self.mode == "tool" and "trace" not in self.model_fields_set):
            return dict(self.fields)
        limit = {"maxLength": self.trace_length} if self.trace_length else {}
        return {self.trace: {"type": "string", **limit}, **self.fields}


class LookupSpec(CommandSpec):
    """The tools whose calls are no decision. The command is asked for a result that the position lacks."""

    tools: Annotated[list[str], one_or_more(str)] = Field(default_factory=list)
    """Those that are answered from the position's `results`."""
    fixed: dict[str, str] = Field(default_factory=dict)
    """Those that have one result, whatever their arguments."""
    max: int = Field(default=4, ge=1, le=100, strict=True)
    """The most replies of one sample that are answered."""

    @model_validator(mode="after")
    def _names_a_tool(self) -> Self:
        if not self.names:
            raise ValueError("name a tool under 'tools' or 'fixed'")
        return self

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.tools, *self.fixed]))


class CaptureSpec(CommandSpec):
    """A program that runs the agent. It is ended at its first request, which no model gets."""

    command: list[str] = Field(min_length=1)
    """The program and its arguments."""
    timeout: float = Field(default=60, gt=0)
    """Seconds to wait for the request."""


class TextEdit(Strict):
    find: str = Field(min_length=1)
    replace: str


class ArmFile(VersionedFile):
    """One way to put positions to a model."""

    description: str | None = None
    extends: str | None = None
    """An arm to inherit from. Mappings are merged key by key, and null removes a key."""
    system: Wording | None = None
    system_role: Literal["system", "developer"] = "system"
    """The role of the message that `system` is sent in."""
    logged_system: Literal["keep", "replace"] | None = None
    """Whether a position's own system messages are sent. Default: `replace` if the arm has a `system`."""
    user: Wording | None = None
    edit: list[TextEdit] = Field(default_factory=list)
    """Changes to the words of the positions' own messages. Each has to match somewhere."""
    parts: dict[str, Wording] = Field(default_factory=dict)
    """Named templates, which a child arm can replace one by one."""
    tools: str | None = None
    """A file of OpenAI, Anthropic, Gemini or MCP tool definitions to start the contract from."""
    contract: dict[str, Annotated[Term, BeforeValidator(lambda term: term or {})]] = Field(
        default_factory=dict
    )
    """How each action type is put to the model."""
    reply: ReplySpec = ReplySpec()
    render: CommandSpec | None = None
    """Builds the request, in place of the templates."""
    capture: CaptureSpec | None = None
    """Takes the system prompt, tools, model and settings from a request of the agent's own code."""
    cwd: str | None = None
    """The folder of its commands."""
    shuffle: Annotated[StrictBool | int, BeforeValidator(_switch_or_seed)] = False
    """Shows the options in another order for each sample: true, or a seed."""
    replicate: int = Field(default=0, ge=0)
    """Another number draws samples of its own, even for the same requests."""
    waive: dict[str, str] = Field(default_factory=dict)
    """Findings of `tabia lint` to accept, each with the reason."""
    renamed_before: list[Step] = Field(default_factory=list)
    """Earlier changes of the schema, the oldest first. A candidate has those of the accepted agent."""
    translate: CommandSpec | None = None
    """Turns calls into this arm's spelling and back, where `renamed` cannot."""
    renamed: Step = Field(default_factory=dict)
    """For a tool, or `tool.argument`, as the positions spell it: its name in this arm, or what becomes of it."""
    lookups: LookupSpec | None = None
    """Tools whose calls are answered, after which the model goes on. They are named as this arm names them."""

    @field_validator("renamed")
    @classmethod
    def _renames_to_its_tools(cls, renamed: Step, info: ValidationInfo) -> Step:
        Renaming.of(*info.data.get("renamed_before", ()))
        Renaming.of(renamed).check({} if info.data.get("translate") else info.data.get("contract", {}))
        return renamed

    @field_validator("lookups")
    @classmethod
    def _looks_up_its_tools(cls, lookups: LookupSpec | None, info: ValidationInfo) -> LookupSpec | None:
        reply, contract = info.data.get("reply"), info.data.get("contract")
        if lookups and reply:
            if reply.mode != "tool" or reply.command:
                raise ValueError("they need 'reply: {mode: tool}', and no reply command")
            for name in lookups.names:
                if reply.no_call and name == reply.no_call["type"]:
                    raise ValueError(f"{name!r} is a reply in words, and no tool")
                if contract and name not in contract:
                    raise ValueError(f"this arm has no tool {name!r}; {suggest(name, contract)}")
        return lookups

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        names = [spelling(self.contract, kind) for kind in self.contract]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"two actions of the contract are spelt {name!r}")
        for key, spec in {"render": self.render, "translate": self.translate}.items():
            if spec is not None and not spec.command:
                raise ValueError(f"{key!r} needs a 'command'")
        if self.render is not None and (self.system is not None or self.user is not None):
            raise ValueError("'render' builds the whole request; remove 'system' and 'user'")
        for kind, term in self.contract.items():
            taken = {"tool": set(self.reply.asked_fields), "schema": {"type"}}.get(self.reply.mode, set())
            if names := sorted(taken & (term.properties.keys() | term.constants.keys())):
                raise ValueError(
                    f"in {self.reply.mode} mode, {kind} cannot have an argument called {names[0]!r}"
                )
        return self

    @property
    def keeps_logged_system(self) -> bool:
        return self.logged_system == "keep" if self.logged_system else self.system is None

    @property
    def schema_changes(self) -> list[Step]:
        return [step for step in (*self.renamed_before, self.renamed) if step]

    @property
    def runs_commands(self) -> bool:
        return any(
            spec and spec.command
            for spec in (self.render, self.reply, self.lookups, self.translate, self.capture)
        )


def merge(parent: Data, child: Data) -> Data:
    merged = dict(parent)
    for key, value in child.items():
        if isinstance(value, dict) and isinstance(parent.get(key), dict):
            merged[key] = merge(parent[key], value)
        elif (
            value is None and key in parent and key != "trace"
        ):  # a trace of null is "none", not "the default"
            del merged[key]
        else:
            merged[key] = value
    return merged


def _place_commands(merged: Data, own: Data, folder: Path) -> None:
    """Gives each command its full folder, from the nearest file that names one."""
    for key in ("render", "reply", "lookups", "translate", "capture"):
        spec: Any = merged.get(key)
        if isinstance(spec, dict) and spec.get("command"):
            named = (own.get(key) or {}).get("cwd") or own.get("cwd") or spec.get("cwd") or "."
            merged[key] = spec | {"cwd": str((folder / str(named)).resolve())}
    merged.pop("cwd", None)


def _flatten(
    path: Path, read: Reader, heirs: tuple[Path, ...], before: Sequence[Step]
) -> tuple[Data, ArmFile]:
    document = read(path)
    own = dict(document.mapping())
    with document.at():
        VersionedFile.model_validate({key: own[key] for key in own.keys() & {"format"}})
    inherited: Data = {}
    for key in ("extends", "tools"):
        if (name := own.pop(key, None)) is None:
            continue
        if not isinstance(name, str):
            raise document.error([key], f"{key}: should be the name of one file")
        named = (path.parent / name).resolve()
        if named in (*heirs, path.resolve()):
            raise document.error([key], f"{name} leads back to this file")
        try:
            source = read(named)
        except TabiaError as error:
            raise document.error([key], error) from None
        if key == "extends":
            inherited = _flatten(named, read, (*heirs, path.resolve()), before)[0]
            inherited.pop("description", None)
        else:
            with source.at():
                tools = openai_tools(source.data)
                contract_of(tools)
                inherited["contract"] = terms_from_tools(tools)
    merged = merge(inherited, with_texts(own, document, path.parent, read))
    _place_commands(merged, own, path.parent)
    renamed = merged.get("renamed") or {}
    steps = built_on(before, renamed) if before and isinstance(renamed, dict) else {}
    with document.at():
        return merged, ArmFile.model_validate(merged | steps)


def read_arm_file(path: Path, read: Reader, before: Sequence[Step] = ()) -> ArmFile:
    """The arm with all that it extends, its tools in its contract, its texts read, and no relative path left."""
    return _flatten(path, read, (), before)[1]
