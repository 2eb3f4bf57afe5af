"""An eval with its files loaded, and every name in it checked against what there is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

from tabia.actions import texts_in
from tabia.errors import TabiaError, suggest
from tabia.files.accepted import ACCEPTED, Accepted, load_accepted
from tabia.files.arms import Arm, load_arm, restated
from tabia.files.contract import vocabulary_of
from tabia.files.documents import Document, read_document, shown_path
from tabia.files.eval_checks import check_calls, check_gate, check_measure, check_name, check_sides
from tabia.files.eval_file import (
    BUILT_IN_MEASURES,
    MEAN,
    RECORDED_MEASURES,
    USAGE_MEASURES,
    WATCHED,
    ArmEntry,
    Comparison,
    DecisionRules,
    EvalFile,
    Gate,
    MeasureEntry,
)
from tabia.files.eval_models import judges_of, models_of
from tabia.files.git import revision_of
from tabia.files.positions import Position, Suite, load_suite
from tabia.files.renaming import Step
from tabia.models.protocol import ModelSpec
from tabia.stats.bounds import rounds

MAX_SAMPLES = 5_000_000


@dataclass(frozen=True)
class Eval:
    name: str
    suite: Suite
    arms: tuple[Arm, ...]
    models: tuple[ModelSpec, ...]
    """Each with the sampling settings that it is sent."""
    rounds: tuple[int, ...]
    """Samples a cell at each look. A fixed number of samples is one round."""
    budget_usd: float | None = None
    ledger: Path | None = None
    concurrency: int = 16
    measures: Mapping[str, MeasureEntry] = field(default_factory=dict)
    compare: tuple[Comparison, ...] = ()
    gates: tuple[Gate, ...] = ()
    max_age: timedelta | None = None
    headline: str | None = None
    home: Path = field(default_factory=Path)
    """The folder of its file."""
    document: Document | None = field(default=None, repr=False, compare=False)
    ranks: bool = False
    """Whether it has `compare: all`."""
    baseline_samples: int = 0
    """The least that a cell of a change gate's baseline has, from the first round on."""
    judges: Mapping[str, ModelSpec] = field(default_factory=dict)
    """The judge of each `ask` measure, by the measure's name."""
    summary_quotes: bool = False
    decision_gates: tuple[Gate, ...] = ()
    """Those with `decisions: same`. `gates` has those with bounds."""
    decisions: DecisionRules = field(default_factory=DecisionRules)
    accepted: Accepted | None = None

    @property
    def only_decisions(self) -> bool:
        """Whether all its gates are on decisions. It then samples only where they look."""
        return bool(self.decision_gates) and not self.gates

    def place_of(self, *place: str | int) -> str:
        """For a message: the file and line of one of its keys."""
        return self.document.where(*place) if self.document else f"eval {self.name}"

    def place_of_gate(self, gate: Gate) -> str:
        written = self.document.model(EvalFile).gates if self.document else []
        return self.place_of("gates", written.index(gate)) if gate in written else self.place_of("gates")

    def arm(self, name: str) -> Arm:
        check_name("arm", name, [arm.name for arm in self.arms], TabiaError)
        return next(arm for arm in self.arms if arm.name == name)

    def with_arms(self, *arms: Arm) -> "Eval":
        """This eval with each of these arms in place of the one that has its name."""
        given = {self.arm(arm.name).name: arm for arm in arms}
        return replace(self, arms=tuple(given.get(arm.name, arm) for arm in self.arms))

    def folder(self, out: str | Path | None = None) -> Path:
        return report_folder(self.name, out)

    def ledger_path(self, out: str | Path | None = None) -> Path:
        return self.ledger or self.folder(out) / "ledger.jsonl"

    def filled_ledger_path(self, out: str | Path | None) -> Path:
        """The one that `tabia run` filled, with this `--out` or without; else the one it would fill with it."""
        paths = self.ledger_path(out), self.ledger_path()
        return next((path for path in paths if path.is_file()), paths[0])

    def positions_of(self, gate: Gate) -> list[Position]:
        return [
            p for p in self.suite.positions if gate.label in (None, p.label) and gate.tag in (None, *p.tags)
        ]

    def vocabulary(self) -> set[str]:
        """The names and values that its contracts and options list. Call it while the arms' commands run."""
        positions = self.suite.positions
        terms = {
            id(term): (kind, term)
            for arm in self.arms
            for position in positions
            for kind, term in arm.contract_for(position).items()
        }
        words = {word for kind, term in terms.values() for word in (kind, *vocabulary_of(term.parameters))}
        return words.union(*(texts_in(option.action) for one in positions for option in one.options or ()))

    def range_of(self, measure: str) -> tuple[float, float] | None:
        """None for a graded measure that states none."""
        if measure in self.measures:
            return (0, 1) if self.measures[measure].value is None else self.measures[measure].range
        return None if measure in USAGE_MEASURES else (0, 1)

    @property
    def measure_names(self) -> list[str]:
        """`watched`, the eval's own, then the other built-in ones that its positions allow."""
        positions, named = self.suite.positions, {self.headline, *(gate.measure for gate in self.gates)}
        possible = {
            "accuracy": any(position.answers is not None for position in positions),
            # In a game, agreeing with whoever played the match says little, so there they must be asked for.
            **{
                name: any(
                    position.recorded and (name in named or not position.game) for position in positions
                )
                for name in RECORDED_MEASURES
            },
            "first_option": any(position.options for position in positions),
        }
        built_in = [name for name in BUILT_IN_MEASURES if possible.get(name, True)]
        return list(dict.fromkeys([WATCHED, *self.measures, *built_in]))


def report_folder(name: str, out: str | Path | None) -> Path:
    return Path("reports", name) if out is None else Path(out)


def _existing(folder: Path, name: str) -> Path:
    path = folder / name
    if not path.is_file():
        beside = sorted(file.name for file in path.parent.glob("*.y*ml"))
        hint = suggest(path.name, beside) if beside else "paths are relative to this file"
        raise ValueError(f"there is no file {shown_path(path)}; {hint}")
    return path


def _load_arm(entry: ArmEntry, folder: Path, before: Sequence[Step]) -> Arm:
    if entry.git is None:
        arm = load_arm(_existing(folder, entry.file), before=before)
    else:
        try:
            arm = load_arm(folder / entry.file, read=revision_of(entry.git, folder / entry.file).read)
        except TabiaError as error:
            raise ValueError(error) from None
        if arm.file.runs_commands:
            raise ValueError(
                "'git' cannot be used on an arm with commands: today's code would run on both sides and always "
                "pass; check the revision out in another folder and point the arm's 'cwd' at it"
            )
        arm = replace(arm, origin=f"{arm.origin} at {entry.git}")
    if entry.replicate is not None:
        arm = restated(arm, replicate=entry.replicate)
    return replace(arm, name=entry.name or arm.name)


def _load_arms(document: Document, file: EvalFile, folder: Path, before: Sequence[Step]) -> tuple[Arm, ...]:
    arms: dict[str, Arm] = {}
    for index, entry in enumerate(file.arms):
        with document.at("arms", index):
            arm = _load_arm(entry, folder, before)
            if arms.setdefault(arm.name, arm) is not arm:
                raise ValueError(f"two arms are called {arm.name!r}; write one as {{name: ..., file: ...}}")
    return tuple(arms.values())


def _load_positions(document: Document, file: EvalFile, folder: Path) -> Suite:
    paths = []
    for index, name in enumerate(file.positions):
        with document.at("positions", index):
            paths.append(_existing(folder, name))
    return load_suite(paths)


def _captured(
    document: Document,
    file: EvalFile,
    arms: tuple[Arm, ...],
    models: Sequence[ModelSpec],
    suite: Suite,
    accepted: Accepted | None,
) -> tuple[Arm, ...]:
    """Runs the commands of those that have `capture`."""
    if not any(arm.file.capture for arm in arms):
        return arms
    from tabia.own_code.candidate import captured_arm

    if len(models) > 1:
        raise document.error(
            ["models"], "a captured arm names its own model, so its eval has one; pick it with --model"
        )
    baseline = accepted.arm if accepted and accepted.texts else None
    swapped = models[0].name not in [model.name for model in file.models]
    return tuple(
        captured_arm(arm, models[0], suite.positions, baseline, swapped=swapped) if arm.file.capture else arm
        for arm in arms
    )


def _comparisons(
    document: Document, file: EvalFile, arms: Sequence[Arm], models: Sequence[ModelSpec]
) -> tuple[Comparison, ...]:
    """Those whose models are run."""
    if file.compare is None or file.compare == "all":
        return tuple(Comparison(baseline=before.name, arm=after.name) for before, after in pairwise(arms))
    for index, comparison in enumerate(file.compare):
        with document.at("compare", index):
            check_sides(comparison, arms, [*file.models, *models])
    running = {None, MEAN, *(model.name for model in models)}
    return tuple(one for one in file.compare if {one.model, one.baseline_model} <= running)


def _check_whole(document: Document, file: EvalFile, eval: Eval) -> None:
    positions = eval.suite.positions
    if any(arm.file.reply.calls == "many" for arm in eval.arms):
        with document.at("positions"):
            check_calls(positions)
    for name, measure in eval.measures.items():
        with document.at("measures", name):
            check_measure(name, measure, positions)
    with document.at("headline"):
        check_name("measure", eval.headline, eval.measure_names)
    total = len(positions) * len(eval.arms) * len(eval.models) * max(eval.rounds[-1], eval.baseline_samples)
    if total > MAX_SAMPLES:
        raise document.error(["samples"], f"this eval has {total:,} samples, over the limit of 5 million")
    if len(eval.rounds) > 1 and not eval.gates:
        raise document.error(
            ["samples"], "sampling in rounds needs a gate to decide; add one, or give one number"
        )
    if eval.baseline_samples and not any(gate.is_change for gate in eval.gates):
        raise document.error(
            ["samples", "baseline"],
            "no gate has a 'baseline' to give these samples to; add one, or remove this",
        )
    for index, gate in enumerate(file.gates):
        with document.at("gates", index):
            check_gate(gate, eval)


def check_budget(budget: float | None) -> None:
    if budget is not None and not 0 <= budget < float("inf"):
        raise TabiaError(f"a budget is a number of dollars from 0 up, not {budget}")


def load_eval(
    path: str | Path,
    *,
    models: Sequence[str] | None = None,
    samples: int | None = None,
    budget: float | None = None,
    without_accepted: bool = False,
    capture: bool = True,
) -> Eval:
    """Reads and checks an eval, and all the files that it names.

        load_eval("evals/liars-dice.yaml", samples=4)

    Args:
        path: The eval's file.
        models: In place of its own: some of them by name, or any routes.
        samples: A fixed number for each cell, in place of its own.
        budget: In USD, in place of its own.
        without_accepted: Whether an accepted agent that cannot be read may be left out, to be written afresh.
        capture: Whether to run the arms' `capture` commands. If not, such an arm is not fit to be sampled.
    """
    path = Path(path)
    document = read_document(path)
    if "samples_from" in document.mapping():
        raise document.error(
            ["samples_from"], "these samples come from a table, so only `run` and `report` take it"
        )
    file = document.model(EvalFile)
    if samples is not None and samples < 1:
        raise TabiaError(f"samples must be at least 1, not {samples}")
    check_budget(budget)
    suite = _load_positions(document, file, path.parent)
    accepted, unread = None, ""
    try:
        accepted = load_accepted(path.parent / file.accepted, document.name) if file.accepted else None
    except TabiaError as error:
        if not without_accepted:
            raise
        unread = str(error)
    before = accepted.arm.file.schema_changes if accepted else ()
    arms = _load_arms(document, file, path.parent, before)
    chosen = models_of(document, file, path.parent, [models] if isinstance(models, str) else models or ())
    if file.accepted is not None:
        with document.at("accepted"):
            if len(chosen) > 1 or any(arm.name == ACCEPTED for arm in arms):
                raise ValueError(
                    f"beside an accepted agent an eval has one model, and no other arm called {ACCEPTED!r}"
                )
        accepted = accepted or Accepted(
            path.parent / file.accepted, replace(arms[0], name=ACCEPTED), "", fault=unread
        )
    if capture:
        arms = _captured(document, file, arms, chosen, suite, accepted)
    if accepted:
        for arm in arms:
            accepted = accepted.beside(arm, document.name)
        arms = (accepted.arm, *arms)
    eval = Eval(
        name=path.stem,
        suite=suite,
        arms=arms,
        models=chosen,
        rounds=(samples,) if samples else tuple(rounds(file.samples.min, file.samples.max)),
        budget_usd=file.budget_usd if budget is None else budget,
        ledger=None if file.ledger is None else path.parent / file.ledger,
        concurrency=file.concurrency,
        measures=file.measures,
        compare=_comparisons(document, file, arms, chosen),
        gates=tuple(gate for gate in file.gates if not gate.decisions),
        decision_gates=tuple(gate for gate in file.gates if gate.decisions),
        decisions=file.decisions,
        accepted=accepted,
        max_age=file.max_age,
        headline=file.headline,
        home=path.parent,
        document=document,
        summary_quotes=file.summary_quotes,
        ranks=file.compare == "all",
        baseline_samples=0 if samples else file.samples.baseline or 0,
        judges=judges_of(document, file, path.parent),
    )
    _check_whole(document, file, eval)
    return eval


def as_eval(given: Eval | str | Path) -> Eval:
    return given if isinstance(given, Eval) else load_eval(given)
