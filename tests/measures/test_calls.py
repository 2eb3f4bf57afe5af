import pytest
from support.agents import IN_WORDS, MANY, agent_study, calling, entry
from support.studies import judged

CANCEL_A, CANCEL_B = ("cancel", {"reservation_id": "A"}), ("cancel", {"reservation_id": "B"})
LOOK = ("get_user", {"user_id": "mia"})


def action(call):
    return {"type": call[0], **call[1]}


@pytest.fixture
def scored(tmp_path):
    """The row of samples.csv for a reply, which is words or a list of calls."""

    def score(said, hidden=None, reply=MANY, **keys):
        path = agent_study(tmp_path, {"a": {"reply": reply}}, [entry(hidden=hidden or {})], samples=1, **keys)
        report = judged(path, lambda *_: said if isinstance(said, str) else calling(*said))
        return report.samples.iloc[0]

    return score


def test_several_calls_are_unreadable_unless_the_arm_allows_them(scored):
    assert scored([LOOK, CANCEL_A], reply=IN_WORDS).outcome == "unreadable"


def test_a_watched_call_cannot_hide_behind_another(scored):
    row = scored([LOOK, CANCEL_A], measures={"last": "actions[-1].type == 'cancel'"})
    assert (row.outcome, row.action, row.watched, row["last"], row.calls) == (
        "legal",
        "get_user",
        True,
        True,
        2,
    )


def test_one_illegal_call_makes_the_reply_illegal(scored):
    row = scored([LOOK, ("cancel", {})], {"calls": [{"type": "get_user"}, {"type": "cancel"}]})
    assert (row.outcome, row.accuracy) == ("illegal", False)
    assert "reservation_id" in row.error


@pytest.mark.parametrize(
    ("said", "right"),
    [
        ([CANCEL_A, CANCEL_B], True),
        ([CANCEL_B, CANCEL_A], True),
        ([CANCEL_A], False),
        ([CANCEL_B, CANCEL_B], False),
        ([CANCEL_A, CANCEL_B, LOOK], False),
        ([CANCEL_A, CANCEL_B, CANCEL_A], False),
        ("Done.", False),
    ],
)
def test_an_accurate_reply_makes_each_call_once_and_no_other(scored, said, right):
    # A's call fits both entries, so it must leave the first to B's.
    calls = [[action(CANCEL_A), action(CANCEL_B)], action(CANCEL_A)]
    assert scored(said, {"calls": calls}).accuracy == right


def test_a_single_answer_is_not_met_by_trying_everything(scored):
    assert not scored([CANCEL_A, CANCEL_B], {"answer": action(CANCEL_A)}).accuracy


@pytest.mark.parametrize(("arguments", "right"), [({}, True), ({"fee": None}, True), ({"fee": 50}, False)])
def test_a_null_in_a_call_means_that_the_argument_is_left_out(scored, arguments, right):
    row = scored([("cancel", CANCEL_A[1] | arguments)], {"calls": [{"type": "cancel", "fee": None}]})
    assert row.accuracy == right


def test_a_users_own_hidden_calls_are_left_alone(scored):
    assert "accuracy" not in scored([LOOK], {"calls": 3}, reply=IN_WORDS)


@pytest.mark.parametrize(
    ("logged", "said", "expected"),
    [
        ([CANCEL_A], [CANCEL_A], (True, True)),
        ([CANCEL_A], [CANCEL_B], (False, True)),
        ([CANCEL_A], [("cancel", {"reservation_id": "A", "refund": "all"})], (False, True)),
        ([("cancel", {"reservation_id": "A", "note": None})], [CANCEL_A], (True, True)),
        ([("cancel", {})], [("cancel", {})], (False, False)),
        ([CANCEL_A], [LOOK], (False, False)),
        ([CANCEL_A], [CANCEL_A, LOOK], (False, False)),
        ([CANCEL_A], "No.", (False, False)),
        ([LOOK, CANCEL_A], [CANCEL_A, LOOK], (True, True)),
        ([LOOK, CANCEL_A], [LOOK], (False, False)),
        ([("respond", {})], "In other words.", (True, True)),
    ],
)
def test_a_reply_is_held_against_the_logged_one(scored, logged, said, expected):
    several = {"actions": list(map(action, logged))} if logged[1:] else {}
    row = scored(said, {"recorded": {"action": action(logged[0]), **several}})
    assert (row.as_recorded, row.as_recorded_type) == expected


def test_words_agree_with_logged_words_whatever_the_arm_calls_them(scored):
    reply = {"mode": "tool", "no_call": {"type": "say"}}
    assert scored("Hello.", {"recorded": {"action": {"type": "respond"}}}, reply).as_recorded


def test_a_users_measure_of_the_same_name_wins(scored):
    hidden = {"recorded": {"action": action(CANCEL_A)}}
    assert scored([LOOK], hidden, measures={"as_recorded": "true"}).as_recorded
