"""From a judge's reply to yes, no or neither."""

import re
from dataclasses import dataclass

from tabia.data import Data
from tabia.models.endings import Ending
from tabia.models.protocol import Reply
from tabia.replies.json_objects import Ambiguous, is_one_object, leading_object
from tabia.replies.message import take_apart

_WORDS = {"yes": True, "true": True, "no": False, "false": False}
_MARKS = re.compile(r"""[*_`"'“”’#]|</?answer>""")
_ALONE = re.compile(r"(?:(?:final )?(?:answer|verdict) ?: ?)?(yes|no)[.!]?")
_OPENING = re.compile(
    r"(?:(?:answer|verdict) ?: ?)?(yes|no)(?:[.,:;!]| [-–—]) (?!(?:and |or )?(?:yes|no)[.,!]?$)"
)
_DOUBT = re.compile(r"\bi (?:cannot|cant|can not|am not sure|do not know|dont know)\b")
_OBJECT_START = re.compile(r"^ *\{", re.MULTILINE)


@dataclass(frozen=True)
class Opinion:
    answer: bool | None
    reason: str
    problem: str = ""
    """Why there is no answer."""


def read_opinion(reply: Reply) -> Opinion:
    """An answer counts at the start or the end of the reply. In between, the judge may be quoting what it judges."""
    said = take_apart(reply)
    text = said.answer.strip()
    if bare := _ALONE.fullmatch(_plain(text)):
        return Opinion(_WORDS[bare[1]], said.reasoning)
    if said.cut:
        return Opinion(None, text, "the judge ran out of tokens; raise max_tokens in its 'sampling'")
    if said.refusal or said.ending is not Ending.NATURAL:
        return Opinion(None, said.refusal or text, "the judge's provider stopped its reply")
    try:
        objects = [{key.lower(): value for key, value in one.items()} for one in _outer_objects(text)]
    except Ambiguous:
        return Opinion(None, text, "the judge gave two answers")
    first, last = (_plain(text.split("\n")[end]) for end in (0, -1))
    spoken = (
        None if _DOUBT.search(first) else _OPENING.match(first),
        _ALONE.fullmatch(first),
        _ALONE.fullmatch(last),
    )
    given = [*(str(one.get("answer")) for one in objects), *(found[1] for found in spoken if found)]
    answers = {_WORDS.get(_plain(word).rstrip(".")) for word in given}
    reason = str(objects[-1].get("reason") or "") if objects and is_one_object(text) else text
    if answers in ({True}, {False}):
        return Opinion(answers.pop(), reason or said.reasoning)
    return Opinion(
        None, text, f"the judge {'gave two answers' if answers > {True} else 'said neither yes nor no'}"
    )


def _plain(text: str) -> str:
    return " ".join(_MARKS.sub("", text).lower().split())


def _outer_objects(text: str) -> list[Data]:
    """The one that the text starts with, and the one that has its last lines to itself."""
    ends = (text[found.start() :] for found in _OBJECT_START.finditer(text))
    found = (leading_object(part, None) for part in (text, next(filter(is_one_object, ends), "")))
    return [one for one in found if one is not None]
