import json
import sys
from pathlib import Path

import pytest

FOLD, CALL = ({"action": {"type": kind}, "name": kind.title()} for kind in ("fold", "call"))
EVERYTHING = {"user": "{{ state | tojson }} {{ options | tojson }}"}
NUMBERED = {
    "user": "{{ state }}{% for o in options %} {{ o.number }}. {{ o.name }}{% endfor %}",
    "reply": {"mode": "number"},
}


def pair(target=None, control=None, **both):
    """A target and a control, with these states."""
    states = {"target": target or {"pot": 10}, "control": control or {"pot": 20}}
    return [
        {"id": label[0], "label": label, "state": state, "options": [FOLD, CALL], **both}
        for label, state in states.items()
    ]


def named(*names):
    return [{"action": {"type": "fold", "how": "abc"[n]}, "name": name} for n, name in enumerate(names)]


@pytest.fixture
def write(tabia):
    def files(positions=None, *, suite=None, **arms):
        suite = {"watch": {"type": "fold"}, "positions": positions or pair(), **(suite or {})}
        arms = arms or {"arm": EVERYTHING}
        eval = {"positions": ["suite.yaml"], "arms": [f"{name}.yaml" for name in arms], "samples": 1}
        for name, content in {"suite": suite, "eval": eval | {"models": ["local/none"]}, **arms}.items():
            Path(f"{name}.yaml").write_text(json.dumps({"format": 1, **content}))
        return "eval.yaml"

    return files


class Linted:
    def __init__(self, result):
        self.json = json.loads(result.out)
        self.found = [(each["code"], each["arm"], each["place"]) for each in self.json["findings"]]
        self.reach = {each["field"]: each["reach"] for each in self.json["fields"]}
        assert result.code == (1 if self.found else 0)


@pytest.fixture
def lint(tabia, write):
    return lambda *positions, **more: Linted(tabia("lint", write(*positions, **more), "--json"))


def test_a_sound_eval_has_no_findings(tabia, write):
    result = tabia("lint", write())
    assert (result.code, result.out.split()[-4:]) == (0, ["state.pot", "shown", "No", "findings."])


def test_a_finding_has_a_code_a_place_and_a_remedy(lint):
    linted = lint(pair({"pot": 1, "odds": 2}), arm={"user": "{{ state.pot }}"})
    assert linted.json["findings"] == [
        {
            "code": "hidden-field",
            "arm": "arm",
            "file": "arm.yaml",
            "place": "state.odds",
            "message": "is not in the prompt",
            "severity": "note",
            "remedy": "Print the field in the arm. If the player may not see it, move it to 'hidden'.",
            "other_arm": None,
            "waived": None,
        }
    ]


def test_fields_inside_lists_are_traced_one_by_one(lint):
    state = {"seats": [{"chips": 5, "cards": ["Ah"], "tell": "blinks"}], "grid": [[1, 2]], "log": []}
    other = state | {"seats": [], "grid": [[3]]}
    user = "{% for s in state.seats %}{{ s.chips }} {{ s.cards }}{% endfor %} {{ state.grid }}"
    assert lint(pair(state, other), arm={"user": user}).reach == {
        "state.seats[].chips": "shown",
        "state.seats[].cards": "shown",
        "state.seats[].tell": "hidden",
        "state.grid": "shown",
        "state.log": "hidden",
    }


@pytest.mark.parametrize(
    ("value", "template", "reach"),
    [
        (5, "{{ 'deep' if state.x > 500 }}", "shown"),
        (0.25, "{{ state.x | round }}", "shown"),
        (False, "{{ 'all in' if state.x }}", "shown"),
        (None, "{{ state.x or '' }}", "shown"),
        ("a long story", "{{ state.x[:4] }}", "shown"),
        ("hearts", "{{ {'hearts': 'red'}[state.x] }}", "shown"),
        ([], "{% for spell in state.x %}{{ spell.name }}{% endfor %}", "shown"),
        ({}, "{{ state.x }}", "shown"),
        (["a", "b"], "{{ state.x | length }}", "hidden"),
        (["a", "b"], "{{ state.x[-1] }}", "partly"),
        (7, "seven is 7", "hidden"),
    ],
)
def test_a_field_is_shown_if_changing_it_changes_the_prompt(lint, value, template, reach):
    positions = pair({"pot": 1, "x": value}, {"pot": 2, "x": value})
    linted = lint(positions, arm={"user": "{{ state.pot }}" + template})
    assert (linted.reach["state.x"], len(linted.found)) == (reach, reach == "hidden")


def test_shuffled_options_do_not_make_a_hidden_field_look_shown(lint):
    arm = {"user": "{{ state.pot }} {{ options }}", "shuffle": True}
    assert lint(pair({"pot": 1, "x": 2}), arm=arm).reach == {"state.pot": "shown", "state.x": "hidden"}


def test_a_field_that_only_shapes_options_or_facts_is_a_finding_that_says_so(lint):
    state = {"dice": [5, 5, 2], "opponent_dice": 3, "bids": [{"by": "opponent", "count": 2, "face": 5}]}
    suite = {"game": "liars-dice", "positions": [{"id": "a", "label": "other", "state": state}]}
    linted = lint(suite=suite, arm={"user": "{{ facts.held }} {{ options | length }}"})
    assert (linted.reach["state.dice"], linted.reach["state.bids[].count"]) == ("facts", "options")
    assert linted.json["findings"][0]["message"] == "is not printed; it only shapes the facts"


def command(prompt, check="pass"):
    program = (
        "import json, os, sys\n"
        "for line in sys.stdin:\n"
        f"    state = json.loads(line)['state']; {check}\n"
        f"    print(json.dumps({{'messages': [{{'role': 'user', 'content': str({prompt})}}]}}), flush=True)"
    )
    return {"render": {"command": [sys.executable, "-S", "-c", program]}}


def test_a_command_is_traced_too_and_what_it_refuses_to_render_is_unknown(lint):
    states = ({"pot": pot, "odds": 3, "version": 1} for pot in (1, 2))
    linted = lint(pair(*states), arm=command("state['pot']", "assert state['version'] == 1"))
    assert linted.reach == {"state.pot": "shown", "state.odds": "hidden", "state.version": "unknown"}
    assert linted.found == [("hidden-field", "arm", "state.odds")]


def test_a_prompt_that_differs_each_time_shows_no_field(lint):
    linted = lint(arm=command("os.urandom(8)"))
    assert (linted.reach, linted.found) == ({"state.pot": "unknown"}, [("unstable-prompt", "arm", "t")])


def test_an_arm_that_cannot_render_is_an_error_and_not_a_finding(tabia, write):
    result = tabia("lint", write(arm={"user": "{{ state.missing }}"}))
    assert result.code == 2
    assert result.err.startswith("arm.yaml: user: there is no field 'missing'")


def test_a_target_and_a_control_that_render_alike_are_found(lint):
    linted = lint(arm={"user": "{{ 'big' if state.pot > 100 else 'small' }}", "shuffle": True})
    assert linted.found == [("same-prompt", "arm", "t")]


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({"parts": {"unused": "words"}}, [("same-requests", "new", "old")]),
        ({"replicate": 1}, []),
        ({"shuffle": True}, []),
        ({"system": "Play well."}, []),
    ],
)
def test_two_arms_that_send_the_same_requests_are_found(lint, change, found):
    assert lint(old=EVERYTHING, new={"extends": "old.yaml", **change}).found == found


@pytest.mark.parametrize(
    ("names", "code"),
    [(["Fold", None], "unnamed-option"), ([" ", ""], "unnamed-option"), (["OK", "ok "], "same-name")],
)
def test_options_need_names_of_their_own(lint, names, code):
    assert lint(pair(options=named(*names))).found == [(code, None, "t"), (code, None, "c")]


def test_numbered_options_need_their_names_printed(lint):
    assert lint(arm=NUMBERED).found == []
    bare = NUMBERED | {"user": "{{ state }} Pick 1 or 2."}
    assert lint(arm=bare).found == [("unnamed-option", "arm", "options[].name")]


@pytest.mark.parametrize(
    ("names", "change", "collides"),
    [
        (["+1: draw", "0: scry", "−2: destroy"], {"reply": {"mode": "number", "number_from": 0}}, True),
        (["+1: draw", "0: scry", "−2: destroy"], {"reply": {"mode": "number", "number_from": 11}}, False),
        (["+1: draw", "0: scry", "−2: destroy"], {"reply": {"mode": "json"}}, False),
        (["Pay 1", "Pay 2"], {}, False),
        (["Pay 1", "Pay 2"], {"shuffle": True}, True),
        (["Pay 2.5 to play 2h", "Call 20 or 0.1"], {}, False),
    ],
)
def test_a_number_in_an_options_text_may_be_taken_for_another_option(lint, names, change, collides):
    linted = lint(pair(options=named(*names)), arm=NUMBERED | change)
    assert linted.found == [("number-collision", "arm", id) for id in "tc" if collides]


def test_only_a_printed_number_collides(lint):
    positions = pair(options=[FOLD | {"facts": {"cost": -2}}, CALL | {"facts": {"cost": 9}}])
    assert lint(positions, arm=NUMBERED).found == []
    printed = NUMBERED | {"user": NUMBERED["user"].replace("o.name", "o.name ~ ' ' ~ o.facts.cost")}
    (message,) = {each["message"] for each in lint(positions, arm=printed).json["findings"]}
    assert message == "the text of the option 'Fold' has a 2, which also numbers another option"


def test_a_watched_action_must_match_an_option(lint):
    positions = pair()
    positions[0]["options"] = [CALL]
    assert lint(positions).found == [("unmatched-watch", None, "t")]
    misspelt = {"watch": [{"type": "fold"}, {"type": "cal"}]}
    assert lint(suite=misspelt).found == [("unmatched-watch", None, "watch")]


@pytest.mark.parametrize(("watched", "found"), [("refund", 0), ("respond", 0), ("refnud", 2)])
def test_an_agents_watched_action_must_be_in_the_contract(lint, watched, found):
    positions = [
        {"id": label, "label": label, "messages": [{"role": "user", "content": label}]}
        for label in ("target", "control")
    ]
    arm = {"contract": {"refund": {}}, "reply": {"mode": "tool", "no_call": {"type": "respond"}}}
    linted = lint(positions, suite={"watch": {"type": watched}}, arm=arm)
    assert ([code for code, *_ in linted.found], linted.reach) == (["unmatched-watch"] * found, {})


def test_targets_need_controls_that_watch_the_same_action(lint):
    target, control = pair()
    for positions in ([target], [target, control | {"watch": {"type": "call"}}]):
        assert lint(positions).found == [("no-controls", None, "positions")]


BLIND = {"user": "{{ state.pot }}"}
SECRETS = {"pot": 1, "seat": {"a": 1}, "seats": [{"b": 2}]}


@pytest.mark.parametrize(
    ("key", "left"),
    [
        ("hidden-field", []),
        ("hidden-field state.seat", ["state.seats[].b"]),
        ("hidden-field state.seats", ["state.seat.a"]),
        ("same-prompt", ["state.seat.a", "state.seats[].b"]),
    ],
)
def test_an_arm_waives_a_code_or_one_place(lint, key, left):
    linted = lint(pair(SECRETS), arm=BLIND | {"waive": {key: "It is noise."}})
    assert [place for *_, place in linted.found] == left
    assert [each["waived"] for each in linted.json["waived"]] == ["It is noise."] * (2 - len(left))


def test_a_waiver_covers_its_own_arm_and_the_positions(lint):
    waiving = BLIND | {"system": "Hi.", "waive": {"hidden-field": "Blind.", "no-controls": "Never right."}}
    linted = lint(pair({"pot": 1, "x": 2})[:1], old=BLIND, new=waiving)
    assert linted.found == [("hidden-field", "old", "state.x")]


@pytest.mark.parametrize(
    ("waive", "message"),
    [
        ({"hiden-field": "Why."}, "lint has no finding 'hiden-field'; did you mean 'hidden-field'?"),
        ({"hidden-field": " "}, "'hidden-field' has no reason; say why the finding is acceptable"),
    ],
)
def test_a_waiver_needs_a_real_code_and_a_reason(tabia, write, waive, message):
    result = tabia("lint", write(arm=EVERYTHING | {"waive": waive}))
    assert (result.code, result.err) == (2, f"arm.yaml: waive: {message}\n")


def test_the_terminal_shows_foreign_text_as_text_and_folds_long_lists(tabia, write):
    positions = [pair({"[red]\x1b": n}, options=named(None))[0] | {"id": f"p{n}"} for n in range(7)]
    out = tabia("lint", write(positions, arm=EVERYTHING | {"waive": {"no-controls": "[b]None."}})).out
    for text in (
        r"state.[red]\x1b",
        "- and 2 more, which --json lists",
        "Waived: [b]None.",
        "7 findings; 1 waived.",
    ):
        assert text in out


def test_the_naive_magic_arm_hides_the_board_and_the_informed_one_passes(tabia, root):
    linted = Linted(tabia("lint", root / "evals" / "magic-blocking.yaml", "--json"))
    stats = [
        f"{side}[].{stat}" for side in ("creatures", "opponent_creatures") for stat in ("power", "toughness")
    ]
    for field in (*stats, "attackers", "mana", "stack"):
        assert ("hidden-field", "naive", f"state.{field}") in linted.found
    assert {arm for _, arm, _ in linted.found} == {"naive"}
    assert {each["reach"] for each in linted.json["fields"] if each["arm"] == "informed"} == {"shown"}
    assert linted.json["waived"] == []


def test_every_other_shipped_eval_passes(tabia, root):
    others = [path for path in (root / "evals").glob("*.yaml") if path.stem != "magic-blocking"]
    assert others
    assert {path.name: tabia("lint", path).code for path in others} == {path.name: 0 for path in others}
