"""The folder of one series: its matches, its ledger and its report."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tabia.commands.play.series import Pairing, Series
from tabia.errors import TabiaError
from tabia.logs.match_file import Match, load_match, save_match
from tabia.logs.matches import Discrepancy, replay
from tabia.results.folder import writing


@dataclass(frozen=True)
class MatchFolder:
    path: Path
    series: Series

    @property
    def ledger(self) -> Path:
        return self.path / "ledger.jsonl"

    def kept(self) -> Iterator[tuple[int, Match]]:
        """The matches that an earlier run ended, by number. An abandoned one is to be played again."""
        if (self.path / "samples.csv").exists():
            raise TabiaError(f"{self.path}: this folder holds an eval's report; give another --out")
        for file in sorted(self.path.glob("matches/*.json")):
            if not file.stem.isdecimal() or file != self._file(int(file.stem)):
                continue
            pairing, match = Pairing(self.series, int(file.stem)), load_match(file)
            if match.id != pairing.id:
                raise TabiaError(
                    f"{file}: this match was played with another game, rule, seed, player or arm; "
                    "give another --out, or remove the folder"
                )
            try:
                deque(replay(match), maxlen=0)
            except Discrepancy as error:
                raise TabiaError(f"{file}: {error}; remove the file to have the match played again") from None
            if match.result.ending != "abandoned":
                yield pairing.number, match.model_copy(update={"players": pairing.entrants})

    def save(self, number: int, match: Match) -> None:
        with writing(self._file(number).parent):
            save_match(self._file(number), match)

    def _file(self, number: int) -> Path:
        return self.path / "matches" / f"{number:04}.json"
