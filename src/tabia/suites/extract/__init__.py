"""Positions from logged decisions: labelled, without twins, each with its source."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tabia.actions import Action
from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.accepted import as_tools_file
from tabia.files.documents import read_document
from tabia.files.prompts import prompt_of
from tabia.files.tools import openai_tools
from tabia.games.solution import Solution
from tabia.games.solving import ESTIMATES, named_engine
from tabia.logs import Decision, read_logs
from tabia.logs.dialects.exchange import tool_name
from tabia.logs.files import located
from tabia.suites.extract import suite_file
from tabia.suites.extract.gather import Gathered, gather, offered
from tabia.suites.extract.labels import UNLABELLED, Labeller, WatchCheck, holding
from tabia.suites.extract.pool import Found
from tabia.suites.extract.suite_file import Existing
from tabia.suites.scrub import scrubbed
from tabia.text import counted, listed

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
    patterns = [watch] if isinstance(watch, str | dict) else watch
    watched = WatchCheck(patterns, in_suite=bool(existing and existing.file.watch))

    decisions = offered(read_logs(logs, format, messages_key=messages_key), tools)
    decisions = filter(holding(where), decisions)
    if progress:
        decisions = _announced(decisions, progress)
    gathered = gather(decisions, labelling, watched, per_label, seed)
    if not gathered.chosen and not existing:
        raise TabiaError(f"{out}: not written: {_why_none(gathered)}")
    unwatched = list(watched.check())

    known = existing.fingerprints if existing else set()
    # A suite knows a position by what was kept of it: as it was logged, or with stand-ins.
    new = [one for one in gathered.chosen if one.fingerprint not in known]
    cleaned = scrubbed(new, scrub, _in_every_prompt(gathered.chosen), labelling.game)
    new = [one for one in cleaned.found if one.fingerprint not in known]

    entries, offers = named_entries(new, existing), [one.tools for one in new]
    tools_path = out.with_name(f"{out.stem}.tools.json")
    all_tools, tool_warnings = _merged_tools(tools_path, offers, replace=force)
    # Positions get their own if they differ from the file, or if the suite's others have them.
    if tool_warnings or (existing and any(entry.tools is not None for entry in existing.file.positions)):
        entries, tool_warnings = _with_own_tools(entries, offers, tool_warnings)
    write_suite(out, labelling, watched.patterns, entries, existing)
    if all_tools:
        suite_file.save(tools_path, as_tools_file(all_tools))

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
        tools=tools_path if any(offers) else None,
        warnings=(
            *(f"The logs have {_only(count)} labelled {label}." for label, count in scarce.items()),
            *tool_warnings,
            *gathered.warnings,
            *unwatched,
            *(cleaned.told if cleaned.replaced else []),
        ),
    )


def _announced(decisions: Iterable[Decision], progress: Callable[[str], None]) -> Iterator[Decision]:
    """An engine or a labeller may take seconds over each."""
    for number, decision in enumerate(decisions, 1):
        progress(f"Decision {number:,}: {decision.place}")
        yield decision


def _in_every_prompt(found: Sequence[Found]) -> set[str]:
    """The lines of the system prompt that are its fixed text."""
    prompts = {prompt_of(one.entry.get("messages")) for one in found}
    return set.intersection(*(set(prompt.splitlines()) for prompt in prompts)) if prompts else set()


def _merged_tools(path: Path, offers: list[list[Data]], *, replace: bool) -> tuple[list[Data], list[str]]:
    """What to write to the tools' file, if it lacks any of them, and how the positions differ from it.

    A definition that the file already has stays, since it may have been edited.
    """
    before = []
    if any(offers) and path.exists() and not replace:
        document = read_document(path)
        before = document.data
        if not isinstance(before, list) or not all(isinstance(tool, dict) for tool in before):
            raise document.error([], "expected a list of tool definitions; move it away, or pass --force")
    tools = {tool_name(tool): tool for tool in before}
    differing = {tool_name(t) for offer in offers for t in offer if tools.setdefault(tool_name(t), t) != t}
    warnings = []
    if differing:
        warnings.append(f"Some positions were logged with another definition of {listed(sorted(differing))}.")
    if any(set(map(tool_name, offer)) != tools.keys() for offer in offers):
        warnings.append(f"Some positions were logged with only some of the tools in {path.name}.")
    return list(tools.values()) if len(tools) > len(before) else [], warnings


def _with_own_tools(
    entries: list[Data], offers: list[list[Data]], warnings: list[str]
) -> tuple[list[Data], list[str]]:
    try:
        own = [offer and openai_tools(offer) for offer in offers]
    except ValueError as error:
        return entries, [*warnings, f"The positions could not be given their own `tools`: {error}."]
    if warnings:
        warnings = [
            *warnings,
            "The new positions have their own `tools`, which an arm that names none will send.",
        ]
    return [entry | {"tools": tools} for entry, tools in zip(entries, own, strict=True)], warnings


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
        entry, name = candidate.entry, _name(candidate.entry)
        if name in ids:
            name += f"-{candidate.fingerprint}"
        ids.add(name)
        source = entry.get("source", {}) | {"fingerprint": candidate.fingerprint}
        entries.append(entry | {"id": name, "source": source})
    return entries


def _name(entry: Data) -> str:
    """Such as `m17-turn-31`, or `agent-line-204`. A hash that ends a match's name would not help a reader.

    It is made after scrubbing, since a match may be named by an address, which would not be known in this form.
    """
    source, match = entry.get("source", {}), re.sub(r"-[0-9a-f]{8,}$", "", entry["id"])
    step = next((f"{key}-{source[key]}" for key in ("turn", "line") if key in source), "")
    name = f"{'m' if match.isdigit() else ''}{match[:24]}-{step[:20]}"
    return re.sub(r"[\W_]+", "-", name).strip("-") or "position"


def write_suite(
    out: Path, labeller: Labeller, watch: list[Action], entries: list[Data], existing: Existing | None
) -> None:
    if entries:
        with located(f"{out}: not written"):
            text = suite_text(out, labeller, watch, entries, existing)
        suite_file.check(out, text, existing, len(entries))
        suite_file.save(out, text)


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


def _why_none(gathered: Gathered) -> str:
    if not gathered.decisions:
        return "the logs hold no decision"
    reasons = {
        "without the state or messages that a position needs": gathered.empty,
        "neither a target nor a control": gathered.unmatched,
        "labelled in two ways": gathered.conflicts,
    }
    told = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
    return f"no position in {counted(gathered.decisions, 'decision')} ({told})"
