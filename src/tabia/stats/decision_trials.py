"""Simulated agents and edits, put through the gate on decisions: how often it fails, and what it draws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from tabia.stats.decisions import CONFIRMATIONS, Decision, Sides, compare
from tabia.stats.sums import Array

OWN, TOOLS, COMMONEST = 4, 4, "tool 0"
OTHER, NEW_ACT, WORDS = OWN, OWN + 1, OWN + 2
"""The columns of an agent's shares: its own decisions, then three that only an edit brings."""


@dataclass(frozen=True)
class Agent:
    shares: Array
    """By position and decision."""
    decisions: Sequence[Sequence[Decision]]


def some_agent(positions: int, rng: Generator, *, steady: bool = False) -> Agent:
    """A position's first decision has a share from Beta(0.7, 0.3) or, if it is steady, all. One in five acts."""
    first = np.ones(positions) if steady else rng.beta(0.7, 0.3, positions)
    rest = rng.dirichlet([0.5] * (OWN - 1), positions) * (1 - first[:, None])
    tools = np.where(rng.random((positions, OWN)) < 0.2, rng.integers(TOOLS, size=(positions, OWN)), -1)
    tools[rng.random(positions) < 0.1, 0] = 0
    brought = [
        Decision("other"),
        Decision("new act", frozenset([(f"tool {TOOLS - 1}", "new")])),
        Decision("words"),
    ]
    decisions = [
        [
            *(
                Decision(n, frozenset([(f"tool {tool}", n)] if tool >= 0 else []))
                for n, tool in enumerate(row)
            ),
            *brought,
        ]
        for row in tools.tolist()
    ]
    return Agent(np.column_stack([first, rest, np.zeros((positions, 3))]), decisions)


def _mixed(agent: Agent, column: int, share: float, at: Array | slice = slice(None)) -> Array:
    shares = agent.shares.copy()
    shares[at] *= 1 - share
    shares[at, column] += share
    return shares


def _some(agent: Agent, rng: Generator, count: int) -> Array:
    return rng.permutation(len(agent.shares))[:count]


def _jittered(agent: Agent, rng: Generator) -> Array:
    shares = agent.shares * rng.lognormal(0, 0.4, agent.shares.shape)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _skipping(agent: Agent, rng: Generator) -> Array:
    skipped = (
        0.3 * agent.shares * np.array([[one.calls(COMMONEST) for one in row] for row in agent.decisions])
    )
    shares: Array = agent.shares - skipped
    shares[:, WORDS] += skipped.sum(axis=1)
    return shares


HARMLESS = "is harmless"
EDITS: dict[str, Callable[[Agent, Generator], Array]] = {
    HARMLESS: lambda agent, rng: agent.shares,
    "multiplies each share by a log-normal of σ 0.4": _jittered,
    "changes one decision": lambda agent, rng: _mixed(agent, OTHER, 0.9, _some(agent, rng, 1)),
    "changes 2% of the log's decisions": lambda agent, rng: _mixed(
        agent, OTHER, 0.9, rng.random(len(agent.shares)) < 0.02
    ),
    "adds an act, 5% of the time everywhere": lambda agent, rng: _mixed(agent, NEW_ACT, 0.05),
    "adds an act, 30% of the time at four positions": lambda agent, rng: _mixed(
        agent, NEW_ACT, 0.3, _some(agent, rng, 4)
    ),
    "skips the commonest act 30% of the time": _skipping,
    "puts words in place of a quarter of all decisions": lambda agent, rng: _mixed(agent, WORDS, 0.25),
}


SHOWN_IN_A_PLAN = [edit for edit in EDITS if "log-normal" not in edit and "quarter" not in edit]


@dataclass(frozen=True)
class Trials:
    edit: str
    fails: float
    """The share of runs in which the gate does."""
    calls: float
    accepted_calls: float
    """These two are for the mean position."""


def sampled(
    agent: Agent, shares: Array, rng: Generator, most: int = 16 + max(CONFIRMATIONS)
) -> list[list[Decision]]:
    picks = (rng.random((len(shares), most, 1)) > shares.cumsum(axis=1)[:, None, :-1]).sum(axis=2)
    return [[own[pick] for pick in row] for own, row in zip(agent.decisions, picks.tolist(), strict=True)]


def trials(edit: str, positions: int, runs: int, *, steady: bool = False, seed: int = 0) -> Trials:
    rng = np.random.default_rng(seed)
    return Trials(
        edit, *np.mean([_trial(edit, positions, steady, rng) for _ in range(runs)], axis=0).tolist()
    )


def _trial(edit: str, positions: int, steady: bool, rng: Generator) -> tuple[bool, float, float]:
    agent = some_agent(positions, rng, steady=steady)
    before, after = sampled(agent, agent.shares, rng), sampled(agent, EDITS[edit](agent, rng), rng)

    def draw(sizes: Array, _: Array) -> list[Sides]:
        return [(old[:m], new[:n]) for old, new, (m, n) in zip(before, after, sizes.tolist(), strict=True)]

    found = compare(positions, draw)
    accepted, candidate = np.mean([list(map(len, sides)) for sides in found.samples], axis=0).tolist()
    return bool(found.shifts), candidate, accepted
