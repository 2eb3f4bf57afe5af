"""Faster or leaner CPU kernels. One that torch does not make public is tried once, and done without if it changed."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch

Tensor = Any  # torch's types are not followed


def flash_attention(query: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, scale: float) -> Any:
    """The kernel behind `scaled_dot_product_attention`, which itself drops the log-sum-exp that this gives too."""
    return torch._scaled_dot_product_flash_attention_for_cpu(query, keys, values, attn_mask=mask, scale=scale)


class PackedLinear(torch.nn.Module):  # type: ignore[misc]
    """Weights laid out once as oneDNN wants them, and not at every call: up to twice as fast on few rows."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), 64)
        self.bias = bias

    def forward(self, x: Tensor) -> Tensor:
        if not x.numel():
            return x.new_empty(*x.shape[:-1], self.weight.shape[0])
        return torch.ops.mkldnn._linear_pointwise(x, self.weight, self.bias, "none", [], "")


class WidenedLinear(torch.nn.Module):  # type: ignore[misc]
    """Computes in float32 but keeps its weights in bfloat16, as they were saved: the same sums in half the memory."""

    def __init__(self, weight: Tensor, bias: Tensor | None, room: Tensor) -> None:
        """The layers of a model take turns to use one `room` for their widened weights."""
        super().__init__()
        self.weight, self.bias, self._room = weight.detach(), bias, room
        room.resize_(max(room.numel(), weight.numel()))

    def forward(self, x: Tensor) -> Tensor:
        if not x.numel():
            return x.new_empty(*x.shape[:-1], self.weight.shape[0])
        widened = self._room[: self.weight.numel()].view_as(self.weight).copy_(self.weight)
        return torch.nn.functional.linear(x, widened, self.bias)


@cache
def has_flash_attention() -> bool:
    x = torch.linspace(-1, 1, 16).reshape(1, 1, 2, 8)
    return _gives(lambda: flash_attention(x, x, x, None, 1.0)[1], (x @ x.mT).logsumexp(dim=-1))


@cache
def has_packed_linear(dtype: Any) -> bool:
    """A processor may have the kernel for one number format and not for another."""
    x = torch.arange(-8, 8, dtype=dtype).reshape(2, 8)  # whole numbers, which no format rounds
    suited = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith(
        "AVX"
    )
    return suited and _gives(lambda: PackedLinear(x, None)(x), x @ x.T)


def _gives(kernel: Callable[[], Tensor], expected: Tensor) -> bool:
    try:
        return bool(torch.allclose(kernel(), expected, atol=1e-4))
    except (AttributeError, TypeError, RuntimeError):
        return False
