"""Models served by the workers of a Ray cluster. The driver alone keeps the ledger, the budget and the retries."""

import logging
import os
import signal
import socket
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from tabia.errors import TabiaError
from tabia.models.backends import Pool, backend_of
from tabia.models.protocol import CallFailed, Completion, Model, ModelSpec, Remedy, Request
from tabia.text import excerpt

_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}
LOCAL_RELEASES = ("2.61",)
"""Those in which a local cluster is known to ask no other machine anything. That rests on Ray's private names,
so the `ray` extra allows no other."""


def connect(address: str) -> tuple[Any, Callable[[], None]]:
    """Ray, connected, and the function that disconnects. A connection that the caller made is used, and kept."""
    if find_spec("ray") is None:
        raise TabiaError("--ray needs Ray; run pip install 'tabia[ray]'")
    import ray

    if ray.is_initialized():
        return ray, lambda: None
    on_sigterm = signal.getsignal(signal.SIGTERM)
    with ExitStack() as stack:
        try:
            if address == "local":
                _start_local(ray, stack)
            else:
                _probe(address)
                ray.init(address, **_QUIET)
        except (OSError, ValueError, RuntimeError) as error:
            raise TabiaError(
                f"--ray {address}: cannot use this cluster: {excerpt(str(error))}; "
                "give its HOST:PORT, or 'local' to start one"
            ) from None
        stack.callback(ray.shutdown)
        if on_sigterm is not None and signal.getsignal(signal.SIGTERM) is not on_sigterm:
            # Ray's own handler exits at once, and paid replies are lost.
            signal.signal(signal.SIGTERM, on_sigterm)
        return ray, stack.pop_all().close


def _start_local(ray: Any, stack: ExitStack) -> None:
    if ".".join(ray.__version__.split(".")[:2]) not in LOCAL_RELEASES:
        raise _cannot_confine(ray)
    # Without multi-node support, Ray's processes listen on loopback and look for no other address.
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    for name, value in settings.items():
        stack.callback(_restore, name, os.environ.get(name))
        os.environ[name] = value
    with ExitStack() as starting:
        try:
            stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
            # Ray starts its API server even with the dashboard and usage statistics off, and that server asks the
            # clouds' metadata services where it is. So does the search for TPUs. No option leaves the server out.
            starting.enter_context(patch("ray._private.node.Node.start_api_server"))
        except (AttributeError, ImportError):
            raise _cannot_confine(ray) from None
        ray.init("local", include_dashboard=False, resources={"TPU": 0}, **_QUIET)


def _cannot_confine(ray: Any) -> TabiaError:
    return TabiaError(
        f"--ray local: Tabia cannot keep Ray {ray.__version__} from contacting other machines; run "
        f"pip install 'ray=={LOCAL_RELEASES[-1]}.*', or start a cluster yourself and give its HOST:PORT"
    )


def _restore(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


def _probe(address: str) -> None:
    """Ray goes on trying a wrong address for minutes."""
    if address != "auto":
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not parts.hostname or not parts.port:
            raise ValueError("that is no address")
        socket.create_connection((parts.hostname, parts.port), timeout=10).close()


HOSTED_WORKERS = 8
"""At most. One sends some hundreds of calls a second."""
START_TIMEOUT = 300.0


class RayWorker:
    """Runs on the cluster. It returns its errors, since Ray would wrap what it raised."""

    def __init__(self, threads: int) -> None:
        os.environ["OMP_NUM_THREADS"] = str(threads)
        self._pool = Pool()

    async def ready(self) -> None:
        pass

    async def check(self, spec: ModelSpec, request: Request) -> list[str] | TabiaError:
        try:
            return self._pool.model(spec).check(request)
        except TabiaError as error:
            return error

    async def sample(
        self, spec: ModelSpec, key: str | None, request: Request, n: int
    ) -> Completion | Exception:
        try:
            return await self._pool.model(spec, key).sample(request, n)
        except (CallFailed, TabiaError) as error:
            return error


@dataclass
class _Slot:
    """A place for a worker. One that dies is replaced here, and Ray itself repeats no call."""

    options: dict[str, Any]
    threads: int
    worker: Any = None
    in_flight: int = 0


class Cluster(Pool):
    """It connects when a model is first opened."""

    def __init__(self, address: str) -> None:
        super().__init__()
        self._address = address
        self._groups: dict[bool, list[_Slot]] = {}
        self._disconnect: Callable[[], None] = lambda: None

    @cached_property
    def ray(self) -> Any:
        ray, self._disconnect = connect(self._address)
        return ray

    @cached_property
    def _actor(self) -> Any:
        return self.ray.remote(RayWorker)

    def copies(self, spec: ModelSpec) -> int:
        return len(self.slots(spec))

    def slots(self, spec: ModelSpec) -> list[_Slot]:
        """All models that need hardware share one set of workers, and all others another."""
        heavy = backend_of(spec).limits.needs_hardware
        if heavy not in self._groups:
            slots = self._groups[heavy] = self._on_hardware() if heavy else self._spread()
            for slot in slots:
                self.fill(slot)
            try:
                self.ray.get([slot.worker.ready.remote() for slot in slots], timeout=START_TIMEOUT)
            except self.ray.exceptions.RayError as error:
                raise TabiaError(
                    f"--ray: the workers did not start; every node needs this version of Tabia: {excerpt(str(error))}"
                ) from None
        return self._groups[heavy]

    def fill(self, slot: _Slot) -> None:
        if slot.worker is not None:
            self.ray.kill(slot.worker)  # it may be out of reach and not dead
        slot.worker = self._actor.options(num_cpus=0, max_concurrency=10_000, **slot.options).remote(
            slot.threads
        )

    async def close(self) -> None:
        try:
            await super().close()
        finally:
            for slots in self._groups.values():
                for slot in slots:
                    self.ray.kill(slot.worker)
            self._disconnect()

    def _open(self, spec: ModelSpec, key: str | None) -> Model:
        return ClusterModel(spec, self)

    def _spread(self) -> list[_Slot]:
        count = min(max(int(self.ray.cluster_resources().get("CPU", 0)), 1), HOSTED_WORKERS)
        return [_Slot({"scheduling_strategy": "SPREAD"}, 1) for _ in range(count)]

    def _on_hardware(self) -> list[_Slot]:
        """One on each free GPU, or else one on each node, with all of its cores."""
        if gpus := int(self.ray.available_resources().get("GPU", 0)):
            return [_Slot({"num_gpus": 1}, 1) for _ in range(gpus)]
        on_node = self.ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy
        slots = [
            _Slot({"scheduling_strategy": on_node(node["NodeID"], soft=True)}, int(node["Resources"]["CPU"]))
            for node in self.ray.nodes()
            if node["Alive"] and node["Resources"].get("CPU", 0) >= 1
        ]
        if not slots:
            raise TabiaError("--ray: the cluster has no node with a CPU or a free GPU; add one")
        return slots


class ClusterModel:
    def __init__(self, spec: ModelSpec, cluster: Cluster) -> None:
        self._spec, self._cluster = spec, cluster
        backend = backend_of(spec)
        self._key = backend.find_key()
        self._here = None if backend.limits.needs_hardware else backend.open(self._key)

    def check(self, request: Request) -> list[str]:
        """Only the workers need have torch and the weights, so they check for a model that needs those."""
        if self._here:
            warnings = self._here.check(request)
            self._cluster.slots(self._spec)  # a cluster that cannot start is a refusal too
            return warnings
        worker, ray = self._cluster.slots(self._spec)[0].worker, self._cluster.ray
        try:
            result: list[str] | TabiaError = ray.get(worker.check.remote(self._spec, request))
        except ray.exceptions.RayError as error:
            result = TabiaError(f"--ray: a worker failed on {self._spec.model}: {excerpt(str(error))}")
        if isinstance(result, TabiaError):
            raise result
        return result

    async def sample(self, request: Request, n: int) -> Completion:
        slot = min(self._cluster.slots(self._spec), key=lambda slot: slot.in_flight)
        worker, errors = slot.worker, self._cluster.ray.exceptions
        slot.in_flight += 1
        try:
            result: Completion | Exception = await worker.sample.remote(self._spec, self._key, request, n)
        except errors.RayTaskError as error:
            raise CallFailed("error", excerpt(repr(error.cause)), billed=True) from None
        except errors.RayError:
            if slot.worker is worker:
                self._cluster.fill(slot)
            # The provider may have answered a worker that did not live to say so.
            raise CallFailed("worker", "the Ray worker died", Remedy.RETRY, billed=True) from None
        finally:
            slot.in_flight -= 1
        if isinstance(result, Exception):
            raise result
        return result

    async def close(self) -> None:
        if self._here:
            await self._here.close()
