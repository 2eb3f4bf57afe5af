"""Playing a series of matches into a folder, and going on where a stopped run left off."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tabia.arena.outline import finding, outline
from tabia.arena.referee import ModelTurn, play_match
from tabia.arena.report import Play, build_report, summarise
from tabia.arena.series import ModelPlayer, Pairing, Series, load_players
from tabia.errors import TabiaError
from tabia.files.evals import check_budget
from tabia.logs.match_file import Match, load_match, save_match
from tabia.logs.matches import Discrepancy, find_playable, replay
from tabia.results.writer import claim, write_result, writing
from tabia.sampling.ledger import Ledger
from tabia.sampling.session import Session
from tabia.text import counted, dollars


@dataclass(frozen=True)
class MatchFolder:
    path: Path
    series: Series

    def open_ledger(self) -> Ledger:
        if (self.path / "samples.csv").exists():
            raise TabiaError(f"{self.path}: this folder holds an eval's report; give another --out")
        return Ledger(self.path / "ledger.jsonl")

    def kept(self, ledger: Ledger) -> Iterator[tuple[int, Match]]:
        """The matches that an earlier run ended, by number. An abandoned one is to be played again."""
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
            if match.result.ending == "abandoned":
                continue
            for turn in match.turns:
                route = match.players[turn.seat].model
                if route and any(ledger.model_has_changed(route, one.served_by) for one in turn.attempts):
                    raise TabiaError(
                        f"{file}: the files of {route} have changed since it played this match; "
                        "give another --out, or remove the folder"
                    )
            yield pairing.number, match.model_copy(update={"players": pairing.entrants})

    def save(self, number: int, match: Match) -> None:
        with writing(self._file(number).parent):
            save_match(self._file(number), match)

    def _file(self, number: int) -> Path:
        return self.path / "matches" / f"{number:04}.json"


def play_matches(
    game: str,
    players: Sequence[str],
    *,
    out: str | Path,
    games: int = 20,
    seed: int = 0,
    rules: Mapping[str, Any] | None = None,
    sampling: Mapping[str, Any] | None = None,
    budget: float | None = None,
    concurrency: int = 16,
    progress: Callable[[str], None] = lambda line: None,
) -> Play:
    """Plays the matches that the folder lacks, saves each as it ends, and writes the report.

        play_matches("congkak", ["random", "greedy"], games=4, out="matches/greedy")

    Args:
        game: Its name, such as `chess` or `openspiel:kuhn_poker`.
        players: Two, each a bot, `MODEL@ARM` or a player's file.
        out: The folder for the matches and their report.
        games: How many matches. The players take turns to move first.
        seed: Settles the dice and the bots' choices.
        rules: The game's own options.
        sampling: Settings for both models.
        budget: The most that it may spend, in USD. A paid player needs it.
        concurrency: How many matches are played at once.
        progress: Is called with a line of text as matches end.
    """
    if games < 1 or concurrency < 1:
        raise TabiaError("games and concurrency must each be 1 or more")
    check_budget(budget)
    if find_playable(game).cooperative:
        raise TabiaError(
            f"{game} is cooperative: its players share one score, so it has no win rate here; "
            "test its decisions as frozen positions"
        )
    seated = load_players(find_playable(game), list(players), dict(sampling or {}))
    series = Series(game, dict(rules or {}), seed, seated)
    try:
        Pairing(series, 1).start()
    except ValueError as error:
        raise TabiaError(f"--rule: {error}") from None
    count = min(games, 2) if series.deterministic else games
    folder = MatchFolder(Path(out), series)
    ledger = folder.open_ledger()
    summaries = {number: summarise(match) for number, match in folder.kept(ledger) if number <= count}
    wanted = [Pairing(series, number) for number in range(1, count + 1) if number not in summaries]
    models = [player for player in seated if isinstance(player, ModelPlayer)]
    arms = [player.arm for player in models]
    session = Session(ledger, arms, budget_usd=budget, concurrency=concurrency, offline=not models)

    def tell() -> None:
        spent = dollars(session.total_usd)
        calls = f", {counted(session.calls, 'call')}, {spent} spent" if models else ""
        progress(f"{len(summaries):,} of {counted(count, 'match', 'matches')} played{calls}")

    async def play_some(queue: Iterator[Pairing]) -> None:
        for pairing in queue:
            match = await play_match(pairing, session)
            folder.save(pairing.number, match)
            summaries[pairing.number] = summarise(match)

    if wanted:
        with session:
            # Whatever would stop the second player is found before the first is paid for.
            session.check(ModelTurn(wanted[0], 1, wanted[0].start(), one).draw() for one in models)
            queue = iter(wanted)
            session.run(_together([play_some(queue) for _ in range(concurrency if models else 1)], tell))
    report = build_report(series, [summaries[number] for number in sorted(summaries)], games, session)
    return write_result(
        replace(report, findings=(finding(report),), blocks=outline(report)), claim(folder.path, Play.kind)
    )


async def _together(work: Sequence[Coroutine[Any, Any, None]], each_second: Callable[[], None]) -> None:
    """Ends when all the work has, or with the first error."""
    try:
        async with asyncio.TaskGroup() as group:
            pending = {group.create_task(one) for one in work}
            while pending:
                each_second()
                _, pending = await asyncio.wait(pending, timeout=1)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
