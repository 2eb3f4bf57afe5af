import json
from dataclasses import replace

import pandas as pd
import pytest
from support.provider import Provider, fault
from support.studies import position, says, study, write

from tabia.explain.hunt.pool import generated, match_controls, suite_file
from tabia.files.positions import Selection, dump_positions, load_suite

COMMAND = ("hunt", "eval.yaml", "--out", "out")


@pytest.fixture
def provider(tmp_path):
    with Provider(
        lambda call: says("fold" if call.prompt.split()[1] in ("t3", "t17") else "call")
    ) as provider:
        study(tmp_path, targets=20, controls=3, models=[provider.model("m")])
        yield provider


def report(tmp_path):
    return json.loads((tmp_path / "out" / "report.json").read_text())


def test_a_hunt_writes_its_finds_with_controls_and_a_rerun_makes_no_call(tabia, tmp_path, provider):
    assert tabia(*COMMAND, "--calls", 100).code == 0
    first, sent = report(tmp_path), len(provider.calls)
    assert sent == first["screening_samples"] + 32 <= 100
    assert sorted((row["position"], row["errors"], row["samples"]) for row in first["finds"]) == [
        ("t17", 16, 16),
        ("t3", 16, 16),
    ]
    suite = load_suite([tmp_path / "out" / "hunted.yaml"])
    assert suite.selected_against == (Selection(model="m", arm="b"),)
    assert sorted(p.source["control_for"] for p in suite.positions if p.label == "control") == ["t17", "t3"]
    assert pd.read_csv(tmp_path / "out" / "samples.csv")["key"].nunique() == sent
    assert (tmp_path / "out" / "finds.png").read_bytes().startswith(b"\x89PNG")
    assert tabia(*COMMAND, "--calls", 100).code == 0
    assert (len(provider.calls), report(tmp_path)["finds"]) == (sent, first["finds"])

    # A run of the suite warns of the selection, and uses none of the samples that made it.
    eval = {
        "positions": ["out/hunted.yaml"],
        "arms": ["a.yaml", "b.yaml"],
        "models": [provider.model("m")],
        "samples": 2,
    }
    result = tabia(
        "run", write(tmp_path / "again.yaml", eval | {"sampling": {"max_tokens": 50}}), "--out", "out"
    )
    assert "selected against m under b" in result.out
    assert len(provider.calls) == sent + 4 * 2 * 2
    assert "would overwrite its own pool" in tabia("hunt", "again.yaml", "--out", "out").err


def test_errors_that_fresh_samples_do_not_repeat_are_no_find(tabia, tmp_path, provider):
    provider.script = lambda call: says("fold" if call.number == 0 else "call")
    write(tmp_path / "out" / "hunted.yaml", "An earlier hunt's finds.")
    result = tabia(*COMMAND, "--calls", 17)
    [row] = report(tmp_path)["unconfirmed"]
    assert (row["screening_errors"], row["screening_samples"], row["rate"]) == (1, 1, 0)
    assert (result.code, (tmp_path / "out" / "hunted.yaml").exists()) == (0, False)
    assert "Nothing was found" in result.out


def test_a_budget_in_dollars_leaves_enough_to_confirm(tabia, tmp_path, provider):
    # A call costs $0.02, and could cost $0.05.
    study(tmp_path, targets=20, models=[provider.model("m") | {"price": {"input": 0, "output": 1000}}])
    assert "there is no budget" in tabia(*COMMAND).err
    assert "not sure to cover one find" in tabia(*COMMAND, "--budget", 0.5).err
    assert not provider.calls
    result = tabia(*COMMAND, "--budget", 2)
    assert (result.code, len(report(tmp_path)["finds"])) == (0, 2)
    assert 80 <= len(provider.calls) <= 100
    assert "2 finds without one" in result.out


def test_a_provider_that_fails_breaks_the_hunt(tabia, tmp_path, provider):
    provider.script = fault(403)
    result = tabia(*COMMAND)
    assert (result.code, report(tmp_path)["finds"]) == (4, [])
    assert "The run is broken, because 16 of 16 samples failed." in result.out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--calls", 16], "--calls must be from 17"),
        (["--confirm", "17/16"], "--confirm takes errors and samples"),
        (["--confirm", "five"], "not 'five'"),
        (["--finds", 0], "--finds must be at least 1"),
        (["--generate", 5], "positions all name one 'game'"),
        (["--generate", 5, "--pool", "suite.yaml"], "not both"),
        (["--probe", "x"], "give --generate N too"),
        (["--pool", "nowhere.yaml"], "nowhere.yaml"),
    ],
)
def test_bad_usage_is_refused_before_any_call(tabia, provider, flags, message):
    result = tabia(*COMMAND, *flags)
    assert (result.code, provider.calls) == (2, [])
    assert message in result.err


def test_a_hunt_is_against_one_model(tabia, tmp_path):
    study(tmp_path, models=["m", "n"])
    assert tabia(*COMMAND).err == "a hunt is against one model; choose it with --model (m, n)\n"


def test_generated_positions_are_distinct_seeded_and_survive_their_file(root, tmp_path):
    shipped = load_suite([root / "positions" / "liars-dice" / "guaranteed-bids.yaml"])
    pool = generated(shipped, 12, seed=1, probe=None).positions
    targets, controls = ([p for p in pool if p.label == label] for label in ("target", "control"))
    assert len({p.identity for p in targets}) == 12 <= len(controls)
    assert generated(shipped, 12, 1, None).positions == pool != generated(shipped, 12, 2, None).positions
    finds = [targets[0], shipped.positions[0]]
    matched = match_controls(finds, controls)
    file = suite_file(finds, matched, Selection(model="m", arm="v8"))
    (tmp_path / "suite.yaml").write_text(dump_positions(file), encoding="utf-8")
    assert (file.game, file.probe, file.positions[0].facts) == ("liars-dice", "guaranteed-bid", {})
    loaded = load_suite([tmp_path / "suite.yaml"]).positions
    assert [replace(p, source={}) for p in loaded] == [
        replace(p, source={}) for p in (*finds, *matched.values())
    ]


def test_each_find_takes_the_nearest_control_that_is_left():
    def at(name, pot, *moves):
        return position(id=name, state={"pot": pot, "moves": list(moves)})

    finds = [at("f1", 100, "bet big", "raise"), at("f2", 100, "raise"), at("f3", 1, "check")]
    controls = [at("far", 5, "check"), at("near", 90, "bet small", "raise")]
    assert {find: control.id for find, control in match_controls(finds, controls).items()} == {
        "f1": "near",
        "f2": "far",
    }


def test_a_find_is_written_with_all_that_it_sends(tmp_path):
    own = {"slots": {"date": "May 1"}, "settings": {"temperature": 0}, "never": ({"type": "fold"},)}
    find = replace(position(), **own)
    (tmp_path / "hunted.yaml").write_text(
        dump_positions(suite_file([find], {}, Selection(model="m", arm="a")))
    )
    assert load_suite([tmp_path / "hunted.yaml"]).positions == (find,)
