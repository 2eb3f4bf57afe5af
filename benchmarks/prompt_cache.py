"""What prompts cost from a loopback server that bills by Anthropic's rules: python benchmarks/prompt_cache.py"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.prompt_cache import CachingClaude
from support.provider import Provider
from support.studies import OPTIONS, says, write

from tabia import plan_eval, run_eval

TARGET = 0.2
MODEL = "anthropic/claude-sonnet-4-6"
USD_IN, USD_OUT = 3e-6, 15e-6
"""Its list prices, for a token."""

# name: the policy's tokens, a position's own, the positions, their samples, and the most of list price allowed
CASES = {
    "A long policy": (6000, 2000, 20, 8, TARGET),
    "The same, single samples": (6000, 2000, 20, 1, 1),
    "Nothing shared, single samples": (0, 8000, 20, 1, 1),
    "Nothing shared, two samples": (0, 8000, 20, 2, 1),
    "One sample of one position": (6000, 2000, 1, 1, 1),
    "Short prompts": (300, 200, 20, 8, 1),
}


def text(start, tokens):
    return f"{start} ".ljust(4 * tokens, "x")


def measure(folder, policy, own, positions, samples):
    """The server, and the plan and the report of a run against it."""
    suite = [
        {"id": f"p{n}", "label": "target", "state": {"words": text(n, own)}, "options": OPTIONS}
        for n in range(positions)
    ]
    write(folder / "suite.yaml", {"watch": {"type": "fold"}, "positions": suite})
    write(
        folder / "arm.yaml",
        {"user": "{{ state.words }}"} | ({"system": text("Policy", policy)} if policy else {}),
    )
    claude = CachingClaude(says("call"), delay=0.2)
    with Provider(claude) as provider:
        eval = {
            "positions": ["suite.yaml"],
            "arms": ["arm.yaml"],
            "models": [{"model": MODEL, "api_base": provider.url}],
            "samples": samples,
            "sampling": {"max_tokens": 10},
            "budget_usd": 10,
        }
        path = write(folder / "eval.yaml", eval)
        return claude, plan_eval(path, out=folder / "out"), run_eval(path, out=folder / "out")


def main():
    os.environ["ANTHROPIC_API_KEY"] = "none"
    print(
        "| Prompts | Tokens | Calls | Billed, of list price | At most | Planned | Reported as spent | Billed |"
    )
    print("|---" * 8 + "|")
    met = True
    for name, (policy, own, positions, samples, most) in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            claude, plan, report = measure(Path(folder), policy, own, positions, samples)
        share, spent = claude.billed_tokens / claude.list_tokens, report.models[0].spent_usd
        billed = claude.billed_tokens * USD_IN + claude.total("output_tokens") * USD_OUT
        print(
            f"| {name} | {policy:,} + {own:,} | {positions} × {samples} | {share:.1%} | {most:.0%} "
            f"| ${plan.costs[0].expected_usd:.3f} | ${spent:.3f} | ${billed:.3f} |"
        )
        met &= share <= most and abs(spent - billed) < 1e-6 and len(claude.usages) == positions * samples
    return met


if __name__ == "__main__":
    raise SystemExit(not main())
