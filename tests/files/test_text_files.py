import pytest
from support.studies import position, write

from tabia.errors import TabiaError
from tabia.files.arms import load_arm

POLICY = "Greet {{ name }} with {% braces %}.\nNever refund, café or not.\n"


def sent(path):
    return [message["content"] for message in load_arm(path).render(position()).messages]


@pytest.mark.parametrize(
    "content",
    [
        POLICY.encode(),
        POLICY.encode("utf-8-sig"),
        POLICY.encode("utf-16"),
        POLICY.replace("\n", "\r\n").encode(),
    ],
)
def test_a_file_is_sent_as_it_is_and_never_as_a_template(tmp_path, content):
    (tmp_path / "policy.md").write_bytes(content)
    keys = {
        "system": {"file": "policy.md"},
        "parts": {"p": {"file": "policy.md"}},
        "user": "So: {{ parts.p }}",
    }
    assert sent(write(tmp_path / "a.yaml", keys)) == [POLICY, f"So: {POLICY}"]


def test_a_file_is_found_from_the_arm_that_names_it(tmp_path):
    write(tmp_path / "base/policy.md", "Old.")
    write(tmp_path / "policy.md", "New.")
    write(tmp_path / "base/a.yaml", {"system": {"file": "policy.md"}, "user": {"file": "policy.md"}})
    child = write(tmp_path / "b.yaml", {"extends": "base/a.yaml", "user": {"file": "policy.md"}})
    assert sent(child) == ["Old.", "New."]


@pytest.mark.parametrize(
    ("system", "cause"),
    [
        ({"file": "gone.md"}, r"a.yaml:2: .*gone.md: No such file"),
        ({"file": "latin.md"}, r"a.yaml:2: .*latin.md is not UTF-8"),
        ({"flie": "latin.md"}, r"a.yaml:\d: unknown key 'flie'; did you mean 'file'"),
        ({}, r"a.yaml:2: give either a 'file' or a 'text'"),
        (["latin.md"], r"a.yaml:2: system: should be a template or \{file: ...\}"),
    ],
)
def test_a_bad_file_is_an_error_at_its_place(tmp_path, system, cause):
    (tmp_path / "latin.md").write_bytes(POLICY.encode("latin-1"))
    with pytest.raises(TabiaError, match=cause):
        load_arm(write(tmp_path / "a.yaml", {"system": system}))
