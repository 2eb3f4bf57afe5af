"""What a report's page needs to lead from each figure to the replies behind it."""

from collections.abc import Callable, Mapping

from tabia.data import Data
from tabia.files.positions import Position
from tabia.measures.samples import OUTCOMES
from tabia.measures.tally import Side, Tally
from tabia.models.protocol import Request
from tabia.results.page.content import plain
from tabia.results.report.explorer_samples import page_samples
from tabia.results.report.rows import Report


def explorer(
    report: Report, tally: Tally, positions: Mapping[str, Position], prompt: Callable[[str], Request] | None
) -> Data:
    models = report.models_in_order
    figures = {
        "models": models,
        "included": tally.included,
        "labels": tally.labels,
        "outcomes": OUTCOMES,
        "from_table": not positions,
        "headline": report.headline,
        "measures": [(name, words, report.scales[name]) for name, words in report.measures.items()],
        "levels": [row for row in report.levels if row.model in models],
        "changes": [row for row in report.differences if row.model in models],
    }
    return {
        "samples": page_samples(tally.samples, report.headline, positions, prompt),
        "outcomes": OUTCOMES,
        "by_arm": {
            model: {arm: tally.outcomes(Side((model,), arm)) for arm in tally.arms} for model in tally.models
        },
        "figures": plain(figures),
    }
