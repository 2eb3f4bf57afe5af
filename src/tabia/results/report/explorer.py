"""What a report's page needs to lead from each figure to the replies behind it."""

from collections import Counter
from collections.abc import Callable, Mapping

from tabia.data import Data
from tabia.files.positions import Position
from tabia.measures.samples import OUTCOMES
from tabia.measures.tally import Tally
from tabia.models.protocol import Request
from tabia.results.page.content import plain
from tabia.results.report.explorer_figures import estimates, grid_columns, instead
from tabia.results.report.explorer_gates import shown_gates
from tabia.results.report.explorer_samples import page_samples
from tabia.results.report.rows import Report


def explorer(
    report: Report, tally: Tally, positions: Mapping[str, Position], prompt: Callable[[str], Request] | None
) -> Data:
    columns, gates = list(grid_columns(report, tally)), shown_gates(report)
    figures = {
        "models": report.models_in_order,
        "included": tally.included,
        "labels": tally.labels,
        "outcomes": OUTCOMES,
        "from_table": not positions,
        "judged": [name for name, measure in tally.measures.items() if measure.judge],
        "weighed": list(tally.table["model"].iloc[list(tally.samples.weighed)].unique()),
        "headline": report.headline,
        "measures": [(name, words, report.scales[name]) for name, words in report.measures.items()],
        "gates": [gate.grid for gate in gates],
        "instead": instead(report, tally, positions),
        **estimates(report, columns),
    }
    return {
        "arms": tally.arms,
        "samples": page_samples(report, tally, positions, prompt),
        "outcomes": OUTCOMES,
        "drawn": Counter(map(tuple, tally.table[["model", "arm", "outcome"]].to_numpy())),
        "gates": gates,
        "figures": plain(figures) | {"columns": [vars(column) for column in columns]},
    }
