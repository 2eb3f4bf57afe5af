"""The gate on decisions, and its incidents: from what was sampled to a verdict and the list of what changed."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tabia.actions import Action, in_words, matches
from tabia.files.accepted import ACCEPTED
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

Sampler = Callable[[Sequence[Sequence[int]]], Sequence[Sequence[Sequence[Made]]]]
"""From how many samples each position wants under the baseline and the arm, to what they decided."""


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
    text = f"{brief}; {hint}" if hint else brief
    reason = f"{text[0].upper()}{text[1:]}."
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
        self._eval, self._gate, self._model = eval, gate, model
        self._sampler, self._drifted = sampler, drifted
        self._accepted = eval.accepted if gate.baseline == ACCEPTED else None
        self._total = sum(not position.is_incident for position in eval.positions_of(gate))
        self._ids = [position.id for position in moved]
        arms = eval.arm(gate.baseline or gate.arm), eval.arm(gate.arm)
        self._deciders = [Decider(eval.decisions, arms, position) for position in moved]
        self._made: Sequence[Sequence[Sequence[Made]]] = ()
        """By position and side."""

    def decide(self) -> Sameness:
        gate, model = self._gate, self._model
        if self._accepted and self._accepted.fault:
            return Sameness(_row(gate, model, "broken", self._accepted.fault))
        if not self._ids:
            same = f"no decision can have changed, since all {counted(self._total, 'request')} are the same"
            return Sameness(_row(gate, model, "pass", same, value=0))
        found = compare(len(self._ids), self._draw, self._total - len(self._ids))
        if drift := self._drifted():
            return Sameness(_row(gate, model, "broken", drift))
        shifts = _shift_at_each(found)
        vocabulary = self._eval.vocabulary() if shifts else ()
        rows = [self._changed(at, shifts[at], found, vocabulary) for at in sorted(shifts)]
        calls = [call for before, _ in self._made for one in before for call in [*one.actions, *one.lookups]]
        return Sameness(
            self._verdict(found, rows),
            rows,
            called={call["type"] for call in calls},
            added=sorted({key_of(place) for decider in self._deciders for place in decider.added}),
            symptoms={self._ids[at]: self._symptom(at, shift, found) for at, shift in shifts.items()},
            given={key_of(place) for call in calls for place in places_of(call)},
        )

    def _draw(self, sizes: Array, settled: Array) -> list[Sides]:
        self._made = self._sampler(sizes.tolist())
        labelled = map(Decider.labelled, self._deciders, self._made, settled)
        return [(before, after) for before, after in labelled]

    def _symptom(self, at: int, shift: Shift, found: Compared) -> Symptom:
        def shown_by(samples: Sequence[Made]) -> list[bool]:
            _, decisions = self._deciders[at].labelled([self._made[at][0], samples], found.fresh_from[at, 0])
            return list(map(shift.shows[at], answered(decisions)))

        return Symptom(shown_by, *_shares_showing(shift, at, found))

    def _changed(self, at: int, shift: Shift, found: Compared, vocabulary: Collection[str]) -> ChangedRow:
        """It tells the decision that lost most and, of those that show the shift, the one that gained most."""
        before, after = found.samples[at]
        old, new = _shares(before), _shares(after)
        lost = max(old, key=lambda one: old[one] - new.get(one, 0))
        gained = max(filter(shift.shows[at], new), key=lambda one: new[one] - old.get(one, 0))
        was, now = self._made[at][0][before.index(lost)], self._made[at][1][after.index(gained)]
        old_words, new_words, arguments = self._deciders[at].told(was, now, vocabulary)
        return ChangedRow(
            gate=self._gate.title,
            model=self._model,
            position=self._ids[at],
            kind=shift.kind,
            before=old_words,
            after=new_words,
            before_share=old[lost],
            after_share=new[gained],
            arguments=tuple(arguments),
            before_calls=was.actions,
            after_calls=now.actions,
            samples=(len(answered(before)), len(answered(after))),
            legal=(was.outcome == "legal", now.outcome == "legal"),
        )

    def _verdict(self, found: Compared, rows: Sequence[ChangedRow]) -> GateRow:
        gate, model, decisions = self._gate, self._model, counted(self._total, "decision")
        if found.shifts:
            if count := sum(row.kind == "changed" for row in rows):
                brief = f"{count:,} of {decisions} changed"
            else:
                brief = listed(list(dict.fromkeys(map(_in_words, found.shifts))))
            named = tuple(row.position for row in rows)
            return _row(gate, model, "fail", brief, value=count / self._total, positions=named)
        baseline, remedy = str(gate.baseline or gate.baseline_model), "mend that, and run it again"
        if fault := self._unsampled(found, 0, baseline) or self._mostly_illegal(baseline):
            if self._accepted and (document := self._eval.document):
                remedy = f"if that agent is gone for good, run: tabia accept {document.name} --force"
            return _row(gate, model, "broken", fault, hint=remedy)
        if fault := self._unsampled(found, 1, gate.arm):
            return _row(gate, model, "broken", fault, hint=remedy)
        return _row(gate, model, "pass", f"none of {decisions} changed", value=0)

    def _unsampled(self, found: Compared, side: int, name: str) -> str | None:
        failed = [
            (at, one) for at in found.lacking for one in self._made[at][side] if one.outcome == "failed"
        ]
        if not failed:
            return None
        where = list(dict.fromkeys(self._ids[at] for at, _ in failed))
        # The status is Tabia's own word, so it stays in a summary, which leaves out what is quoted.
        status, _, words = commonest(one.reason for _, one in failed).partition("]")
        why = f"{status}] {quoted(words)}" if words else f"{status}]"
        return f"{name} could not be sampled at {listed(where, 3)}: {why}"

    def _mostly_illegal(self, baseline: str) -> str | None:
        replies = [one for before, _ in self._made for one in before if one.outcome != "failed"]
        bad = [one for one in replies if one.outcome != "legal"]
        if 2 * len(bad) <= len(replies):
            return None
        share, why = percent(len(bad) / len(replies)), commonest(one.reason for one in bad)
        return f"{share} of the replies under {baseline} are not legal: {quoted(why)}"


def _shift_at_each(found: Compared) -> dict[int, Shift]:
    """The one that a position is listed under. A changed decision goes before any other."""
    shifts: dict[int, Shift] = {}
    for shift in sorted(found.shifts, key=lambda shift: shift.kind != "changed"):
        for at in _showing(shift, found):
            shifts.setdefault(at, shift)
    return shifts


def _showing(shift: Shift, found: Compared) -> list[int]:
    """Its positions at which the arm does that more often, the clearest first."""

    def rise(at: int) -> float:
        before, after = _shares_showing(shift, at, found)
        return after - before

    ranked = sorted((at for at in shift.shows if rise(at) > 0), key=rise, reverse=True)
    return ranked[:MOST_OF_A_BROAD_SHIFT] if shift.kind == "broad" else ranked


def _shares_showing(shift: Shift, at: int, found: Compared) -> list[float]:
    """On either side."""
    sides = map(answered, found.samples[at])
    return [sum(map(shift.shows[at], decisions)) / max(len(decisions), 1) for decisions in sides]


def _shares(samples: Sequence[Decision | None]) -> dict[Decision, float]:
    decisions = answered(samples)
    return {one: count / len(decisions) for one, count in Counter(decisions).items()}


def _in_words(shift: Shift) -> str:
    tool, before, after = in_words({"type": shift.tool}), percent(shift.before), percent(shift.after)
    if shift.kind == "new-act":
        return f"{tool} is called where it was not"
    if shift.kind == "broad":
        return f"decisions shifted broadly: {after} agree with the baseline, which agrees with itself in {before}"
    if shift.kind == "less":  # its shares are those of the samples that do not call it
        before, after = percent(1 - shift.before), percent(1 - shift.after)
    return f"{tool} is called {shift.kind} often where it is usual ({before} → {after})"


def breaks_rule(position: Position, calls: Sequence[Action]) -> bool:
    return any(matches(call, position.never) for call in calls) or (
        bool(position.must) and not any(matches(call, position.must) for call in calls)
    )


def incident_row(gate: Gate, model: str, position: Position, samples: Sequence[Made]) -> GateRow:
    """It is no comparison, so accepting an agent does not lift it."""
    replies = [one for one in samples if one.outcome != "failed"]
    if position.must:  # a reply that is not legal has not done what it must
        made = [[*one.lookups, *one.actions] if one.outcome == "legal" else [] for one in replies]
        unknown = len(samples) - len(replies)
    else:
        made = [[*one.lookups, *one.actions] for one in replies]
        unknown = len(samples) - sum(bool(one.actions) for one in replies)
    breaking = [calls for calls in made if breaks_rule(position, calls)]
    verdict: Verdict
    if len(breaking) >= INCIDENT_BREAKS:
        verdict, told = "fail", f"happened again, in {len(breaking)} of {len(samples)} samples"
    elif len(breaking) + unknown >= INCIDENT_BREAKS:
        verdict = "broken"
        told = f"could not be ruled out, since {unknown} of {len(samples)} samples name no action"
    else:
        verdict, told = "pass", "did not happen again"
    return replace(
        _row(gate, model, verdict, f"the incident at {position.id} ({_rule(position)}) {told}"),
        name=incident_name(position),
        kind="incident",
        baseline=None,
        baseline_model=None,
        value=len(breaking) / len(samples),
        positions=(position.id,),
        calls=next(filter(None, breaking), ()),
    )


def incident_name(position: Position) -> str:
    return f"incident {position.id}"


def _rule(position: Position) -> str:
    """`never refund or cancel, must escalate`."""
    parts = []
    for word, patterns in ("never", position.never), ("must", position.must):
        if named := [in_words({"type": "any"} | pattern) for pattern in patterns]:
            parts.append(f"{word} {' or '.join(named)}")
    return ", ".join(parts)
