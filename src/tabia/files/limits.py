"""The limits of time and size that stop a runaway template, expression or regular expression."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, TypeVar

import regex  # type: ignore[import-untyped]
from jinja2 import nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from tabia.text import excerpt

SECONDS = 2.0
"""Of processor time, so that a busy machine does not fail a sound template."""
LARGEST_VALUE = 10_000_000
MOST_BITS = 100_000

_TAKE_A_SIZE = {
    "center",
    "ljust",
    "rjust",
    "zfill",
    "expandtabs",
    "indent",
    "batch",
    "slice",
    "tojson",
    "round",
}
_WIDE_FORMAT = re.compile(r"(?:%|\{\w*+:[^{}\d]{0,3})[-+ #.]*+\d{8}")

_deadline: ContextVar[tuple[float, float] | None] = ContextVar("deadline", default=None)
"""By the clock, which is cheap to read, and by the processor."""


@contextmanager
def time_limit() -> Iterator[None]:
    """A part that a template uses shares that template's time."""
    token = _deadline.set(_deadline.get() or (time.monotonic() + SECONDS, time.thread_time() + SECONDS))
    try:
        _check_time()
        yield
    finally:
        _deadline.reset(token)


def _check_time() -> None:
    deadline = _deadline.get()
    if deadline and time.monotonic() > deadline[0] and time.thread_time() > deadline[1]:
        raise TooSlow(f"it takes too long (over {SECONDS:g} s); look for a loop inside a loop")


def _check_size(size: int, most: int = LARGEST_VALUE) -> None:
    if size > most:
        raise ValueError("it makes a value that is too large")


def _bounded(value: Any) -> Any:
    if isinstance(value, str | list | tuple):
        _check_size(len(value))
    return value


def _paced(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        _check_time()
        yield item


def _check_step(name: str, subject: Any, arguments: Sequence[Any]) -> None:
    """Before a filter or a method of this name runs."""
    _check_time()
    if name in _TAKE_A_SIZE:
        size = max((abs(argument) for argument in arguments if isinstance(argument, int)), default=0)
        _check_size(size, MOST_BITS if name == "round" else LARGEST_VALUE)
    elif name == "format" and isinstance(subject, str) and _WIDE_FORMAT.search(subject):
        _check_size(LARGEST_VALUE + 1)
    elif name == "replace" and isinstance(subject, str) and len(arguments) == 2:
        _check_size(subject.count(str(arguments[0])) * len(str(arguments[1])))
    elif name == "join" and arguments and hasattr(subject, "__len__") and hasattr(arguments[0], "__len__"):
        _check_size(len(subject) * len(arguments[0]))


def _checked_filter(name: str, apply: Callable[..., Any]) -> Callable[..., Any]:
    first = int(hasattr(apply, "jinja_pass_arg"))

    @wraps(apply)
    def checked(*given: Any, **named: Any) -> Any:
        _check_step(name, given[first], [*given[first + 1 :], *named.values()])
        return _bounded(apply(*given, **named))

    return checked


class _Checkpoints(NodeTransformer):
    """Jinja has no hook for a loop's turns or for `~`, so they are put through filters."""

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = nodes.Filter(node.iter, "_paced", [], [], None, None, lineno=node.lineno)
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        return nodes.Filter(self.generic_visit(node), "_bounded", [], [], None, None, lineno=node.lineno)


class LimitedSandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**", "+", "%"])

    def limit_filters(self) -> None:
        """Once all of them have been added."""
        checked = {name: _checked_filter(name, apply) for name, apply in self.filters.items()}
        self.filters = checked | {"_paced": _paced, "_bounded": _bounded}

    def with_checkpoints(self, tree: nodes.Template) -> nodes.Template:
        _Checkpoints().visit(tree).set_environment(self)
        return tree

    @staticmethod
    def concat(pieces: Iterable[str]) -> str:
        """Joins what a macro or a `set` block prints."""
        listed = list(pieces)
        _check_size(sum(map(len, listed)))
        return "".join(listed)

    def call(self, context: Context, function: Any, /, *given: Any, **named: Any) -> Any:
        method = getattr(function, "__wrapped__", function)  # the sandbox wraps `format`
        arguments = [*given, *(value for key, value in named.items() if not key.startswith("_"))]
        _check_step(getattr(method, "__name__", ""), getattr(method, "__self__", None), arguments)
        return _bounded(super().call(context, function, *given, **named))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if isinstance(left, int) and isinstance(right, int):
            if operator == "**" and abs(left) > 1:
                _check_size(left.bit_length() * right, MOST_BITS)
            elif operator == "*":
                _check_size(left.bit_length() + right.bit_length(), MOST_BITS)
        elif operator == "*":
            times, repeated = (left, right) if isinstance(left, int) else (right, left)
            if isinstance(times, int) and isinstance(repeated, str | list | tuple):
                _check_size(times * len(str(repeated)))
        elif operator == "%":
            _check_step("format", left, ())
        return _bounded(super().call_binop(context, operator, left, right))


LONGEST_SEARCH = 2.0
USUAL_SEARCH = 0.05
"""Seconds of processor time: for one search, and on average, since a pattern is run on every sample."""

T = TypeVar("T")


class TooSlow(ValueError):
    """A pattern, a template or an expression used up its time."""


class Pattern:
    """In Python's syntax. It is run by `regex`, because `re` has no time limit."""

    def __init__(self, source: str) -> None:
        re.compile(source)
        self.source, self._pattern = source, regex.compile(source)
        self._seconds_left = LONGEST_SEARCH

    def is_in(self, text: str) -> bool:
        return self._timed(lambda limit: self._pattern.search(text, timeout=limit)) is not None

    def findall(self, text: str) -> list[Any]:
        return self._timed(lambda limit: list(self._pattern.findall(text, timeout=limit)))

    def matches(self, text: str) -> list[re.Match[str]]:
        return self._timed(lambda limit: list(self._pattern.finditer(text, timeout=limit)))

    def _timed(self, search: Callable[[float], T]) -> T:
        limit, started = min(self._seconds_left + USUAL_SEARCH, LONGEST_SEARCH), time.thread_time()
        try:
            found = search(limit)
        except TimeoutError:
            self._seconds_left = LONGEST_SEARCH
            raise TooSlow(
                f"the pattern '{excerpt(self.source, 80)}' takes too long; "
                r"avoid a repeat inside a repeat, as in (\w+ ?)+, and a leading .*"
            ) from None
        self._seconds_left = max(limit - (time.thread_time() - started), 0)
        return found


@lru_cache(maxsize=512)
def compiled(source: str) -> Pattern:
    return Pattern(source)
