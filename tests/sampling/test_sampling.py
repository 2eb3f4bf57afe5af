import asyncio
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from itertools import chain

import pytest
from support.provider import fault
from support.sampling import draws, line, lines, results, sample
from support.studies import arm, position

from tabia.errors import BrokenRun, TabiaError
from tabia.models.hosted.library import litellm
from tabia.models.protocol import ModelSpec
from tabia.sampling import progress
from tabia.sampling.calls import calls_needed
from tabia.sampling.cells import Cell
from tabia.sampling.ledger import Ledger
from tabia.sampling.session import Session

TOOL = {"type": "function", "function": {"name": "fold", "parameters": {"type": "object", "properties": {}}}}


def interleaved(*cells):
    return list(chain.from_iterable(zip(*cells, strict=True)))


def test_samples_are_separate_draws_even_if_the_host_application_has_litellm_cache(
    provider, path, monkeypatch
):
    monkeypatch.setattr(litellm(), "cache", litellm().Cache(type="local"))
    wanted = draws(provider.spec(), 6)
    sample(path, wanted, concurrency=1)
    assert results(path, wanted) == [f"reply {number}" for number in range(6)]


def test_a_seed_differs_by_sample_cell_and_replicate_and_is_the_same_next_time(provider, path):
    spec = provider.spec()
    wanted = draws(spec, 3, seed=7) + draws(spec, 3, "Again.", seed=7) + draws(spec, 3, seed=7, replicate=1)
    sample(path, wanted, concurrency=1)
    sample(path.with_name("other.jsonl"), wanted, concurrency=1)
    seeds = [call.body["seed"] for call in provider.calls]
    assert len(set(seeds[:9])) == 9
    assert seeds[:9] == seeds[9:] == [entry["request"]["seed"] for entry in lines(path)]


def test_a_rerun_asks_only_for_what_is_missing_or_failed(provider, path):
    provider.script = lambda call: fault(400) if call.number == 1 else f"reply {call.number}"
    sample(path, draws(provider.spec(), 3), concurrency=1)
    assert sample(path, draws(provider.spec(), 4), concurrency=1).calls == 2
    assert results(path, draws(provider.spec(), 4)) == ["reply 0", "reply 4", "reply 2", "reply 3"]
    assert sample(path, draws(provider.spec(), 4)).calls == 0


@pytest.mark.parametrize("change", ["temperature", "max_tokens", "tool", "api_base", "prompt"])
def test_a_changed_request_is_sampled_anew_and_the_old_samples_stay(provider, path, change):
    spec, forced = provider.spec(), {"tools": [TOOL]}
    other_tool = {**TOOL, "function": {**TOOL["function"], "description": "Give up."}}
    before = draws(spec, 1, forced=forced)
    after = {
        "temperature": draws(spec, 1, forced=forced, temperature=0.5),
        "max_tokens": draws(spec, 1, forced=forced, max_tokens=99),
        "tool": draws(spec, 1, forced={"tools": [other_tool]}),
        "api_base": draws(provider.spec(api_base=f"{provider.url}/v2"), 1, forced=forced),
        "prompt": draws(spec, 1, "Edited.", forced=forced),
    }[change]
    sample(path, before)
    assert sample(path, before + after).calls == 1
    assert results(path, before + after) == ["reply 0", "reply 1"]


def test_a_new_name_price_timeout_or_batch_size_keeps_the_samples(provider, path):
    sample(path, draws(provider.spec(), 2))
    price = {"input": 1, "output": 1}
    renamed = provider.spec("new", model="openai/house", price=price, timeout=9, samples_per_request=2)
    assert sample(path, draws(renamed, 2)).calls == 0


@pytest.mark.parametrize(("before", "after", "same"), [(False, 0, False), (0, 0, True), (True, 1, True)])
def test_cells_whose_first_samples_are_alike_are_the_same_only_if_they_shuffle_alike(before, after, same):
    spec = ModelSpec(name="house", model="openai/house")
    first, second = (Cell(spec, arm(shuffle=shuffle), position()) for shuffle in (before, after))
    assert first.draw(0).key == second.draw(0).key
    assert first.is_same_as(second) is same


def test_samples_older_than_max_age_are_drawn_again_once(provider, path):
    wanted = draws(provider.spec(), 1)
    path.write_bytes(line(wanted[0].key, "old", time=datetime.now(UTC) - timedelta(days=8)))
    first, second = (sample(path, wanted, max_age=timedelta(days=7)) for _ in range(2))
    assert (first.calls, first.ledger.warnings) == (1, [f"{path}: set aside 1 sample older than max_age"])
    assert (second.calls, second.ledger.warnings) == (0, [])
    assert second.ledger.get(wanted[0].key).reply.message["content"] == "reply 0"


def test_arms_suffer_alike_when_the_provider_fails_midway(provider, path):
    provider.script = lambda call: "ok" if call.number < 6 else fault(403)
    old, new = draws(provider.spec(), 10, "old"), draws(provider.spec(), 10, "new")
    sample(path, interleaved(old, new), concurrency=1)
    assert results(path, old).count("ok") == results(path, new).count("ok") == 3


def test_a_cells_samples_share_requests_though_the_arms_take_turns(provider, path):
    spec = provider.spec(samples_per_request=4)
    sample(path, interleaved(draws(spec, 6, "old"), draws(spec, 6, "new")), concurrency=1)
    assert [(call.prompt, call.n) for call in provider.calls] == [
        ("old", 4),
        ("new", 4),
        ("old", 2),
        ("new", 2),
    ]


def test_an_embedded_model_is_asked_for_a_whole_cell_at_once(path):
    spec = ModelSpec(name="tiny", model="local/tiny")
    calls = calls_needed(interleaved(draws(spec, 24, "old"), draws(spec, 24, "new")), Ledger(path))
    assert [len(call.draws) for call in calls] == [24, 24]


def test_when_fewer_choices_come_than_were_asked_for_the_rest_are_asked_again(provider, path):
    provider.script = lambda call: [f"reply {call.number}"]
    wanted = draws(provider.spec(samples_per_request=8), 8)
    sample(path, wanted)
    assert [call.n for call in provider.calls] == [8, 7, 6, 5, 4, 3, 2, 1]
    assert results(path, wanted) == [f"reply {number}" for number in range(8)]


def test_a_sample_is_asked_for_once_however_many_want_it(provider, path):
    wanted = draws(provider.spec(), 3)

    async def want(session):
        await session.scheduler.sample(wanted + wanted)
        return [session.ledger.get(draw.key) is not None for draw in wanted]

    async def both(session):
        return await asyncio.gather(want(session), want(session))

    with Session(Ledger(path)) as session:
        assert session.run(both(session)) == [[True] * 3] * 2
    assert len(provider.calls) == 3


def test_the_first_call_goes_alone_and_then_as_many_as_allowed_for_all_callers(provider, path):
    provider.script = lambda call: time.sleep(0.15) or "ok"

    async def each_apart(session):
        await asyncio.gather(*(session.scheduler.sample([draw]) for draw in draws(provider.spec(), 10)))

    with Session(Ledger(path), concurrency=4) as session:
        session.run(each_apart(session))
    assert provider.calls[1].time - provider.calls[0].time >= 0.15
    assert max(call.in_flight for call in provider.calls) == 4


def test_any_text_is_stored_exactly(provider, path):
    provider.script = text = "\ud800 \0 \x1b[31m \u2028 🎲\r\n"
    wanted = draws(provider.spec(), 1)
    sample(path, wanted)
    assert results(path, wanted) == [text]


def test_the_ledger_holds_the_request_as_it_was_sent(provider, path):
    sample(path, draws(provider.spec(samples_per_request=2), 2, temperature=0.3, min_p=0.1))
    (entry,) = lines(path)
    assert {"model": "house", **entry["request"]} == provider.calls[0].body
    assert (entry["served_by"], entry["provider"]) == ("house-2026-01", "openai")
    assert (entry["input_tokens"], entry["output_tokens"]) == (100, 40)


@pytest.mark.parametrize(
    "setting",
    [
        {"n": 4},
        {"stream": True},
        {"model": "openai/dearer"},
        {"messages": []},
        {"tools": [TOOL]},
        {"api_key": "sk-in-the-ledger"},
        {"max_tokens": "lots"},
        {"max_completion_tokens": 0},
        {"extra_body": {"max_tokens": 99999}},
        {"extra_body": "x"},
        {"extra_body": [{"top_k": 5}]},
        {"drop_params": True},
        {"caching": True},
        {"num_retries": 3},
        {"fallbacks": ["openai/dearer"]},
        {"mock_response": "x"},
    ],
    ids=str,
)
def test_a_setting_that_would_undo_the_guard_or_the_key_is_refused(provider, path, setting):
    with pytest.raises(TabiaError, match=rf"^model house: sampling\.{next(iter(setting))}\b"):
        sample(path, draws(provider.spec("fine"), 1) + draws(provider.spec(), 1, **setting))
    assert provider.calls == []


def test_a_refusal_after_calls_were_sent_is_a_broken_run(provider, path):
    with pytest.raises(BrokenRun), Session(Ledger(path)) as session:
        session.sample(draws(provider.spec(), 1))
        session.sample(draws(provider.spec(), 1, n=2))


def test_a_rerun_with_nothing_to_sample_imports_no_model_library(path):
    script = """
import sys
from pathlib import Path
from support.sampling import draws, line, sample
from tabia.models.protocol import ModelSpec
wanted = [draws(ModelSpec(name=name, model=name), 1)[0] for name in ("openai/house", "local/tiny")]
Path(sys.argv[1]).write_bytes(b"".join(line(draw.key, "x") for draw in wanted))
sample(Path(sys.argv[1]), wanted, ray="local", progress=True)
print({"litellm", "torch", "ray"} & set(sys.modules))
"""
    script = f"import sys; sys.path[:] = {sys.path!r}{script}"
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("set()\n", "")


def test_progress_in_a_log_is_plain_lines_of_counts_cost_and_time_left(provider, path, capsys, monkeypatch):
    monkeypatch.setattr(progress, "LOG_EVERY", 0)
    provider.script = lambda call: fault(400) if call.number == 1 else "ok"
    spec = provider.spec(price={"input": 0, "output": 10_000})
    sample(path, draws(spec, 3), budget_usd=5, concurrency=1, progress=True)
    out, err = capsys.readouterr()
    assert out == "" and "\x1b" not in err and "\r" not in err
    assert err.startswith("Drawing 3 samples\n")
    assert "\n1 of 3 samples drawn, $0.20 spent\n" in err
    assert err.splitlines()[-1].startswith("2 of 3 samples drawn, 1 failed, $0.40 spent, in ")
