import subprocess
import sys

import pytest
from support.studies import fill, folding, study


def test_init_copies_studies_that_load_and_overwrites_nothing(tabia, tmp_path):
    assert tabia("init", "mine").code == 0
    (tmp_path / "mine/arms/liars-dice/v7.yaml").write_text("format: 1\nuser: Mine.")
    assert "Kept your own mine/arms/liars-dice/v7.yaml" in tabia("init", "mine").out
    assert "--- user\nMine.\n" in tabia("show", "mine/evals/liars-dice.yaml", "--arm", "v7").out


def test_show_prints_the_exact_prompt(tabia, tmp_path):
    assert (
        tabia("show", study(tmp_path), "--arm", "b", "--position", "t3").out
        == "=== b, t3 (target)\n--- user\nb t3 \n"
    )


def test_the_diff_of_v8_and_v9_is_the_assertion(tabia, root):
    lines = tabia("show", root / "evals/liars-dice.yaml", "--diff", "v8", "v9").out.splitlines()
    assert [line for line in lines if line[0] in "=@"] == [
        "=== v8 → v9, at all 20 positions",
        "@@ system",
        "@@ user",
        "@@ response_format",
    ]
    assert all("assert" in line for line in lines[: lines.index("@@ response_format")] if line[0] == "+")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rn"], "Did you mean 'run'?"),
        (["run", "eval.yaml", "--sampls", "3"], "--samples"),
        (["run", "nope.yaml"], "nope.yaml: No such file or directory"),
        (["run", "eval.yaml", "--out", "eval.yaml"], "cannot write the report"),
        (["report", "eval.yaml"], "there is no ledger; run the eval first"),
        (["show", "eval.yaml", "--diff", "a", "bb"], "there is no arm 'bb'; did you mean 'b'?"),
    ],
)
def test_a_slip_gets_one_helpful_line_and_exit_2(tabia, tmp_path, arguments, message):
    study(tmp_path)
    result = tabia(*arguments)
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert message in result.err


def test_a_fault_in_tabia_does_not_look_like_a_failed_gate(tabia, monkeypatch):
    monkeypatch.setattr("tabia.suites.init.copy_studies", lambda folder: 1 / 0)
    assert tabia("init").code == 4


@pytest.mark.parametrize("module", ["tabia.cli", "tabia.pytest_plugin"])
def test_starting_up_imports_nothing_heavy(module):
    code = f"import sys, {module}; print(*{{'pandas', 'numpy', 'pydantic', 'jinja2', 'litellm'}} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "\n"
    )


def test_no_summary_in_the_help_is_cut_short(tabia, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert [line for line in tabia("--help").out.splitlines()[1:] if line.endswith("...")] == []


def test_a_misspelt_eval_or_model_gets_the_nearest_name(tabia):
    tabia("init")
    assert tabia("run", "evals/liars-dic.yaml").err.endswith("; did you mean 'liars-dice.yaml'?\n")
    result = tabia("run", "evals/liars-dice.yaml", "--model", "openai/gpt-4o-mnii")
    assert (result.code, "(did you mean 'gpt-4o-mini'?)" in result.err) == (2, True)
    assert "there is no ledger" in tabia("report", "evals/liars-dice.yaml").err


def test_report_takes_every_flag_of_run_and_still_only_reads_the_ledger(tabia, tmp_path, no_plot):
    ledger = fill(study(tmp_path, gates=[{"baseline": "a", "arm": "b", "max": 0.1}]), folding(a=0, b=8))
    held = ledger.read_bytes()
    plain = tabia("report", "eval.yaml", "--out", "out")
    flagged = tabia("report", "eval.yaml", "--out", "out", "--explain", "--ray", "local")
    assert (flagged, flagged.code, ledger.read_bytes()) == (plain, 1, held)
