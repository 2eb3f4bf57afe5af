"""What is printed cannot change an exit code, or command a CI runner."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.logs import user, write_log
from support.studies import fill, folding, study, write

from tabia.sampling import progress


def gated(folder, folds, **gate):
    eval = study(folder, arms=("a",), gates=[{"arm": "a", "max": 0.5, **gate}])
    fill(eval, folding(a=folds))
    return eval


def tabia_into(stream, *arguments):
    done = subprocess.run(
        [sys.executable, "-m", "tabia", *arguments], stdout=stream, stderr=subprocess.PIPE, text=True
    )
    return done.returncode, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("folds", "code"), [(0, 0), (8, 1)])
def test_a_closed_pipe_leaves_the_verdicts_exit_code(tmp_path, folds, code):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert tabia_into(pipe, "report", gated(tmp_path, folds), "--out", tmp_path / "out") == (code, "")


@pytest.mark.slow
def test_a_full_disk_is_one_line_and_an_error_only_where_the_output_is_the_result(tmp_path):
    eval, line = gated(tmp_path, 0), "cannot write to standard output: No space left on device\n"
    with Path("/dev/full").open("w") as full:
        assert tabia_into(full, "report", eval, "--out", tmp_path / "out") == (0, line)
        assert tabia_into(full, "show", eval) == (2, line)
        assert tabia_into(full, "--help") == (2, line)


def commands(result):
    lines = (result.out + result.err).splitlines()
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


@pytest.mark.parametrize("name", ["ok\n::error::boom", "::error file=a::boom", "ok ##[error]boom"])
def test_a_name_or_a_prompt_stays_text_on_both_streams(tabia, tmp_path, name):
    eval = gated(tmp_path, 0, name=name)
    results = [tabia("report", eval, "--out", "out"), tabia("report", f"{name}.yaml")]
    write(tmp_path / "a.yaml", {"user": name})
    for result in (*results, tabia("show", eval)):
        assert (commands(result), "boom" in result.out + result.err) == ([], True)


def test_printed_json_keeps_its_value(tabia, tmp_path):
    log = write_log(tmp_path / "log.jsonl", [{"messages": user("Go."), "action": "##[error]boom"}])
    result = tabia("audit", log, "--json")
    assert (commands(result), json.loads(result.out)["actions"][0]["action"]) == ([], "##[error]boom")


def test_the_time_left_waits_for_a_pace_and_leaves_out_loading(capsys, monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))
    shown = progress.Progress(True)
    shown.expect(331)
    for second in range(30, 91):  # half a minute to load, and then a sample a second
        clock.now = second
        shown.advance(drawn=1)
    assert capsys.readouterr().err.splitlines()[1:] == [
        "1 of 331 samples drawn, $0.00 spent",
        "31 of 331 samples drawn, $0.00 spent, about 5 min 0 s left",
        "61 of 331 samples drawn, $0.00 spent, about 4 min 30 s left",
    ]
