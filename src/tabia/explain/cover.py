"""Coverage: which rules of a prompt the suite would miss if they were deleted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tabia.data import Data
from tabia.errors import BrokenRun, TabiaError
from tabia.explain.decisions import Undoing
from tabia.explain.edits.between import Between
from tabia.explain.edits.hunks import Hunks
from tabia.explain.edits.rendered import unfilled
from tabia.explain.edits.sentences import split
from tabia.explain.edits.splice import splice
from tabia.explain.inquiry import folder_of, study_of
from tabia.files.arms import Arm
from tabia.files.coverage import save_coverage
from tabia.files.evals import Eval, as_eval
from tabia.files.positions import Position
from tabia.gates.decisions import Decider
from tabia.measures.sample import Made
from tabia.models.protocol import Request
from tabia.results.blocks import Block, Heading, Table
from tabia.results.result import Provenance, Result
from tabia.results.writer import write_result
from tabia.stats.decisions import Decision, answered
from tabia.stats.factorial import Mix
from tabia.stats.flips import USUAL_SAMPLES, Ask, depends_on, side_by_side
from tabia.study.study import Study
from tabia.text import counted, listed

KIND = "cover"


@dataclass(frozen=True)
class RuleRow:
    """A sentence of the prompt, or an item of a list."""

    file: str | None
    line: int | None
    text: str
    positions: tuple[str, ...]
    """Those whose decision depends on it."""
    shared_with: tuple[str, ...] = ()
    """If deleting it alone changes nothing: the rules that have to go with it, such as one that says the same."""


@dataclass(frozen=True)
class ToolRow:
    name: str
    positions: tuple[str, ...]
    """Those at which it was called."""


@dataclass(frozen=True, kw_only=True)
class Coverage(Result):
    template = "cover.html"

    kind: str = KIND
    arm: str
    model: str
    rules: tuple[RuleRow, ...]
    tools: tuple[ToolRow, ...]
    calls: int = field()
    spent_usd: float = field()


def _is_prompt(message: Data) -> bool:
    return message["role"] in ("system", "developer", "user") and isinstance(message.get("content"), str)


def _without_rules(arm: Arm, positions: Sequence[Position]) -> Arm:
    """A rule is a sentence that most positions are sent."""
    prompts = (filter(_is_prompt, arm.render(unfilled(one, [arm])).messages) for one in positions)
    seen = Counter(
        text for sent in prompts for text in {one.text for m in sent for one in split(m["content"])}
    )
    rules = {text for text, count in seen.items() if text and count > len(positions) / 2}
    if not rules:
        raise TabiaError(f"{arm}: no sentence is sent at most positions, so there is no rule to cover")

    def sends(position: Position, index: int) -> Request:
        request = arm.render(position, index)
        messages = [
            one | {"content": splice(one["content"], "", lambda edit: edit.removed in rules)}
            if _is_prompt(one)
            else one
            for one in request.messages
        ]
        return replace(request, messages=messages)

    return Between.like(arm, name="no rules", sends=sends)


def cover_eval(
    eval: Eval | str | Path,
    *,
    arm: str | None = None,
    out: str | Path | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> Coverage:
    """Finds the positions whose decision depends on each rule of the prompt, and writes a report.

        cover_eval("study/eval.yaml").rules

    Args:
        eval: An `Eval` with one model, or its file.
        arm: The one whose prompt to cover. Default: the eval's last.
        out: The report folder. Default: `cover` in the eval's.
        ray: A Ray cluster to sample on, or `local`.
        progress: Whether to show it on standard error.
    """
    eval = as_eval(eval)
    if len(eval.models) != 1 or not eval.arms:
        raise TabiaError(f"{eval.place_of()}: coverage is of one arm on one model; choose that with --model")
    covered, folder = eval.arm(arm) if arm else eval.arms[-1], folder_of(eval, out, KIND)
    with study_of(eval, out, ray=ray, progress=progress, deciding=True) as study:
        rules, tools = _cover(study, covered)
    idle, shared = [row for row in rules if not row.positions], sum(bool(row.shared_with) for row in rules)
    together = f", and on {shared} more only once other rules are gone too" if shared else ""
    found = Coverage(
        title="The rules that decisions depend on",
        provenance=Provenance.of(eval),
        findings=(
            f"Some decision depends on {len(rules) - len(idle) - shared} of {counted(len(rules), 'rule')}{together}.",
            *(
                ["Each of the others is untested, or needless: add a position that needs it, or delete it."]
                * bool(idle)
            ),
        ),
        diagnostics=tuple(study.warnings(with_forecast=False)),
        arm=covered.name,
        model=eval.models[0].name,
        rules=rules,
        tools=tools,
        calls=study.session.calls,
        spent_usd=study.session.total_usd,
    )
    if eval.decision_gates and eval.document:
        saved = save_coverage(eval, [row.text for row in idle])
        found = replace(
            found,
            findings=(
                *found.findings,
                f"Commit {saved}, and a run says when an edit is to an untested rule.",
            ),
        )
    return write_result(replace(found, blocks=list(_blocks(found))), folder)


def _cover(study: Study, arm: Arm) -> tuple[tuple[RuleRow, ...], tuple[ToolRow, ...]]:
    eval, positions = study.eval, study.eval.suite.positions
    hunks = Hunks(_without_rules(arm, positions), arm, positions, eval.models[0])
    steps = [
        number
        for number, step in enumerate(hunks.steps)
        if step[0].added.strip() and not step[0].removed.strip()
    ]
    undoing = Undoing(study, hunks, eval.models[0].name)

    def made(asks: Sequence[Ask]) -> list[list[Made]]:
        of_steps = [ask._replace(mix=frozenset(steps[rule] for rule in ask.mix)) for ask in asks]
        try:
            found = undoing.made([(positions[ask.position], ask) for ask in of_steps])
        except TabiaError as error:
            raise BrokenRun(str(error)) from None
        for ask, samples in zip(asks, found, strict=True):
            if all(one.outcome == "failed" for one in samples):  # else its rules would seem to be untested
                raise BrokenRun(f"{positions[ask.position].id} could not be sampled: {samples[0].reason}")
        return found

    usual = made([Ask(at, frozenset(), USUAL_SAMPLES) for at in range(len(positions))])
    deciders = [Decider(eval.decisions, (arm, arm), position) for position in positions]

    def draw(asks: Sequence[Ask]) -> list[list[Decision]]:
        sides = (
            (deciders[ask.position], [usual[ask.position], one])
            for ask, one in zip(asks, made(asks), strict=True)
        )
        return [answered(decider.labelled(both, USUAL_SAMPLES)[1]) for decider, both in sides]

    found: list[list[Mix]] = side_by_side([depends_on(at, len(steps)) for at in range(len(positions))], draw)
    quotes, rules = [hunks.quoted(frozenset([step]))[0] for step in steps], []
    for rule, quote in enumerate(quotes):
        own = [
            (one.id, mix) for one, mixes in zip(positions, found, strict=True) for mix in mixes if rule in mix
        ]
        own = [one for one in own if len(one[1]) == 1] or own
        others = dict.fromkeys(quotes[other].added for _, mix in own for other in sorted(mix - {rule}))
        rules.append(RuleRow(quote.file, quote.line, quote.added, tuple(id for id, _ in own), tuple(others)))
    called = [{call["type"] for one in samples for call in [*one.actions, *one.lookups]} for samples in usual]
    names = dict.fromkeys(name for one in positions for name in arm.contract_as_logged(one))
    tools = (
        ToolRow(name, tuple(one.id for one, own in zip(positions, called, strict=True) if name in own))
        for name in names
    )
    return tuple(rules), tuple(tools)


def _blocks(found: Coverage) -> Iterator[Block]:
    def depending(row: RuleRow) -> str:
        shared = " (only with other rules gone too)" if row.shared_with else ""
        return (
            f"{'?' if shared else '✓'} {listed([*row.positions], 3)}{shared}" if row.positions else "✗ none"
        )

    yield Heading(listed(list(dict.fromkeys(row.file for row in found.rules if row.file))) or "The prompt")
    yield Table(
        ["Line", "Rule", "Positions that depend on it"],
        [[str(row.line or ""), row.text, depending(row)] for row in found.rules],
        3,
    )
    if found.tools:
        yield Heading("Tools")
        yield Table(
            ["Tool", "Positions that call it"], [[row.name, f"{len(row.positions):,}"] for row in found.tools]
        )
