"""Adding to an agent's study: new positions, or an incident that must not happen again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tabia.actions import RESPOND, Action
from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.arms import Arm, started
from tabia.files.contract import build_tools, contract_of
from tabia.files.eval_file import EvalFile
from tabia.files.evals import Eval, load_eval
from tabia.files.positions import Position
from tabia.files.spelling import respelt
from tabia.files.templates import Verbatim
from tabia.files.tools import openai_tools
from tabia.gates.same import breaks_rule
from tabia.logs import Decision
from tabia.logs.files import located
from tabia.suites.agents import Agent, Survey, by_reason, calls_of
from tabia.suites.extract import named_entries, write_suite
from tabia.suites.extract.labels import pattern_of
from tabia.suites.extract.pool import Found
from tabia.suites.extract.suite_file import FINGERPRINT, read_existing
from tabia.suites.freezing import choose, freeze
from tabia.suites.init.from_logs import Source
from tabia.text import counted, listed

MOST_INCIDENTS = 20


def add_to_study(
    path: Path, source: Source, *, positions: int, never: Sequence[str] = (), must: Sequence[str] = ()
) -> list[str]:
    """Appends to the eval's first suite, and gives what to tell the user."""
    eval = load_eval(path, capture=False)
    if not (eval.decision_gates and eval.document):
        raise TabiaError(
            f"{path}: `add` is for an eval with a gate on decisions; use `tabia extract --append`"
        )
    arm = eval.accepted.arm if eval.accepted else eval.arm(eval.decision_gates[0].arm)
    template = arm.file.system.text or "" if isinstance(arm.file.system, Verbatim) else ""
    flags = {"never": never, "must": must}
    rule = {key: [pattern_of(one, f"--{key}") for one in given] for key, given in flags.items() if given}
    found = source.survey()
    agent = _same_agent(found, source.agent, template, arm)
    if rule:
        forbidding = replace(eval.suite.positions[0], never=tuple(rule.get("never", ())), must=())
        numbers = _incidents(source, agent, forbidding)
        rule = {
            key: [arm.renaming.back.action(one) if "type" in one else one for one in patterns]
            for key, patterns in rule.items()
        }
    else:
        had = [one.recorded[0]["type"] if one.recorded else RESPOND["type"] for one in eval.suite.positions]
        numbers = choose(agent.entries, positions + len(had), eval.decisions.reads, had)
    kept = {key for position in eval.suite.positions for key in position.settings} | agent.varying
    decisions, hoisted = _respelt(source, eval, arm), agent.settings - kept
    with started([arm]):
        labeller, frozen = freeze(decisions, numbers, template, hoisted, source.scrub, rule)
    out = path.parent / eval.document.model(EvalFile).positions[0]
    existing = read_existing(out)
    known = {one.identity[:FINGERPRINT] for one in eval.suite.positions if _has_rule(one, rule)}
    known |= set() if rule else existing.fingerprints
    new = [one for one in frozen.found if one.fingerprint not in known][: None if rule else positions]
    entries = named_entries(_like_their_twins(new, eval), existing)
    write_suite(out, labeller, [], entries, existing)
    noun = "incident" if rule else "position"
    told = [f"Read {counted(found.decisions, 'decision')}, and added {counted(len(new), noun)} to {out}."]
    if found.left_out:
        told.append(f"Left out: {by_reason(found.left_out)}.")
    if rule and new:
        told.append(
            f"Every run now samples {listed([one['id'] for one in entries])}, and fails if it happens again."
        )
    return told + (frozen.told if new else [])


def _has_rule(position: Position, rule: dict[str, list[Action]]) -> bool:
    return all(pattern in getattr(position, key) for key, patterns in rule.items() for pattern in patterns)


def _like_their_twins(new: list[Found], eval: Eval) -> list[Found]:
    """An incident may be at a position that the suite has. The two are then one, and must be graded alike."""
    grading: dict[str, Data] = {}
    for twin in eval.suite.positions:
        watch = {"watch": list(twin.watch)} if twin.watch else {}
        grading[twin.identity] = {"label": twin.label, "hidden": twin.hidden} | watch
    return [replace(one, entry=one.entry | grading.get(one.identity, {})) for one in new]


def _same_agent(found: Survey, asked: str | None, template: str, arm: Arm) -> Agent:
    names = [*arm.file.contract], [*arm.renaming.back.contract(arm.file.contract)]
    likeness = [max(agent.likeness(template, tools) for tools in names) for agent in found.agents]
    if asked or not any(likeness):
        if not asked and template:
            raise TabiaError(
                f"no agent in the logs is like this study's; if it is this one, give --agent 1: {found.agents[0]}"
            )
        return found.choose(asked)
    return found.agents[likeness.index(max(likeness))]


def _incidents(source: Source, agent: Agent, forbidding: Position) -> list[int]:
    numbers = [entry.number for entry in agent.entries]
    if source.where is None and forbidding.never:
        own = set(numbers)
        numbers = [
            n for n, one in enumerate(source.read(), 1) if n in own and breaks_rule(forbidding, calls_of(one))
        ]
        if not numbers:
            raise TabiaError(
                "--never: no logged decision does that; see to its spelling, or pick the decisions with --where"
            )
    elif source.where is None:
        numbers = numbers[-1:]
    if len(numbers) > MOST_INCIDENTS:
        raise TabiaError(
            f"that would make {len(numbers):,} incidents; pick {MOST_INCIDENTS} or fewer with --where"
        )
    return numbers


def _respelt(source: Source, eval: Eval, arm: Arm) -> Iterator[Decision]:
    """A log from after a schema change, in the spelling of the suite."""
    position = eval.suite.positions[0]
    spelling, own = arm.spelling(position), arm.contract_for(position)
    for decision in source.read():
        offered = contract_of(openai_tools(decision.tools)) if decision.tools and spelling else {}
        if not offered or not (offered == own or arm.renaming.is_new_spelling(offered)):
            yield decision
            continue
        reply = decision.message
        with located(decision.place):
            said = reply and respelt([{"role": "assistant"} | reply.message], spelling.back)[0]
            yield replace(
                decision,
                messages=respelt(decision.messages or [], spelling.back),
                # Only what the suite's tools lack is taken from the log's, so that each number keeps its type.
                tools=build_tools({**arm.renaming.back.contract(offered), **spelling.logged}, {}),
                action=decision.action and spelling.back(decision.action),
                actions=tuple(map(spelling.back, decision.actions)),
                message=replace(reply, message=said) if reply and said else None,
            )
