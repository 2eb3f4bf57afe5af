"""From a request to tokens, and from tokens to a reply. Needs a model's tokenizer but not its weights."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

import jinja2
import llguidance
import llguidance.hf
import numpy as np
import transformers
from numpy.typing import NDArray

from tabia.errors import TabiaError
from tabia.models.chances import Weighing
from tabia.models.embedded.grammar import grammar
from tabia.models.embedded.sampling import Sampling
from tabia.models.embedded.source import Source
from tabia.models.embedded.thinking import closing_marker
from tabia.models.embedded.tools import Toolbox, call_message, plain_messages
from tabia.models.protocol import Reply, Request
from tabia.text import excerpt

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
    has_tools: bool
    seed: str | None
    """Differs from request to request, so that one seed does not correlate the cells of a study."""
    thinks_until: str | None = None
    """The marker that ends the thinking, if the template has opened it. `matcher` holds from there on."""
    weighing: Weighing | None = None


class Chat:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._config = source.load(transformers.AutoConfig).get_text_config()
        self._tokenizer = source.load(transformers.AutoTokenizer)
        if not self._tokenizer.chat_template:
            raise TabiaError("it has no chat template; choose an instruction-tuned model")
        # transformers hands a template only plain data, so its clock cannot be replaced by an argument.
        self._template = _TODAY.sub(
            lambda call: json.dumps(TEMPLATE_DATE.strftime(call[2])), self._tokenizer.get_chat_template()
        )
        self.window = _window(self._config)
        self.ends = self._ends()
        self._matcher = lru_cache(maxsize=64)(self._compile)

    def prompt(self, request: Request, sampling: Sampling) -> TokenPrompt:
        toolbox = Toolbox.offered(request)
        shape = grammar(request.response_format, toolbox)
        # A forced reply leaves no room to think first; templates that have no such switch ignore it.
        switches = {"enable_thinking": False} if shape else {}
        messages = plain_messages(request.messages, toolbox)
        try:
            text = self._tokenizer.apply_chat_template(
                messages,
                add_generation_prompt=True,
                tokenize=False,
                chat_template=self._template,
                **switches,
            )
            text.encode()  # half a surrogate pair is no text that a tokenizer takes
        except (jinja2.TemplateError, ValueError) as error:
            raise TabiaError(f"it cannot take these messages: {excerpt(str(error))}") from None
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
            has_tools=toolbox is not None,
            seed=None if sampling.seed is None else request.identity,
            thinks_until=closing_marker(text),
            weighing=request.weighing,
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
        if prompt.has_tools and whole and text.startswith("{"):
            return Reply(call_message(text), "tool_calls")
        return Reply({"role": "assistant", "content": text}, finish_reason)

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

    @cached_property
    def opens_call(self) -> NDArray[np.bool_]:
        """For each token, whether it starts with a brace, as a call does and a reply in words does not."""
        vocabulary = self._vocabulary
        return np.array(
            [vocabulary.decode_bytes([token])[:1] == b"{" for token in range(vocabulary.vocab_size)]
        )

    def _compile(self, shape: str) -> Any:
        matcher = llguidance.LLMatcher(self._vocabulary, shape, log_level=0)
        if matcher.is_error():
            reason = excerpt(matcher.get_error().splitlines()[0])
            raise TabiaError(f"the reply's schema cannot be forced: {reason}; simplify it")
        return matcher


def _window(config: Any) -> int:
    """How many tokens a prompt and its reply may have together."""
    longest = getattr(config, "max_position_embeddings", None) or 2048
    rope = getattr(config, "rope_parameters", None) or {}
    if rope.get("rope_type") == "longrope":
        # Past this length every position is encoded anew, which keys that are kept and shared cannot follow.
        return int(rope.get("original_max_position_embeddings") or longest)
    return int(longest)
