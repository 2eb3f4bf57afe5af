"""`tabia play` between bots."""

import pytest
from support.arena import SMALL, report_in, saved

pytestmark = pytest.mark.usefixtures("no_plot")

TIMELESS = {"provenance": None}
BOTS = ("--player", "random", "--player", "greedy")


def texts(folder):
    return {file.name: file.read_text() for file in (folder / "matches").iterdir()}


def test_seats_alternate_and_the_report_counts_what_the_saved_matches_say(tabia, tmp_path):
    assert tabia("play", "congkak", *BOTS, "--games", 6, "--out", "out").code == 0
    matches = [saved(tmp_path / "out", number) for number in range(1, 7)]
    assert [match["players"][0]["name"] for match in matches] == ["random", "greedy"] * 3
    leads = [(m["result"]["scores"][0] - m["result"]["scores"][1]) * (-1) ** i for i, m in enumerate(matches)]
    report = report_in(tmp_path / "out")
    random, greedy = report["players"]
    assert (report["games"], random["margins"]) == (6, leads)
    assert random["wins"] == greedy["losses"] == sum(lead > 0 for lead in leads)
    assert random["losses"] == greedy["wins"] == sum(lead < 0 for lead in leads)
    assert not (tmp_path / "out" / "ledger.jsonl").exists()


def test_a_seed_gives_the_same_files_every_time_and_another_seed_gives_others(tabia, tmp_path):
    for out, seed in [("a", 1), ("b", 1), ("c", 2)]:
        tabia(
            "play",
            "liars-dice",
            "--player",
            "random",
            "--player",
            "odds",
            "--games",
            3,
            "--seed",
            seed,
            "--out",
            out,
        )
    assert texts(tmp_path / "a") == texts(tmp_path / "b")
    assert saved(tmp_path / "a")["turns"] != saved(tmp_path / "c")["turns"]
    assert saved(tmp_path / "a", 1)["turns"] != saved(tmp_path / "a", 3)["turns"]


def test_a_draw_is_no_win(tabia, tmp_path):
    # With one house of one seed a side, each player can only put its seed in its store.
    rules = ("--rule", "houses=1", "--rule", "seeds=1")
    tabia("play", "congkak", *BOTS, *rules, "--games", 20, "--out", "out")
    for player in report_in(tmp_path / "out")["players"]:
        assert (player["wins"], player["draws"], player["losses"]) == (0, 20, 0)
        assert player["ci"] == pytest.approx([0, 0.161], abs=0.0005)


def test_two_deterministic_players_play_one_game_for_each_seating_and_get_no_interval(tabia, tmp_path):
    result = tabia(
        "play", "congkak", "--player", "greedy", "--player", "search:2", "--games", 20, "--out", "out"
    )
    report = report_in(tmp_path / "out")
    assert (report["games"], report["players"][0]["ci"]) == (2, None)
    assert "each seating is played once, not 20 in all" in result.out


def test_a_bot_can_play_itself(tabia, tmp_path):
    tabia("play", "congkak", "--player", "random", "--player", "random", *SMALL, "--games", 2)
    players = report_in(tmp_path / "reports" / "congkak-matches")["players"]
    assert [player["name"] for player in players] == ["random (1)", "random (2)"]


def test_a_rerun_plays_only_the_missing_matches(tabia, tmp_path):
    tabia("play", "congkak", *BOTS, "--games", 4, "--out", "whole")
    tabia("play", "congkak", *BOTS, "--games", 3, "--out", "out")
    (tmp_path / "out/matches/0002.json").unlink()
    first = (tmp_path / "out/matches/0001.json").stat()
    tabia("play", "congkak", *BOTS, "--games", 4, "--out", "out")
    assert texts(tmp_path / "out") == texts(tmp_path / "whole")
    assert report_in(tmp_path / "out") | TIMELESS == report_in(tmp_path / "whole") | TIMELESS
    assert (tmp_path / "out/matches/0001.json").stat().st_ino == first.st_ino


@pytest.mark.parametrize("other", [(*BOTS, "--seed", 1), (*BOTS, *SMALL), ("--player", "random") * 2])
def test_the_matches_of_another_series_are_never_overwritten_or_counted(tabia, tmp_path, other):
    tabia("play", "congkak", *BOTS, "--games", 2, "--out", "out")
    before = texts(tmp_path / "out")
    result = tabia("play", "congkak", *other, "--out", "out")
    assert result.code == 2
    assert "0001.json: this match was played with another game, rule, seed, player or arm" in result.err
    assert texts(tmp_path / "out") == before


def test_a_rerun_does_not_count_a_match_whose_result_was_edited(tabia, tmp_path):
    tabia("play", "congkak", *BOTS, "--games", 1, "--out", "out")
    file = tmp_path / "out/matches/0001.json"
    file.write_text(file.read_text().replace('"finished"', '"forfeit"'))
    result = tabia("play", "congkak", *BOTS, "--games", 1, "--out", "out")
    assert result.code == 2
    assert "the result does not hold" in result.err


def test_a_match_that_does_not_end_is_abandoned(tabia, tmp_path, monkeypatch):
    monkeypatch.setattr("tabia.arena.referee.LONGEST_MATCH", 3)
    assert tabia("play", "congkak", *BOTS, "--games", 1, "--out", "out").code == 4
    assert saved(tmp_path / "out")["result"]["reason"] == "no end after 3 moves"
    assert tabia("verify", "out").code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("conkak", *BOTS), "unknown game 'conkak'; did you mean 'congkak'?"),
        (("magic", *BOTS), "has frozen positions only"),
        (("congkak", "--player", "random"), "a match has two players, not 1"),
        (
            ("congkak", "--player", "random", "--player", "search4"),
            "no bot 'search4'; did you mean 'search:4'?",
        ),
        (("congkak", "--player", "random", "--player", "openai/gpt-4o"), "a model plays as MODEL@ARM.yaml"),
        (("congkak", "--player", "random", "--player", "openai/x@none.yaml"), "none.yaml: No such file"),
        (("congkak", *BOTS, "--rule", "house=6"), "--rule: unknown key 'house'; did you mean 'houses'?"),
        (
            ("congkak", *BOTS, "--rule", "seeds=0"),
            "--rule: seeds: should be greater than or equal to 1",
        ),
        (("congkak", *BOTS, "--rule", "relay"), "write 'relay' as KEY=VALUE"),
    ],
)
def test_bad_usage_is_explained_and_writes_nothing(tabia, tmp_path, arguments, message):
    result = tabia("play", *arguments)
    assert result.code == 2
    assert message in result.err
    assert not list(tmp_path.iterdir())
