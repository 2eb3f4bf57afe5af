import json

import pytest
from support.studies import arm, position, says

from tabia.checks.reach import reach
from tabia.errors import TabiaError
from tabia.files.positions import PositionEntry, resolve
from tabia.logs import read_logs
from tabia.models.protocol import Reply
from tabia.replies.reading import read

LINE = {"mode": "line", "prefix": "Final Answer:"}
# White may castle, promote, give check with Ra8 or Bxc6, and take on c6 with the b-pawn too.
FEN = "4k3/6P1/2p5/1P6/4B3/8/8/R3K2R w KQ - 0 1"


def chess(fen=FEN, **keys):
    return resolve(PositionEntry(id="p", label="any", state={"fen": fen}, **keys), "chess")


def reading(text, finish="stop", at=None, reply=LINE):
    return read(arm(reply=reply), at or chess(), Reply({"content": text}, finish), 0)


def named(*names):
    return position(options=[{"action": {"type": f"o{n}"}, "name": name} for n, name in enumerate(names)])


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("Final Answer: Ra8+", "Ra8+"),
        ("Final Answer: Ra8", "Ra8+"),
        ("Final Answer: a1a8", "Ra8+"),
        ("Final Answer: Ra2+", "Ra2"),
        ("Final Answer: g7g8n", "g8=N"),
        ("Final Answer: 0-0-0", "O-O-O"),
        ("Final Answer: bxc6", "bxc6"),
        ("Final Answer: Bxc6", "Bxc6+"),
        ("**Final Answer: O-O**", "O-O"),
        ("**Final Answer:** `O-O`.\r\n", "O-O"),
        ("### __final answer__: *O-O.*\n\nGood luck!", "O-O"),
        ("Final Answer: Ra2\nNo, that is slow.\nFinal Answer: Ra8", "Ra8+"),
        ("Final Answer: Ra2\nWait. Final Answer: Ra8", "Ra8+"),
        ("Final Answer: Ra8\nThat is my final answer: it gives check.", "Ra8+"),
        ("Final Answer: Ra8<think>\nFinal Answer: Ra2\n</think>", "Ra8+"),
    ],
)
def test_the_last_line_with_the_prefix_names_the_move(text, move):
    found = reading(text)
    assert (found.outcome, found.action, found.option.name) == ("legal", {"type": "move", "move": move}, move)


@pytest.mark.parametrize(
    ("text", "finish", "outcome"),
    [
        ("Final Answer: Qh5", "stop", "illegal"),
        ("Final Answer: ra8", "stop", "illegal"),
        ("Final Answer: g7g8", "stop", "illegal"),
        ("Final Answer: Ra8 or Ra2", "stop", "illegal"),
        ("Final Answer: Ra8\nFinal Answer: Qh5", "stop", "illegal"),
        ("Final Answer: Ra8\nNo, my Final Answer: Qh5", "stop", "illegal"),
        ("Ra8", "stop", "unreadable"),
        ("Semifinal Answer: Ra8", "stop", "unreadable"),
        ("Final Answer:\nRa8", "stop", "unreadable"),
        ("Final Answer: O-O", "length", "truncated"),
        ("Perhaps this.\nFinal Answer: O-O\nBut then", "length", "truncated"),
        ("Final Answer: O-O\nIt makes the king", "length", "legal"),
        ("<think>Hm.</think>So:\nFinal Answer: O-O\nIt makes", "length", "legal"),
    ],
)
def test_nothing_is_guessed(text, finish, outcome):
    assert reading(text, finish).outcome == outcome


def test_the_other_words_are_the_trace_and_measures_see_the_name_as_written():
    found = reading("It is check.\nSo, **Final Answer: a1a8**\nDone.")
    assert (found.trace, found.parsed) == ("It is check.\nSo,\nDone.", {"answer": "a1a8"})


@pytest.mark.parametrize(
    ("written", "name"),
    [("8/5*", "8/5*"), ("**8/5**", "8/5"), ("**8/5***", "8/5*"), ("-1.", "-1"), ("a b", "a\n b")],
)
def test_a_name_may_have_marks_of_its_own(written, name):
    options = named("8/5", "8/5*", "1", "-1", "a\n b")
    assert reading(f"MOVE {written}", at=options, reply=LINE | {"prefix": "move"}).option.name == name


def test_a_name_that_two_options_share_is_neither_and_no_gate_can_watch_it():
    twice = position(watch=[{"type": "o0"}], options=list(map(dict, named("Go", "Go", "Stay").options)))
    assert reading("Final Answer: Go", at=twice).outcome == "unreadable"
    assert reach(arm(reply=LINE), twice, "watched").never
    assert not reach(arm(reply={"mode": "number"}), twice, "watched").never


def test_an_alias_alone_brings_an_option_within_reach_of_a_line():
    def never(**fold):
        options = [{"action": {"type": "fold"}, **fold}, {"action": {"type": "call"}, "name": "Call"}]
        return reach(arm(reply=LINE), position(options=options), "watched").never

    assert (never(), never(aliases=["f"])) == (True, False)


def test_an_alias_stands_for_the_name_in_an_action_too():
    assert reading(says("move", move="a1a8"), reply={}).action == {"type": "move", "move": "Ra8+"}
    in_uci = {"move": {"parameters": {"properties": {"move": {"enum": ["a1a8"]}}}}}
    forced = arm(reply={"mode": "schema"}, contract=in_uci)
    found = [reach(forced, chess(watch={"move": move}), "watched").never for move in ("Ra8+", "Ra2")]
    assert found == [False, True]


def test_what_could_not_be_read_is_refused_before_any_call():
    with pytest.raises(ValueError, match="'Call' is a name or alias of 2 options"):
        position(
            options=[
                {"action": {"type": "a"}, "name": "Call"},
                {"action": {"type": "b"}, "aliases": ["Call"]},
            ]
        )
    with pytest.raises(ValueError, match="'prefix' is some text"):
        arm(reply=LINE | {"prefix": " "})
    with pytest.raises(TabiaError, match="line mode needs a position with options"):
        arm(reply=LINE).render(position(options=None))


def test_game_arenas_replies_are_read_as_its_own_harness_read_them(real_data):
    decisions = list(read_logs(real_data / "game-arena" / "chess.json", "game-arena"))
    found = [reading(one.reply, at=chess(one.state["observation"])).action for one in decisions]
    assert len(found) == 50 and json.dumps(found) == json.dumps([one.action for one in decisions])


LONG = "x" * 70


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Hm.", "the reply has no line with 'Final Answer:'"),
        ("Final Answer:", "nothing follows 'Final Answer:' on its line"),
        (f"Final Answer: {LONG}", f"several options are called '{LONG[:59]}…'"),
        (f"Final Answer: y{LONG}", f"'y{LONG[:58]}…' names no legal option"),
        ("Final Answer: **zz**.", "'zz' names no legal option"),
        ("Final Answer: *zz.*", "'zz' names no legal option"),
    ],
)
def test_a_line_that_names_no_one_option_says_why(text, reason):
    assert reading(text, at=named(LONG, LONG)).reason == reason


def test_a_name_of_no_option_is_kept_in_the_illegal_action():
    assert reading("Final Answer: Qh5").action == {"type": "no option", "named": "Qh5"}


def test_the_lines_around_the_answer_are_the_trace():
    assert reading("One\nTwo\nFinal Answer: Ra2\nThree\nFour").trace == "One\nTwo\nThree\nFour"


@pytest.mark.parametrize(
    ("text", "name"), [("* Final Answer: 8/5*", "8/5*"), ("So Final Answer: bar 20.", "bar 20")]
)
def test_a_bullet_and_a_full_stop_are_no_part_of_a_name(text, name):
    assert reading(text, at=named("8/5", "8/5*", "bar 20")).option.name == name
