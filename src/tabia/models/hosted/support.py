"""Whether a route takes all of a request.

litellm leaves out some settings without a word, and writes some schemas and tools into the prompt. So this
has it build the provider's request, without sending it, with and without each part, and compares the two.
"""

import json
import re
from collections.abc import Iterable, Iterator
from copy import deepcopy

from tabia.data import Data, canonical_json
from tabia.models.chat.rejections import nodes, schemas
from tabia.models.hosted.library import litellm
from tabia.models.protocol import ModelSpec, Request
from tabia.text import excerpt, listed

_KEYWORDS = (
    *("enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems"),
)


def unforced(spec: ModelSpec, body: Data, sent: Data) -> list[str]:
    """A warning, if `sent` lacks any. It is no refusal, since the reader still holds replies to them."""
    kept = {limit for _, node in nodes(sent) for _, limit in _limits(node)}
    lost = {
        f"`{keyword}` of {field or schema.owner}": None
        for schema in schemas(body)
        for field, node in nodes(schema.root)
        for keyword, limit in _limits(node)
        if limit not in kept
    }
    if not lost:
        return []
    return [
        f"model {spec.name}: {spec.model} is not held to {listed(list(lost))}, which litellm takes out of the "
        "schema; it may give more illegal replies than a model that is, so state these limits in the prompt"
    ]


def _limits(node: Data) -> Iterator[tuple[str, tuple[str, frozenset[str]]]]:
    """Each with its keyword, in a form that a faithful translation leaves as it is."""
    for keyword in _KEYWORDS:
        if keyword in node and node[keyword] is not False:
            is_list = keyword == "enum" and isinstance(node[keyword], list)
            values = node[keyword] if is_list else [node[keyword]]
            spelt = frozenset(repr(value) for value in values if value is not None)
            yield keyword, (keyword.replace("const", "enum"), spelt)


_MARK = "tabia_mark"
_SCHEMA = {
    "type": "object",
    "properties": {_MARK: {"type": "string"}},
    "required": [_MARK],
    "additionalProperties": False,
}
_TOOL = {"type": "function", "function": {"name": "mark", "parameters": _SCHEMA}}
_GO = {"role": "user", "content": "Go."}
_DEFAULTS = {
    "temperature": 1,
    "top_p": 1,
    "frequency_penalty": 0,
    "presence_penalty": 0,
    "logprobs": False,
    "tool_choice": "auto",
    "parallel_tool_calls": True,
    "reasoning_effort": "none",
}
"""To leave one of these out is to honour it."""
_ROUTING = ("api_version", "aws_region_name", "vertex_project", "vertex_location", "allowed_openai_params")
"""Settings that tell litellm how to reach the model, and are no part of the provider's request."""
_FORCED = ("tools", "response_format")
_LITELLM_ONLY = ("drop_params", "additional_drop_params", "extra_headers", "mock_tool_calls", "mock_delay")
_ADVICE = {
    "n": "several samples in one request; remove samples_per_request",
    "tools": "tools; give the arm `reply: {mode: json}`",
    "tool_choice": "a forced tool call; give the arm `reply: {mode: schema}` or `reply: {mode: json}`",
    "response_format": "a response schema; give the arm `reply: {mode: json}` or `reply: {mode: tool}`",
}


def without_words(request: Request, n: int) -> Data:
    """The request's settings and form without its words, so that one check serves many requests."""
    body = {**request.body, "messages": [{"role": "user", "content": "Your move."}]}
    if n > 1:
        body["n"] = n
    if "seed" in body:
        body["seed"] = 1
    return body


def stand_in(body: Data) -> Data:
    """With a schema that can be told wherever litellm puts it, and whatever it leaves of the real ones."""
    body = dict(body)
    if body.get("tools"):
        body["tools"] = [*body["tools"], _TOOL]
    if isinstance(form := body.get("response_format"), dict) and isinstance(form.get("json_schema"), dict):
        body["response_format"] = {**form, "json_schema": {**form["json_schema"], "schema": _SCHEMA}}
    return body


def takes_several(spec: ModelSpec, requests: Iterable[Request]) -> bool:
    """Whether each would pass a run's check with several samples in one call."""
    bodies = (stand_in(without_words(request, 2)) for request in requests)
    # A position's own options may be in its schemas, and make no difference here.
    forms = {canonical_json(body | {name: bool(body.get(name)) for name in _FORCED}): body for body in bodies}
    return not any(complaint(spec, body) for body in forms.values())


def complaint(spec: ModelSpec, body: Data) -> str | None:
    """Why a stand-in would not reach the provider whole."""
    for name in body.keys() - {*_ROUTING}:
        if name in _LITELLM_ONLY or name in litellm().types.utils.all_litellm_params:
            return f"sampling.{name} is a switch of litellm's, and not a setting of the model; remove it"
    whole = wire(spec, body)
    # To leave out the tools is to leave out the choice too, so an error is put down to the choice first.
    first = "tool_choice" if isinstance(whole, str) and "'tools'" not in whole else "tools"
    for name in sorted(body.keys() - {"messages", *_ROUTING}, key=lambda name: (name != first, name)):
        left_out = ("tools", "tool_choice") if name == "tools" else (name,)
        without = wire(spec, {key: value for key, value in body.items() if key not in left_out})
        if isinstance(whole, str):
            # Of several unsupported parts, none is cleared by leaving one out, but the error names them.
            lost = not isinstance(without, str) or f"'{name}'" in whole
        else:
            lost = _lost(spec, name, body, whole, without)
        if lost:
            advice = _ADVICE.get(name, f"sampling.{name}: {body[name]!r}; set it to null for this model")
            if spec.model.startswith("ollama/") and name in ("tools", "tool_choice"):
                advice += f", or write {spec.model.replace('ollama/', 'ollama_chat/', 1)}"
            return f"{spec.model} does not support {advice}"
    if isinstance(whole, str) and "UnsupportedParams" in whole:
        return f"{spec.model} does not support this request: {excerpt(whole, 300)}"
    return None  # any other error, such as one of credentials, is for the first call to report


def _lost(spec: ModelSpec, name: str, body: Data, whole: Data, without: Data | str) -> bool:
    value = body[name]
    if name in _DEFAULTS and value == _DEFAULTS[name]:
        return False
    if name in ("max_tokens", "max_completion_tokens"):
        return not any(
            re.search("max|num_predict", key, re.I) and item == value for key, item in _items(whole)
        )
    if name == "stop" and isinstance(value, list):  # litellm keeps only the first few
        return not any(isinstance(item, list) and item == value for _, item in _items(whole))
    if name == "tool_choice":
        return whole in (without, wire(spec, {**body, name: "auto"}))
    if name == "tools":
        return not _marked(whole)
    if name == "response_format" and _marked(value):
        # A tool that takes the schema does as well, if the model has to call it.
        offer = whole.get("toolConfig") or whole  # Bedrock keeps both under one key
        as_tool = _marked(offer.get("tools")) and not body.get("tools")
        forced = offer.get("tool_choice") or offer.get("toolChoice")
        return whole == without or not _marked(whole) or (as_tool and not forced)
    return whole == without


def takes_tool_choice(spec: ModelSpec) -> bool:
    """Whether litellm lets one through, even `auto`."""
    allowed = {name: value for name, value in spec.sampling.items() if name in _ROUTING}
    sent = wire(spec, {"messages": [_GO], "tools": [_TOOL], "tool_choice": "auto"} | allowed)
    return not (isinstance(sent, str) and "'tool_choice'" in sent and "'tools'" not in sent)


def demotes_system(spec: ModelSpec) -> list[str]:
    """A warning, if litellm sends a system prompt as the user's words, as it does where its table is silent."""
    sent = wire(spec, {"messages": [{"role": "system", "content": _MARK}, _GO]})
    if not any(node.get("role") == "user" and _MARK in str(node) for _, node in nodes(sent)):
        return []
    return [f"model {spec.name}: litellm sends {spec.model} the system prompt as the user's words"]


def sent_as(name: str, sent: Data) -> object:
    """A setting in the provider's request, however deep."""
    return next((value for key, value in _items(sent) if key == name), None)


def _marked(value: object) -> bool:
    """Whether the stand-in's schema is there as data. In a prompt it would be part of a text."""
    return any(key == _MARK for key, _ in _items(value))


def _items(value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _items(item)


def wire(spec: ModelSpec, body: Data) -> Data | str:
    """The body that litellm would send, or its error."""
    arguments = {"model": spec.model, "api_base": spec.api_base, "max_retries": 0, **deepcopy(body)}
    raw = litellm().utils.return_raw_request(litellm().types.utils.CallTypes.completion, arguments)
    sent = raw.get("raw_request_body")
    for _, node in nodes((sent or {}).get("outputConfig")):
        if isinstance(node.get("schema"), str):  # Bedrock takes a reply's schema as JSON text
            node["schema"] = json.loads(node["schema"])
    return sent or str(raw.get("error"))
