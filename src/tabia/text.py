"""Figures and foreign text, made fit to print."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

MISSING = "–"

_PLAIN_MARKS = str.maketrans("“”", '""')
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_RUNNER_COMMAND = re.compile(r"(?<![^\n\r\x85\u2028\u2029])([^\S\n]*+)(?=::[\w-]++(?: .*)?::)")
_OLDER_RUNNER_COMMAND = re.compile(r"(?<=#)#(?=(?:vso)?\[)")


def printable(text: str) -> str:
    """Control characters and lone surrogates spelt out as escapes. Tabs and line feeds stay."""
    if text.isprintable():  # most text is, and this is far quicker than the search
        return text
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def inert(text: str) -> str:
    """Text in which no CI runner finds a command: `::error::` at the start of a line, or `##[error]` anywhere.

    JSON keeps its value, since no line of it starts with a colon and `\\u0023` is its own escape for `#`.
    """
    return _OLDER_RUNNER_COMMAND.sub(r"\\u0023", _RUNNER_COMMAND.sub(r"\1\\", text))


def excerpt(text: str, length: int = 200) -> str:
    """One printable line of at most about `length` characters."""
    line = " ".join(text.split())
    return printable(line if len(line) <= length else line[: length - 1] + "…")


def quoted(text: str, length: int = 200) -> str:
    """Words that may come from a conversation or a reply. These marks are how `unquoted` finds them."""
    return f"“{excerpt(text, length).translate(_PLAIN_MARKS)}”"


def unquoted(text: str) -> str:
    """Without the words that are `quoted`, even where a line was cut short inside them."""
    return re.sub("“[^”\n]*”?", "“…”", text)


def points(fraction: float | None, *, signed: bool = False) -> str:
    """A fraction in percentage points to one decimal, rounded half up: 0.2875 is `28.8`."""
    if fraction is None:
        return MISSING
    # Ten decimals first, or a sum that falls a hair short of a half would round down.
    value = Decimal(f"{fraction * 100:.10f}").quantize(Decimal("0.1"), ROUND_HALF_UP)
    sign = "−" if value < 0 else "+" if signed and value > 0 else ""
    return f"{sign}{abs(value)}"


def percent(fraction: float | None) -> str:
    return MISSING if fraction is None else f"{points(fraction)}%"


def significant(value: float | None, *, signed: bool = False) -> str:
    """To three digits, or to a whole number if it is larger, rounded half up: `9.7`, `0.00088`, `1,204`."""
    if value is None:
        return MISSING
    exact = Decimal(f"{abs(value):.12g}")
    rounded = Context(max(exact.adjusted() + 1, 3), ROUND_HALF_UP).normalize(exact)
    return f"{'−' if value < 0 else '+' if signed and value > 0 else ''}{rounded:,f}"


def span(interval: tuple[float, float] | None, *, signed: bool = False) -> str:
    """An interval in percentage points: `10.5 to 45.3`."""
    return MISSING if interval is None else " to ".join(points(limit, signed=signed) for limit in interval)


def dollars(amount: float | None) -> str:
    if amount is None:
        return MISSING
    return f"${amount:,.2f}" if amount == 0 or amount >= 0.1 else f"${amount:.4f}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: list[str], most: int = 5) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    shown = names if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
