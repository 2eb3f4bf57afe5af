"""How one request and its reply are spelt. Each dialect is a module, and is told from the others by its shapes."""

from dataclasses import replace

from tabia.data import Data
from tabia.files.positions import SYSTEM_ROLES
from tabia.logs.dialects import anthropic, gemini, genai, openai_chat, openai_responses
from tabia.logs.dialects.exchange import Dialect, Prompt, Response, functions, mapping, objects, shape

DIALECTS: tuple[Dialect, ...] = (genai, gemini, openai_responses, anthropic, openai_chat)


def dialect_of(messages: list[Data]) -> Dialect:
    return next((dialect for dialect in DIALECTS if any(map(dialect.is_own, messages))), openai_chat)


def read_prompt(request: object) -> Prompt:
    """From a request's body, or from the messages or the text that a trace has in its place."""
    if isinstance(request, str):
        request = [{"role": "user", "content": request}]
    if isinstance(request, list):
        request = {"messages": request}
    if not isinstance(request, dict):
        raise ValueError(f"the request is not understood: it is {shape(request)}")
    if "messages" in request:
        # A trace keeps the messages of any dialect under this key.
        items = objects(request["messages"], "messages")
        own = dialect_of(items)
        # Anthropic's words alone are spelt as OpenAI's are. Then only the rest of the request tells.
        if own is not anthropic and not (own is openai_chat and all(map(anthropic.could_be_own, items))):
            system = anthropic.system_messages(request)
            tools = functions(request.get("tools") or request.get("functions"))
            return Prompt(system + own.messages(items), tools, request.get("model"))
    for dialect in DIALECTS:
        if prompt := dialect.prompt(request):
            return prompt
    raise ValueError(f"the request has no messages, input or contents: it is {shape(request)}")


def read_response(body: object) -> Response:
    """From a response's body, or from the messages or the text that a trace has in its place."""
    if isinstance(body, str):
        return Response({"role": "assistant", "content": body})
    if isinstance(body, dict):
        for dialect in DIALECTS:
            if response := dialect.response(body):
                return response
        if body.get("error") or body.keys() == {"error"}:
            return Response(None)
    items = list(map(mapping, body if isinstance(body, list) else [body]))
    if items and all(item.keys() & {"role", "type"} for item in items):
        if items[0].get("type") in (
            "text",
            "tool_use",
            "thinking",
        ):  # the blocks of one of Anthropic's replies
            items = [{"role": "assistant", "content": items}]
        replies = dialect_of(items).messages(items)
        # Several are the choices of one call, of which the first is taken, as everywhere.
        if all(reply["role"] == "assistant" for reply in replies):
            return Response(replies[0], items[0].get("finish_reason"))
    raise ValueError(f"the response is not understood: it is {shape(body)}")


def with_system(prompt: Prompt, system: list[Data]) -> Prompt:
    """With these messages first, unless it has a system prompt."""
    if any(message["role"] in SYSTEM_ROLES for message in prompt.messages):
        return prompt
    return replace(prompt, messages=system + prompt.messages)
