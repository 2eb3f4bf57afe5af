"""The shipped blocking study."""

from collections import Counter
from pathlib import Path

import pytest

from tabia import load_eval
from tabia.files.arms import load_arm
from tabia.files.eval_file import MEASURE_NAMES
from tabia.files.positions import load_suite
from tabia.files.templates import Expression
from tabia.games.magic.__main__ import main


@pytest.fixture(scope="module")
def study(root):
    return load_eval(root / "evals" / "magic-blocking.yaml")


@pytest.mark.slow
def test_the_suite_is_what_its_commands_make(tabia, capsys, study):
    main()
    Path("combats.jsonl").write_text(capsys.readouterr().out)
    tabia("extract", "combats.jsonl", "--probe", "needed-block", "--per-label", 20, "--out", "again.yaml")
    assert load_suite([Path("again.yaml")]).positions == study.suite.positions
    assert Counter(position.label for position in study.suite.positions) == {"target": 20, "control": 20}


def test_only_the_arm_outside_the_eval_prints_a_win_probability(root, study):
    outside = load_arm(root / "arms" / "magic" / "win-probability.yaml")
    for position in study.suite.positions:
        assert not any("%" in arm.render(position).text for arm in study.arms)
        for option in position.options:
            percent = round(option.facts["win_probability"] * 100)
            assert f"{option.name} (estimated win probability {percent}%)" in outside.render(position).text


@pytest.mark.parametrize(
    ("text", "invented"),
    [("1. My 2/2 is safe", False), ("1. My 2/2 kills the 1/1", True), ("1. It is a 2/3", True), ("1", False)],
)
def test_a_stat_line_is_invented_if_the_prompt_lacks_it(study, text, invented):
    measure = Expression(study.measures["invented_stat_line"].holds, MEASURE_NAMES)
    assert measure.holds({"text": text, "prompt": "Ox 2/2, Elk 12/3"}) is invented
