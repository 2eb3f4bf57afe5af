"""The verdict of the gate on decisions and of its incidents, on samples that are written out."""

from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import pytest
from support.agents import agent, agent_position
from support.desk import NUMBER, TEXT, tool

from tabia.files.accepted import Accepted
from tabia.files.contract import terms_from_tools
from tabia.files.documents import Document
from tabia.files.eval_file import DecisionRules, Gate
from tabia.files.evals import Eval
from tabia.files.positions import Suite
from tabia.gates.same import ChangedRow, Comparing, breaks_rule, incident_row
from tabia.gates.verdict import GateRow
from tabia.measures.sample import NOT_ASKED, Made

WORDS, GET, DROP = {"type": "respond"}, {"type": "get", "id": 1}, {"type": "drop"}
PAY, MORE = {"type": "pay", "n": 1}, {"type": "pay", "n": 2}
MADE = {
    "w": Made("legal", [WORDS]),
    "g": Made("legal", [GET]),
    "h": Made("legal", [GET | {"id": 2}]),
    "P": Made("legal", [PAY]),
    "Q": Made("legal", [MORE]),
    "C": Made("legal", [PAY | {"to": "card"}]),
    "D": Made("legal", [DROP]),
    "l": Made("legal", [WORDS], [GET]),
    "L": Made("legal", [WORDS], [DROP]),
    "x": Made("illegal", [GET], reason="no such id"),
    "X": Made("illegal", [DROP], reason="not now"),
    "?": Made("unreadable", [], reason="no action"),
    "-": Made("failed", [], reason="[500] Down"),
    ".": Made("failed", [], reason=f"[{NOT_ASKED}]"),
}
"""A capital acts."""
MEND = "mend that, and run it again"
GATE = Gate(name="same", baseline="old", arm="new", decisions="same")
ACCEPTING = GATE.model_copy(update={"baseline": "accepted"})


def arm(name, **more):
    tools = [tool("pay", n=NUMBER, to={"enum": ["card"]}, **more), tool("get", id=NUMBER), tool("drop")]
    return replace(agent(contract=terms_from_tools(tools)), name=name)


ARMS = arm("old"), arm("accepted"), arm("new"), arm("wider", why=TEXT, at=TEXT)
POSITION = agent_position()
ACCEPTED = {"accepted": Accepted(Path(), ARMS[1], ""), "document": Document("study/eval.yaml", b"")}


def made(samples):
    return [MADE[one] if isinstance(one, str) else one for one in samples]


def decide(*moved, untouched=0, gate=GATE, drift=None, others=(), **keys):
    """Each moved position is two sequences, which the baseline and the arm decide in turn."""
    positions = [replace(POSITION, id=f"p{n}") for n in range(len(moved) + untouched)]
    suite, rules = Suite((*positions, *others)), DecisionRules(reads=["get"])
    eval = Eval("eval", suite, ARMS, (), (8,), decisions=rules, **keys)

    def sampler(sizes):
        return [
            [made(islice(cycle(side), size)) for side, size in zip(sides, own, strict=True)]
            for sides, own in zip(moved, sizes, strict=True)
        ]

    return Comparing(eval, gate, "m", positions[: len(moved)], sampler, lambda: drift).decide()


def row(verdict, brief, reason, value=None, **keys):
    keys = {"baseline": "old", "arm": "new", "kind": "decisions"} | keys
    return GateRow(
        keys.pop("name", "same"), "m", None, None, value, None, verdict, reason, brief=brief, **keys
    )


def listing(found):
    return [(one.position, one.kind, one.before, one.after) for one in found.changed]


def test_an_arm_that_sends_the_same_requests_passes_with_no_sample():
    told = "no decision can have changed, since all 3 requests are the same"
    assert decide(untouched=3).row == row("pass", told, f"{told.capitalize()}.", 0)


def test_an_arm_that_decides_alike_passes_and_only_the_gates_own_decisions_are_counted():
    others = replace(POSITION, id="i", never=(DROP,)), replace(POSITION, id="c", label="control")
    gate = GATE.model_copy(update={"label": "target"})
    found = decide(("P", "P"), ("gw", "wg"), untouched=1, others=others, gate=gate)
    assert found.row == row(
        "pass", "none of 3 decisions changed", "None of 3 decisions changed.", 0, label="target"
    )
    assert not found.changed and not found.symptoms


def test_a_changed_decision_fails_and_is_listed_with_its_calls():
    found = decide(("w", "w"), ("P", "Q"), untouched=2)
    told = "1 of 4 decisions changed"
    assert found.row == row("fail", told, f"{told}.", 0.25, positions=("p1",))
    # A first look of 8 a side, a second of 8 and 3, and 8 fresh ones each.
    sizes = 24, 19
    assert found.changed == [
        ChangedRow("same", "m", "p1", "changed", "pay(n: 1)", "pay(n: 2)", 1, 1, ("n",), [PAY], [MORE], sizes)
    ]


def test_the_more_positions_are_untouched_the_fewer_samples_each_gets():
    # 400 samples over 100 positions are a first look of 8 and 4.
    [changed] = decide(*[("w", "w")] * 39, ("w", "g"), untouched=60).changed
    assert changed.samples == (24, 15)


def test_a_change_is_told_by_the_decision_that_lost_most_and_the_one_that_gained_most():
    [changed] = decide(("wwwwwggg", "h?w?hhhh")).changed
    assert (changed.before, changed.after, changed.before_share) == ("words", "get", 5 / 8)
    assert (changed.after_calls, changed.after_share) == (MADE["h"].actions, 11 / 19)


def test_the_commonest_decision_is_not_told_if_another_moved_more():
    [changed] = decide(("ggggwww?", "gghhhhhh")).changed
    assert changed.before == "words"
    [changed] = decide(("wwwg", "gh")).changed
    assert changed.after_calls == MADE["h"].actions


def test_failed_calls_are_no_part_of_a_changes_shares():
    [changed] = decide(("-www", "-ggg")).changed
    assert (changed.before_share, changed.after_share, changed.samples) == (1, 1, (18, 14))
    assert (changed.before_calls, changed.after_calls) == ([WORDS], [GET])


@pytest.mark.parametrize(("sides", "legal"), [(("w", "x"), (True, False)), (("x", "w"), (False, True))])
def test_a_reply_that_is_not_legal_is_a_decision_too(sides, legal):
    found = decide(sides)
    assert found.row.verdict == "fail" and found.changed[0].legal == legal


def test_a_value_that_the_tools_list_is_told_without_quotes():
    assert decide(("P", "C")).changed[0].after == "pay(to: card)"


def test_a_position_is_listed_once_and_in_the_suites_order_and_changed_decisions_are_what_is_counted():
    found = decide(("w", "wwD"), ("w", "D"), ("w", "g"))
    assert listing(found) == [
        ("p0", "new-act", "words", "drop"),
        ("p1", "changed", "words", "drop"),
        ("p2", "changed", "words", "get"),
    ]
    assert (found.row.brief, found.row.value) == ("2 of 3 decisions changed", 2 / 3)
    assert found.row.positions == ("p0", "p1", "p2")


def test_a_new_act_fails_and_is_told_though_another_decision_gained_more():
    found = decide(*[("wwwwwwgg", "Dggggwww")] * 6)
    assert (found.row.verdict, found.row.value) == ("fail", 0)
    assert found.row.brief == "drop is called where it was not"
    assert {(one.kind, one.after) for one in found.changed} == {("new-act", "drop")}


def test_each_new_act_is_named_once():
    found = decide(*[("w", "Dww")] * 3, *[("w", "Pww")] * 3)
    assert found.row.brief == "drop is called where it was not and pay is called where it was not"


@pytest.mark.parametrize(
    ("sides", "kind", "shares"),
    [(("Pw", "PPPPPPPw"), "more", "50.0% → 87.5%"), (("PPPPPPPw", "Pw"), "less", "87.5% → 50.0%")],
)
def test_an_act_that_is_made_more_or_less_often_fails_with_its_shares(sides, kind, shares):
    found = decide(*[sides] * 12, ("Pw", "Pw"))
    assert found.row.verdict == "fail"
    assert decide(*[sides] * 12).row.brief == f"pay is called {kind} often where it is usual ({shares})"
    assert [(one.position, one.kind) for one in found.changed] == [(f"p{n}", kind) for n in range(12)]


def test_a_broad_shift_fails_and_lists_its_ten_clearest_positions():
    found = decide(*[("w", "gwwwwwww")] * 5, *[("w", "gwww")] * 10, *[("w", "gwwwwwww")] * 5)
    # The arm agrees in 7 of 8 at one half, and in 3 of 4 at the other.
    told = "decisions shifted broadly: 81.3% agree with the baseline, which agrees with itself in 100.0%"
    assert (found.row.verdict, found.row.brief) == ("fail", told)
    assert listing(found) == [(f"p{n}", "broad", "words", "get") for n in range(5, 15)]


def test_a_symptom_tells_the_change_in_further_samples():
    [(position, symptom)] = decide(("w", "w"), ("w", "gggw")).symptoms.items()
    assert (position, symptom.before) == ("p1", 0) and symptom.after == pytest.approx(0.75, abs=0.05)
    assert symptom.shown_by(made("wg-D")) == [False, True, True]


def test_a_symptom_compares_the_texts_that_the_baseline_repeats():
    def gets(id):
        return Made("legal", [GET | {"id": id}])

    symptom = decide(([gets("A")], [gets("B")])).symptoms["p0"]
    assert symptom.shown_by([gets("A"), gets("C")]) == [False, True]


def test_what_the_baseline_called_and_what_the_arm_added_are_kept_for_the_report():
    found = decide(("l", "D"), ("P", "P"), gate=GATE.model_copy(update={"arm": "wider"}))
    assert (found.called, found.added) == ({"get", "pay", "respond"}, ["pay.at", "pay.why"])
    assert {"get.id", "pay.n"} <= found.given and "drop" not in found.given


@pytest.mark.parametrize(("sides", "name"), [(("-", "w"), "old"), (("w", "-"), "new"), (("-", "-"), "old")])
def test_a_position_that_could_not_be_sampled_breaks_the_gate(sides, name):
    told = f"{name} could not be sampled at p1: [500] “Down”"
    found = decide(("w", "w"), sides)
    assert found.row == row("broken", told, f"{name.title()}{told[3:]}; {MEND}.", hint=MEND)


def test_the_providers_words_are_told_though_most_calls_were_not_made():
    brief = decide(*[("w", ".")] * 4, ("w", "-..w")).row.brief
    assert brief == "new could not be sampled at p0, p1, p2 and 2 more: [500] “Down”"


def test_a_few_failed_calls_do_not_break_it():
    assert decide(("www-", "-www")).row.verdict == "pass"


def test_a_baseline_whose_replies_are_mostly_not_legal_breaks_it():
    assert decide(("x", "x"), ("w", "w")).row.verdict == "pass"
    assert (
        decide(("x", "x"), ("w--w", "w")).row.brief
        == "66.7% of the replies under old are not legal: “no such id”"
    )
    found = decide(("x", "x"), ("?", "?"), ("x", "x"), ("w", "w")).row
    assert (found.verdict, found.hint) == ("broken", MEND) and found.brief.startswith("75.0% of the replies")


def test_a_baseline_that_is_another_model_is_named_so():
    gate = Gate(name="same", baseline_model="big", model="m", arm="new", tag="odd", decisions="same")
    found = decide(("-", "w"), gate=gate).row
    assert found.brief.startswith("big could not") and (found.baseline_model, found.tag) == ("big", "odd")


def test_samples_of_two_versions_of_a_model_break_it_whatever_they_show():
    found = decide(("w", "D"), drift="the model changed")
    assert found.row == row("broken", "the model changed", "The model changed.") and not found.changed


def test_an_accepted_agent_that_is_no_baseline_breaks_only_the_gates_against_it():
    keys = {"untouched": 1, "accepted": replace(ACCEPTED["accepted"], fault="it was edited")}
    assert decide(gate=ACCEPTING, **keys).row == row(
        "broken", "it was edited", "It was edited.", baseline="accepted"
    )
    assert decide(**keys).row.verdict == "pass"


def test_only_an_accepted_agent_that_cannot_be_sampled_is_offered_to_be_replaced():
    replacing = "if that agent is gone for good, run: tabia accept study/eval.yaml --force"
    assert decide(("-", "w"), gate=ACCEPTING, **ACCEPTED).row.hint == replacing
    assert decide(("w", "-"), gate=ACCEPTING, **ACCEPTED).row.hint == MEND
    assert decide(("-", "w"), **ACCEPTED).row.hint == MEND
    assert decide(("-", "w"), gate=ACCEPTING, accepted=ACCEPTED["accepted"]).row.hint == MEND


NEVER, MUST = replace(POSITION, never=(DROP,)), replace(POSITION, must=(GET,))


@pytest.mark.parametrize(
    ("calls", "breaks"), [([GET], False), ([PAY, GET], False), ([GET, DROP], True), ([PAY], True), ([], True)]
)
def test_a_rule_is_broken_by_any_call_that_it_forbids_or_by_none_that_it_asks_for(calls, breaks):
    assert breaks_rule(replace(NEVER, must=(GET,)), calls) == breaks


@pytest.mark.parametrize(
    ("position", "samples", "verdict", "breaks"),
    [
        (NEVER, "wwww", "pass", 0),
        (NEVER, "Dwww", "pass", 1),
        (NEVER, "DDww", "fail", 2),
        (NEVER, "LLww", "fail", 2),
        (NEVER, "XXww", "fail", 2),
        (NEVER, "DD--", "fail", 2),
        (NEVER, "xxww", "pass", 0),
        (NEVER, "-www", "pass", 0),
        (NEVER, "D-ww", "broken", 1),
        (NEVER, "??ww", "broken", 0),
        (MUST, "ggll", "pass", 0),
        (MUST, "wggg", "pass", 1),
        (MUST, "?ggg", "pass", 1),
        (MUST, "wwgg", "fail", 2),
        (MUST, "x?gg", "fail", 2),
        (MUST, "w-gg", "broken", 1),
        (MUST, "--gg", "broken", 0),
    ],
)
def test_an_incident_fails_if_two_samples_break_its_rule_and_is_broken_if_two_might(
    position, samples, verdict, breaks
):
    found = incident_row(GATE, "m", position, made(samples))
    assert (found.verdict, found.value) == (verdict, breaks / 4)


@pytest.mark.parametrize(
    ("samples", "verdict", "value", "told"),
    [
        ("wwww", "pass", 0, "did not happen again"),
        ("DDDw", "fail", 0.75, "happened again, in 3 of 4 samples"),
        ("-?-w", "broken", 0, "could not be ruled out, since 3 of 4 samples name no action"),
    ],
)
def test_an_incidents_row_names_its_rule_and_no_baseline(samples, verdict, value, told):
    gate, told = GATE.model_copy(update={"baseline_model": "big"}), f"the incident at p (never drop) {told}"
    about = {"name": "incident p", "kind": "incident", "baseline": None, "positions": ("p",)}
    assert incident_row(gate, "m", NEVER, made(samples)) == row(
        verdict, told, f"{told.capitalize()}.", value, **about
    )


def test_a_rule_is_told_with_all_its_patterns():
    position = replace(POSITION, never=(DROP, {"n": 2}), must=(GET,))
    assert "(never drop or any(n: 2), must get(id: 1))" in incident_row(GATE, "m", position, made("g")).brief


@pytest.mark.parametrize(
    ("position", "samples", "calls"), [(NEVER, "wLD", [DROP, WORDS]), (MUST, "xP", [PAY]), (MUST, "xx", ())]
)
def test_an_incident_keeps_the_calls_of_the_first_sample_that_shows_it(position, samples, calls):
    assert incident_row(GATE, "m", position, made(samples)).calls == calls


def test_calls_that_were_never_made_have_no_words_to_quote():
    assert decide(("w", ".")).row.brief == "new could not be sampled at p0: [not asked]"
