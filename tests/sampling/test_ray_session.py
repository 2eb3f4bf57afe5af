"""What Tabia does around `ray.init`, which is replaced here, so that no cluster starts."""

import signal
import tomllib

import pytest
from packaging.requirements import Requirement

from tabia.errors import TabiaError
from tabia.models.cluster import LOCAL_RELEASES, connect

ray = pytest.importorskip("ray")


@pytest.fixture(autouse=True)
def _no_cluster(monkeypatch):
    monkeypatch.setattr(ray, "init", lambda *_, **__: pytest.fail("Ray was started"))
    monkeypatch.setattr(ray, "shutdown", lambda: None)


def test_the_ray_extra_installs_only_releases_that_start_a_local_cluster(root):
    (pin,) = tomllib.loads((root / "pyproject.toml").read_text())["project"]["optional-dependencies"]["ray"]
    releases = [f"{major}.{minor}" for major in (2, 3) for minor in range(100)]
    assert tuple(Requirement(pin).specifier.filter(releases)) == LOCAL_RELEASES


def test_a_release_that_was_not_tried_starts_no_local_cluster(monkeypatch):
    monkeypatch.setattr(ray, "__version__", "2.610.0")
    with pytest.raises(TabiaError, match=r"cannot keep Ray 2\.610\.0 from contacting.*HOST:PORT"):
        connect("local")


@pytest.mark.parametrize(
    "name", ["ray._private.node.Node.start_api_server", "ray._private.ray_constants.ENABLE_RAY_CLUSTER"]
)
def test_a_ray_that_cannot_be_kept_on_this_machine_is_never_started(monkeypatch, name):
    monkeypatch.delattr(name)
    with pytest.raises(TabiaError, match="from contacting other machines"):
        connect("local")


def test_ray_does_not_take_sigterm_over(monkeypatch):
    monkeypatch.setattr(ray, "init", lambda *_, **__: signal.signal(signal.SIGTERM, signal.SIG_IGN))
    before = signal.getsignal(signal.SIGTERM)
    _, disconnect = connect("local")
    disconnect()
    assert signal.signal(signal.SIGTERM, before) is before
