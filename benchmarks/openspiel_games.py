"""Every two-player, turn-based game of OpenSpiel plays a random match that verifies, or is refused with a reason.

python benchmarks/openspiel_games.py
"""

import sys
import tempfile

import pyspiel

from tabia import play_matches, verify_matches
from tabia.errors import TabiaError

PLAYABLE = 63
"""Of OpenSpiel 2.0. A refusal is no failure by itself, so this keeps them from growing."""


def main():
    names = sorted(
        kind.short_name
        for kind in pyspiel.registered_games()
        if kind.dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL
        and kind.min_num_players <= 2 <= kind.max_num_players
    )
    verified, refused, moves = 0, 0, 0
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            try:
                report = play_matches(f"openspiel:{name}", ["random", "random"], games=1, out=folder)
            except TabiaError as error:
                print(f"refused: {error}")
                refused += 1
                continue
            (check,) = verify_matches(folder)
        if check.fault or report.abandoned:
            print(f"FAILED: {name}: {check.fault or 'the match was abandoned'}")
        else:
            verified, moves = verified + 1, moves + check.moves
    print(
        f"Of {len(names)} games, {verified} played a match that verifies ({moves:,} moves); {refused} were refused."
    )
    print(f"The target is at least {PLAYABLE}, and none that fails.")
    return verified + refused == len(names) and verified >= PLAYABLE


if __name__ == "__main__":
    sys.exit(not main())
