"""Reading a user's file into a checked model, with errors that name the file and the line; and replacing one whole."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from tabia.data import Data, Invalid, Strict
from tabia.errors import TabiaError, guess
from tabia.files.json_text import compose_json, parse_json
from tabia.files.yaml_text import ParseError, compose_yaml, dump_yaml, line_of, parse_yaml

__all__ = ["Document", "VersionedFile", "dump_yaml", "one_or_more", "read_document"]

MAX_BYTES = 50_000_000

M = TypeVar("M", bound=BaseModel)


def _known_format(version: object) -> object:
    if isinstance(version, int) and version > 1:
        raise ValueError(f"this release reads format 1, not {version}; upgrade Tabia")
    return 1 if version == "1" else version


class VersionedFile(Strict):
    format: Annotated[Literal[1], BeforeValidator(_known_format)]
    shared: Data = Field(default_factory=dict, exclude=True)
    """Values with YAML anchors, for the rest of the file to refer to. They mean nothing by themselves."""


def one_or_more(item: Any) -> BeforeValidator:
    """Lets a list of one be written as its item."""
    return BeforeValidator(
        lambda given: given if isinstance(given, list | tuple) else [given],
        json_schema_input_type=item | list[item],
    )


@dataclass(frozen=True)
class Document:
    name: str
    """How messages name it."""
    content: bytes

    @property
    def _is_json(self) -> bool:
        """A suite that `tabia extract` wrote is YAML, whatever its name."""
        return self.name.lower().endswith(".json") and not re.search(rb"(?m)^format:", self.content)

    @cached_property
    def data(self) -> Any:
        if len(self.content) > MAX_BYTES:
            raise TabiaError(f"{self.name}: larger than the limit of 50 MB; split it")
        try:
            return (parse_json if self._is_json else parse_yaml)(self.content)
        except ParseError as error:
            raise TabiaError(f"{self.name}:{error.line}: {error}") from None

    def root(self) -> Any:
        """The top one of its nodes, which say where each part stands. `data` has been read."""
        return (compose_json if self._is_json else compose_yaml)(self.content)

    def where(self, *place: str | int) -> str:
        return f"{self.name}:{line_of(self.root(), place)}"

    def error(self, place: Sequence[str | int], problem: object) -> TabiaError:
        return TabiaError(f"{self.where(*place)}: {problem}")

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Turns a ValueError into an error at this place in the file."""
        try:
            yield
        except ValidationError as error:
            fault = Invalid.of(error)
            advice = "; start the file with 'format: 1'" if fault.problem == "missing key 'format'" else ""
            raise self.error((*place, *fault.place), f"{fault}{advice}") from None
        except ValueError as error:
            raise self.error(place, error) from None

    def mapping(self) -> dict[str, Any]:
        if not isinstance(self.data, dict):
            found = "is empty" if self.data is None else "is not a mapping of keys"
            raise self.error((), f"the file {found}; start it with 'format: 1'")
        return self.data

    def model(self, kind: type[M]) -> M:
        with self.at():
            return kind.model_validate(self.mapping())


def shown_path(path: Path) -> str:
    """A path as the user would type it from here."""
    full = path.resolve()
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else os.path.normpath(path))


def read_document(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            return Document(shown_path(path), file.read(MAX_BYTES + 1))
    except OSError as error:
        hint = guess(path.name, {file.name for file in path.parent.glob("*.y*ml")} - {path.name}, 0.85)
        raise TabiaError("; ".join(filter(None, [f"{shown_path(path)}: {error.strerror}", hint]))) from None


def write_atomically(path: Path, content: bytes) -> None:
    """A link stays a link, and the file keeps its permissions. One that is read-only is refused."""
    real = path.resolve()
    draft = real.with_name(f".{real.name}.{os.getpid()}")
    if real.exists() and not os.access(real, os.W_OK):
        raise TabiaError(f"{path}: cannot write it (it is read-only)")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TabiaError(f"{path}: cannot write it ({error.strerror})") from None
