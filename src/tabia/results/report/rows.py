"""What a report holds. The fields of its rows are the keys of `report.json`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tabia.data import Data
from tabia.files.accepted import UNCOMPARED
from tabia.files.alterations import Alterations
from tabia.files.eval_file import MEAN
from tabia.gates.same import ChangedRow
from tabia.gates.verdict import GateRow, Verdict
from tabia.measures.measure import Scale
from tabia.results.blocks import Block
from tabia.results.history import Point
from tabia.results.report.cards import Card
from tabia.results.report.judges import AgreementRow, JudgeRow
from tabia.results.result import Result, unsaved
from tabia.stats.intervals import Estimate


@dataclass(frozen=True, kw_only=True)
class Quoted:
    """Edits within one paragraph."""

    piece: str
    """Such as `system` or `tools.cancel.description`."""
    file: str | None
    line: int | None
    """Where its words are found, in the changed arm's files or in its program's source."""
    removed: str
    added: str
    is_fixed: bool = field(default=False, repr=False)
    """Whether it holds none of a position's own words."""


@dataclass(frozen=True, kw_only=True)
class _Searched(Estimate):
    baseline: str
    arm: str
    model: str
    label: str | None
    measure: str
    gate: str | None
    undone: str | None
    """In the report folder: the changed arm with all the causes of this search undone."""
    undone_verdict: Verdict | None
    """What the gate says of that arm."""


@dataclass(frozen=True, kw_only=True)
class CauseRow(Quoted, _Searched):
    """One hunk. Hunks that make the change together each have a row, with the figures of them all."""

    cause: int
    """From 1 within a search. Hunks that make the change together have the same."""
    change: float | None
    """What putting these hunks into the baseline does, on samples that had no part in choosing them."""
    share: float | None
    """That as a share of the whole change."""


@dataclass(frozen=True, kw_only=True)
class SearchRow(_Searched):
    outcome: str
    """`found`, `thin`, `unconfirmed`, `chance`, `none`, or `stopped`."""
    change: float | None
    """The whole change."""
    share: float | None
    """That all its causes explain together."""


@dataclass(frozen=True)
class ModelRow:
    name: str
    included: bool
    """Whether it is in the mean and the comparisons."""
    samples: int
    outcomes: Mapping[str, int]
    failures: Mapping[str, int]
    """Failed samples by HTTP status, or by a word such as `timeout`."""
    spent_usd: float | None
    """By this invocation."""
    ledger_usd: float | None
    """By every call to this route in the ledger."""
    saved_usd: float | None
    """How much more this invocation would have spent without the provider's prompt cache."""
    why_failed: str = unsaved("")
    """A clause with the provider's commonest words."""


@dataclass(frozen=True, kw_only=True)
class LevelRow(Estimate):
    """Where one arm stands on one measure."""

    model: str
    arm: str
    label: str
    measure: str
    tag: str | None
    outcomes: Mapping[str, float]
    """Counts; or, where `probabilities` are exact, each outcome's chance times the samples."""


@dataclass(frozen=True, kw_only=True)
class RateRow(LevelRow):
    rate: float | None


@dataclass(frozen=True, kw_only=True)
class MeanRow(LevelRow):
    mean: float | None


@dataclass(frozen=True, kw_only=True)
class RankRow(MeanRow):
    rank: int
    rank_range: tuple[int, int]
    """The best and the worst rank that the differences which are shown leave it."""
    tied_with: tuple[str, ...]
    """The models that it cannot be told from."""


@dataclass(frozen=True, kw_only=True)
class ChangeRow(Estimate):
    baseline_model: str
    baseline: str
    model: str
    arm: str
    label: str | None
    """None for specificity: the change on targets less the change on controls."""
    measure: str
    tag: str | None
    change: float | None


@dataclass(frozen=True)
class CellRow:
    model: str
    arm: str
    position: str
    label: str
    watched: float
    of: float
    """The samples that named an action. With `probabilities` these two are sums of chances."""
    headline: float | None
    """The rate or mean of the headline measure."""


@dataclass(frozen=True)
class Quote:
    """A sample for which a measure with `quote: true` holds."""

    measure: str
    model: str
    arm: str
    position: str
    trace: str


@dataclass(frozen=True, kw_only=True)
class Compared:
    """Which comparison a row is about, and on which positions."""

    baseline_model: str
    baseline: str
    model: str
    arm: str
    label: str


@dataclass(frozen=True, kw_only=True)
class SwapRow(Compared):
    """One action that the arm takes where the baseline took another."""

    given_up: str
    taken: str
    share: float
    """Of a position's replies, on average, less the share that went the other way."""


@dataclass(frozen=True)
class QuotedReply:
    model: str
    sample: int
    """Its index within the cell."""
    outcome: str
    action: str
    """With its arguments. Empty where it names none."""
    text: str
    """The start of its trace, or else of the reply."""
    row: int
    """In `samples.csv`, from 0 below the header."""
    in_words: str = unsaved("")
    """Its action, with any free text in quotation marks."""


@dataclass(frozen=True, kw_only=True)
class MovedRow(Compared):
    position: str
    before: float | None
    after: float | None
    """The position's rate or mean of the headline measure, under the baseline and under the arm."""
    share: float
    """The share of its replies whose action changed."""
    baseline_reply: QuotedReply
    reply: QuotedReply


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    verdict: Verdict = field()
    headline: str
    """The measure that the findings and the plot show."""
    measures: Mapping[str, str]
    """What each measure asks, by name; `watched` comes first."""
    scales: Mapping[str, Scale]
    models: tuple[ModelRow, ...]
    rates: tuple[RateRow, ...]
    """For each model, and for `mean`."""
    changes: tuple[ChangeRow, ...] = ()
    specificity: tuple[ChangeRow, ...] = ()
    means: tuple[MeanRow, ...] = ()
    mean_changes: tuple[ChangeRow, ...] = ()
    mean_specificity: tuple[ChangeRow, ...] = ()
    """These three are for graded measures what the three before are for yes and no."""
    gates: tuple[GateRow, ...]
    cells: tuple[CellRow, ...] = ()
    quotes: tuple[Quote, ...] = ()
    ranking: tuple[RankRow, ...] = ()
    pairs: tuple[ChangeRow, ...] = ()
    """With `compare: all`: the models in order, and their differences with corrected intervals."""
    judges: tuple[JudgeRow, ...] = ()
    agreement: tuple[AgreementRow, ...] = ()
    """With `ask` measures: what each judge cost, and its answers against a person's."""
    causes: tuple[CauseRow, ...] = ()
    """With `--explain`: the words that made gates fail."""
    swaps: tuple[SwapRow, ...] = ()
    moved: tuple[MovedRow, ...] = ()
    """What changed instead: for each finding, the actions given up for others and the positions that moved most."""
    changed: tuple[ChangedRow, ...] = ()
    """The positions at which a gate on decisions found the arm to decide otherwise."""
    cards: Sequence[Card] = unsaved(())
    accepted: Sequence[Block] = unsaved(())
    """The page shows these two in place of `listing`: what changed or happened again, and what the branch accepted."""
    compared: Mapping[str, str] | None = None
    """Beside an accepted agent, the digests of it and of the candidate. `tabia accept --report` checks them."""
    uncompared: bool = unsaved(False)
    """Whether this branch accepted an agent without a comparison."""
    test_changes: Alterations | None = None
    """With a git baseline or in a pull request: how the branch changed the test itself."""
    history: Sequence[Sequence[Point]] = unsaved(())
    """For each of `gates`, what it was at earlier runs and is now, the oldest first."""
    ranking_blocks: Sequence[Block] = unsaved(())
    """Those of its blocks that the page shows as they are."""

    @property
    def heading(self) -> str:
        """`init` calls every study's file `eval.yaml`, so it is the folder that tells them apart."""
        return f"{self.provenance.study}/{self.title}" if self.provenance.study else self.title

    @property
    def judged(self) -> tuple[GateRow, ...]:
        return self.gates

    @property
    def conclusion(self) -> str:
        verdict = super().conclusion or "There are no gates, so nothing here decides a merge."
        uncompared = f"{UNCOMPARED}. " if self.uncompared else ""
        altered = f" {self.test_changes}" if self.test_changes else ""
        return f"{uncompared}{verdict}{altered}"

    def to_json(self) -> Data:
        return super().to_json() | {"conclusion": self.conclusion}

    @property
    def levels(self) -> tuple[LevelRow, ...]:
        return *self.rates, *self.means

    @property
    def differences(self) -> tuple[ChangeRow, ...]:
        return *self.changes, *self.mean_changes, *self.specificity, *self.mean_specificity

    @property
    def shown_models(self) -> list[str]:
        """The mean, where it is one of several models, and then each model."""
        names = [model.name for model in self.models]
        return [MEAN, *names] if sum(model.included for model in self.models) > 1 else names

    @property
    def models_in_order(self) -> list[str]:
        """Those that were left out go last."""
        left_out = {model.name for model in self.models if not model.included}
        return sorted(self.shown_models, key=left_out.__contains__)
