"""A tiny poker study on disk, and ledgers of scripted replies for it that need no provider."""

import json
from datetime import UTC, datetime
from pathlib import Path

from tabia import load_eval
from tabia.checks import diagnose
from tabia.files.arm_file import ArmFile
from tabia.files.arms import Arm
from tabia.files.documents import dump_yaml
from tabia.files.positions import PositionEntry, resolve
from tabia.results.result import Provenance
from tabia.sampling.attempt import Attempt, Drawn
from tabia.sampling.cells import cells
from tabia.sampling.ledger import Ledger
from tabia.study.report import Context, build_report
from tabia.study.rounds import Rounds
from tabia.study.study import Study

OPTIONS = [{"action": {"type": "fold"}, "name": "Fold"}, {"action": {"type": "call"}, "name": "Call"}]
FREE = {"input": 0, "output": 0}
PROVENANCE = Provenance("2026-01-01T00:00:00+00:00", "1.0.0", None, None)


def says(kind, belief="", **arguments):
    return json.dumps({"belief": belief, "action": {"type": kind, **arguments}})


def write(path, data):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(data if isinstance(data, str) else dump_yaml({"format": 1, **data}), encoding="utf-8")
    return path


def arm(**keys):
    return Arm("arm", ArmFile.model_validate({"format": 1, "user": "Go.", **keys}))


def position(watch=({"type": "fold"},), **keys):
    entry = PositionEntry.model_validate(
        {"id": "p", "label": "target", "state": {}, "options": OPTIONS, **keys}
    )
    return resolve(entry, watch=watch)


def study(folder, *, targets=10, controls=0, arms=("a", "b"), models=("m",), **keys):
    """Writes an eval whose prompts are `<arm> <position> `, and returns its path."""
    ids = [("target", f"t{n}") for n in range(targets)] + [("control", f"c{n}") for n in range(controls)]
    positions = [
        {
            "id": name,
            "label": label,
            "state": {"id": name},
            "options": OPTIONS,
            "tags": ["odd"] * (int(name[1:]) % 2),
        }
        for label, name in ids
    ]
    write(folder / "suite.yaml", {"watch": {"type": "fold"}, "positions": positions})
    for name in (name for name in arms if isinstance(name, str)):
        write(folder / f"{name}.yaml", {"user": name + " {{ state.id }} "})
    eval = {
        "positions": ["suite.yaml"],
        "arms": [f"{name}.yaml" if isinstance(name, str) else name for name in arms],
        "models": [
            {"name": m, "model": f"openai/{m}", "price": FREE} if isinstance(m, str) else m for m in models
        ],
        "samples": 8,
        "sampling": {"max_tokens": 50},
    }
    return write(folder / "eval.yaml", eval | keys)


def _result(said):
    if isinstance(said, int):
        return {"failure": str(said)}
    message = {"content": said} if isinstance(said, str) else dict(said)
    cut, chances = message.pop("cut", False), message.pop("chances", None)
    return {"finish_reason": "length" if cut else None, "message": message, "chances": chances}


def fill(path, script, *, time=lambda cell: datetime.now(UTC), served_by=lambda cell: "v1"):
    """Writes the eval's ledger. `script(cell, index)` gives a reply's text, an HTTP status, or None for no call.

    It may also give a whole message, in which `cut` says that it ran out of tokens, and `chances` gives those.
    """
    eval = load_eval(path)
    ledger = eval.ledger_path(path.parent / "out")
    ledger.parent.mkdir(exist_ok=True)
    with ledger.open("ab") as file:
        for cell in cells(eval):
            samples = []
            for index in range(eval.rounds[-1]):
                if (said := script(cell, index)) is not None:
                    samples.append(Drawn(key=cell.draw(index).key, index=index, **_result(said)))
            about = {
                "name": cell.model.name,
                "model": cell.model.model,
                "time": time(cell),
                "served_by": served_by(cell),
            }
            attempt = Attempt(
                **about, seconds=0, cost_usd=0, position="", replicate=0, samples=samples, request={}
            )
            file.write(attempt.line())
    return ledger


def folding(**folds):
    """A script: under each arm, so many of a cell's first samples fold. A list gives a number for each position."""

    def script(cell, index):
        count = folds[cell.arm.name]
        count = count[int(cell.position.id[1:])] if isinstance(count, list) else count
        return says("fold" if index < count else "call")

    return script


def all_rounds(eval, ledger):
    """Gone through to the end, on what that ledger file holds."""
    with Study(eval, Ledger(ledger), offline=True) as study:
        return study.decide()


def rounds_of(path, script):
    """For each round on scripted replies, the samples that it adds to each cell; and then the gates."""
    study, asked, added = Study(load_eval(path), Ledger(fill(path, script)), offline=True), {}, []

    def sample(wanted):
        added.append(
            {cell: range(asked.get(cell, 0), n) for cell, n in wanted.items() if n > asked.get(cell, 0)}
        )
        asked.update(wanted)
        return study.sample(wanted)

    return added, Rounds(study.eval, study.cells(), study.ledger, sample, study.made).decide().gates


def report_of(eval, ledger, **options):
    """Without its files."""
    with Study(eval, Ledger(ledger), **{"offline": True} | options) as study:
        decided, comparisons = study.decide(), [*eval.compare, *eval.gates]
        about = "run", "eval", PROVENANCE, comparisons, decided.gates, eval.headline
        return build_report(decided.tally, Context(*about, diagnostics=diagnose(eval), study=study))


def codes(result):
    return [one.code for one in result.diagnostics if one.severity != "note" and not one.waived]


def gates_of(path, script):
    """The verdicts on scripted replies, which take a fraction of a report's time."""
    return all_rounds(load_eval(path), fill(path, script)).gates


def judged(path, script, **keys):
    """The report on scripted replies, without its files."""
    return report_of(load_eval(path), fill(path, script, **keys))


def row(rows, **wanted):
    wanted = {"measure": "watched", "tag": None} | wanted
    [found] = [row for row in rows if all(getattr(row, key) == value for key, value in wanted.items())]
    return found
