"""Each position's distribution over its actions, for the models that have `probabilities`."""

import json
from collections import defaultdict
from collections.abc import Sequence

from tabia.data import Data
from tabia.measures.samples import Samples
from tabia.results.page.content import action_text
from tabia.text import percent

MOST_ACTIONS = 8
LEAST_CHANCE = 0.0005
"""Anything less would be printed as 0.0%."""


def weighed_rows(scored: Samples) -> dict[str, list[int]]:
    """By position, the samples that have chances."""
    rows = defaultdict(list)
    for row in scored.weighed:
        rows[scored.table["position"].iat[row]].append(row)
    return rows


def distributions(scored: Samples, rows: Sequence[int]) -> list[Data]:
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
