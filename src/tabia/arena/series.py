"""A series of matches: who plays, and each pairing. Everything about a match follows from the series and its number."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tabia.data import Data, digest
from tabia.errors import TabiaError, suggest
from tabia.files.arms import Arm, load_arm
from tabia.files.documents import VersionedFile, read_document
from tabia.files.eval_file import ModelEntry
from tabia.files.eval_models import settled_model
from tabia.games import Bot, PlayableGame, Table
from tabia.logs.match_file import Entrant
from tabia.logs.matches import find_playable
from tabia.models.protocol import ModelSpec

SAMPLING: Data = {"temperature": 0.8, "max_tokens": 400}


class PlayerFile(VersionedFile):
    """A model and the arm that it plays with."""

    name: str | None = None
    """Default: the file's stem."""
    model: ModelEntry
    """A route, or a whole entry as in an eval's `models`."""
    arm: str


@dataclass(frozen=True)
class BotPlayer:
    name: str
    kind: str
    bot: Bot

    @property
    def deterministic(self) -> bool:
        return self.bot.deterministic

    @property
    def entrant(self) -> Entrant:
        return Entrant(name=self.name, bot=self.kind)


@dataclass(frozen=True)
class ModelPlayer:
    name: str
    model: ModelSpec
    arm: Arm

    def __post_init__(self) -> None:
        if self.arm.file.capture:
            raise TabiaError(f"{self.arm}: an arm with 'capture' needs an eval, and cannot play a match")

    @property
    def deterministic(self) -> bool:
        return self.model.sampling.get("temperature") == 0 and self.arm.file.shuffle is False

    @cached_property
    def entrant(self) -> Entrant:
        arm = self.arm.file.model_dump(exclude={"description", "waive"}, exclude_defaults=True)
        identity = digest([self.model.model, self.model.api_base, self.model.sampling, arm])
        return Entrant(name=self.name, model=self.model.model, arm=self.arm.name, identity=identity)


Player = BotPlayer | ModelPlayer


def _from_file(path: Path, sampling: Data) -> ModelPlayer:
    document = read_document(path)
    if "model" not in document.mapping():
        advice = f"a player file has 'model' and 'arm'; if this is an arm, write MODEL@{path}"
        raise document.error([], advice)
    file = document.model(PlayerFile)
    try:
        arm = load_arm(path.parent / file.arm)
    except TabiaError as error:
        raise document.error(["arm"], error) from None
    model = file.model.model_copy(update={"sampling": file.model.sampling | sampling})
    return ModelPlayer(file.name or path.stem, settled_model(model, SAMPLING, path.parent), arm)


def _player(game: PlayableGame, given: str, sampling: Data) -> Player:
    if bot := game.bot(given):
        return BotPlayer(given, given, bot)
    if not given.lower().endswith((".yaml", ".yml")):
        raise TabiaError(
            f"--player: there is no bot {given!r}; {suggest(given, game.bot_names)}"
            " (a model plays as MODEL@ARM.yaml, or from a player file)"
        )
    route, _, arm_path = given.rpartition("@")  # a route may itself hold an @
    if not route or Path(given).is_file():
        return _from_file(Path(given), sampling)
    arm = load_arm(Path(arm_path).expanduser())
    model = settled_model(ModelSpec(name=route, model=route, sampling=sampling), SAMPLING, Path())
    return ModelPlayer(f"{route}@{arm.name}", model, arm)


def load_players(game: PlayableGame, given: list[str], sampling: Data) -> tuple[Player, Player]:
    """`sampling` overrides the settings of both."""
    if len(given) != 2:
        more = ", and a game of more has no win rate here" if len(given) > 2 else ""
        raise TabiaError(f"a match has two players, not {len(given)}{more}; give --player twice")
    first, second = (_player(game, one, sampling) for one in given)
    if first.name == second.name:
        return replace(first, name=f"{first.name} (1)"), replace(second, name=f"{second.name} (2)")
    return first, second


@dataclass(frozen=True)
class Series:
    game: str
    rules: Data
    seed: int
    players: tuple[Player, Player]

    @property
    def deterministic(self) -> bool:
        """Whether every match with the same seating is the same match."""
        return find_playable(self.game).deterministic and all(one.deterministic for one in self.players)


@dataclass(frozen=True)
class Pairing:
    series: Series
    number: int
    """From 1. The first player has seat 0 in the odd ones."""

    @property
    def seed(self) -> int:
        return int(digest([self.series.seed, self.number])[:12], 16)

    @property
    def players(self) -> tuple[Player, Player]:
        """By seat."""
        first, second = self.series.players
        return (first, second) if self.number % 2 else (second, first)

    @property
    def entrants(self) -> tuple[Entrant, Entrant]:
        return self.players[0].entrant, self.players[1].entrant

    @cached_property
    def identity(self) -> str:
        """Names are no part of it."""
        seated = [entrant.bot or entrant.identity for entrant in self.entrants]
        return digest([self.series.game, self.series.rules, self.seed, seated])

    @property
    def id(self) -> str:
        return f"{self.number:04}-{self.identity[:8]}"

    def start(self) -> Table:
        return find_playable(self.series.game).start(self.seed, self.series.rules)
