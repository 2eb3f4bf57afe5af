"""What each gate was at earlier runs: a small file beside the ledger, with a line for each gate and run."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from tabia.gates.verdict import GateRow, Verdict
from tabia.measures.tally import Side, Tally
from tabia.results.result import Provenance
from tabia.stats.sums import Interval
from tabia.text import counted, printable

HISTORY = "history.jsonl"
MOST_POINTS = 100
"""For each gate, in a report. The file keeps them all."""


class HistoryLine(BaseModel):
    """One gate at one run."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    eval: str
    gate: str
    model: str
    measure: str
    namesake: int = 0
    """How many gates before it have the same name, model and measure."""
    commit: str | None
    time: str
    suite: str | None
    served_by: tuple[str, ...]
    """The model's versions that answered under the gate's arm."""
    min: float | None
    max: float | None
    value: float | None
    interval: Interval | None
    verdict: Verdict

    @property
    def series(self) -> tuple[object, ...]:
        return self.eval, self.gate, self.model, self.measure, self.namesake

    def repeats(self, other: "HistoryLine") -> bool:
        return self == other.model_copy(update={"time": self.time})


class Point(HistoryLine):
    """A line of the history, as a plot shows it."""

    new_suite: bool
    new_version: bool
    """Whether the suite, and the model's version, are other than at the point before."""
    current: bool
    """Whether it is this run's. After a rerun of an older commit, that is not the last."""


def lines_of(eval: str, gates: Sequence[GateRow], made: Provenance, tally: Tally) -> list[HistoryLine]:
    lines, seen = [], Counter[tuple[str, str, str]]()
    for gate in gates:
        rows = tally.rows(Side(tally.members(gate.model), gate.arm, gate.label, gate.tag))
        about = {name: getattr(gate, name) for name in ("min", "max", "value", "interval", "verdict")}
        names = {"eval": eval, "gate": gate.name, "model": gate.model, "measure": gate.measure}
        lines.append(
            HistoryLine(
                **about,
                **{key: printable(name) for key, name in names.items()},
                namesake=seen[gate.name, gate.model, gate.measure],
                commit=made.commit,
                time=made.time,
                suite=made.suite,
                served_by=tuple(sorted(map(printable, set(tally.table["served_by"][rows]) - {""}))),
            )
        )
        seen[gate.name, gate.model, gate.measure] += 1
    return lines


def record(path: Path, now: Sequence[HistoryLine]) -> tuple[list[list[Point]], list[str]]:
    """Adds those of the lines that the file lacks. Gives the points of each one's gate, and any warnings.

    A history that cannot be read or written never costs a run its report.
    """
    series: dict[tuple[object, ...], list[HistoryLine]] = {line.series: [] for line in now}
    damaged, warnings = [], []
    try:
        held = path.read_bytes() if path.exists() else b""
        for number, text in enumerate(held.removeprefix(BOM_UTF8).splitlines(), 1):
            try:
                line = HistoryLine.model_validate_json(text)
                series.get(line.series, []).append(line)
            except ValidationError:
                if text.strip():
                    damaged.append(number)
        if new := [line for line in now if not any(map(line.repeats, series[line.series]))]:
            torn = b"\n" if held and not held.endswith(b"\n") else b""
            with path.open("ab", buffering=0) as file:  # one write, so that two runs' lines do not mix
                file.write(torn + b"".join(line.model_dump_json().encode() + b"\n" for line in new))
    except OSError as error:
        warnings.append(f"{path}: cannot keep the gates' history: {error.strerror}")
    if damaged:
        warnings.append(
            f"{path}:{damaged[0]}: left out {counted(len(damaged), 'damaged line')} of the history"
        )
    return [_points(series[line.series], line) for line in now], warnings


def _points(earlier: Sequence[HistoryLine], now: HistoryLine) -> list[Point]:
    lines = earlier if any(map(now.repeats, earlier)) else [*earlier, now]
    points, suite, versions = [], lines[0].suite, lines[0].served_by
    for line in lines:
        points.append(
            Point(
                **dict(line),
                new_suite=line.suite != suite,
                # A run in which nothing answered says nothing of the version.
                new_version=bool(versions and line.served_by) and line.served_by != versions,
                current=line.repeats(now),
            )
        )
        suite, versions = line.suite, line.served_by or versions
    return points[-MOST_POINTS:]
