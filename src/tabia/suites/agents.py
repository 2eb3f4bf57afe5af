"""The agents in a log. Each is followed across the versions of its prompt, and its newest version stands for it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tabia.actions import RESPOND, Action
from tabia.data import canonical_json, digest
from tabia.errors import TabiaError
from tabia.files.prompts import leading, likeness, prompt_of
from tabia.games import is_game
from tabia.logs import Decision
from tabia.logs.dialects.exchange import tool_name
from tabia.replies.reading import decided
from tabia.text import counted, listed, quoted

MAIN_SHARE = 0.8
"""Of the decisions. If no agent has so many, the user is asked which to take."""
MOST_PROMPTS, MOST_EXAMPLES = 200, 200
WORDS = RESPOND["type"]


def calls_of(decision: Decision) -> list[Action]:
    return decided(decision.all_actions or [RESPOND], decision.reply or "")


class Entry(NamedTuple):
    """All that choosing needs of one decision."""

    number: int
    """Its place in the logs."""
    conversation: str
    kind: str
    """The tool that it calls first, or words."""
    after_result: bool
    identity: str


@dataclass
class Agent:
    newest: Decision
    entries: list[Entry] = field(default_factory=list)
    prompts: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For some conversations, evenly through the log: the time and the prompt."""
    examples: dict[str, list[Decision]] = field(default_factory=lambda: defaultdict(list))
    """Some that call each tool, without their conversations."""
    varying: set[str] = field(default_factory=set)
    """The settings that differ from call to call, and not from version to version."""
    dropped: Counter[str] = field(default_factory=Counter)
    _last: Decision | None = None
    _changes: Counter[str] = field(default_factory=Counter)
    _every: int = 1

    @property
    def prompt(self) -> str:
        return prompt_of(self.newest.messages)

    @property
    def tools(self) -> list[str]:
        return list(map(tool_name, self.newest.tools or []))

    @property
    def settings(self) -> set[str]:
        """The names of those that its examples were logged with."""
        return {key for examples in self.examples.values() for one in examples for key in one.settings}

    @property
    def history(self) -> list[str]:
        """Its prompts, the oldest first."""
        prompts = [prompt for _, prompt in sorted(self.prompts.values(), key=lambda seen: seen[0])]
        return prompts if prompts[-1:] == [self.prompt] else [*prompts, self.prompt]

    def likeness(self, prompt: str, tools: Iterable[str]) -> float:
        last = self._last or self.newest
        return likeness(prompt_of(last.messages), map(tool_name, last.tools or []), prompt, tools)

    def see(self, number: int, decision: Decision) -> None:
        said = (decision.messages or [])[len(leading(decision.messages or [])) :]
        told_by = [decision.source.get("file"), decision.match] if decision.match else said[:1]
        conversation = digest(told_by)[:12]
        calls, identity = calls_of(decision), digest([decision.messages, decision.state])[:16]
        after_result = bool(said) and said[-1]["role"] in ("tool", "function")
        if self._last:
            old, new = self._last.settings, decision.settings
            changed = {
                key for key in old | new if canonical_json(old.get(key)) != canonical_json(new.get(key))
            }
            self._changes.update(changed)
            within = self.entries[-1].conversation == conversation
            self.varying |= {key for key in changed if within or self._changes[key] > 2}
        self.entries.append(Entry(number, conversation, calls[0]["type"], after_result, identity))
        self._last = decision
        if str(decision.time or "") >= str(self.newest.time or "") or not decision.time:
            self.newest = decision
        self.dropped.update(decision.dropped)
        for kind in {call["type"] for call in calls if len(self.examples[call["type"]]) < MOST_EXAMPLES}:
            self.examples[kind].append(replace(decision, messages=None, tools=None, hidden={}))
        if int(conversation, 16) % self._every == 0:
            self.prompts[conversation] = str(decision.time or ""), prompt_of(decision.messages)
        if len(self.prompts) > MOST_PROMPTS:
            self._every *= 2
            self.prompts = {
                key: seen for key, seen in self.prompts.items() if int(key, 16) % self._every == 0
            }

    def __str__(self) -> str:
        tools = f"calls {listed(self.tools, 3)}" if self.tools else "has no tools"
        return f"{counted(len(self.entries), 'decision')}; {tools}; {quoted(self.prompt, 100)}"


def _lacks(decision: Decision) -> str:
    if decision.left_out:
        return decision.left_out
    if decision.bot:
        return "made by a program"
    has_options = decision.options or is_game(decision.game or "")
    if not decision.messages and (decision.state is None or not has_options):
        return "whose conversation is not in the log"
    if not (decision.action or decision.reply):
        return "whose call gave no reply"
    calls = decision.message and decision.message.message.get("tool_calls")
    if calls and not decision.tools:
        return "that call tools which the log does not define (give --tools FILE)"
    return ""


def by_reason(left_out: Counter[str]) -> str:
    return "; ".join(f"{count:,} {why}" for why, count in left_out.most_common())


@dataclass(frozen=True)
class Survey:
    agents: Sequence[Agent]
    """The one with the most decisions first."""
    decisions: int
    left_out: Counter[str]
    """By the reason."""

    def choose(self, asked: str | None) -> Agent:
        """`asked` is its number in the list, one of its tools, or some words of its prompt."""
        numbered = "\n".join(f"  {number}. {agent}" for number, agent in enumerate(self.agents[:20], 1))
        if asked is None:
            if len(self.agents[0].entries) >= MAIN_SHARE * sum(len(agent.entries) for agent in self.agents):
                return self.agents[0]
            problem = f"the logs hold {len(self.agents)} agents, and a study is of one"
        else:
            by_number = [agent for number, agent in enumerate(self.agents, 1) if asked == str(number)]
            by_words = [
                one for one in self.agents if asked in one.tools or asked.lower() in one.prompt.lower()
            ]
            fitting = by_number or by_words
            if len(fitting) == 1:
                return fitting[0]
            problem = f"--agent {asked}: that fits {len(fitting) or 'none'} of the agents"
        raise TabiaError(
            f"{problem}. Pick one with --agent, by its number, a tool or words of its prompt:\n{numbered}"
        )


def survey(decisions: Iterable[Decision], wanted: Callable[[Decision], bool]) -> Survey:
    """Raises TabiaError if most of what is wanted cannot be used."""
    agents, left_out, number = list[Agent](), Counter[str](), 0
    unwanted = "for which --where does not hold"
    for number, decision in enumerate(decisions, 1):
        if why := (_lacks(decision) if wanted(decision) else unwanted):
            left_out[why] += 1
            continue
        prompt, tools = prompt_of(decision.messages), list(map(tool_name, decision.tools or []))
        alike = [(found, agent) for agent in agents if (found := agent.likeness(prompt, tools))]
        if not alike:
            agents.append(Agent(decision))
        (max(alike, key=lambda one: one[0])[1] if alike else agents[-1]).see(number, decision)
    usable = sum(len(agent.entries) for agent in agents)
    if not usable or usable < left_out.total() - left_out[unwanted] - left_out["made by a program"]:
        reasons = by_reason(left_out)
        raise TabiaError(
            f"of the logs' {counted(number, 'decision')}, {usable:,} can be used{': ' if reasons else ''}{reasons}"
        )
    return Survey(sorted(agents, key=lambda agent: -len(agent.entries)), number, left_out)
