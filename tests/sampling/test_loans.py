"""An edit to a position that changes none of its requests costs no call."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support.arena import first_house, player_file, state_in
from support.sampling import lines
from support.studies import OPTIONS, says, study, write

from tabia import ablate_eval, hunt_eval, load_eval, plan_eval, play_matches, report_eval, run_eval

pytestmark = pytest.mark.usefixtures("no_plot")

LEDGER = Path("out/ledger.jsonl")


def suite(**facts):
    """A position for each keyword, with that fact on its first option. `a1` and `a2` are shown alike."""
    positions = [
        {
            "id": name,
            "label": "target",
            "state": {"id": name[0]},
            "options": [OPTIONS[0] | {"facts": {"odds": odds}}, OPTIONS[1]],
        }
        for name, odds in facts.items()
    ]
    write("suite.yaml", {"watch": {"type": "fold"}, "positions": positions})


@pytest.fixture
def eval(provider, tmp_path):
    provider.script = lambda call: says("fold", f"call {call.number}")
    return study(tmp_path, arms=["a"], models=[provider.model()], samples=3)


def replies(report):
    return {(row.position, row.sample): row.trace for row in report.samples.itertuples()}


def rewrite_ledger(**keys):
    entries = [{k: v for k, v in (entry | keys).items() if k != "in_match" or v} for entry in lines(LEDGER)]
    LEDGER.write_text("".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in entries))


@pytest.mark.parametrize(
    ("padding", "format"), [("", 2), ("Rules. " * 500, 2), ("", 1)], ids=["short", "long", "1"]
)
def test_plan_report_and_run_all_find_the_samples_of_a_position_whose_unprinted_fact_was_edited(
    eval, padding, format
):
    write("a.yaml", {"user": padding + "{{ state.id }}"})
    suite(a=1, b=1)
    before = replies(run_eval(eval, out="out"))
    rewrite_ledger(format=format)
    suite(a=2, b=1)
    assert [(cost.calls, cost.in_ledger) for cost in plan_eval(eval, out="out").costs] == [(0, 6)]
    assert replies(report_eval(eval, out="out")) == before
    after = run_eval(eval, out="out")
    assert (after.calls, replies(after)) == (0, before)


def test_an_ablation_finds_them_for_the_arms_between_its_ends_too(provider, eval, tmp_path):
    study(tmp_path, models=[provider.model()], samples=2)
    write("b.yaml", {"system": "Think.", "user": "b {{ state.id }}"})
    suite(a=1, b=1)
    assert ablate_eval(eval, "a", "b", out="out").calls == 16
    suite(a=2, b=2)
    assert ablate_eval(eval, "a", "b", out="out").calls == 0


@pytest.mark.parametrize(
    "arm",
    [{"user": "{{ options[0].facts.odds }}"}, {"user": "Go.", "shuffle": True}],
    ids=["printed", "shuffled"],
)
def test_an_arm_that_prints_the_fact_or_shuffles_is_sampled_anew(eval, arm):
    write("a.yaml", arm)
    for odds in (1, 2):
        suite(a=odds)
        assert run_eval(eval, out="out").calls == 3


@pytest.mark.parametrize(
    "change", [{"sampling": {"max_tokens": 51}}, {"arms": [{"file": "a.yaml", "replicate": 1}]}]
)
def test_nothing_is_lent_across_settings_or_replicates(provider, eval, tmp_path, change):
    suite(a=1)
    run_eval(eval, out="out")
    study(tmp_path, models=[provider.model()], samples=3, **{"arms": ["a"], **change})
    suite(a=2)
    assert run_eval(eval, out="out").calls == 3


def test_a_position_that_is_still_in_the_suite_lends_nothing(eval):
    suite(a1=1)
    run_eval(eval, out="out")
    suite(a1=1, a2=2)
    assert run_eval(eval, out="out").calls == 3


def test_a_sample_goes_to_one_position_and_stays_with_it_in_whatever_order_they_are_listed(eval):
    suite(a1=1, a2=2)
    run_eval(eval, out="out")
    suite(a1=3, a2=4, a3=5)
    first = run_eval(eval, out="out")
    assert (first.calls, len(set(replies(first).values()))) == (3, 9)
    suite(a3=5, a2=4, a1=3)
    again = run_eval(eval, out="out")
    assert (again.calls, replies(again)) == (0, replies(first))


def test_a_position_that_comes_back_has_its_samples_to_itself(eval):
    suite(a1=1)
    own = replies(run_eval(eval, out="out"))
    suite(a2=2)
    run_eval(eval, out="out")
    suite(a1=1, a2=2)
    both = replies(run_eval(eval, out="out"))
    assert own.items() <= both.items()
    assert len(set(both.values())) == 6


def test_samples_drawn_under_each_of_two_earlier_edits_are_all_found(eval):
    for odds, samples, calls in [(1, 2, 2), (2, 5, 3), (3, 5, 0)]:
        suite(a=odds)
        assert run_eval(load_eval(eval, samples=samples), out="out").calls == calls


def test_a_sample_older_than_max_age_is_not_lent(provider, eval, tmp_path):
    study(tmp_path, arms=["a"], models=[provider.model()], samples=3, max_age="7d")
    suite(a=1)
    run_eval(eval, out="out")
    rewrite_ledger(time=(datetime.now(UTC) - timedelta(days=8)).isoformat())
    suite(a=2)
    assert run_eval(eval, out="out").calls == 3


def test_a_hunt_neither_borrows_nor_lends(eval):
    def hunted(odds):
        suite(a=odds)
        return hunt_eval(eval, calls=12, confirm=(2, 4)).calls

    assert hunted(1) == hunted(2) > 0
    suite(a=3)
    assert run_eval(eval).calls == 3


@pytest.mark.parametrize("written", [{}, {"format": 1, "in_match": False}], ids=["2", "1"])
def test_the_reply_in_a_match_is_no_sample_of_a_position_taken_from_it(provider, tmp_path, written):
    provider.script, sampling = first_house, {"temperature": 0.8, "max_tokens": 400}
    players = [player_file(tmp_path, provider), "greedy"]
    play_matches("congkak", players, games=1, rules={"houses": 3, "seeds": 2}, out="out")
    rewrite_ledger(**written)
    opening = provider.calls[0]
    eval = study(tmp_path, arms=[{"file": "house-arm.yaml"}], models=[provider.model()], sampling=sampling)
    position = {"id": "p", "label": "target", "state": state_in(opening), "watch": {"type": "sow"}}
    write("suite.yaml", {"positions": [position]})
    write(eval, eval.read_text() + "ledger: out/ledger.jsonl\n")
    assert run_eval(load_eval(eval, samples=1), out="report").calls == 1
    assert provider.calls[-1].body == opening.body
