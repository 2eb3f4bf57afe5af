"""A hunt from end to end: the pool, the calls that its search asks for, the suite and the report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from math import floor, inf, isfinite
from pathlib import Path

import numpy as np
import pandas as pd

from tabia.data import digest
from tabia.diagnostic import warnings
from tabia.errors import TabiaError
from tabia.explain.hunt.outline import Candidate, Hunt, findings, outline
from tabia.explain.hunt.pool import generated, match_controls, suite_file
from tabia.explain.inquiry import about, at_stage, find_measure, folder_of
from tabia.files.arms import Arm
from tabia.files.eval_file import WATCHED
from tabia.files.evals import MAX_SAMPLES, Eval, as_eval
from tabia.files.positions import CONTROL, TARGET, Position, Selection, dump_positions, load_suite
from tabia.games.solution import Engine
from tabia.games.solving import estimate_note, named_engine
from tabia.measures.measure import Gap, Measure
from tabia.measures.samples import Samples
from tabia.measures.tally import MAX_FAILED
from tabia.models.backends import backend_of
from tabia.results.report.figures import MANY_UNUSABLE
from tabia.results.writer import write_result, writing
from tabia.sampling.calls import Call
from tabia.sampling.cells import Cell
from tabia.sampling.cost import worst_lookups_usd, worst_usd
from tabia.sampling.ledger import Ledger
from tabia.spool import Spool
from tabia.stats.intervals import mean, wilson
from tabia.stats.search import HuntSearch, HuntStage, Pick, Threshold
from tabia.stats.sums import Sums
from tabia.study.study import Study
from tabia.text import counted, dollars, listed, quoted

SUITE = "hunted.yaml"
LEAST_CALLS = 500
CALLS_PER_TARGET = 5
"""These two give the allowance where nothing else does."""
ERROR_SHARE = 0.1
"""By default, a graded score is an error if it lies further than this up its range."""


def hunt_eval(
    eval: Eval | str | Path,
    *,
    arm: str | None = None,
    pool: Sequence[str | Path] = (),
    generate: int | None = None,
    probe: str | None = None,
    seed: int = 0,
    calls: int | None = None,
    finds: int | None = None,
    confirm: tuple[int, int] = (5, 16),
    measure: str = WATCHED,
    above: float | None = None,
    out: str | Path | None = None,
    ray: str | None = None,
    progress: bool = False,
    engine: str | None = None,
    nodes: int | None = None,
) -> Hunt:
    """Searches for the targets at which the eval's one model errs, and writes them with a report.

        hunt_eval("evals/liars-dice.yaml", generate=500, calls=2000)

    Args:
        eval: An `Eval`, or its file.
        arm: The arm to hunt under. Default: the eval's last.
        pool: Files of positions to hunt in, in place of the eval's.
        generate: Hunt in this many targets that the game's bots play into.
        probe: Labels the generated positions. Default: that of the eval's.
        seed: For generating, and for the order of the pool.
        calls: The most samples. Default: what the budget buys.
        finds: Confirm only this many of the worst positions.
        confirm: A find errs in at least so many of so many fresh samples.
        measure: The measure that marks an error.
        above: With a graded measure, a score above this is an error. Default: a tenth of the way up its range.
        out: The report folder. Default: `hunt` in the eval's.
        ray: A Ray cluster to sample on, or `local`.
        progress: Whether to show it on standard error.
        engine: The command of a UCI engine, which grades generated chess positions.
        nodes: How far it searches each move.
    """
    eval, threshold = as_eval(eval), Threshold(*confirm)
    hunted = eval.arm(arm) if arm else eval.arms[-1]
    _check(eval, threshold, calls, finds)
    folder = folder_of(eval, out, Hunt.kind)
    eval = _with_pool(eval, pool, generate, probe, named_engine(engine, nodes), seed, folder)
    asked = find_measure(eval, measure)
    above = _error_score(asked, above)
    # The search breaks ties by order. In the order of the file, a small budget would see only its first matches.
    targets = sorted(
        (p for p in eval.suite.positions if p.label == TARGET), key=lambda p: digest([seed, p.identity])
    )
    eval = replace(eval, arms=stage_arms(eval, hunted))
    # It lends nothing: a position of another pool has not left this one, and a fresh sample must be fresh.
    ledger = Ledger(eval.filled_ledger_path(out), eval.max_age)
    search = HuntSearch(len(targets), threshold, finds)
    with Study(eval, ledger, ray=ray, progress=progress) as study:
        hunter, session = Hunter(study, targets, search), study.session
        worst = hunter.worst_usd(measure)
        usual = max(LEAST_CALLS, CALLS_PER_TARGET * len(targets), 2 * threshold.samples)
        scored = hunter.run(measure, above or 0, calls or (MAX_SAMPLES if worst else usual), worst)
    table, against = scored.table, Selection(model=eval.models[0].name, arm=hunted.name)
    found = [targets[i] for i in sorted(search.finds, key=lambda i: -search.errors["confirm"][i])]
    controls = match_controls(found, [p for p in eval.suite.positions if p.label == CONTROL])
    fresh = table.assign(score=scored.values[measure])[table["arm"] == eval.arms[1].name]
    candidates = _candidates(search, targets, fresh, asked, controls)
    overall = mean(
        Sums(np.array([[c.errors for c in candidates]]), np.array([[c.samples for c in candidates]]))
    )
    doubts = []
    if measure in eval.judges:
        doubts.append(
            f"A hunt takes the judge of {measure} at its word, unchecked, so some of these errors may be the judge's."
        )
    if len(targets) < (generate or 0):
        doubts.append(f"The game gave only {counted(len(targets), 'distinct target')}.")
    if estimates := estimate_note(position.solution for position in targets):
        doubts.append(estimates)
    faults, failed = session.faults, table["outcome"] == "failed"
    if failed.mean() > MAX_FAILED:
        faults.append(f"{failed.sum():,} of {counted(len(failed), 'sample')} failed.")
    hunt = Hunt(
        title=f"{eval.name}: where {against.model} errs under {against.arm}",
        **about(study, asked, faults),
        diagnostics=(
            *study.warnings(),
            *warnings("hunt", [*doubts, *_cautions(scored, measure, found, controls)]),
        ),
        above=above,
        scored=scored,
        model=against.model,
        arm=against.arm,
        standard=threshold,
        pool=len(targets),
        screened=int(np.count_nonzero(search.calls["screen"])),
        screening_samples=int(search.calls["screen"].sum()),
        fresh_samples=int(search.calls["confirm"].sum()),
        rate=overall.value,
        suite_ci=overall.suite_ci,
        finds=tuple(candidate for candidate in candidates if candidate.confirmed),
        unconfirmed=tuple(candidate for candidate in candidates if not candidate.confirmed),
        suite=str(folder / SUITE) if found else None,
    )
    if not found and not faults:
        with writing(folder):
            (folder / SUITE).unlink(missing_ok=True)
    files = {SUITE: dump_positions(suite_file(found, controls, against))} if found else {}
    return write_result(
        replace(hunt, findings=tuple(findings(hunt)), blocks=list(outline(hunt))), folder, files=files
    )


def _error_score(measure: Measure, above: float | None) -> float | None:
    """The score above which a sample errs. None for yes and no."""
    limits = measure.scale.range
    if above is not None and not (measure.scale.graded and isfinite(above)):
        raise TabiaError(
            f"--above takes a score of a graded measure, and {above:g} is none of {measure.name}"
        )
    if above is not None or not measure.scale.graded:
        return above
    if limits is None:
        raise TabiaError(f"{measure.name} has no range; say with --above which scores are errors")
    return limits[0] + ERROR_SHARE * (limits[1] - limits[0])


def _check(eval: Eval, threshold: Threshold, calls: int | None, finds: int | None) -> None:
    if len(eval.models) > 1:
        names = ", ".join(model.name for model in eval.models)
        raise TabiaError(f"a hunt is against one model; choose it with --model ({names})")
    if not 1 <= threshold.errors <= threshold.samples:
        raise TabiaError(
            "--confirm takes errors and samples, as in 5/16, with from 1 error to as many as the samples"
        )
    if calls is not None and not threshold.samples < calls <= MAX_SAMPLES:
        raise TabiaError(f"--calls must be from {threshold.samples + 1}, which one find takes, to 5 million")
    if finds is not None and finds < 1:
        raise TabiaError("--finds must be at least 1")


def _with_pool(
    eval: Eval,
    files: Sequence[str | Path],
    generate: int | None,
    probe: str | None,
    engine: Engine | None,
    seed: int,
    folder: Path,
) -> Eval:
    if generate is None and (probe is not None or engine):
        raise TabiaError(
            f"--{'engine' if engine else 'probe'} labels generated positions; give --generate N too"
        )
    if generate is not None and files:
        raise TabiaError("give --pool or --generate, not both")
    suite = load_suite(map(Path, files)) if files else eval.suite
    if generate is not None:
        suite = generated(suite, generate, seed, probe, engine)
    if not any(position.label == TARGET for position in suite.positions):
        raise TabiaError("the pool has no position labelled target, and a hunt looks only at those")
    if suite.selected_against and (folder / SUITE).is_file():
        earlier = {position.identity for position in load_suite([folder / SUITE]).positions}
        if earlier <= {position.identity for position in suite.positions}:
            raise TabiaError(f"{folder / SUITE}: the hunt would overwrite its own pool; give another --out")
    return replace(eval, suite=suite)


def _candidates(
    search: HuntSearch,
    targets: Sequence[Position],
    fresh: pd.DataFrame,
    measure: Measure,
    controls: Mapping[str, Position],
) -> list[Candidate]:
    scores, rows, finds = fresh.groupby("position")["score"].agg(["count", "mean"]), [], set(search.finds)
    for index in search.candidates or []:
        name = targets[index].id
        errors, samples = int(search.errors["confirm"][index]), int(scores["count"].get(name, 0))
        rate = errors / samples if samples else None
        rows.append(
            Candidate(
                position=name,
                confirmed=index in finds,
                errors=errors,
                samples=samples,
                value=rate,
                positions=1,
                rate=rate,
                mean=float(scores["mean"][name]) if samples and measure.scale.graded else None,
                ci=wilson(errors, samples) if samples else None,
                screening_errors=int(search.errors["screen"][index]),
                screening_samples=int(search.calls["screen"][index]),
                control=controls[name].id if name in controls else None,
            )
        )
    return sorted(rows, key=lambda row: (-row.errors, -(row.mean or 0)))


def _cautions(
    scored: Samples, measure: str, found: Sequence[Position], controls: Mapping[str, Position]
) -> Iterator[str]:
    outcomes = scored.table["outcome"]
    if (outcomes != "legal").mean() > MANY_UNUSABLE:
        kinds = listed(
            [f"{count:,} {name}" for name, count in outcomes[outcomes != "legal"].value_counts().items()]
        )
        yield (
            f"Of {counted(len(outcomes), 'sample')}, many name no legal action ({kinds}). "
            "The search takes a sample with no answer for one with no error, so it may have missed positions."
        )
    if faults := [
        note for row, note in scored.notes[measure].items() if scored.gaps[measure][row] == Gap.FAULT
    ]:
        first = quoted(faults[0])
        yield f"The measure {measure} could not be worked out for {counted(len(faults), 'sample')}: {first}."
    if lacking := len(found) - len(controls):
        yield f"The pool has too few controls, so the suite has {counted(lacking, 'find')} without one."


STAGES: tuple[HuntStage, HuntStage] = ("screen", "confirm")

MARGIN = 1.1
"""Calls still to come are taken to cost this many times the mean so far."""


def stage_arms(eval: Eval, arm: Arm) -> tuple[Arm, ...]:
    """The arm as each stage samples it.

    Each has a replicate of its own, so no sample that chose a position is ever used to measure it:
    not by confirmation, not by a later run of the suite, and not by a second hunt among the finds.
    """
    again = [position.identity for position in eval.suite.positions] if eval.suite.selected_against else None
    return tuple(at_stage(arm, "hunt", stage, again) for stage in STAGES)


class Hunter:
    """Its allowance counts samples that the ledger already had, so that a rerun retraces the same hunt."""

    def __init__(self, study: Study, targets: Sequence[Position], search: HuntSearch) -> None:
        """The study has one model, and the two `stage_arms`."""
        self._search, self._study, eval = search, study, study.eval
        self._budget_usd = eval.budget_usd
        spool = Spool()
        self._cells = {
            stage: [Cell(eval.models[0], arm, position, spool) for position in targets]
            for stage, arm in zip(STAGES, eval.arms, strict=True)
        }
        self._samples, self._cost_usd = 0, 0.0

    def worst_usd(self, measure: str) -> float:
        """Of the dearest sample. It renders every position, so a bad template is found before a call is made."""
        dearest: dict[str, float] = defaultdict(float)
        for draw in self._study.draws(dict.fromkeys(self._cells["screen"], 1), measure):
            prices = backend_of(draw.model).prices()
            worst = worst_usd(prices, Call((draw,))) + worst_lookups_usd(prices, draw)
            dearest[draw.model.name] = max(dearest[draw.model.name], worst)
        return sum(dearest.values())

    def run(self, measure: str, above: float, calls: int, worst: float) -> Samples:
        """A sample errs if its score is above that."""
        least = self._search.threshold.samples + 1
        if self._affordable(worst) < least:
            raise TabiaError(
                f"a budget of {dollars(self._budget_usd)} is not sure to cover one find, which takes {least} calls "
                f"of up to {dollars(worst)} each; raise --budget"
            )
        while batch := self._search.next_calls(int(min(calls - self._samples, self._affordable(worst)))):
            if not self._make(batch, measure, above) or self._study.session.out_of_budget:
                break
        made = self._search.calls
        return self._study.scores(
            {
                cell: int(n)
                for stage in STAGES
                for cell, n in zip(self._cells[stage], made[stage], strict=True)
                if n
            }
        )

    def _affordable(self, worst: float) -> float:
        if self._budget_usd is None or worst == 0:
            return inf
        each = min(MARGIN * self._cost_usd / self._samples, worst) if self._cost_usd else worst
        # The spend guard sends the last call only if its worst case fits.
        return floor((self._budget_usd - self._cost_usd - worst) / each) + 1

    def _make(self, batch: Sequence[Pick], measure: str, above: float) -> bool:
        """Whether any call was answered."""
        cells = [self._cells[call.stage][call.position] for call in batch]
        wanted = {cell: call.index + 1 for cell, call in zip(cells, batch, strict=True)}
        scored = self._study.sample(wanted, measure)
        first_rows = dict(zip(wanted, accumulate(wanted.values(), initial=0), strict=False))
        rows = [first_rows[cell] + call.index for cell, call in zip(cells, batch, strict=True)]
        for call, row in zip(batch, rows, strict=True):
            self._search.record(call, bool(scored.values[measure][row] > above))
        self._samples += len(batch)
        self._cost_usd += float(scored.usd[rows].sum())
        return bool((scored.table["outcome"][rows] != "failed").any())
