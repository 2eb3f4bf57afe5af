import logging
import warnings

import matplotlib
import pytest
from matplotlib.figure import Figure
from support.studies import folding, judged, study, write

from tabia.study.analyze import analyze_table


@pytest.fixture
def plotted(tmp_path, monkeypatch):
    """Analyzes rows of a table, and gives the figure that was saved as rates.png."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *a, **k: (figures.append(self), save(self, *a, **k)))

    def plot(*rows):
        table = tmp_path / "table.csv"
        table.write_text("\n".join(["model,arm,position,label,action,error", *rows]), encoding="utf-8")
        analyze_table(table, out=tmp_path / "out", watch="fold")
        assert (tmp_path / "out" / "rates.png").read_bytes().startswith(b"\x89PNG")
        return figures[-1]

    return plot


def texts(panel):
    return [text.get_text() for text in panel.texts]


def test_targets_stand_beside_controls_with_a_dot_for_each_position(plotted):
    figure = plotted(
        "m,a,c,control,call,", "m,a,t1,target,fold,", "m,a,t1,target,call,", "m,a,t2,target,fold,"
    )
    targets, controls = figure.axes
    assert (targets.get_title("left"), controls.get_title("left")) == (
        "target · 2 positions",
        "control · 1 position",
    )
    dots, interval, suite, rate = (list(line.get_xdata()) for line in targets.lines)
    assert (dots, rate) == ([0.5, 1], [0.75])
    assert interval[0] < suite[0] < 0.75 < suite[1]
    assert texts(targets) == ["75.0%", "m"]  # and no mean, which would repeat the one model


def test_the_mean_comes_first_and_a_failed_route_last(plotted):
    figure = plotted("gone,a,p,target,,HTTP 404", "m,a,p,target,fold,", "n,a,p,target,call,")
    headings = ["mean of 2 models", "m", "n", "gone (left out: too many failed calls)"]
    assert texts(figure.axes[0]) == ["50.0%", "100.0%", "0.0%", *headings]
    assert list(figure.axes[0].lines[0].get_xdata()) == [0.5]


def test_names_stay_text_whatever_the_users_settings_and_fonts(plotted, caplog):
    with (
        warnings.catch_warnings(),
        matplotlib.rc_context({"text.usetex": True}),
        caplog.at_level(logging.WARNING),
    ):
        warnings.simplefilter("error", UserWarning)
        figure = plotted(r"模型 🎲 हिन्दी,$\oops{$,p,target,fold,")
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == [r"$\oops{$"]
    assert [record.message for record in caplog.records if "font cache" not in record.message] == []


def test_an_eval_with_only_accuracy_plots_that(tmp_path):
    path = study(tmp_path, arms="a")
    positions = [
        {"id": name, "label": "puzzle", "state": {"id": name}, "hidden": {"answer": {"type": name}}}
        for name in ("fold", "call")
    ]
    write(tmp_path / "suite.yaml", {"positions": positions})
    plot = judged(path, folding(a=6)).blocks[0]
    [_, mark] = plot.panels[0].marks
    assert (plot.title, mark.estimate.value, mark.dots) == ("eval: the rate of accuracy", 0.5, [0.75, 0.25])
