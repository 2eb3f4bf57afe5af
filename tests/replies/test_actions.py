import pytest
from pydantic import ValidationError

from tabia.actions import Option, call_action, call_arguments, matches, same, without_nulls

BLOCK = {"type": "block", "with": {"id": 5, "name": "Ox"}, "pairs": [[1, 2]]}


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ({"type": "block"}, True),
        ({"with": {"id": "5"}}, True),
        ({"pairs": [[1, 2.0]]}, True),
        ({"with": {"id": 6}}, False),
        ({"with": "Ox"}, False),
        ({"type": {"id": 5}}, False),
        ({"pairs": []}, False),
        ({"other": None}, False),
    ],
)
def test_a_pattern_matches_an_action_that_has_its_values_at_any_depth(pattern, found):
    assert matches(BLOCK, [pattern]) is found


@pytest.mark.parametrize(
    ("a", "b", "found"),
    [
        (5, "5", True),
        (0.1, "0.10", True),
        ({"a": [1, "2"]}, {"a": ["1", 2.0]}, True),
        (5, "6", False),
        (True, 1, False),
        ([1, 2], [1, 3], False),
        ([1], [1, 1], False),
        (["a"], "a", False),
        ({"a": 1}, ["a"], False),
    ],
)
def test_values_are_the_same_if_they_say_the_same(a, b, found):
    assert (same(a, b), same(b, a)) == (found, found)


def test_an_action_needs_a_type():
    with pytest.raises(ValidationError) as caught:
        Option(action={"type": 1})
    assert caught.value.errors()[0]["msg"].endswith(
        ", an action needs a 'type' that is text, such as {type: fold}"
    )


def test_an_argument_called_type_keeps_its_name_in_a_call_and_not_in_the_action():
    action = call_action("refund", {"type": "full", "usd": 5})
    assert action == {"type": "refund", "type_": "full", "usd": 5}
    assert call_arguments(action) == {"type": "full", "usd": 5}


def test_null_fields_are_left_out_at_any_depth_but_not_null_items():
    assert without_nulls({"a": None, "b": [None, {"c": None, "d": 0}], "e": "x"}) == {
        "b": [None, {"d": 0}],
        "e": "x",
    }
