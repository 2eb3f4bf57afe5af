"""`run --explain` on an agent's study, and `tabia cover`."""

import json
from pathlib import Path

from support.desk import EVAL, POLICY, TICKETS, edit, logged, number_of
from support.provider import fault
from support.wire import Say

from tabia.stats.flips import Flip, side_by_side


def causes(desk):
    assert desk.run("--explain").code == 1
    return {f"{row['before']} → {row['after']}": row["cause"] for row in desk.report["changed"]}


def test_each_changed_decision_gets_its_own_cause_and_a_harmless_edit_none(desk):
    desk.init([logged(n, f"Today is 2026-03-{n + 1:02}.\n{POLICY}") for n in range(TICKETS)])
    for old, new in (
        ("30 days", "45 days"),
        ("- Escalate if a lawyer is mentioned.\n", ""),
        ("brief", "short"),
    ):
        edit("study/system.md", old, new)
    assert "run with --explain" in desk.run().out
    before = sum(call.n for call in desk.provider.calls)
    assert causes(desk) == {
        "words → refund": "rewriting to ‘Refund orders up to 45 days old.’ at study/system.md:3",
        "escalate → words": "removing ‘Escalate if a lawyer is mentioned.’ at study/system.md:4",
    }
    assert sum(call.n for call in desk.provider.calls) - before <= 10 * 7
    assert "because of removing" in desk.summary and "${date}" not in str(desk.provider.calls)


def test_a_setting_can_be_the_cause(desk):
    desk.init()
    desk.quirk = lambda body, usual: body["temperature"] > 1 and number_of(body) == 0 and Say("Eh?")
    edit(EVAL, "temperature: 0.2", "temperature: 1.5")
    edit("study/system.md", "brief", "short")
    assert causes(desk) == {"refund → words": "rewriting to ‘1.5’ at settings.temperature"}


def test_words_are_no_cause_alone_if_undoing_them_leaves_the_change(desk):
    desk.init()
    desk.quirk = lambda body, usual: "Never pay" in str(body) and usual.tool == "refund" and Say("No.")
    edit("study/system.md", "- Be brief.", "- Never pay out.\n- Be short.\n- Never pay anyone.")
    [cause] = causes(desk).values()
    assert "Never pay out." in cause and "Never pay anyone." in cause and "short" not in cause


def test_no_edits_are_named_where_it_takes_too_many():
    def draw(asks):
        return [[len(ask.mix) < 4] * ask.samples for ask in asks]

    assert side_by_side([Flip(0, bool, 1, 0).cause(range(4))], draw) == [frozenset()]


def test_cover_finds_the_rules_that_matter_and_a_later_pass_says_that_an_edit_was_untested(desk):
    twice = POLICY.replace("- Be brief.", "- A lawyer is a manager's business.\n- Be brief.")
    desk.init([logged(n, twice) for n in range(12)])
    done = desk.tabia("cover", EVAL)
    assert (
        done.code == 0 and "1 of 5 rules, and on 2 more" in done.out and "untested, or needless" in done.out
    )
    report = json.loads(Path("reports/eval/cover/report.json").read_text())
    rules = [
        (row["file"], row["line"], len(row["positions"]), len(row["shared_with"])) for row in report["rules"]
    ]
    assert rules == [
        ("study/system.md", *row) for row in [(1, 0, 0), (2, 3, 0), (3, 3, 1), (4, 3, 1), (5, 0, 0)]
    ]
    assert {row["name"]: len(row["positions"]) for row in report["tools"]} == {
        "find": 3,
        "refund": 3,
        "escalate": 3,
        "delete_account": 0,
    }
    edit("study/system.md", "brief", "rude")
    out = " ".join(desk.run().out.split())
    assert "your edit of ‘Be brief.’, on which no position depends" in out
    assert "1 argument that no position gives (find.limit)" in out


def test_cover_does_not_take_failed_calls_for_untested_rules(desk):
    desk.init()
    sound = desk.provider.script
    desk.provider.script = lambda call: sound(call) if "lawyer is" in call.prompt else fault(400)
    assert desk.tabia("cover", EVAL).code == 4 and not Path("study/eval.coverage.yaml").exists()
