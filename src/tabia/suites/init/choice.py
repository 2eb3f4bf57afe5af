"""Which of an agent's logged decisions a first study freezes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from tabia.actions import RESPOND
from tabia.data import Data, digest
from tabia.errors import TabiaError
from tabia.files.contract import contract_of
from tabia.files.positions import SYSTEM_ROLES
from tabia.files.tools import openai_tools
from tabia.logs import Decision
from tabia.logs.files import located
from tabia.models.protocol import message_text
from tabia.replies.legality import rule_on
from tabia.suites.extract import why_none
from tabia.suites.extract.gather import gather
from tabia.suites.extract.labels import Labeller, WatchCheck
from tabia.suites.extract.pool import Found
from tabia.text import counted

_OTHER_SETUP = "with another system prompt or other tools than most"


@dataclass(frozen=True)
class Choice:
    positions: list[Found]
    labeller: Labeller
    system: str
    tools: list[Data]
    """Those that every one of the positions was logged with."""
    model: str | None
    """The one that made most of the decisions, if the log says."""
    decisions: int
    left_out: Counter[str]
    """Decisions, by the reason."""


def _system(decision: Decision) -> str:
    messages = decision.messages or []
    return "\n\n".join(message_text(message) for message in messages if message["role"] in SYSTEM_ROLES)


def _setup(decision: Decision) -> str:
    return digest([_system(decision), decision.tools])


def _lacks(decision: Decision) -> str | None:
    if not decision.messages:
        return "whose conversation is not in the log"
    if not decision.tools:
        return "for which the log names no tools"
    return None if decision.action else "whose reply names no action"


def _commonest_setup(decisions: Iterable[Decision]) -> str:
    """One `system.md` and one `tools.json` can stand for only one agent, at one version."""
    setups, lacking = Counter[str](), Counter[str]()
    for decision in decisions:
        if why := _lacks(decision):
            lacking[why] += 1
        else:
            setups[_setup(decision)] += 1
    if not setups:
        found = " and ".join(f"{counted(count, 'decision')} {why}" for why, count in lacking.items())
        raise TabiaError(
            f"the logs hold {found or 'no decision'}. A study needs an agent's conversations, replies and tools: "
            "give the tools with --tools FILE, or make a suite of other logs with `tabia extract`"
        )
    return setups.most_common(1)[0][0]


def _kinds(decision: Decision) -> list[str]:
    """As traits, they have about half of a choice be replies in words, and spread the rest over the tools."""
    tools = {f"calls {action['type']}" for action in decision.all_actions if action != RESPOND}
    return ["calls", *sorted(tools)] if tools else ["words"]


def choose(read: Callable[[], Iterable[Decision]], count: int) -> Choice:
    """A varied `count` of the decisions that `read` gives, each time that it is called."""
    setup, left_out, models = _commonest_setup(read()), Counter[str](), Counter[str]()
    example = next(one for one in read() if not _lacks(one) and _setup(one) == setup)
    with located(example.place):
        tools = openai_tools(example.tools)
        contract = contract_of(tools)

    def misfit(decision: Decision) -> str | None:
        rulings = (rule_on(action, contract, decision.options, RESPOND) for action in decision.all_actions)
        return "whose call does not fit the tools" if any(ruling.refusal for ruling in rulings) else None

    def usable() -> Iterator[Decision]:
        for decision in read():
            if why := _lacks(decision) or (misfit(decision) if _setup(decision) == setup else _OTHER_SETUP):
                left_out[why] += 1
            else:
                models.update(filter(None, [decision.player]))
                yield decision

    labeller = Labeller()
    gathered = gather(usable(), labeller, WatchCheck([]), count, seed=0, vary=_kinds)
    if not gathered.chosen:
        reasons = "; ".join(f"{counted(number, 'decision')} {why}" for why, number in left_out.items())
        raise TabiaError(f"no study can be made: {why_none(gathered) if gathered.decisions else reasons}")
    # A log may have labels of its own, and then each label has been given `count`.
    by_label = ([one for one in gathered.chosen if one.entry["label"] == label] for label in labeller.labels)
    in_turn = [one for row in zip_longest(*by_label) for one in row if one]
    return Choice(
        positions=in_turn[:count],
        labeller=labeller,
        system=_system(example),
        tools=tools,
        model=max(models, key=models.__getitem__, default=None),
        decisions=gathered.decisions + left_out.total(),
        left_out=left_out,
    )
