"""From the samples that are wanted to the calls that would draw them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tabia.models.backends import backend_of
from tabia.models.protocol import ModelSpec, Prefix, Request
from tabia.sampling.cells import Draw
from tabia.sampling.ledger import Ledger


@dataclass(frozen=True)
class Call:
    """Samples of one cell, asked for in one request."""

    draws: tuple[Draw, ...]
    failed_before: bool = False
    reused: tuple[Prefix, ...] = ()

    @property
    def model(self) -> ModelSpec:
        return self.draws[0].model

    @property
    def request(self) -> Request:
        """As it is sent. A seed is made from the key, so that no two samples, cells or replicates share one."""
        first = self.draws[0]
        request = replace(first.request, reused=self.reused) if self.reused else first.request
        if request.sampling.get("seed") is None:
            return request
        return replace(request, sampling={**request.sampling, "seed": int(first.key[:8], 16) >> 1})


def calls_needed(draws: Iterable[Draw], ledger: Ledger) -> list[Call]:
    """Calls for what the ledger lacks, each key once, in the order of their first draws.

    What has failed before comes last, or requests that always fail could stop every rerun at its start.
    """
    lacking: dict[str, Draw] = {}
    for draw in draws:
        if not ledger.has_reply(draw.key):
            lacking.setdefault(draw.key, draw)
    failed = {key for key in lacking if ledger.get(key) is not None}
    groups: list[list[Draw]] = []
    filling: dict[tuple[object, ...], list[Draw]] = {}
    for draw in sorted(lacking.values(), key=lambda draw: draw.key in failed):
        model = draw.model
        cell = (model.name, model.model, model.api_base, draw.request.identity, draw.position, draw.replicate)
        if cell not in filling or len(filling[cell]) == backend_of(model).limits.samples_per_call:
            filling[cell] = []
            groups.append(filling[cell])
        filling[cell].append(draw)
    return [Call(tuple(group), group[0].key in failed) for group in groups]
