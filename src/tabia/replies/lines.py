"""Line mode. The last line with the arm's prefix names an option, by its name or an alias."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from tabia.actions import Option
from tabia.replies.json_objects import Ambiguous
from tabia.replies.message import Said
from tabia.replies.naming import Named, Unnamed
from tabia.text import excerpt

_EMPHASIS = "*_`"
_BLANK = f"{_EMPHASIS} "
_LINE_START = re.compile(r"[\s*_`#>+-]*+")


@cache
def _prefix_pattern(prefix: str) -> re.Pattern[str]:
    """In any case, and with emphasis between its words and signs, as in `**Final Answer**:`."""
    tokens = re.findall(r"[^\W_]+|\S", prefix)
    start, end = (r"(?<![A-Za-z0-9])", r"(?![^\W_])")
    joined = r"[ *_`]{0,8}?".join(map(re.escape, tokens))
    return re.compile(start * tokens[0].isalnum() + joined + end * tokens[-1].isalnum(), re.IGNORECASE)


def _name_in(rest: str, line: str, names: Iterable[str]) -> str | None:
    """The name that `rest` is, emphasis and a final full stop aside."""

    def fits(name: str) -> bool:
        before, found, after = rest.partition(name)
        return bool(found) and not before.strip(_BLANK) and after.strip(_BLANK) in ("", ".")

    # A name may itself end in a mark, as a hit does in backgammon. The marks that are left then come in pairs.
    def rank(name: str) -> tuple[bool, int]:
        marks = line.removeprefix("* ")
        return all((marks.count(mark) - name.count(mark)) % 2 == 0 for mark in _EMPHASIS), len(name)

    return max(filter(fits, names), key=rank, default=None)


def _answer_in(line: str, prefix: str, names: Iterable[str]) -> str | None:
    """What follows the prefix. Inside a sentence that must be a name or one word: more is talk about the answer."""
    line = " ".join(line.split())
    if not (found := list(_prefix_pattern(prefix).finditer(line))):
        return None
    rest = line[found[-1].end() :]
    if name := _name_in(rest, line, names):
        return name
    written = rest.strip(_BLANK).removesuffix(".").strip(_BLANK)
    starts_line = _LINE_START.fullmatch(line, 0, found[0].start())
    return written if starts_line or len(written.split()) == 1 else None


def from_line(said: Said, prefix: str, options: Mapping[str, Sequence[Option]]) -> Named:
    """`options` are by their names and aliases."""
    lines = said.answer.split("\n")
    for number in reversed(range(len(lines))):
        if (name := _answer_in(lines[number], prefix, options)) is not None:
            break
    else:
        raise Unnamed(f"the reply has no line with {prefix!r}")
    before, after = "\n".join(lines[:number]).strip(), "\n".join(lines[number + 1 :]).strip()
    # More of the name might have come. And after words that may be thinking, the line may be a draft.
    if said.cut and (number == len(lines) - 1 or (before and not said.past_thinking)):
        raise Unnamed
    if not name:
        raise Unnamed(f"nothing follows {prefix!r} on its line")
    if len(options.get(name, ())) > 1:
        raise Ambiguous(f"several options are called {excerpt(name, 60)!r}")
    lead = _prefix_pattern(prefix).split(" ".join(lines[number].split()))[0].strip(f"{_BLANK}#>+-")
    return Named(name, "\n".join(filter(None, [before, lead, after])), {"answer": name})
