"""A captured agent's study as release 2.0.0 wrote it, with real replies. Never edit or renew `captured-study/`."""

from pathlib import Path

from support.stored import stored_format

from tabia import load_eval, run_eval

stored = stored_format("captured-study")
EVAL = "study/eval.yaml"


def test_its_ledger_gives_the_same_verdict_with_no_call():
    report = run_eval(EVAL, out="out")
    assert (report.conclusion, len(report.samples)) == ("May be merged: none of 4 decisions changed.", 64)


def test_todays_date_is_no_edit_of_the_accepted_prompt():
    Path("policy.md").write_text(Path("study/accepted/system.md").read_text().partition("\n")[2])
    eval = load_eval(EVAL)
    assert eval.accepted.fault is None and list(eval.accepted.arm.steady) == ["date"]
    assert "all 4 requests are the same" in run_eval(eval, out="out").conclusion
