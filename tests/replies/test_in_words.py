"""An action in a sentence. Whatever may be a customer's own is quoted, so that a summary can leave it out."""

import pytest

from tabia.actions import in_words, texts_in


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({}, ""),
        ({"to": "card", "why": "late"}, "(to: card, why: “late”)"),
        ({"to": ""}, "(to: “”)"),
        ({"to": ["card", "home", True, None]}, "(to: [card, “home”, true, null])"),
        ({"to": {"card": "card", "Jo": 2}}, "(to: {card: card, “Jo”: 2})"),
        ({"usd": -12345678.25, "ring": 123456789}, "(usd: -12345678.25, ring: “123456789”)"),
        ({"my name": 1, "user_2026": 2, "type_": 3}, "(my name: 1, “user_2026”: 2, type: 3)"),
        ({"why": "x" * 81, "y" * 65: 1}, f"(why: “{'x' * 79}…”, “{'y' * 59}…”: 1)"),
    ],
)
def test_only_names_numbers_and_listed_values_stand_unquoted(arguments, told):
    assert in_words({"type": "pay", **arguments}, {"card", "my name", ""}) == f"pay{told}"


def test_a_tool_that_a_model_made_up_is_quoted():
    assert [in_words({"type": "ask Jo"}, known) for known in ((), ["ask Jo"])] == ["“ask Jo”", "ask Jo"]


def test_the_texts_of_a_value_are_its_keys_and_words_at_any_depth():
    assert sorted(texts_in({"a": [{"b": "c"}, "d", 1], "e": None})) == list("abcde")
