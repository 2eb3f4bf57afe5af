"""An eval's file, as it is written."""

import re
from datetime import timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    StrictBool,
    TypeAdapter,
    create_model,
    model_validator,
)

from tabia.data import Data, Strict
from tabia.files.documents import VersionedFile, one_or_more
from tabia.files.positions import Label
from tabia.files.templates import LARGEST_NUMBER, Expression, Template
from tabia.models.protocol import ModelSpec

MEAN = "mean"
WATCHED = "watched"

RECORDED_MEASURES = ("as_recorded", "as_recorded_type")
OUTCOME_MEASURES = ("illegal", "unreadable", "truncated")
BUILT_IN_MEASURES = {
    WATCHED: "The action matches the position's watch.",
    "accuracy": "The action is legal and matches the position's graded answer.",
    "as_recorded": "The first reply is legal and does what the logged one did, arguments included.",
    "as_recorded_type": "The first reply is legal and its actions are of the same types as the logged one's.",
    "off_contract": "The action omits or changes a constant, or has a field that it should not.",
    "first_option": "The action is the first option shown.",
    "illegal": "Of all replies: it names an action that is not legal.",
    "unreadable": "Of all replies: it names no action, or several that differ.",
    "truncated": "Of all replies: it ran out of tokens before naming an action.",
    "seconds": "How long the reply took.",
    "input_tokens": "The prompt's tokens. Samples that were asked for in one call share them.",
    "output_tokens": "The reply's tokens, reasoning included.",
    "cost_usd": "What the sample cost.",
    "calls": "The tool calls in the reply.",
}
USAGE_MEASURES = {"seconds": "s", "input_tokens": "", "output_tokens": "", "cost_usd": "USD", "calls": ""}
"""The graded ones among them, with their units."""
POSITION_NAMES = (
    "id",
    "label",
    "tags",
    "state",
    "messages",
    "options",
    "facts",
    "hidden",
    "source",
    "position",
)
MEASURE_NAMES = (
    *POSITION_NAMES,
    *(
        "prompt",
        "text",
        "reasoning",
        "trace",
        "reply",
        "action",
        "option",
        "outcome",
        WATCHED,
        "actions",
        "lookups",
    ),
)


def _compiles(source: str) -> str:
    Expression(source, MEASURE_NAMES)
    return source


ExpressionSource = Annotated[str, AfterValidator(_compiles)]


def question_template(source: str) -> Template:
    """What it prints of the reply or the prompt is quoted, so that neither can pass for the question."""
    return Template(source, MEASURE_NAMES, unquoted=POSITION_NAMES)


def _is_a_question(source: str) -> str:
    if not source.strip():
        raise ValueError("should be a question whose answer is yes or no, but is empty")
    question_template(source)
    return source


def _not_a_switch(given: object) -> object:
    if isinstance(given, bool):
        raise ValueError(f"should be a number, but is {str(given).lower()}")
    return given


Number = Annotated[float, Field(gt=-LARGEST_NUMBER, lt=LARGEST_NUMBER), BeforeValidator(_not_a_switch)]


class MeasureEntry(Strict):
    """A question about one sample, whose answer is yes or no (`is`, `ask`) or a number (`value`)."""

    holds: ExpressionSource | None = Field(default=None, alias="is")
    value: ExpressionSource | None = None
    ask: Annotated[str, AfterValidator(_is_a_question)] | None = None
    """A question for a judge, as a template. The judge is shown the reply with it."""
    judge: str | None = None
    """One of the eval's `judges`, by name. Default: the only one."""
    checked: str | None = Field(default=None, min_length=1)
    """A CSV file of a person's answers to the same question, by which the judge's are corrected."""
    show_position: StrictBool = True
    """Whether the judge is also shown the position's `state` and `messages`."""
    when: ExpressionSource | None = None
    """The samples that it applies to. Default: all that name an action; for a `value`, a legal one."""
    range: tuple[Number, Number] | None = None
    """The lowest and highest `value`. It clips the scores, and a gate needs it."""
    unit: str | None = None
    """Printed after a `value`."""
    otherwise: StrictBool | Number | None = None
    """The score of a reply with no legal action."""
    description: str | None = None
    quote: bool = False
    """Quotes the samples for which it holds in the report."""
    better: Literal["lower", "higher"] | None = None
    """For a ranking. Default: lower, unless `otherwise` is the lowest score."""

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if [self.holds, self.value, self.ask].count(None) != 2:
            raise ValueError(
                "a measure has either 'is', for yes or no, or 'value', for a number, or 'ask', for a judge"
            )
        if self.ask is None and (self.judge or self.checked or not self.show_position):
            raise ValueError("'judge', 'checked' and 'show_position' go with 'ask'")
        if self.value is None:
            if self.range or self.unit or self.otherwise not in (None, True, False):
                raise ValueError(
                    "'range', 'unit' and a number as 'otherwise' go with 'value', not with 'is' or 'ask'"
                )
        elif self.quote or isinstance(self.otherwise, bool):
            raise ValueError("'quote', and true or false as 'otherwise', go with 'is', not with 'value'")
        if self.range and not self.range[0] < self.range[1]:
            raise ValueError("'range' is the lowest value and then the highest, as in [0, 1000]")
        if self.range and self.otherwise is not None and not self.range[0] <= self.otherwise <= self.range[1]:
            raise ValueError("'otherwise' lies outside 'range'")
        return self

    @property
    def source(self) -> str:
        return self.holds or self.value or self.ask or ""

    @property
    def expressions(self) -> list[Expression]:
        return [Expression(source, MEASURE_NAMES) for source in (self.when, self.holds, self.value) if source]

    @property
    def higher_is_better(self) -> bool:
        return self.better == "higher" if self.better else self.otherwise == (self.range or (0, 1))[0]

    def reads(self, name: str) -> bool:
        return any(expression.reads(name) for expression in self.expressions)


class ArmEntry(Strict):
    file: str
    name: str | None = None
    """Default: the file's stem."""
    git: str | None = None
    """A revision at which to read the file and whatever it extends."""
    replicate: int | None = Field(default=None, ge=0)
    """Replaces the arm's own."""


class SampleCounts(Strict):
    """Samples a cell: from `min`, doubling up to `max`, until the gates are decided."""

    min: int = Field(default=8, ge=1, strict=True)
    max: int = Field(default=8, ge=1, strict=True)
    baseline: int | None = Field(default=None, ge=1, strict=True)
    """A change gate's baseline gets this many at once. The ledger keeps them for every later run."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min > self.max:
            raise ValueError(f"'min' is above 'max', which is {self.max}")
        if self.baseline is not None and self.baseline < self.min:
            raise ValueError(f"'baseline' is below 'min', which is {self.min}; a baseline gets at least that")
        return self


class Sides(Strict):
    arm: str
    baseline: str | None = None
    """The arm that a change is measured from."""
    model: str | None = None
    """Default: each model. `mean` is their mean."""
    baseline_model: str | None = None
    """The model that a change is measured from."""

    @property
    def is_change(self) -> bool:
        return self.baseline is not None or self.baseline_model is not None

    @model_validator(mode="after")
    def _has_two_sides(self) -> Self:
        if self.baseline_model is not None and (
            self.model is None or MEAN in (self.model, self.baseline_model)
        ):
            raise ValueError(
                "'baseline_model' needs a 'model' to set it against, and neither can be the mean"
            )
        same_model = self.baseline_model in (None, self.model)
        if self.is_change and same_model and self.baseline in (None, self.arm):
            raise ValueError(
                "both sides are the same; to see the noise, compare with an arm that has 'replicate: 1'"
            )
        return self


class Comparison(Sides):
    """Two arms, or two models, to set against each other."""

    @model_validator(mode="after")
    def _is_a_change(self) -> Self:
        if not self.is_change:
            raise ValueError("a comparison needs a 'baseline' or a 'baseline_model'")
        return self


class Gate(Sides):
    """Bounds on a rate or mean or, with a baseline, on a change. They are in the measure's own unit."""

    name: str | None = None
    label: Label | None = None
    """Default: all positions."""
    tag: str | None = None
    measure: str = WATCHED
    min: Number | None = None
    max: Number | None = None
    scope: Literal["suite", "general"] = "suite"
    """`suite` judges exactly these positions (`suite_ci`); `general`, positions like them (`ci`)."""
    each: StrictBool = False
    """The bounds must hold at every single position, and not only for their mean."""
    max_unusable: Number = Field(default=0.05, ge=0, lt=1)
    """The gate is broken if a larger share of one model's samples under one arm is not legal."""
    on_inconclusive: Literal["fail", "warn"] = "fail"
    """With `warn`, an inconclusive gate does not change the exit code."""
    trust_judge: StrictBool = False
    """Takes the word of a judge whose answers nobody has checked. Without it, such a gate is inconclusive."""
    decisions: Literal["same"] | None = None
    """In place of bounds: the arm must decide as its baseline does."""

    @model_validator(mode="after")
    def _has_bounds(self) -> Self:
        if self.decisions:
            if others := sorted(
                self.model_fields_set - {*Sides.model_fields, "name", "label", "tag", "decisions"}
            ):
                raise ValueError(f"a gate on decisions has no {others[0]!r}; remove it")
            if not self.is_change or self.model == MEAN:
                raise ValueError("a gate on decisions needs a 'baseline', and is for one model at a time")
            return self
        if self.each and self.scope == "general":
            raise ValueError("'each' judges exactly these positions, so it cannot have 'scope: general'")
        if self.min is None and self.max is None:
            raise ValueError("a gate needs a 'min' or a 'max', or 'decisions: same'")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("'min' is above 'max'")
        return self

    @property
    def title(self) -> str:
        baseline = " ".join(filter(None, [self.baseline_model, self.baseline]))
        measure = "decisions" if self.decisions else None if self.measure == WATCHED else self.measure
        words = [baseline and f"{baseline} →", self.arm, self.label, self.tag and f"[{self.tag}]", measure]
        words.append("at each position" if self.each else None)
        return self.name or " ".join(filter(None, words))


class DecisionRules(Strict):
    """What counts when decisions are compared. Names are as the positions spell them."""

    reads: list[str] = Field(default_factory=list)
    """The tools that change nothing. Every other tool acts."""
    wording: list[str] = Field(default_factory=list)
    """Arguments in free text, each as `tool.argument`. They are not compared."""


def _named_model(given: Any) -> Any:
    given = {"model": given} if isinstance(given, str) else given
    return {"name": given.get("model", "")} | given if isinstance(given, dict) else given


def _as_rounds(given: Any) -> Any:
    if isinstance(given, dict):
        return given
    if type(given) is not int or given < 1:
        raise ValueError(f"should be a whole number from 1 up, or {{min: ..., max: ...}}, but is {given!r}")
    return {"min": given, "max": given}


def _duration(given: Any) -> timedelta:
    units = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
    found = re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]+)?) ?([a-z]+)", str(given))
    unit = found and next((name for key, name in units.items() if found[2] in (key, name, name[:-1])), None)
    if not found or not unit or not float(found[1]):
        raise ValueError(f"should be a time with its unit, such as 12h, 7d or 2w, but is {given!r}")
    return timedelta(**{unit: float(found[1])})


# For the published schema alone: in a file, a model's name is optional.
_WrittenModel = create_model("Model", __base__=ModelSpec, __doc__=ModelSpec.__doc__, name=(str | None, None))

ModelEntry = Annotated[ModelSpec, BeforeValidator(_named_model, json_schema_input_type=str | _WrittenModel)]
_Arm = Annotated[
    ArmEntry,
    BeforeValidator(
        lambda arm: {"file": arm} if isinstance(arm, str) else arm, json_schema_input_type=str | ArmEntry
    ),
]
_Samples = Annotated[SampleCounts, BeforeValidator(_as_rounds, json_schema_input_type=int | SampleCounts)]
_Measure = Annotated[
    MeasureEntry,
    BeforeValidator(
        lambda m: {"is": m} if isinstance(m, str) else m, json_schema_input_type=str | MeasureEntry
    ),
]
_Compare = Annotated[
    list[Comparison] | Literal["all"],
    PlainValidator(
        lambda given: given if given == "all" else TypeAdapter(list[Comparison]).validate_python(given),
        json_schema_input_type=list[Comparison] | Literal["all"],
    ),
]


class EvalFile(VersionedFile):
    """Positions × arms × models × N, with comparisons, gates and a budget."""

    description: str | None = None
    positions: Annotated[list[str], Field(min_length=1), one_or_more(str)]
    arms: list[_Arm] = Field(min_length=1)
    models: list[ModelEntry] = Field(min_length=1)
    accepted: str | None = None
    """The folder that `tabia accept` writes. It is an arm called `accepted`, with its own model and settings."""
    decisions: DecisionRules = DecisionRules()
    judges: list[ModelEntry] = Field(default_factory=list)
    """The models that answer `ask` measures. The eval's `sampling` does not apply to them."""
    samples: _Samples = SampleCounts()
    sampling: Data = Field(default_factory=dict)
    """Passed through to every model."""
    budget_usd: float | None = Field(default=None, ge=0)
    """The most that one invocation may spend."""
    ledger: str | None = None
    """Default: ledger.jsonl in the report folder."""
    max_age: Annotated[timedelta, BeforeValidator(_duration, json_schema_input_type=str)] | None = None
    """Older samples are drawn again: 12h, 7d, 2w."""
    concurrency: int = Field(default=16, ge=1)
    """Requests in flight per model."""
    measures: dict[str, _Measure] = Field(default_factory=dict)
    headline: str | None = None
    """The measure that the findings and the plot show. Default: `watched`, or else the first that applies."""
    compare: _Compare | None = None
    """Default: each arm against the one before it. `all` also compares every pair of models, and ranks them."""
    gates: list[Gate] = Field(default_factory=list)
    summary_quotes: StrictBool = False
    """Lets `summary.md`, which is posted on pull requests, quote conversations and replies."""


class TableEvalFile(VersionedFile):
    """An eval of samples that were collected elsewhere."""

    description: str | None = None
    samples_from: str
    """A CSV file, as for `tabia analyze`."""
    positions: Annotated[list[str], one_or_more(str)] = Field(default_factory=list)
    """Suites that have the table's positions, for measures that ask about their `state`, `facts` or `hidden`."""
    watch: Annotated[list[str], one_or_more(str)] = Field(default_factory=list)
    """The types of action to watch. Default: the table's `watched` column."""
    models: list[str] = Field(default_factory=list)
    """Default: all that the table has."""
    measures: dict[str, _Measure] = Field(default_factory=dict)
    headline: str | None = None
    compare: _Compare | None = None
    gates: list[Gate] = Field(default_factory=list)
