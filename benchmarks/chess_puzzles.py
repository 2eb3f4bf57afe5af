"""How often the option that the engine prefers solves a Lichess puzzle. The target is 98%.

python benchmarks/chess_puzzles.py [PUZZLES.csv [COUNT [ENGINE]]]
"""

import shutil
import sys
import time
from itertools import islice
from pathlib import Path

from verdicts import skip

from tabia.games import find_game
from tabia.games.solution import Engine
from tabia.logs import read_logs

PUZZLES = Path(__file__).parents[2] / "shared" / "data" / "chess" / "puzzles.csv"
STOCKFISH = shutil.which("stockfish") or shutil.which("/usr/games/stockfish")


def main(path=PUZZLES, count=500, command=STOCKFISH):
    if path is PUZZLES and not path.is_file():
        skip("give a table of Lichess's puzzles")
    if not command:
        skip("stockfish is not installed")
    puzzles = list(islice(read_logs(path, "puzzles"), int(count)))
    start = time.monotonic()
    with find_game("chess").solver(Engine(command)) as solve:
        solved = [(puzzle.hidden, solve(puzzle.state, {})) for puzzle in puzzles]
    seconds = (time.monotonic() - start) / len(puzzles)
    same = sum(solution.best == hidden["best"] for hidden, solution in solved)
    blunders = sum(solution.losses[hidden["best"]] > solution.threshold for hidden, solution in solved)
    print(f"{solved[0][1].solver}, {seconds:.2f} s a position")
    print(
        f"Its move is the puzzle's in {same} of {len(puzzles)}; it calls {blunders} of the solutions a blunder."
    )
    return same >= 0.98 * len(puzzles)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
