"""What each piece of personal data, and each secret, is replaced by."""

import shlex
import sys
from dataclasses import replace

import pytest
from support.agents import agent_position, entry

from tabia.errors import TabiaError
from tabia.files import secrets
from tabia.files.secrets import without_secrets
from tabia.suites import scrub
from tabia.suites.extract.pool import Found


@pytest.fixture(autouse=True)
def _nothing_remembered():
    scrub._hits.cache_clear()
    secrets._without.cache_clear()


def found_with(value, **keys):
    return Found("before", entry(hidden={"value": value}, watch={"type": "cancel"}, **keys), (), [], 0)


def scrubbed(value, rules=True, fixed=(), **keys):
    return scrub.scrubbed([found_with(value, **keys)], rules, fixed, None)


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("A@b.org, c@d.org; a@B.org.", "person1@example.com, person2@example.com; person1@example.com."),
        (r"to:\nal@b.org", r"to:\nperson1@example.com"),
        ("4111 1111 1111 1111 or 4111111111111111", "4000 0000 0000 0010 or 4000000000000010"),
        ("3782 822463 10005", "3000 000000 00015"),
        (4155552671, 2025550101),
        ("Ring 02 9374 4000.", "Ring 00 2555 0101."),
        ("It is +352 27 123 456.", "It is +352 25 550 101."),
        ("DE89370400440532013000A, NO93 8601 1117 947 A", "DE09000000000000000001A, NO56 0000 0000 002 A"),
        ("GB82WEST12345698765432", "GB49XXXX00000000000001"),
        ("+49 30 123456789 01", "+49 22 220255501 01"),
        ("DE89370400440532013000 A", "DE09000000000000000001 A"),
        (5555555555554444, 5000000000000017),
        ("DE89 3704 0044 0532 0130 00 EUR", "DE09 0000 0000 0000 0000 01 EUR"),
        ("NO9386011117947.", "NO8300000000001."),
        ("Call (415) 555-2671 or +1 415 555 2671", "Call (202) 555-0101 or +1 202 555 0101"),
        ("+33 6 12 34 56 78, a@b.org", "+33 0 25 55 01 01, person1@example.com"),
        ({"a@b.org": ["a@b.org", 12]}, {"person1@example.com": ["person1@example.com", 12]}),
        ("4111 1111 1111 1112, DE00 3704 0044 0532 0130 00x, 12.03.2026 10, 030 1234", None),
        ("data:image/png;base64,4111111111111111", None),
        ("ab4155552671cdef, 0badcafe-0000-4000-8000-ab4155552671", None),
        ("ab4155552671cdef tel4155552671", "ab4155552671cdef tel2025550101"),
        ('data: {"to": "a@b.org"}', 'data: {"to": "person1@example.com"}'),
    ],
)
def test_stand_ins(given, wanted):
    assert scrubbed(given).found[0].entry["hidden"]["value"] == (wanted or given)


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("key sk-" + "a1" * 12, "key sk-" + "X" * 24),
        ("ghp_" + "a" * 36, "ghp_" + "X" * 36),
        ("AKIA" + "A" * 16, "X" * 20),
        ("https://me:word@host/", "https://XX:XXXX@host/"),
        (r"PRIVATE KEY-----\n" + "a" * 20 + r"\n-----END", r"PRIVATE KEY-----\n" + "X" * 20 + r"\n-----END"),
        ("a-long-name-of-something-that-is-no-secret", None),
    ],
)
def test_secrets(given, wanted):
    assert without_secrets([given]) == [wanted or given]


def test_numbers_follow_the_conversation_and_tools_and_fixed_texts_keep_their_addresses():
    tools = [{"name": "cancel", "description": "Ask t@b.org with sk-" + "a1" * 12}]
    messages = [{"role": "user", "content": "m@b.org help@shop.org"}]
    given = "h@b.org NO9386011117947 4111111111111111 sk-" + "a1" * 12
    done = scrubbed(given, fixed=["Write to help@shop.org."], tools=tools, messages=messages)
    [found], [told] = done.found, done.told
    assert found.entry["messages"][0]["content"] == "person1@example.com help@shop.org"
    assert found.entry["tools"][0]["description"] == "Ask t@b.org with sk-" + "X" * 24
    assert (
        found.identity == agent_position(**{key: found.entry[key] for key in ("tools", "messages")}).identity
    )
    counts = told.partition(" by stand-ins.")[0].removeprefix("Replaced ").replace(" and", ",").split(", ")
    assert done.replaced and sorted(counts) == [
        "1 bank account",
        "1 card number",
        "1 secret",
        "2 e-mail addresses",
    ]


def test_it_says_that_it_found_nothing_only_if_it_looked():
    done = scrubbed("Nothing.")
    assert done.found[0].identity == "before" and not done.replaced
    assert done.told[0].startswith("Found no personal data to replace. Names")
    given = [found_with("a@b.org")]
    for rules, game in (False, None), (True, "liars-dice"):
        done = scrub.scrubbed(given, rules, [], game)
        assert (done.found, done.told) == (given, [])


def test_the_logged_tools_lose_their_secrets():
    given = replace(found_with("Nothing."), tools=[{"name": "a", "description": "Use sk-" + "a1" * 12}])
    [found] = scrub.scrubbed([given], True, [], None).found
    assert found.tools == [{"name": "a", "description": "Use sk-" + "X" * 24}]


def test_of_positions_that_differed_only_in_personal_data_the_first_stands_for_all():
    given = [found_with(name, messages=[{"role": "user", "content": f"{name}@b.org"}]) for name in "ab"]
    [found] = scrub.scrubbed(given, True, [], None).found
    assert found.entry["hidden"] == {"value": "a"}


@pytest.mark.parametrize("prints", ["line.replace('Jo', 'X')", "'[]\\n'", "'{\"text\": 1}\\n'"])
def test_a_command_is_asked_about_each_text(prints):
    program = f"import sys\nfor line in sys.stdin: print({prints}, end='', flush=True)"
    command = shlex.join([sys.executable, "-c", program])
    if "Jo" in prints:
        done = scrubbed(["Jo", "Jo", "Al"], command)
        assert done.found[0].entry["hidden"]["value"] == ["X", "X", "Al"]
        assert done.told[0].startswith("Replaced 1 other text by")
    else:
        with pytest.raises(
            TabiaError,
            match=r'^--scrub: the command is to print \{"text": \.\.\.\} for each line that it reads$',
        ):
            scrubbed("Jo", command)


@pytest.mark.parametrize(
    ("command", "said"), [("no-such-program", " .*no-such-program"), ("python 'a", ": No closing quotation")]
)
def test_a_command_that_cannot_be_run_is_named_by_its_flag(command, said):
    with pytest.raises(TabiaError, match=f"^--scrub{said}"):
        scrubbed("Jo", command)


def test_matches_that_are_named_by_an_address_stay_apart():
    def turn(number, name):
        return found_with(
            "", source={"match": f"{name}@b.org"}, messages=[{"role": "user", "content": f"{number}"}]
        )

    done = scrub.scrubbed([turn(*one) for one in enumerate("aba")], True, [], None)
    assert [one.entry["source"]["match"] for one in done.found] == [
        f"person{n}@example.com" for n in (1, 2, 1)
    ]
