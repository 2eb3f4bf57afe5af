import pytest

from tabia.own_code.endpoint import PROVIDERS


@pytest.fixture(autouse=True)
def _no_usual_address(monkeypatch):
    for name in (name for provider in PROVIDERS.values() for name in provider.variables):
        monkeypatch.delenv(name, raising=False)
