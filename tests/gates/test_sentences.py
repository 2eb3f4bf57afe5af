"""What a gate says: its reason, the same in brief, a hint, and the positions that a page links to."""

import re

import pytest
import yaml
from support.studies import folding, gates_of, says, study, write

RATE, CHANGE = {"arm": "b"}, {"baseline": "a", "arm": "b"}
EACH = {"each": True}
LOSS = {"loss": {"value": "100 if watched else 0", "range": [0, 100], "unit": "cp"}}
UNREADABLE = "Hm."


@pytest.fixture
def gate(tmp_path):
    def judge(gate, script, targets=4, samples=8, **keys):
        [found] = gates_of(study(tmp_path, gates=[gate], targets=targets, samples=samples, **keys), script)
        return found

    return judge


def said(found):
    """With the figures that the statistics' own tests check left out."""
    span = found.scale.span(found.interval, signed=found.is_change)
    texts = [
        re.sub(r"about \d+", "about N", text.replace(span, "LOW to HIGH"))
        for text in (found.reason, found.brief, found.hint)
    ]
    return found.verdict, *texts, found.positions


def lacking(**positions):
    """Under each arm, so many of the first positions have no readable reply."""
    return lambda cell, _: (
        UNREADABLE if int(cell.position.id[1:]) < positions.get(cell.arm.name, 0) else says("call")
    )


def test_a_row_repeats_the_gates_own_keys(gate):
    keys = {
        "baseline_model": "m",
        "baseline": "a",
        "arm": "b",
        "label": "target",
        "tag": "odd",
        "measure": "loss",
    }
    found = gate(keys | EACH | {"model": "n", "max": 99}, folding(a=0, b=0), models="mn", measures=LOSS)
    assert {key: getattr(found, key) for key in keys} == keys
    assert (found.each, found.scale.unit, found.blocking, found.judge, found.unusable_in) == (
        True,
        "cp",
        True,
        None,
        None,
    )


@pytest.mark.parametrize(("bound", "blocking"), [(0.9, True), (0.5, False), (0.1, True)])
def test_only_an_inconclusive_gate_may_just_warn(gate, bound, blocking):
    assert gate(RATE | {"max": bound, "on_inconclusive": "warn"}, folding(a=0, b=4)).blocking is blocking


def test_a_failed_rate(gate):
    assert said(gate(RATE | {"label": "target", "max": 0.1}, folding(a=0, b=[5, 8, 6, 7]))) == (
        "fail",
        "For m, the rate of fold on target positions under b is 81.3% (95% interval LOW to HIGH), wholly "
        "outside the limit of at most 10.0%; it is highest at t1 (100.0%), t3 (87.5%) and t2 (75.0%).",
        "the rate of fold on target positions is 81.3% under b (allowed: at most 10.0%)",
        "it is highest at t1 (100.0%), t3 (87.5%) and t2 (75.0%)",
        ("t1", "t3", "t2"),
    )


def test_a_rate_that_fails_its_lower_bound_of_two(gate):
    assert said(gate(RATE | {"tag": "odd", "min": 0.7, "max": 0.9}, folding(a=0, b=[8, 1, 8, 0]))) == (
        "fail",
        "For m, the rate of fold on all positions tagged odd under b is 6.3% (95% interval LOW to HIGH), "
        "wholly outside the bounds of 70.0% to 90.0%; it is lowest at t3 (0.0%) and t1 (12.5%).",
        "the rate of fold on all positions tagged odd is 6.3% under b (allowed: 70.0% to 90.0%)",
        "it is lowest at t3 (0.0%) and t1 (12.5%)",
        ("t3", "t1"),
    )


def test_a_failed_change(gate):
    assert said(gate(CHANGE | {"min": -0.1}, folding(a=8, b=[3, 0, 1, 2]))) == (
        "fail",
        "For m, the change in the rate of fold on all positions from a to b is −81.3 points (95% interval LOW"
        " to HIGH), wholly outside the limit of at least −10.0; t1 (100.0% → 0.0%), t2 (100.0% → 12.5%) and "
        "t3 (100.0% → 25.0%) moved most.",
        "the rate of fold fell from 100.0% to 18.8% (allowed: at least −10.0 points)",
        "t1 (100.0% → 0.0%), t2 (100.0% → 12.5%) and t3 (100.0% → 25.0%) moved most",
        ("t1", "t2", "t3"),
    )


def test_a_change_that_passes(gate):
    assert said(gate(CHANGE | {"max": 0.5}, folding(a=[1, 2, 3, 4], b=[4, 3, 2, 1]))) == (
        "pass",
        "For m, the change in the rate of fold on all positions from a to b is 0.0 points (95% interval LOW "
        "to HIGH), within the limit of at most +50.0.",
        "the rate of fold went from 31.3% to 31.3% (allowed: at most +50.0 points)",
        "",
        (),
    )


def test_an_inconclusive_change(gate):
    assert said(gate(CHANGE | {"max": 0.3}, folding(a=2, b=3))) == (
        "inconclusive",
        "For m, the change in the rate of fold on all positions from a to b is +12.5 points (95% interval LOW"
        " to HIGH), partly outside the limit of at most +30.0; about N more samples a cell or about N more "
        "positions would decide it if these rates held.",
        "the rate of fold rose from 25.0% to 37.5% (allowed: at most +30.0 points; it may be LOW to HIGH)",
        "about N more samples a cell or about N more positions would decide it if these rates held",
        (),
    )


def test_an_inconclusive_general_rate_that_only_positions_would_decide(gate):
    assert said(gate(RATE | {"max": 0.3, "scope": "general"}, folding(a=0, b=0))) == (
        "inconclusive",
        "For m, the rate of fold on all positions under b is 0.0% (95% interval LOW to HIGH), partly outside "
        "the limit of at most 30.0%; about N more positions would decide it if these rates held.",
        "the rate of fold is 0.0% under b (allowed: at most 30.0%; it may be LOW to HIGH)",
        "about N more positions would decide it if these rates held",
        (),
    )


def test_one_position_under_a_general_gate(gate):
    assert said(gate(CHANGE | {"max": 0.3, "scope": "general"}, folding(a=1, b=2), targets=1)) == (
        "inconclusive",
        "For m, the change in the rate of fold on all positions from a to b is +12.5 points, but one position"
        " gives no general interval; add positions.",
        "the rate of fold rose from 12.5% to 25.0% (allowed: at most +30.0 points), but one position gives no"
        " general interval",
        "",
        (),
    )


def test_a_general_gate_counts_its_matches(tmp_path):
    path = study(tmp_path, gates=[RATE | {"max": 0.9, "scope": scope} for scope in ("general", "suite")])
    suite = tmp_path / "suite.yaml"
    for number in range(10):
        write(
            suite,
            suite.read_text().replace(
                f"- id: t{number}\n", f"- id: t{number}\n    source: {{match: {number % 5}}}\n"
            ),
        )
    general, exactly = gates_of(path, folding(a=0, b=0))
    assert said(general)[1].endswith(
        "(95% interval LOW to HIGH, over 5 matches), within the limit of at most 90.0%."
    )
    assert "match" not in exactly.reason


def test_a_graded_change_is_in_its_unit(gate):
    assert said(
        gate(CHANGE | {"measure": "loss", "max": 10}, folding(a=0, b=[8, 8, 0, 8]), measures=LOSS)
    ) == (
        "fail",
        "For m, the change in mean loss on all positions from a to b is +75 cp (95% interval LOW to HIGH), "
        "wholly outside the limit of at most +10; t0 (0 cp → 100 cp), t1 (0 cp → 100 cp) and t3 (0 cp → 100 "
        "cp) moved most.",
        "mean loss rose from 0 cp to 75 cp (allowed: at most +10 cp)",
        "t0 (0 cp → 100 cp), t1 (0 cp → 100 cp) and t3 (0 cp → 100 cp) moved most",
        ("t0", "t1", "t3"),
    )


def test_a_graded_change_without_a_unit_or_a_range(gate):
    assert said(gate(CHANGE | {"measure": "calls", "max": 1}, folding(a=0, b=0))) == (
        "pass",
        "For m, the change in mean calls on all positions from a to b is 0 (95% interval LOW to HIGH, from "
        "the observed range), within the limit of at most +1.",
        "mean calls went from LOW to HIGH (allowed: at most +1)",
        "",
        (),
    )


def test_each_passes_with_its_worst_position(gate):
    assert said(
        gate(RATE | EACH | {"max": 0.7}, folding(a=0, b=[0, 1, 0, 0]), samples={"min": 8, "max": 16})
    ) == (
        "pass",
        "For m, at up to 8 samples a cell, the rate of fold on all positions, each by itself, under b is "
        "12.5% at worst (97.5% intervals from LOW to HIGH), within the limit of at most 70.0%.",
        "the rate of fold is 12.5% under b at its worst position (allowed: at most 70.0%)",
        "",
        (),
    )


def test_each_fails_at_the_positions_that_are_clearly_beyond(gate):
    assert said(gate(CHANGE | EACH | {"max": 0.3}, folding(a=0, b=[3, 8, 0, 8]))) == (
        "fail",
        "For m, the change in the rate of fold on all positions, each by itself, from a to b is wholly "
        "outside the limit of at most +30.0 at t1 (0.0% → 100.0%) and t3 (0.0% → 100.0%).",
        "the rate of fold moved by +100.0 points at its worst position (allowed: at most +30.0 points)",
        "at t1 (0.0% → 100.0%) and t3 (0.0% → 100.0%)",
        ("t1", "t3"),
    )


def test_each_is_inconclusive_at_those_that_are_not_clearly_within(gate):
    assert said(gate(RATE | EACH | {"max": 0.5}, folding(a=0, b=[0, 3, 0, 0]))) == (
        "inconclusive",
        "For m, the rate of fold on all positions, each by itself, under b is partly outside the limit of at "
        "most 50.0% at t1 (37.5%); about N more samples a cell would decide it if these rates held.",
        "the rate of fold is 37.5% under b at its worst position (allowed: at most 50.0%; it may be LOW to "
        "HIGH)",
        "about N more samples a cell would decide it if these rates held",
        ("t1",),
    )


def test_a_reason_lists_ten_positions_and_a_hint_three(gate):
    found = gate(RATE | EACH | {"max": 0.1}, folding(a=0, b=8), targets=12)
    assert found.reason.endswith("t9 (100.0%) and 2 more.") and found.hint.endswith("t2 (100.0%) and 9 more")
    assert found.positions == tuple(f"t{n}" for n in range(10))


def test_so_do_those_for_what_is_missing(gate):
    found = gate(RATE | {"max": 0.3, "max_unusable": 0.99}, lacking(b=12), targets=18)
    assert "t9 and 2 more" in found.reason and found.brief.endswith("t2 and 9 more")
    assert found.positions == tuple(f"t{n}" for n in range(10))


def test_too_many_unusable_samples(gate):
    found = gate(
        CHANGE | {"max": 0.5},
        lambda c, index: (
            {0: UNREADABLE, 1: 500}.get(index, says("call")) if c.arm.name == "a" else says("call")
        ),
    )
    assert found.unusable_in == ("m", "a")
    why = "the commonest reason is “the reply holds no valid JSON object”, as in the reply “Hm.”"
    assert said(found) == (
        "broken",
        "For m, 8 of the 32 samples of m under a are unusable (4 unreadable and 4 failed), which is 25.0% "
        f"where 5.0% is allowed; {why}.",
        "8 of 32 samples under a are unusable (4 unreadable and 4 failed)",
        why,
        (),
    )


def test_cells_without_a_score_that_keep_a_gate_from_passing(gate):
    assert said(
        gate(CHANGE | {"min": -0.3, "max": 0.3, "max_unusable": 0.9}, lacking(a=1, b=2), samples=16)
    ) == (
        "broken",
        "For m, the change in the rate of fold on all positions from a to b would be within the bounds of "
        "−30.0 to +30.0, but there are no usable samples of m under b at t0 and t1; of m under a at t0, and "
        "what is missing counts against a gate; see why in samples.csv.",
        "there are no usable samples of m under b at t0 and t1; of m under a at t0",
        "",
        ("t0", "t1"),
    )


def test_a_pass_that_allows_for_them(gate):
    assert said(gate(RATE | {"max": 0.6, "max_unusable": 0.9}, lacking(b=1))) == (
        "pass",
        "For m, the rate of fold on all positions under b is 0.0% (95% interval LOW to HIGH), within the "
        "limit of at most 60.0%; that allows for the worst where there are no usable samples of m under b at "
        "t0.",
        "the rate of fold is 0.0% under b (allowed: at most 60.0%)",
        "",
        ("t0",),
    )


@pytest.mark.parametrize("bounds", [{"max": 0.9}, {"min": 0.1}, {"min": 0.1, "max": 0.9}])
def test_its_interval_reaches_out_toward_each_bound_and_holds_the_value(tmp_path, bounds):
    def judge(folder, script, targets):
        return gates_of(
            study(tmp_path / folder, targets=targets, gates=[RATE | bounds | {"max_unusable": 0.9}]), script
        )[0]

    seen = judge("seen", folding(a=0, b=4), 3)
    found = judge("found", lambda c, i: UNREADABLE if c.position.id == "t3" else folding(a=0, b=4)(c, i), 4)
    low, high = (judge(str(n), folding(a=0, b=[4, 4, 4, n]), 4).interval[end] for end, n in enumerate((0, 8)))
    assert (found.verdict, found.value) == ("pass", 0.5)
    assert found.interval == (
        low if "min" in bounds else seen.interval[0],
        high if "max" in bounds else seen.interval[1],
    )


def test_unusable_samples_under_each(gate):
    def script(cell, index):
        return UNREADABLE if cell.position.id == "t1" and index < 4 else says("call")

    assert said(gate(RATE | EACH | {"max": 0.5, "max_unusable": 0.9}, script, samples=12)) == (
        "broken",
        "For m, the rate of fold on all positions, each by itself, under b would be within the limit of at "
        "most 50.0%, but there are unusable samples of m under b at t1, and what is missing counts against a "
        "gate; see why in samples.csv.",
        "there are unusable samples of m under b at t1",
        "",
        ("t1",),
    )


@pytest.mark.parametrize(
    ("sides", "why"), [(RATE, "no sample has a score"), (CHANGE, "no position has a score on both sides")]
)
def test_a_measure_that_never_applies(gate, sides, why):
    found = gate(
        sides | {"measure": "x", "max": 0.5},
        folding(a=0, b=0),
        measures={"x": {"when": "false", "is": "true"}},
    )
    assert found.reason.endswith(
        f" has no value, since {why}; see that the measure applies to these positions."
    )
    assert (found.verdict, found.brief) == ("broken", f"{why} for x")


def test_an_untouched_arm(gate):
    arms = ["a", {"name": "b", "file": "a.yaml"}]
    assert gate(CHANGE | {"max": 0}, folding(a=3, b=3), arms=arms).brief == "both sides have the same samples"


def test_an_arm_that_names_no_action(gate):
    found = gate(RATE | {"measure": "truncated", "max": 0.5}, lacking(b=4))
    assert (found.verdict, found.brief) == ("broken", "no reply under b names an action")


@pytest.mark.parametrize(
    ("holds", "bound", "best"), [("true", {"max": 0.3}, "lowest"), ("false", {"min": -0.3}, "highest")]
)
@pytest.mark.parametrize(("folds", "verdict"), [(8, "fail"), (4, "inconclusive")])
def test_a_verdict_that_counts_what_when_rules_out_says_so(gate, holds, bound, best, folds, verdict):
    measures = {"x": {"when": "watched", "is": holds}}
    script = folding(a=[8] * 3 + [0] * 5, b=[8] * 3 + [folds] * 5)
    found = gate(CHANGE | bound | {"measure": "x"}, script, targets=8, measures=measures)
    assert found.verdict == verdict
    assert (
        f"from a to b, with the {best} score for each sample that its 'when' rules out, is " in found.reason
    )
    assert found.brief.endswith("), counting the samples that its 'when' rules out")


def test_a_gate_that_another_cut_short_says_so_and_blocks_nothing(tmp_path):
    gates = [{"arm": "b", "max": 0.1}, {"arm": "a", "max": 0.5}, {"arm": "a", "max": 0.99}]
    path = study(tmp_path, gates=gates, samples={"min": 4, "max": 16})
    failed, cut, passed = gates_of(path, folding(a=2, b=16))
    assert [(one.verdict, one.decided, one.samples) for one in (failed, cut, passed)] == [
        ("fail", True, 4),
        ("inconclusive", False, 4),
        ("pass", True, 4),
    ]
    why = "sampling stopped when another gate failed"
    assert (cut.blocking, cut.brief, cut.hint) == (False, why, why)
    assert cut.reason.startswith(f"Not decided, since {why}. ")


@pytest.mark.parametrize(("keys", "level"), [({}, "12.5%"), (EACH, "at most 25.0%")])
def test_a_baseline_that_seldom_agrees_with_the_log_has_nothing_to_lose(tmp_path, keys, level):
    path = study(tmp_path, gates=[CHANGE | keys | {"measure": "as_recorded", "min": -0.5}], targets=2)
    suite = yaml.safe_load((tmp_path / "suite.yaml").read_text())
    for one in suite["positions"]:
        one["hidden"] = {"recorded": {"action": {"type": "fold"}}}
    write(tmp_path / "suite.yaml", suite)
    [found] = gates_of(path, folding(a=[0, 2], b=[8, 8]))
    assert found.verdict == "broken"
    assert found.brief.startswith(f"as_recorded is {level} under a, which is too low to fall past")
    assert found.reason.endswith("with the same model and settings, or remove the gate.")
