"""A report from samples that were collected elsewhere."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from tabia.commands.analyze.table import read_samples
from tabia.data import digest
from tabia.errors import TabiaError, suggest
from tabia.files.eval_file import Comparison
from tabia.measures.csv_rows import column_name
from tabia.measures.tally import Tally
from tabia.results.folder import claim
from tabia.results.paper import figure_formats
from tabia.results.report.build import Context, write_report
from tabia.results.report.rows import Report
from tabia.results.result import Provenance


def _comparison(given: str, arms: Sequence[str]) -> Comparison:
    # An arm's own name may hold a colon.
    splits = [(given[:at], given[at + 1 :]) for at, character in enumerate(given) if character == ":"]
    for baseline, arm in splits:
        if baseline in arms and arm in arms and baseline != arm:
            return Comparison(baseline=baseline, arm=arm)
    if unknown := [name for split in splits for name in split if name not in arms]:
        raise TabiaError(
            f"--compare {given}: the table has no arm {unknown[0]!r}; {suggest(unknown[0], arms)}"
        )
    raise TabiaError(f"--compare {given}: name two different arms, as BASELINE:ARM")


def analyze_table(
    table: str | Path,
    *,
    out: str | Path,
    watch: str | Sequence[str] = (),
    compare: str | Sequence[str] = (),
    headline: str | None = None,
    figures: str | Sequence[str] = (),
) -> Report:
    """Reports on samples that were collected elsewhere.

        analyze_table("samples.csv", watch="challenge", compare="v8:v9", out="reports/again")

    Args:
        table: A CSV file with a row for each sample.
        out: The report folder.
        watch: The types of action to watch. Default: the table's `watched` column.
        compare: Pairs of arms, each as `v8:v9`; or `all`, to rank the models.
        headline: The column that the findings and the plot show.
        figures: Formats for a paper's plots, such as `svg,pdf`. They come with `tables.tex`.
    """
    table, out = Path(table), Path(out)
    if (out / "samples.csv").resolve() == table.resolve():
        raise TabiaError(f"{table}: the report would overwrite this table; give another --out")
    kinds = [watch] if isinstance(watch, str) else watch
    samples, warnings = read_samples(table, kinds)
    tally = Tally(samples)
    if headline is not None and (headline := column_name(headline)) not in tally.measures:
        raise TabiaError(
            f"--headline: the table has no measure {headline!r}; {suggest(headline, tally.measures)}"
        )
    asked = [compare] if isinstance(compare, str) else compare
    comparisons = [_comparison(given, tally.arms) for given in asked if given != "all"]
    comparisons = comparisons or [
        Comparison(baseline=before, arm=after) for before, after in pairwise(tally.arms)
    ]
    context = Context(
        kind="analyze",
        title=table.stem,
        provenance=Provenance.now(table.parent, digest(sorted(tally.label_of.items()))),
        comparisons=comparisons,
        headline=headline,
        watch=[{"type": kind} for kind in kinds],
        warnings=warnings,
        ranks="all" in asked,
        figures=figure_formats(figures),
    )
    return write_report(tally, context, claim(out, context.kind))
