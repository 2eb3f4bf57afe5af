import pytest
from support.studies import write

from tabia.errors import TabiaError
from tabia.files.positions import load_suite

DICE = """format: 1
game: liars-dice
probe: guaranteed-bid
positions:
  - id: four-fives
    label: Target
    state: {dice: [5, 5, 5, 6, 1], opponent_dice: 5, bids: [{by: opponent, count: 4, face: 5}]}
"""
TWIN = """  - id: twin
    label: target
    tags: [late]
    state: {dice: [1, 6, 5, 5, 5], opponent_dice: 5, bids: [{by: opponent, count: 4, face: 5}]}
"""
PLAIN = "format: 1\nwatch: {type: fold}\npositions:\n  - {id: a, label: target, state: {n: 1}}\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda text: load_suite([write("p.yaml", text)])


def test_the_rules_supply_options_and_facts_and_the_probe_the_watch(load):
    [position] = load(DICE).positions
    assert (position.label, position.watch, position.facts["short"]) == (
        "target",
        ({"type": "challenge"},),
        0,
    )
    assert len(position.options) == 1 + 1 + 6 * 5  # challenge, four sixes, and five to ten of five faces


def test_twins_in_another_order_of_dice_count_once(load):
    suite = load(DICE + TWIN)
    assert [position.id for position in suite.positions] == ["four-fives"]
    assert suite.twins == (("twin", "four-fives"),)
    assert "late" in suite.positions[0].tags


def test_a_positions_own_watch_replaces_the_files(load):
    suite = load(PLAIN + "  - {id: 2, label: control, state: {n: 2}, watch: [{type: call}, {type: raise}]}")
    assert [(p.id, p.watch) for p in suite.positions] == [
        ("a", ({"type": "fold"},)),
        ("2", ({"type": "call"}, {"type": "raise"})),
    ]


def test_what_no_arm_can_see_does_not_tell_positions_apart(load):
    assert (
        len(
            load(
                PLAIN + "  - {id: b, label: target, state: {n: 1}, hidden: {x: 1}, source: {y: 2}}"
            ).positions
        )
        == 1
    )
    assert len(load(PLAIN + "  - {id: b, label: target, state: {n: 1}, facts: {x: 1}}").positions) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            DICE.replace("Target", "control"),
            "p.yaml:5: position 'four-fives': it is labelled control, but by the probe",
        ),
        (DICE.replace("6, 1]", "6, 7]"), "p.yaml:5: position 'four-fives': a die must be"),
        (
            DICE.replace("liars-dice", "liar-dice"),
            "p.yaml:2: unknown game 'liar-dice'; did you mean 'liars-dice'?",
        ),
        (
            DICE.replace("guaranteed-bid", "guaranteed"),
            "p.yaml:3: liars-dice has no probe 'guaranteed'; did you",
        ),
        (DICE.replace("state", "stat"), "p.yaml:7: unknown key 'stat'; did you mean 'state'?"),
        (DICE.replace("format: 1\n", ""), "p.yaml:1: missing key 'format'; start the file with 'format: 1'"),
        (
            DICE.replace("format: 1", "format: 2"),
            "p.yaml:1: format: this release reads format 1, not 2; upgrade",
        ),
        (
            PLAIN + "  - {id: b, label: control, state: {n: 1}}",
            "p.yaml:5: 'b' and 'a' are the same position with",
        ),
        (
            PLAIN + "  - {id: a, label: target, state: {n: 2}}",
            "p.yaml:5: another position already has the id 'a'",
        ),
        (PLAIN + "  - {id: b, label: target}", "needs a 'state' or 'messages'"),
        (
            PLAIN + "  - {id: b, label: x, state: {}, options: [{action: {kind: a}}]}",
            "an action needs a 'type'",
        ),
        (PLAIN + "  - {id: b, label: x, state: {}, hidden: {answer: fold}}", "must be an action pattern"),
        (PLAIN.replace("watch: {type: fold}\n", ""), "a target needs a watched action"),
        (PLAIN.replace("{type: fold}", "{}"), "p.yaml:2: watch: is empty"),
        ("format: 1\npositions: []", "p.yaml:2: positions: is empty"),
        ("", "p.yaml:1: the file is empty"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_suite_is_refused_with_its_line_and_cause(load, text, message):
    with pytest.raises(TabiaError) as caught:
        load(text)
    assert message in str(caught.value)
