"""An arm's words: templates, texts that are sent as they are, and the parts that templates may use."""

import codecs
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from tabia.data import Data, Strict
from tabia.errors import TabiaError
from tabia.files.documents import Document
from tabia.files.templates import TemplateError, arm_template
from tabia.text import excerpt


class Verbatim(Strict):
    """Text that is sent as it is, and never taken for a template."""

    file: str | None = None
    """A file that holds it."""
    text: str | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.file is None) == (self.text is None):
            raise ValueError("give either a 'file' or a 'text'")
        return self


def _template_or_verbatim(given: object) -> str | Verbatim:
    if isinstance(given, dict | Verbatim):
        return Verbatim.model_validate(given)
    if type(given) not in (str, int, float):
        raise ValueError(f"should be a template or {{file: ...}}, but is {excerpt(repr(given), 60)}")
    arm_template(str(given))
    return str(given)


Wording = Annotated[str | Verbatim, BeforeValidator(_template_or_verbatim)]


def text_of(source: Document) -> str:
    """Line breaks are line feeds, so that a checkout on Windows sends the same requests."""
    wide = source.content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return source.content.decode("utf-16" if wide else "utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise TabiaError(f"{source.name} is not UTF-8 text; save it as that") from None


def with_texts(own: Data, document: Document, folder: Path, read: Callable[[Path], Document]) -> Data:
    """An arm's keys, with its text in place of each `{file: ...}`."""

    def filled(given: Any, *place: str) -> Any:
        if not isinstance(given, dict):
            return given
        with document.at(*place):
            name = Verbatim.model_validate(given).file
        try:
            return given if name is None else {"text": text_of(read(folder / name))}
        except TabiaError as error:
            raise document.error(place, error) from None

    texts = {key: filled(own[key], key) for key in own.keys() & {"system", "user"}}
    if isinstance(own.get("parts"), dict):
        texts["parts"] = {name: filled(part, "parts", name) for name, part in own["parts"].items()}
    return own | texts


class Parts(Mapping[str, str]):
    """Renders a part when a template asks for it, so that a part may use others."""

    def __init__(self, sources: Mapping[str, str | Verbatim], values: Data) -> None:
        self._sources, self._values = sources, values | {"parts": self}
        self._open: list[str] = []

    def __getitem__(self, name: str) -> str:
        source = self._sources[name]
        if name in self._open:
            raise TemplateError("this part uses itself")
        self._open.append(name)
        try:
            return self.render(f"parts.{name}", source)
        finally:
            self._open.pop()

    def render(self, place: str, source: str | Verbatim) -> str:
        if isinstance(source, Verbatim):
            return source.text or ""
        try:
            return arm_template(source)(self._values)
        except TemplateError as error:
            problem = str(error).replace(f"'{__name__}.Parts object' has no attribute", "there is no part")
            raise TemplateError(f"{place}: {problem}") from None

    def __contains__(self, name: object) -> bool:
        return name in self._sources

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)
