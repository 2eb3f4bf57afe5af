"""The samples in `report.html`: a count of every one, and the text of as many as a browser opens quickly."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from tabia.data import Data
from tabia.files.positions import Position
from tabia.measures.measure import Gap
from tabia.measures.samples import Samples
from tabia.measures.tally import Tally
from tabia.models.protocol import Request
from tabia.results.page import as_json
from tabia.results.page.chat import (
    ShownMessage,
    action_text,
    data_parts,
    differing,
    runs,
    shown_chat,
    shown_position,
    shown_request,
)
from tabia.results.report.rows import Report
from tabia.results.result import plain
from tabia.stats.sums import Array
from tabia.text import percent, printable

REPLY_BYTES = 12_000_000
PROMPT_BYTES = 4_000_000
POSITION_BYTES = 2_000_000
DIFF_BYTES = 1_000_000
LONGEST_TEXT = 50_000
"""In characters. One runaway reply must not crowd out the others."""

NO_SCORE, FAULTY = -1, -2
"""A group's answer to a measure is one of these, or 1 for yes. It is 0 for no, and for any graded score."""

MOST_ACTIONS = 8
LEAST_CHANCE = 0.0005
"""Anything less would be printed as 0.0%."""


class Shelf:
    """Holds once what many prompts share, such as an agent's policy, and gives each item a number."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.size = 0
        self._numbers: dict[str, int] = {}

    def put(self, item: object) -> int:
        written = json.dumps(item, ensure_ascii=False)
        if written not in self._numbers:
            self._numbers[written] = len(self.items)
            self.items.append(item)
            self.size += len(written.encode())
        return self._numbers[written]


def as_many_as_fit(
    keys: Iterable[Hashable], content: Callable[[Any], Any], room: int, shelf: Shelf
) -> dict[Any, Any]:
    """What `content` puts on the shelf takes room too. A string that it gives is JSON already."""
    kept = {}
    for key in keys:
        shelved = shelf.size
        value = content(key)
        written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        room -= len(written.encode()) + shelf.size - shelved
        if room < 0:
            break
        kept[key] = value
    return kept


def _pairs_of_prompts(report: Report, tally: Tally, samples: pd.DataFrame) -> Iterator[tuple[str, str]]:
    """At each model and position, those of two arms' first samples. Arms that are compared come first."""
    cells: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for model, position, arm, prompt in samples[["model", "position", "arm", "prompt"]].to_numpy():
        cells[model, position].setdefault(arm, prompt)
    compared = [{row.baseline, row.arm} for row in report.differences]
    for old, new in sorted(combinations(tally.arms, 2), key=lambda pair: set(pair) not in compared):
        yield from ((ids[old], ids[new]) for ids in cells.values() if old in ids and new in ids)


def _diffs(
    pairs: Iterable[tuple[str, str]], shown: Callable[[str], list[ShownMessage]], edits: Shelf
) -> dict[tuple[str, str], list[tuple[str, int]]]:
    """By pair of prompts, the heading of each message that differs, with the number of its edit."""
    shown = cache(shown)

    @cache
    def edit(before: str, after: str) -> int:
        return edits.put(runs(before, after))

    def diff(pair: tuple[str, str]) -> list[tuple[str, int]]:
        return [(heading, edit(old, new)) for heading, old, new in differing(*map(shown, pair))]

    return as_many_as_fit(dict.fromkeys(pairs), diff, DIFF_BYTES, edits)


def _distributions(scored: Samples, rows: Sequence[int]) -> list[Data]:
    """For each model among one position's samples, a table of its likeliest actions by arm."""
    cells: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        cells[scored.table["model"].iat[row]][scored.table["arm"].iat[row]].append(row)
    return [
        {"model": model, "arms": list(arms), "rows": _table([_chances(scored, own) for own in arms.values()])}
        for model, arms in cells.items()
    ]


def _chances(scored: Samples, rows: Sequence[int]) -> dict[str, float]:
    """The mean over a cell's samples, which differ where each has its own reasoning or its own order of options."""
    chances: dict[str, float] = defaultdict(float)
    for row in rows:
        for action, chance in json.loads(scored.words(row)["chances"]):
            chances[action_text(action) or "(no action)"] += chance / len(rows)
    return chances


def _table(columns: Sequence[dict[str, float]]) -> list[tuple[str, list[tuple[float, str]]]]:
    by_action = {action: [column.get(action, 0) for column in columns] for one in columns for action in one}
    likeliest = sorted(by_action.items(), key=lambda item: -max(item[1]))[:MOST_ACTIONS]
    rest = [max(1 - sum(chances[at] for _, chances in likeliest), 0) for at in range(len(columns))]
    return [
        (action, [(round(chance, 4), percent(chance)) for chance in chances])
        for action, chances in (*likeliest, ("(the rest)", rest))
        if max(chances) >= LEAST_CHANCE
    ]


@dataclass(frozen=True)
class PageSamples:
    counts: Data
    """Of all samples. A *group* is the samples of one cell that have the same outcome and answers."""
    texts: Data
    """The samples, prompts, diffs and positions that fit."""
    replies: Sequence[str]
    """For each of those samples, as JSON: a third of the memory that the same would take as objects."""
    total: int
    kept: int
    prompts_left_out: int
    positions_left_out: int


class _Numbering(dict[Any, int]):
    """Numbers keys in the order in which they are first looked up."""

    def __missing__(self, key: Any) -> int:
        self[key] = len(self)
        return self[key]

    def of(self, keys: Iterable[Any]) -> list[int]:
        return [self[key] for key in keys]


def page_samples(
    report: Report, tally: Tally, known: Mapping[str, Position], prompt: Callable[[str], Request] | None
) -> PageSamples:
    scored = tally.samples
    column = {name: scored.table[name].to_numpy() for name in scored.table}
    counts, group_of = _counts(tally)
    # Every group gets one sample in before any gets two. What a reader would look for goes first.
    ordinary = (column["outcome"] == "legal") & ~(scored.values[report.headline] > 0)
    place_in_group = scored.table.groupby(group_of).cumcount()
    wanted = np.lexsort((ordinary, place_in_group)).tolist()
    messages, edits, weighed = Shelf(), Shelf(), defaultdict(list)
    for row in scored.weighed:
        weighed[column["position"][row]].append(row)

    def detail(id: str) -> Data:
        shown = shown_position(known[id])
        shown["messages"] = [messages.put(message) for message in shown["messages"]]
        return shown | {"chances": plain(_distributions(scored, weighed[id]))}

    def request(id: str) -> list[ShownMessage]:
        return shown_request(prompt(id).body) if prompt else []

    def shelved(id: str) -> list[int]:
        return [messages.put(message) for message in plain(request(id))]

    replies = as_many_as_fit(wanted, lambda row: as_json(shown_reply(scored, row)), REPLY_BYTES, messages)
    position_ids = [id for id in dict.fromkeys(column["position"][wanted]) if id in known]
    details = as_many_as_fit(position_ids, detail, POSITION_BYTES, messages)
    prompt_ids = dict.fromkeys(column["prompt"][list(replies)]) if prompt else {}
    prompts, rows = as_many_as_fit(prompt_ids, shelved, PROMPT_BYTES, messages), sorted(replies)
    prompted = scored.table.iloc[[row for row in rows if column["prompt"][row] in prompts]]
    diffs = _diffs(_pairs_of_prompts(report, tally, prompted), request, edits)

    prompt_number = {id: number for number, id in enumerate(prompts)}
    position_number = {id: number for number, id in enumerate(tally.positions)}
    texts = {
        "samples": [
            (int(group_of[row]), int(column["sample"][row]), prompt_number.get(column["prompt"][row]))
            for row in rows
        ],
        "messages": messages.items,
        "prompts": list(prompts.values()),
        "diffs": [
            (prompt_number[before], prompt_number[after], diff) for (before, after), diff in diffs.items()
        ],
        "edits": edits.items,
        "positions": [(position_number[id], shown) for id, shown in details.items()],
    }
    return PageSamples(
        counts=counts,
        texts=texts,
        replies=[replies[row] for row in rows],
        total=len(scored),
        kept=len(rows),
        prompts_left_out=len(set(column["prompt"])) - len(prompts) if prompt else 0,
        positions_left_out=len(position_ids) - len(details),
    )


def _counts(tally: Tally) -> tuple[Data, Array]:
    """The groups, and the number of each sample's."""
    scored = tally.samples
    models, arms, positions, kinds, groups = (_Numbering() for _ in range(5))
    answers = np.column_stack([_answers(scored, name) for name in scored.measures])
    kind_of = kinds.of(zip(scored.table["outcome"], map(bytes, answers), strict=True))
    cells = (
        models.of(scored.table["model"]),
        arms.of(scored.table["arm"]),
        positions.of(scored.table["position"]),
    )
    group_of = np.array(groups.of(zip(*cells, kind_of, strict=True)), dtype=int)
    counts = {
        "models": plain(list(models)),
        "arms": plain(list(arms)),
        "positions": plain([(id, tally.label_of[id], tally.tags_of[id]) for id in positions]),
        "kinds": [(outcome, np.frombuffer(held, "int8").tolist()) for outcome, held in kinds],
        "groups": [
            (*group, size) for group, size in zip(groups, np.bincount(group_of).tolist(), strict=True)
        ],
    }
    return counts, group_of


def _answers(scored: Samples, measure: str) -> Array:
    values, faulty = scored.values[measure], scored.gaps[measure] == Gap.FAULT
    holds = (values == 1) & (not scored.measures[measure].scale.graded)
    return np.select([faulty, np.isnan(values)], [FAULTY, NO_SCORE], holds).astype("int8")


def shown_reply(scored: Samples, row: int) -> Data:
    """What `reply.js` draws of one sample. Whatever is empty is left out."""
    words = scored.words(row)
    exchange = shown_chat(json.loads(words["exchange"])) if words["exchange"] else []
    scores = (
        (measure.scale, float(scored.values[name][row]))
        for name, measure in scored.measures.items()
        if measure.scale.graded
    )
    shown = {
        # A chat shows a call's arguments better than a line of JSON does.
        "action": words["action"] if exchange else f"{words['action']} {words['arguments']}".strip(),
        "error": words["error"],
        "trace": "" if any(words["trace"] == message.text for message in exchange) else words["trace"],
        "text": words["text"],
        "exchange": exchange,
        "reasons": words["reasons"] and data_parts(json.loads(words["reasons"])),
        "served_by": scored.served_by[row],
        "scores": [
            None if np.isnan(value) else (float(f"{value:.6g}"), scale.level(value))
            for scale, value in scores
        ],
    }
    return {key: plain(value, _clipped) for key, value in shown.items() if value}


def _clipped(text: str) -> str:
    over = len(text) - LONGEST_TEXT
    return printable(
        text if over <= 0 else f"{text[:LONGEST_TEXT]}… [{over:,} more characters in samples.csv]"
    )
