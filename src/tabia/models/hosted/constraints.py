"""The limits in a request's schemas that litellm drops, or turns into prose, on the way to a provider."""

from collections.abc import Iterator

from tabia.data import Data
from tabia.models.chat.schemas import nodes, schemas
from tabia.models.protocol import ModelSpec
from tabia.text import listed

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
            values = (
                node[keyword] if keyword == "enum" and isinstance(node[keyword], list) else [node[keyword]]
            )
            yield (
                keyword,
                (keyword.replace("const", "enum"), frozenset(repr(v) for v in values if v is not None)),
            )
