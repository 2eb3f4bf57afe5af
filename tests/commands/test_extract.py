import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support.logs import TOOLS, ticket, user, write_log

from tabia import extract_positions
from tabia.errors import TabiaError
from tabia.files.arms import load_arm
from tabia.files.positions import load_suite
from tabia.suites.extract import pool

LABELS = ("--target", "state.days > 30", "--control", "20 <= state.days <= 30", "--watch", "refund")
SUITE = Path("suite.yaml")


@pytest.fixture
def run(tabia):
    def run(lines, *flags):
        return tabia(
            "extract", write_log(Path("agent.jsonl"), lines), "--from", "decisions", "--out", SUITE, *flags
        )

    return run


def positions():
    return load_suite([SUITE]).positions


def dice(count, **more):
    state = {"dice": [5, 1, 2], "opponent_dice": 3, "bids": [{"by": "opponent", "count": count, "face": 5}]}
    return {"state": state, "messages": user("Your move.")} | more


def test_expressions_label_and_every_decision_is_accounted_for(run):
    result = run([ticket(1, 45), ticket(2, 30), ticket(3, 5), ticket(1, 45), {"action": "wait"}], *LABELS)
    assert result.out == (
        "Read 5 decisions and found 1 target and 1 control.\n"
        "Left out: 1 with no state or messages in the log; 1 neither a target nor a control; 1 twin of another.\n"
        "Wrote 1 target and 1 control to suite.yaml.\n"
    )
    target, control = positions()
    assert (target.id, target.label, control.label) == ("ticket-1-line-1", "target", "control")
    assert (target.messages, target.watch) == (ticket(1, 45)["messages"], ({"type": "refund"},))
    assert target.hidden == {"recorded": {"action": {"type": "refund", "amount": 20}}}
    assert target.source.items() >= {"file": "agent.jsonl", "line": 1, "match": "ticket-1"}.items()


@pytest.mark.parametrize("watch", ["hidden.blunders", "Challenge", '{"type": "bid", "face": 9}'])
def test_a_watch_that_matches_no_option_is_refused(run, watch):
    result = run([dice(2, game="liars-dice")], "--target", "true", "--watch", watch)
    assert result.code == 2 and "matches no option" in result.err and not SUITE.exists()


def test_a_watch_may_name_a_tool_that_was_offered_and_never_called(run):
    line = {"messages": user("Hello."), "tools": TOOLS, "action": {"type": "respond"}}
    assert run([line], "--target", "true", "--watch", "refunds").code == 2
    assert run([line], "--target", "true", "--watch", "refund").code == 0


def test_a_watch_that_the_log_cannot_vouch_for_gets_a_warning(run):
    result = run([ticket(1, 45)], "--target", "true", "--watch", "refunds")
    assert result.code == 0 and "No logged action matches" in result.out + result.err


def test_with_no_way_to_label_every_decision_is_unlabelled(run):
    run([ticket(1, 45, tags=["big order"], hidden={"answer": {"type": "respond"}}), ticket(2, 5)])
    assert [position.label for position in positions()] == ["unlabelled"] * 2
    assert (positions()[0].tags, positions()[0].hidden["answer"]) == (("big-order",), {"type": "respond"})


def test_a_probe_labels_finds_twins_by_the_rules_and_leaves_the_prompt_to_the_arms(run):
    twin = dice(2)
    twin["state"]["dice"].reverse()
    assert run([dice(2, tools=TOOLS), twin, dice(3), dice(4)], "--probe", "guaranteed-bid").code == 0
    assert [(p.label, p.game, p.messages) for p in positions()] == [
        ("target", "liars-dice", None),
        ("control", "liars-dice", None),
    ]
    assert not Path("suite.tools.json").exists()


def test_an_expression_sees_what_the_games_rules_supply(run):
    lines = [dice(count, game="liars-dice") for count in (2, 3, 4)]
    run(lines, "--target", "facts.short == 2", "--watch", '{"type": "bid", "face": 6}', "--no-messages")
    (position,) = positions()
    assert (position.state["bids"][0]["count"], position.messages) == (4, None)
    assert position.watch == ({"type": "bid", "face": 6},)


def test_twins_that_are_labelled_both_ways_are_left_out(run):
    lines = [ticket(1, 5), ticket(1, 5, action="respond"), ticket(1, 5), ticket(2, 5)]
    result = run(
        lines,
        "--target",
        "action.type == 'refund'",
        "--control",
        "action.type != 'refund'",
        "--watch",
        "refund",
    )
    assert [position.state["order"] for position in positions()] == [2]
    assert "1 both a target and a control" in result.out
    assert result.err == "The logs have no position labelled control.\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--target", "state.days > 30"), "--target and --control need --watch"),
        (("--target", "stat.days", "--watch", "x"), "--target: unknown name 'stat'; did you mean 'state'?"),
        (("--target", "state.dais > 1", "--watch", "x"), "agent.jsonl:1: --target: there is no field 'dais'"),
        (
            ("--target", "true", "--control", "true", "--watch", "x"),
            "agent.jsonl:1: both --target and --control",
        ),
        (
            ("--target", "false", "--watch", "x"),
            "suite.yaml: not written: no position in 1 decision (1 neither",
        ),
        (("--target", "match > 1", "--watch", "x"), "agent.jsonl:1: --target: '>' not supported between"),
        (("--watch", "{type: x"), "--watch '{type: x' is neither a type nor JSON"),
        (("--probe", "guaranteed-bids"), "unknown probe 'guaranteed-bids'; did you mean 'guaranteed-bid'?"),
        (("--probe", "guaranteed-bid"), "agent.jsonl:1: unknown key 'order'"),
        (("--probe", "guaranteed-bid", *LABELS), "give either --probe, or --target and --control"),
        (("--from", "openia"), "unknown log format 'openia'; did you mean 'openai'?"),
        (("missing.jsonl",), "missing.jsonl: there is no such log"),
        (("--out", "."), ".: --out names a file"),
        (
            ("--out", "agent.jsonl"),
            "agent.jsonl: it has been edited or added to, or `tabia extract` did not write",
        ),
    ],
)
def test_bad_usage_is_explained_and_writes_nothing(run, flags, message):
    result = run([ticket(1, 45)], *flags)
    assert (result.code, result.err[: len(message)], SUITE.exists()) == (2, message, False)


def orders():
    return [position.state["order"] for position in positions()]


def test_a_choice_depends_on_the_seed_but_not_on_the_order_of_the_log(run, monkeypatch):
    monkeypatch.setattr(pool, "SHORTLIST", 20)
    lines = [ticket(number, 21 + number % 20) for number in range(200)]
    assert "found 100 targets and 100 controls" in run(lines, *LABELS, "--per-label", 5).out
    first = orders()
    assert Counter(position.label for position in positions()) == {"target": 5, "control": 5}
    random.Random(0).shuffle(lines)
    run(lines * 2, *LABELS, "--per-label", 5)
    assert orders() == first
    run(lines, *LABELS, "--per-label", 5, "--seed", 1)
    assert orders() != first


def test_a_choice_takes_in_the_rare_kinds_and_leaves_forced_moves_for_last(run):
    kinds = ["card"] * 100 + ["cash", "gift", "loan"]
    lines = [{"state": {"order": n, "paid": kind}, "options": ["a", "b"]} for n, kind in enumerate(kinds)]
    lines.append({"state": {"order": 0, "paid": "never"}, "options": ["a"]})
    run(lines, "--per-label", 5)
    assert Counter(p.state["paid"] for p in positions()) == {"card": 2, "cash": 1, "gift": 1, "loan": 1}
    assert run(lines, "--per-label", 200).err == "The logs have only 104 positions labelled unlabelled.\n"


def test_a_suite_too_large_to_load_is_refused_early(run, monkeypatch):
    monkeypatch.setattr(pool, "MAX_BYTES", 1000)
    assert "take fewer with --per-label" in run([ticket(number, 5) for number in range(10)]).err


def test_an_untouched_suite_is_replaced_and_an_edited_one_only_by_force(run):
    run([ticket(1, 45)])
    assert run([ticket(2, 45)]).code == 0
    SUITE.write_text(graded := SUITE.read_text().replace("unlabelled", "fine"))
    assert (run([ticket(3, 45)]).code, SUITE.read_text()) == (2, graded)
    assert (run([ticket(3, 45)], "--force").code, orders()) == (0, [3])


def test_append_keeps_every_edit_and_brings_back_nothing_that_was_edited_or_deleted(run):
    lines = [ticket(number, 45) for number in range(1, 5)]
    run(lines[:3])
    text = SUITE.read_text().replace("label: unlabelled", "label: target  # far too late, naïve", 1)
    text = text.replace("positions:", "watch: {type: refund}\npositions:").replace("Order 2", "Order two")
    SUITE.write_text(text := re.sub(r"  - id: ticket-3.*?\n\n#", "\n#", text, flags=re.DOTALL))
    result = run(lines, "--append")
    assert "3 extracted before" in result.out
    assert [(p.state["order"], p.label) for p in positions()] == [
        (1, "target"),
        (2, "unlabelled"),
        (4, "unlabelled"),
    ]
    after = iter(SUITE.read_text().splitlines())
    assert all(line in after for line in text.splitlines() if not line.startswith("# checksum"))
    once = SUITE.read_bytes()
    assert (run(lines, "--append").code, SUITE.read_bytes()) == (0, once)


def test_a_suite_that_was_added_to_is_not_replaced(run):
    run([ticket(1, 45)], "--append")
    run([ticket(2, 45)], "--append")
    assert (run([ticket(3, 45)]).code, orders()) == (2, [1, 2])


@pytest.mark.parametrize(
    "save",
    [
        yaml.safe_dump,
        lambda suite: yaml.safe_dump(suite, allow_unicode=True, sort_keys=False, indent=4).rstrip(),
        lambda suite: "\ufeff" + yaml.safe_dump(suite, allow_unicode=True).replace("\n", "\r\n"),
        lambda suite: json.dumps(suite, ensure_ascii=False, indent=1),
    ],
)
def test_append_works_on_a_suite_however_it_was_saved(run, save):
    run([ticket(1, 45)], *LABELS)
    suite = yaml.safe_load(SUITE.read_text())
    suite["positions"][0]["state"]["note"] = "退款 😀"
    SUITE.write_bytes(save(suite).encode())
    assert run([ticket(1, 45), ticket(2, 45)], *LABELS[:4], "--append").code == 0
    assert (orders(), positions()[1].messages) == ([1, 2], ticket(2, 45)["messages"])


def test_appended_positions_keep_their_own_watch_and_get_ids_of_their_own(run):
    run([ticket(1, 45)], *LABELS)
    run([ticket(1, 46)], *LABELS[:5], "escalate", "--append")
    assert [position.watch for position in positions()] == [({"type": "refund"},), ({"type": "escalate"},)]
    assert len({position.id for position in positions()}) == 2
    assert "its game is not set" in run([dice(2)], "--probe", "guaranteed-bid", "--append").err


def test_logged_tools_go_beside_the_suite_and_replay_with_it(run):
    assert "suite.tools.json" in run([ticket(1, 45, tools=TOOLS)]).out
    Path("arm.yaml").write_text(
        "format: 1\ntools: suite.tools.json\nreply: {mode: tool, no_call: {type: respond}}"
    )
    body = load_arm("arm.yaml").render(positions()[0]).body
    assert body == {"messages": ticket(1, 45)["messages"], "tools": TOOLS, "tool_choice": "auto"}


def test_an_edited_tool_is_kept_and_a_difference_is_told(run):
    run([ticket(1, 45, tools=TOOLS)])
    tools = Path("suite.tools.json")
    tools.write_text(tools.read_text().replace("Refund an order.", "Mine."))
    result = run([ticket(2, 45, tools=[*TOOLS, {"name": "escalate"}])], "--append")
    first, second = json.loads(tools.read_text())
    assert (first["function"]["description"], second) == ("Mine.", {"name": "escalate"})
    assert result.err.startswith("Some positions were logged with another definition of refund.\n")
    assert [position.tools and position.tools[0] for position in positions()] == [None, TOOLS[0]]


AWKWARD = [
    "\n",
    " ",
    "\r",
    "\t",
    "#",
    "- ",
    "...",
    "---",
    ": ",
    "\x85",
    "\u2028",
    "\ufeff",
    "\x00",
    "é😀",
    "1",
    "no",
    "'",
]


@given(
    st.lists(
        st.lists(st.sampled_from([*AWKWARD, "word " * 25])).map("".join), min_size=2, max_size=3, unique=True
    )
)
def test_any_prompt_survives_writing_and_appending_exactly(tmp_path_factory, prompts):
    folder = tmp_path_factory.mktemp("exact")
    for prompt in prompts:
        log = write_log(folder / "log.jsonl", [{"messages": user(prompt)}])
        extract_positions(log, "decisions", out=folder / "suite.yaml", append=True)
    assert [position.messages for position in load_suite([folder / "suite.yaml"]).positions] == list(
        map(user, prompts)
    )


def test_a_game_with_no_rules_is_refused_with_the_way_out(run):
    assert re.fullmatch(
        r"agent.jsonl:1: .* not 'poker'; leave the key out\n", run([dice(2, game="poker")]).err
    )


def test_decisions_of_two_games_do_not_share_a_suite(tmp_path):
    log = write_log(tmp_path / "log.jsonl", [dice(2, game="liars-dice"), ticket(1, 5)])
    with pytest.raises(
        TabiaError, match=r"log\.jsonl:2: its game is not named, but earlier decisions had liars-dice"
    ):
        extract_positions(log, "decisions", out=tmp_path / "suite.yaml")


def test_the_shipped_liars_dice_suites_are_what_the_recorded_matches_give(tabia, root):
    tabia(
        "play",
        "liars-dice",
        "--player",
        "cautious",
        "--player",
        "bluffer",
        "--games",
        100,
        "--seed",
        1,
        "--out",
        "m",
    )
    tabia("extract", "m", "--from", "tabia", "--probe", "guaranteed-bid", "--per-label", 50, "--out", SUITE)
    small, large = (
        load_suite([root / "positions/liars-dice" / name]).positions
        for name in ("guaranteed-bids.yaml", "guaranteed-bids-50.yaml")
    )
    assert (large, small) == (positions(), large[:10] + large[50:60])


@pytest.mark.parametrize("flags", [[], ["--per-label", "40"]])
def test_a_suite_too_large_as_yaml_is_refused_before_it_is_laid_out(tabia, tmp_path, monkeypatch, flags):
    monkeypatch.setattr("tabia.suites.extract.suite_file.MAX_BYTES", 100_000)
    monkeypatch.setattr("tabia.suites.extract.suite_file._items", None)
    # 80 KB as JSON, but YAML indents each of the short lines.
    lines = [{"messages": [{"role": "user", "content": f"{number:02}\n" * 500}]} for number in range(40)]
    result = tabia("extract", write_log(tmp_path / "log.jsonl", lines), "--out", "suite.yaml", *flags)
    assert (result.code, "take fewer with --per-label" in result.err) == (2, True)
