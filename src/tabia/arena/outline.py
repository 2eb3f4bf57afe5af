"""A series of matches in words, tables and a plot."""

from tabia.arena.report import Play, PlayerRow, PredictionRow
from tabia.measures.measure import Scale
from tabia.results.blocks import Block, Detail, Heading, Mark, Panel, Paragraph, Plot, Table
from tabia.results.palette import LIGHT
from tabia.stats.intervals import Estimate
from tabia.text import MISSING, counted, dollars, excerpt, percent, points, span

MOST_REASONS = 10


def finding(report: Play) -> str:
    player, other = report.players
    if not report.games:
        return "No game was completed."
    sentence = f"{player.name} won {player.wins:,} of {counted(report.games, 'game')} against {other.name}"
    forfeits = f" ({player.forfeits:,} by forfeit)" if player.forfeits else ""
    sentence += f", drew {player.draws:,} and lost {player.losses:,}{forfeits}."
    if other.forfeits:
        sentence += f" {other.name} forfeited {other.forfeits:,}."
    if player.ci is None:
        return sentence
    return f"{sentence} Its true win rate may be from {percent(player.ci[0])} to {percent(player.ci[1])}."


def moves_scored(row: PredictionRow) -> str:
    return "all moves" if row.slice is None else row.slice.replace("_", " ")


def _result_cells(player: PlayerRow) -> list[str]:
    return [
        player.name,
        *(f"{count:,}" for count in (player.wins, player.draws, player.losses, player.forfeits)),
        percent(player.win_rate),
        span(player.ci),
        f"{player.wins_first:,} of {player.games_first:,}",
        MISSING if player.margin is None else points(player.margin / 100, signed=True),
    ]


def _replies(report: Play) -> list[Block]:
    rows = [
        [
            p.name,
            f"{p.moves:,}",
            f"{p.replies:,}",
            f"{p.refused:,}",
            dollars(p.cost_usd),
            dollars(p.cost_per_game),
        ]
        for p in report.players
        if p.model
    ]
    if not rows:
        return []
    blocks: list[Block] = [
        Heading("Replies"),
        Table(["Player", "Moves", "Replies", "Refused", "Cost", "A game"], rows),
    ]
    refusals = sorted(report.refusals, key=lambda row: -row.count)
    if refusals:
        reasons = [
            [r.player, r.outcome, excerpt(r.reason, 100), f"{r.count:,}"] for r in refusals[:MOST_REASONS]
        ]
        blocks += [
            Heading("Refused replies"),
            Table(["Player", "Outcome", "Reason", "Count"], reasons, names=3),
        ]
    if rest := refusals[MOST_REASONS:]:
        blocks.append(Paragraph(f"report.json has {counted(len(rest), 'rarer reason')} more.", "quiet"))
    return blocks


def _predictions(report: Play) -> list[Block]:
    headers = ["Player", "Field", "On", "Moves", "Not given", "Right", "Naive rule"]
    rows = [
        [
            row.player,
            row.field,
            moves_scored(row),
            f"{row.moves:,}",
            f"{row.missing:,}",
            f"{percent(row.accuracy)} ({row.right:,})",
            f"{percent(row.naive_accuracy)} ({row.naive_right:,})",
        ]
        for row in report.predictions
    ]
    return [Heading("Predictions"), Table(headers, rows, names=3)] if rows else []


def _plot(report: Play) -> Plot:
    def short(name: str) -> str:
        return excerpt(name.rpartition("/")[2] if len(name) > 40 else name, 40)

    first = report.players[0]
    colours = {one.name: LIGHT.colour(place) for place, one in enumerate(report.players)}
    wins = [
        Mark(
            f"{short(p.name)}\n{p.wins} won, {p.draws} drawn, {p.losses} lost",
            Estimate(p.win_rate, p.ci),
            colours[p.name],
        )
        for p in report.players
    ]
    panels = [Panel("Win rate, with its 95% interval" if first.ci else "Win rate", wins)]
    if first.margins:
        mark = Mark(short(first.name), Estimate(first.margin), colours[first.name], dots=first.margins)
        title = f"Margins in the {counted(len(first.margins), 'game')} played to the end"
        panels.append(
            Panel(title, [mark], Scale(True, None, "score less the opponent's"), of_changes=True, line=0)
        )
    guesses = []
    for row in report.predictions:
        guesses += [
            Mark(f"{row.field}, {moves_scored(row)} ({row.moves:,})"),
            Mark(short(row.player), Estimate(row.accuracy), colours[row.player]),
            Mark("naive rule", Estimate(row.naive_accuracy), LIGHT.muted),
        ]
    if guesses:
        panels.append(Panel("Predictions that were exactly right", guesses))
    return Plot(
        "results.png", f"{report.game}: {counted(report.games, 'game')}", "Small dots: games.", panels
    )


def outline(report: Play) -> list[Block]:
    headers = [
        "Player",
        "Wins",
        "Draws",
        "Losses",
        "Forfeits",
        "Win rate",
        "95% interval",
        "Moving first",
        "Margin",
    ]
    return [
        _plot(report),
        Heading("Results"),
        Table(headers, [_result_cells(player) for player in report.players]),
        *_replies(report),
        *_predictions(report),
        Detail(_matches(report)),
    ]


def _matches(report: Play) -> list[Block]:
    rows = [
        [
            match.id,
            match.players[0],
            match.winner or ("draw" if match.ending == "finished" else MISSING),
            f"{match.ending}: {excerpt(match.reason, 80)}" if match.reason else match.ending,
            f"{match.scores[0]} to {match.scores[1]}",
            f"{match.moves:,}",
        ]
        for match in report.matches
    ]
    rules = "".join(f", {name} {value}" for name, value in report.rules.items())
    return [
        Heading("Matches"),
        Paragraph(f"Seed {report.seed}{rules}. A score gives the first mover's points first."),
        Table(["Match", "Moved first", "Winner", "Ending", "Score", "Moves"], rows, names=4),
    ]
