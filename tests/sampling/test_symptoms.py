"""Calls that succeed and are of no use."""

import pytest
from support.provider import Raw, Say
from support.sampling import PER_TOKEN, draws, sample
from support.studies import study
from support.wire import OpenAI

THOUGHT = Say(reasoning="Let me think", finish="length")
RULES = "The player who holds the higher card wins the trick and leads to the next one. " * 400
"""About 6,800 tokens."""


@pytest.mark.parametrize(
    ("answer", "tokens"),
    [(THOUGHT, 100), (Say("<think>Let me think", finish="length"), 100), (Say("", finish="stop"), 100)],
    ids=["reasoning", "in the text", "said to have stopped"],
)
def test_a_model_that_only_thinks_is_stopped_after_a_few_calls(provider, path, answer, tokens):
    provider.script, provider.usage = answer, (100, tokens)
    [warning] = sample(path, draws(provider.spec(price=PER_TOKEN), 320), budget_usd=50).warnings()
    assert len(provider.calls) == 8
    assert "was stopped" in warning and "sampling.max_tokens, so raise that" in warning


def test_one_answer_among_empty_replies_does_not_save_it_and_the_run_is_broken(tabia, provider, tmp_path):
    provider.script = lambda call: THOUGHT if call.number else "ok"
    eval = study(tmp_path, models=[provider.model()], concurrency=1)
    assert (tabia("run", eval).code, len(provider.calls)) == (4, 10)


@pytest.mark.parametrize(
    "script", [lambda call: THOUGHT if call.number % 4 else "ok", Say('{"belief": "I ho', finish="length")]
)
def test_a_model_that_sometimes_answers_or_is_cut_off_in_its_answer_is_sampled_in_full(
    provider, path, script
):
    provider.script = script
    session = sample(path, draws(provider.spec(), 40), concurrency=1)
    assert (session.calls, session.warnings()) == (40, [])


def warnings_with_counts(provider, path, counts, samples):
    """Of three long prompts that open alike."""
    provider.script = lambda call: Raw(200, OpenAI.reply([Say("ok")], (counts(call.number), 20), "house-1"))
    wanted = [draw for n in range(3) for draw in draws(provider.spec(), samples, f"{RULES} Hand {n}.")]
    session = sample(path, wanted, concurrency=1)
    assert all(map(session.ledger.use, wanted))
    return session.warnings()


@pytest.mark.parametrize("samples", [1, 3])
@pytest.mark.parametrize("count", [100, 2050])
def test_a_server_that_counts_far_too_few_prompt_tokens_is_said_to_cut_prompts(
    provider, path, count, samples
):
    [warning] = warnings_with_counts(provider, path, lambda number: count, samples)
    assert f"counted only {count:,} tokens" in warning and "cut 3 of the prompts" in warning


@pytest.mark.parametrize("samples", [1, 3])
@pytest.mark.parametrize(
    "counts",
    [lambda number: 6800, lambda number: 300 if number else 6800, lambda number: 4],
    ids=["whole", "only what is not cached", "cached by an earlier run"],
)
def test_a_server_that_reads_or_caches_the_whole_prompt_is_not(provider, path, counts, samples):
    assert warnings_with_counts(provider, path, counts, samples) == []
