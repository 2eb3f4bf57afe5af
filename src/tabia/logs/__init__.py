"""Readers of match logs. Each is a function from a path to decisions, with a `tabia.logs` entry point."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tabia.actions import Action, Option
from tabia.data import Data
from tabia.errors import TabiaError
from tabia.models.protocol import Reply
from tabia.plugins import load_plugin

__all__ = ["Decision"]


@dataclass(frozen=True)
class Decision:
    """One logged decision. None means that the log does not say."""

    source: Data
    """Where it stands in the log, such as the file, match and turn."""
    game: str | None = None
    match: str | None = None
    time: str | None = None
    player: str | None = None
    bot: bool = False
    """Whether the log says that the player is a program, not a model."""
    state: Data | None = None
    messages: list[Data] | None = None
    """The prompt as it was sent."""
    tools: list[Data] | None = None
    options: list[Option] | None = None
    reply: str | None = None
    """The model's words."""
    action: Action | None = None
    """What was decided."""
    executed: Action | None = None
    """What reached the game; empty if the log says that nothing did."""
    attempts: int = 1
    """How often the model was asked, where a log keeps the retries of a decision together."""
    cost_usd: float | None = None
    facts: Data = field(default_factory=dict)
    hidden: Data = field(default_factory=dict)
    tags: tuple[str, ...] = ()
    unreadable: str = ""
    """Why no action could be read from a reply to a request with tools."""
    actions: tuple[Action, ...] = ()
    """All the calls of a reply that made several. `action` is the first."""
    label: str | None = None
    watch: tuple[Action, ...] = ()
    message: Reply | None = field(default=None, compare=False)
    """The assistant's whole message, if the action was read from one."""
    results: tuple[Data, ...] = ()
    """The tools' messages that answered its calls, where the log has them beside it."""
    settings: Data = field(default_factory=dict)
    """The rest of its request, in OpenAI's spelling: `tool_choice`, `response_format`, `temperature` and so on."""
    route: str | None = None
    """How an eval names the model that answered, where the log tells."""
    left_out: str = ""
    """Why it cannot be sent again faithfully, as in "with a document". It then gives no position."""
    dropped: tuple[str, ...] = ()
    """The names of what its request had and a replay will not."""

    @property
    def all_actions(self) -> list[Action]:
        return list(self.actions or filter(None, [self.action]))

    @property
    def place(self) -> str:
        """For messages: `agent.jsonl:17`, or `replay.json, match 3, turn 5`."""
        file = self.source.get("file", "the log")
        if "line" in self.source:
            return f"{file}:{self.source['line']}"
        return ", ".join(
            [str(file), *(f"{key} {value}" for key, value in self.source.items() if key != "file")]
        )


LogReader = Callable[[Path], Iterator[Decision]]


def find_reader(name: str | None, *, messages_key: str | None = None) -> LogReader:
    """With no name, one that works out the format of each file."""
    if messages_key is not None and name not in (None, "conversations"):
        raise TabiaError("--messages-key goes with --from conversations")
    if name is None and messages_key is None:
        return _read_as_it_looks
    reader: Callable[..., Iterator[Decision]] = load_plugin(
        "tabia.logs", name or "conversations", "log format"
    )
    return reader if messages_key is None else partial(reader, messages_key=messages_key)


def _read_as_it_looks(path: Path) -> Iterator[Decision]:
    from tabia.logs.formats import format_of_file

    name, _, messages_key = format_of_file(path).partition(" --messages-key ")
    return find_reader(name, messages_key=messages_key or None)(path)


def log_paths(logs: str | Path | Iterable[str | Path]) -> list[Path]:
    """Each log once. A missing one is found now, not after the others have been read."""
    paths = [Path(log) for log in ([logs] if isinstance(logs, str | Path) else logs)]
    for path in paths:
        if not path.exists():
            raise TabiaError(f"{path}: there is no such log")
    return list({path.resolve(): path for path in paths}.values())


def read_logs(
    logs: str | Path | Iterable[str | Path], format: str | None, *, messages_key: str | None = None
) -> Iterator[Decision]:
    """The decisions in one log or several, streamed."""
    reader = find_reader(format, messages_key=messages_key)
    for path in log_paths(logs):
        yield from reader(path)
