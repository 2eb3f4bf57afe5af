"""What every command gives back. A result's fields are the keys of its JSON, except those marked as unsaved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import BaseModel

from tabia.data import Data
from tabia.diagnostic import Diagnostic, sentences
from tabia.files.evals import Eval
from tabia.files.git import head_commit
from tabia.gates.verdict import EXIT_CODES, GateRow, Verdict, conclusion, in_order
from tabia.results.blocks import Block
from tabia.stats.intervals import Estimate
from tabia.text import printable

if TYPE_CHECKING:
    import pandas as pd

    from tabia.measures.samples import Samples


def unsaved(default: Any = None) -> Any:
    """A field that is left out of the JSON."""
    return field(default=default, repr=False, compare=False)


@dataclass(frozen=True)
class Provenance:
    time: str = field(compare=False)
    """When the result was made: ISO 8601, UTC."""
    version: str
    """Tabia's."""
    commit: str | None
    """What was checked out where the eval lies, or else in the working folder."""
    suite: str | None
    """A digest of the positions and of how they are graded."""
    study: str = unsaved("")
    """The name of its folder, for an agent's study."""

    @classmethod
    def now(cls, folder: Path = Path(), suite: str | None = None) -> Self:
        return cls(
            datetime.now(UTC).isoformat(timespec="seconds"), version("tabia"), head_commit(folder), suite
        )

    @classmethod
    def of(cls, eval: Eval) -> Self:
        made = cls.now(eval.home, eval.suite.digest)
        return replace(made, study=eval.home.resolve().name) if eval.accepted else made

    def __str__(self) -> str:
        sources = {"at commit": self.commit, "on suite": self.suite}
        known = "".join(f", {words} {name[:12]}" for words, name in sources.items() if name)
        return f"Made by Tabia {self.version} at {self.time}{known}."


@dataclass(frozen=True, kw_only=True)
class Result:
    template: ClassVar[str] = "result.html"
    """Its page, unless that leads to samples."""

    kind: str
    """The command that makes it. `report` makes a `run`."""
    title: str
    verdict: Verdict | None = None
    """None from a command that judges nothing and cannot break off."""
    provenance: Provenance
    findings: tuple[Any, ...] = ()
    """In a report, the result in plain words, a sentence each."""
    warnings: tuple[str, ...] = field(init=False)
    diagnostics: tuple[Diagnostic, ...] = ()
    """All that the checks found. `warnings` has those that are warnings, in sentences."""

    faults: tuple[str, ...] = unsaved(())
    """What broke it, whatever its gates say."""
    calls: int = unsaved(0)
    """Made by this invocation, retries included."""
    spent_usd: float = unsaved(0.0)
    saved_usd: float = unsaved(0.0)
    """By this invocation, and how much more it would have spent without prompt caches."""
    blocks: Sequence[Block] = unsaved(())
    """Its tables and plots."""
    listing: Sequence[Block] = unsaved(())
    """The decisions that changed or were accepted. They follow the verdict at once."""
    afterword: Sequence[Block] = unsaved(())
    """What to do about them, and what was not tested."""
    explanation: Sequence[Block] = unsaved(())
    """Why its gates failed, or how to find out. It is shown right after them."""
    instead: Sequence[Sequence[Block]] = unsaved(())
    """For each comparison, a sentence on the actions given up for others, then the positions that moved most."""
    summary_quotes: bool = unsaved(False)
    """Whether its summary keeps what is quoted from conversations and replies."""
    scored: "Samples | None" = unsaved()
    folder: Path | None = unsaved()
    """Where it was written."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "warnings", tuple(sentences(self.diagnostics, "warning")))

    @property
    def heading(self) -> str:
        """Its title, as a person is shown it."""
        return self.title

    @property
    def judged(self) -> Sequence[GateRow]:
        """The gates that the verdict rests on."""
        return ()

    @property
    def blocking_gates(self) -> list[GateRow]:
        """Those that stand in the way of a merge: the failed, the broken, then the inconclusive."""
        return [gate for gate in in_order(self.judged) if gate.blocks]

    @property
    def other_gates(self) -> list[GateRow]:
        """Those that only warn, then those that pass."""
        return [gate for gate in in_order(self.judged) if not gate.blocks]

    @property
    def conclusion(self) -> str:
        """The verdict and its reason in one sentence. Empty where there is no gate and nothing broke."""
        return conclusion(self.judged, self.faults)

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict or "pass"]

    @property
    def page(self) -> Path | None:
        return self.folder and self.folder / "report.html"

    @cached_property
    def samples(self) -> "pd.DataFrame":
        """The rows and columns of `samples.csv`. All their words are read into memory."""
        if self.scored is None:
            raise AttributeError(f"the result of {self.kind} has no samples")
        return self.scored.frame()

    def to_json(self) -> Data:
        return {"format": 1, **plain(self, text=str)}


def plain(value: Any, text: Callable[[str], str] = printable) -> Any:
    """As JSON data, without the unsaved fields, in which every string has been made fit by `text`."""
    if isinstance(value, str):
        return text(value)
    if isinstance(value, list | tuple):
        return [plain(item, text) for item in value]
    if isinstance(value, Mapping):
        return {plain(key, text): plain(item, text) for key, item in value.items()}
    if isinstance(value, BaseModel):
        return plain(value.model_dump(), text)
    if is_dataclass(value):
        names = [one.name for one in fields(value) if one.repr]
        if isinstance(value, Estimate):
            # A row names its value for what it is, such as `rate`, and says first what it is about.
            names = [*names[len(fields(Estimate)) :], *names[1 : len(fields(Estimate))]]
        return {name: plain(getattr(value, name), text) for name in names}
    return value
