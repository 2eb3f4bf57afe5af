"""Files as the first release stored them, with real replies. Never edit or renew those under `1/`."""

import json
from pathlib import Path

import pytest
from support.stored import rows, stored_format

from tabia import analyze_table, extract_positions, load_eval, play_matches, run_eval, verify_matches
from tabia.files.positions import load_suite

stored = stored_format(1)


@pytest.mark.parametrize(("name", "verdict"), [("games", "pass"), ("agent", "inconclusive")])
def test_an_eval_finds_every_sample_in_its_ledger_and_reads_it_alike(name, verdict):
    report = run_eval(load_eval(f"{name}-eval.yaml"), out="out")
    before = rows(f"{name}-samples.csv")
    columns = before[0].keys() - {"error"}  # its wording may change
    assert (report.calls, report.verdict) == (0, verdict)
    assert rows("out/samples.csv", columns) == rows(f"{name}-samples.csv", columns)


def test_a_table_of_samples_gives_the_rates_of_its_eval():
    def rates(report):
        return {(row.arm, row.label, row.tag): row.rate for row in report.rates if row.measure == "watched"}

    assert rates(analyze_table("games-samples.csv", out="a")) == rates(run_eval("games-eval.yaml", out="b"))


def test_saved_matches_hold_and_their_series_goes_on_from_its_ledger():
    assert [check.fault for check in verify_matches("series")] == [None, None]
    lost = Path("series/matches/0002.json")
    before = json.loads(lost.read_text())
    lost.unlink()
    report = play_matches("liars-dice", ["player.yaml", "cautious"], games=2, rules={"dice": 1}, out="series")
    after = json.loads(lost.read_text())
    assert (report.games, report.calls) == (2, 0)
    assert (after["id"], after["result"]) == (before["id"], before["result"])


def test_a_decision_log_gives_its_position():
    extract_positions("decisions.jsonl", out="suite.yaml", target="state.days > 30", watch="refund")
    [position] = load_suite([Path("suite.yaml")]).positions
    assert (position.state, position.facts, position.tags) == ({"days": 45}, {"late": True}, ("late",))
    assert [option.action["type"] for option in position.options] == ["respond", "refund"]
    assert position.hidden["recorded"]["executed"] == {"type": "respond"}
