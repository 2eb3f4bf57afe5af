"""How long the Congkak bot takes over a move, and what pruning saves.

python benchmarks/congkak_search.py [DEPTH]
"""

import random
import statistics
import sys
import time

from verdicts import judge

from tabia.games import find_game
from tabia.games.congkak.rules import board_of, moves, sow, turned

GAMES = 20
TARGET = 2
"""Without pruning the search would be slower than the bare visit."""


def visit_all(board, rules, depth):
    """The same tree with no pruning: the yardstick for this machine."""
    for house in moves(board):
        sown = sow(board, house, rules)
        if depth > 1:
            visit_all(sown.board if sown.again else turned(sown.board), rules, depth - 1)


def milliseconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return (time.process_time() - start) * 1000


def main(depth):
    game, rng = find_game("congkak"), random.Random(0)
    bot = game.bot(f"search:{depth}")
    states = []
    for number in range(GAMES):
        table, seats = game.start(0, {}), [bot, game.bot("random")][:: 1 if number % 2 else -1]
        while table.seat is not None:
            states.append(table.state())
            table = table.play(seats[table.seat].choose(table.state(), rng))
    pruned = [milliseconds(bot.choose, state, rng) for state in states]
    whole = [milliseconds(visit_all, *board_of(state), depth) for state in states]
    print(f"search:{depth} on the {len(states)} positions of {GAMES} games against random")
    print(f"median {statistics.median(pruned):.2f} ms, slowest {max(pruned):.1f} ms")
    faster = sum(whole) / sum(pruned)
    return judge(f"{faster:.1f}× as fast as visiting the whole tree; target {TARGET}×", faster >= TARGET)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 4))
