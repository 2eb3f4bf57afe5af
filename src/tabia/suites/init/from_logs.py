"""A study that is made from an agent's logs, and runs as it is."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import TypeAdapter

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.accepted import SYSTEM, TOOLS, as_tools_file, signed, snapshot
from tabia.files.arms import FORCED, load_arm
from tabia.files.contract import contract_of
from tabia.files.documents import dump_yaml
from tabia.files.eval_file import ModelEntry
from tabia.files.eval_models import settled_model
from tabia.files.evals import Eval, load_eval
from tabia.files.positions import PositionEntry, load_suite, resolve
from tabia.files.prompts import leading
from tabia.files.secrets import without_secrets
from tabia.files.slots import slots_in, template_of
from tabia.files.tools import openai_tools
from tabia.logs import Decision, read_logs
from tabia.logs.files import located
from tabia.models.backends import backend_of
from tabia.models.protocol import ModelSpec
from tabia.own_code.candidate import AS_AN_AGENT, with_forced
from tabia.sampling.guard import usd
from tabia.sampling.ledger import Ledger
from tabia.study.plan.decisions import DecisionsOutlook, cost_of_a_change
from tabia.study.study import Study
from tabia.suites.agents import Agent, Survey, by_reason, survey
from tabia.suites.extract import named_entries, suite_file, suite_text
from tabia.suites.extract.gather import offered
from tabia.suites.extract.labels import holding
from tabia.suites.extract.pool import Found
from tabia.suites.freezing import choose, freeze
from tabia.suites.init.from_code import Code
from tabia.suites.init.guesses import reads_of, reply_of, with_names, wording_of
from tabia.text import counted, dollars, listed

FILES = ("suite.yaml", SYSTEM, TOOLS, "agent.yaml", "eval.yaml", "accepted")
LOCAL = {"model": "local/ibm-granite/granite-4.0-350m", "sampling": {"temperature": 0, "max_tokens": 200}}
MAX_TOKENS = 4096
"""For a log that sets no limit, since the spend guard needs one."""
BUDGET_OVER_COST = 3
FEWEST_IN_FLIGHT = 4

_IGNORED = "# They hold your users' words.\nreports/\nledger.jsonl*\nhistory.jsonl\n"
_ASKING = (
    "State: {{ state | tojson }}\nOptions:\n{% for option in options %}- {{ option.name }}\n{% endfor %}"
    "End with a line such as 'Final Answer: OPTION'."
)
_TEMPLATES = Environment(
    loader=PackageLoader(__package__), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
)
_TEMPLATES.filters["listed"] = lambda names: json.dumps(names, ensure_ascii=False)


@dataclass(frozen=True)
class Source:
    """Which decisions to take. The fields are the flags of `tabia init` and `tabia add`."""

    logs: Sequence[Path]
    format: str | None = None
    tools: Path | None = None
    messages_key: str | None = None
    where: str | None = None
    agent: str | None = None
    scrub: bool | str = True

    def read(self) -> Iterator[Decision]:
        for one in offered(read_logs(self.logs, self.format, messages_key=self.messages_key), self.tools):
            yield replace(one, options=with_names(one.options)) if one.options else one

    def survey(self) -> Survey:
        return survey(self.read(), holding(self.where))


def study_from_logs(
    folder: Path,
    source: Source,
    *,
    positions: int,
    model: str | None = None,
    api_base: str | None = None,
    command: str | None = None,
) -> list[str]:
    """Writes the study into the folder, and gives what to tell the user of it."""
    if folder.exists() and not folder.is_dir():
        raise TabiaError(f"{folder} is a file; name the study's folder first: tabia init DIR --logs LOG...")
    if there := [name for name in FILES if (folder / name).exists()]:
        raise TabiaError(
            f"{folder} already has {listed(there)}, and nothing is overwritten; name another folder"
        )
    found = source.survey()
    agent = found.choose(source.agent)
    code = None if command is None else Code(command, agent, found)
    template, reads = code.template if code else template_of(agent.history), reads_of(agent.tools)
    settings = {key: value for key, value in agent.newest.settings.items() if key not in agent.varying}
    hoisted = (agent.settings - agent.varying) | settings.keys()
    numbers = choose(agent.entries, positions, reads)
    labeller, frozen = freeze(source.read(), numbers, template, hoisted, source.scrub)
    with located(agent.newest.place):
        tools = openai_tools(agent.newest.tools) if agent.newest.tools else []
        wording = wording_of(contract_of(tools), agent.examples)
    arm, said_of_arm = _arm(agent, settings, frozen.found, labeller.game)
    entry, said_of_model = _model(agent, settings, model, api_base)
    if code:
        arm, entry = code.arm(arm, folder), code.model(entry, model, MAX_TOKENS)
        said_of_model[0] = f"Model: {entry['model']}. It and its settings are whichever the code asks for."
    with located(f"{folder}: not written"):
        suite = suite_text(folder / "suite.yaml", labeller, [], named_entries(frozen.found, None), None)
    texts = {"suite.yaml": suite}
    if not code:
        own = {SYSTEM: template} if "system" in arm else {}
        own |= {TOOLS: as_tools_file(tools)} if tools else {}
        texts |= without_secrets(own) if source.scrub else own
    texts["agent.yaml"] = _TEMPLATES.get_template("agent.yaml").render(
        keys=dump_yaml(arm), has_tools=bool(tools), captures=bool(code)
    )

    def eval_text(budget_usd: int | None) -> str:
        keys = {"models": dump_yaml({"models": [entry]}), "reads": reads, "wording": wording}
        return _TEMPLATES.get_template("eval.yaml").render(**keys, budget_usd=budget_usd, captures=bool(code))

    spec = settled_model(TypeAdapter(ModelEntry).validate_python(entry), {}, Path())
    # It is tried elsewhere first, so that a study which would not load leaves nothing behind.
    with TemporaryDirectory() as name:
        trial = Path(name)
        _save(trial, texts)
        candidate = load_arm(trial / "agent.yaml")
        if code:
            candidate = code.candidate(candidate, spec, load_suite([trial / "suite.yaml"]).positions)
        first = signed(
            snapshot(candidate, candidate.spec(spec), folder / "accepted"),
            f"Accepted: the agent as it was {'captured' if code else 'logged'}.\n",
        )
        texts |= {f"accepted/{name}": text for name, text in first.items()}
        _save(trial, texts | {"eval.yaml": eval_text(None)})
        eval = load_eval(trial / "eval.yaml", capture=False).with_arms(candidate)
        with Study(eval, Ledger(trial / "ledger.jsonl"), offline=True) as study:
            study.check()
            cost = cost_of_a_change(study, eval.decision_gates[0], eval.models[0].name)
    expected = (cost.change_usd or 0) + (cost.baseline_usd or 0)
    budget = ceil(BUDGET_OVER_COST * expected + _set_aside(candidate.spec(spec))) if expected else None
    ignored = {} if (folder / ".gitignore").exists() else {".gitignore": _IGNORED}
    _save(folder, texts | {"eval.yaml": eval_text(budget)} | ignored)
    return [
        *_of_the_log(found, agent, eval, folder),
        *said_of_model,
        *said_of_arm,
        *(code.told() if code else []),
        *([f"Slots, which each position fills: {listed(slots_in(template))}."] if slots_in(template) else []),
        *([f"Taken to be reads: {listed(reads, 12) or 'none'}. Every other tool acts."] if tools else []),
        *([f"Taken to be free text, and not compared: {listed(wording, 12)}."] if wording else []),
        *frozen.told,
        _of_the_cost(cost, budget),
    ]


def _arm(agent: Agent, settings: Data, frozen: Sequence[Found], game: str | None) -> tuple[Data, list[str]]:
    newest, keys, said = agent.newest, dict[str, object](), []
    if prompt := leading(newest.messages or []):
        keys |= {"system": {"file": SYSTEM}, "logged_system": "keep"}
        keys |= {"system_role": "developer"} if prompt[0]["role"] == "developer" else {}
        if prompt[1:] or not isinstance(prompt[0].get("content"), str):
            said.append("The system prompt was logged in several parts, and is sent as one.")
    keys |= {"tools": TOOLS} if newest.tools else {}
    if newest.tools or not (game or newest.options):
        return keys | {"reply": with_forced(AS_AN_AGENT, settings)}, said
    if not newest.messages:
        said.append("The log has no prompts, so agent.yaml has a plain one to edit.")
        return keys | {"user": _ASKING, "reply": {"mode": "line"}}, said
    positions = [resolve(PositionEntry.model_validate(one.entry), game) for one in frozen]
    reply, read_back, replies = reply_of(positions)
    logged = counted(replies, "logged reply", "logged replies")
    said.append(f"With the `reply` in agent.yaml, {read_back:,} of {logged} read as logged.")
    return keys | {"reply": reply}, said


def _model(agent: Agent, settings: Data, asked: str | None, api_base: str | None) -> tuple[Data, list[str]]:
    newest = agent.newest
    route = asked or newest.route or (None if newest.options or newest.game else newest.player)
    if route is None:
        return LOCAL, [
            "The logs name no model, so eval.yaml has a small one that runs here. Put yours under `models`."
        ]
    if api_base and not asked:
        route = f"openai/{newest.player or route}"
    sampling = {key: value for key, value in settings.items() if key not in FORCED}
    logged = f", with the logged {listed(list(settings), 9)}." if settings else "; the log has no settings."
    said = [f"Model: {route}{logged}"]
    if not {*sampling, *agent.varying} & {"max_tokens", "max_completion_tokens"}:
        sampling["max_tokens"] = MAX_TOKENS
        said[0] += f" It gets max_tokens: {MAX_TOKENS}, so that a budget can hold."
    if agent.varying:
        said.append(f"Each position keeps its own {listed(sorted(agent.varying))}.")
    if agent.dropped:
        dropped = "; ".join(f"{name} ({count:,})" for name, count in agent.dropped.items())
        said.append(f"Cannot be sent again: {dropped}.")
    server = {"api_base": api_base, "price": {"input": 0, "output": 0}} if api_base else {}
    if api_base:
        said.append(
            "That server is taken to be free and to need no key; else give the model `price` and `api_key_env`."
        )
    return {"model": route, **server, "sampling": sampling}, said


def _set_aside(model: ModelSpec) -> float:
    """What the spend guard holds back for a few calls' longest replies. Some SDKs allow 64,000 tokens unasked."""
    tokens = model.sampling.get("max_tokens", MAX_TOKENS)
    return FEWEST_IN_FLIGHT * usd(backend_of(model).prices().usual, 0, tokens)


def _of_the_log(found: Survey, agent: Agent, eval: Eval, folder: Path) -> Iterator[str]:
    positions = eval.suite.positions
    study = f"a study of {counted(len(positions), 'position')}"
    yield f"Read {counted(found.decisions, 'decision')}, and wrote {study} to {folder}."
    others = sum(len(one.entries) for one in found.agents if one is not agent)
    if left_out := found.left_out + Counter({"by other agents": others}):
        yield f"Left out: {by_reason(left_out)}."
    if unlike := sum(bool(one.tools) and one.tools != positions[0].tools for one in positions):
        yield f"The tools were not the same at all positions ({unlike:,} differ). All are sent the newest."
    called = {action["type"] for position in positions for action in position.recorded}
    if unseen := [name for name in agent.tools if name not in called]:
        yield f"No position's logged reply calls {listed(unseen, 8)}, so harm to such calls may go unseen."


def _of_the_cost(cost: DecisionsOutlook, budget_usd: int | None) -> str:
    calls = f"A pull request that changes the agent takes about {cost.change_calls:,} calls"
    if cost.problem:
        return (
            f"{calls}. First edit eval.yaml, and give it a budget_usd if the model is paid: {cost.problem}."
        )
    money = f", or {dollars(cost.change_usd)}" if cost.change_usd else ""
    once = f", or {dollars(cost.baseline_usd)}" if cost.baseline_usd else ""
    budget = f" Its budget_usd is {budget_usd}." if budget_usd else ""
    return (
        f"{calls}{money}. The first also pays for the accepted agent's {cost.baseline_calls:,}{once}.{budget}"
    )


def _save(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        suite_file.save(folder / name, text)
