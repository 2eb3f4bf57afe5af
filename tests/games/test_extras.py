"""Without python-chess and OpenSpiel."""

import subprocess
import sys

SCRIPT = """
import sys
sys.modules.update(chess=None, pyspiel=None, open_spiel=None)
from tabia.errors import TabiaError
from tabia.games import find_game, game_names
from tabia.logs import find_reader
from tabia.web.play import games_to_play

print(game_names(), list(games_to_play()), find_reader("game-arena").__name__)
for find, name in [(find_game, "chess"), (find_game, "openspiel:nim"), (find_reader, "pgn"), (find_reader, "puzzles")]:
    try:
        find(name)
    except TabiaError as error:
        print(str(error).partition("; ")[2])
"""


def test_the_other_games_load_and_a_missing_extra_says_what_to_install():
    lines = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True).stdout.splitlines()
    assert lines == [
        "['congkak', 'liars-dice', 'magic'] ['congkak'] read",
        *(f"run pip install 'tabia[{extra}]'" for extra in ("chess", "openspiel", "chess", "chess")),
    ]
