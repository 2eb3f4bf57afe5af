"""An edit to a YAML text touches only what it must."""

import json
import random

import pytest
import yaml

from tabia.files.yaml_edits import edited
from tabia.files.yaml_text import dump_yaml, parse_yaml


def changed(text, new):
    return edited(text, parse_yaml(text.encode()), new)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("é😀: 好  # one\nb:   x  # two\n", "é😀: 好  # one\nb:   y  # two\n"),
        ("a: 1  # one\n# two\nc: 3\n", "a: 1  # one\nb: {x: [1, null]}\n# two\nc: 3\n"),
        ("a: 1\nb: 2", "a: 1\nb: 2\nc: 3"),
        ("- a: |\n    text\n- b: 2\n", "- a: |\n    text\n  c: 3\n- b: 2\n"),
        ("a:  # none\nb: 1\n", "a: x  # none\nb: 1\n"),
        ("a:  # why\n- 1\n- 2\nb: 1\n", "a: {x: 1}  # why\nb: 1\n"),
        ("a:\n  - 1  # one\n# end\n", "a:\n  - 1  # one\n  - {x: 2}\n# end\n"),
        (
            "# - one\n- a: 1\n# two\n-   # - it\n  a: 2\n\n# three\n- a: 3\n",
            "# - one\n- a: 1\n# two\n\n# three\n- a: 3\n",
        ),
        ("- a: 1\n  b: 2  # two\n", "- b: 2  # two\n"),
        ("a: [1, 2, 3, 4]  # all\n", "a: [2]  # all\n"),
        ("- {a: 1, b: 2}\n", "- {a: 1, c: 3, b: 2}\n"),
        ("s: &s {a: 1}\nt: *s  # same\n", "s: &s {a: 1}\nt: {a: 1, b: 2}  # same\n"),
        ("s: &s {a: 1}\nt:\n  <<: *s\n  b: 2\n", "s: &s {a: 1}\nt:\n  <<: *s\n  b: 2\n  a: 3\n"),
        ('{"a": "x"}\n', '{"a": "y", "b": {"c": "d"}}\n'),
        ("a: x\n", 'a: ["true", "No", "1", "a: b", "", "\\u2028"]\n'),
    ],
)
def test_comments_and_layout_stay(before, after, newline):
    before, after = before.replace("\n", newline), after.replace("\n", newline)
    assert changed(before, parse_yaml(after.encode())) == after


SCALARS = [
    0,
    1.5,
    -1e30,
    True,
    None,
    "",
    "word",
    "null",
    "- a",
    "a: #b",
    "two\nlines\n",
    "long " * 40,
    "😀\x85",
]


def value(rng, depth):
    kind = rng.choice([list, dict]) if rng.random() < depth / 3 else None
    if kind is None:
        return rng.choice(SCALARS)
    inner = {name: value(rng, depth - 1) for name in rng.sample("abcde", rng.randrange(4))}
    return inner if kind is dict else list(inner.values())


def mutated(rng, old):
    if not isinstance(old, dict | list) or rng.random() < 0.1:
        return value(rng, 2)
    items = old.items() if isinstance(old, dict) else enumerate(old)
    new = {
        key: mutated(rng, item) if rng.random() < 0.4 else item for key, item in items if rng.random() < 0.85
    }
    new |= {"z": value(rng, 2)} if rng.random() < 0.3 else {}
    return new if isinstance(old, dict) else list(new.values())


def test_any_change_in_any_layout_reads_back_as_it_was_meant():
    rng = random.Random(0)
    layouts = [dump_yaml, yaml.safe_dump, lambda data: json.dumps(data, indent=2, ensure_ascii=False)]
    for _ in range(400):
        text = rng.choice(layouts)({"top": value(rng, 3), "end": 0})
        old = parse_yaml(text.encode())
        new = old | {"top": mutated(rng, old["top"])}
        assert parse_yaml(changed(text, new).encode()) == new, text
