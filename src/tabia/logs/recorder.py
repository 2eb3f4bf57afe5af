"""Writing a decision log from Python: by hand, or from litellm's callbacks."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from tabia.data import Data
from tabia.errors import TabiaError, suggest
from tabia.logs.decisions import Line
from tabia.logs.files import decode_json, located

_SETTINGS = """tool_choice parallel_tool_calls response_format temperature top_p top_k stop seed max_tokens
max_completion_tokens frequency_penalty presence_penalty logit_bias reasoning_effort thinking verbosity extra_body
web_search_options"""
"""Of the arguments that litellm shows a callback, among many of its own."""


def _plain(value: object) -> Any:
    """A copy as JSON data. Takes dataclasses, pydantic models such as an SDK's messages, and numpy's values."""

    def plain(odd: Any) -> Any:
        if hasattr(odd, "tolist"):
            return odd.tolist()
        if isinstance(odd, Mapping | Sequence):
            return dict(odd) if isinstance(odd, Mapping) else list(odd)
        if hasattr(odd, "model_dump"):
            # An SDK's message has a null for every field that it could have had, and providers refuse some.
            return odd.model_dump(mode="json", exclude_none=hasattr(odd, "role"))
        if is_dataclass(odd):
            return {field.name: getattr(odd, field.name) for field in fields(odd)}
        return to_jsonable_python(odd)

    try:
        return decode_json(json.dumps(value, default=plain))
    except TypeError as error:
        raise ValueError(error) from None


class Recorder:
    """Appends to a decision log. Threads and processes may share the file: each line is one write."""

    def __init__(self, path: str | Path, **shared: Any) -> None:
        """`shared` holds keys for every line, such as `match` or `player`."""
        self.path = Path(path).absolute()
        self._shared = shared

    def record(self, **decision: Any) -> None:
        """Writes one decision: any of `match`, `state`, `messages`, `options`, `reply`, `action` and so on."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        line = {"format": 1, "time": now} | self._shared | decision
        with located(f"{self.path}: cannot record this decision"):
            if unknown := sorted(line.keys() - Line.model_fields.keys()):
                raise ValueError(f"unknown key {unknown[0]!r}; {suggest(unknown[0], Line.model_fields)}")
            line = _plain(line)
            Line.model_validate(line).decision(self.path.name, 0)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as log:
                log.write(json.dumps(line, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
        except OSError as error:
            raise TabiaError(f"{self.path}: cannot write it ({error.strerror})") from None

    def litellm_callback(self) -> Any:
        """For `litellm.callbacks`: records every chat completion, with what its `metadata["tabia"]` holds."""
        from litellm.integrations.custom_logger import CustomLogger
        from litellm.utils import type_to_response_format_param

        recorder, snapshot = self, f"tabia_{id(self)}"

        class Callback(CustomLogger):  # type: ignore[misc]
            def __init__(self) -> None:
                super().__init__()
                self.log = str(recorder.path)  # litellm drops a callback whose plain fields equal another's

            def log_pre_api_call(self, model: str, messages: object, kwargs: Data) -> None:
                # litellm reports success later, from another thread, when the game's state has moved on.
                if kwargs.get("call_type") in ("completion", "acompletion"):
                    own = (kwargs["litellm_params"].get("metadata") or {}).get("tabia", {})
                    sent = {"player": model, "messages": messages, "tools": kwargs.get("tools")}
                    given = {key: kwargs.get(key) for key in _SETTINGS.split()}
                    settings = {key: value for key, value in given.items() if value not in (None, {})}
                    if isinstance(form := settings.get("response_format"), type):  # a pydantic model
                        settings["response_format"] = type_to_response_format_param(form)
                    sent["settings"] = settings or None
                    kwargs[snapshot] = _plain(sent | own)

            def log_success_event(
                self, kwargs: Data, response_obj: Any, start_time: Any, end_time: Any
            ) -> None:
                if (asked := kwargs.pop(snapshot, None)) is not None and response_obj.choices:
                    # litellm gives a cost of 0 for a model whose price it does not know.
                    answer = {
                        "reply": response_obj.choices[0].message,
                        "finish_reason": response_obj.choices[0].finish_reason,
                        "cost_usd": kwargs.get("response_cost") or None,
                    }
                    keys = {key: value for key, value in (answer | asked).items() if value is not None}
                    recorder.record(**keys)

            async def async_log_success_event(
                self, kwargs: Data, response_obj: Any, start_time: Any, end_time: Any
            ) -> None:
                self.log_success_event(kwargs, response_obj, start_time, end_time)

        return Callback()
