"""The Nim example: built as a wheel, installed beside Tabia, and found through its entry point."""

import json
import shutil

import pytest
from support.arena import player_file, report_in
from support.provider import Provider

from tabia.games import find_game

pytestmark = pytest.mark.usefixtures("no_plot")


@pytest.fixture(autouse=True)
def installed(root, tmp_path, monkeypatch):
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder(str(root / "examples/nim"))
    (wheel,) = builder.build(directory=str(tmp_path / "dist"), versions=["standard"])
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield
    find_game.cache_clear()


def test_a_game_from_another_package_is_played_verified_and_made_into_positions(tabia, tmp_path):
    players = ("--player", "perfect", "--player", "random")
    assert tabia("play", "nim", *players, "--rule", "heaps=[3,4,5]", "--out", "out").code == 0
    perfect = report_in(tmp_path / "out")["players"][0]
    assert perfect["wins_first"] == perfect["games_first"] == 10  # 3, 4, 5 is a win for the first player
    assert tabia("verify", "out").code == 0
    result = tabia(
        "extract", "out", "--from", "tabia", "--probe", "grab", "--per-label", 3, "--out", "nim.yaml"
    )
    assert "Wrote 3 targets and 3 controls" in result.out


def test_a_model_plays_it_with_its_own_arm_and_prediction(tabia, tmp_path, root):
    reply = {"belief": "All.", "stones": 0, "action": {"type": "take", "heap": 1, "count": 2}}
    with Provider(json.dumps(reply)) as provider:
        player = player_file(
            tmp_path, provider, arm={"format": 1, "extends": str(root / "examples/nim/arm.yaml")}
        )
        tabia("play", "nim", "--player", player, "--player", "random", "--rule", "heaps=[2]", "--games", 1)
    report = report_in(tmp_path / "reports/nim-matches")
    assert report["players"][0]["wins"] == 1
    assert (report["predictions"][0]["right"], report["predictions"][0]["naive_right"]) == (1, 0)
