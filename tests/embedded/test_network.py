"""Tree attention against plain transformers."""

import random

import numpy as np
import pytest
import torch
from support.tiny_model import tiny_network

from tabia.errors import TabiaError
from tabia.models.embedded import attention, network
from tabia.models.embedded.attention import Span
from tabia.models.embedded.batch import Prefixes
from tabia.models.embedded.network import Network, hardware
from tabia.models.embedded.source import Source

DEVICE = hardware()[0]
EXPERTS = {"num_local_experts": 2, "num_experts_per_tok": 1}
ARCHITECTURES = {
    "llama": {},
    "mistral": {"sliding_window": 9},
    "mixtral": EXPERTS,
    "qwen2": {},
    "qwen3": {},
    "phi3": {},
    "gemma2": {"sliding_window": 9, "attn_logit_softcapping": 1.0, "attn_implementation": "eager"},
    "gemma3_text": {"sliding_window": 9, "layer_types": ["sliding_attention", "full_attention"]},
    "granite": {"attention_multiplier": 0.1},
    "olmo2": {},
    "smollm3": {},
}


def tokens(seed, count):
    return random.Random(seed).choices(range(256), k=count)


def prefill(network, prefixes, prompt):
    above, done = prefixes.find(prompt)
    if done < len(prompt):
        above = Span(above)
        above.add(prompt[done:], done)
        network.run([above], [])
        prefixes.keep(above)
    return above, done


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_rows_under_shared_prefixes_get_the_logits_of_plain_transformers(architecture):
    plain = tiny_network(architecture, **ARCHITECTURES[architecture]).to(DEVICE)
    network = Network(tiny_network(architecture, **ARCHITECTURES[architecture]).to(DEVICE))
    prefixes = Prefixes()
    common = tokens(0, 40)
    prompts = [common + tokens(1, 45), tokens(2, 5), common + tokens(3, 7), common + tokens(1, 35) + [1, 2]]
    found = [prefill(network, prefixes, prompt) for prompt in prompts]
    assert [done for _, done in found] == [0, 0, 40, 75]

    spans = [Span(above) for above, _ in found]
    written = {
        (span, row): list(prompt) for span, prompt in zip(spans, prompts, strict=True) for row in (0, 1)
    }
    for step in range(3):
        wanted = []
        for number, ((span, row), sequence) in enumerate(written.items()):
            new = tokens(f"{step} {number}", 1 + (step + number) % 3)
            span.add(new, len(sequence), row)
            sequence += new
            wanted.append((span, len(span.tokens) - 1))
        logits = network.run(spans, wanted)
    with torch.no_grad():
        expected = [plain(torch.tensor([s], device=DEVICE)).logits[0, -1].cpu() for s in written.values()]
    np.testing.assert_allclose(logits, np.stack(expected), atol=2e-4)


@pytest.mark.parametrize(
    ("architecture", "changes"),
    [
        ("lfm2", {"layer_types": ["conv", "full_attention"]}),
        ("gpt_oss", EXPERTS),
        ("bloom", {}),
    ],
)
def test_an_architecture_with_more_than_plain_attention_is_refused(architecture, changes):
    with pytest.raises(TabiaError, match=rf"its architecture \({architecture}\).*start a model server"):
        Network(tiny_network(architecture, **changes))


def test_a_model_that_mixes_tokens_outside_attention_is_caught_though_its_config_looks_plain():
    model = tiny_network()
    model.model.layers[0].mlp.register_forward_hook(lambda _, __, output: output.cumsum(dim=1))
    with pytest.raises(TabiaError, match="its architecture"):
        Network(model)


def test_a_sliding_window_that_never_reaches_the_attention_function_is_refused():
    with pytest.raises(TabiaError, match="its architecture"):
        Network(tiny_network("llama", sliding_window=100))


def test_the_oldest_idle_prompt_is_forgotten_first_and_one_in_use_never():
    network, prefixes = Network(tiny_network()), Prefixes()
    prompts = [tokens(0, 40) + tokens(seed, 10) for seed in (1, 2, 3)]
    spans = [prefill(network, prefixes, prompt)[0] for prompt in prompts]
    prefixes.trim(set(spans[0].path), spare=10)
    assert [prefixes.find(prompt)[1] for prompt in prompts] == [50, 40, 50]
    prefixes.trim(set(), spare=0)
    assert prefixes.find(prompts[0]) == (None, 0)


def test_without_torchs_private_kernels_the_logits_are_the_same(monkeypatch):
    monkeypatch.delattr(torch, "_scaled_dot_product_flash_attention_for_cpu")
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", lambda x, weight: x)
    for module, name in [(attention, "has_flash_attention"), (network, "has_packed_linear")]:
        monkeypatch.setattr(module, name, getattr(module, name).__wrapped__)
    span = Span()
    span.add(tokens(0, 20), 0)
    logits = Network(tiny_network()).run([span], [(span, 19)])
    with torch.no_grad():
        expected = tiny_network()(torch.tensor([tokens(0, 20)])).logits[0, -1:]
    np.testing.assert_allclose(logits, expected, atol=2e-4)


def test_a_large_model_keeps_its_weights_in_bfloat16_and_computes_the_same(tmp_path, monkeypatch):
    tiny_network(attention_bias=True, tie_word_embeddings=True).bfloat16().save_pretrained(tmp_path)
    plain = network.load_weights(Source.find(str(tmp_path)), precise=True)
    monkeypatch.setattr(network, "_WEIGHT_BYTES", 1000)
    halved = network.load_weights(Source.find(str(tmp_path)), precise=True)
    assert halved.model.layers[0].mlp.up_proj.weight.dtype == torch.bfloat16
    tokens = torch.arange(40, device=DEVICE)[None]
    with torch.inference_mode():
        assert torch.allclose(halved(tokens).logits, plain(tokens).logits, atol=1e-5)
    network.Network(halved)
