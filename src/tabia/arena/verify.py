"""Re-checking saved matches."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tabia.errors import TabiaError
from tabia.logs.match_file import load_match, match_files
from tabia.logs.matches import Discrepancy, replay


@dataclass(frozen=True)
class Verification:
    file: Path
    moves: int
    fault: str | None
    """The first thing that does not hold, or None."""


def _check(file: Path) -> Verification:
    match = load_match(file)
    moves = sum(turn.action is not None for turn in match.turns)
    try:
        deque(replay(match), maxlen=0)
    except Discrepancy as error:
        return Verification(file, moves, str(error))
    except TabiaError as error:
        raise TabiaError(f"{file}: {error}") from None
    return Verification(file, moves, None)


def verify_matches(paths: str | Path | Iterable[str | Path]) -> list[Verification]:
    """Replays saved matches through the rules. A file that is no match raises TabiaError.

        assert not any(match.fault for match in verify_matches("matches/greedy"))

    Args:
        paths: Files of matches, or folders of them.
    """
    given = [paths] if isinstance(paths, str | Path) else paths
    return [_check(file) for path in given for file in match_files(Path(path))]
