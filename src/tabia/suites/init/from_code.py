"""What `init --command` takes from the agent's own code, where it would otherwise copy the log."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.arm_file import CaptureSpec
from tabia.files.arms import FORCED, Arm
from tabia.files.positions import Position
from tabia.files.prompts import likeness
from tabia.files.secrets import without_secrets
from tabia.files.slots import slots_in, template_of, values_in
from tabia.files.steady import agreed, form_of, todays_dates, with_slots
from tabia.models.protocol import ModelSpec
from tabia.own_code.candidate import as_arm, route_to
from tabia.own_code.capture import capture
from tabia.suites.agents import Agent, Survey
from tabia.text import quoted

FLAG = "--command"


def _words(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise TabiaError(f"{FLAG}: {str(error).lower()}") from None
    if not words:
        raise TabiaError(f"{FLAG}: give the command that runs the agent, such as 'python my_agent.py Hello'")
    if without_secrets(words) != words:
        raise TabiaError(f"{FLAG}: it holds a secret, and is written to agent.yaml; a capture needs no key")
    return words


class Code:
    """Its command is run twice, to tell the slots that are steady from those that differ by themselves."""

    def __init__(self, command: str, agent: Agent, survey: Survey) -> None:
        self._spec = CaptureSpec(command=_words(command), cwd=str(Path.cwd()))
        like, self._logged_route = (agent.prompt, agent.tools), agent.newest.route
        self._request = request = capture(self._spec, FLAG, like)
        if not likeness(*like, *request.agent):
            advice = "Record the agent as it is now."
            if any(one.likeness(*request.agent) for one in survey.agents):
                advice = "A capture makes no tool call, so an agent behind a handoff needs a command that starts there."
            raise TabiaError(
                f"{FLAG}: its request is for another agent ({quoted(request.prompt, 100)}) than the one that was "
                f"chosen from the logs ({quoted(agent.prompt, 100)}). {advice}"
            )
        again = capture(self._spec, FLAG, like)
        history = [*map(without_secrets, agent.history), again.prompt, request.prompt]
        self.template = template_of(history, todays_dates(request.prompt))
        names = [name for name in slots_in(self.template) if name not in slots_in(request.prompt)]
        first, second = (
            {name: form_of(value) for name, value in values_in(self.template, one.prompt, names).items()}
            for one in (request, again)
        )
        self._steady = agreed(first, second)
        for one in (request, again):
            if (found := with_slots(one.prompt, self.template, names, self._steady)[0]) != self.template:
                line = next((one for one in found.splitlines() if one not in self.template), found)
                raise TabiaError(
                    f"{FLAG}: its prompt differs from run to run, at {quoted(line, 100)}, and the logs "
                    "show no slot there; record a few more conversations"
                )
        self._has_moved_on = with_slots(history[-3], self.template, names, {})[0] != self.template

    def arm(self, copied: Data, folder: Path) -> Data:
        """From the keys of an arm that copies the log."""
        cwd = Path(os.path.relpath(Path.cwd(), folder.resolve())).as_posix()
        reply = {key: value for key, value in copied["reply"].items() if key not in FORCED}
        command = {"command": self._spec.command, "cwd": cwd}
        return {"capture": command, "logged_system": "keep", "reply": reply}

    def model(self, logged: Data, asked: str | None, max_tokens: int) -> Data:
        """It has none of the logged settings, or it would hide the code's removing one."""
        server: Data = {key: logged[key] for key in ("api_base", "price") if key in logged}
        if asked and not f"/{asked}".endswith(f"/{self._request.model}"):
            raise TabiaError(
                f"--model: with {FLAG}, the model is the one that the code asks for, {self._request.model}; "
                f"name only another host for it, such as azure/{self._request.model}"
            )
        stated = asked or (
            f"openai/{self._request.model}" if server else self._logged_route or self._request.route
        )
        route = route_to(self._request, ModelSpec(name=stated, model=stated, **server))
        return {"model": route, **server, "sampling": {"max_tokens": max_tokens}}

    def candidate(self, arm: Arm, model: ModelSpec, positions: Sequence[Position]) -> Arm:
        return as_arm(arm, self._request, self.template, self._steady, model, positions)

    def told(self) -> Iterator[str]:
        if self._has_moved_on:
            yield "The code's prompt is not the newest in the logs. The code's is the accepted one."
        yield (
            "Each run starts the command and takes the prompt, tools, model and settings of its first request. "
            "It does not see later turns, and an agent behind a handoff needs a study whose command starts there."
        )
