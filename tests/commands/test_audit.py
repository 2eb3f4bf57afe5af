import json
import random

import numpy as np
import pytest
from support.logs import user, write_log

from tabia import audit_logs
from tabia.checks.audit.model import Count
from tabia.errors import TabiaError

NAMES = ["Block", "Pass", "Flee"]


def clean_log(seed=0):
    """A harness that tells its model everything, and a model that picks at random: 20 matches of 10."""
    rng, lines = random.Random(seed), []
    for number in range(200):
        life, power, toughness = 30 + number, rng.randint(1, 9), rng.randint(1, 9)
        foe = {"name": "Bog Ox", "power": power, "toughness": toughness, "isAttacking": True, "damage": 0}
        action = {"type": rng.choice(NAMES).lower()}
        lines.append(
            {
                "match": f"m{number // 10}",
                "state": {"life": life, "foes": [foe]},
                "messages": user(f"Life: {life}. Bog Ox {power}/{toughness} attacks."),
                "options": [{"action": name.lower(), "name": name} for name in rng.sample(NAMES, 3)],
                "reply": f"It is a {power}/{toughness}.",
                "action": action,
                "executed": action,
                "cost_usd": 0.01,
            }
        )
    return lines


@pytest.fixture
def run(tmp_path):
    return lambda lines, **options: audit_logs(write_log(tmp_path / "log.jsonl", lines), **options)


def codes(result):
    return [finding.code for finding in result.findings]


@pytest.mark.parametrize("seed", range(5))
def test_a_clean_log_has_no_finding_and_nothing_unknown(run, seed):
    result = run(clean_log(seed))
    assert (codes(result), result.unknown, result.decisions, result.matches) == ([], {}, 200, 20)
    assert {use.verdict for use in result.information.fields} == {"present"}


def test_fields_that_the_prompt_leaves_out_are_found(run):
    lines = clean_log()
    for line in lines:
        line |= {"messages": user(f"Life: {line['state']['life']}. Bog Ox (tapped)."), "reply": "Hm."}
    result = run(lines)
    assert codes(result) == ["missing-information"] * 3
    assert {use.field: use.in_prompt.count for use in result.information.fields} == {
        "life": 200,
        "foes[].name": 200,
        "foes[].power": 0,
        "foes[].toughness": 0,
        "foes[].isAttacking": 0,
    }


def test_a_value_that_any_prompt_holds_by_chance_is_unknown_not_present(run):
    def verdict(prompt):
        lines = [{"state": {"mana": 1 + n % 3}, "messages": user(prompt.format(1 + n % 3))} for n in range(9)]
        return run(lines).information.fields[0].verdict

    assert verdict("1. Block 2. Pass 3. Flee") == "unknown"
    assert verdict("Mana: {}. 1. Block 2. Pass 3. Flee") == "present"


def test_values_are_found_however_numbers_and_words_are_set(run):
    state = {"total": 1200.5, "item": "苹果", "status": "in_transit", "by_id": {"17": {"count": 2.0}}}
    result = run([{"state": state, "messages": user("我有苹果, $1,200.50, In transit, x2")}])
    assert {use.field: use.verdict for use in result.information.fields} == dict.fromkeys(
        ["total", "item", "status", "by_id.*.count"], "present"
    )


def test_replies_that_cite_a_figure_that_their_prompt_lacks_are_counted_and_quoted(run):
    lines = clean_log()
    for line in lines[2::10]:
        line["reply"] = "The Ox is a 12/12, so I pass."
    result = run(lines)
    assert (codes(result), result.figures.invented.count, result.figures.citing) == (
        ["invented-figures"],
        20,
        200,
    )
    example = result.findings[0].examples[0]
    assert (example.place, example.quote) == ("log.jsonl:3", "12/12 in: The Ox is a 12/12, so I pass.")


@pytest.mark.parametrize(
    ("prompt", "reply", "pattern", "count"),
    [
        ("a 13/3", "a 3/3", None, 1),
        ("total: 1200.5", "I refund $1,200.50.", None, 0),
        ("total: 20", "I refund $25.", None, 1),
        ("today", "on 12/25/2026", None, 0),
        ("order 17", "order 18", r"order (\d+)", 1),
    ],
)
def test_what_counts_as_an_invented_figure(run, prompt, reply, pattern, count):
    assert run([{"messages": user(prompt), "reply": reply}], figures=pattern).figures.invented.count == count


def test_a_swapped_pair_shows_by_option(run):
    lines = clean_log()
    for line in lines:
        line["executed"] = {"block": "pass", "pass": "block", "flee": "flee"}[line["action"]["type"]]
    result = run(lines)
    assert codes(result) == ["not-executed", "swapped-options"]
    assert result.execution.differs.count == sum(line["executed"] != "flee" for line in lines)
    fates = {(fate.decided, fate.executed, fate.share.rate) for fate in result.execution.by_option}
    assert fates == {("Block", "Pass", 1), ("Pass", "Block", 1)}


def test_a_decision_that_is_asked_five_times_and_never_lands_is_found(run):
    lines = clean_log()
    lines[4:5] = [lines[4] | {"executed": None, "time": second} for second in range(5)]
    result = run(lines)
    assert codes(result) == ["not-executed", "repeated-decision"]
    assert (result.repeats.longest, result.repeats.repeated.count, result.repeats.repeated.of) == (5, 4, 204)
    assert (result.execution.differs.count, result.first_option.chosen.of) == (5, 200)
    assert result.findings[1].examples[0].quote.startswith("5 times: It is a")


def test_an_illegal_action_that_the_game_refused_is_no_fault_of_the_harness(run):
    lines = clean_log()
    lines[4] |= {"action": "dance", "executed": None}
    result = run(lines)
    assert (codes(result), result.execution.differs.of, result.first_option.unlisted) == ([], 199, 1)


def test_one_position_in_several_matches_is_no_repeat(run):
    assert run([clean_log()[0] | {"match": number} for number in range(5)]).repeats.longest == 1


def test_a_fallbacks_move_is_found(run):
    lines = clean_log()
    lines[0]["action"] = None
    assert codes(run(lines)) == ["substituted-action"]


def test_a_taste_for_the_first_option_is_set_against_chance(run):
    lines = clean_log()
    for line in lines[::2]:
        line["action"] = line["executed"] = line["options"][0]["action"]
    result = run(lines)
    assert (codes(result), result.first_option.chance) == (["first-option-bias"], pytest.approx(1 / 3))
    assert result.first_option.chosen.ci[0] > 1 / 3


def test_one_action_taken_nearly_always_is_found(run):
    lines = clean_log()
    for number, line in enumerate(lines):
        line["action"] = line["executed"] = "block" if number < 6 else "pass"
    result = run(lines)
    assert codes(result) == ["one-action"]
    assert [(share.action, share.share.count) for share in result.actions] == [("pass", 194), ("block", 6)]


def test_a_match_with_an_unpriced_decision_has_no_cost(run):
    costs = [("a", 1), ("a", 2), ("a", 3), ("b", 2), ("c", 1), ("c", None)]
    result = run([{"match": match, "action": "x", "cost_usd": cost} for match, cost in costs])
    length, cost = result.decisions_per_match, result.cost
    assert (length.mean, length.median, length.most, length.most_in) == (2, 2, 3, "a")
    assert length.ci == pytest.approx((0, 2 + 4.3027 / 3**0.5), abs=1e-4)
    assert (cost.total_usd, cost.priced, cost.per_match.matches, cost.per_match.mean) == (9, 5, 2, 4)


def test_what_a_log_cannot_show_is_unknown_not_zero(tabia, tmp_path):
    write_log(tmp_path / "log.jsonl", [{"action": "fold", "executed": None}] * 3)
    report = json.loads(tabia("audit", "log.jsonl", "--json").out)
    unknown = [
        "information",
        "figures",
        "execution",
        "repeats",
        "first_option",
        "decisions_per_match",
        "cost",
    ]
    assert (list(report["unknown"]), {report[key] for key in unknown}) == (unknown, {None})
    assert (report["findings"], report["actions"][0]["share"]["unit"]) == ([], "decision")
    printed = tabia("audit", "log.jsonl").out
    assert printed.count("Unknown: it needs") == 7
    assert report["actions"][0]["share"]["ci"] == pytest.approx([0.025 ** (1 / 3), 1], abs=0.003)
    assert "29.0 to 100.0*" in printed and "taken as independent" in printed


def test_intervals_hold_their_level_when_a_matchs_decisions_are_alike():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        sizes = rng.integers(5, 60, 12)
        hits = rng.binomial(sizes, rng.beta(0.6, 1.4, 12))
        part, whole = (Count(dict(enumerate(counts.tolist())), int(counts.sum())) for counts in (hits, sizes))
        low, high = part.out_of(whole).ci
        covered += low <= 0.3 <= high
    assert covered / 400 >= 0.95


def test_the_title_names_a_format_only_where_one_was_given(run):
    lines = [{"action": "a"}]
    assert (run(lines).title, run(lines, format="decisions").title) == ("logs", "decisions logs")


def test_one_player_can_be_audited_alone(run):
    lines = [{"player": "house", "action": "a"}, {"player": "other", "action": "b"}]
    assert [share.action for share in run(lines, player="house").actions] == ["a"]
    with pytest.raises(TabiaError, match="no player 'hause'; did you mean 'house'"):
        run(lines, player="hause")
    with pytest.raises(TabiaError, match="the logs hold no decision"):
        run([])


def test_a_logs_text_stays_text_in_the_terminal(tabia, tmp_path):
    line = {"messages": user("Go."), "reply": "[red]\x1b[2J 3/3 \ud800", "action": "[bold]x", "executed": "y"}
    write_log(tmp_path / "log.jsonl", [line])
    result = tabia("audit", "log.jsonl")
    assert (result.code, "\x1b" in result.out) == (0, False)
    assert r"[red]\x1b[2J 3/3 \ud800" in result.out and "[bold]x" in result.out


def test_bots_matches_have_no_finding(tabia):
    tabia("play", "liars-dice", "--player", "odds", "--player", "cautious", "--games", 4, "--out", "m")
    assert json.loads(tabia("audit", "m", "--from", "tabia", "--json").out)["findings"] == []


@pytest.mark.parametrize(("name", "moves", "retries"), [("connect-four", 20, 0), ("chess", 50, 1)])
def test_the_real_game_arena_replays_are_read(real_data, name, moves, retries):
    result = audit_logs(real_data / "game-arena" / f"{name}.json", "game-arena")
    assert (result.decisions, result.repeats.repeated.count, result.execution.differs.count) == (
        moves,
        retries,
        0,
    )
    assert (result.cost, result.first_option is None) == (None, name == "chess")
