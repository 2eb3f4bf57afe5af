"""A study: an eval with its ledger, which samples cells and gives their scores. Every command that samples asks one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product
from typing import Any, Self

from tabia.checks import diagnose
from tabia.diagnostic import Diagnostic, sentences, warning
from tabia.errors import TabiaError
from tabia.files.arms import Arm
from tabia.files.evals import Eval
from tabia.measures.judge import Judging
from tabia.measures.sample import Made, Sample
from tabia.measures.samples import Packed, Samples
from tabia.measures.scorer import Scorer
from tabia.sampling.cells import Cell, Draw, cells
from tabia.sampling.cost import Forecast, forecast
from tabia.sampling.ledger import Ledger
from tabia.sampling.session import Session
from tabia.study.rounds import Decided, Rounds

Wanted = Mapping[Cell, int]
"""The first so many samples of each cell."""


class Study:
    """While it is entered, the arms' commands run, the ledger is locked, and one budget covers all that it draws.

        with Study(eval, ledger) as study:
            verdicts = study.decide().gates

    One that is `offline` takes no lock and draws nothing: a sample that the ledger lacks has failed.
    """

    def __init__(
        self,
        eval: Eval,
        ledger: Ledger,
        *,
        ray: str | None = None,
        progress: bool = False,
        offline: bool = False,
        deciding: bool = False,
    ) -> None:
        self._deciding = deciding or bool(eval.decision_gates)
        self.eval, self.ledger, self.scorer = eval, ledger, Scorer(eval, ledger)
        self.session = Session(
            ledger,
            eval.arms,
            budget_usd=eval.budget_usd,
            concurrency=eval.concurrency,
            ray=ray,
            progress=progress,
            offline=offline,
        )
        self._cells: dict[tuple[str, Arm, str], Cell] = {}
        self._scored: dict[Cell, dict[int, Packed]] = defaultdict(dict)
        self._made: dict[Cell, dict[int, Made]] = defaultdict(dict)
        self._judged: dict[Cell, set[Judging]] = defaultdict(set)

    def __enter__(self) -> Self:
        self.session.__enter__()
        return self

    def __exit__(self, *error: Any) -> None:
        self.session.__exit__(*error)

    def check(self) -> list[Diagnostic]:
        """All that can be found with no sample. An error is raised, and warnings are told before the first call."""
        found = diagnose(self.eval)
        if errors := sentences(found, "error"):
            raise TabiaError("\n".join(errors))
        self.session.progress.preface = [f"Warning: {sentence}" for sentence in sentences(found, "warning")]
        return found

    def warnings(self, *, with_forecast: bool = True) -> list[Diagnostic]:
        """Of its calls and its ledger."""
        return [warning("sampling", told) for told in self.session.warnings(with_forecast=with_forecast)]

    def cells(self, scope: Eval | None = None) -> list[Cell]:
        """`scope` is its eval with other arms, or with some of the rest."""
        every = cells(scope or self.eval)
        return [self._cells.setdefault((one.model.name, one.arm, one.position.id), one) for one in every]

    def decide(self, scope: Eval | None = None, measure: str | None = None) -> Decided:
        """Samples in rounds until the gates are decided."""
        scope = scope or self.eval
        sample = partial(self.sample, measure=measure)
        return Rounds(scope, self.cells(scope), self.ledger, sample, self.made).decide()

    def sample(self, wanted: Wanted, measure: str | None = None) -> Samples:
        """Draws what the ledger lacks. With a `measure`, no other measure's judge is asked."""
        judges, waiting = self._judges(measure), []
        for cell, count in wanted.items():
            if not self._judged[cell].issuperset(judges):  # its scores lack this judge's answers
                self._judged[cell].update(judges)
                self._scored[cell].clear()
            unscored = [index for index in range(count) if index not in self._scored[cell]]
            for sample in self._read(cell, unscored):
                if self.session.offline or not (sample.lacks or judges):
                    self._score(sample)
                else:
                    waiting.append(sample)
        for sample in self._draw(_in_turn(waiting), judges):
            self._score(sample)
        return self.scores(wanted)

    def scores(self, wanted: Wanted) -> Samples:
        """Of samples that it has been asked for."""
        return self.scorer.table(
            [self._scored[cell][n] for cell, count in wanted.items() for n in range(count)]
        )

    def made(self, cell: Cell, count: int) -> list[Made]:
        """What a cell's first samples decided, in a study that is `deciding` or has a gate on decisions."""
        return [self._made[cell][index] for index in range(count)]

    def draws(self, wanted: Wanted, measure: str | None = None) -> list[Draw]:
        """Each sample's last step so far, and then its judges' calls. One that is still to come is supposed."""
        samples = _in_turn([one for cell, count in wanted.items() for one in self._read(cell, range(count))])
        judged = (
            judge.supposed_draw(sample) if sample.lacks else judge.draw(sample)
            for sample, judge in product(samples, self._judges(measure))
        )
        return [*(sample.steps[-1].draw for sample in samples), *filter(None, judged)]

    def forecast(self, wanted: Wanted, measure: str | None = None) -> list[Forecast]:
        """What `sample` would cost, for each model."""
        return list(forecast(self.draws(wanted, measure), self.ledger).values())

    def _judges(self, measure: str | None) -> list[Judging]:
        return [judge for name, judge in self.scorer.judges.items() if measure in (None, name)]

    def _read(self, cell: Cell, indices: Sequence[int]) -> Iterator[Sample]:
        return (Sample.read(cell, index, self.ledger) for index in indices)

    def _score(self, sample: Sample) -> None:
        self._scored[sample.cell][sample.index] = self.scorer.score(sample)
        if self._deciding:
            self._made[sample.cell][sample.index] = sample.made

    def _draw(self, samples: list[Sample], judges: Sequence[Judging]) -> Iterator[Sample]:
        """The same samples, drawn to their ends and judged."""
        looking_up: dict[str, list[int]] = defaultdict(list)

        def next_steps(places: Sequence[int]) -> Iterator[Draw]:
            for at in places:
                if draw := samples[at].lacks:
                    looking_up[draw.key] += [at] if draw.lookups else []
                    yield draw

        def follow(answered: Draw) -> Iterator[Draw]:
            for at in (places := looking_up.pop(answered.key, [])):
                samples[at] = samples[at].resumed(self.ledger)
            return next_steps(places)

        for judge in judges:  # one that has no key or no budget is refused before the samples are paid for
            supposed = (judge.supposed_draw(sample, 1) for sample in samples if sample.lacks)
            self.session.check(islice(filter(None, supposed), 1))
        self.session.sample(next_steps(range(len(samples))), follow)
        drawn = (sample.resumed(self.ledger) for sample in samples)
        if not judges:
            return drawn
        samples = list(drawn)
        self.session.sample(filter(None, (judge.draw(sample) for sample in samples for judge in judges)))
        return iter(samples)


def _in_turn(samples: Sequence[Sample]) -> list[Sample]:
    """Every cell's first sample, then every cell's second: a provider that degrades harms all arms alike."""
    place = {id: number for number, id in enumerate(dict.fromkeys(one.position.id for one in samples))}
    return sorted(samples, key=lambda sample: (sample.index, place[sample.position.id]))
