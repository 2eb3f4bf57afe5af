import json

import pytest
from support.agents import MANY, TOOLS, agent, agent_position, calling, tool
from support.studies import position, says, write

from tabia.errors import TabiaError
from tabia.files.arms import load_arm
from tabia.models.protocol import Reply
from tabia.replies.reading import read

RENAMED = {"cancel": "cancel_booking", "cancel.reservation_id": "booking_id"}
CANCELLED = {"type": "cancel", "reservation_id": "A"}


def history(*call):
    result = {
        "role": "tool",
        "tool_call_id": "call_0",
        "name": call[0],
        "content": "cancel: reservation_id A",
    }
    return [{"role": "user", "content": "Use cancel."}, calling(call), result]


def reading(arm, *calls, **keys):
    return read(arm, agent_position(**keys), Reply(calling(*calls)), 0)


def test_earlier_calls_and_the_positions_tools_are_sent_in_the_arms_names():
    request = agent(renamed=RENAMED).render(
        agent_position(messages=history("cancel", {"reservation_id": "A"}))
    )
    assert request.messages == history("cancel_booking", {"booking_id": "A"})
    assert request.tools == [TOOLS[0], tool("cancel_booking", "booking_id"), TOOLS[2]]


@pytest.mark.parametrize("written", ['{"reservation_id": "A", ', '{ "other":  1.50 }'])
def test_arguments_that_need_no_new_name_are_sent_as_they_were_logged(written):
    message = {"role": "assistant", "function_call": {"name": "cancel", "arguments": written}}
    [sent] = agent(renamed=RENAMED).render(agent_position(messages=[message])).messages
    assert sent["function_call"] == {"name": "cancel_booking", "arguments": written}


def test_a_reply_comes_back_in_the_positions_names():
    found = reading(agent(renamed=RENAMED), ("cancel_booking", {"booking_id": "A"}))
    assert (found.outcome, found.action) == ("legal", CANCELLED)


@pytest.mark.parametrize("name", ["cancel", "cancel_booking"])
def test_an_old_name_is_illegal_even_where_the_schema_would_let_it_through(name):
    tools = [tool("cancel", "reservation_id", required=False)]
    found = reading(agent(renamed=RENAMED), (name, {"reservation_id": "A"}), tools=tools)
    assert (found.outcome, found.action) == ("illegal", CANCELLED)


def test_two_names_may_swap():
    tools = [tool("move", "to", "from"), tool("stay", "to")]
    arm = agent(renamed={"move": "stay", "stay": "move", "move.to": "from", "move.from": "to"}, reply=MANY)
    request = arm.render(agent_position(tools=tools, messages=history("move", {"to": "a", "from": "b"})))
    assert request.messages == history("stay", {"from": "a", "to": "b"})
    found = reading(arm, ("stay", {"from": "a", "to": "b"}), ("move", {"to": "c"}), tools=tools)
    assert found.actions == ({"type": "move", "to": "a", "from": "b"}, {"type": "stay", "to": "c"})


def test_fields_inside_lists_an_argument_called_type_and_dotted_tools_can_be_renamed():
    legs = {"type": "array", "items": {"type": "object", "properties": {"no": {}}, "required": ["no"]}}
    tools = [{"name": "air.book", "parameters": {"type": "object", "properties": {"type": {}, "legs": legs}}}]
    arm = agent(renamed={r"air\.book": "book", r"air\.book.type": "kind", r"air\.book.legs.no": "flight"})
    found = reading(arm, ("book", {"kind": "return", "legs": [{"flight": 1}, {"flight": 2}]}), tools=tools)
    assert found.outcome == "legal"
    assert found.action == {"type": "air.book", "type_": "return", "legs": [{"no": 1}, {"no": 2}]}


def test_options_are_shown_in_the_arms_names_and_chosen_in_the_positions():
    arm = agent(renamed={"fold": "give_up"}, reply={}, user="{{ options[0].action.type }}")
    folding = position()
    assert arm.render(folding).text == "give_up"
    assert read(arm, folding, Reply({"content": says("give_up")}), 0).option is folding.options[0]
    assert read(arm, folding, Reply({"content": says("fold")}), 0).outcome == "illegal"


def test_the_users_code_works_in_the_arms_names():
    arm = agent(renamed=RENAMED).with_functions(
        render=lambda view: {"messages": view["messages"], "tools": view["tools"]},
        reply=lambda asked: {"action": {"type": "cancel_booking", "booking_id": "A"}},
    )
    request = arm.render(agent_position(messages=history("cancel", {"reservation_id": "A"})))
    assert request.messages == history("cancel_booking", {"booking_id": "A"})
    assert request.tools[1] == tool("cancel_booking", "booking_id")
    assert reading(arm).action == CANCELLED


@pytest.mark.parametrize(
    "keys", [{"messages": history("cancel_booking", {})}, {"tools": [*TOOLS, tool("cancel_booking")]}]
)
def test_a_new_name_that_a_position_already_uses_is_an_error(keys):
    with pytest.raises(TabiaError, match=r"cancel_booking and cancel would be spelt alike.*'p'"):
        agent(renamed=RENAMED).render(agent_position(**keys))


@pytest.mark.parametrize(
    ("renamed", "cause"),
    [
        ({"cancel": "cancel_bookng"}, "no tool 'cancel_bookng'; did you mean 'cancel_booking'"),
        ({"cancel_booking": "cancel"}, "no tool 'cancel'"),
        (RENAMED | {"cancel.reservation_id": "id"}, "cancel_booking has no argument 'id'"),
        ({"cancel_booking.booking": "booking_id", "a.b": "think"}, r"no tool 'a'.*is written \\\."),
        ({"cancel": "think", "stop": "think"}, "cancel and stop would be spelt alike"),
        ({"think": "cancel_booking"}, "think and cancel_booking would be read alike"),
        ({"cancel.": "x"}, "write 'tool: new_name'"),
    ],
)
def test_names_that_do_not_fit_the_arms_tools_are_an_error_at_their_place(tmp_path, renamed, cause):
    write(tmp_path / "tools.json", json.dumps([tool("cancel_booking", "booking_id"), tool("think")]))
    with pytest.raises(TabiaError, match=f"a.yaml:3: renamed: .*{cause}"):
        load_arm(write(tmp_path / "a.yaml", {"tools": "tools.json", "renamed": renamed}))


def test_arms_that_rename_or_look_up_otherwise_do_not_read_alike():
    arms = agent(), agent(renamed=RENAMED), agent(lookups={"tools": ["get_user"]})
    assert len({arm.reader for arm in arms}) == 3
