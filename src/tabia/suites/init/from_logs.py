"""A study that is made from an agent's logs, and runs as it is."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from pathlib import Path
from tempfile import TemporaryDirectory

from jinja2 import Environment, PackageLoader, StrictUndefined

from tabia.errors import TabiaError
from tabia.files.eval_file import Gate, SampleCounts
from tabia.files.evals import Eval, load_eval
from tabia.logs import Decision, read_logs
from tabia.logs.chat import tool_name
from tabia.logs.files import located
from tabia.sampling.cost import Forecast
from tabia.sampling.ledger import Ledger
from tabia.study.plan import first_samples
from tabia.study.study import Study
from tabia.suites.extract import named_entries, suite_file, suite_text
from tabia.suites.extract.gather import offered
from tabia.suites.extract.tools_file import with_own_tools
from tabia.suites.init.choice import Choice, choose
from tabia.text import counted, listed

SAMPLES = SampleCounts(min=8, max=128, baseline=32)
"""Only a position at which the model wavers gets near `max`."""

_FALL_OVERALL, _FALL_AT_ONE = 0.1, 0.5
_NOISE = 0.3
"""A fall that noise all but never reaches at one position with `max` samples. A mean's shrinks with their root."""

_NAMES = {"as_recorded": "same calls", "as_recorded_type": "same tools"}
"""An argument in free text, such as a query, is seldom the logged one under any arm. There only the tool tells."""


def agreement_gates(positions: int) -> list[Gate]:
    """That `agent` does what the log did about as often as `logged` does."""
    overall = round(max(_FALL_OVERALL, _NOISE / sqrt(positions)), 2)
    return [
        Gate(name=f"{name} {where}", baseline="logged", arm="agent", measure=measure, min=-fall, each=each)
        for measure, name in _NAMES.items()
        for where, fall, each in (("overall", overall, False), ("at each position", _FALL_AT_ONE, True))
    ]


FILES = ("suite.yaml", "system.md", "tools.json", "logged.yaml", "agent.yaml", "eval.yaml")

_LEAST_TOKENS = 1024
_BUDGET_OVER_COST = 2

_TEMPLATES = Environment(
    loader=PackageLoader(__package__), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
)
_TEMPLATES.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)


@dataclass(frozen=True)
class Made:
    eval: Path
    choice: Choice
    first_run: Forecast
    budget_usd: int | None
    warnings: tuple[str, ...]


def study_from_logs(
    folder: Path,
    logs: Sequence[Path],
    format: str | None,
    *,
    positions: int,
    tools: Path | None = None,
    model: str | None = None,
    messages_key: str | None = None,
) -> Made:
    """Writes `FILES` into the folder. The arguments are those of `tabia init --logs`."""
    if folder.exists() and not folder.is_dir():
        raise TabiaError(f"{folder} is a file; name the study's folder first: tabia init DIR --logs LOG...")
    if there := [name for name in FILES if (folder / name).exists()]:
        raise TabiaError(
            f"{folder} already has {listed(there)}, and nothing is overwritten; name another folder"
        )

    def read() -> Iterator[Decision]:
        return offered(read_logs(logs, format, messages_key=messages_key), tools)

    choice = choose(read, positions)
    route = model or choice.model
    texts = _texts(folder, choice) | {"eval.yaml": _eval_text(choice, route, None)}
    # It is tried elsewhere first, so that a study which would not load leaves nothing behind.
    with TemporaryDirectory() as trial:
        _save(Path(trial), texts)
        eval = load_eval(Path(trial, "eval.yaml"))
        study = Study(eval, Ledger(Path(trial, "ledger.jsonl")), offline=True)
        [cost] = study.forecast(first_samples(study)[0])
    budget = ceil(_BUDGET_OVER_COST * cost.expected_usd) if cost.expected_usd else None
    _save(folder, texts | {"eval.yaml": _eval_text(choice, route, budget)})
    warnings = list(_warnings(eval, choice, positions))
    if not route:
        warnings.append(
            "The logs name no model, so eval.yaml has a small one that runs on this machine. "
            "It says nothing about yours: put that under `models`."
        )
    return Made(folder / "eval.yaml", choice, cost, budget, tuple(warnings))


def _texts(folder: Path, choice: Choice) -> dict[str, str]:
    """The positions keep the logged tools, so that the baseline stays as it was when tools.json is edited."""
    entries = with_own_tools(named_entries(choice.positions, None), [choice.tools] * len(choice.positions))
    with located(f"{folder}: not written"):
        suite = suite_text(folder / "suite.yaml", choice.labeller, [], entries, None)
    return {
        "suite.yaml": suite,
        "system.md": choice.system,
        "tools.json": json.dumps(choice.tools, indent=2, ensure_ascii=False) + "\n",
        **{name: _TEMPLATES.get_template(name).render() for name in ("logged.yaml", "agent.yaml")},
    }


def _eval_text(choice: Choice, route: str | None, budget_usd: int | None) -> str:
    # A token is seldom shorter than two characters.
    longest = max(len(one.entry["hidden"]["recorded"].get("reply", "")) for one in choice.positions) // 2
    return _TEMPLATES.get_template("eval.yaml").render(
        model=route,
        samples=SAMPLES,
        max_tokens=max(_LEAST_TOKENS, longest),
        budget_usd=budget_usd,
        gates=agreement_gates(len(choice.positions)),
    )


def _save(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        suite_file.save(folder / name, text)


def _warnings(eval: Eval, choice: Choice, wanted: int) -> Iterator[str]:
    positions, (logged, agent) = eval.suite.positions, eval.arms
    if len(positions) < wanted:
        yield f"The logs have only {counted(len(positions), 'position')} that can be used."
    called = {action["type"] for position in positions for action in position.recorded}
    if unseen := [name for name in map(tool_name, choice.tools) if name not in called]:
        yield f"No position's logged reply calls {listed(unseen, 8)}, so the gates would miss harm to such calls."
    if unlike := sum(logged.render(position) != agent.render(position) for position in positions):
        yield (
            f"At {counted(unlike, 'position')} the system prompt was logged in another form than one plain message "
            "at the start, which is how agent.yaml sends it. So the first run tests that difference."
        )
