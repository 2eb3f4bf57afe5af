"""A ledger of format 2, with real replies. Never edit or renew the files under `2/`."""

import shutil
from pathlib import Path

import pytest
from support.sampling import lines, requests
from support.stored import FORMATS, rows, stored_format

from tabia import load_eval, run_eval
from tabia.sampling.cells import cells

stored = stored_format(2)


def replies(path):
    return rows(path, ["arm", "position", "text", "action"])


def test_an_eval_finds_every_sample_in_its_ledger_and_reads_it_alike():
    assert run_eval("eval.yaml", out="out").calls == 0
    assert replies("out/samples.csv") == replies("samples.csv")


def test_the_parts_give_back_the_request_of_every_call():
    wanted = [cell.draw(index) for cell in cells(load_eval("eval.yaml")) for index in range(2)]
    bodies, ledger = {draw.key: draw.request.body for draw in wanted}, Path("ledger.jsonl")
    assert all("prompt" in entry for entry in lines(ledger))
    for entry, request in zip(lines(ledger), requests(ledger), strict=True):
        request.pop("n", None)
        assert request == bodies[entry["samples"][0]["key"]]


def test_an_edited_fact_finds_the_stored_samples():
    suite, eval = Path("positions.yaml"), Path("eval.yaml")
    suite.write_text(suite.read_text().replace("pot_after: 140", "pot_after: 141"))
    eval.write_text(eval.read_text().replace(", shuffled.yaml", ""))
    run_eval(eval, out="out")
    assert replies("out/samples.csv") == [row for row in replies("samples.csv") if row["arm"] == "plain"]


@pytest.mark.parametrize("order", [1, -1])
def test_it_merges_with_a_ledger_of_format_1(order):
    shutil.copytree(FORMATS / "1", "old")
    ledgers = [Path("ledger.jsonl"), Path("old/ledger.jsonl")]
    merged = b"".join(path.read_bytes() for path in ledgers[::order])
    for path in ledgers:
        path.write_bytes(merged)
    assert run_eval("old/agent-eval.yaml", out="old/out").calls == run_eval("eval.yaml", out="out").calls == 0
    assert replies("out/samples.csv") == replies("samples.csv")
