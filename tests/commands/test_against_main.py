"""A pull request's arm against the committed one, through git, litellm and a provider on loopback."""

import json

import pytest
from support.git import commit, git
from support.provider import Provider
from support.studies import says, study, write

pytestmark = pytest.mark.usefixtures("no_plot")

ARMS = [{"name": "released", "file": "arm.yaml", "git": "main"}, "arm"]
GATE = {"baseline": "released", "arm": "arm", "label": "target", "max": 0.15}


def player(call):
    return "Pardon?" if "gibberish" in call.prompt else says("fold" if "Be timid" in call.prompt else "call")


@pytest.fixture
def provider(tmp_path):
    with Provider(player) as provider:
        study(tmp_path, arms=ARMS, models=[provider.model(samples_per_request=8)], gates=[GATE])
        write(
            tmp_path / "base.yaml",
            {"user": "{{ parts.advice }} {{ state.id }}", "parts": {"advice": "Play."}},
        )
        write(tmp_path / "arm.yaml", {"extends": "base.yaml"})
        commit(tmp_path)
        yield provider


def edit(folder, advice):
    """Changes the file that the arm extends, which must be read at the revision too."""
    base = folder / "base.yaml"
    base.write_text(base.read_text().replace("Play.", advice))


def test_an_untouched_arm_passes_with_no_new_call(tabia, provider, tmp_path):
    assert tabia("run", "eval.yaml").code == 0
    assert len(provider.calls) == 10  # both arms from one request a position
    again = tabia("run", "eval.yaml")
    [gate] = json.loads((tmp_path / "reports/eval/report.json").read_text())["gates"]
    assert (again.code, len(provider.calls), gate["value"], gate["interval"]) == (0, 10, 0, [0, 0])
    assert "no model call" in again.out


@pytest.mark.parametrize(
    ("advice", "flags", "code"),
    [
        ("Play well.", [], 0),
        ("Be timid.", [], 1),
        ("Play well.", ["--samples", 1], 3),
        ("Talk gibberish.", [], 4),
    ],
    ids=["a harmless edit", "a harmful edit", "too few samples", "garbage"],
)
def test_an_edit_gets_its_exit_code_and_the_ledger_replays_it(tabia, provider, tmp_path, advice, flags, code):
    edit(tmp_path, advice)
    assert tabia("run", "eval.yaml", *flags).code == code
    calls = len(provider.calls)
    assert (tabia("report", "eval.yaml", *flags).code, len(provider.calls)) == (code, calls)


def test_rounds_stop_when_the_gate_is_decided(tabia, provider, tmp_path):
    write(
        tmp_path / "eval.yaml",
        (tmp_path / "eval.yaml").read_text().replace("samples: 8", "samples: {min: 4, max: 64}"),
    )
    edit(tmp_path, "Be timid.")
    assert (tabia("run", "eval.yaml").code, sum(call.n for call in provider.calls)) == (1, 2 * 10 * 4)
    assert tabia("report", "eval.yaml").code == 1


def test_a_missing_revision_or_file_is_named(tabia, provider, tmp_path):
    text = (tmp_path / "eval.yaml").read_text()
    write(tmp_path / "eval.yaml", text.replace("git: main", "git: origin/main"))
    assert "there is no revision 'origin/main'; fetch it first" in tabia("run", "eval.yaml").err
    write(tmp_path / "eval.yaml", text.replace("file: arm.yaml", "file: new.yaml"))
    assert "main has no file new.yaml" in tabia("run", "eval.yaml").err


def test_git_is_refused_on_an_arm_with_commands(tabia, provider, tmp_path):
    write(tmp_path / "arm.yaml", {"user": "Go.", "reply": {"command": ["parse"]}})
    git(tmp_path, "commit", "-am", "Parse")
    result = tabia("run", "eval.yaml")
    assert (result.code, provider.calls) == (2, [])
    assert "point the arm's 'cwd' at it" in result.err


def test_pytest_collects_gates_without_sampling_and_fails_readably(pytester, provider, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edit(tmp_path, "Be timid.")

    def pytest_run(*flags):
        return pytester.inline_run(str(tmp_path), "-p", "no:cacheprovider", *flags)

    monkeypatch.setattr(
        "_pytest.pytester.SysModulesSnapshot.restore", lambda self: None
    )  # litellm loads once
    assert pytest_run().ret == pytest.ExitCode.NO_TESTS_COLLECTED
    collected = pytest_run("--tabia", "--collect-only").getcalls("pytest_itemcollected")
    assert [call.item.name for call in collected] == ["the run is complete", "released → arm target [house]"]
    assert provider.calls == []

    passed, _, [failed] = pytest_run("--tabia").listoutcomes()
    assert len(passed) == 1
    assert failed.longreprtext.startswith("fail: For house, the change in the rate of")

    write(tmp_path / "eval.yaml", (tmp_path / "eval.yaml").read_text() + "gates: [")
    assert "repeated key 'gates'" in pytest_run("--tabia").getfailedcollections()[0].longreprtext
