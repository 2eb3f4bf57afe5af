"""Positions from logged decisions: labelled, without twins, each with its source."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tabia.actions import Action
from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.prompts import prompt_of
from tabia.games.solution import Solution
from tabia.games.solving import ESTIMATES, named_engine
from tabia.logs import read_logs
from tabia.logs.files import located
from tabia.suites.extract import suite_file
from tabia.suites.extract.gather import Gathered, announced, gather, offered
from tabia.suites.extract.labels import UNLABELLED, Labeller, WatchCheck
from tabia.suites.extract.pool import Found
from tabia.suites.extract.suite_file import FINGERPRINT, Existing
from tabia.suites.extract.tools_file import ToolsFile, gather_tools, with_own_tools
from tabia.suites.extract.where import holding
from tabia.suites.scrub import scrubber_of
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
    """Positions left out because their twins had another label, watch or answer."""
    found: dict[str, int]
    """Distinct positions, by label."""
    known: int
    """Chosen, but not added, since the suite has them or once had them."""
    written: dict[str, int]
    tools: Path | None
    warnings: tuple[str, ...]


def extract_positions(
    logs: str | Path | Iterable[str | Path],
    format: str | None = None,
    *,
    out: str | Path,
    probe: str | None = None,
    target: str | None = None,
    control: str | None = None,
    watch: Action | str | Sequence[Action | str] = (),
    per_label: int | None = None,
    seed: int = 0,
    messages: bool | None = None,
    append: bool = False,
    force: bool = False,
    tools: str | Path | None = None,
    labeller: str | Sequence[str] | None = None,
    messages_key: str | None = None,
    engine: str | None = None,
    nodes: int | None = None,
    progress: Callable[[str], None] | None = None,
    where: str | None = None,
    scrub: bool | str = True,
) -> Extraction:
    """Writes a suite of the positions in some logs.

        extract_positions("agent.jsonl", out="suite.yaml", target="state.days > 30", watch="refund")

    Args:
        logs: One file or several.
        format: As `--from` names it. Default: worked out from each file.
        out: The suite's file.
        probe: The game's probe that labels the positions.
        target: In place of that, an expression that holds for targets.
        control: One that holds for controls.
        watch: The watched action for those expressions, as a type or a pattern, or several.
        per_label: Take this many of each label, chosen for variety. Default: all.
        seed: For that choice.
        messages: Whether positions keep the logged prompt. Default: unless a probe labels them.
        append: Add new positions to the suite, and leave its text as it is.
        force: Replace a suite that was edited.
        tools: A file of tool definitions, where the logs have none.
        labeller: A command that reads a decision a line and prints its label.
        messages_key: For `conversations`: the key of each one's messages.
        engine: The command of a UCI engine, which gives each chess move its loss.
        nodes: How far it searches each move.
        progress: Is called with a line of text while slow labelling goes on.
        where: An expression that holds for the decisions to take.
        scrub: Whether to replace personal data in an agent's log; or a command that adds rules of your own.
    """
    out = Path(out)
    labelling = Labeller(probe, target, control, messages, labeller, named_engine(engine, nodes))
    if per_label is not None and per_label < 1:
        raise TabiaError("--per-label must be at least 1")
    existing = _existing(out, append=append, force=force)
    watched = WatchCheck(
        [watch] if isinstance(watch, str | dict) else watch, bool(existing and existing.file.watch)
    )

    decisions = offered(read_logs(logs, format, messages_key=messages_key), tools)
    decisions = filter(holding(where), decisions)
    if progress:
        decisions = announced(decisions, progress)
    gathered = gather(decisions, labelling, watched, per_label, seed)
    if not gathered.chosen and not existing:
        raise TabiaError(f"{out}: not written: {why_none(gathered)}")
    unwatched = list(watched.check())

    known = existing.fingerprints if existing else set()
    new, scrubbed = [c for c in gathered.chosen if c.identity[:FINGERPRINT] not in known], []
    if scrubber := None if labelling.game else scrubber_of(scrub, _in_every_prompt(gathered.chosen)):
        with closing(scrubber):
            cleaned = {
                one.identity: one for one in map(scrubber, new) if one.identity[:FINGERPRINT] not in known
            }
        new, scrubbed = list(cleaned.values()), [scrubber.told] * scrubber.has_replaced
    entries, tools_file, tool_warnings = _placed_tools(out, new, existing, force)
    if new:
        with located(f"{out}: not written"):
            text = suite_text(out, labelling, watched.patterns, entries, existing)
        suite_file.check(out, text, existing, len(new))
        suite_file.save(out, text)
    if tools_file and tools_file.text:
        suite_file.save(tools_file.path, tools_file.text)

    written = Counter(candidate.entry["label"] for candidate in new)
    scarce = {label: count for label, count in gathered.found.items() if count < (per_label or 1)}
    return Extraction(
        decisions=gathered.decisions,
        empty=gathered.empty,
        unmatched=gathered.unmatched,
        twins=gathered.twins,
        conflicts=gathered.conflicts,
        found=gathered.found,
        known=len(gathered.chosen) - len(new),
        written={label: written[label] for label in gathered.found},
        tools=tools_file.path if tools_file else None,
        warnings=(
            *(f"The logs have {_only(count)} labelled {label}." for label, count in scarce.items()),
            *tool_warnings,
            *gathered.warnings,
            *unwatched,
            *scrubbed,
        ),
    )


def _in_every_prompt(found: Sequence[Found]) -> set[str]:
    """The lines of the system prompt that are its fixed text."""
    prompts = {prompt_of(one.entry.get("messages")) for one in found}
    return set.intersection(*(set(prompt.splitlines()) for prompt in prompts)) if prompts else set()


def _placed_tools(
    out: Path, new: list[Found], existing: Existing | None, force: bool
) -> tuple[list[Data], ToolsFile | None, list[str]]:
    """Tools go in a file beside the suite. Positions also get their own if they differ, or if the suite's others do."""
    entries, offers = named_entries(new, existing), [found.tools for found in new]
    file = gather_tools(out, offers, replace=force)
    warnings = list(file.warnings) if file else []
    if warnings or (existing and any(entry.tools is not None for entry in existing.file.positions)):
        try:
            entries = with_own_tools(entries, offers)
            if warnings:
                warnings.append(
                    "The new positions have their own `tools`, which an arm that names none will send."
                )
        except ValueError as error:
            warnings.append(f"The positions could not be given their own `tools`: {error}.")
    return entries, file, warnings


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


def named_entries(candidates: list[Found], existing: Existing | None) -> list[Data]:
    """Each with an id of its own, and its fingerprint."""
    ids = {entry.id for entry in existing.file.positions} if existing else set()
    entries = []
    for candidate in candidates:
        entry, fingerprint = candidate.entry, candidate.identity[:FINGERPRINT]
        name = f"{entry['id']}-{fingerprint}" if entry["id"] in ids else entry["id"]
        ids.add(name)
        entries.append(entry | {"id": name, "source": entry.get("source", {}) | {"fingerprint": fingerprint}})
    return entries


def suite_text(
    out: Path, labeller: Labeller, watch: list[Action], entries: list[Data], existing: Existing | None
) -> str:
    shortest = watch[0] if len(watch) == 1 else watch
    if existing is None:
        head = {"format": 1, "game": labeller.game, "probe": labeller.probe, "watch": shortest}
        note = HOW_TO_GRADE if UNLABELLED in labeller.labels else ""
        if any((found := Solution.kept_in(entry.get("hidden", {}))) and found.estimate for entry in entries):
            note += ESTIMATES
        return suite_file.new_text(out, {key: value for key, value in head.items() if value}, entries, note)
    for key in ("game", "probe"):
        theirs, ours = getattr(existing.file, key), getattr(labeller, key)
        if theirs != ours:
            raise TabiaError(
                f"{out}: its {key} is {theirs or 'not set'}, but that of the new positions is {ours or 'not set'}; "
                "extract them to another file"
            )
    if watch and watch != existing.file.watch:
        entries = [entry | {"watch": entry.get("watch", shortest)} for entry in entries]
    return suite_file.appended_text(existing, entries)


def _only(count: int) -> str:
    return f"only {counted(count, 'position')}" if count else "no position"


def why_none(gathered: Gathered) -> str:
    if not gathered.decisions:
        return "the logs hold no decision"
    reasons = {
        "without the state or messages that a position needs": gathered.empty,
        "neither a target nor a control": gathered.unmatched,
        "labelled in two ways": gathered.conflicts,
    }
    told = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
    return f"no position in {counted(gathered.decisions, 'decision')} ({told})"
