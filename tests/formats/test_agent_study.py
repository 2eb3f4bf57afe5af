"""An agent's study as release 2.0.0 wrote it, with real replies. Never edit or renew the files under `agent-study/`."""

from support.stored import stored_format

from tabia import load_eval, run_eval
from tabia.files.coverage import untested_rules

stored = stored_format("agent-study")


def test_the_accepted_agent_matches_its_digest_and_keeps_its_mapping_slots_and_coverage():
    eval = load_eval("eval.yaml")
    accepted, position = eval.accepted, eval.suite.positions[0]
    assert accepted.fault is None and accepted.arm.file.renamed == {"cancel_order": "stop_order"}
    assert accepted.arm.render(position).text.startswith("Today is 2026-12-0")
    assert len(untested_rules(eval)) == 5


def test_its_ledger_gives_the_same_verdicts_with_no_call():
    report = run_eval("eval.yaml", out="out")
    assert [(row.before, row.after) for row in report.changed] == [("escalate", "get_order")]
    assert [(gate.kind, gate.verdict) for gate in report.gates] == [
        ("decisions", "fail"),
        ("incident", "fail"),
    ]
