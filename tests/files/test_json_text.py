import json

import pytest
import yaml
from support.studies import write

from tabia.errors import TabiaError
from tabia.files.arms import load_arm
from tabia.files.documents import Document
from tabia.files.positions import load_suite


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_tools_with_an_emoji_as_json_dump_writes_it_are_loaded(tmp_path, encoding):
    tools = [{"name": "cheer", "description": "Says 🎉", "parameters": {"type": "object", "properties": {}}}]
    (tmp_path / "tools.json").write_text(json.dumps(tools), encoding=encoding)
    arm = load_arm(
        write(tmp_path / "a.yaml", {"user": "Go", "tools": "tools.json", "reply": {"mode": "tool"}})
    )
    assert "Says 🎉" in repr(arm)


@pytest.mark.parametrize(
    "value",
    [
        {"<<": {"a": 1}},
        {"k" * 2000: 1},
        ["\x7f", "a\x85b", "a \u2028 b"],
        [10**120],
        {'"a":': '\\"[{', "a": {"a": 1}},
    ],
)
@pytest.mark.parametrize("escaped", [True, False])
def test_json_is_not_read_by_the_rules_of_yaml(value, escaped):
    assert Document("a.JSON", json.dumps(value, ensure_ascii=escaped).encode()).data == value


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b'{"a": 1,\n "b": {"a": 2},\n "\\u0061"\n: 3}', "3: repeated key 'a'; it is also on line 1"),
        (b'{"enum":\n [1 2]}', "2: not valid JSON: Expecting ',' delimiter at column 5"),
        (b'{\n"default": None}', "2: not valid JSON: Expecting value at column 12, which has 'None}'"),
        (b"```json\n[]\n```", "1: not valid JSON: .*which has '```json'"),
        (b"[1,\n]", "[12]: not valid JSON: .*comma"),
        (b"", "1: not valid JSON: .*where the text ends"),
        (b"[1,\nNaN]", "2: NaN is not a finite number"),
        (b"[1,\n1e999]", "2: 1e999 is not a finite number"),
        (b"[1,\n" + b"9" * 5000 + b"]", "2: 9+ is not a finite number"),
        (b'[\n"\\ud83d"]', "2: '.ud83d' is half of a character"),
        (b'[\n"caf\xe9"]', "2: .*save the file as UTF-8"),
        (b"[" * 101 + b"]" * 101, "1: nested deeper than the limit of 100"),
        (b"[" * 100_000, "1: nested deeper than the limit of 100"),
    ],
    ids=lambda given: str(given[:20]),
)
def test_a_fault_in_json_is_told_with_its_file_line_and_cause(content, said):
    with pytest.raises(TabiaError, match=f"^tools.json:{said}"):
        _ = Document("tools.json", content).data


def test_a_later_error_names_its_line_in_json_that_yaml_cannot_read():
    document = Document("tools.json", json.dumps([{"a": "🎉"}, {"b": [1, {"c": 2}]}], indent=1).encode())
    assert [document.where(*place) for place in [(0, "a"), (1, "b", 1, "c"), (1, "absent")]] == [
        "tools.json:3",
        "tools.json:9",
        "tools.json:5",
    ]


def test_the_parts_of_json_stand_where_yaml_finds_them():
    def marks(node):
        start = node.start_mark.line, node.start_mark.column
        if isinstance(node, yaml.ScalarNode):
            return node.value, start, node.end_mark.line, node.end_mark.column
        pairs = node.value if isinstance(node, yaml.MappingNode) else [[item] for item in node.value]
        return type(node), start, [list(map(marks, pair)) for pair in pairs]

    content = json.dumps({"a": [1, "x\ny", {}], "b": {"c": None, "d": []}}, indent=2).encode()
    assert marks(Document("a.json", content).root()) == marks(yaml.compose(content))


def test_a_suite_that_extract_wrote_opens_whatever_its_name(tabia, tmp_path):
    (tmp_path / "log.jsonl").write_text('{"state": {"days": 3}}')
    assert tabia("extract", "log.jsonl", "--out", "suite.json").code == 0
    assert load_suite([tmp_path / "suite.json"]).positions[0].state == {"days": 3}


def test_a_suite_that_cannot_be_edited_in_place_is_refused_for_labelling(tabia, tmp_path):
    suite = {"format": 1, "positions": [{"id": "p", "label": "unlabelled", "state": {"said": "🎉"}}]}
    (tmp_path / "suite.json").write_text(json.dumps(suite))
    result = tabia("label", "suite.json", "--no-browser")
    assert (result.code, "ensure_ascii=False" in result.err) == (2, True)
