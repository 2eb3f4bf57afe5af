import gzip
import json
import random

import pytest

from tabia.errors import TabiaError
from tabia.games import find_game
from tabia.games.magic.board import Board
from tabia.logs.mtga import read

MAGIC = find_game("magic")
BLOCK = {"type": "block", "blocks": [{"blocker": 10, "attacker": 20}]}
SUMMARY = (
    "[Message summarized because one or more GameStateMessages exceeded the limit.]\n::: GameStateMessage\n"
)


def server(**message):
    event = {"greToClientEvent": {"greToClientMessages": [{"systemSeatIds": [2], **message}]}}
    return f"[UnityCrossThreadLogger] GreToClientEvent\n{json.dumps(event)}\n"


def client(kind, **payload):
    message = {"payload": {"type": f"ClientMessageType_{kind}", **payload}}
    return f"[UnityCrossThreadLogger] ClientToGremessage\n{json.dumps(message, indent=2)}\n"


def diff(**state):
    return server(gameStateMessage={"type": "GameStateType_Diff", **state})


def creature(id, seat, power, toughness, *abilities, **more):
    return {
        "instanceId": id,
        "controllerSeatId": seat,
        "cardTypes": ["CardType_Creature"],
        "subtypes": ["SubType_Elf", "SubType_Scout"],
        "power": {"value": power} if power else {},
        "toughness": {"value": toughness},
        "uniqueAbilities": [{"grpId": ability} for ability in abilities],
        **more,
    }


def attacker(id, *stats, target=2):
    return creature(id, 1, *stats, attackState="AttackState_Attacking", attackInfo={"targetId": target})


def land(id, seat, **more):
    return {"instanceId": id, "controllerSeatId": seat, "cardTypes": ["CardType_Land"], **more}


def battlefield(*ids):
    return {"zoneId": 28, "type": "ZoneType_Battlefield", "objectInstanceIds": list(ids)}


def full(*objects):
    objects = objects or (creature(10, 2, 3, 3), attacker(20, 2, 2))
    state = {
        "type": "GameStateType_Full",
        "gameInfo": {"matchID": "0123456789", "gameNumber": 1},
        "turnInfo": {"turnNumber": 5, "step": "Step_DeclareBlock"},
        "players": [{"systemSeatNumber": 1, "lifeTotal": 12}, {"systemSeatNumber": 2, "lifeTotal": 7}],
        "zones": [battlefield(*(each["instanceId"] for each in objects))],
        "gameObjects": objects,
    }
    return server(gameStateMessage=state)


def ask(able=(20,), selected=()):
    blocker = {"blockerInstanceId": 10, "attackerInstanceIds": able, "selectedAttackerInstanceIds": selected}
    return server(declareBlockersReq={"blockers": [blocker]})


def select(*attackers):
    blocker = {"blockerInstanceId": 10, "selectedAttackerInstanceIds": attackers}
    return client("DeclareBlockersResp", declareBlockersResp={"selectedBlockers": [blocker]})


def hit(target, damage, kind=1):
    details = [{"key": "damage", "valueInt32": [damage]}, {"key": "type", "valueInt32": [kind]}]
    return {"type": ["AnnotationType_DamageDealt"], "affectedIds": [target], "details": details}


SUBMIT = client("SubmitBlockersReq")
BLOCKING = creature(10, 2, 3, 3, blockState="BlockState_Blocking", blockInfo={"attackerIds": [20]})
WHOLE = [
    full(),
    ask(),
    select(20),
    ask((), [20]),
    SUBMIT,
    diff(gameObjects=[BLOCKING]),
    diff(annotations=[hit(10, 2), hit(20, 3)], zones=[battlefield(10)], diffDeletedInstanceIds=[20]),
]


@pytest.fixture
def decisions(tmp_path):
    def decide(*entries):
        (tmp_path / "Player.log").write_text("".join(entries))
        return list(read(tmp_path / "Player.log"))

    return decide


def test_a_request_that_is_sent_again_is_one_decision(decisions):
    (decision,) = decisions(*WHOLE)
    assert (decision.game, decision.action, decision.executed, decision.tags) == ("magic", BLOCK, BLOCK, ())
    assert decision.source == {"file": "Player.log", "line": 4, "match": "0123456789", "game": 1, "turn": 5}
    assert decision.hidden == {"engine_blocks": [[10, 20]], "logged_damage": 0, "logged_deaths": [20]}


def test_the_board_is_read_from_the_defenders_seat(decisions):
    objects = [
        creature(10, 2, 0, 4, 13, 1, damage=1),
        attacker(20, 2, 2, 8, 15),
        attacker(21, 1, 1, target=99),
    ]
    objects += [creature(22, 1, 5, 5, isTapped=True), land(30, 2), land(31, 2, isTapped=True), land(32, 1)]
    stack = {"zoneId": 27, "type": "ZoneType_Stack", "objectInstanceIds": [40]}
    spell = diff(zones=[stack], gameObjects=[{"instanceId": 40, "cardTypes": ["CardType_Instant"]}])
    (decision,) = decisions(full(*objects), spell, ask([20, 21]))
    elf = {"name": "Elf Scout", "damage": 0, "tapped": False, "keywords": []}
    assert decision.state == {
        "life": 7,
        "opponent_life": 12,
        "creatures": [
            elf | {"id": 10, "power": 0, "toughness": 4, "keywords": ["deathtouch", "reach"], "damage": 1}
        ],
        "opponent_creatures": [
            elf | {"id": 20, "power": 2, "toughness": 2, "keywords": ["flying", "vigilance"]},
            elf | {"id": 21, "power": 1, "toughness": 1},
            elf | {"id": 22, "power": 5, "toughness": 5, "tapped": True},
        ],
        "attackers": [20],
        "planeswalker_attackers": [21],
        "forbidden_blocks": [],
        "mana": 1,
        "stack": ["Instant"],
    }


def test_a_block_that_is_taken_back_is_no_block(decisions):
    (decision,) = decisions(full(), ask(), select(20), ask((), [20]), select(), ask(), SUBMIT)
    assert decision.action == {"type": "no_block"}


def test_what_the_log_stops_short_of_is_unknown(decisions):
    (decision,) = decisions(full(), ask(), select(20))
    assert (decision.action, decision.executed, list(decision.hidden)) == (None, None, ["engine_blocks"])


def test_only_this_combats_damage_is_counted(decisions):
    damage = [diff(annotations=[hit(2, 2), hit(2, 5, kind=2)]), diff(annotations=[hit(2, 2)])]
    next_turn = diff(turnInfo={"turnNumber": 6}, annotations=[hit(2, 9)])
    (decision,) = decisions(full(), ask(), SUBMIT, *damage, next_turn)
    assert decision.hidden["logged_damage"] == 4


@pytest.mark.parametrize("turn", [{"turnNumber": 7}, {"turnNumber": 5, "step": "Step_DeclareAttack"}])
def test_each_combat_is_a_decision(decisions, turn):
    assert len(decisions(full(), ask(), SUBMIT, diff(turnInfo=turn), ask(), SUBMIT)) == 2


def test_a_summarized_message_makes_boards_stale_until_a_full_state(decisions):
    later = [diff(turnInfo={"turnNumber": 6}), full(), ask()]
    assert [d.tags for d in decisions(full(), SUMMARY, ask(), SUBMIT, *later)] == [("stale",), ()]


def test_a_board_whose_creatures_went_unlogged_is_not_guessed(decisions):
    (decision,) = decisions(full(attacker(20, 2, 2)), SUMMARY, ask(), SUBMIT)
    assert (decision.state, decision.action) == (None, {"type": "no_block"})


def test_the_engine_has_the_last_word_on_what_may_not_block(decisions):
    (decision,) = decisions(full(creature(10, 2, 3, 3), attacker(20, 2, 2), attacker(21, 1, 1, 7777)), ask())
    assert decision.tags == ("unread-text", "blocks-differ")
    assert [option.action for option in MAGIC.options(decision.state)] == [{"type": "no_block"}, BLOCK]


def test_gzip_and_windows_line_ends_change_nothing(decisions, tmp_path):
    path = tmp_path / "Player.log.gz"
    path.write_bytes(gzip.compress("".join(WHOLE).replace("\n", "\r\n").encode("utf-8-sig")))
    (plain,), (packed,) = decisions(*WHOLE), read(path)
    assert (packed.state, packed.action, packed.hidden) == (plain.state, plain.action, plain.hidden)


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (["Mono path[0] = ...\n"], r"Player.log: has no game states from MTG Arena; .* Detailed Logs"),
        ([full(), ask()[:-30]], r"Player.log:4: not valid JSON .*; copy the log again"),
        ([full(), ask(), SUBMIT[:-4]], r"Player.log:\d+: not valid JSON"),
        ([full(), ask(["x"])], r"Player.log:4: .*attackerInstanceIds\[0\]: should be a valid integer"),
        ([full(), ask().replace("[2]", "[]")], r"Player.log:4: a request to block names no seat"),
    ],
)
def test_a_malformed_log_is_refused_with_its_line(decisions, entries, message):
    with pytest.raises(TabiaError, match=message):
        decisions(*entries)


def test_no_damage_to_a_log_gives_anything_but_decisions_or_a_clear_error(decisions):
    rng, refused = random.Random(0), 0
    junk = ["null", "[]", "{}", "-1", "0", '"x"', "1e999", "true", "9" * 5000, "[" * 5000]
    words = "".join(WHOLE).replace(",", " ,").replace("}", " }").replace("]", " ]").split(" ")
    for _ in range(400):
        damaged = list(words)
        damaged[rng.randrange(len(words))] = rng.choice([*junk, "", rng.choice(words)])
        try:
            decisions(" ".join(damaged))
        except TabiaError:
            refused += 1
    assert 0 < refused < 400


@pytest.fixture(scope="module")
def real(real_data):
    return [list(read(real_data / "mtga" / f"player-{number}.log.gz")) for number in (1, 2, 3)]


@pytest.fixture(scope="module")
def real_boards(real):
    return [decision for log in real for decision in log if decision.state]


def test_the_real_logs_have_4_6_and_7_decisions_of_which_one_lost_its_board(real):
    assert [len(log) for log in real] == [4, 6, 7]
    assert [d.tags for log in real for d in log if not d.state] == [("stale", "unread-text")]


def test_our_legal_blocks_are_the_engines_on_all_16_real_boards(real_boards):
    assert len(real_boards) == 16
    for decision in real_boards:
        options = MAGIC.options(decision.state | {"forbidden_blocks": []})
        ours = {(b["blocker"], b["attacker"]) for option in options for b in option.action.get("blocks", [])}
        assert sorted(map(list, ours)) == decision.hidden["engine_blocks"]


def test_our_damage_and_deaths_are_the_logged_ones_in_all_15_real_combats_that_log_them(real_boards):
    fought = [decision for decision in real_boards if "logged_damage" in decision.hidden]
    assert len(fought) == 15
    for decision in fought:
        names = Board.model_validate(decision.state).names
        (played,) = [o.facts for o in MAGIC.options(decision.state) if o.action == decision.action]
        assert decision.executed == decision.action
        assert played["damage"] == decision.hidden["logged_damage"]
        assert {*played["kills"], *played["loses"]} == {names[id] for id in decision.hidden["logged_deaths"]}
