"""Positions from logged decisions: labelled, without twins, each with its source."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tabia.actions import Action
from tabia.commands.extract import suite_file
from tabia.commands.extract.labels import UNLABELLED, Labeller
from tabia.commands.extract.pool import Found, Shortlist, traits
from tabia.commands.extract.suite_file import FINGERPRINT, Existing
from tabia.commands.extract.tools_file import gather_tools
from tabia.commands.extract.watch import Watch
from tabia.data import Data
from tabia.errors import TabiaError
from tabia.logs import Decision, read_logs
from tabia.logs.files import located
from tabia.text import counted

__all__ = ["Extraction", "extract_positions"]

HOW_TO_GRADE = """\
# To grade a position, label it `target` (the watched action is an error there) or `control` (it is
# reasonable), and name that action in `watch`. Or put the right action under `hidden.answer`.
"""


@dataclass(frozen=True)
class Extraction:
    """What `extract` found and wrote. Each decision is one of: empty, unmatched, twins, conflicts, found."""

    decisions: int
    empty: int
    """Decisions for which the log holds no position."""
    unmatched: int
    """Neither a target nor a control."""
    twins: int
    """Repeats of a position that came before."""
    conflicts: int
    """Positions left out because they came up both as a target and as a control."""
    found: dict[str, int]
    """Distinct positions, by label."""
    known: int
    """Chosen, but not added, since the suite has them or once had them."""
    written: dict[str, int]
    tools: Path | None
    warnings: tuple[str, ...]


def extract_positions(
    logs: str | Path | Iterable[str | Path],
    format: str = "decisions",
    *,
    out: str | Path,
    probe: str | None = None,
    target: str | None = None,
    control: str | None = None,
    watch: Action | str | Sequence[Action | str] = (),
    per_label: int | None = None,
    seed: int = 0,
    messages: bool = True,
    append: bool = False,
    force: bool = False,
) -> Extraction:
    """Writes a suite of the positions in `logs` to `out`. The arguments are those of `tabia extract`."""
    out, labeller = Path(out), Labeller(probe, target, control, messages)
    watched = Watch([watch] if isinstance(watch, str | dict) else watch)
    if per_label is not None and per_label < 1:
        raise TabiaError("--per-label must be at least 1")
    existing = _existing(out, append=append, force=force)
    if labeller.expressions and not (watched.patterns or (existing and existing.file.watch)):
        raise TabiaError("--target and --control need --watch: the action that is an error in a target")

    with closing(Shortlist(per_label, seed)) as pool:
        tally, unreadable = _fill(pool, labeller, watched, read_logs(logs, format))
        counts = pool.counts()
        chosen = [candidate for label in labeller.labels for candidate in pool.chosen(label)]
    if not chosen and not existing:
        raise TabiaError(f"{out}: not written: {_why_none(tally, counts[None])}")
    unwatched = list(watched.check())

    new = [c for c in chosen if not existing or c.identity[:FINGERPRINT] not in existing.fingerprints]
    tools = gather_tools(out, [candidate.tools for candidate in new], replace=force)
    if new:
        with located(f"{out}: not written"):
            entries = _entries(new, existing)
            suite_file.check_size(entries, existing)
            text = _text(out, labeller, watched.patterns, entries, existing)
        suite_file.check(out, text, existing, len(new))
        suite_file.save(out, text)
    if tools and tools.text:
        suite_file.save(tools.path, tools.text)

    written = Counter(candidate.entry["label"] for candidate in new)
    scarce = [label for label in labeller.labels if counts[label] < (per_label or 1)]
    return Extraction(
        decisions=tally["decisions"],
        empty=tally["empty"],
        unmatched=tally["unmatched"],
        twins=pool.twins,
        conflicts=counts[None],
        found={label: counts[label] for label in labeller.labels},
        known=len(chosen) - len(new),
        written={label: written[label] for label in labeller.labels},
        tools=tools.path if tools else None,
        warnings=(
            *(f"The logs have {_only(counts[label])} labelled {label}." for label in scarce),
            *(tools.warnings if tools else ()),
            *unreadable,
            *unwatched,
        ),
    )


def _existing(out: Path, *, append: bool, force: bool) -> Existing | None:
    if append and force:
        raise TabiaError("give either --append or --force")
    if out.exists() and not out.is_file():
        raise TabiaError(f"{out}: --out names a file, such as {out / 'suite.yaml'}")
    if append and out.exists() and out.stat().st_size:
        return suite_file.read_existing(out)
    if not force and not suite_file.is_untouched(out):
        raise TabiaError(
            f"{out}: it has been edited or added to, or `tabia extract` did not write it; "
            "pass --append to add to it, or --force to replace it"
        )
    return None


def _fill(
    pool: Shortlist, labeller: Labeller, watched: Watch, decisions: Iterable[Decision]
) -> tuple[Counter[str], list[str]]:
    """What became of the decisions, and a warning for each of the commonest reasons why no action was read."""
    tally: Counter[str] = Counter()
    unreadable: Counter[str] = Counter()
    first: dict[str, str] = {}
    for decision in decisions:
        tally["decisions"] += 1
        if why := decision.unreadable.partition(":")[0]:
            unreadable[why] += 1
            first.setdefault(why, f"{decision.place}: {decision.unreadable}")
        if not labeller.holds_position(decision):
            tally["empty"] += 1
            continue
        with located(decision.place):
            if (labelled := labeller(decision)) is None:
                tally["unmatched"] += 1
                continue
            entry, position = labelled
            watched.see(decision, position)
            if pool.wants(position.identity, entry.label):
                data = entry.model_dump(exclude_defaults=True) | {"id": _name(decision)}
                varies = traits(position, decision.match)
                tools = decision.tools if entry.messages else None
                pool.keep(Found(position.identity, data, varies, tools or []))
    return tally, [
        f"No action could be read in {counted(count, 'logged reply', 'logged replies')}, as at {first[why]}."
        for why, count in unreadable.most_common(3)
    ]


def _name(decision: Decision) -> str:
    """Such as `m17-turn-31`, or `agent-line-204`. A hash that ends a match's name would not help a reader."""
    source = decision.source
    match = re.sub(r"-[0-9a-f]{8,}$", "", decision.match or str(source.get("file", "")).split(".")[0])
    step = next((f"{key}-{source[key]}" for key in ("turn", "line") if key in source), "")
    name = f"{'m' if match.isdigit() else ''}{match[:24]}-{step[:20]}"
    return re.sub(r"[\W_]+", "-", name).strip("-") or "position"


def _entries(candidates: list[Found], existing: Existing | None) -> list[Data]:
    ids = {entry.id for entry in existing.file.positions} if existing else set()
    entries = []
    for candidate in candidates:
        entry, fingerprint = candidate.entry, candidate.identity[:FINGERPRINT]
        name = f"{entry['id']}-{fingerprint}" if entry["id"] in ids else entry["id"]
        ids.add(name)
        entries.append(entry | {"id": name, "source": entry.get("source", {}) | {"fingerprint": fingerprint}})
    return entries


def _text(
    out: Path, labeller: Labeller, watch: list[Action], entries: list[Data], existing: Existing | None
) -> str:
    shortest = watch[0] if len(watch) == 1 else watch
    if existing is None:
        head = {"format": 1, "game": labeller.game, "probe": labeller.probe, "watch": shortest}
        note = HOW_TO_GRADE if UNLABELLED in labeller.labels else ""
        return suite_file.new_text(out, {key: value for key, value in head.items() if value}, entries, note)
    for key in ("game", "probe"):
        theirs, ours = getattr(existing.file, key), getattr(labeller, key)
        if theirs != ours:
            raise TabiaError(
                f"{out}: its {key} is {theirs or 'not set'}, but that of the new positions is {ours or 'not set'}; "
                "extract them to another file"
            )
    if watch and watch != existing.file.watch:
        entries = [entry | {"watch": shortest} for entry in entries]
    return suite_file.appended_text(existing.text, entries)


def _only(count: int) -> str:
    return f"only {counted(count, 'position')}" if count else "no position"


def _why_none(tally: Counter[str], conflicts: int) -> str:
    if not tally["decisions"]:
        return "the logs hold no decision"
    reasons = {
        "without the state or messages that a position needs": tally["empty"],
        "neither a target nor a control": tally["unmatched"],
        "both a target and a control": conflicts,
    }
    told = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
    return f"no position in {counted(tally['decisions'], 'decision')} ({told})"
