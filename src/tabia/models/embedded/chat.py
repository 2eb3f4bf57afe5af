"""From a request to tokens, and from tokens to a reply. Needs a model's tokenizer but not its weights."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache, partial
from typing import Any

import jinja2
import llguidance
import llguidance.hf
import numpy as np
import transformers
from numpy.typing import NDArray

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.models.embedded.sampling import Sampling
from tabia.models.embedded.source import Source
from tabia.models.embedded.tools import (
    CallForm,
    Toolbox,
    ToolTemplate,
    grammar,
    has_calls,
    plain_messages,
    template_messages,
    tool_template,
)
from tabia.models.protocol import Reply, Request, Weighing
from tabia.text import excerpt

_OPENING = re.compile(r"(?:<([\w:]*(?:think|thought|reason)\w*)>|\[(THINK)\])\s*\Z")


def closing_marker(prompt: str) -> str | None:
    """What ends the thinking that this prompt leaves open, if it does."""
    opening = _OPENING.search(prompt[-100:])
    if opening is None:
        return None
    return f"</{opening[1]}>" if opening[1] else f"[/{opening[2]}]"


TEMPLATE_DATE = datetime(2026, 1, 1)
"""What a template is told that today is. A key stands for one prompt, so never change it."""

_TODAY = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")


@dataclass(frozen=True)
class TokenPrompt:
    tokens: list[int]
    sampling: Sampling
    max_tokens: int
    """The setting, or what the context window leaves if that is less."""
    matcher: Any
    """llguidance's, at the start of a reply; None for free text. Shared, so copy it before use."""
    toolbox: Toolbox | None
    seed: str | None
    """Differs from request to request, so that one seed does not correlate the cells of a study."""
    thinks_until: str | None = None
    """The marker that ends the thinking, if the template has opened it. `matcher` holds from there on."""
    weighing: Weighing | None = None
    in_tool_template: bool = False
    """Whether its tools or earlier calls are put as the model's own template has them."""
    call_may_follow_words: bool = False


class Chat:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._config = source.load(transformers.AutoConfig).get_text_config()
        self._tokenizer = source.load(transformers.AutoTokenizer)
        if not self._tokenizer.chat_template:
            raise TabiaError("it has no chat template; choose an instruction-tuned model")
        self._template = _dated(self._tokenizer.get_chat_template())
        self._template_for_tools = _dated(self._tokenizer.get_chat_template(tools=[]))
        self.window = _window(self._config)
        self.ends = self._ends()
        self._matcher = lru_cache(maxsize=64)(self._compile)
        self._markers = lru_cache(self._find_markers)
        self.opens_call = lru_cache(self._opens_call)

    def prompt(self, request: Request, sampling: Sampling) -> TokenPrompt:
        toolbox = Toolbox.offered(request)
        # A forced reply leaves no room to think first; templates that have no such switch ignore it.
        is_forced = toolbox or grammar(request.response_format, None, {})
        switches = {"enable_thinking": False} if is_forced else {}
        own = self._in_tool_template(request.messages, toolbox, switches)
        text, toolbox = own or (self._render(plain_messages(request.messages, toolbox), **switches), toolbox)
        markers = self._markers(toolbox.form) if toolbox else {}
        shape = grammar(request.response_format, toolbox, markers)
        tokens = self._tokenizer.encode(text, add_special_tokens=False, verbose=False)
        room = self.window - len(tokens)
        if room < 1:
            raise TabiaError(
                f"a prompt of {len(tokens):,} tokens leaves no room in its window of {self.window:,}; "
                "shorten the prompt or choose another model"
            )
        return TokenPrompt(
            tokens,
            sampling,
            max_tokens=min(room, sampling.max_tokens or room),
            matcher=self._matcher(shape) if shape else None,
            toolbox=toolbox,
            seed=None if sampling.seed is None else request.identity,
            thinks_until=closing_marker(text),
            weighing=request.weighing,
            in_tool_template=own is not None,
            call_may_follow_words=toolbox is not None and toolbox.form.opening.startswith(tuple(markers)),
        )

    def tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def text(self, tokens: list[int], *, special: bool = False) -> str:
        return str(
            self._tokenizer.decode(
                tokens, skip_special_tokens=not special, clean_up_tokenization_spaces=False
            )
        )

    def reply(self, prompt: TokenPrompt, text: str, *, whole: bool, finish_reason: str) -> Reply:
        """A call that was cut short stays text."""
        if prompt.toolbox and whole:
            start = text.find(prompt.toolbox.form.opening) if prompt.call_may_follow_words else 0
            if start >= 0 and (message := prompt.toolbox.message(text, start)):
                return Reply(message, "tool_calls")
        return Reply({"role": "assistant", "content": text}, finish_reason)

    def _render(self, messages: list[Data], **options: Any) -> str:
        options = {"chat_template": self._template, "add_generation_prompt": True} | options
        try:
            text: str = self._tokenizer.apply_chat_template(messages, tokenize=False, **options)
            text.encode()  # half a surrogate pair is no text that a tokenizer takes
        except (jinja2.TemplateError, ValueError, TypeError) as error:
            raise TabiaError(f"it cannot take these messages: {excerpt(str(error))}") from None
        return text

    def _with_tools(self, messages: list[Data], tools: list[Data] | None, **options: Any) -> str | None:
        with suppress(TabiaError):
            return self._render(messages, tools=tools, chat_template=self._template_for_tools, **options)
        return None

    @cached_property
    def _tool_template(self) -> ToolTemplate | None:
        return tool_template(
            partial(self._with_tools, add_generation_prompt=False, enable_thinking=False),
            [self.text([token], special=True) for token in self.ends],
        )

    def _in_tool_template(
        self, messages: list[Data], toolbox: Toolbox | None, switches: Data
    ) -> tuple[str, Toolbox | None] | None:
        """The prompt, and the tools with the model's form of call. None if its template will not have them."""
        if not (toolbox or has_calls(messages)) or (own := self._tool_template) is None:
            return None
        tools = [{"type": "function", "function": one} for one in toolbox.functions] if toolbox else None
        # A template that writes earlier calls may still reject these, as when two were made at once.
        spelt = plain_messages(messages, None, own.form)
        for turns in [template_messages(messages), spelt] if own.writes_history else [spelt]:
            text = self._with_tools(turns, tools, **switches)
            if text and not (tools and text == self._with_tools(turns, None, **switches)):
                return text, toolbox and replace(toolbox, form=own.form)
        return None

    def _find_markers(self, form: CallForm) -> dict[str, int]:
        """The tokens of a call, such as `<tool_call>`, that a grammar must name since it takes them for no text."""
        tokens = filter(self._vocabulary.is_special_token, self.tokens(form.spell("name", {})))
        return {self.text([token], special=True): token for token in tokens}

    def _ends(self) -> list[int]:
        """Every token that ends a turn. Often only `generation_config.json` lists them all."""
        try:
            listed = self.source.load(transformers.GenerationConfig).eos_token_id
        except TabiaError:
            listed = getattr(self._config, "eos_token_id", None)
        ends = [self._tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])]
        return [token for token in dict.fromkeys(ends) if token is not None]

    @cached_property
    def _vocabulary(self) -> Any:
        size = max(self._config.vocab_size, len(self._tokenizer))
        try:
            return llguidance.hf.from_tokenizer(self._tokenizer, n_vocab=size, eos_token=self.ends)
        except ValueError as error:
            raise TabiaError(f"no shape can be forced with its tokenizer: {excerpt(str(error))}") from None

    def _opens_call(self, form: CallForm) -> NDArray[np.bool_]:
        """For each token, whether it starts as a call does and a reply in words does not."""
        vocabulary, markers = self._vocabulary, self._markers(form)
        tokens = range(vocabulary.vocab_size)
        if form.opening.startswith(tuple(markers)):
            return np.isin(tokens, list(markers.values()))
        return np.array(
            [vocabulary.decode_bytes([token])[:1] == form.opening.encode()[:1] for token in tokens]
        )

    def _compile(self, shape: str) -> Any:
        matcher = llguidance.LLMatcher(self._vocabulary, shape, log_level=0)
        if matcher.is_error():
            reason = excerpt(matcher.get_error().splitlines()[0])
            raise TabiaError(f"the reply's schema cannot be forced: {reason}; simplify it")
        return matcher


def _dated(template: str) -> str:
    """transformers hands a template only plain data, so its clock cannot be replaced by an argument."""
    return _TODAY.sub(lambda call: json.dumps(TEMPLATE_DATE.strftime(call[2])), template)


def _window(config: Any) -> int:
    """How many tokens a prompt and its reply may have together."""
    longest = getattr(config, "max_position_embeddings", None) or 2048
    rope = getattr(config, "rope_parameters", None) or {}
    if rope.get("rope_type") == "longrope":
        # Past this length every position is encoded anew, which keys that are kept and shared cannot follow.
        return int(rope.get("original_max_position_embeddings") or longest)
    return int(longest)
