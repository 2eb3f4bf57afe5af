"""What changed instead: which actions were given up for which, and the positions that moved most.

These describe the samples. They have no intervals, and no gate rests on them.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from tabia import actions
from tabia.data import Data
from tabia.files.eval_file import WATCHED
from tabia.measures.measure import Measure
from tabia.measures.tally import Side, Tally
from tabia.models.chat.completion import parsed
from tabia.results.blocks import Block, Bullets, Diff
from tabia.results.report.findings import Change
from tabia.results.report.rows import MovedRow, QuotedReply, SwapRow
from tabia.stats.sums import position_means
from tabia.text import excerpt, listed, percent, quoted

MOST_SWAPS = 5
MOST_MOVED = 3
LEAST_SHARE = 0.005
LONGEST_REPLY = 600

_CELL = ["member", "position"]


@dataclass(frozen=True)
class Instead:
    change: Change
    swaps: Sequence[SwapRow]
    moved: Sequence[MovedRow]


def what_changed_instead(
    tally: Tally, changes: Sequence[Change], headline: str, vocabulary: Collection[str] = ()
) -> list[Instead]:
    """One for each change."""
    replies = _replies(tally, headline, vocabulary) if changes else pd.DataFrame()
    return [_instead(one, replies, headline, vocabulary) for one in changes]


def in_words(found: Instead, measure: Measure) -> list[Block]:
    """A sentence on the actions, then each position with a reply from either side. Nothing, if nothing moved."""
    one = found.change
    swaps = [f"{row.taken} in place of {row.given_up} in {percent(row.share)}" for row in found.swaps]
    said = f"{listed(swaps)} of these replies" if swaps else "no action gave way to another overall"
    blocks: list[Block] = [Bullets([f"{one.ends}, on {one.label} positions: {said}."])]
    for row in found.moved:
        before, after = measure.scale.level(row.before), measure.scale.level(row.after)
        whose = " by the judge's own answers" if measure.judge else ""
        levels = f"{measure.noun} went from {before} to {after}{whose}"
        place = f"At {row.position}, {levels}. A reply from before, and one from after:"
        blocks.append(Diff(place, _quoted(row.baseline_reply), _quoted(row.reply)))
    return blocks if swaps or found.moved else []


def _quoted(reply: QuotedReply) -> str:
    outcome = "" if reply.outcome == "legal" else f"({reply.outcome})"
    text = reply.text and quoted(reply.text)
    return " ".join(filter(None, [reply.in_words, outcome, text]))


def _replies(tally: Tally, headline: str, vocabulary: Collection[str]) -> pd.DataFrame:
    """A row for each sample, with what it did: the type of its action, or why it has no legal one."""
    name = cache(lambda kind: actions.name_in_words(kind, vocabulary))
    did = pd.Series(
        [
            name(tally.samples.words(row)["action"]) if outcome == "legal" else f"({outcome})"
            for row, outcome in enumerate(tally.table["outcome"])
        ],
        dtype=object,
    )
    # Where every move is a `sow`, the type alone would show no change.
    watched = (tally.samples.values[WATCHED] == 1) & (tally.table["outcome"] == "legal")
    mixed = did.isin(did[watched]) & did.isin(did[~watched])
    did[mixed] = watched[mixed].map({True: "the watched ", False: "another "}).astype(object) + did[mixed]
    return tally.table[["model", "position"]].assign(did=did, score=tally.samples.values[headline])


def _of_side(tally: Tally, replies: pd.DataFrame, side: Side) -> pd.DataFrame:
    """`member` is the model's place in the side, which pairs it with the other side's."""
    own = replies[tally.rows(side) & (tally.table["outcome"] != "failed")]
    return own.assign(member=own["model"].map(side.models.index))


def _shifts(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """For each cell that has replies on both sides, by how much the share of each action rose."""
    before, after = (side.groupby([*_CELL, "did"]).size() / side.groupby(_CELL).size() for side in (old, new))
    both = before.index.droplevel("did").intersection(after.index.droplevel("did"))
    shifts = after.sub(before, fill_value=0)
    return shifts[shifts.index.droplevel("did").isin(both)].rename("shift").reset_index()


def _swaps(shifts: pd.DataFrame, about: Data) -> Iterator[SwapRow]:
    """Samples are not paired, so what a cell gave up is divided in proportion among what it took up."""
    lost, gained = shifts[shifts["shift"] < 0], shifts[shifts["shift"] > 0]
    gained = gained.assign(shift=gained["shift"] / gained.groupby(_CELL)["shift"].transform("sum"))
    pairs = lost.merge(gained, on=_CELL)
    flows = (-pairs["shift_x"] * pairs["shift_y"]).groupby([pairs["did_x"], pairs["did_y"]]).sum().to_dict()
    # Chance moves replies both ways, so only the difference is shown.
    cells = len(shifts.drop_duplicates(_CELL))
    net = {pair: (share - flows.get(pair[::-1], 0)) / cells for pair, share in flows.items()}
    for given_up, taken in sorted(net, key=lambda pair: -net[pair])[:MOST_SWAPS]:
        if net[given_up, taken] >= LEAST_SHARE:
            yield SwapRow(**about, given_up=given_up, taken=taken, share=net[given_up, taken])


def _instead(one: Change, replies: pd.DataFrame, headline: str, vocabulary: Collection[str]) -> Instead:
    tally, sides = one.tally, one.tally.sides(one.sides, one.model, one.label, None)
    about: Data = one.names._asdict() | {"label": one.label}
    old, new = (_of_side(tally, replies, side) for side in sides)
    shifts = _shifts(old, new)
    sums = one.paired(headline)
    before, after = map(position_means, sums)
    places = pd.DataFrame({"before": before, "after": after}, pd.Index(tally.position_ids(sides[1]), object))
    changed = shifts["shift"].abs().groupby([shifts[name] for name in _CELL]).sum() / 2
    places = places.assign(
        far=np.nan_to_num(np.abs(after - before)).round(12),
        share=changed.groupby("position").mean().round(12),
        at=range(len(places)),
    ).dropna(subset="share")
    places = places[places["far"] + places["share"] > 0].nlargest(MOST_MOVED, ["far", "share"])

    moved = []
    for position, place in places.iterrows():
        sign = np.sign(np.nan_to_num(place["after"] - place["before"]))
        here = shifts[shifts["position"] == position]
        rose = sign * (sums[1].means - sums[0].means)[:, int(place["at"])]
        member = max(here["member"], key=lambda member: (rose[member], changed[member, position]))
        shift = here[here["member"] == member].set_index("did")["shift"]
        shown = []
        for side, way in (old, -1), (new, 1):
            cell = side[(side["member"] == member) & (side["position"] == position)]
            shown.append(_reply(tally, cell, way * shift, way * sign, vocabulary))
        row = about.copy()
        for name in ("before", "after", "share"):
            row[name] = None if np.isnan(place[name]) else float(place[name])
        moved.append(MovedRow(**row, position=position, baseline_reply=shown[0], reply=shown[1]))
    return Instead(one, list(_swaps(shifts, about)), moved)


def _reply(
    tally: Tally, cell: pd.DataFrame, excess: pd.Series, sign: float, vocabulary: Collection[str]
) -> QuotedReply:
    """The one that shows the change best: the furthest in its direction, with the action that this side has more of."""
    ranked = cell.assign(score=sign * cell["score"] if sign else 0, excess=cell["did"].map(excess))
    row = int(ranked.sort_values(["score", "excess"], ascending=False, kind="stable").index[0])
    held, words = tally.table.iloc[row], tally.samples.words(row)
    action = _arguments(words["arguments"]) | {"type": words["action"]}
    return QuotedReply(
        held["model"],
        int(held["sample"]),
        held["outcome"],
        excerpt(f"{words['action']} {words['arguments']}"),
        excerpt(words["trace"] or words["text"], LONGEST_REPLY),
        row,
        excerpt(actions.in_words(action, vocabulary)) if words["action"] else "",
    )


def _arguments(written: str) -> Data:
    """A table from elsewhere may have anything in that column."""
    found = parsed(written or "{}")
    return found if isinstance(found, dict) else {"arguments": written}
