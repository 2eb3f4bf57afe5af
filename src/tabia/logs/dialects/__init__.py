"""How one request and its reply are spelt. Each dialect is a module, and is told from the others by its shapes."""

import re
from dataclasses import replace
from typing import Any

from tabia.data import Data
from tabia.files.positions import SYSTEM_ROLES
from tabia.logs.dialects import (
    anthropic,
    converse,
    frameworks,
    gemini,
    genai,
    openai_chat,
    openai_responses,
    vercel,
)
from tabia.logs.dialects.exchange import (
    Dialect,
    Prompt,
    Response,
    as_text,
    decoded,
    mapping,
    mappings,
    objects,
    shape,
)
from tabia.logs.files import fault_of
from tabia.text import quoted

DIALECTS: tuple[Dialect, ...] = (
    genai,
    gemini,
    vercel,
    frameworks,
    openai_responses,
    converse,
    anthropic,
    openai_chat,
)
DIALECT_OF_KEY: dict[str, Dialect] = {"contents": gemini, "input": openai_responses}
_STREAMS = (openai_responses, anthropic, converse, gemini, openai_chat)
SYSTEM_KEYS = ("system", "systemInstruction", "system_instruction")
_REPLY_BLOCKS = ("text", "tool_use", "thinking")
_REPLY_ITEMS = ("message", "function_call", "reasoning", "ai", "constructor")
_CONTENT_KEYS = ("content", "parts", "tool_calls", "function_call", "arguments", "summary", "kwargs")


def dialect_of(messages: list[Data]) -> Dialect:
    return next((dialect for dialect in DIALECTS if any(map(dialect.is_own, messages))), openai_chat)


def unread(error: Exception) -> str:
    """As a reason to leave a call out."""
    return f"that could not be read ({quoted(fault_of(error))})"


def read_prompt(request: object) -> Prompt:
    """From a request's body, or from the messages or the text that a trace has in its place."""
    try:
        return _prompt(request if isinstance(request, dict) else {"messages": request})
    except (ValueError, RecursionError) as error:
        return Prompt([], left_out=unread(error))


def _words(text: str) -> str:
    """Tracers cut long values. What is left of messages must not be taken for what someone said."""
    if re.match(r'\s*[\[{].{0,200}?"(role|messages|choices)"\s*:', text, re.DOTALL) and decoded(text) is text:
        raise ValueError("its JSON is damaged or cut short")
    return text


def _items(given: Any, key: str) -> list[Data]:
    if isinstance(given, str):
        return [{"role": "user", "content": given if key != "messages" else _words(given)}]
    # LangChain has a list for each prompt of a batch.
    batch = isinstance(given, list) and len(given) == 1 and isinstance(given[0], list)
    return objects(given[0] if batch else given, key)


def _prompt(request: Data) -> Prompt:
    key = next((key for key in ("messages", "contents", "input") if request.get(key) is not None), None)
    if key is None:
        raise ValueError(f"the request has no messages, input or contents: it is {shape(request)}")
    items, whole = _items(request[key], key), mapping(request.get("config")) | request
    # A trace keeps the messages of any dialect under `messages`.
    dialect = DIALECT_OF_KEY.get(key) or dialect_of(items)
    system = next(filter(None, map(whole.get, SYSTEM_KEYS)), None)
    tools = whole.get("tools") or whole.get("functions") or mapping(whole.get("toolConfig")).get("tools")
    anthropics = system or any("input_schema" in tool for tool in mappings(tools))
    if dialect is openai_chat and anthropics and all(item.keys() == {"role", "content"} for item in items):
        dialect = anthropic  # whose words alone are spelt as OpenAI's are
    instructions = openai_responses.instructions(whole) if dialect is openai_responses else []
    return Prompt(
        [*_system(system, dialect), *instructions, *dialect.messages(items)],
        tools,
        whole.get("model") or whole.get("modelId"),
        request,
        "responses" if dialect is openai_responses else "converse" if dialect is converse else "",
    )


def _system(content: object, dialect: Dialect) -> list[Data]:
    item = {"role": "system", "content": content}
    reader = dialect if dialect is gemini else converse if converse.is_own(item) else anthropic
    return reader.messages([item]) if content else []


def read_response(body: object, *, traced: bool = False) -> Response:
    """From a response's body or stream, or from the messages or the text that a trace has in its place.

    What is `traced` may also be the model's own JSON, so there an object of no dialect is its words.
    """
    try:
        value = _assembled(decoded(decoded(body)))
        if found := _response(value):
            return found
        fields = mapping(value)
        if fields.keys() == {"error"}:
            return Response(left_out="with only an error for a reply" if traced else "")
        if not traced and (fields.get("error") or fields.get("Error")):
            return Response()
        if traced or isinstance(body, str):
            text = decoded(body) if isinstance(decoded(body), str) else as_text(body)
            return Response([{"role": "assistant", "content": _words(text)}])
        raise ValueError(f"the response is not understood: it is {shape(body)}")
    except (ValueError, RecursionError) as error:
        return Response(left_out=unread(error))


def _assembled(body: object) -> object:
    """The whole body, if this is a stream: server-sent events, or their data as lines or in a list."""
    if isinstance(body, list) and body and all(isinstance(piece, str) for piece in body):
        text = "\n".join(body)
    else:
        text = body if isinstance(body, str) else ""
    events = re.match(r"\s*(:.*\s+|event:.*\s+|id:.*\s+)*+data: ?\{", text)
    lines = re.findall(r"^data: ?(\{.*)" if events else r"^\{.*", text, re.MULTILINE)
    chunks = [decoded(line) for line in lines] if events or text.startswith("{") else body
    if isinstance(chunks, list):
        # Only a stream's last line can be cut by its end, and then it has no ending.
        whole = chunks[:-1] if lines and isinstance(chunks[-1], str) else chunks
        whole = [*whole, openai_chat.DONE] if events and text.rstrip().endswith("[DONE]") else whole
        if all(isinstance(chunk, dict) for chunk in whole):
            for dialect in _STREAMS:
                if found := dialect.assembled(whole):
                    return found
            if events and any(chunk.get("error") for chunk in whole):
                return {"error": True}
    if events:
        raise ValueError("the response is a stream that is damaged, or of no known dialect")
    return body


def _response(body: object) -> Response | None:
    if isinstance(body, dict):
        for dialect in DIALECTS:
            if response := dialect.response(body):
                return response
    if vercel.are_calls(body):
        return vercel.reply(None, body)
    items = list(map(mapping, body if isinstance(body, list) else [body]))
    if items and all(
        item.get("type") in _REPLY_BLOCKS and item.keys() & {"text", "input", "thinking"} for item in items
    ):
        items = [{"role": "assistant", "content": items}]  # the blocks of one of Anthropic's replies
    items = [
        {"role": "assistant"} | item if item.keys() & {"tool_calls", "function_call"} else item
        for item in items
    ]
    if not items or not all(map(_is_said, items)):
        return None
    dialect = dialect_of(items)
    said = dialect.messages(items)
    if any(message["role"] != "assistant" for message in said):
        raise ValueError("the response has messages that are not the model's")
    # Several messages are the choices of one call, of which the first is taken, as everywhere.
    return Response(said if dialect is openai_responses else said[:1], items[0].get("finish_reason"))


def _is_said(item: Data) -> bool:
    """Whether it is a message or an item, and not the model's own JSON that has a `role` or a `type`."""
    return bool(item.keys() & _CONTENT_KEYS) and ("role" in item or item.get("type") in _REPLY_ITEMS)


def with_system(prompt: Prompt, system: list[Data]) -> Prompt:
    """With these messages first, unless it has a system prompt."""
    if any(message["role"] in SYSTEM_ROLES for message in prompt.messages):
        return prompt
    return replace(prompt, messages=system + prompt.messages)
