"""The verdict of the gates on decisions: the list of what changed, how to accept it, and what was not tested."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tabia.actions import RESPOND
from tabia.files.coverage import untested_rules
from tabia.files.evals import Eval
from tabia.files.renaming import key_of, places_in, places_of
from tabia.gates.same import ChangedRow, Sameness
from tabia.results.blocks import Block, Line, Paragraph
from tabia.text import counted, excerpt, listed

WIDEST_CHANGE = 48


def grouped(changed: Sequence[ChangedRow]) -> list[str]:
    """A line for each way in which decisions changed, the commonest first."""
    several = len({(row.gate, row.model) for row in changed}) > 1
    groups: dict[tuple[str, str | None], list[ChangedRow]] = defaultdict(list)
    for row in changed:
        sometimes = "" if row.kind == "changed" else ", sometimes"
        whose = f"{row.model}: " if several else ""
        groups[f"{whose}{row.before} → {row.after}{sometimes}", row.cause].append(row)
    width = min(max((len(change) for change, _ in groups), default=0), WIDEST_CHANGE)
    lines = []
    for (change, cause), rows in sorted(
        groups.items(), key=lambda group: (group[1][0].kind != "changed", -len(group[1]))
    ):
        lines.append(f"  {change:{width}}    {listed([row.position for row in rows], 4)}")
        lines += [f"      because of {cause}"] if cause else []
    return lines


def _tools_by_use(eval: Eval, sameness: Sequence[Sameness]) -> dict[str, bool]:
    """The arms' tools, in the positions' names, and whether the log or the baseline calls each."""
    positions = eval.suite.positions
    called = {call["type"] for position in positions for call in position.recorded}.union(
        *(one.called for one in sameness)
    )
    arms = [eval.arm(gate.arm) for gate in eval.decision_gates if eval.arm(gate.arm).offers_tools]
    offered = (kind for arm in arms for one in positions for kind in arm.contract_as_logged(one))
    return {kind: kind in called for kind in offered if kind != RESPOND["type"]}


def closing(eval: Eval, sameness: Sequence[Sameness], out: str) -> Iterator[Block]:
    if eval.accepted and eval.document and any(one.row.verdict == "fail" for one in sameness):
        yield Paragraph(f"If you meant this: tabia accept {eval.document.name}{out}")
    if all(one.row.verdict == "broken" for one in sameness):
        return
    tools, untested = _tools_by_use(eval, sameness), ["the wording of replies"]
    if idle := [name for name, called in tools.items() if not called]:
        untested.append(
            f"{len(idle)} of {counted(len(tools), 'tool')}, which no position calls ({listed(idle, 3)})"
        )
    if added := list(dict.fromkeys(name for one in sameness for name in one.added)):
        untested.append(f"the new {'arguments' if len(added) > 1 else 'argument'} {listed(added, 3)}")
    if unused := [name for name in _unused_arguments(eval, sameness, tools) if name not in added]:
        untested.append(f"{counted(len(unused), 'argument')} that no position gives ({listed(unused, 3)})")
    if all(one.row.verdict == "pass" for one in sameness) and (rules := _edited_untested_rules(eval)):
        edited = listed([f"‘{excerpt(rule, 80)}’" for rule in rules], 2)
        untested.insert(0, f"your edit of {edited}, on which no position depends")
    yield Paragraph(f"Not tested: {excerpt('; '.join(untested), 600)}.", "quiet")


def _unused_arguments(eval: Eval, sameness: Sequence[Sameness], tools: Mapping[str, bool]) -> list[str]:
    """Of the tools that are called."""
    positions = eval.suite.positions
    logged = {key_of(place) for one in positions for call in one.recorded for place in places_of(call)}
    given = logged.union(*(one.given for one in sameness))
    contract = eval.arm(eval.decision_gates[0].arm).contract_as_logged(positions[0])
    return [
        key_of(at)
        for at in places_in(contract)
        if len(at) == 2 and tools.get(at[0]) and key_of(at) not in given
    ]


def _edited_untested_rules(eval: Eval) -> list[str]:
    rules, gate = untested_rules(eval), eval.decision_gates[0]
    position = replace(eval.suite.positions[0], slots={})
    before, after = (
        eval.arm(name or gate.arm).render(position).text if rules else ""
        for name in (gate.baseline, gate.arm)
    )
    return [rule for rule in rules if rule in before and rule not in after]


def acceptance(news: str) -> list[Block]:
    """What this branch accepted, as its `changes.md` says."""
    lines = [line for line in news.splitlines() if line.strip()]
    return [Line(line[2:]) if line.startswith("    ") else Paragraph(line) for line in lines]
