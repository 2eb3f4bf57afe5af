"""A user's pattern or template that would never finish is an error that says which."""

import pytest
from support.logs import user, write_log
from support.studies import arm, fill, position, says, study

from tabia.errors import TabiaError
from tabia.files import limits
from tabia.files.templates import Expression, Runaway, Template
from tabia.models.protocol import Reply
from tabia.replies.reading import read

ENDLESS, BAIT = "^(a|aa)+$", "a" * 80 + "!"


@pytest.fixture(autouse=True)
def _short_limits(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.2)
    monkeypatch.setattr(limits, "LONGEST_SEARCH", 0.2)


@pytest.mark.parametrize(
    "source",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% set r = range(99999) | list %}{% for a in r %}{% for b in r if false %}{% endfor %}{% endfor %}",
        "{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(60) }}",
        "{{ ([range(99999)] * 99999) | map('sum') | sum }}",
    ],
)
def test_a_template_that_would_never_finish_is_stopped_and_named(source):
    with pytest.raises(TabiaError, match=r"arm arm: user: parts.rules: it takes too long"):
        arm(user="{{ parts.rules }}", parts={"rules": source}).render(position())


@pytest.mark.parametrize(
    "source",
    [
        "{{ 'x' * 10**10 }}",
        "{{ 10**10 * [0] }}",
        "{{ [[0] * 99999] * 99999 }}",
        "{{ 9 ** (9 ** 99) }}",
        "{{ 'x' | center(10000000000) }}",
        "{{ 'x'.ljust(10**10) }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '{:>9999999999}'.format(1) }}",
        "{{ ('x' * 999999) | replace('x', 'x' * 999999) }}",
        "{{ range(99999) | join('x' * 999999) }}",
        "{% set n = namespace(s='x') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
        "{% set n = namespace(s=9) %}{% for a in range(99) %}{% set n.s = n.s * n.s %}{% endfor %}",
        "{% set s = 'x' * 999999 %}{% set t %}{% for a in range(9999) %}{{ s }}{% endfor %}{% endset %}",
    ],
)
def test_a_value_that_would_fill_the_memory_is_never_made(source):
    with pytest.raises(TabiaError, match="arm arm: user: it makes a value that is too large"):
        arm(user=source).render(position())


def test_loops_arithmetic_and_filters_mean_what_they_do_in_jinja():
    source = (
        "{% for k, v in {'a': 1, 'b': 2}.items() %}{{ loop.revindex }}/{{ loop.length }}{{ k ~ v }} {% endfor %}"
        "{% for a in [] %}{% else %}{{ '-' * 3 }}{% endfor %} {{ 2 ** 10 % 1000 + 1 }} {{ '%03d' % 7 }} "
        "{{ '{:>3}'.format(1) }} {{ [1, 2] | map('string') | join('+') | replace('+', '-') }}"
    )
    assert Template(source, ())({}) == "2/2a1 1/2b2 --- 25 007   1 1-2"


def test_an_expression_that_ran_away_is_not_run_again():
    expression = Expression(f"text | search('{ENDLESS}')", ["text"])
    assert expression({"text": "aaa"}) is True
    for text in (BAIT, "aaa"):
        with pytest.raises(Runaway, match="takes too long"):
            expression({"text": text})


@pytest.mark.parametrize(
    ("pattern", "text"),
    [(ENDLESS, BAIT), (r"^(\\w+ ?)+$", "I think that the opponent is bluffing again and so I call. " * 200)],
    ids=["alternatives", "nested repeats"],
)
def test_a_measure_whose_pattern_backtracks_is_named_or_answered_and_never_hangs(
    tabia, tmp_path, pattern, text
):
    gate = {"measure": "wordy", "arm": "a", "max": 0.9}
    eval = study(tmp_path, arms=("a",), measures={"wordy": f"trace | search('{pattern}')"}, gates=[gate])
    fill(eval, lambda cell, index: says("call", text))
    result = tabia("report", eval, "--out", "out")
    told = [line for line in (result.out + result.err).splitlines() if "takes too long" in line]
    assert (result.code != 0, any("wordy" in line for line in told)) == (pattern == ENDLESS,) * 2


@pytest.mark.parametrize(
    "arguments",
    [
        ["audit", "--figures", ENDLESS],
        ["extract", "--target", f"reply | search('{ENDLESS}')", "--watch", "fold", "--out", "s.yaml"],
    ],
)
def test_a_flag_whose_pattern_backtracks_is_named(tabia, tmp_path, arguments):
    result = tabia(*arguments, write_log(tmp_path / "log.jsonl", [{"messages": user("Go."), "reply": BAIT}]))
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert f"log.jsonl:1: {arguments[1]}: the pattern '{ENDLESS}' takes too long" in result.err


def test_a_contracts_pattern_is_checked_and_stopped_if_it_backtracks():
    saying = arm(contract={"say": {"parameters": {"properties": {"words": {"pattern": ENDLESS}}}}})

    def outcome(words):
        return read(saying, position(options=None), Reply({"content": says("say", words=words)}), 0).outcome

    assert [outcome("aa"), outcome("b")] == ["legal", "illegal"]
    with pytest.raises(TabiaError, match=r"parameters of 'say': the pattern .* takes too long"):
        outcome(BAIT)
