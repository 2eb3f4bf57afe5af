"""A ledger holds a long prompt once."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.sampling import draws, line, lines, requests, results, sample
from support.studies import says, study, write

from tabia import run_eval
from tabia.sampling.attempt import request_fields
from tabia.sampling.ledger import Ledger


def prose(seed, length):
    rng = random.Random(seed)
    return "\n".join(rng.randbytes(rng.randrange(10, 60)).hex() for _ in range(length // 70))


PROMPT = prose(0, 50_000)
OPTIONS = "\n{% for option in options %}{{ option.name }}\n{% endfor %}"
CHAT = [{"role": ("user", "assistant")[n % 2], "content": f"{n} {prose(n, 70)}"} for n in range(501)]


@pytest.mark.parametrize(
    ("position", "arm"),
    [
        ({"state": {"text": PROMPT}}, {"user": "{{ state.text }}"}),
        ({"state": {"text": PROMPT}}, {"user": OPTIONS + "{{ state.text }}", "shuffle": True}),
        ({"state": {"text": "ab" * 25_000}}, {"user": "{{ state.text }}" + OPTIONS, "shuffle": True}),
        ({"messages": CHAT}, {"user": OPTIONS, "shuffle": True}),
    ],
    ids=["plain", "shuffled", "one line", "many messages"],
)
def test_64_samples_of_a_50_kb_prompt_take_a_tenth_of_the_room_of_their_requests(
    provider, tmp_path, position, arm
):
    provider.script = says("fold")
    eval = study(tmp_path, arms=["a"], models=[provider.model()], samples=64)
    options = [{"action": {"type": name}, "name": name} for name in ["fold", *"abcdefg"]]
    positions = [{"id": "p", "label": "target", "options": options, **position}]
    write(tmp_path / "suite.yaml", {"watch": {"type": "fold"}, "positions": positions})
    write(tmp_path / "a.yaml", arm)
    run_eval(eval, out="out")
    path, sent = tmp_path / "out" / "ledger.jsonl", [json.dumps(c.body["messages"]) for c in provider.calls]
    assert len(sent) == 64
    assert path.stat().st_size < sum(map(len, sent)) / 10
    assert sorted(json.dumps(request["messages"]) for request in requests(path)) == sorted(sent)


@given(st.lists(st.text() | st.sampled_from(["\\n", "\n", "},{", "\ud800", "\\" * 301]), max_size=30))
def test_the_parts_of_any_prompt_join_to_give_it_back(texts):
    prompt = {"messages": [{"content": text * 40} for text in texts] + [{"content": "x" * 1000}]}
    fields = request_fields(prompt | {"seed": 1}, set())
    assert json.loads("".join(fields["parts"][name] for name in fields["prompt"])) == prompt
    assert fields["request"] == {"seed": 1}


def test_a_later_run_does_not_write_the_prompt_again(provider, path):
    for count in (1, 3):
        sample(path, draws(provider.spec(), count, PROMPT, seed=1))
    assert ["parts" in entry for entry in lines(path)] == [True, False, False]
    assert {request["seed"] for request in requests(path)} == {call.body["seed"] for call in provider.calls}


def test_if_the_line_with_the_prompt_is_lost_the_other_samples_stand_and_a_run_brings_it_back(provider, path):
    wanted = draws(provider.spec(), 3, PROMPT)
    sample(path, wanted, concurrency=1)
    path.write_bytes(path.read_bytes().split(b"\n", 1)[1])
    assert results(path, wanted) == [None, "reply 1", "reply 2"]
    assert sample(path, wanted).calls == 1
    assert [request["messages"][0]["content"] for request in requests(path)] == [PROMPT] * 3


def test_old_and_new_ledgers_merge_in_any_order_with_repeats_and_torn_lines(provider, path):
    wanted = draws(provider.spec(), 4, PROMPT)
    sample(path, wanted[:3], concurrency=1)
    new = path.read_bytes().splitlines(keepends=True)
    old = line(wanted[3].key, "old", request=wanted[3].request.body).replace(b'"format":2', b'"format":1')
    path.write_bytes(b"".join([new[2], new[0][:9000], old, new[1], new[2], new[0]]))
    assert results(path, wanted) == ["reply 0", "reply 1", "reply 2", "old"]
    assert Ledger(path).warnings[0].startswith(f"{path}:2: this line is torn")
