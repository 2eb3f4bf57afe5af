"""Which of an agent's logged decisions a study takes, and those as its positions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from tabia.data import Data
from tabia.files.positions import PositionEntry, resolve
from tabia.files.prompts import leading, prompt_of
from tabia.files.slots import slots_in, values_in
from tabia.files.tools import openai_tools
from tabia.games import is_game
from tabia.logs import Decision
from tabia.suites.agents import WORDS, Entry
from tabia.suites.extract.gather import gather
from tabia.suites.extract.labels import Labeller, WatchCheck
from tabia.suites.extract.pool import Found
from tabia.suites.scrub import Scrubbed, scrubbed

WORDS_SHARE = 1 / 3
ACT_WEIGHT = 2
"""A tool that acts gets so many times the positions of one that reads."""
_KEPT_HIDDEN = ("recorded", "answer", "solution")
"""The rest of a log's record may be large, or private, and a gate on decisions reads none of it."""


def _before_an_act(entries: Sequence[Entry], reads: Collection[str]) -> Iterator[int]:
    """Replies in words that ask before the agent acts. It is there that a worse one acts unasked."""
    last: dict[str, Entry] = {}
    for entry in entries:
        earlier, last[entry.conversation] = last.get(entry.conversation), entry
        if earlier and earlier.kind == WORDS and entry.kind not in (WORDS, *reads):
            yield earlier.number


def choose(
    entries: Sequence[Entry], count: int, reads: Collection[str], had: Iterable[str] = ()
) -> list[int]:
    """Their numbers, so that any first few are themselves varied. `had` are the kinds of the suite's positions."""
    waiting: dict[str, list[Entry]] = defaultdict(list)
    distinct = {entry.identity: entry for entry in entries}
    for _, entry in sorted(distinct.items()):
        waiting[entry.kind].append(entry)
    holding_back = set(_before_an_act(entries, reads))
    kinds, seen, chosen = Counter(had), Counter[object](), list[int]()
    while waiting and len(chosen) < count:
        tools = [kind for kind in waiting if kind != WORDS]
        unseen = any(not kinds[kind] for kind in tools) and kinds[WORDS] > 0
        if WORDS in waiting and not (tools and (unseen or kinds[WORDS] >= WORDS_SHARE * (kinds.total() + 1))):
            kind = WORDS
        else:
            kind = min(tools, key=lambda tool: (kinds[tool] / (1 if tool in reads else ACT_WEIGHT), tool))
        entry = min(
            waiting[kind][:2000],
            key=lambda one: (
                seen[one.number in holding_back],
                seen[one.conversation],
                seen[kind, one.after_result],
            ),
        )
        waiting[kind].remove(entry)
        if not waiting[kind]:
            del waiting[kind]
        kinds[kind] += 1
        seen.update([entry.conversation, (kind, entry.after_result)])
        seen[entry.number in holding_back] += kind == WORDS
        chosen.append(entry.number)
    return chosen


def freeze(
    decisions: Iterable[Decision],
    numbers: Sequence[int],
    template: str,
    hoisted: Collection[str],
    scrub: bool | str,
    extra: Mapping[str, object] = {},
) -> tuple[Labeller, Scrubbed]:
    """In the order of `numbers`. The arm sends `template` and the `hoisted` settings, so no position keeps them."""
    order = {number: at for at, number in enumerate(numbers)}
    # Of a game whose rules Tabia lacks, the log's own state and options will do.
    decisions = (one if is_game(one.game or "") else replace(one, game=None) for one in decisions)
    labeller, frozen = Labeller(), []
    gathered = gather(decisions, labeller, WatchCheck([]), only=order)
    for found in sorted(gathered.chosen, key=lambda found: order[found.number]):
        entry = _as_frozen(found, template, hoisted) | dict(extra)
        position = resolve(PositionEntry.model_validate(entry), labeller.game)
        frozen.append(replace(found, entry=entry, identity=position.identity))
    return labeller, scrubbed(frozen, scrub, [template], labeller.game)


def _as_frozen(found: Found, template: str, hoisted: Collection[str]) -> Data:
    entry, messages = found.entry, found.entry.get("messages") or []
    changes = {
        "messages": messages[len(leading(messages)) :],
        "slots": values_in(template, prompt_of(messages), slots_in(template)),
        "settings": {key: value for key, value in entry.get("settings", {}).items() if key not in hoisted},
        "hidden": {key: value for key, value in entry.get("hidden", {}).items() if key in _KEPT_HIDDEN},
    }
    kept = {key: value for key, value in (entry | changes).items() if value or key not in changes}
    return kept | ({"tools": found.tools and openai_tools(found.tools)} if messages else {})
