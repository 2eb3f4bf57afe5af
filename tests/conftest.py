import os
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from support.desk import Desk
from support.provider import Provider

from tabia.cli import main

ROOT = Path(__file__).parent.parent

# The manual's examples import litellm themselves, which would fetch its prices.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")

# A shell's background job ignores SIGINT, and so would the programs to which tests send Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
# That a mutant fails is enough, and to shrink its example would take seconds.
settings.register_profile("mutant", settings.get_profile("seeded"), phases=[Phase.explicit, Phase.generate])
settings.load_profile("mutant" if "MUTANT_UNDER_TEST" in os.environ else "seeded")


pytest_plugins = ["pytester"]


def pytest_itemcollected(item):
    """Whatever needs a browser or third parties' data is slow."""
    if {"window", "driver", "real_data"} & set(getattr(item, "fixturenames", ())):
        item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def _outside_any_job(monkeypatch):
    for name in ("GITHUB_STEP_SUMMARY", "GITHUB_BASE_REF", "CI_MERGE_REQUEST_DIFF_BASE_SHA"):
        monkeypatch.delenv(name, raising=False)


@dataclass
class Result:
    code: int
    out: str
    err: str


@pytest.fixture
def tabia(capsys, monkeypatch, tmp_path):
    """Runs the real command line in this process, in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tabia", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def real_data():
    """Third parties' records, which are no part of this repository."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the third-party data sets are not beside this checkout")
    return folder


@pytest.fixture
def no_plot(monkeypatch):
    """A picture takes longer than a small run does. Each command's own tests draw it."""
    monkeypatch.setattr("tabia.results.writer.draw", lambda plot, path: path.touch())


@pytest.fixture
def desk(tabia, no_plot):
    with Provider() as provider:
        yield Desk(tabia, provider)
