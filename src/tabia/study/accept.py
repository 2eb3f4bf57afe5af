"""Making the candidate the accepted agent, with a note for its reviewer of what that changes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import BaseModel

from tabia.errors import TabiaError
from tabia.files.accepted import (
    ACCEPTED,
    CHANGES,
    DIGEST,
    UNCOMPARED,
    save_accepted,
    signed,
    snapshot,
    steady_file,
)
from tabia.files.documents import read_document
from tabia.files.eval_file import EvalFile
from tabia.files.evals import Eval, load_eval
from tabia.files.steady import agreed
from tabia.gates.same import ChangedRow
from tabia.gates.verdict import GateRow
from tabia.results.report.changed import grouped
from tabia.sampling.ledger import Ledger
from tabia.study.run import candidate_of, compared
from tabia.study.study import Study
from tabia.text import printable, unquoted


class _Gate(BaseModel):
    kind: str = "bounds"
    baseline: str | None = None
    verdict: str
    brief: str


class _Provenance(BaseModel):
    suite: str | None


class _Judged(BaseModel):
    """What accepting needs of a `report.json`."""

    compared: dict[str, str] | None
    provenance: _Provenance
    gates: list[_Gate]
    changed: list[ChangedRow]


_Verdicts = tuple[Sequence[_Gate | GateRow], Sequence[ChangedRow]]


@dataclass(frozen=True)
class Acceptance:
    folder: Path
    changes: str
    """As `changes.md` tells this acceptance."""
    still_failing: Sequence[str] = ()
    """The incidents and other gates that accepting does not lift."""
    in_part: bool = False
    """Whether only a captured slot's new value was taken, and other edits wait for a run."""


def accept_eval(
    eval: str | Path, *, out: str | Path | None = None, report: str | Path | None = None, force: bool = False
) -> Acceptance:
    """Makes the candidate the accepted agent. It makes no call, and refuses one that no finished run has judged.

        accept_eval("study/eval.yaml")

    Args:
        eval: The eval's file.
        out: The report folder of the run that judged it.
        report: The `report.json` of such a run elsewhere, as in CI.
        force: Accept it without a comparison.
    """
    if force and report:
        raise TabiaError("give either --report or --force")
    path = Path(eval)
    loaded = load_eval(path, without_accepted=force)
    arm, folder = candidate_of(loaded), path.parent / (read_document(path).model(EvalFile).accepted or "")
    accepted, model = loaded.accepted, arm.spec(loaded.models[0])
    assert accepted
    if arm.steady.items() - accepted.arm.steady.items():  # a second capture tells what differs by itself
        again = candidate_of(load_eval(path, without_accepted=force))
        arm = replace(arm, steady=agreed(arm.steady, again.steady))
    texts, unjudged, failing = snapshot(arm, model, folder), False, list[str]()
    if force:
        told = f"{UNCOMPARED}.\n"
    elif accepted.unsteady:
        # The gate was broken before it sampled, so any other edit has yet to be judged.
        kept = {name: text for name, text in accepted.texts.items() if name not in (CHANGES, DIGEST)}
        kept |= steady_file({**accepted.arm.steady, **arm.steady})
        texts, unjudged = kept, kept != texts
        told = printable(f"Accepted, though no position can test it: {'; '.join(accepted.unsteady)}.") + "\n"
    else:
        judged, changed = _from_report(loaded, Path(report)) if report else _from_ledger(loaded, out)
        gates = [gate for gate in judged if gate.kind == "decisions" and gate.baseline == ACCEPTED]
        if broken := [gate.brief for gate in gates if gate.verdict not in ("pass", "fail")]:
            raise TabiaError(
                f"{path}: no finished run has judged this candidate: {broken[0]}\n"
                f"Run `tabia run {path}` first, or give a run's --out or --report. --force accepts it unjudged."
            )
        lines = [f"Accepted: {'; '.join(gate.brief for gate in gates)}.", ""]
        lines += [f"  {line}" for line in grouped(changed)]
        told = printable("\n".join(lines).rstrip()) + "\n"
        told = told if loaded.summary_quotes else unquoted(told)
        failing = [gate.brief for gate in judged if gate.verdict == "fail" and gate not in gates]
    # The reviewer has seen none of this branch's acceptances, so they all stay.
    earlier = accepted.news
    parts = sorted(filter(None, [earlier, told]), key=lambda part: not part.startswith(UNCOMPARED))
    save_accepted(folder, signed(texts, "\n".join(dict.fromkeys(parts))))
    return Acceptance(folder, told, failing, unjudged)


def _from_ledger(eval: Eval, out: str | Path | None) -> _Verdicts:
    with Study(eval, Ledger.of(eval, eval.filled_ledger_path(out)), offline=True) as study:
        study.check()
        decided = study.decide()
    return decided.gates, [row for one in decided.sameness for row in one.changed]


def _from_report(eval: Eval, path: Path) -> _Verdicts:
    try:
        judged = _Judged.model_validate(json.loads(read_document(path).content))
    except ValueError:
        raise TabiaError(f"{path}: this is not the report.json of a run with a gate on decisions") from None
    now = (compared(eval) or {}) | {"suite": eval.suite.digest}
    then = (judged.compared or {}) | {"suite": judged.provenance.suite}
    if other := [name for name in now if now[name] != then.get(name)]:
        what = {ACCEPTED: "accepted agent"}.get(other[0], other[0])
        raise TabiaError(
            f"{path}: that run had another {what} than this checkout; take the report of its latest run"
        )
    return judged.gates, judged.changed
