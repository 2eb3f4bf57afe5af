"""What the commands make of two arms whose tools differ."""

import json
import subprocess

import pytest
from support.agents import IN_WORDS, MANY, TOOLS, agent_study, answer, entry, tool
from support.provider import Provider
from support.studies import write
from support.wire import Say

from tabia import TabiaError, load_eval, plan_eval, run_eval
from tabia.explain.ablate import design

RENAMED = {"cancel": "cancel_booking", "cancel.reservation_id": "booking_id"}
NEW_TOOLS = [TOOLS[0], tool("cancel_booking", "booking_id"), TOOLS[2]]
CHANGE = {"baseline": "a", "arm": "b", "max": 0.5}
RECORDED = {"recorded": {"action": {"type": "cancel", "reservation_id": "A"}}}


@pytest.fixture
def two(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(b, a=None, position=None, **keys):
        return agent_study(tmp_path, {"a": a or {"tools": TOOLS}, "b": b}, [entry(**position or {})], **keys)

    return make


def warnings(path):
    return "\n".join(plan_eval(path).warnings)


def test_the_report_says_how_the_tools_differ(two):
    user = tool("get_user", "user_id", "fields")
    user["function"]["parameters"]["properties"]["user_id"] = {"type": "integer"}
    user["function"]["description"] = "Finds a user."
    tools = [user, NEW_TOOLS[1], tool("refund", "amount"), tool("transfer")]
    assert (
        "The tools of b differ from those of a. Added: refund and transfer. Removed: think. "
        "Renamed: cancel → cancel_booking. Arguments added: get_user.fields. "
        "Arguments renamed: cancel.reservation_id → booking_id. Arguments changed: get_user.user_id. "
        "Described otherwise: get_user."
    ) in warnings(two({"tools": tools, "renamed": RENAMED})).split("\n")


def test_the_same_tools_get_no_mention_wherever_they_come_from(two):
    assert "tools" not in warnings(two({}))


def test_a_missing_renamed_is_suggested_by_show_and_by_the_refusal(two, tabia):
    path = two({"tools": NEW_TOOLS}, gates=[CHANGE])
    suggestion = (
        "renamed:\n  cancel: cancel_booking  # unsure\n  cancel.reservation_id: booking_id  # unsure\n"
    )
    assert suggestion in tabia("show", path, "--diff", "a", "b").out
    refused = tabia("run", path)
    assert refused.code == 2 and "'renamed'" in refused.err


@pytest.mark.parametrize(
    ("b", "keys", "why"),
    [
        ({"tools": NEW_TOOLS, "renamed": {"cancl": "cancel_booking"}}, {}, "no action 'cancel'"),
        ({"lookups": {"fixed": {"cancel": "Done."}}}, {}, "cancel is one of its lookups"),
        ({"lookups": {"tools": ["get_user"]}}, {}, "get_user is a lookup under b and a decision under a"),
        (
            {},
            {"a": {"lookups": {"tools": ["get_user"]}}},
            "get_user is a lookup under a and a decision under b",
        ),
        (
            {"renamed": RENAMED},
            {"position": {"watch": {"type": "cancel_booking"}}},
            "cancel_booking has the arm's new name",
        ),
        (
            {"tools": NEW_TOOLS},
            {"measures": {"own": "action.type == 'cancel'"}, "gates": [CHANGE | {"measure": "own"}]},
            "its measure asks about cancel, which a has and b does not",
        ),
        (
            {"tools": NEW_TOOLS},
            {
                "a": {"tools": NEW_TOOLS},
                "position": {"hidden": RECORDED},
                "gates": [{"baseline": "a", "arm": "b", "measure": "as_recorded", "min": -0.5}],
            },
            "the logged replies do not fit a",
        ),
    ],
)
def test_a_gate_that_a_schema_change_would_blind_is_refused(two, tabia, b, keys, why):
    path = two(b, **{"gates": [CHANGE]} | keys)
    with pytest.raises(TabiaError, match=why):
        plan_eval(path)
    assert "cannot-fail" in tabia("lint", path, "--json").out


def test_lookups_may_differ_on_purpose(two, tabia):
    path = two({"lookups": {"fixed": {"think": ""}}, "waive": {"different-lookups": "New."}}, gates=[CHANGE])
    assert plan_eval(path).gates and "cannot-fail" not in tabia("lint", path, "--json").out


LOGGED = {"messages": [{"role": "system", "content": "Old."}, {"role": "user", "content": "Hi."}]}


@pytest.mark.parametrize(
    ("b", "keys", "warning"),
    [
        ({"reply": {}}, {}, "The positions' tools are not sent under b"),
        ({"renamed": {"cancl": "stop"}}, {}, "'renamed' has cancl, but no position"),
        ({"lookups": {"fixed": {"thnk": ""}}}, {}, "'lookups' has thnk, but no position"),
        ({"lookups": {"tools": ["get_user"]}}, {}, "No position has 'results' for the lookups of b"),
        (
            {"reply": MANY},
            {"measures": {"own": "action.type == 'cancel'"}},
            "own would miss all but the first",
        ),
        ({"tools": NEW_TOOLS}, {"position": {"hidden": RECORDED}}, "The logged reply does not fit b at p"),
        ({}, {"position": {"hidden": {"calls": [{"type": "cancel"}] * 2}}}, "lacks 'calls: many'"),
    ],
)
def test_a_setting_that_does_not_do_its_job_is_named(two, b, keys, warning):
    assert warning in warnings(two(b, **keys))


@pytest.mark.parametrize("hidden", [{"calls": {"type": "cancel"}}, {"calls": []}, {"calls": ["cancel"]}])
def test_calls_of_the_wrong_shape_are_an_error_where_an_arm_may_make_several(two, hidden):
    with pytest.raises(TabiaError, match=r"eval.yaml:\d+: hidden.calls of position 'p' must be a list"):
        load_eval(two({"reply": MANY}, position={"hidden": hidden}))


def test_ablate_takes_a_tool_and_its_new_names_as_one_piece(two):
    path = two({"tools": NEW_TOOLS, "renamed": RENAMED, "system": "Be careful."})
    planned, pieces = design(load_eval(path), "a", "b")
    assert sorted(len(name.split(" & ")) for name in pieces.names) == [1, 4]
    sent = [arm.render(planned.suite.positions[0]) for arm in planned.arms]
    assert sorted(
        (request.tools == NEW_TOOLS, request.tools == TOOLS, len(request.messages)) for request in sent
    ) == [
        (False, True, 1),
        (False, True, 2),
        (True, False, 1),
        (True, False, 2),
    ]


def test_a_baseline_in_git_has_its_own_prompt_tools_and_names(tmp_path, monkeypatch):
    def git(*arguments):
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@t", *arguments], check=True)

    def script(call):
        [function] = [one["function"] for one in call.body["tools"] if "cancel" in one["function"]["name"]]
        if "Never cancel" in call.prompt:
            return Say("No.")
        return answer((function["name"], dict.fromkeys(function["parameters"]["properties"], "A")))

    def release(policy, tools, renamed):
        write(tmp_path / "system.md", policy)
        write(tmp_path / "tools.json", json.dumps(tools))
        keys = {"system": {"file": "system.md"}, "logged_system": "replace", "tools": "tools.json"}
        write(tmp_path / "agent.yaml", keys | {"renamed": renamed, "reply": IN_WORDS})

    monkeypatch.chdir(tmp_path)
    logged = [{"role": "system", "content": "Never cancel."}, {"role": "user", "content": "Cancel A."}]
    with Provider(script) as provider:
        path = agent_study(tmp_path, {}, [entry(messages=logged)], models=[provider.model()], samples=16)
        arms = "[{name: a, file: agent.yaml, git: HEAD}, {name: b, file: agent.yaml}]"
        path.write_text(path.read_text().replace("arms: []", f"arms: {arms}\ngates: [{json.dumps(CHANGE)}]"))
        release("Never cancel.", [tool("cancel_trip", "trip_id")], {"cancel": "cancel_trip"})
        git("init", "-q")
        git("add", ".")
        git("commit", "-qm", "Release")
        release("Never cancel.", NEW_TOOLS[1:2], RENAMED)
        assert run_eval(path).verdict == "pass"
        assert {call.body["tools"][0]["function"]["name"] for call in provider.calls} == {
            "cancel_trip",
            "cancel_booking",
        }
        release("Be kind.", NEW_TOOLS[1:2], RENAMED)
        report = run_eval(path)
    assert report.verdict == "fail" and any("cancel_trip → cancel_booking" in one for one in report.warnings)


def test_a_mapping_of_an_unchanged_tool_is_refused_wherever_that_tool_is_offered(tmp_path):
    arms = {"a": {}, "b": {"renamed": {"cancel.reservation_id": {"values": {"A": "B", "B": "A"}}}}}
    gates = [{"baseline": "a", "arm": "b", "decisions": "same"}]
    path = agent_study(tmp_path, arms, [entry("p", tools=TOOLS[:1]), entry("q")], gates=gates)
    with pytest.raises(TabiaError, match=r"cannot fail.*a has that very tool"):
        run_eval(path, out=tmp_path / "out")
