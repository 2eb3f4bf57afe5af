"""One pass over logged decisions: each is labelled and counted, and a choice of the distinct positions is kept."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from tabia.commands.extract.labels import Labeller
from tabia.commands.extract.pool import Found, Shortlist, traits
from tabia.commands.extract.tool_results import ToolResults
from tabia.commands.extract.watch import WatchCheck
from tabia.data import Data, digest
from tabia.errors import TabiaError
from tabia.files.documents import read_document
from tabia.files.positions import CONTROL, TARGET
from tabia.files.tools import openai_tools
from tabia.logs import Decision
from tabia.logs.decisions import with_tools
from tabia.logs.files import located
from tabia.text import counted


@dataclass
class Gathered:
    decisions: int = 0
    empty: int = 0
    unmatched: int = 0
    twins: int = 0
    conflicts: int = 0
    found: dict[str, int] = field(default_factory=dict)
    chosen: list[Found] = field(default_factory=list)
    unreadable: dict[str, tuple[int, str]] = field(default_factory=dict)
    """For each reason why no action was read: how often, and the first case."""

    @property
    def warnings(self) -> list[str]:
        return [
            f"No action could be read in {counted(count, 'logged reply', 'logged replies')}, as at {first}."
            for count, first in sorted(self.unreadable.values(), key=lambda seen: -seen[0])[:3]
        ]


def offered(decisions: Iterable[Decision], tools: str | Path | None) -> Iterator[Decision]:
    """With the tools in that file wherever the log names none."""
    if tools is None:
        yield from decisions
        return
    document = read_document(Path(tools))
    with document.at():
        definitions = openai_tools(document.data)
    used: Counter[bool] = Counter()
    for decision in decisions:
        used[not decision.tools] += 1
        yield decision if decision.tools else with_tools(decision, definitions)
    if used[False] and not used[True]:
        raise TabiaError(
            f"{tools}: not used, since every decision in the logs has its own tools; leave --tools out"
        )


def announced(decisions: Iterable[Decision], progress: Callable[[str], None]) -> Iterator[Decision]:
    """An engine or a labeller may take seconds over each."""
    for number, decision in enumerate(decisions, 1):
        progress(f"Decision {number:,}: {decision.place}")
        yield decision


def gather(
    decisions: Iterable[Decision],
    labeller: Labeller,
    watched: WatchCheck,
    per_label: int | None,
    seed: int,
    vary: Callable[[Decision], list[str]] | None = None,
) -> Gathered:
    """`vary` gives the traits that a choice should vary in, if not the usual ones."""
    gathered = Gathered()
    with closing(Shortlist(per_label, seed)) as pool, closing(ToolResults()) as results, closing(labeller):
        for decision in decisions:
            gathered.decisions += 1
            if why := decision.unreadable.partition(":")[0]:
                count, first = gathered.unreadable.get(why, (0, f"{decision.place}: {decision.unreadable}"))
                gathered.unreadable[why] = count + 1, first
            if not labeller.holds_position(decision):
                gathered.empty += 1
                continue
            with located(decision.place):
                turn = results.see(decision)
                if (labelled := labeller(decision)) is None:
                    gathered.unmatched += 1
                    continue
                entry, position = labelled
                if entry.label in (TARGET, CONTROL) and not (entry.watch or labeller.probe):
                    watched.require(decision, labeller.source)
                watched.see(decision, position)
                tools = (decision.tools if entry.messages else None) or []
                grading = digest([entry.watch, position.answers])
                if identity := pool.wants(position.identity, entry.label, grading, tools):
                    data = entry.model_dump(exclude_defaults=True) | {"id": _name(decision)}
                    varies = vary(decision) if vary else traits(position, decision.match)
                    pool.keep(Found(identity, data, varies, tools, turn))
        counts = pool.counts()
        gathered.twins, gathered.conflicts = pool.twins, counts[None]
        gathered.found = {label: counts[label] for label in labeller.labels}
        gathered.chosen = [
            _with_results(found, results) for label in labeller.labels for found in pool.chosen(label)
        ]
    return gathered


def _with_results(found: Found, results: ToolResults) -> Found:
    recorded: list[Data] = results.at(*found.turn) if found.turn else []
    return replace(found, entry=found.entry | {"results": recorded}) if recorded else found


def _name(decision: Decision) -> str:
    """Such as `m17-turn-31`, or `agent-line-204`. A hash that ends a match's name would not help a reader."""
    source = decision.source
    match = re.sub(r"-[0-9a-f]{8,}$", "", decision.match or str(source.get("file", "")).split(".")[0])
    step = next((f"{key}-{source[key]}" for key in ("turn", "line") if key in source), "")
    name = f"{'m' if match.isdigit() else ''}{match[:24]}-{step[:20]}"
    return re.sub(r"[\W_]+", "-", name).strip("-") or "position"
