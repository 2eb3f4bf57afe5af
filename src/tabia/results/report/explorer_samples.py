"""The samples in `report.html`: a count of every one, and the text of as many as a browser opens quickly."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tabia.data import Data
from tabia.files.positions import Position
from tabia.measures.samples import Samples
from tabia.models.protocol import Request
from tabia.results.page.chat import shown_request
from tabia.results.page.content import plain
from tabia.results.page.position import shown_position
from tabia.text import printable

REPLY_BYTES = 12_000_000
PROMPT_BYTES = 4_000_000
POSITION_BYTES = 2_000_000
LONGEST_TEXT = 50_000
"""In characters. One runaway reply must not crowd out the others."""

_TEXTS = ("action", "arguments", "error", "trace", "text")


@dataclass(frozen=True)
class PageSamples:
    counts: Data
    """Of all samples. A *group* is the samples of one cell that have the same outcome and yes/no answers."""
    texts: Data
    """The replies, prompts and positions that fit."""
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
    scored: Samples, headline: str, known: Mapping[str, Position], prompt: Callable[[str], Request] | None
) -> PageSamples:
    column = {name: scored.table[name].to_numpy() for name in scored.table}
    graded = [scored.values[name] for name, measure in scored.measures.items() if measure.scale.graded]
    # A graded measure's answer says only that it has a score.
    answers = np.column_stack(
        [
            np.where(np.isnan(values), -1, 0 if scored.measures[name].scale.graded else values == 1).astype(
                "int8"
            )
            for name, values in scored.values.items()
        ]
    )
    models, arms, positions, kinds, groups = (_Numbering() for _ in range(5))
    position_of = positions.of(column["position"])
    kind_of = kinds.of(zip(column["outcome"], map(bytes, answers), strict=True))
    cells = models.of(column["model"]), arms.of(column["arm"]), position_of
    group_of = groups.of(zip(*cells, kind_of, strict=True))

    sizes, place_in_group = [0] * len(groups), []
    for group in group_of:
        place_in_group.append(sizes[group])
        sizes[group] += 1
    # Every group gets one sample in before any gets two. What a reader would look for goes first.
    ordinary = (column["outcome"] == "legal") & ~(scored.values[headline] > 0)
    wanted = np.lexsort((ordinary, place_in_group)).tolist()

    def said(row: int) -> list[Any]:
        words = scored.words(row)
        texts = [*(words[name] for name in _TEXTS), column["served_by"][row]]
        return [*map(_clipped, texts), [_short(values[row]) for values in graded]]

    texts = _as_many_as_fit(wanted, said, REPLY_BYTES)
    prompts, prompt_ids = {}, dict.fromkeys(column["prompt"][list(texts)])
    if prompt:
        prompts = _as_many_as_fit(prompt_ids, lambda id: plain(shown_request(prompt(id).body)), PROMPT_BYTES)
    position_ids = [id for id in dict.fromkeys(column["position"][wanted]) if id in known]
    details = _as_many_as_fit(position_ids, lambda id: shown_position(known[id]), POSITION_BYTES)

    prompt_numbers = {id: number for number, id in enumerate(prompts)}
    first_rows = np.unique(position_of, return_index=True)[1]
    counts = {
        "models": plain(list(models)),
        "arms": plain(list(arms)),
        "positions": [
            [printable(column[n][row]) for n in ("position", "label", "tags")] for row in first_rows
        ],
        "kinds": [(outcome, np.frombuffer(held, "int8").tolist()) for outcome, held in kinds],
        "groups": [(*group, size) for group, size in zip(groups, sizes, strict=True)],
        "totals": [list(map(_short, np.bincount(group_of, values))) for values in graded],
    }
    samples = [
        (group_of[row], int(column["sample"][row]), prompt_numbers.get(column["prompt"][row]), *texts[row])
        for row in sorted(texts)
    ]
    return PageSamples(
        counts=counts,
        texts={
            "samples": samples,
            "prompts": list(prompts.values()),
            "positions": [(positions[id], detail) for id, detail in details.items()],
        },
        total=len(group_of),
        kept=len(samples),
        prompts_left_out=len(set(column["prompt"])) - len(prompts) if prompt else 0,
        positions_left_out=len(position_ids) - len(details),
    )


def _as_many_as_fit(keys: Iterable[Any], content: Callable[[Any], Any], room: int) -> dict[Any, Any]:
    kept = {}
    for key in keys:
        value = content(key)
        room -= len(json.dumps(value, ensure_ascii=False).encode())
        if room < 0:
            break
        kept[key] = value
    return kept


def _short(value: float) -> float | None:
    return None if np.isnan(value) else float(f"{value:.9g}")


def _clipped(text: str) -> str:
    over = len(text) - LONGEST_TEXT
    return printable(
        text if over <= 0 else f"{text[:LONGEST_TEXT]}… [{over:,} more characters in samples.csv]"
    )
