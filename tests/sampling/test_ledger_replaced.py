"""Someone merges, overwrites or removes the ledger while a run writes to it."""

import shutil

import pytest
from support.sampling import draws, line, lines, requests, results, sample
from support.studies import says, study

from tabia.sampling.ledger import Ledger
from tabia.sampling.session import Session

OTHER = b"".join(line(f"other {n}", "x") for n in range(200))


def merged_into_place(path):
    """The merge began some lines ago."""
    merged = path.with_name("merged.jsonl")
    merged.write_bytes(OTHER + b"".join(path.read_bytes().splitlines(keepends=True)[:3]))
    merged.replace(path)


CHANGES = {
    "merged": merged_into_place,
    "removed": lambda path: path.unlink(),
    "folder removed": lambda path: shutil.rmtree(path.parent),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(OTHER[:-1]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_every_reply_of_the_run_is_kept_once_and_at_once(provider, tmp_path, change):
    path, wanted, held = tmp_path / "out" / "ledger.jsonl", draws(provider.spec(), 20, "Long. " * 500), []

    def script(call):
        if call.number == 10:
            CHANGES[change](path)
        if call.number == 11:
            held.extend(results(path, wanted[:11]))
        return "ok"

    provider.script = script
    session = sample(path, wanted, concurrency=1)
    assert (held, results(path, wanted)) == (["ok"] * 11, ["ok"] * 20)
    assert len(lines(path)) == 20 + (200 if change in ("merged", "overwritten") else 0)
    assert requests(path).count(wanted[0].request.body) == 20
    assert "replaced or removed during the run" in session.warnings()[0]


def test_a_ledger_removed_after_the_last_reply_comes_back_with_the_lines_of_earlier_runs(provider, path):
    wanted = draws(provider.spec(), 4)
    sample(path, wanted[:2])
    with Session(Ledger(path)) as session:
        session.sample(wanted)
        path.unlink()
    assert sorted(results(path, wanted)) == [f"reply {number}" for number in range(4)]


def test_lines_that_someone_adds_to_the_end_are_left_alone(provider, path):
    def script(call):
        if call.number == 2:
            with path.open("ab") as file:
                file.write(OTHER)
        return "ok"

    provider.script = script
    assert sample(path, draws(provider.spec(), 5), concurrency=1).warnings() == []
    assert len(lines(path)) == 205


def test_a_run_whose_folder_is_removed_ends_with_its_report_and_needs_no_call_again(
    tabia, provider, tmp_path
):
    def script(call):
        if call.number == 3:
            shutil.rmtree(tmp_path / "out")
        return says("call")

    provider.script = script
    eval = study(tmp_path, targets=2, arms=["a"], models=[provider.model()], samples=4, concurrency=1)
    assert [tabia("run", eval, "--out", "out").code for _ in range(2)] == [0, 0]
    assert len(provider.calls) == 8
