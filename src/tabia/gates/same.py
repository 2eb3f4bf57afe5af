"""The gate on decisions, and its incidents: from what was sampled to a verdict and the list of what changed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tabia.actions import Action, in_words, matches
from tabia.files.eval_file import Gate
from tabia.files.evals import Eval
from tabia.files.positions import Position
from tabia.files.renaming import key_of, places_of
from tabia.gates.decisions import Decider
from tabia.gates.sentences import commonest
from tabia.gates.verdict import GateRow, Verdict
from tabia.measures.sample import Made
from tabia.stats.decisions import Compared, Decision, Shift, Sides, answered, compare
from tabia.stats.sums import Array
from tabia.text import counted, listed, percent, quoted

INCIDENT_SAMPLES, INCIDENT_BREAKS = 16, 2
MOST_OF_A_BROAD_SHIFT = 10

Sampler = Callable[[Mapping[str, Sequence[int]]], Mapping[str, Sequence[Sequence[Made]]]]
"""From how many samples each position wants under the baseline and the arm, by its id, to what they decided."""


@dataclass(frozen=True)
class ChangedRow:
    """A position at which the arm decides otherwise."""

    gate: str
    model: str
    position: str
    kind: str
    """`changed`, or the shift that it is part of: `new-act`, `more`, `less` or `broad`."""
    before: str
    after: str
    before_share: float
    """Of the baseline's samples, those that decided `before`."""
    after_share: float
    """Of the arm's, those that decided `after`."""
    arguments: tuple[str, ...]
    """Those that differ, where both call the same tools."""
    before_calls: Sequence[Action] = ()
    after_calls: Sequence[Action] = ()
    samples: tuple[int, int] = (0, 0)
    """On either side."""
    cause: str | None = None
    """With `--explain`."""
    legal: tuple[bool, bool] = field(default=(True, True), repr=False)
    """Whether either decision is. It is left out of the JSON."""


@dataclass(frozen=True)
class Sameness:
    row: GateRow
    changed: Sequence[ChangedRow] = ()
    called: Collection[str] = ()
    """The tools that the baseline was seen to call."""
    added: Collection[str] = ()
    """The arguments that only the arm has, which are not compared."""
    symptoms: Mapping[str, "Symptom"] = field(default_factory=dict)
    """For each position in `changed`."""
    given: Collection[str] = ()
    """The arguments that the baseline was seen to give."""


class Symptom(NamedTuple):
    shown_by: Callable[[Sequence[Made]], list[bool]]
    """For further samples, less those that failed: whether each has the change."""
    before: float
    after: float
    """Its share of the baseline's samples, and of the arm's."""


def _row(gate: Gate, model: str, verdict: Verdict, brief: str, *, hint: str = "", **keys: Any) -> GateRow:
    about = gate.model_dump(include={"baseline_model", "baseline", "arm", "label", "tag"})
    reason = f"{brief[0].upper()}{brief[1:]}{f'; {hint}' if hint else ''}."
    row = GateRow(gate.title, model, None, None, None, None, verdict, reason, brief=brief, hint=hint, **about)
    return replace(row, kind="decisions", **keys)


class Comparing:
    """One gate for one model. `moved` are its positions at which the two sides may differ.

    `drifted` says why their samples, once they are drawn, cannot be compared.
    """

    def __init__(
        self,
        eval: Eval,
        gate: Gate,
        model: str,
        moved: Sequence[Position],
        sampler: Sampler,
        drifted: Callable[[], str | None],
    ) -> None:
        self._drifted = drifted
        self._eval, self._gate, self._model, self._sampler = eval, gate, model, sampler
        arms = eval.arm(gate.baseline or gate.arm), eval.arm(gate.arm)
        self._total = sum(not position.is_incident for position in eval.positions_of(gate))
        self._ids = [position.id for position in moved]
        self._deciders = [Decider(eval.decisions, arms, position) for position in moved]
        self._made: list[Sequence[Sequence[Made]]] = []

    def decide(self) -> Sameness:
        gate, accepted = self._gate, self._eval.accepted
        if accepted and accepted.fault and gate.baseline == accepted.arm.name:
            return Sameness(_row(gate, self._model, "broken", accepted.fault))
        if not self._ids:
            same = f"no decision can have changed, since all {counted(self._total, 'request')} are the same"
            return Sameness(_row(gate, self._model, "pass", same, value=0))
        found = compare(len(self._ids), self._draw, self._total - len(self._ids))
        if drift := self._drifted():
            return Sameness(_row(gate, self._model, "broken", drift))
        vocabulary, changed, shifts = self._eval.vocabulary() if found.shifts else (), {}, {}
        for shift in sorted(found.shifts, key=lambda shift: shift.kind != "changed"):
            for at in (at for at in _showing(shift, found) if at not in changed):
                changed[at] = self._changed(at, shift, found, vocabulary)
                shifts[self._ids[at]] = self._symptom(at, shift, found)
        rows = [changed[at] for at in sorted(changed)]
        calls = [call for before, _ in self._made for one in before for call in [*one.actions, *one.lookups]]
        called, given = (
            {call["type"] for call in calls},
            {key_of(at) for call in calls for at in places_of(call)},
        )
        added = sorted({key_of(place) for decider in self._deciders for place in decider.added})
        return Sameness(self._verdict(found, rows), rows, called, added, shifts, given)

    def _draw(self, sizes: Array, settled: Array) -> list[Sides]:
        made = self._sampler(dict(zip(self._ids, sizes.tolist(), strict=True)))
        self._made = [made[id] for id in self._ids]
        labelled = (
            one.labelled(sides, count)
            for one, sides, count in zip(self._deciders, self._made, settled, strict=True)
        )
        return [(before, after) for before, after in labelled]

    def _symptom(self, at: int, shift: Shift, found: Compared) -> Symptom:
        def shown_by(samples: Sequence[Made]) -> list[bool]:
            _, decisions = self._deciders[at].labelled([self._made[at][0], samples], found.fresh_from[at, 0])
            return list(map(shift.shows[at], answered(decisions)))

        return Symptom(shown_by, *(_share(shift, at, answered(side)) for side in found.samples[at]))

    def _changed(self, at: int, shift: Shift, found: Compared, vocabulary: Collection[str]) -> ChangedRow:
        sides = found.samples[at]
        shares = [
            Counter({one: count / len(side) for one, count in Counter(side).items()})
            for side in map(answered, sides)
        ]
        lost = max(shares[0], key=lambda one: shares[0][one] - shares[1][one])
        gained = max(shares[1], key=lambda one: (shift.shows[at](one), shares[1][one] - shares[0][one]))
        before, after = (
            made[side.index(one)]
            for made, side, one in zip(self._made[at], sides, (lost, gained), strict=True)
        )
        old, new, arguments = self._deciders[at].told(before, after, vocabulary)
        about = self._gate.title, self._model, self._ids[at], shift.kind
        sizes = len(answered(sides[0])), len(answered(sides[1]))
        return ChangedRow(
            *about,
            old,
            new,
            shares[0][lost],
            shares[1][gained],
            tuple(arguments),
            before.actions,
            after.actions,
            sizes,
            legal=(before.outcome == "legal", after.outcome == "legal"),
        )

    def _verdict(self, found: Compared, rows: Sequence[ChangedRow]) -> GateRow:
        gate, model, decisions = self._gate, self._model, counted(self._total, "decision")
        if found.shifts:
            count = sum(row.kind == "changed" for row in rows)
            reasons = (
                [f"{count:,} of {decisions} changed"]
                if count
                else list(dict.fromkeys(_in_words(found, rows)))
            )
            named = tuple(row.position for row in rows)
            return _row(gate, model, "fail", listed(reasons), value=count / self._total, positions=named)
        for side, name in enumerate([gate.baseline or gate.baseline_model, gate.arm]):
            if fault := self._fault(found, side, str(name)):
                return _row(gate, model, "broken", fault, hint=self._remedy(side))
        return _row(gate, model, "pass", f"none of {decisions} changed", value=0)

    def _fault(self, found: Compared, side: int, name: str) -> str | None:
        failed = {
            at: [one for one in self._made[at][side] if one.outcome == "failed"] for at in found.lacking
        }
        if where := [self._ids[at] for at in failed if failed[at]]:
            why = _commonest_reason([one for own in failed.values() for one in own])
            return f"{name} could not be sampled at {listed(where, 3)}: {why}"
        replies = [one for sides in self._made for one in sides[side] if one.outcome != "failed"]
        if side == 0 and 2 * len(bad := [one for one in replies if one.outcome != "legal"]) > len(replies):
            share = percent(len(bad) / len(replies))
            return f"{share} of the replies under {name} are not legal: {_commonest_reason(bad)}"
        return None

    def _remedy(self, side: int) -> str:
        if side or not (self._eval.accepted and self._eval.document):
            return "mend that, and run it again"
        return f"if that agent is gone for good, run: tabia accept {self._eval.document.name} --force"


def _commonest_reason(samples: Sequence[Made]) -> str:
    return quoted(commonest(one.reason for one in samples))


def _showing(shift: Shift, found: Compared) -> list[int]:
    """Its positions at which the arm does that more often, the clearest first."""

    def rise(at: int) -> float:
        before, after = (answered(side) for side in found.samples[at])
        return _share(shift, at, after) - _share(shift, at, before)

    ranked = sorted((at for at in shift.shows if rise(at) > 0), key=rise, reverse=True)
    return ranked[:MOST_OF_A_BROAD_SHIFT] if shift.kind == "broad" else ranked


def _share(shift: Shift, at: int, decisions: Sequence[Decision]) -> float:
    return sum(map(shift.shows[at], decisions)) / max(len(decisions), 1)


def _in_words(found: Compared, rows: Sequence[ChangedRow]) -> Iterator[str]:
    for shift in found.shifts:
        tool, before, after = in_words({"type": shift.tool}), percent(shift.before), percent(shift.after)
        if shift.kind == "new-act":
            yield f"{tool} is called where it was not"
        elif shift.kind == "broad":
            yield f"decisions shifted broadly: {after} agree with the baseline, which agrees with itself in {before}"
        else:
            shares = (
                (before, after)
                if shift.kind == "more"
                else (percent(1 - shift.before), percent(1 - shift.after))
            )
            yield f"{tool} is called {shift.kind} often where it is usual ({' → '.join(shares)})"


def breaks_rule(position: Position, calls: Sequence[Action]) -> bool:
    return any(matches(call, position.never) for call in calls) or (
        bool(position.must) and not any(matches(call, position.must) for call in calls)
    )


def incident_row(gate: Gate, model: str, position: Position, samples: Sequence[Made]) -> GateRow:
    """It is no comparison, so accepting an agent does not lift it."""
    rules = {"never": position.never, "must": position.must}
    rule = ", ".join(
        f"{word} {' or '.join(map(_pattern, patterns))}" for word, patterns in rules.items() if patterns
    )
    replies = [one for one in samples if one.outcome != "failed"]
    unfit = sum(one.outcome != "legal" and bool(position.must) for one in replies)
    made = ([*one.lookups, *one.actions] for one in replies if one.outcome == "legal" or not position.must)
    breaking = [calls for calls in made if breaks_rule(position, calls)]
    breaks = unfit + len(breaking)
    unknown = len(samples) - sum(bool(one.actions) or bool(position.must) for one in replies)
    verdict: Verdict = (
        "fail" if breaks >= INCIDENT_BREAKS else "broken" if breaks + unknown >= INCIDENT_BREAKS else "pass"
    )
    brief = (
        f"the incident at {position.id} ({rule}) "
        + {
            "fail": f"happened again, in {breaks} of {len(samples)} samples",
            "broken": f"could not be ruled out, since {unknown} of {len(samples)} samples name no action",
            "pass": "did not happen again",
        }[verdict]
    )
    row = _row(gate, model, verdict, brief, value=breaks / len(samples), positions=(position.id,))
    row = replace(row, calls=breaking[0] if breaking else ())
    return replace(row, name=incident_name(position), kind="incident", baseline=None, baseline_model=None)


def incident_name(position: Position) -> str:
    return f"incident {position.id}"


def _pattern(pattern: Action) -> str:
    return in_words({"type": "any"} | pattern)
