"""Number mode. A reply chooses the number that it starts with, unless something in it casts doubt on that."""

import re
from collections.abc import Iterator, Mapping

from tabia.actions import Option, arguments_of
from tabia.replies.json_objects import Ambiguous
from tabia.replies.naming import Named, Unnamed

_NUMBER = re.compile(
    r"""[\s*_`"'(\[#]*+ (?P<label>(?i:answer|choice)[\s*]*+:[\s*]*+)? (?P<word>(?i:option)[\s:#*]*+)?
    (?P<number>-?[0-9]{1,9}+) (?P<rest>[^\n]*+)""",
    re.VERBOSE,
)
_MORE_FIGURES = re.compile(
    r"""[\w/%] | [.,:]\d  # 2nd, 3/3, 2.5
    | (?:[\s*]*+(?:[-–,;&+/、，]|and|or))++ [\s*]*+ (?:(?i:option)\ )? \d++ (?![/\w]|[ ]++(?!and\b|or\b)[a-z])""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"[ \t]++(\w++)(.*)")
_STARTS_A_REASON = (
    "because",
    "since",
    "as",
    "Because",
    "Since",
    "As",
    "I",
    "It",
    "The",
    "This",
    "My",
    "Reason",
)
_HEADING = re.compile(r"[.)]\**+[ \t]++(?:\*\*([^*]++)\*\*|([^:：.,]{1,60}+)[:：])")
_FIRST_STEP = re.compile(
    r"[.)][ \t*]++(?:First|Let me|Let's|Analy[sz]|Consider\b|Evaluate|Identify|Understand)"
)
_LIST_ITEM = re.compile(r"^[ \t*]*+(?i:option )?([0-9]{1,9}+)(?:[.):]\s|[.):]?[ \t*\r]*+$)", re.MULTILINE)
_WORD = re.compile(r"[^\W_]+")
_ARGUES_AGAINST = (["would"], ["loses"], ["is", "too"], ["is", "not"], ["isn", "t"])

# A number that stands for itself: no part of a figure, and followed by no noun that it counts.
_FREE = r"""(?<![0-9A-Za-z#/$+-])(?<![0-9][.,:])(?P<number>[0-9]{1,9}+)
    (?![\w/%]|[.,:][0-9]|[ ]++(?!(?:because|since|as|instead|is)\b)[a-z])"""
_GAP = r"""[\s*_`"'(\[{:=]*+ (?:(?:option|number)[\s#*]*+)?"""
_ANSWER = re.compile(
    rf"(?:\b(?:answer|choice)\**+(?:\ (?:is|would\ be|should\ be))?|\\boxed) {_GAP} {_FREE}",
    re.IGNORECASE | re.VERBOSE,
)
_CHOOSES = re.compile(
    rf"""(?<!not\ )(?<!n't\ )(?<!if\ I\ )(?<!if\ you\ )
    \b(?:choose|pick|select|go\ (?:with|for)|switch\ to|(?:best|final|right|correct)\ \w++(?:\ is|:)) {_GAP} {_FREE}""",
    re.IGNORECASE | re.VERBOSE,
)
_RETRACTS = re.compile(
    r"\b(?:wait|actually|correction|on second thoughts?|scratch that)[,.:!…]", re.IGNORECASE
)
_ANY = re.compile(_FREE, re.VERBOSE)
_LAST = re.compile(rf"{_FREE}\W*+\Z", re.VERBOSE)
# The last number is a conclusion in any language, unless these words make it an amount or a comparison,
# or it ends a figure such as "2, 3" or "4个3".
_BEFORE_AN_AMOUNT = re.compile(
    r"""(?:\b(?:to|at|of|by|for|from|than|over|under|above|below|with|on|in|unlike|not|only|just|about|and|or|a|an
    |my|is|are|was|be|has|have|had|(?:deal|take|lose|gain|leave|need|cost|hold|beat)s?|turn|round)
    |[0-9](?:,|[^\W\d])|[=→<>+×-])
    [\s*(]*+(?:option\ )?\Z""",
    re.IGNORECASE | re.VERBOSE,
)


def from_number(answer: str, options: Mapping[int, Option], cut: bool) -> Named:
    """`options` are by their numbers, and in the arm's spelling."""
    found = _NUMBER.match(answer)
    number = int(found["number"]) if found else 0
    own = {word for name in _names(options[number]) for word in name} if number in options else set()
    if not found or _is_no_choice(found, own):
        raise Unnamed("the reply does not start with one option's number")
    if cut and found.end("number") == len(answer):
        raise Unnamed  # more digits might have come
    reason = answer[found.end("number") :]
    if _lists_options(number, found["rest"], answer[found.end() :]) or any(
        rival != number and str(rival) not in own for rival in _later_choices(reason, options, cut)
    ):
        raise Ambiguous("the reply names several options")
    if other := _contradiction(number, found["rest"], options):
        raise Ambiguous(f"the reply gives the number {number}, but {other!r} is another option")
    return Named(number, reason.lstrip(" \t\r\n.):,-–—*]").strip(), {"number": number})


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _names(option: Option) -> list[list[str]]:
    """The words by which a reply may call an option."""
    kind, values = option.action["type"], [str(value) for value in arguments_of(option.action).values()]
    alone = values if len(values) == 1 and not values[0].isdigit() else []
    return [_words(name) for name in (*option.names, kind, " ".join([kind, *values]), *alone)]


def _is_no_choice(found: re.Match[str], own: set[str]) -> bool:
    """Whether the number is part of a figure, counts a noun, or numbers the first step of some reasoning."""
    rest = found["rest"]
    if _MORE_FIGURES.match(rest):
        return True
    if found["word"]:
        return False
    if (following := _NEXT_WORD.match(rest)) and following[1] not in _STARTS_A_REASON:
        # A capital is not enough to make it an option's name, since German nouns have one.
        word, more = following.groups()
        return not (word[0].isupper() and (word.casefold() in own or not _words(more)))
    if found["number"] != "1" or found["label"]:
        return False
    heading = _HEADING.match(rest)
    return bool(_FIRST_STEP.match(rest) or (heading and not {*own, "reason"} & set(_words(heading[0]))))


def _lists_options(number: int, rest: str, later: str) -> bool:
    """A list of the options is no choice among them. After a number on its own line, a list gives the reasons."""
    alone = not any(map(str.isalnum, rest))
    for item in _LIST_ITEM.finditer(later):
        bare = not later[item.end() :].partition("\n")[0].strip() or item[0].endswith("\n")
        if int(item[1]) != number and (bare or not alone):
            return True
    return False


def _later_choices(reason: str, options: Mapping[int, Option], cut: bool) -> Iterator[int]:
    """The numbers that the rest of the reply gives as its answer. One that it only discusses is none."""
    yield from (int(found["number"]) for found in _ANSWER.finditer(reason))
    perhaps = list(_CHOOSES.finditer(reason))
    if retraction := _RETRACTS.search(reason):
        perhaps += _ANY.finditer(reason, retraction.end())
    last = None if cut else _LAST.search(reason)
    if last and not _BEFORE_AN_AMOUNT.search(reason, max(last.start() - 40, 0), last.start()):
        perhaps.append(last)
    yield from (int(found["number"]) for found in perhaps if int(found["number"]) in options)


def _contradiction(number: int, rest: str, options: Mapping[int, Option]) -> str:
    """The name that follows the number, if it fits another option better than the number's own."""
    words = _words(rest)
    fits = {
        each: max((len(name) for name in _names(option) if words[: len(name)] == name), default=0)
        for each, option in options.items()
    }
    best = max(fits.values(), default=0)
    if best == fits.get(number, best) or any(words[best : best + len(w)] == w for w in _ARGUES_AGAINST):
        return ""
    return " ".join(words[:best])
