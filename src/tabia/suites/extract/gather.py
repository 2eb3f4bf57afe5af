"""One pass over logged decisions: each is labelled and counted, and a choice of the distinct positions is kept."""

import json
import sqlite3
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from tabia.data import Data, canonical_json, digest
from tabia.errors import TabiaError
from tabia.files.documents import read_document
from tabia.files.positions import CONTROL, SYSTEM_ROLES, TARGET
from tabia.files.tools import openai_tools
from tabia.logs import Decision
from tabia.logs.decisions import with_tools
from tabia.logs.dialects.exchange import text_of
from tabia.logs.files import located
from tabia.models.protocol import Reply
from tabia.replies.message import take_apart
from tabia.replies.reading import logged_actions
from tabia.suites.extract.labels import Labeller, WatchCheck
from tabia.suites.extract.pool import ERRED, Found, Shortlist, traits
from tabia.text import counted, listed

_REASONS = 12


@dataclass(frozen=True)
class _Call:
    id: object
    action: Data | None
    """None if its arguments cannot be read."""
    after: int
    """How many results had come when it was made."""
    result: str | None = None


def _calls(messages: list[Data]) -> list[_Call]:
    """In order, each with its result if the messages have one as text."""
    calls: list[_Call] = []
    waiting: list[int] = []
    for message in messages:
        if message.get("role") == "assistant":
            made = [call for call in take_apart(Reply(message)).calls if isinstance(call, dict)]
            waiting = list(range(len(calls), len(calls) + len(made)))
            heard = sum(call.result is not None for call in calls)
            for call in made:
                actions, _ = logged_actions(Reply({"tool_calls": [call]}), [])
                calls.append(_Call(call.get("id"), next(iter(actions), None), heard))
        elif message.get("role") in ("tool", "function") and isinstance(message.get("content"), str | list):
            # Only among the calls of the last reply, since an id may come up again.
            at = next((at for at in waiting if calls[at].id == message.get("tool_call_id")), None)
            if at is not None:
                waiting.remove(at)
                calls[at] = replace(calls[at], result=text_of(message["content"], "\n"))
    return calls


def _spelt_alike(message: Data) -> Data:
    """A log may have one text as a part in one call, and by itself in the next."""
    content = message.get("content")
    if isinstance(content, list) and len(content) == 1 and text_of(content):
        return message | {"content": text_of(content)}
    return message


class ToolResults:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE turns (point TEXT PRIMARY KEY, known INT, turn INT) WITHOUT ROWID")
        self._db.execute("CREATE TABLE calls (calls TEXT)")

    def close(self) -> None:
        self._db.close()

    def see(self, decision: Decision) -> tuple[str, int] | None:
        """Keeps the results that it shows. Gives what `at` needs to find those of its turn, if that has calls.

        A point of a turn is named by all that was said, called and answered up to there, so that a later decision
        answers an earlier one only if it carries on that very conversation.
        """
        messages = decision.messages or []
        start = next((at for at in range(len(messages), 0, -1) if messages[at - 1]["role"] == "user"), 0)
        reply = [decision.message.message | {"role": "assistant"}] if decision.message else []
        calls = _calls([*messages[start:], *reply, *decision.results])
        if not calls:
            return None
        before = len(calls) - len(_calls(reply))
        said = [_spelt_alike(message) for message in messages[:start] if message["role"] not in SYSTEM_ROLES]
        point = digest([decision.source.get("file"), decision.match, said])
        answered = [
            (at, call.action, call.result) for at, call in enumerate(calls) if call.result is not None
        ]
        turn = self._db.execute("INSERT INTO calls VALUES (?)", (json.dumps(answered),)).lastrowid
        steps = [(call.id, call.action, call.after) for call in calls]
        if before == len(calls):
            steps.append((None, None, len(answered)))
        heard = 0
        for id, action, after in steps:
            point, heard = digest([point, answered[heard:after], id, action]), after
            self._db.execute(
                "INSERT INTO turns VALUES (?, ?, ?) ON CONFLICT (point) DO UPDATE "
                "SET known = excluded.known, turn = excluded.turn WHERE excluded.known > known",
                (point, len(answered), turn),
            )
        return point, before

    def at(self, point: str, before: int) -> list[Data]:
        """For a decision after that many calls of its turn. Of a call that was made twice, the nearer result."""
        query = "SELECT calls FROM turns JOIN calls ON calls.rowid = turn WHERE point = ?"
        answered = json.loads(self._db.execute(query, (point,)).fetchone()[0])
        nearest: dict[str, tuple[int, Data, str]] = {}
        for at, action, result in sorted(answered, key=lambda one: abs(one[0] - before + 0.25)):
            if action:
                nearest.setdefault(canonical_json(action), (at, action, result))
        return [{"call": action, "result": result} for _, action, result in sorted(nearest.values())]


@dataclass
class Gathered:
    decisions: int = 0
    empty: int = 0
    unmatched: int = 0
    twins: int = 0
    conflicts: int = 0
    found: dict[str, int] = field(default_factory=dict)
    chosen: list[Found] = field(default_factory=list)
    unreadable: dict[str, tuple[int, str]] = field(default_factory=dict)
    """For each reason why no action was read: how often, and the first case."""
    left_out: dict[str, tuple[int, str]] = field(default_factory=dict)
    """The same, for each reason why a call cannot be sent again."""
    dropped: Counter[str] = field(default_factory=Counter)
    """Of the decisions that gave a position, how many had each thing that a replay will not."""

    @property
    def warnings(self) -> list[str]:
        lost = [f"{name} ({counted(count, 'call')})" for name, count in self.dropped.most_common()]
        return [
            *(f"Left out {reason}." for reason in self.reasons_left_out),
            *([f"A replay will not have {listed(lost, len(lost))}."] if lost else []),
            *(
                f"No action could be read in {counted(count, 'logged reply', 'logged replies')}, as at {first}."
                for count, first in sorted(self.unreadable.values(), key=lambda seen: -seen[0])[:3]
            ),
        ]

    @property
    def reasons_left_out(self) -> list[str]:
        """The commonest first."""
        ranked = sorted(self.left_out.items(), key=lambda item: -item[1][0])
        told = [f"{counted(count, 'call')} {why}, as at {first}" for why, (count, first) in ranked[:_REASONS]]
        others = sum(count for _, (count, _) in ranked[_REASONS:])
        return told + ([f"{counted(others, 'call')} for other reasons"] if others else [])


def _count(seen: dict[str, tuple[int, str]], why: str, case: str) -> None:
    count, first = seen.get(why, (0, case))
    seen[why] = count + 1, first


def offered(decisions: Iterable[Decision], tools: str | Path | None) -> Iterator[Decision]:
    """With the tools in that file wherever the log names none."""
    if tools is None:
        yield from decisions
        return
    document = read_document(Path(tools))
    with document.at():
        definitions = openai_tools(document.data)
    used: Counter[bool] = Counter()
    for decision in decisions:
        used[not decision.tools] += 1
        yield decision if decision.tools else with_tools(decision, definitions)
    if used[False] and not used[True]:
        raise TabiaError(
            f"{tools}: not used, since every decision in the logs has its own tools; leave --tools out"
        )


def gather(
    decisions: Iterable[Decision],
    labeller: Labeller,
    watched: WatchCheck,
    per_label: int | None = None,
    seed: int = 0,
    only: Container[int] | None = None,
) -> Gathered:
    """`only` are the numbers of those to take. The others are still read, for the results of tools that they show."""
    gathered = Gathered()
    with closing(Shortlist(per_label, seed)) as pool, closing(ToolResults()) as results, closing(labeller):
        for number, decision in enumerate(decisions, 1):
            gathered.decisions = number
            if why := decision.unreadable.partition(":")[0]:
                _count(gathered.unreadable, why, f"{decision.place}: {decision.unreadable}")
            if decision.left_out and (labeller.keeps_messages or decision.state is None):
                _count(gathered.left_out, decision.left_out, decision.place)
                continue
            if not labeller.holds_position(decision):
                gathered.empty += 1
                continue
            with located(decision.place):
                turn = results.see(decision)
                labelled = labeller(decision) if only is None or number in only else None
                if labelled is None:
                    gathered.unmatched += 1
                    continue
                entry, position = labelled
                if entry.label in (TARGET, CONTROL) and not (entry.watch or labeller.probe):
                    watched.require(decision, by_expressions=bool(labeller.expressions))
                watched.see(decision, position)
                gathered.dropped.update(_lost(decision) if entry.messages else ())
                tools = (decision.tools if entry.messages else None) or []
                grading, erred = digest([entry.watch, position.answers]), ERRED in position.tags
                if identity := pool.wants(position.identity, entry.label, grading, tools, erred):
                    match = decision.match or str(decision.source.get("file", "")).split(".")[0]
                    data = entry.model_dump(exclude_defaults=True) | {"id": match or "-"}
                    pool.keep(Found(identity, data, traits(position, decision.match), tools, turn, number))
        if gathered.left_out and sum(count for count, _ in gathered.left_out.values()) == gathered.decisions:
            raise TabiaError(f"no call in the logs can be sent again: {'; '.join(gathered.reasons_left_out)}")
        counts = pool.counts()
        gathered.twins, gathered.conflicts = pool.twins, counts[None]
        gathered.found = {label: counts[label] for label in labeller.labels}
        gathered.chosen = [
            _with_results(found, results) for label in labeller.labels for found in pool.chosen(label)
        ]
    return gathered


def _lost(decision: Decision) -> list[str]:
    called = decision.message and not decision.tools and take_apart(decision.message).calls
    return [*decision.dropped, *(["the tools, which the log lacks and --tools can give"] if called else [])]


def _with_results(found: Found, results: ToolResults) -> Found:
    recorded: list[Data] = results.at(*found.turn) if found.turn else []
    return replace(found, entry=found.entry | {"results": recorded}) if recorded else found
