import pytest


@pytest.fixture
def no_plot(monkeypatch):
    """A picture takes longer than a small series does. The tests of the report draw it."""
    monkeypatch.setattr("tabia.results.writer.draw", lambda plot, path: path.touch())
