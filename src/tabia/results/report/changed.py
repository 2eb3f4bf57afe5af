"""The verdict of the gates on decisions: the list of what changed, how to accept it, and what was not tested."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tabia.actions import RESPOND
from tabia.files.evals import Eval
from tabia.gates.same import ChangedRow, Sameness
from tabia.results.blocks import Block, Line, Paragraph
from tabia.text import counted, excerpt, listed

WIDEST_CHANGE = 48


def grouped(changed: Sequence[ChangedRow]) -> list[str]:
    """A line for each way in which decisions changed, the commonest first."""
    several = len({(row.gate, row.model) for row in changed}) > 1
    groups: dict[str, list[ChangedRow]] = defaultdict(list)
    for row in changed:
        sometimes = "" if row.kind == "changed" else ", sometimes"
        groups[f"{f'{row.model}: ' * several}{row.before} → {row.after}{sometimes}"].append(row)
    width = min(max(map(len, groups), default=0), WIDEST_CHANGE)
    lines = []
    for change, rows in sorted(
        groups.items(), key=lambda group: (group[1][0].kind != "changed", -len(group[1]))
    ):
        lines.append(f"  {change:{width}}    {listed([row.position for row in rows], 4)}")
        lines += [f"      because of {cause}" for cause in dict.fromkeys(row.cause for row in rows) if cause]
    return lines


def tools_by_use(eval: Eval, sameness: Sequence[Sameness] = ()) -> dict[str, bool]:
    """The arms' tools, in the positions' names, and whether the log or the baseline calls each."""
    positions = eval.suite.positions
    called = {call["type"] for position in positions for call in position.recorded}.union(
        *(one.called for one in sameness)
    )
    arms = [eval.arm(gate.arm) for gate in eval.decision_gates if eval.arm(gate.arm).offers_tools]
    offered = (
        kind
        for arm in arms
        for one in positions
        for kind in arm.renaming.back.contract(arm.contract_for(one))
    )
    return {kind: kind in called for kind in offered if kind != RESPOND["type"]}


def closing(eval: Eval, sameness: Sequence[Sameness], out: str) -> Iterator[Block]:
    if eval.accepted and eval.document and any(one.row.verdict == "fail" for one in sameness):
        yield Paragraph(f"If you meant this: tabia accept {eval.document.name}{out}")
    tools, untested = tools_by_use(eval, sameness), ["the wording of replies"]
    if idle := [name for name, called in tools.items() if not called]:
        untested.append(
            f"{len(idle)} of {counted(len(tools), 'tool')}, which no position calls ({listed(idle, 3)})"
        )
    if added := list(dict.fromkeys(name for one in sameness for name in one.added)):
        untested.append(f"the new {'arguments' if added[1:] else 'argument'} {listed(added, 3)}")
    yield Paragraph(f"Not tested: {excerpt('; '.join(untested), 400)}.", "quiet")


def acceptance(news: str) -> list[Block]:
    """What this branch accepted, as its `changes.md` says."""
    lines = [line for line in news.splitlines() if line.strip()]
    return [Line(line[2:]) if line.startswith("    ") else Paragraph(line) for line in lines]
