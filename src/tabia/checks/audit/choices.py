"""What was chosen: whether it reached the game, where it stood in the list, and how often."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from math import sqrt

from tabia.actions import Action, has_values, same
from tabia.checks.audit.matches import RepeatsCheck
from tabia.checks.audit.model import (
    MOST_NAMES,
    OTHERS,
    Count,
    Fault,
    LogCheck,
    Rate,
    Seen,
    bounded,
    rate_table,
)
from tabia.data import Strict
from tabia.logs import Decision
from tabia.results.blocks import Block, Paragraph
from tabia.text import counted, excerpt, percent

BEYOND_CHANCE = 3.1
"""Standard deviations. Picking at random goes this far above chance about once in a thousand logs."""
HABIT, HABIT_DECISIONS = 0.9, 20
"""An action is a habit if it has this share of at least this many decisions that offered another."""


def option_index(action: Action, decision: Decision) -> int | None:
    """The option that is this action, else the first that it only adds keys to."""
    options = decision.options or []
    for fits in (same, has_values):
        for index, option in enumerate(options):
            if fits(action, option.action):
                return index
    return None


def _spelt(action: Action) -> str:
    """`bid 4 5`: the type, then the values."""
    # A move is known by its own name: {type: move, move: e4} is `e4`.
    keys = sorted(action, key=lambda key: key != "type")
    values = [action[key] for key in keys if key != "type" or str(action[key]) not in action.keys() - {key}]
    return excerpt(
        " ".join(v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values), 60
    )


def _kind(action: Action) -> str:
    return excerpt(str(action["type"]), 60) if "type" in action else _spelt(action)


def _name(action: Action, decision: Decision) -> str:
    index = option_index(action, decision)
    name = decision.options[index].name if decision.options and index is not None else None
    return excerpt(name, 60) if name else _spelt(action)


class OptionFate(Strict):
    decided: str
    executed: str | None
    """None: nothing reached the game."""
    differs: bool
    share: Rate
    """Of the times that this option was decided."""


class Execution(Strict):
    differs: Rate
    by_option: tuple[OptionFate, ...]
    """For each option that was ever executed as something else."""
    substituted: int
    """Actions executed where none was decided."""


class ExecutionCheck(LogCheck[Execution]):
    title = "Decided against executed"
    needs = "decisions with both `action` and `executed`"

    def __init__(self) -> None:
        self._both, self._differs, self._substituted = Count(), Count(), 0
        self._decided: dict[str, Count] = defaultdict(Count)
        self._fates: dict[tuple[str, str | None, bool], Count] = defaultdict(Count)
        self._ever_executed = False

    def add(self, seen: Seen) -> None:
        decision = seen.decision
        action, executed = decision.action, decision.executed
        self._ever_executed |= bool(executed)
        self._substituted += bool(executed and not action)
        if not action or executed is None:
            return
        if not executed and decision.options and option_index(action, decision) is None:
            return  # the game was right to refuse it
        # Either side may carry keys of its own, such as a constant or the id of a request.
        differs = not executed or not (has_values(executed, action) or has_values(action, executed))
        # Without options, arguments may take any value, so only a difference is worth a row of its own.
        name = partial(_name, decision=decision) if decision.options else _kind
        decided = bounded(name(action), self._decided)
        became: str | None = decided
        if differs:
            became = name(executed) if executed else None
        if (decided, became, differs) not in self._fates and len(self._fates) > 10 * MOST_NAMES:
            became = OTHERS
        for tally in (self._both, self._decided[decided], self._fates[decided, became, differs]):
            tally.add(seen)
        if differs:
            self._differs.add(seen)
            sides = [
                json.dumps(side, ensure_ascii=False) if side else "nothing" for side in (action, executed)
            ]
            self._differs.quote(seen, f"decided {sides[0]}, executed {sides[1]}")

    def result(self) -> Execution | None:
        # A log whose `executed` is null throughout does not record it.
        if not (self._both.total and self._ever_executed):
            return None
        troubled = {decided for decided, _, differs in self._fates if differs}
        fates = [
            OptionFate(
                decided=decided, executed=became, differs=differs, share=tally.out_of(self._decided[decided])
            )
            for (decided, became, differs), tally in self._fates.items()
            if decided in troubled
        ]
        fates.sort(key=lambda fate: (-fate.share.of, fate.decided, -fate.share.count))
        differs = self._differs.out_of(self._both)
        return Execution(differs=differs, by_option=tuple(fates), substituted=self._substituted)

    def findings(self, found: Execution) -> Iterator[Fault]:
        if found.differs.count:
            yield Fault(
                code="not-executed",
                message=f"What was decided is not what reached the game in {found.differs.told('decision')}.",
                remedy="Follow one from the parser to the game: this is the harness's doing, not the model's.",
                examples=tuple(self._differs.examples),
            )
        usual = {
            (f.decided, f.executed): f.share for f in found.by_option if f.executed and f.share.rate > 0.5
        }
        for (one, other), share in usual.items():
            if one < other and (back := usual.get((other, one))):
                yield Fault(
                    code="swapped-options",
                    message=f"{one!r} was executed as {other!r} in {share.told('case')}, "
                    f"and the reverse in {back.told('case')}.",
                    remedy="The harness maps these two the wrong way round.",
                )
        if found.substituted:
            yield Fault(
                code="substituted-action",
                message=f"{counted(found.substituted, 'action')} reached the game where none was decided.",
                remedy="A fallback played for the model. Keep such moves out of its record.",
            )

    def blocks(self, found: Execution) -> Iterator[Block]:
        rows = [("any option", "another, or nothing", found.differs)]
        for fate in found.by_option:
            became = fate.executed or "nothing"
            if fate.differs and fate.executed == fate.decided:
                became = "with other arguments"
            rows.append((fate.decided, became, fate.share))
        return rate_table(["decided", "executed"], rows)


class FirstOption(Strict):
    chosen: Rate
    chance: float
    unlisted: int
    """Decided actions that are none of the options."""


class FirstOptionCheck(LogCheck[FirstOption]):
    title = "First option"
    needs = "a model's decisions with an `action` among two or more `options`"

    def __init__(self, repeats: RepeatsCheck) -> None:
        self._repeats = repeats
        self._choices, self._first, self._unlisted = Count(), Count(), 0
        self._expected = self._variance = 0.0

    def add(self, seen: Seen) -> None:
        action, options = seen.decision.action, seen.decision.options or []
        # One decision that is stuck on its first option is not many picks of it.
        if not action or len(options) < 2 or seen.decision.bot or self._repeats.is_repeat(seen):
            return
        if (index := option_index(action, seen.decision)) is None:
            self._unlisted += 1
            return
        chance = 1 / len(options)
        self._choices.add(seen)
        self._expected += chance
        self._variance += chance * (1 - chance)
        if index == 0:
            self._first.add(seen)
            names = (option.name or _spelt(option.action) for option in options)
            self._first.quote(seen, f"took the first of: {' | '.join(names)}")

    def result(self) -> FirstOption | None:
        if not (total := self._choices.total):
            return None
        chosen = self._first.out_of(self._choices)
        return FirstOption(chosen=chosen, chance=self._expected / total, unlisted=self._unlisted)

    def findings(self, found: FirstOption) -> Iterator[Fault]:
        # Picks at random are independent even within a match, so this test needs no allowance for matches.
        excess = self._first.total - 0.5 - self._expected
        if excess > BEYOND_CHANCE * sqrt(self._variance):
            yield Fault(
                code="first-option-bias",
                message=f"The first option was taken in {found.chosen.told('decision')}; "
                f"chance gives {percent(found.chance)}.",
                remedy="It may be first because it is best. An arm with `shuffle: true` tells which.",
                examples=tuple(self._first.examples),
            )

    def blocks(self, found: FirstOption) -> Iterator[Block]:
        yield from rate_table(["decisions that"], [("take the first option", found.chosen)])
        unlisted = f" Actions that are none of the options: {found.unlisted:,}." if found.unlisted else ""
        yield Paragraph(f"Chance gives {percent(found.chance)}.{unlisted}")


class Share(Strict):
    action: str
    share: Rate


class SharesCheck(LogCheck[tuple[Share, ...]]):
    title = "Share of each action"
    needs = "decisions with an `action`"

    def __init__(self) -> None:
        self._all, self._free = Count(), Count()
        self._kinds: dict[str, Count] = defaultdict(Count)
        self._names: dict[str, Count] = defaultdict(Count)
        self._free_kinds: dict[str, Count] = defaultdict(Count)

    def add(self, seen: Seen) -> None:
        if not (action := seen.decision.action):
            return
        kind = bounded(_kind(action), self._kinds)
        name = bounded(_name(action, seen.decision), self._names)
        for tally in (self._all, self._kinds[kind], self._names[name]):
            tally.add(seen)
        offered = {_kind(option.action) for option in seen.decision.options or []}
        if len(offered) > 1 and not seen.decision.bot:
            self._free.add(seen)
            self._free_kinds[kind].add(seen)
            self._free_kinds[kind].quote(seen, seen.decision.reply or _spelt(action))

    def result(self) -> tuple[Share, ...] | None:
        """By type; by option where there is only one type, such as `move`."""
        tallies = self._kinds if len(self._kinds) > 1 or self._free.total else self._names
        ranked = sorted(tallies.items(), key=lambda item: -item[1].total)
        return tuple(Share(action=name, share=tally.out_of(self._all)) for name, tally in ranked) or None

    def findings(self, found: tuple[Share, ...]) -> Iterator[Fault]:
        for kind, tally in self._free_kinds.items():
            if self._free.total >= HABIT_DECISIONS and (rate := tally.out_of(self._free)).rate >= HABIT:
                yield Fault(
                    code="one-action",
                    message=f"{kind!r} was taken in {rate.told('decision')} that offered another type of action.",
                    remedy="Read the replies: the prompt may give no ground for any other.",
                    examples=tuple(tally.examples),
                )

    def blocks(self, found: tuple[Share, ...]) -> Iterator[Block]:
        return rate_table(["action"], [(one.action, one.share) for one in found])
