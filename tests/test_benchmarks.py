"""A benchmark can fail, and `make bench` tells a failure from a skip and from a known miss."""

import runpy
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest


@pytest.fixture
def benchmark(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "benchmarks")
    return lambda name: runpy.run_path(str(root / "benchmarks" / f"{name}.py"))


@pytest.mark.parametrize(
    ("codes", "passes", "last"),
    [
        ({"a": 0, "b": 77}, True, "Skipped, wholly or in part: b"),
        ({"a": 1, "b": 0, "c": 77, "d": 2}, False, "Failed: a d"),
    ],
)
def test_make_bench_names_every_miss_and_fails_only_for_a_failure(root, tmp_path, codes, passes, last):
    (tmp_path / "benchmarks").mkdir()
    for name, code in codes.items():
        (tmp_path / "benchmarks" / f"{name}.py").write_text(f"raise SystemExit({code})")
    settings = [f"BIN={Path(sys.executable).parent}", f"BENCHMARKS={' '.join(codes)}"]
    command = ["make", "--no-print-directory", "-f", root / "Makefile", "-o", "install", "bench", *settings]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode == 0, done.stdout.splitlines()[-1]) == (passes, last)


@pytest.mark.parametrize(
    ("prompts", "replies", "width", "passes"),
    [(100, 100, 20, True), (300, 100, 20, False), (100, 200, 20, False), (100, 100, 30, False)],
)
def test_the_first_run_fails_if_any_part_of_it_is_no_better(benchmark, prompts, replies, width, passes):
    shipped, counted = Counter(prompts=prompts, replies=replies), Counter(prompts=100, replies=250)
    assert benchmark("first_run")["is_better"]((shipped, width), (counted, 25)) is passes


@pytest.mark.slow
@pytest.mark.parametrize(("count", "passes"), [(790, True), (900, False)])
def test_a_chance_far_from_its_count_fails_the_benchmark_of_probabilities(benchmark, count, passes):
    assert benchmark("probabilities")["agree"]([("bid", 0.5, 1000), ("challenge", 0.4, count)]) is passes


def test_the_benchmark_of_judges_fails_if_its_intervals_do_not_cover(benchmark):
    simulate = benchmark("judge")["simulate"]
    for covers in (1, 0):
        simulate.__globals__["one_run"] = lambda *_, covers=covers: [[1, covers, 0, 0, 0, 0]] * 3
        assert simulate(2) is bool(covers)


def test_a_benchmark_without_its_engine_is_skipped(benchmark, tmp_path):
    with pytest.raises(SystemExit) as stop:
        benchmark("chess_puzzles")["main"](tmp_path / "puzzles.csv", command=None)
    assert stop.value.code == 77
