"""The embedded model against plain `generate`, on the prompts of an eval.

    python benchmarks/embedded.py [--eval evals/liars-dice.yaml] [--positions 4]

Both sides have the same prompts, number format, sampling settings and forced shape. The plain side makes one
`generate` call a cell, with all the cell's samples as return sequences. Loading is left out of both times.
"""

import argparse
import asyncio
import time

import tabia.models.embedded  # noqa: F401  (first, as in a run: it sets how threads wait, for both sides)

# isort: split
import numpy as np
import torch

from tabia.files.evals import load_eval
from tabia.models.embedded import EmbeddedModel
from tabia.models.embedded.chat import Chat
from tabia.models.embedded.network import hardware, load_weights
from tabia.models.embedded.sampling import Sampling
from tabia.models.embedded.source import Source
from tabia.models.protocol import EMBEDDED_PREFIX, Request
from tabia.sampling.cells import cells

TARGET = 3


def clocks():
    """Wall and processor seconds. On a busy machine, run one thread and trust the second."""
    return np.array([time.perf_counter(), time.process_time()])


class Force:
    """llguidance as a logits processor."""

    def __init__(self, matcher, rows):
        self.matchers = [matcher.deep_copy() for _ in range(rows)]
        self.started = False

    def __call__(self, tokens, scores):
        allowed = torch.ones(scores.shape, dtype=torch.bool)
        for row, matcher in enumerate(self.matchers):
            if self.started and not matcher.is_stopped():
                matcher.consume_token(int(tokens[row, -1]))
            bias = torch.frombuffer(bytearray(matcher.compute_logit_bias()), dtype=torch.uint8)
            allowed[row] = bias[: scores.shape[1]] > 0
        self.started = True
        return scores.masked_fill(~allowed.to(scores.device), -torch.inf)


def plain(spec, requests, n):
    chat = Chat(Source.find(spec.model.removeprefix(EMBEDDED_PREFIX)))
    model = load_weights(chat.source)
    prompts = [chat.prompt(request, Sampling.read(request.sampling)) for request in requests]
    model.generate(torch.tensor([[0]], device=model.device), max_new_tokens=1)
    start, written = clocks(), 0
    for prompt in prompts:
        tokens = torch.tensor([prompt.tokens], device=model.device)
        output = model.generate(
            tokens,
            attention_mask=torch.ones_like(tokens),
            do_sample=True,
            num_return_sequences=n,
            max_new_tokens=prompt.max_tokens,
            temperature=prompt.sampling.temperature,
            top_k=prompt.sampling.top_k,
            top_p=prompt.sampling.top_p,
            logits_processor=[Force(prompt.matcher, n)] if prompt.matcher else [],
        )
        written += sum(token not in chat.ends for token in output[:, tokens.shape[1] :].flatten().tolist())
    return *(clocks() - start), written


async def embedded(spec, requests, n):
    model = EmbeddedModel(spec)
    await model.sample(Request([{"role": "user", "content": "Hello"}], sampling={"max_tokens": 1}), 1)
    start = clocks()
    completions = await asyncio.gather(*(model.sample(request, n) for request in requests))
    seconds = clocks() - start
    await model.close()
    return *seconds, sum(completion.output_tokens for completion in completions)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--eval", default="evals/liars-dice.yaml")
    parser.add_argument("--positions", type=int, default=4, help="how many, evenly spread over the suite")
    options = parser.parse_args()

    study = load_eval(options.eval)
    spec, n, positions = study.models[0], study.rounds[0], study.suite.positions
    chosen = {p.id for p in positions[:: max(1, len(positions) // options.positions)][: options.positions]}
    requests = [cell.request() for cell in cells(study) if cell.model is spec and cell.position.id in chosen]
    device, dtype = hardware()
    print(
        f"{spec.model}: {len(requests)} cells × {n} samples, {device}, {dtype}, threads: {torch.get_num_threads()}"
    )

    results = {"embedded": asyncio.run(embedded(spec, requests, n)), "generate": plain(spec, requests, n)}
    print(f"{'':9} {'wall':>9} {'processor':>9} {'tokens':>7}")
    for name, (wall, processor, tokens) in results.items():
        print(f"{name:9} {wall:7.1f} s {processor:7.1f} s {tokens:7,}")
    wall, processor, _ = np.divide(results["generate"], results["embedded"])
    print(f"{'ratio':9} {wall:7.1f} × {processor:7.1f} ×  (target {TARGET} ×)")
    raise SystemExit(int(wall < TARGET))


if __name__ == "__main__":
    main()
