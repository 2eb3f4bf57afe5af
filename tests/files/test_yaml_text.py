import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabia.errors import TabiaError
from tabia.files.documents import Document, read_document
from tabia.files.yaml_text import dump_yaml, parse_yaml


def refusal(text):
    with pytest.raises(TabiaError) as caught:
        _ = Document("f.yaml", text if isinstance(text, bytes) else text.encode()).data
    return str(caught.value)


def test_only_jsons_values_are_read_as_more_than_text():
    text = b"[true, false, null, 5, -2.5, 1e-3, 4:5, no, on, 'True', 2026-01-02, 007, 0x1f, .inf, 1e999, '5', !!str 6]"
    words = ["4:5", "no", "on", "True", "2026-01-02", "007", "0x1f", ".inf", "1e999", "5", "6"]
    assert parse_yaml(text) == [True, False, None, 5, -2.5, 0.001, *words]


def test_keys_are_always_text():
    assert parse_yaml(b"{1: a, true: b, null: c}") == {"1": "a", "true": "b", "null": "c"}


def test_a_merged_key_gives_way_to_the_mappings_own():
    assert parse_yaml(b"a: &a {x: 1, y: 2}\nb: {x: 3, <<: *a}\nc: {<<: *a, y: 4}") == {
        "a": {"x": 1, "y": 2},
        "b": {"x": 3, "y": 2},
        "c": {"x": 1, "y": 4},
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_crlf_change_nothing(encoding):
    assert parse_yaml("a: |\r\n  é\r\n  b\r\n".encode(encoding)) == {"a": "é\nb\n"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "f.yaml:3: repeated key 'a'; it is also on line 1"),
        ("a:\n\tb: 1", "indent with spaces, not tabs"),
        ("a:\xa01\nb: 2", "replace the no-break space"),
        ("```yaml\na: 1\n```", "remove the Markdown fence"),
        ("a: 1\nb: False", "f.yaml:2: write False as false, or put it in quotes"),
        ("user: {{ state }}", "f.yaml:1: a key must be text; put a template that starts with '{{' in quotes"),
        ("a: 1\n---\nb: 2", "f.yaml:2: a second document"),
        ("a: !!python/name:os.system", "YAML tags are not read"),
        ("a: &a [*a]", "*a names no finished anchor"),
        ("a: 1\nb: é".encode("latin-1"), "f.yaml:2: "),
        ("[" * 101 + "]" * 101, "nested deeper than the limit of 100"),
        ("[" * 1_000_000, "nested deeper than the limit of 100"),
        ("a: &a " + "[" * 60 + "]" * 60 + "\nb: " + "[" * 60 + "*a" + "]" * 60, "f.yaml:2: nested deeper"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_yaml_is_refused_with_its_line_and_cause(text, message):
    assert message in refusal(text)


def test_a_hundred_levels_are_allowed():
    assert parse_yaml(b"[" * 100 + b"]" * 100)


def test_aliases_may_not_expand_to_over_ten_million_values():
    lines = ["a0: &a0 [0]", *(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 30))]
    assert refusal("\n".join(lines)) == "f.yaml:8: its aliases expand to over the limit of 10 million values"


def test_a_file_over_50_mb_is_refused(tmp_path):
    with (tmp_path / "big.yaml").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(TabiaError, match="larger than the limit of 50 MB"):
        _ = read_document(tmp_path / "big.yaml").data


texts = st.text() | st.sampled_from(
    ["no", "True", "1e3", "-0", "1.", "null", "~", "4:5", " a\n b \n", "\r\n", "a\x85b", "*a"]
)
scalars = texts | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.booleans() | st.none()


@given(st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=8))
def test_what_is_written_reads_back_the_same(value):
    assert parse_yaml(dump_yaml({"value": value}).encode()) == {"value": value}
