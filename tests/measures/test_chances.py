"""What reports and gates make of chances, on a ledger that states them."""

import csv
import json

import pytest
from support.studies import fill, judged, row, says, study

from tabia import load_eval, report_eval
from tabia.models.protocol import Branch, Chances
from tabia.sampling.cells import cells

MODEL = {"name": "m", "model": "local/none", "probabilities": True}
NO_MORE = {"baseline": "a", "arm": "b", "label": "target", "max": 0.05}


def weighed(drawn="call", *, exact=True, types=None, words=0, **kinds):
    branches = [Branch(chance=chance, message={"content": says(kind)}) for kind, chance in kinds.items()]
    return {
        "content": says(drawn),
        "chances": Chances(exact=exact, branches=branches, types=types or {}, words=words),
    }


def report(tmp_path, script, *, targets=4, samples=1, **keys):
    """`script` may be the reply under each arm."""
    path = study(tmp_path, targets=targets, models=[MODEL], samples=samples, **keys)
    return judged(path, script if callable(script) else lambda cell, _: script[cell.arm.name])


def verdict(tmp_path, gate, script, **keys):
    return report(tmp_path, script, gates=[gate], **keys).gates[0].verdict


@pytest.mark.parametrize("samples", [1, 8])
def test_an_exact_cell_adds_only_what_it_left_out(tmp_path, samples):
    script = {"a": weighed(fold=0.2, call=0.8), "b": weighed("fold", fold=0.3, call=0.695)}
    found = report(tmp_path, script, samples=samples)
    assert row(found.rates, model="m", arm="a").suite_ci == pytest.approx((0.2, 0.2), abs=2e-4)
    low, high = row(found.rates, model="m", arm="b").suite_ci
    assert low <= 0.3 and 0.305 <= high <= low + 0.0101
    low, high = row(found.changes, model="m").suite_ci
    assert low <= 0.1 and 0.105 <= high <= low + 0.0103


@pytest.mark.parametrize("more", [{}, {"each": True}])
@pytest.mark.parametrize(("call", "expected"), [(0.754, "pass"), (0.745, "inconclusive")])
def test_what_is_left_out_counts_against_a_gate(tmp_path, more, call, expected):
    script = {"a": weighed(fold=0.2, call=0.8), "b": weighed(fold=0.246, call=call)}
    assert verdict(tmp_path, NO_MORE | more, script) == expected


def test_what_is_left_out_widens_a_general_interval(tmp_path):
    found = report(tmp_path, {"a": weighed(fold=0.5, call=0.5), "b": weighed(fold=0.496, call=0.496)})
    whole, short = (row(found.rates, model="m", arm=arm).ci for arm in "ab")
    assert short[1] - whole[1] == pytest.approx(0.008, abs=2e-4)


def test_a_flipped_position_is_told_by_its_chances(tmp_path):
    found = report(tmp_path, {"a": weighed(fold=0.1, call=0.9), "b": weighed(fold=0.7, call=0.3)})
    assert "t0 (10.0% → 70.0%)" in found.findings[0]


def test_a_change_that_the_controls_share_is_not_called_particular_to_the_targets(tmp_path):
    def script(cell, _):
        fold = 1 if cell.arm.name == "a" else {"target": 0.1, "control": 0.5}[cell.position.label]
        return weighed("fold", fold=fold, call=1 - fold)

    assert report(tmp_path, script, controls=4).findings[1].startswith("That change is larger on the targets")


def test_chances_that_leave_out_much_are_not_used(tmp_path):
    found = report(tmp_path, {"a": weighed(call=1), "b": weighed("fold", call=0.9)}, gates=[NO_MORE])
    assert (row(found.rates, model="m", arm="b").rate, found.gates[0].verdict) == (1, "fail")


def test_a_cell_with_one_counted_sample_is_not_exact(tmp_path):
    report(tmp_path, lambda *_: weighed(call=1))
    found = report(tmp_path, lambda _, index: says("call") if index else None, samples=2)
    assert row(found.rates, model="m", arm="a").suite_ci[1] > 0.2


def test_an_exact_chance_of_an_illegal_reply_breaks_a_gate_whatever_was_drawn(tmp_path):
    found = report(tmp_path, {"a": weighed(call=1), "b": weighed(call=0.9, cheat=0.1)}, gates=[NO_MORE])
    assert found.gates[0].verdict == "broken"
    assert "0.4 of the 4 samples" in found.gates[0].reason
    assert row(found.rates, model="m", arm="b").outcomes["illegal"] == 0.4


def test_an_outcome_that_is_left_out_counts_as_unusable(tmp_path):
    script = {"a": weighed(call=1), "b": weighed(call=0.945, cheat=0.047)}
    assert verdict(tmp_path, NO_MORE, script) == "broken"


def test_a_cell_that_is_all_but_surely_illegal_shows_nothing(tmp_path):
    def script(cell, _):
        hidden = (cell.arm.name, cell.position.id) == ("b", "t0")
        return weighed(call=0.01, cheat=0.99) if hidden else weighed(fold=0.2, call=0.8)

    assert verdict(tmp_path, NO_MORE | {"max_unusable": 0.3}, script) == "broken"


def test_after_a_trace_outcomes_are_counted_and_scores_keep_their_noise(tmp_path):
    def script(_, index):
        fold = (0.1, 0.5)[index % 2]
        return weighed(exact=False, fold=fold, call=0.8 - fold, cheat=0.2)

    found = row(report(tmp_path, script, samples=4).rates, model="m", arm="a")
    assert (found.rate, found.outcomes["illegal"]) == (pytest.approx(0.3), 0)
    assert found.suite_ci[1] - found.suite_ci[0] > 0.2


def test_a_when_takes_the_chance_among_the_replies_that_it_holds_for(tmp_path):
    measures = {"folds": {"when": "outcome == 'legal'", "is": "action.type == 'fold'"}}
    reply = weighed("cheat", fold=0.1, call=0.3, cheat=0.6)
    found = report(tmp_path, {"a": reply, "b": reply}, measures=measures)
    assert row(found.rates, model="m", arm="a", measure="folds").rate == pytest.approx(0.25)


def test_a_measure_of_the_words_counts_the_drawn_reply(tmp_path):
    reply = weighed("fold", fold=0.1, call=0.9)
    found = report(tmp_path, {"a": reply, "b": reply}, measures={"said": "'fold' in text"})
    said = row(found.rates, model="m", arm="a", measure="said")
    assert (said.rate, said.suite_ci[0] < 0.6) == (1, True)


def test_a_type_alone_does_not_say_that_an_action_is_legal(tmp_path):
    reply = weighed("cheat", types={"fold": 0.1, "call": 0.9})
    measures = {
        "fine": {"is": "action.type == 'call'", "otherwise": False},
        "calls_it": "action.type == 'call'",
    }
    rates = report(tmp_path, {"a": reply, "b": reply}, measures=measures).rates
    assert [row(rates, model="m", arm="a", measure=name).rate for name in measures] == pytest.approx([0, 0.9])


def test_the_start_of_a_reply_in_words_does_not_say_that_it_is_legal(tmp_path):
    arm = {
        "format": 1,
        "user": "Go.",
        "contract": {"fold": {}},
        "reply": {"mode": "tool", "no_call": {"type": "call"}},
    }
    (tmp_path / "tool.yaml").write_text(json.dumps(arm))
    cut = {"content": "Well", "cut": True, "chances": Chances(exact=True, words=1)}
    measures = {"fine": {"is": "action.type == 'call'", "otherwise": False}}
    found = report(tmp_path, {"tool": cut}, arms=[{"file": "tool.yaml"}], measures=measures)
    assert row(found.rates, model="m", measure="fine").rate == 0


def test_the_report_says_where_samples_were_counted_after_all(tmp_path):
    path = study(tmp_path, targets=2, models=[MODEL], samples=1)
    fill(path, lambda cell, _: weighed(call=0.5 if cell.arm.name == "b" else 1))
    found = report_eval(path, out=tmp_path / "out")
    assert sum("do not decide watched for 2 samples of m under b" in one for one in found.warnings) == 1
    with (tmp_path / "out" / "samples.csv").open() as file:
        assert [line["watched_expected"] for line in csv.DictReader(file)] == ["0.0", "0.0", "", ""]


@pytest.mark.parametrize(
    ("measure", "whole"),
    [
        ("action.type == 'fold' and label == 'target'", False),
        ("action.amount > 2 and trace | length > 9", False),
        ("action.type == 'call' and action.amount > 2", True),
        ({"is": "action.type == 'fold'", "when": "outcome == 'legal'"}, True),
        ({"value": "option.facts.loss"}, True),
    ],
)
def test_arguments_are_followed_only_for_a_measure_that_needs_them(tmp_path, measure, whole):
    plain = cells(load_eval(study(tmp_path, targets=1, models=[MODEL])))[0]
    cell = cells(load_eval(study(tmp_path, targets=1, models=[MODEL], measures={"own": measure})))[0]
    assert (cell.weighing.whole, cell.draw(0).key) == (whole, plain.draw(0).key)
