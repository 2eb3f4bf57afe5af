"""An arm: it turns a position into a request."""

import json
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from tabia.actions import Action, Option, TypedAction
from tabia.data import Data, Invalid, Strict
from tabia.errors import TabiaError
from tabia.files.arm_file import ArmFile, Reader, read_arm_file
from tabia.files.contract import (
    Contract,
    Term,
    build_response_format,
    build_tools,
    contract_of,
    spell,
    spelling,
    terms_from_tools,
)
from tabia.files.documents import read_document, shown_path
from tabia.files.positions import SYSTEM_ROLES, Message, Position
from tabia.files.renaming import Renaming, Step
from tabia.files.spelling import Spelling
from tabia.files.templates import MAX_PROMPT_BYTES, TOO_LONG, Parts, Verbatim
from tabia.files.tools import openai_tools
from tabia.files.user_code import ArmCode, UserCode, UserFunction
from tabia.models.protocol import ModelSpec, Request

FORCED = ("tool_choice", "response_format")
"""The settings of a request that belong to the arm, and not to the model."""


class _Rendered(Strict):
    """What a render command answers."""

    messages: list[Message] = Field(min_length=1)
    tools: list[Data] | None = None
    tool_choice: str | Data | None = None
    response_format: Data | None = None


class _Translated(Strict):
    call: TypedAction


@dataclass(frozen=True, eq=False)
class Arm:
    name: str
    file: ArmFile
    folder: Path = field(default_factory=Path)
    origin: str = ""
    """How messages name its file."""
    render_function: UserFunction | None = None
    reply_function: UserFunction | None = None
    source: tuple[Path, Reader] | None = field(default=None, repr=False)
    """Its file, and what reads that and the files that it names."""
    model: ModelSpec | None = None
    """The model and settings that it is sent to, in place of the eval's."""
    steady: Mapping[str, str] = field(default_factory=dict)
    """If it was captured: the form of each slot and setting of that request which the positions replace."""

    def __str__(self) -> str:
        return self.origin or f"arm {self.name}"

    def spec(self, model: ModelSpec) -> ModelSpec:
        """What stands for that model of the eval under this arm."""
        return self.model.model_copy(update={"name": model.name}) if self.model else model

    def with_functions(
        self,
        *,
        render: UserFunction | None = None,
        reply: UserFunction | None = None,
        name: str | None = None,
    ) -> "Arm":
        """This arm with Python functions where it could have commands. They get and give the same data."""
        if reply and self.file.lookups:
            raise TabiaError(f"{self}: an arm with 'lookups' cannot have a reply function")
        return replace(
            self,
            name=name or self.name,
            render_function=render or self.render_function,
            reply_function=reply or self.reply_function,
        )

    def waiver(self, code: str, place: str) -> str | None:
        """The reason that it gives under `CODE` or `CODE PLACE` in `waive`. A field covers the fields inside it."""
        for key, reason in self.file.waive.items():
            waived, _, where = (part.strip() for part in key.partition(" "))
            if waived == code and (where in ("", place) or place.startswith((f"{where}.", f"{where}[]"))):
                return reason.strip() or None
        return None

    @cached_property
    def reader(self) -> int:
        """Equal for arms that are sure to read a reply alike."""
        settings = self.file.model_dump_json(include={"reply", "contract", "translate", "lookups"})
        return hash((settings, repr(self.renaming), self.reply_function))

    @cached_property
    def renaming(self) -> Renaming:
        return Renaming.of(*self.file.schema_changes)

    @cached_property
    def _spellings(self) -> dict[str, Spelling]:
        return {}

    def spelling(self, position: Position) -> Spelling:
        key = position.identity if position.tools else ""
        if key not in self._spellings:
            logged, translate = (
                contract_of(position.tools or ()),
                self._translate if self.file.translate else None,
            )
            shared = next(reversed(self._spellings.values()), None)  # most positions have the same tools
            own = Spelling(self.renaming, logged, self.file.contract, translate)
            self._spellings[key] = shared if shared is not None and shared.logged == logged else own
        return self._spellings[key]

    def _translate(self, direction: str, call: Action) -> Action:
        translator = self.code.translator
        assert translator
        answer = self.code.asked(translator, {"direction": direction, "call": call})
        try:
            return call if answer is None else _Translated.model_validate(answer).call
        except ValidationError as error:
            raise translator.error(f"gave neither {{call}} nor null: {Invalid.of(error)}") from None

    @property
    def offers_tools(self) -> bool:
        """Whether it may: a builder decides for itself."""
        return self.file.reply.mode == "tool" or self.builder is not None

    def looks_up(self, action: Action) -> bool:
        """Whether an action, as the positions spell it, is one of this arm's lookups."""
        return (
            self.file.lookups is not None and self.renaming.action(action)["type"] in self.file.lookups.names
        )

    @cached_property
    def code(self) -> ArmCode:
        return ArmCode(str(self), self.file, self.render_function, self.reply_function)

    @property
    def builder(self) -> UserCode | None:
        return self.code.builder

    @property
    def parser(self) -> UserCode | None:
        return self.code.parser

    def look_up(self, position: Position, call: Action) -> Any:
        """What the lookups command answers."""
        command = self.code.lookups
        return command and self.code.asked(command, {"position": self.view(position), "call": call})

    def close(self) -> None:
        """Stops its commands. They start again, with their code as it is then, when they are needed."""
        self._requests.clear()
        self.code.close()

    def _order(self, position: Position, index: int) -> list[int]:
        order = list(range(len(position.options or ())))
        if self.file.shuffle is not False:
            random.Random(f"{int(self.file.shuffle)}:{position.identity}:{index}").shuffle(order)
        return order

    def shown(self, position: Position, index: int = 0) -> tuple[Option, ...]:
        """The options in the order that this sample sees."""
        options = position.options or ()
        return (
            options if self.file.shuffle is False else tuple(options[i] for i in self._order(position, index))
        )

    def renamed(self, option: Option, position: Position) -> Option:
        spelling = self.spelling(position)
        return option.model_copy(update={"action": spelling.to(option.action)}) if spelling else option

    def view(self, position: Position, index: int = 0) -> Data:
        """What the user's code is told of a position, in this arm's names."""
        options = [self.renamed(option, position) for option in self.shown(position, index)]
        view = position.visible | {
            "messages": position.messages and self.spelling(position).messages(position.messages),
            "options": [{"action": o.action, "name": o.name, "facts": o.facts} for o in options] or None,
        }
        return view | ({"tools": build_tools(self.spelling(position).offered, {})} if position.tools else {})

    @cached_property
    def _requests(self) -> dict[tuple[str, int], Request]:
        return {}

    def render(self, position: Position, index: int = 0) -> Request:
        """The request for a sample. The user's builder is asked once for each, whatever it would say next."""
        if not self.builder:
            return self._render(position, index)
        key = position.identity, 0 if self.file.shuffle is False else index
        if key not in self._requests:
            self._requests[key] = self._render(position, index)
        return self._requests[key]

    @contextmanager
    def _at(self, position: Position) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise TabiaError(f"{self}: {error} (position {position.id!r})") from None

    def _render(self, position: Position, index: int) -> Request:
        with self._at(position):
            if self.file.reply.needs_options and not position.options:
                raise ValueError(f"{self.file.reply.mode} mode needs a position with options")
            if self.builder:
                request = self._build(self.builder, position, index)
            else:
                logged = {key: value for key, value in position.settings.items() if key not in FORCED}
                request = Request(self._messages(position, index), sampling=logged)
            if request.tools is None and request.response_format is None:
                request = replace(request, **self._forced(position))
            if len(json.dumps(request.body, ensure_ascii=False).encode(errors="replace")) > MAX_PROMPT_BYTES:
                raise ValueError(TOO_LONG)
        return request

    def _build(self, builder: UserCode, position: Position, index: int) -> Request:
        try:
            built = _Rendered.model_validate(builder(self.view(position, index)))
        except ValidationError as error:
            raise builder.error(
                f"gave no request for position {position.id!r}: {Invalid.of(error)}"
            ) from None
        return Request(built.messages, built.tools or None, built.tool_choice, built.response_format)

    def _messages(self, position: Position, index: int) -> list[Data]:
        contract = self._contract(position)
        options = [
            {
                "number": number,
                "action": spell(contract, self.renamed(option, position).action),
                "name": option.name or "",
                "facts": option.facts,
            }
            for number, option in enumerate(self.shown(position, index), self.file.reply.number_from)
        ]
        values = {
            "state": position.state or {},
            "options": options,
            "facts": position.facts,
            "contract": _terms(contract),
        }
        parts = Parts(self.file.parts, values, position.slots)

        def message(role: str, source: str | Verbatim | None) -> list[Data]:
            if source is None or source in ("", Verbatim(text="")):
                return []
            return [
                {
                    "role": self.file.system_role if role == "system" else role,
                    "content": parts.render(role, source),
                }
            ]

        dropped = () if self.file.keeps_logged_system else SYSTEM_ROLES
        logged = [
            self._edited(one)
            for one in self.spelling(position).messages(position.messages or [])
            if one["role"] not in dropped
        ]
        messages = [*message("system", self.file.system), *logged, *message("user", self.file.user)]
        if not messages:
            raise ValueError(
                "there is nothing to send; give the arm a 'user' template or the position 'messages'"
            )
        return messages

    def _edited(self, message: Data) -> Data:
        def edited(text: str) -> str:
            return reduce(lambda text, edit: text.replace(edit.find, edit.replace), self.file.edit, text)

        content = message.get("content")
        if self.file.edit and isinstance(content, list):
            parts = [part | {"text": edited(part["text"])} if "text" in part else part for part in content]
            return message | {"content": parts}
        return (
            message | {"content": edited(content)} if self.file.edit and isinstance(content, str) else message
        )

    def _contract(self, position: Position) -> Contract:
        """Its own, else that of the position's tools."""
        return self.file.contract or self.spelling(position).offered

    def _forced(self, position: Position) -> Data:
        """What the provider is asked to force."""
        reply, contract = self.file.reply, self._contract(position)
        if not (reply.is_forced or self.builder or self.file.user):  # the logged question, as it was asked
            return {"response_format": position.settings.get("response_format")}
        if not reply.is_forced or (self.builder and not contract):
            return {}
        if reply.mode == "tool" and reply.no_call:
            contract = {kind: term for kind, term in contract.items() if kind != reply.no_call["type"]}
        logged = position.settings if reply.no_call else {}
        choice, form = (getattr(reply, key) or logged.get(key) for key in FORCED)
        if not contract and reply.no_call and position.tools == []:
            return {"response_format": form}
        if not contract:
            raise ValueError(f"{reply.mode} mode needs a 'contract' or 'tools'")
        if reply.mode == "schema":
            return {"response_format": build_response_format(contract, reply.asked_fields, reply.action)}
        return {
            "tools": build_tools(contract, reply.asked_fields),
            "tool_choice": choice or ("auto" if reply.no_call else "required"),
            "response_format": form,
        }

    def contract_for(self, position: Position, index: int = 0) -> Contract:
        """Its own; else the tools that its builder offers here, if Tabia reads the calls; else the position's."""
        if self.file.contract or not self.builder or self.parser:
            with self._at(position):
                return self._contract(position)
        tools = self.render(position, index).tools
        try:
            terms = terms_from_tools(openai_tools(tools, checked=False)) if tools else {}
            return {kind: Term.model_construct(**term) for kind, term in terms.items()}
        except ValueError as error:
            raise self.builder.error(f"gave bad tools: {error}") from None

    def contract_as_logged(self, position: Position) -> Contract:
        """In the positions' spelling. What a `translate` command makes of a schema is not known."""
        contract = self.renaming.back.contract(self.contract_for(position))
        return {**contract, **self.spelling(position).logged} if self.file.translate else contract


def restated(arm: Arm, **keys: object) -> Arm:
    """The arm as if its file gave these keys other values. They are not checked."""
    return replace(arm, file=arm.file.model_copy(update=keys))


def _terms(contract: Contract) -> Data:
    """The contract as templates see it."""
    return {
        kind: {
            "name": spelling(contract, kind),
            "description": term.description or "",
            "constants": term.constants,
            "parameters": term.parameters or {},
        }
        for kind, term in contract.items()
    }


@contextmanager
def started(arms: Iterable[Arm]) -> Iterator[None]:
    """While the arms' commands may run. A command that misbehaved fails the block, at the latest at its end."""
    with ExitStack() as stack:
        for arm in arms:
            stack.callback(arm.close)
            arm.code.start()
        yield


def load_arm(path: str | Path, *, read: Reader = read_document, before: Sequence[Step] = ()) -> Arm:
    """Reads an arm's file, and whatever it extends. The arm is named by the file's stem.

    `before` are the changes of schema that its `renamed` builds on.
    """
    path = Path(path)
    return Arm(
        path.stem, read_arm_file(path, read, before), path.parent, shown_path(path), source=(path, read)
    )
