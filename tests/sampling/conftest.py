import os
from unittest.mock import patch

import pytest
from support.provider import Provider

from tabia.sampling import pace


@pytest.fixture
def provider():
    with Provider(lambda call: f"reply {call.number}") as provider:
        yield provider


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ledger.jsonl"


@pytest.fixture(autouse=True)
def _no_keys_and_short_waits(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pace, "FIRST_WAIT", 0.002)
    kept = {
        name: value for name, value in os.environ.items() if not name.endswith(("_API_KEY", "_AUTH_TOKEN"))
    }
    with patch.dict(os.environ, kept, clear=True):
        yield
