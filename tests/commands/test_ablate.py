import json
from dataclasses import replace

import pytest
from support.provider import Provider, fault
from support.studies import arm, position, says, study, write

from tabia.errors import TabiaError
from tabia.explain.edits.pieces import Pieces
from tabia.files.arms import load_arm
from tabia.files.positions import load_suite
from tabia.models.protocol import ModelSpec

COMMAND = ("ablate", "eval.yaml", "--baseline", "old", "--arm", "new", "--out", "out")


@pytest.fixture
def provider(tmp_path):
    """Two arms that differ in three parts. Each prompt is `<position> x y z`, in capitals where changed."""
    with Provider() as provider:
        model = provider.model("m") | {"samples_per_request": 8}
        study(tmp_path, targets=4, controls=2, arms=["old", "new"], models=[model])
        user = "{{ state.id }} {{ parts.x }} {{ parts.y }} {{ parts.z }}"
        write(tmp_path / "old.yaml", {"user": user, "parts": {"x": "x", "y": "y", "z": "z"}})
        write(tmp_path / "new.yaml", {"extends": "old.yaml", "parts": {"x": "X", "y": "Y", "z": "Z"}})
        yield provider


def cured_by(*words):
    def script(call):
        cured = call.prompt.startswith("t") and all(word in call.prompt for word in words)
        return [says("fold" if index < (0 if cured else 6) else "call") for index in range(call.n)]

    return script


def report(tmp_path):
    return json.loads((tmp_path / "out" / "report.json").read_text())


def names(baseline, changed, together=()):
    return Pieces(baseline, changed, [position()], together=together).names


def test_the_piece_that_did_it_is_named_and_the_ledger_is_shared_with_runs(tabia, tmp_path, provider):
    provider.script = cured_by("Y")
    assert tabia("run", "eval.yaml").code == 0
    result = tabia(*COMMAND)
    assert (result.code, len(provider.calls)) == (0, 8 * 6)
    assert "On target positions parts.y carries the effect: −75.0 points" in result.out
    assert "On control positions no piece shows an effect." in result.out
    effects = {(row["piece"], row["label"]): row for row in report(tmp_path)["effects"]}
    assert {key: row["change"] for key, row in effects.items() if row["change"]} == {
        ("parts.y", "target"): -0.75
    }
    assert [key for key, row in effects.items() if not row["ci"][0] <= 0 <= row["ci"][1]] == [
        ("parts.y", "target")
    ]
    [edit] = report(tmp_path)["edits"]["parts.y"]
    assert (edit["piece"], edit["removed"], edit["added"]) == ("user", "t0 X y Z", "t0 X Y Z")
    assert (tmp_path / "out" / "effects.png").read_bytes().startswith(b"\x89PNG")
    assert (
        load_arm(tmp_path / "out/arms/old+parts.y.yaml").render(position(state={"id": "t"})).text == "t x Y z"
    )
    assert len(list((tmp_path / "out" / "arms").iterdir())) == 6


def test_pieces_that_only_work_together_are_named_together(tabia, tmp_path, provider):
    provider.script = cured_by("X", "Z")
    assert "parts.x and parts.z carry the effect together" in tabia(*COMMAND).out
    found = report(tmp_path)
    assert found["named"] == {"target": ["parts.x", "parts.z"], "control": []}
    assert [(row["piece"], row["change"]) for row in found["interactions"] if row["clear"]] == [
        ("parts.x × parts.z", -0.75)
    ]


def test_a_part_that_no_template_prints_costs_nothing_and_has_exactly_no_effect(tabia, tmp_path, provider):
    provider.script = cured_by("Y")
    write(tmp_path / "new.yaml", {"extends": "old.yaml", "parts": {"y": "Y", "spare/part": "Unused."}})
    assert tabia(*COMMAND).code == 0
    assert len(provider.calls) == 2 * 6
    assert [row["ci"] for row in report(tmp_path)["effects"] if row["piece"] == "parts.spare/part"] == [
        [0, 0]
    ] * 2
    assert report(tmp_path)["edits"]["parts.spare/part"] == []


def test_a_model_that_fails_breaks_the_ablation_and_leaves_a_report(tabia, tmp_path, provider):
    provider.script = fault(403)
    result = tabia(*COMMAND)
    assert (result.code, report(tmp_path)["broken"], report(tmp_path)["named"]["target"]) == (4, True, [])
    assert "m is left out" in result.out


def test_a_plan_lists_the_pieces_and_makes_no_call(tabia, provider):
    result = tabia(*COMMAND, "--plan", "--together", "parts.x, parts.z")
    assert "- parts.y\n- parts.x & parts.z\n" in result.out
    assert ["m", "0", "192", "24", "$0.00", "$0.00"] in [line.split() for line in result.out.splitlines()]
    assert not provider.calls


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--arm", "old"], "old and old differ in nothing that a model or a reader sees"),
        (["--arm", "neww"], "there is no arm 'neww'; did you mean 'new'?"),
        (["--measure", "wached"], "--measure: there is no measure 'wached'; did you mean 'watched'?"),
        (
            ["--together", "parts.x,part.y"],
            "--together: the arms do not differ in 'part.y'; did you mean 'parts.y'?",
        ),
    ],
)
def test_bad_usage_is_refused_before_any_call(tabia, provider, flags, message):
    result = tabia(*COMMAND, *flags)
    assert (result.code, result.err, provider.calls) == (2, message + "\n", [])


def test_the_shipped_change_has_three_pieces(root):
    v8, v9 = (load_arm(root / "arms" / "liars-dice" / f"{name}.yaml") for name in ("v8", "v9"))
    positions = load_suite([root / "positions/liars-dice/guaranteed-bids.yaml"]).positions
    edits = Pieces(v8, v9, positions).edits()
    assert {name: {edit.piece.split(".")[0] for edit in own} for name, own in edits.items()} == {
        "parts.challenge_contract": {"system"},
        "parts.challenge_option": {"user"},
        "contract.challenge": {"response_format", "reply"},
    }
    lines = (root / "arms/liars-dice/v9.yaml").read_text().splitlines()
    for part in ("challenge_contract", "challenge_option"):
        assert lines[edits[f"parts.{part}"][0].line - 1].strip().startswith(part)


def test_pieces_are_whatever_changes_a_request_or_its_reading():
    old = arm(contract={"fold": {}, "call": {}}, description="Old.", reply={"action": "action"})
    new = arm(
        contract={"call": {}, "fold": {"name": "quit"}}, system="Hi.", shuffle=True, reply={"trace": "why"}
    )
    assert names(old, new) == ["system", "contract order", "contract.fold", "reply.trace", "shuffle"]
    between = Pieces(old, new, [position()]).between(frozenset([1, 3]))
    assert (list(between.file.contract), between.file.reply.trace, between.file.system) == (
        ["call", "fold"],
        "why",
        None,
    )
    assert names(old, old.with_functions(reply=lambda given: None)) == ["reply.command"]


def test_a_part_that_the_other_arm_lacks_is_blank_in_between():
    old, new = arm(), arm(user="Go. {{ parts.hint }}!", parts={"hint": "Think"})
    pieces = Pieces(old, new, [position()])
    texts = [pieces.between(frozenset([i])).render(position()).text for i in (0, 1)]
    assert texts == ["Go. !", "Go."]


def test_pieces_that_cannot_stand_apart_are_refused_with_the_remedy():
    old, new = arm(), arm(contract={"fold": {}}, reply={"mode": "schema"})
    with pytest.raises(TabiaError, match=r"schema mode needs a 'contract'.*--together"):
        Pieces(old, new, [position()]).between(frozenset([1]))
    assert names(old, new, [["contract.fold", "reply.mode"]]) == ["contract.fold & reply.mode"]


def test_an_edit_of_the_logged_words_is_not_blamed_on_the_part_beside_it(tabia, tmp_path, provider):
    said = [{"role": "user", "content": "Think briefly."}]
    entries = [
        {"id": f"t{n}", "label": "target", "state": {"id": f"t{n}"}, "messages": said} for n in range(4)
    ]
    write(tmp_path / "suite.yaml", {"watch": {"type": "fold"}, "positions": entries})
    edit = [{"find": "briefly", "replace": "twice"}]
    write(tmp_path / "new.yaml", {"extends": "old.yaml", "parts": {"x": "X"}, "edit": edit})
    provider.script = lambda call: [says("call" if "twice" in str(call.body) else "fold")] * call.n
    assert tabia(*COMMAND).code == 0
    assert {row["piece"]: row["change"] for row in report(tmp_path)["effects"]} == {"edit": -1, "parts.x": 0}


def test_the_model_and_each_of_its_settings_are_pieces():
    model = ModelSpec(name="m", model="openai/new", sampling={"temperature": 1, "top_p": 0.5})
    before = ModelSpec(name="m", model="openai/old", sampling={"temperature": 0})
    pieces = Pieces(replace(arm(), model=before), arm(system="Hi."), [position()], model)
    assert pieces.names == ["system", "model", "settings.temperature", "settings.top_p"]
    sent = [pieces.between(frozenset([number])).spec(model) for number in range(4)]
    assert [(one.model, one.sampling) for one in sent] == [
        ("openai/old", {"temperature": 0}),
        ("openai/new", {"temperature": 0}),
        ("openai/old", {"temperature": 1}),
        ("openai/old", {"temperature": 0, "top_p": 0.5}),
    ]


def test_tools_keep_their_places_under_new_names():
    old = arm(contract={"order": {}, "pay": {}}, reply={"mode": "tool"})
    new = arm(
        contract={"buy": {}, "settle": {}}, reply={"mode": "tool"}, renamed={"order": "buy", "pay": "settle"}
    )
    pieces = Pieces(old, new, [position()])
    assert [list(pieces.between(frozenset([number])).file.contract) for number in (0, 1)] == [
        ["buy", "pay"],
        ["order", "settle"],
    ]


def test_the_parts_of_a_split_tool_are_one_piece():
    op = {"type": "object", "properties": {"op": {"enum": ["read", "cancel"]}}, "required": ["op"]}
    old = arm(contract={"order": {"parameters": op}}, reply={"mode": "tool"})
    split = [{"tool": f"{name}_order", "when": {"op": name}} for name in ("read", "cancel")]
    contract = {"read_order": {}, "cancel_order": {}}
    new = arm(contract=contract, reply={"mode": "tool"}, renamed={"order": split}, system="Hi.")
    pieces = Pieces(old, new, [position()])
    assert [list(pieces.between(frozenset([number])).file.contract) for number in (0, 1)] == [
        ["order"],
        [*contract],
    ]
