"""The tools' results that a log has for each turn of an agent: all that it did between two messages of the user.

A decision's own calls are answered only in the prompts of later ones, so results are gathered from the whole log, in
a temporary database, before any position is given them.
"""

import json
import sqlite3
from dataclasses import dataclass, replace

from tabia.data import Data, canonical_json, digest
from tabia.files.positions import SYSTEM_ROLES
from tabia.logs import Decision
from tabia.models.protocol import Reply, message_text
from tabia.replies.message import take_apart
from tabia.replies.reading import logged_actions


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
                calls[at] = replace(calls[at], result=message_text(message))
    return calls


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
        said = [message for message in messages[:start] if message["role"] not in SYSTEM_ROLES]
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
