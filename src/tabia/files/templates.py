"""Templates and expressions, in a sandbox, and an arm's texts, which may be templates or files."""

import codecs
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, MutableMapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from jinja2 import StrictUndefined, TemplateSyntaxError, Undefined, meta, nodes
from pydantic import BeforeValidator, model_validator

from tabia.data import Data, Strict
from tabia.errors import TabiaError, suggest
from tabia.files.documents import Document
from tabia.files.limits import LimitedSandbox, TooSlow, compiled, time_limit
from tabia.files.slots import filled
from tabia.text import excerpt

MAX_PROMPT_BYTES = 1_000_000
LARGEST_NUMBER = 1e100
"""The squares of scores are summed."""
TOO_LONG = "the prompt is longer than the limit of 1 MB"

_MARKER_OR_BREAK = re.compile(r"[<\x7f-\x9f\u2028\u2029\ud800-\udfff]|\[(?=/?[A-Z_]+\])")


class TemplateError(ValueError):
    """A template or an expression is wrong, or does not fit the values it was given."""


class Runaway(TemplateError):
    """It was stopped for taking too long."""


class _Sandbox(LimitedSandbox):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Every evaluation copies them, which is slow with Jinja's own `ChainMap`."""
        return {**self.globals, **(d or {})}

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, Mapping) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


def _a_value(value: Any) -> Any:
    """Refuses what only a slip can yield: a missing field, or a method found in its place."""
    if isinstance(value, StrictUndefined):
        value._fail_with_undefined_error()
    if callable(value) and not isinstance(value, Undefined):  # an inline "if" with no "else" gives one
        raise TemplateError(f"there is no field {getattr(value, '__name__', value)!r}")
    return value


def _printable_value(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        _tojson(value)  # finds a missing field inside it
    return _a_value(value)


def _tojson(value: Any, indent: int | None = None) -> str:
    def plain(odd: Any) -> Any:
        return dict(odd) if isinstance(_a_value(odd), Mapping) else list(odd)

    return json.dumps(value, ensure_ascii=False, indent=indent, default=plain)


def _fromjson(text: Any, *default: Any) -> Any:
    """A tool's result is JSON text unless the tool failed, so a default may be given for what is not."""
    try:
        return json.loads(_a_value(text))
    except (ValueError, TypeError):
        if default:
            return default[0]
        raise TemplateError(
            f"fromjson: {excerpt(repr(text), 60)} is not JSON text; give a default, as in fromjson({{}})"
        ) from None


def quoted(value: Any) -> str:
    """As one line of JSON, in which no chat template finds one of its markers, such as `<|im_end|>` or `[INST]`."""
    return _MARKER_OR_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", _tojson(_a_value(value)))


_SANDBOX = _Sandbox(undefined=StrictUndefined, keep_trailing_newline=True, finalize=_printable_value)
_SANDBOX.filters |= {
    "tojson": _tojson,
    "fromjson": _fromjson,
    "_quoted": quoted,
    "search": lambda text, pattern: compiled(pattern).is_in(_a_value(text)),
    "findall": lambda text, pattern: compiled(pattern).findall(_a_value(text)),
}
_SANDBOX.limit_filters()
_SANDBOX.tests["search"] = _SANDBOX.filters["search"]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        with time_limit():
            yield
    except (TooSlow, Runaway) as error:
        raise Runaway(str(error)) from None
    except TemplateSyntaxError as error:
        raise TemplateError(error.message) from None
    except Exception as error:  # a template may call any method of its values, and so raise anything
        raise TemplateError(
            re.sub(r"^'\w+ object' has no attribute", "there is no field", str(error))
        ) from None


def _checked_tree(source: str, names: Collection[str]) -> nodes.Template:
    tree = _SANDBOX.parse(source)
    if unknown := sorted(meta.find_undeclared_variables(tree) - set(names)):
        raise TemplateError(f"unknown name {unknown[0]!r}; {suggest(unknown[0], names)}")
    for call in tree.find_all((nodes.Filter, nodes.Test)):
        assert isinstance(call, nodes.Filter | nodes.Test)
        if call.name in ("search", "findall") and call.args and isinstance(call.args[0], nodes.Const):
            if "\b" in call.args[0].value:
                raise TemplateError(r"in quotes, \b is a backspace; write \\b for the edge of a word")
            compiled(call.args[0].value)
    return tree


def _quote_outputs(tree: nodes.Template, unquoted: Collection[str]) -> None:
    for output in list(tree.find_all(nodes.Output)):
        for index, printed in enumerate(output.nodes):
            if any(read.name not in unquoted for read in nodes.Output([printed]).find_all(nodes.Name)):
                output.nodes[index] = nodes.Filter(
                    printed, "_quoted", [], [], None, None, lineno=printed.lineno
                )


class Template:
    def __init__(self, source: str, names: Collection[str], unquoted: Collection[str] | None = None) -> None:
        """With `unquoted`, what it prints is `quoted` unless that reads only those names."""
        with _explained():
            tree = _checked_tree(source, names)
            if unquoted is not None:
                _quote_outputs(tree, unquoted)
            self._template = _SANDBOX.from_string(_SANDBOX.with_checkpoints(tree))

    def __call__(self, values: Mapping[str, Any]) -> str:
        pieces, length = [], 0
        with _explained():
            for piece in self._template.generate(values):
                pieces.append(piece)
                length += len(piece)
                if length > MAX_PROMPT_BYTES:
                    raise TemplateError(TOO_LONG)
        return "".join(pieces)


@cache
def _expression(source: str, names: tuple[str, ...]) -> tuple[Callable[..., Any], nodes.Template]:
    """Compiling is slow, and a measure is often asked what it reads."""
    evaluate = _SANDBOX.compile_expression(source, undefined_to_none=False)
    return evaluate, _checked_tree(f"{{{{ {source} }}}}", names)


class Expression:
    """Checked when it is made: its syntax, its filters, and that it uses only `names`."""

    def __init__(self, source: str, names: Collection[str]) -> None:
        self.source = source
        self._stopped = ""
        with _explained():
            if source.lstrip().startswith("{{"):
                raise TemplateError("write an expression without {{ }}")
            self._evaluate, self._tree = _expression(source, tuple(names))

    def __call__(self, values: Mapping[str, Any]) -> Any:
        """Once it has run away it is not run again, or every sample would take as long."""
        if self._stopped:
            raise Runaway(self._stopped)
        try:
            with _explained():
                return _a_value(self._evaluate(values))
        except Runaway as error:
            self._stopped = str(error)
            raise

    def holds(self, values: Mapping[str, Any]) -> bool:
        return as_truth(self(values))

    def reads(self, name: str) -> bool:
        return any(found.name == name for found in self._tree.find_all(nodes.Name))

    def required_fields(self, name: str) -> set[str]:
        """The fields of `name` that it reads, unless it provides for missing ones."""
        if re.search(r"\b(defined|undefined|default|in)\b", self.source):
            return set()
        reads = self._tree.find_all(nodes.Getattr)
        fields = {read.attr for read in reads if isinstance(read.node, nodes.Name) and read.node.name == name}
        return fields - set(dir(dict))


def as_truth(value: object) -> bool:
    """The answer to a yes/no question. Text is no answer, or the text "no" would count as yes."""
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if not isinstance(value, bool | int | float | list | dict):
        raise TemplateError(f"it gives {value!r}, not true or false")
    return bool(value)


def as_number(value: Any) -> float:
    """A model may write a number as text."""
    with suppress(TypeError, ValueError, OverflowError):
        if abs(number := float(value)) < LARGEST_NUMBER:
            return number
    raise TemplateError(f"it gives {excerpt(repr(value), 60)}, not a number")


TEMPLATE_NAMES = ("state", "options", "facts", "parts", "contract")


@cache
def arm_template(source: str) -> Template:
    return Template(source, TEMPLATE_NAMES)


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

    def with_text(given: Any, *place: str) -> Any:
        if not isinstance(given, dict):
            return given
        with document.at(*place):
            name = Verbatim.model_validate(given).file
        try:
            return given if name is None else {"text": text_of(read(folder / name))}
        except TabiaError as error:
            raise document.error(place, error) from None

    texts = {key: with_text(own[key], key) for key in own.keys() & {"system", "user"}}
    if isinstance(own.get("parts"), dict):
        texts["parts"] = {name: with_text(part, "parts", name) for name, part in own["parts"].items()}
    return own | texts


class Parts(Mapping[str, str]):
    """Renders a part when a template asks for it, so that a part may use others."""

    def __init__(
        self, sources: Mapping[str, str | Verbatim], values: Data, slots: Mapping[str, str] = {}
    ) -> None:
        self._sources, self._values, self._slots = sources, values | {"parts": self}, slots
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
            return filled(source.text or "", self._slots)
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
