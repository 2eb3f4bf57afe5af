"""A model's weights, on the best device at hand, run one packed step at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from tabia.errors import TabiaError
from tabia.models.embedded.attention import Span, Step, Unsupported, tree_attention
from tabia.models.embedded.kernels import PackedLinear, Tensor, WidenedLinear, has_packed_linear
from tabia.models.embedded.source import Source

transformers.AttentionInterface.register("tabia", tree_attention)

_CPU_CACHE_BYTES = 3 << 30
_WEIGHT_BYTES = 8 << 30  # in float32; beyond that, saving memory is worth more than a little speed


def hardware() -> tuple[str, Any]:
    """The device and the number format. Without instructions of its own, bfloat16 is slower than float32."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    # An older torch does not say.
    capabilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return "cpu", torch.bfloat16 if capabilities.get("avx512_bf16") else torch.float32


def number_format(*, precise: bool) -> Any:
    """In bfloat16 a chance may be several points off, and differ with the other calls of its batch."""
    return torch.float32 if precise else hardware()[1]


def load_weights(source: Source, *, precise: bool = False) -> Any:
    """The model as plain transformers runs it."""
    device, dtype = hardware()[0], number_format(precise=precise)
    halved = dtype == torch.float32 and device != "mps" and _is_large_bfloat16(source)
    model, report = source.load(
        transformers.AutoModelForCausalLM, dtype=torch.bfloat16 if halved else dtype, output_loading_info=True
    )
    if report["missing_keys"]:  # transformers would fill them with random numbers
        raise TabiaError(f"its files lack weights such as {min(report['missing_keys'])}; fetch it again")
    model.to(device)
    if halved:
        _replace_linear_layers(model, partial(WidenedLinear, room=torch.empty(0, device=device)))
        model.float()
    return model.eval()


def _is_large_bfloat16(source: Source) -> bool:
    config = source.load(transformers.AutoConfig)
    if config.dtype != torch.bfloat16:
        return False
    with torch.device("meta"):
        return bool(
            4 * transformers.AutoModelForCausalLM.from_config(config).num_parameters() > _WEIGHT_BYTES
        )


class Network:
    """Takes a plain model over: its attention and its linear layers are replaced."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._device = model.device
        dtype = model.get_input_embeddings().weight.dtype
        self.number_format = str(dtype).removeprefix("torch.")
        """That of its sums. Weights may be kept in a narrower one."""
        on_cpu = self._device.type == "cpu"
        try:
            probe = self._prove()
        except Unsupported:
            raise TabiaError(
                f"its architecture ({model.config.model_type}) is more than plain attention, which is all "
                "that an embedded model computes; start a model server and name it with api_base"
            ) from None
        if on_cpu and has_packed_linear(dtype):
            _replace_linear_layers(model, PackedLinear)
        room = torch.cuda.mem_get_info()[0] // 2 if self._device.type == "cuda" else _CPU_CACHE_BYTES
        self.capacity: int = (
            room * probe.stored // sum(part.nbytes for layer in probe.layers for part in layer)
        )
        """How many tokens' keys and values to keep at once."""
        self.most_rows = 96 if on_cpu else 512
        """On a CPU a wider batch is no faster, and only finishes its first call later."""

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def run(self, spans: list[Span], wanted: list[tuple[Span, int]]) -> NDArray[np.float32]:
        """Compute the tokens added to `spans`. Returns the logits after each wanted (span, index in it)."""
        step = Step(spans, self._device)
        places = [step.new[span].stop - len(span.tokens) + index for span, index in wanted]
        logits = self._model(
            input_ids=self._tensor([step.tokens]),
            position_ids=self._tensor([step.positions]),
            logits_to_keep=self._tensor(places),
            use_cache=False,
            tabia_step=step,
        ).logits
        self._windowed = step.windowed
        result: NDArray[np.float32] = logits[0].float().cpu().numpy()
        return result

    def _tensor(self, numbers: list[Any]) -> Tensor:
        return torch.tensor(numbers, dtype=torch.long, device=self._device)

    def _prove(self) -> Span:
        """Switch to tree attention, and show on a few tokens that the model still computes the same."""
        model, config = self._model, self._model.config.get_text_config()
        kinds = set(getattr(config, "layer_types", None) or [])
        if not model.is_backend_compatible() or kinds - {"full_attention", "sliding_attention"}:
            raise Unsupported
        tokens = [config.vocab_size * i // 13 for i in range(1, 13)]
        with torch.inference_mode():
            expected = model(self._tensor([tokens]), use_cache=False).logits[0, 8:].float().cpu().numpy()

        model.set_attn_implementation("tabia")
        above = Span()
        above.add(tokens[:8], 0)
        self.run([above], [])
        below = Span(above)
        below.add(tokens[:3], 8, row=1)
        below.add(tokens[8:], 8)
        found = self.run([below], [(below, index) for index in range(3, 7)])
        rounding = 1e-3 if model.dtype == torch.float32 else 0.2
        same = (found - expected).std(axis=1).mean() <= rounding * expected.std(axis=1).mean()
        # So few tokens cannot show a window that the model applies only through its mask.
        windowed = getattr(config, "sliding_window", None) and kinds != {"full_attention"}
        if not same or len(above.layers) < config.num_hidden_layers or (windowed and not self._windowed):
            raise Unsupported
        return above


def _replace_linear_layers(module: Any, kind: Callable[[Tensor, Tensor | None], Any]) -> None:
    for name, child in module.named_children():
        if type(child) is torch.nn.Linear:
            setattr(module, name, kind(child.weight, child.bias))
        else:
            _replace_linear_layers(child, kind)
