"""What each piece of personal data, and each secret, is replaced by."""

import shlex
import sys

import pytest
from support.agents import agent_position, entry
from support.manual import ROOT

from tabia.errors import TabiaError
from tabia.files import secrets
from tabia.files.positions import load_suite
from tabia.files.secrets import without_secrets
from tabia.suites import scrub
from tabia.suites.extract.pool import Found
from tabia.suites.scrub import scrubber_of


@pytest.fixture(autouse=True)
def _nothing_remembered():
    scrub._hits.cache_clear()
    secrets._without.cache_clear()


def scrubbed(value, scrubber=None, **keys):
    found = Found("before", entry(hidden={"value": value}, watch={"type": "cancel"}, **keys), (), [], 0)
    return (scrubber or scrubber_of(True, []))(found)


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
    ],
)
def test_stand_ins(given, wanted):
    assert scrubbed(given).entry["hidden"]["value"] == (wanted or given)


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
    scrubber = scrubber_of(True, ["Write to help@shop.org."])
    assert not scrubber.has_replaced and scrubber.told.startswith("Found no personal data to replace. Names")
    found = scrubbed(
        "h@b.org NO9386011117947 4111111111111111 sk-" + "a1" * 12, scrubber, tools=tools, messages=messages
    )
    assert found.entry["messages"][0]["content"] == "person1@example.com help@shop.org"
    assert found.entry["tools"][0]["description"] == "Ask t@b.org with sk-" + "X" * 24
    assert (
        found.identity == agent_position(**{key: found.entry[key] for key in ("tools", "messages")}).identity
    )
    counts = (
        scrubber.told.partition(" by stand-ins.")[0]
        .removeprefix("Replaced ")
        .replace(" and", ",")
        .split(", ")
    )
    assert scrubber.has_replaced and sorted(counts) == [
        "1 bank account",
        "1 card number",
        "1 secret",
        "2 e-mail addresses",
    ]
    assert scrubbed("Nothing.").identity == "before" and scrubber_of(False, []) is None


@pytest.mark.parametrize("prints", ["line.replace('Jo', 'X')", "'[]\\n'", "'{\"text\": 1}\\n'"])
def test_a_command_is_asked_about_each_text(prints):
    scrubber = scrubber_of(
        shlex.join(
            [sys.executable, "-c", f"import sys\nfor line in sys.stdin: print({prints}, end='', flush=True)"]
        ),
        [],
    )
    try:
        if "Jo" in prints:
            assert scrubbed(["Jo", "Jo", "Al"], scrubber).entry["hidden"]["value"] == ["X", "X", "Al"]
            assert scrubber.told.startswith("Replaced 1 other text by")
        else:
            with pytest.raises(
                TabiaError,
                match=r'^--scrub: the command is to print \{"text": \.\.\.\} for each line that it reads$',
            ):
                scrubbed("Jo", scrubber)
    finally:
        scrubber.close()


def test_a_command_that_is_not_there_is_named_by_its_flag():
    with pytest.raises(TabiaError, match=r"^--scrub .*no-such-program"):
        scrubbed("Jo", scrubber_of("no-such-program", []))


def test_a_games_position_keeps_the_identity_that_its_rules_give_it():
    [position] = load_suite([ROOT / "positions/liars-dice/guaranteed-bids.yaml"]).positions[:1]
    given = {"id": "p", "label": "unlabelled", "state": position.state, "hidden": {"to": "a@b.org"}}
    assert (
        scrubber_of(True, [])(Found("before", given, (), [], 0), "liars-dice").identity == position.identity
    )
