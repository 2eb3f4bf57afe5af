"""The files under `tests/formats`, as a user would have them."""

import csv
import shutil
from pathlib import Path

import pytest

FORMATS = Path(__file__).parent.parent / "formats"


def stored_format(number):
    """A fixture: each test works in a copy of that format's files, and fails if it draws a sample."""

    @pytest.fixture(autouse=True)
    def stored(tmp_path, monkeypatch):
        shutil.copytree(FORMATS / str(number), tmp_path, dirs_exist_ok=True)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(
            "tabia.sampling.queue.Queue.draw", lambda *_: pytest.fail("a stored sample was not found")
        )

    return stored


def rows(path, columns=None):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return [{name: row[name] for name in columns or row} for row in csv.DictReader(file)]
