"""Tool calls that a model wrote and its server did not parse. They are recognised, and never read."""

import re
from collections.abc import Iterable
from functools import lru_cache

_MARKERS = re.compile(
    r"""
    # Hermes, Qwen, GLM, DeepSeek, Kimi, MiniMax, Granite, Nemotron, Gemma, Phi, LFM, Seed, OLMo and others
      <[\w/:|｜]{0,24}?(?i:(?:tool|function)[\\_▁ -]{0,2}(?:calls?|use|code))(?![a-z])
    | <[|｜]tool[_▁]sep | <arg_key> | <function[= ] | <[\w:|｜]{0,24}?invoke\ name=
    | \[(?:TOOL_CALLS?|TOOL_REQUEST|ARGS|unused11)\]                    # Mistral, Pangu
    | <\|(?:python_tag|python_start|action_start|START_ACTION|tools_prefix)\|>  # Llama, InternLM, Cohere, Apertus
    | <\|open\|>\ ?(?:tools|call)\b                                     # Kimi K3
    | to=functions\. | \bfunctions\.[\w-]++:\d                          # gpt-oss, Kimi K2
    | \bfunctools\[ | \bfunction\ call(?:<\|role_sep\|>|\s*+\{)         # Phi, FireFunction, GigaChat
    | ```tool_(?:code|call) | ✿FUNCTION✿                                # Gemma 3, Qwen 2
    # A bare call of a tool that may not exist: as JSON, or as a list in Python
    | ["'](?:tool_)?name["']\s*+:\s*+["'][\w.-]++["']\s*+,\s*+["'](?:arguments|parameters|args)["']\s*+:
    | "tool_calls?"\s*+:
    | \A\s*+\[\s*+[\w.]++\((?:\)|\w++=)
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=64)
def _calls_of(names: tuple[str, ...]) -> re.Pattern[str]:
    """Servers drop special tokens, and what is left of a call is then a tool's name used as code."""
    name = f"(?:{'|'.join(map(re.escape, names))})"
    return re.compile(
        rf"""
          ["'](?:name|type|action|recipient_name|(?:tool|function)(?:_name)?)["']\s*+:\s*+["'](?:functions\.)?{name}["']
        | (?<![\w-]){name}(?:\(\s*+(?:\)|\w++\s*+[=:]|[{{"'\d])
            | (?:["']\s*+:)?\s*+(?:```json\s*+)?\{{\s*+(?:["'}}]|\w++:))
        | <{name}[\s/>]
        | ^Action:\ *+{name}\s*?$
        | \A\s*+{name}\s*+\Z
        """,
        re.VERBOSE | re.MULTILINE,
    )


def holds_call(words: str, tools: Iterable[str]) -> bool:
    """`tools` are the names that the model was offered."""
    names = tuple(filter(None, tools))
    return bool(_MARKERS.search(words) or (names and _calls_of(names).search(words)))
