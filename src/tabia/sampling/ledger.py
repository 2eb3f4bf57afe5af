"""The append-only record of every call, and what it holds for each sample's key."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, Self

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.evals import Eval
from tabia.models.backends import stamp_now
from tabia.models.protocol import Chances, Reply
from tabia.sampling.attempt import Attempt, messages_id
from tabia.sampling.cells import Cell, Draw, cells
from tabia.sampling.ledger_file import LedgerWriter, read_attempts
from tabia.sampling.symptoms import CutPrompts
from tabia.spool import Spool
from tabia.text import counted, listed


@dataclass(slots=True)
class _Departed:
    """What the ledger has of a position that is not in the suite."""

    samples: int = 0
    """One more than its highest index."""
    lends: bool = False


class Loans:
    """They follow from the eval and the ledger alone, and are never written down. So every command finds the same
    ones, and a position that comes back to the suite has its samples to itself."""

    def __init__(self, eval: Eval) -> None:
        self._eval = eval
        self._in_suite = {position.identity for position in eval.suite.positions}
        self._departed: dict[str, dict[str, _Departed]] = defaultdict(lambda: defaultdict(_Departed))
        """By the id of the messages, which narrows the search, and by position. Only a key proves a match."""

    def note(self, attempt: Attempt) -> None:
        if attempt.position in self._in_suite or attempt.in_match or not attempt.samples:
            return
        messages = attempt.messages_id or messages_id(attempt.request.get("messages"))
        departed = self._departed[messages][attempt.position]
        departed.samples = max(departed.samples, *(sample.index + 1 for sample in attempt.samples))
        # A position is often taken from a match for its reply there, so that reply must never measure it.
        # Format 1 does not mark a turn, but a turn has only one sample.
        departed.lends |= attempt.format > 1 or departed.samples > 1

    def pairs(self, time_of: Callable[[str], datetime | None]) -> Iterator[tuple[str, str]]:
        """The key of each sample that is lent, and of the one that takes it. `time_of` is None without a reply."""
        for messages, alike in self._cells_by_request():
            lenders = {name: one for name, one in self._departed[messages].items() if one.lends}
            first = next(iter(alike.values())).draw(0)
            for index in range(max((one.samples for one in lenders.values()), default=0)):
                offered = (replace(first, position=name, index=index).key for name in lenders)
                asked = (replace(first, position=name, index=index).key for name in sorted(alike))
                # The first in each order are paired, so samples that a run then draws for the rest move no loan.
                spare = sorted((time, key) for key in offered if (time := time_of(key)))
                lacking = (key for key in asked if time_of(key) is None)
                yield from zip((key for _, key in spare), lacking, strict=False)

    def _cells_by_request(self) -> list[tuple[str, dict[str, Cell]]]:
        """Cells whose keys differ only in the position, by that, after the id of their messages."""
        groups: dict[str, tuple[str, dict[str, Cell]]] = {}
        for cell in cells(self._eval) if self._departed else ():
            if cell.shuffle_seed is not None:  # the order that a sample sees comes from its position
                continue
            draw = cell.draw(0)
            if (messages := messages_id(draw.request.messages)) in self._departed:
                _, alike = groups.setdefault(replace(draw, position="").key, (messages, {}))
                alike[draw.position] = cell
        return list(groups.values())


class Record(NamedTuple):
    """A sample's reply, or why there is none. Cost and tokens are its share of its call's."""

    reply: Reply | None
    failure: str | None
    error: str
    time: datetime
    served_by: str | None
    cost_usd: float
    cost_is_bound: bool
    input_tokens: float | None
    output_tokens: float | None
    seconds: float | None
    saved_usd: float = 0.0
    """By the provider's prompt cache."""
    prompt_tokens: int | None = None
    """Its call's input tokens, whole."""
    warnings: Sequence[str] = ()
    """Those that its call gave rise to."""


class Ledger:
    """Holds its keys in memory, and its replies in a spool. Reading takes no lock."""

    def __init__(self, path: Path, max_age: timedelta | None = None, *, lend_to: Eval | None = None) -> None:
        self.path = Path(path)
        self._max_age, self._lend_to = max_age, lend_to
        self._stamp_now = cache(stamp_now)
        self._opened = datetime.now(UTC)
        self._restored = 0
        self._cut_prompts: dict[str, CutPrompts] = defaultdict(CutPrompts)
        self._of_calls: dict[str, None] = {}
        if self.path.exists() and not self.path.is_file():
            raise TabiaError(f"{self.path}: a ledger must be a plain file; name one, such as ledger.jsonl")
        self._read()

    @classmethod
    def of(cls, eval: Eval, path: Path) -> Self:
        """With the eval's `max_age`. Its positions take the samples of those that have left its suite."""
        return cls(path, eval.max_age, lend_to=eval)

    def has_reply(self, key: str) -> bool:
        if key not in self._replies:
            self._lend()
        if key in self._too_old and key not in self._replies:
            self._set_aside.add(key)
        return key in self._replies

    def get(self, key: str) -> Record | None:
        """The earliest success, or else the latest failure."""
        place = self._replies[key] if self.has_reply(key) else self._failures.get(key)
        if place is None:
            return None
        time, reply, failure, error, *rest = self._spool.get(place)
        return Record(reply and _reply(*reply), failure, error, datetime.fromisoformat(time), *rest)

    def use(self, draw: Draw, record: Record | None = None) -> Record | None:
        """Its record, for a result that will rest on it. What is amiss with it is then among the warnings."""
        if record := record or self.get(draw.key):
            self._of_calls |= dict.fromkeys(record.warnings)
            if record.reply:
                self._cut_prompts[draw.model.name].note(draw.request, record.prompt_tokens)
        return record

    def total_usd(self, model: str) -> float:
        """What every run has spent on the model of this name."""
        return self._usd.get(model, 0.0)

    def model_has_changed(self, route: str, served_by: str | None) -> bool:
        """Whether the model's folder has other files now than when it served that reply."""
        now = self._stamp_now(route)
        then = now and re.search(r"@(\w{12}) ", served_by or "")
        return bool(then and then[1] != now)

    @property
    def warnings(self) -> list[str]:
        """Damaged or lost lines, and whatever was amiss with the samples that were asked for so far."""
        cut = (prompts.warning(model) for model, prompts in self._cut_prompts.items())
        warnings = [*self._of_calls, *filter(None, cut)]
        if self._damaged:
            first, *_ = numbers = self._damaged
            which = "this line is" if len(numbers) == 1 else f"lines {listed(list(map(str, numbers)))} are"
            warnings.append(
                f"{self.path}:{first}: {which} torn or damaged, and left out; a run draws again what is missing"
            )
        if self._restored:
            warnings.append(
                f"{self.path}: it was replaced or removed during the run, "
                f"so the {counted(self._restored, 'line')} that it lost had to be written again"
            )
        if self._set_aside:
            ages = sorted({self._too_old[key] for key in self._set_aside})
            warnings.append(
                f"{self.path}: set aside {counted(len(self._set_aside), 'sample')} older than {' or '.join(ages)}"
            )
        return warnings

    @contextmanager
    def appending(self) -> Iterator[Callable[[Attempt], None]]:
        """Lock the ledger against other runs, and give the function that adds an attempt to it."""
        from filelock import FileLock, Timeout

        with ExitStack() as stack:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(f"{self.path.resolve()}.lock", blocking=False))
                if self._version != _version(self.path):
                    self._read()
                writer = stack.enter_context(closing(LedgerWriter(self.path)))
                writer.mend()
            except Timeout:
                raise TabiaError(
                    f"{self.path}: another run is writing to this ledger; wait for it, or use another --out"
                ) from None
            except OSError as error:
                raise TabiaError(f"{self.path}: cannot write the ledger: {error.strerror}") from None
            try:
                yield partial(self._append, writer)
            finally:
                writer.finish()
                self._restored += writer.restored

    def _append(self, writer: LedgerWriter, attempt: Attempt) -> None:
        writer.append(attempt)
        self._take(attempt)

    def _read(self) -> None:
        self._version = _version(self.path)
        self._spool = Spool()
        self._replies: dict[str, int] = {}
        self._failures: dict[str, int] = {}
        self._too_old: dict[str, str] = {}
        """By key: what its reply is older than."""
        self._set_aside: set[str] = set()
        self._ids: set[str] = set()
        self._usd: dict[str, float] = defaultdict(float)
        self._damaged: list[int] = []
        self._loans = Loans(self._lend_to) if self._lend_to else None
        for attempt in read_attempts(self.path, self._damaged):
            self._take(attempt, self._older_than(attempt))

    def _lend(self) -> None:
        """Once, at the first sample that is missing, since it may have to render every cell."""
        if self._loans:
            for lender, borrower in self._loans.pairs(self._time_of_reply):
                self._replies[borrower] = self._replies.pop(lender)
            self._loans = None

    def _time_of_reply(self, key: str) -> datetime | None:
        return self._time_at(self._replies[key]) if key in self._replies else None

    def _time_at(self, place: int) -> datetime:
        return datetime.fromisoformat(self._spool.get(place)[0])

    def _older_than(self, attempt: Attempt) -> str | None:
        """What keeps its samples from counting."""
        if self.model_has_changed(attempt.model, attempt.served_by):
            return "the model's files"
        if self._max_age is not None and self._opened - attempt.time > self._max_age:
            return "max_age"
        return None

    def _take(self, attempt: Attempt, older_than: str | None = None) -> None:
        if attempt.id in self._ids:
            return
        self._ids.add(attempt.id)
        self._usd[attempt.name] += attempt.cost_usd
        if older_than:
            self._too_old |= {sample.key: older_than for sample in attempt.samples if not sample.failure}
            return
        if self._loans:
            self._loans.note(attempt)
        answered = sum(sample.message is not None for sample in attempt.samples)
        about = _each_sample(attempt, answered or len(attempt.samples) or 1)
        for sample in attempt.samples:
            reply = None
            if sample.message is not None and not sample.failure:
                chances = attempt.chances_of(sample)
                reply = sample.message, sample.finish_reason or "stop", chances and chances.model_dump()
            places = self._replies if reply else self._failures
            if sample.key in places:
                known = self._time_at(places[sample.key])
                # The earliest success counts, and the latest failure.
                replaces = attempt.time < known if reply else attempt.time > known
                if not replaces:
                    continue
            fields = attempt.time.isoformat(), reply, sample.failure, sample.error, *about
            places[sample.key] = self._spool.put(fields)


def _reply(message: Data, finish_reason: str, chances: Data | None) -> Reply:
    return Reply(message, finish_reason, None if chances is None else Chances.model_validate(chances))


def _version(path: Path) -> tuple[int, int, int] | None:
    """Changes when the file does."""
    if not path.exists():
        return None
    stat = path.stat()
    return stat.st_ino, stat.st_size, stat.st_mtime_ns


def _each_sample(attempt: Attempt, samples: int) -> tuple[object, ...]:
    """The fields of a Record that follow its time."""
    tokens = (
        None if used is None else used / samples for used in (attempt.input_tokens, attempt.output_tokens)
    )
    cost, saved = attempt.cost_usd / samples, attempt.saved_usd / samples
    shares = cost, attempt.cost_is_bound, *tokens, attempt.seconds_each(samples), saved
    return attempt.served_by, *shares, attempt.input_tokens, tuple(attempt.warnings)
