"""Personal data in a position, replaced by stand-ins of the same form.

A stand-in says only in which order its value first came up in the position. So it agrees across the messages, the
arguments and the results, is the same at every turn of a conversation, and cannot be turned back.
"""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.positions import PositionEntry, resolve
from tabia.files.secrets import without_secrets
from tabia.files.user_code import Command
from tabia.logs.files import located
from tabia.text import counted, listed

if TYPE_CHECKING:
    from tabia.suites.extract.pool import Found

EMAIL = "e-mail address"
PHONE = "phone number"
CARD = "card number"
BANK = "bank account"
SECRET = "secret"
OWN = "other text"
REGIONS = ("US", "GB", "DE", "FR", "AU")
"""A phone number without a country's code is looked for as one of theirs."""

_EMAIL = re.compile(
    r"(?<![\w.+%\\-])[\w.+%-]{1,64}@(?:[^\W_][\w-]*\.)+[^\W\d_]{2,}|(?<=\\[nrt])[\w.+%-]{1,64}@(?:[\w-]+\.)+[A-Za-z]{2,}"
)
_CARD = re.compile(
    r"(?<![\d.])[2-6]\d{3}(?:\d{9,15}|(?:([ .-])\d{4})(?:\1\d{4}){2}|([ .-])\d{6}\2\d{4,5})(?!\d)"
)
_IBAN = re.compile(r"(?<![A-Z0-9])[A-Z]{2}\d\d(?: ?[A-Z0-9]){11,30}")
_DIGITS = re.compile(r"(?:[+(]|(?<![\d-]))\d(?:[ ./()-]{0,2}\d){7,14}(?![\d:])")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}")
_HASH = re.compile(r"\b(?=[\d-]*[a-f])[\da-f]{8}(?:-?[\da-f]{4}){2,}\b")
"""Such as a trace's id, in which some digits make a phone number by chance."""
_MEDIA = re.compile(r"data:[^\s,]*;base64,")
_FIRST = ("slots", "messages", "results")
_LEFT_ALONE = ("tools", "settings")
_NAMES = ("id", "source")
"""These tell matches apart, so their stand-ins are numbered across positions."""


class _Hit(NamedTuple):
    start: int
    end: int
    kind: str
    value: str
    """The same however it is spaced."""


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _candidates(text: str) -> Iterator[_Hit]:
    import phonenumbers
    from stdnum import iban, luhn

    for found in _EMAIL.finditer(text) if "@" in text else ():
        yield _Hit(*found.span(), EMAIL, found[0].lower())
    for found in _IBAN.finditer(text):
        # Capitals that follow it are taken in by the pattern, so it may end sooner.
        start = found.start()
        ends = (end for end in range(found.end(), start + 14, -1) if iban.is_valid(text[start:end]))
        if end := next((end for end in ends if text[end - 1] != " "), None):
            yield _Hit(start, end, BANK, iban.compact(text[start:end]))
    for found in _CARD.finditer(text):
        if luhn.is_valid(_digits(found[0])):
            yield _Hit(*found.span(), CARD, _digits(found[0]))
    unhashed = _HASH.sub(lambda found: "h" * len(found[0]), text)
    for found in (found for found in _DIGITS.finditer(unhashed) if not _DATE.search(found[0])):
        phones = (phone for region in REGIONS for phone in phonenumbers.PhoneNumberMatcher(found[0], region))
        if (phone := next(phones, None)) and len(_digits(phone.raw_string)) >= 9:
            start, end = found.start() + phone.start, found.start() + phone.end
            yield _Hit(start, end, PHONE, str(phone.number.national_number))


@lru_cache(maxsize=16_384)
def _hits(text: str) -> list[_Hit]:
    """Of two that overlap, the one of the surer kind."""
    kept: list[_Hit] = []
    for hit in _candidates(text):
        if all(hit.end <= other.start or other.end <= hit.start for other in kept):
            kept.append(hit)
    return sorted(kept)


def _laid_over(form: str, characters: str) -> str:
    """The last letters and digits of `form` replaced by these, and its spacing kept."""
    rest = list(characters)
    return "".join(rest.pop() if rest and one.isalnum() else one for one in reversed(form))[::-1]


def _stand_in(hit: _Hit, written: str, number: int) -> str:
    from stdnum import iban, luhn

    size = len(hit.value)
    if hit.kind == EMAIL:
        return f"person{number}@example.com"
    if hit.kind == PHONE:
        return _laid_over(written, str(2025550100 + number).rjust(size, "2")[-size:])
    if hit.kind == CARD:
        body = hit.value[0] + str(number).zfill(size - 2)
        return _laid_over(written, body + luhn.calc_check_digit(body))
    digits = str(number).zfill(size - 4)
    account = "".join("X" if old.isalpha() else digits[at] for at, old in enumerate(hit.value[4:]))
    return _laid_over(
        written, hit.value[:2] + iban.calc_check_digits(f"{hit.value[:2]}00{account}") + account
    )


class _Scrubber:
    def __init__(self, command: str | Sequence[str], fixed: Iterable[str]) -> None:
        with located("--scrub"):
            words = shlex.split(command) if isinstance(command, str) else list(command)
        self._command = Command("--scrub", words, None, 60) if words else None
        self._answers: dict[str, str] = {}
        self._fixed = {hit.value for text in fixed for hit in _hits(text)}
        self._in_names: dict[tuple[str, str], int] = {}
        self.replaced: set[tuple[str, str]] = set()

    def close(self) -> None:
        if self._command:
            self._command.close()

    def __call__(self, found: "Found") -> "Found":
        """Its identity is that of what is kept, so that no digest of a real value is left to be guessed."""
        numbers: dict[tuple[str, str], int] = {}
        order = sorted(found.entry, key=lambda key: (*_FIRST, key).index(key))
        changed = {
            key: self._value(found.entry[key], self._in_names if key in _NAMES else numbers)
            for key in order
            if key not in _LEFT_ALONE
        }
        entry: Data = {
            key: changed[key] if key in changed else without_secrets(value)
            for key, value in found.entry.items()
        }
        identity = found.identity
        if entry != found.entry:
            identity = resolve(PositionEntry.model_validate(entry)).identity
        return replace(found, entry=entry, identity=identity, tools=without_secrets(found.tools))

    def _value(self, value: Any, numbers: dict[tuple[str, str], int]) -> Any:
        if isinstance(value, dict):
            return {self._value(key, numbers): self._value(inner, numbers) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [self._value(inner, numbers) for inner in value]
        if type(value) is int and value > 10**9:
            return int(self._personal(str(value), numbers))
        return self._own(self._personal(value, numbers)) if isinstance(value, str) else value

    def _personal(self, given: str, numbers: dict[tuple[str, str], int]) -> str:
        if _MEDIA.match(given):  # an image, in which any pattern comes up by chance
            return given
        text, pieces, done = without_secrets(given), [], 0
        if text != given:
            self.replaced.add((SECRET, text))
        for hit in (hit for hit in _hits(text) if hit.value not in self._fixed):
            self.replaced.add((hit.kind, hit.value))
            earlier = sum(kind == hit.kind for kind, _ in numbers)
            number = numbers.setdefault((hit.kind, hit.value), earlier + 1)
            pieces += [text[done : hit.start], _stand_in(hit, text[hit.start : hit.end], number)]
            done = hit.end
        return "".join([*pieces, text[done:]])

    def _own(self, text: str) -> str:
        if self._command and text not in self._answers:
            answer = self._command({"text": text})
            if not (isinstance(answer, dict) and isinstance(answer.get("text"), str)):
                raise TabiaError('--scrub: the command is to print {"text": ...} for each line that it reads')
            self._answers[text] = answer["text"]
            self.replaced |= {(OWN, text)} if answer["text"] != text else set()
        return self._answers.get(text, text)


class Scrubbed(NamedTuple):
    found: list["Found"]
    replaced: Counter[str] | None
    """By kind. None if nothing was looked for."""

    @property
    def told(self) -> list[str]:
        if self.replaced is None:
            return []
        counts = [
            counted(count, kind, f"{kind}es" if kind == EMAIL else None)
            for kind, count in self.replaced.items()
        ]
        did = (
            f"Replaced {listed(counts, 9)} by stand-ins." if counts else "Found no personal data to replace."
        )
        return [
            f"{did} Names, street addresses and ids cannot be found, so read the suite before you commit it."
        ]


def scrubbed(
    found: list["Found"], scrub: bool | str | Sequence[str], fixed: Iterable[str], game: str | None
) -> Scrubbed:
    """A game's positions stay as they are. Of those that turn out to be twins, the first stands for all.

    `scrub` is whether to, or a command that is then asked about each text: it reads `{text}` on a line, and prints
    `{text}`. What stands in the `fixed` texts, such as a shop's own address, is no customer's.
    """
    replaced = None
    if scrub and not game:
        with closing(_Scrubber([] if scrub is True else scrub, fixed)) as scrubber:
            found = list(map(scrubber, found))
        replaced = Counter(kind for kind, _ in scrubber.replaced)
    distinct: dict[str, Found] = {}
    for one in found:
        distinct.setdefault(one.identity, one)
    return Scrubbed(list(distinct.values()), replaced)
