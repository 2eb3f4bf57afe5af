"""`tabia serve` as a process of its own, and matches for it to show."""

import random
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

from tabia.games import find_game
from tabia.logs.match_file import Entrant, Exchange, Match, MatchResult, Turn
from tabia.logs.matches import result_of

HOSTILE = "</script><script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"


@dataclass
class Served:
    url: str
    process: subprocess.Popen


@contextmanager
def serving(folder):
    command = [sys.executable, "-m", "tabia", "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Served(re.search(r"http://\S+(?=/)", process.stdout.readline())[0], process)
        finally:
            process.send_signal(signal.SIGINT)


def _attempt(outcome, text, **fields):
    request = {"messages": [{"role": "user", "content": "Your move."}]}
    return Exchange(request=request, reply={"role": "assistant", "content": text}, outcome=outcome, **fields)


def model_match():
    """Congkak in which a model always sows its first house with seeds, and predicts a store of 99.

    In its first turn it is refused once.
    """
    game = find_game("congkak")
    table, turns = game.start(0, {}), []
    while table.seat is not None:
        state, attempts = table.state(), []
        if table.seat == 0:
            action = game.options(state)[0].action
            if not turns:
                nine = {"type": "sow", "house": 9}
                attempts.append(
                    _attempt("illegal", HOSTILE, action=nine, reason="there is no house 9", trace=HOSTILE)
                )
            trace = f"先走这一格 {len(turns)}\x00\ud83d"
            attempts.append(_attempt("legal", trace, action=action, trace=trace, predictions={"store": 99}))
        else:
            action = game.bot("greedy").choose(state, random.Random(0))
        after = table.play(action)
        turns.append(
            Turn(seat=table.seat, state=state, attempts=attempts, action=action, scores=after.scores)
        )
        table = after
    players = Entrant(name="<b>house</b>", model="house", arm="plain"), Entrant(name="greedy", bot="greedy")
    result = result_of(table, turns[-1])
    return Match(format=1, id="0001", game="congkak", seed=0, players=players, result=result, turns=turns)


def forfeited(match):
    """That match, if the model's replies had all been refused in its second turn."""
    first, second = match.turns[:2]
    last = second.model_copy(
        update={"attempts": first.attempts[:1] * 3, "action": None, "scores": first.scores}
    )
    result = MatchResult(ending="forfeit", winner=1, scores=first.scores)
    return match.model_copy(update={"turns": (first, last), "result": result})


def dice_match():
    game, rng = find_game("liars-dice"), random.Random(0)
    table, turns = game.start(0, {}), []
    while table.seat is not None:
        action = game.bot("random").move(table, rng)
        after = table.play(action)
        turns.append(Turn(seat=table.seat, state=table.state(), action=action, scores=after.scores))
        table = after
    players = Entrant(name="north", bot="random"), Entrant(name="south", bot="random")
    result = result_of(table, turns[-1])
    return Match(format=1, id="0001", game="liars-dice", seed=0, players=players, result=result, turns=turns)
