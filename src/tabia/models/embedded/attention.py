"""Attention over a tree of stored keys and values, so that a shared prefix is stored and read once.

A step packs the new tokens of many sequences into one row. Each span of the tree is attended to in one
product by all the tokens below it, and a token's partial results are merged by their log-sum-exps. That
equals attention over the whole sequence.
"""

from dataclasses import dataclass, field
from typing import Any, Self

import torch
import torch.nn.functional as F

from tabia.models.embedded.kernels import Tensor, flash_attention, has_flash_attention

_HIDDEN = -1e30  # finite, so that a span which is hidden altogether gets no weight instead of NaN


class Unsupported(Exception):
    """The model computes something that this attention does not."""


@dataclass(eq=False)
class Span:
    """Tokens whose keys and values are stored. They follow all the tokens of the spans above."""

    parent: Self | None = None
    tokens: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    """Each token's sequence. Replies to one prompt share a span and do not see each other."""
    layers: list[tuple[Tensor, Tensor]] = field(default_factory=list)
    """Keys and values, each (1, key heads, tokens, size)."""
    lineages: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """For a row that continues others: all the rows whose tokens it sees, its own among them."""

    @property
    def path(self) -> list[Self]:
        return [*self.parent.path, self] if self.parent else [self]

    def add(self, tokens: list[int], position: int, row: int = 0) -> None:
        """Note tokens that the next step is to compute."""
        self.tokens += tokens
        self.positions += range(position, position + len(tokens))
        self.rows += [row] * len(tokens)

    @property
    def stored(self) -> int:
        return int(self.layers[0][0].shape[2]) if self.layers else 0

    def sees(self, newest: int) -> Tensor:
        """For each of its newest tokens, which of its tokens belong to the same sequence."""
        rows = torch.tensor(self.rows)
        if not self.lineages:
            return rows[-newest:, None] == rows
        seen = {row: torch.isin(rows, torch.tensor(self.lineages[row])) for row in set(self.rows[-newest:])}
        return torch.stack([seen[row] for row in self.rows[-newest:]])

    def only(self, kept: list[int]) -> "Span":
        """A copy with the tokens at these indices."""
        index = torch.tensor(kept, dtype=torch.long, device=self.layers[0][0].device)
        return Span(
            self.parent,
            [self.tokens[i] for i in kept],
            [self.positions[i] for i in kept],
            [self.rows[i] for i in kept],
            [(keys.index_select(2, index), values.index_select(2, index)) for keys, values in self.layers],
        )


class Step:
    """One pass of the model over the tokens that were added to some spans, none of them above another."""

    def __init__(self, spans: list[Span], device: Any) -> None:
        self.tokens: list[int] = []
        self.positions: list[int] = []
        self.new: dict[Span, slice] = {}
        """Where each span's new tokens lie in the packed row."""
        self.layer = 0
        self.windowed = False
        """Whether any layer asked for a sliding window."""
        self._device = device
        self._readers: dict[Span, slice] = {}
        self._masks: dict[tuple[Span, int | None], Tensor] = {}

        # In this order the tokens below any one span lie side by side.
        first_seen: dict[Span, int] = {}
        paths = {
            span: [first_seen.setdefault(above, len(first_seen)) for above in span.path] for span in spans
        }
        for span in sorted(spans, key=paths.__getitem__):
            start = len(self.tokens)
            self.tokens += span.tokens[span.stored :]
            self.positions += span.positions[span.stored :]
            self.new[span] = slice(start, len(self.tokens))
            for above in span.path:
                self._readers[above] = slice(self._readers.get(above, self.new[span]).start, len(self.tokens))

        # For each token, where its partial results will lie; short lists are padded with a weightless one.
        parts: list[list[int]] = [[] for _ in self.tokens]
        readers = [token for below in self._readers.values() for token in range(below.start, below.stop)]
        for place, token in enumerate(readers):
            parts[token].append(place)
        depth = max(map(len, parts))
        padded = torch.tensor([own + [-1] * (depth - len(own)) for own in parts], device=device).T
        self._parts = padded.clamp(min=0).flatten()
        self._padding = torch.where(padded < 0, _HIDDEN, 0.0)[:, :, None]

    def attend(
        self, query: Tensor, key: Tensor, value: Tensor, scale: float, window: int | None, cap: float | None
    ) -> Tensor:
        """One layer's attention: (1, heads, tokens, size) in, (1, tokens, heads, size) out."""
        for span, new in self.new.items():
            if self.layer == len(span.layers):
                span.layers.append((key[:, :, :0], value[:, :, :0]))
            keys, values = span.layers[self.layer]
            span.layers[self.layer] = (
                torch.cat([keys, key[:, :, new]], dim=2),
                torch.cat([values, value[:, :, new]], dim=2),
            )

        # Query heads that share a key head become further queries of that head.
        _, heads, count, size = query.shape
        key_heads = key.shape[1]
        fold = heads // key_heads
        query = (
            query.unflatten(1, (key_heads, fold)).transpose(2, 3).reshape(1, key_heads, count * fold, size)
        )
        partial = [
            _attend(
                query[:, :, below.start * fold : below.stop * fold],
                *span.layers[self.layer],
                self._mask(span, window, fold, query.dtype),
                scale,
                cap,
            )
            for span, below in self._readers.items()
        ]
        self.layer += 1
        self.windowed |= window is not None

        outputs, sums = (
            torch.cat(pieces, dim=2)[0]
            .unflatten(1, (-1, fold))
            .index_select(1, self._parts)
            .unflatten(1, (-1, count))
            for pieces in zip(*partial, strict=True)
        )
        merged = (outputs * (sums + self._padding).softmax(dim=1)[..., None]).sum(dim=1)
        return merged.to(query.dtype).transpose(0, 1).reshape(1, count, heads, -1)

    def _mask(self, span: Span, window: int | None, fold: int, dtype: Any) -> Tensor | None:
        if window is None and span not in self.new:
            return None
        if (span, window) not in self._masks:
            asking = self.positions[self._readers[span]]
            behind = torch.tensor(asking)[:, None] - torch.tensor(span.positions)
            hidden = behind < 0
            if window is not None:
                hidden |= behind >= window
            if span in self.new:
                hidden |= ~span.sees(len(asking))
            mask = torch.where(hidden, _HIDDEN, 0.0).repeat_interleave(fold, dim=0)
            self._masks[span, window] = mask.to(self._device, dtype) if hidden.any() else None
        return self._masks[span, window]


def _attend(
    query: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, scale: float, cap: float | None
) -> tuple[Tensor, Tensor]:
    """Attention over one span, and the log-sum-exp of its scores."""
    # For a lone query the kernel is three times slower than the formula below.
    if (
        query.is_cpu
        and cap is None
        and keys.shape == values.shape
        and query.shape[2] > 1
        and has_flash_attention()
    ):
        output, total = flash_attention(query, keys, values, mask, scale)
        return output, total
    scores = (query.float() * scale) @ keys.float().mT
    if cap is not None:
        scores = F.tanh(scores / cap) * cap
    if mask is not None:
        scores += mask
    return scores.softmax(dim=-1).to(values.dtype) @ values, scores.logsumexp(dim=-1)


def tree_attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    """In the form of transformers' AttentionInterface. The step arrives as an option of the model's call."""
    step = options.get("tabia_step")
    tensors = {name for name, option in options.items() if torch.is_tensor(option)}  # such as sinks or a bias
    if step is None or mask is not None or tensors - {"position_ids", "cache_position"}:
        raise Unsupported
    scale = options.get("scaling") or query.shape[-1] ** -0.5
    return step.attend(query, key, value, scale, options.get("sliding_window"), options.get("softcap")), None
