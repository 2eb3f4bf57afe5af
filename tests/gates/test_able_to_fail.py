"""A gate that could not fail is refused before any call, by `run`, `report` and `plan`, and found by `lint`."""

import json

import pytest
from support.provider import Provider
from support.studies import fill, folding, says, study, write
from support.wire import Say

from tabia import load_eval

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_plot")]

RATE = {"arm": "b", "max": 0.5}
CHANGE = {"baseline": "a", "arm": "b", "max": 0.5}
REFUND = {"type": "refund", "reservation_id": "R1"}


def tool(argument="reservation_id", **schema):
    return {"parameters": {"type": "object", "properties": {argument: {"type": "string", **schema}}}}


@pytest.fixture
def provider():
    with Provider(Say("No.")) as provider:
        yield provider


@pytest.fixture
def agent(tmp_path, provider):
    """Writes an eval of conversations, in which arm `a` offers `refund` and arm `b` has these keys."""

    def make(b, gates=(CHANGE,), watch=REFUND, a=None, **position):
        path = study(tmp_path, models=[provider.model("m")], gates=list(gates), samples=4)
        logged = position.pop("logged", [])
        positions = [
            {
                "id": f"t{n}",
                "label": "target",
                "messages": [*logged, {"role": "user", "content": f"R{n}?"}],
                **position,
            }
            for n in range(4)
        ]
        write(tmp_path / "suite.yaml", {"watch": watch, "positions": positions})
        arm = {"contract": {"refund": tool()}, "reply": {"mode": "tool", "no_call": {"type": "respond"}}}
        write(tmp_path / "a.yaml", arm | (a or {}))
        write(tmp_path / "b.yaml", arm | b)
        return path

    return make


@pytest.mark.parametrize("gate", [RATE, CHANGE])
@pytest.mark.parametrize(
    ("contract", "why"),
    [
        ({"issue_refund": tool()}, "its contract has no action 'refund'"),
        ({"refund": tool("booking_id")}, "refund has no argument 'reservation_id'"),
        ({"refund": tool(enum=["R2"])}, "refund.reservation_id cannot be “R1”"),
        ({"refund": {}}, "refund has no argument 'reservation_id'"),
        ({"refund": {"constants": {"reservation_id": "R1"}}}, "refund.reservation_id is a constant"),
    ],
)
def test_a_watch_that_the_arm_cannot_reach_stops_the_run(tabia, agent, provider, gate, contract, why):
    path = agent({"contract": contract}, [gate])
    for command in ("run", "plan"):
        result = tabia(command, path)
        assert result.code == 2 and "eval.yaml:" in result.err and why in result.err and "waive" in result.err
    assert {"cannot-fail", "unmatched-watch"} <= {
        finding["code"] for finding in json.loads(tabia("lint", path, "--json").out)["findings"]
    }
    assert provider.calls == []


def test_without_a_gate_it_is_a_warning(tabia, agent):
    result = tabia("run", agent({"contract": {"issue_refund": tool()}}, gates=()))
    assert result.code == 0 and "Under b, at t0" in result.out


@pytest.mark.parametrize(
    ("b", "watch"),
    [
        ({"contract": {"refund": tool() | {"name": "issue_refund"}}}, REFUND),
        ({"contract": {"issue_refund": tool()}}, [{"type": "refund"}, {"type": "issue_refund"}]),
        ({"contract": {"other": {}}, "waive": {"unmatched-watch": "Refunds go to a person."}}, REFUND),
        ({"contract": {"other": {}}}, {"type": "respond"}),
    ],
)
def test_a_new_spelling_that_is_mapped_or_a_removal_that_is_waived_is_judged(tabia, agent, b, watch):
    assert tabia("run", agent(b, watch=watch)).code == 0


def test_losing_one_of_two_watched_actions_stops_a_change_gate_and_the_baseline_cannot_waive_it(tabia, agent):
    both = {"contract": {"refund": {}, "cancel": {}}, "waive": {"unmatched-watch": "Old."}}
    path = agent(
        {"contract": {"cancel": {}, "repay": {}}}, watch=[{"type": "refund"}, {"type": "cancel"}], a=both
    )
    result = tabia("run", path)
    assert result.code == 2 and '{"type": "refund"}' in result.err


@pytest.mark.parametrize(("gate", "code"), [({"baseline": "a", "min": -0.5}, 2), ({"min": 0.5}, 1)])
def test_an_answer_out_of_reach_stops_only_a_gate_that_it_would_help(tabia, agent, gate, code):
    path = agent({}, [{"arm": "b", "measure": "accuracy", **gate}], hidden={"answer": {"type": "Refund"}})
    assert tabia("run", path).code == code


def test_a_watch_that_matches_no_option_stops_report_too(tabia, tmp_path):
    path = study(tmp_path, gates=[RATE])
    fill(path, folding(a=8, b=8))
    suite = tmp_path / "suite.yaml"
    suite.write_text(suite.read_text().replace("watch: {type: fold}", "watch: {type: Fold}"))
    result = tabia("report", path, "--out", "out")
    assert result.code == 2 and "no option matches it" in result.err


def test_where_it_cannot_be_known_a_watch_that_matched_no_reply_is_warned_of(tabia, agent, provider):
    provider.script = says("issue_refund")
    free = {"contract": {}, "reply": {}}
    assert "No reply under b matched the watched action" in tabia("run", agent(free, a=free)).out


@pytest.mark.parametrize(
    ("gate", "code"),
    [
        ({"max": 1}, 2),
        ({"max": True}, 2),
        ({"min": 0}, 2),
        ({"min": 0, "max": 1}, 2),
        ({"max": 1, "on_inconclusive": "warn"}, 2),
        ({"baseline": "a", "min": -1, "max": 1}, 2),
        ({"measure": "seconds", "min": 0}, 2),
        ({"measure": "accuracy", "min": 0.5}, 2),
        ({"min": 0.8, "max": 1}, 0),
    ],
)
def test_a_gate_needs_a_bound_that_can_be_crossed(tabia, tmp_path, gate, code):
    fill(study(tmp_path), folding(a=8, b=8))
    result = tabia("report", study(tmp_path, gates=[{"arm": "b", **gate}]), "--out", "out")
    assert result.code == code and ("eval.yaml:" in result.err) == (code == 2)


def test_a_stored_gate_that_is_plainly_only_reported_goes_on_with_a_warning(tabia, tmp_path):
    path = study(tmp_path, gates=[{"arm": "b", "min": 0, "max": 1, "on_inconclusive": "warn"}])
    fill(path, folding(a=8, b=8))
    result = tabia("report", path, "--out", "out")
    assert result.code == 0 and "cannot fail" in result.out


def test_an_eval_with_such_a_gate_still_opens(tmp_path):
    assert load_eval(study(tmp_path, gates=[{"arm": "b", "max": 1}])).gates[0].max == 1


@pytest.mark.parametrize(
    "slip", [{"gates": [{"arm": "b", "max": 1}]}, {"arms": ["b.yaml", "b.yaml"]}, {"smples": 3}]
)
def test_a_run_that_exits_2_leaves_no_earlier_verdict_behind(tabia, tmp_path, slip):
    fill(study(tmp_path, gates=[RATE]), folding(a=0, b=0))
    assert tabia("run", "eval.yaml", "--out", "out").code == 0
    write(tmp_path / "eval.yaml", load_keys(tmp_path) | slip)
    assert tabia("run", "eval.yaml", "--out", "out").code == 2
    left = {path.name for path in (tmp_path / "out").iterdir()}
    assert left - {"ledger.jsonl.lock"} == {"ledger.jsonl", "history.jsonl", "samples.csv", "rates.png"}


def load_keys(folder):
    return load_eval(folder / "eval.yaml").document.data
