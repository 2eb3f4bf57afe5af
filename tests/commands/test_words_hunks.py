"""The hunks in which two arms differ, where they are, and the arms in between."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.studies import arm, position, write

from tabia.errors import TabiaError
from tabia.explain.edits.hunks import Hunks
from tabia.explain.edits.sentences import split
from tabia.explain.edits.splice import edits_between, splice
from tabia.files.arms import load_arm

TEXTS = st.lists(
    st.sampled_from(
        ["Be kind.", "Be very kind.", "Ask", "ask why!", "好。", " ", " ", "\n", "\n\n", "\n- ", "\t", "1. "]
    ),
    max_size=14,
).map("".join)
DATA = st.recursive(
    st.one_of(TEXTS, st.booleans(), st.integers(0, 1), st.none()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("abcd"), inner),
    max_leaves=8,
)


def hunks_of(old, new, positions=None):
    return Hunks(old, new, positions or [position()])


def quotes(hunks):
    return [(q.piece, q.removed, q.added) for hunk in hunks.hunks for q in hunks.quoted(hunk)]


def tool(description, **properties):
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"description": description, "parameters": schema}


@given(st.tuples(TEXTS, TEXTS) | st.tuples(DATA, DATA))
def test_no_edit_gives_the_old_data_and_all_give_the_new_to_the_letter(sides):
    for takes, wanted in zip((lambda _: False, lambda _: True), sides, strict=True):
        assert json.dumps(splice(*sides, takes)) == json.dumps(wanted)


def test_text_is_split_where_a_reader_would_split_it():
    text = 'Ask, e.g. for an id. Say "no." Pay $1.50\nat most.\n# Rules\n1. One. 好。Two\n- three\n'
    assert [one.text for one in split(text)] == [
        *(
            "Ask, e.g. for an id.",
            'Say "no."',
            "Pay $1.50\nat most.",
            "# Rules",
            "One.",
            "好。",
            "Two",
            "three",
            "",
        ),
    ]


@pytest.mark.parametrize(
    ("old", "new", "left_out", "wanted"),
    [
        ("A a.\n\nC c.", "A a.\n\nB b. C c. D d.", "B b.", "A a.\n\nC c. D d."),
        ("A a.\n\nD d.", "A a.\n\nB b. C c.\n\nD d.", "B b.", "A a.\n\nC c.\n\nD d."),
        ("A a.\n\nD d.", "A a.\n\nB b. C c.\n\nD d.", "C c.", "A a.\n\nB b.\n\nD d."),
        ("- A a.\n- D d.\n", "- A a.\n- B b. C c.\n- D d.\n", "B b.", "- A a.\n- C c.\n- D d.\n"),
        ("A a.\n- C c.", "A a.\n\nB b.\n- C c.\n- D d.", "D d.", "A a.\n\nB b.\n- C c."),
        ("A a.\n\nB b.\n- C c.", "A a.", "C c.", "A a.\n\n- C c."),
        ("A a. B b.\n\nC c.", "A a.\n\nC c. D d.", "B b.", "A a. B b.\n\nC c. D d."),
    ],
)
def test_undoing_one_sentence_keeps_the_paragraphs_and_list_marks(old, new, left_out, wanted):
    assert splice(old, new, lambda edit: left_out not in (edit.added, edit.removed)) == wanted


def test_a_rewritten_sentence_is_one_edit_beside_a_new_one():
    edits = edits_between("Hello. Never give a refund. Bye.", "Hello. Be brief. Always give a refund. Bye.")
    assert [(e.removed, e.added) for e in edits] == [
        ("", "Be brief."),
        ("Never give a refund.", "Always give a refund."),
    ]


def test_a_tools_description_and_arguments_are_hunks_of_their_own_and_a_new_name_is_one():
    text, keys = {"type": "string"}, {"reply": {"mode": "tool"}}
    old = arm(**keys, contract={"cancel": tool("Cancels.", id=text), "get": tool("Gets.")})
    new = arm(
        **keys, contract={"cancel": tool("Cancels. Use freely.", id=text, why=text), "get": tool("Gets.")}
    )
    hunks = hunks_of(old, new)
    assert quotes(hunks) == [
        ("tools.cancel.description", "", "Use freely."),
        ("tools.cancel.parameters.properties.why", "", '{"type": "string"}'),
        ("tools.cancel.parameters.required", '["id"]', '["id", "why"]'),
    ]
    terms = [hunks.between(hunk, "one").contract_for(position())["cancel"] for hunk in hunks.hunks]
    assert [(one.description, one.parameters["required"]) for one in terms] == [
        ("Cancels. Use freely.", ["id"]),
        ("Cancels.", ["id", "why"]),
    ]


def test_a_tools_new_name_comes_with_its_reading_and_its_lookups():
    keys = {"reply": {"mode": "tool"}}
    old = arm(**keys, contract={"get": {}}, lookups={"tools": ["get"]})
    new = arm(
        **keys, user="Now.", contract={"find": {}}, lookups={"tools": ["find"]}, renamed={"get": "find"}
    )
    hunks = hunks_of(old, new)
    mixes = [hunks.between(hunk, "one") for hunk in hunks.hunks]
    assert [(one.file.lookups.tools, [*one.contract_for(position())]) for one in mixes] == [
        (["get"], ["get"]),
        (["find"], ["find"]),
    ]


def test_a_logged_prompt_differs_from_its_copy_only_in_the_edits():
    logged = position(
        messages=[{"role": "system", "content": "One. Two. Three."}, {"role": "user", "content": "Hi."}]
    )
    hunks = hunks_of(arm(user=None), arm(user=None, system="One. Two too. Three."), [logged])
    assert quotes(hunks) == [("system", "Two.", "Two too.")]


def test_a_moved_sentence_is_never_only_removed():
    hunks = hunks_of(
        arm(system="Never fold. Be kind.", user="Go."), arm(system="Be kind.", user="Go. Never fold.")
    )
    assert len(hunks.steps) == 1


def test_a_prompt_that_moved_into_a_file_differs_only_in_its_edits_and_stays_plain_text():
    hunks = hunks_of(arm(system="One.\n\nTwo."), arm(system={"text": "One {{ x }}.\n\nTwo too."}))
    assert hunks.between(hunks.hunks[0], "one").render(position()).text == "One {{ x }}.\n\nTwo.\n\nGo."
    with pytest.raises(TabiaError, match="differ in nothing"):
        hunks_of(arm(system="One."), arm(system={"text": "One."}, reply={"mode": "json"}))


def test_each_edit_is_placed_in_the_file_that_has_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def version(name, word, more):
        folder = tmp_path / name
        write(folder / "policy.md", f"# Policy\r\n\r\n- Be kind.\r\n- Be {word}. Wait.{more}\r\n- End.\r\n")
        schema = {"type": "object", "properties": {"id": {"description": f"An id, {word}."}}}
        tools = [{"name": "get"}, {"name": "cancel", "description": f"Is {word}.", "input_schema": schema}]
        write(folder / "tools.json", json.dumps(tools, indent=1))
        parent = (
            f"format: 1\ntools: tools.json\nparts:\n  folded: >\n    One and\n    two.\n\n    Three {word}.\n"
        )
        write(folder / "parent.yaml", parent + f"  plain: First.\n    Then {word}.\n")
        own = (
            f"format: 1\nextends: parent.yaml\nsystem: {{file: policy.md}}\nuser: |\n  Go.\n\n  Go {word}.\n"
            "  {{ parts.folded }}\n  {{ parts.plain }}\nreply: {mode: tool}\n"
        )
        return load_arm(write(folder / "arm.yaml", own))

    hunks = hunks_of(version("old", "slow", " Gone for good."), version("new", "quick", ""))
    placed = [
        (q.file, q.line, q.added or q.removed) for n in sorted(hunks.everything) for q in hunks.quoted({n})
    ]
    assert placed == [
        ("new/policy.md", 4, "Be quick."),
        ("new/policy.md", 4, "Gone for good."),
        ("new/arm.yaml", 7, "Go quick."),
        ("new/parent.yaml", 8, "Three quick."),
        ("new/parent.yaml", 10, "Then quick."),
        ("new/tools.json", 7, "Is quick."),
        ("new/tools.json", 12, "An id, quick."),
    ]


def test_what_code_renders_differs_in_the_hunks_that_recur():
    def old(view):
        return {"messages": [{"role": "user", "content": f"Your cards: {view['state']['n']}.\n\nGo."}]}

    def new(view):
        n, name = view["state"]["n"], view["state"]["name"]
        user = {"role": "user", "content": f"Hand: {n}.\n\nPot: {n * 7}.\n\nGo.\n\nHi {name}."}
        return {"messages": [{"role": "system", "content": "Be bold."}, user]}

    positions = [position(id=name, state={"n": n, "name": name}) for n, name in enumerate(["Al", "Bo", "Cy"])]
    hunks = hunks_of(arm().with_functions(render=old), arm().with_functions(render=new), positions)
    assert [hunks.between(hunk, "one").render(positions[2]).text for hunk in hunks.hunks] == [
        "Be bold.\n\nYour cards: 2.\n\nGo.",
        "Hand: 2.\n\nGo.",
        "Your cards: 2.\n\nPot: 14.\n\nGo.",
        "Your cards: 2.\n\nGo.\n\nHi Cy.",
    ]
    assert "do not recur" in quotes(hunks)[-1][0]


def test_the_contract_of_an_arm_that_runs_code_is_not_compared_twice():
    def coded(words, description):
        own = arm(reply={"mode": "tool"}, contract={"fold": tool(description)})
        return own.with_functions(render=lambda _: {"messages": [{"role": "user", "content": words}]})

    hunks = hunks_of(coded("Go.", "Folds."), coded("Go on.", "Gives up."))
    assert quotes(hunks) == [("user", "Go.", "Go on."), ("tools.fold.description", "Folds.", "Gives up.")]
    request = hunks.between(hunks.hunks[1], "one").render(position())
    assert (request.text, request.tools[0]["function"]["description"]) == ("Go.", "Gives up.")


@pytest.mark.parametrize("by_code", [False, True])
def test_the_order_of_the_options_is_one_edit(by_code):
    def asking(words, shuffle):
        if not by_code:
            return arm(user=words + "\n{{ options | join(', ', 'name') }}", shuffle=shuffle)

        def render(view):
            names = ", ".join(option["name"] for option in view["options"])
            return {"messages": [{"role": "user", "content": f"{words}\n{names}"}]}

        return arm(shuffle=shuffle).with_functions(render=render)

    def texts(one):
        return [one.render(position(), index).text for index in range(12)]

    hunks = hunks_of(asking("Go.", False), asking("Go on.", True))
    assert quotes(hunks) == [("user", "Go.", "Go on."), ("shuffle", "false", "true")]
    reworded, shuffled = (hunks.between(hunk, "one") for hunk in hunks.hunks)
    assert texts(reworded) == ["Go on.\nFold, Call"] * 12
    assert texts(shuffled) == texts(asking("Go.", True)) != texts(asking("Go.", False))
    assert [shuffled.shown(position(), n) for n in range(12)] == [
        hunks.arm.shown(position(), n) for n in range(12)
    ]
