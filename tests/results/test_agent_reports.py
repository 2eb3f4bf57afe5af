"""How the verdict on an agent's study reaches pytest, a comment and JUnit."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.wire import Say


@pytest.fixture
def failure(pytester, monkeypatch, tmp_path):
    """Runs `pytest study --tabia`, and gives the words of its one failure."""
    monkeypatch.setattr(
        "_pytest.pytester.SysModulesSnapshot.restore", lambda self: None
    )  # litellm loads once

    def run():
        monkeypatch.chdir(tmp_path)
        _, _, [failed] = pytester.inline_run("study", "-p", "no:cacheprovider", "--tabia").listoutcomes()
        return failed.longreprtext

    return run


def test_pytest_lists_the_changed_decisions_as_the_terminal_does(failure, desk):
    desk.init()
    desk.when("Wing it.", lambda body, usual: usual.tool == "escalate" and Say("Sorry."))
    [line] = [line for line in desk.run().out.splitlines() if "escalate → words" in line]
    assert line in failure().splitlines()


def test_a_models_words_in_that_list_command_no_runner(failure, desk):
    desk.init()
    odd = Say(tool="find", arguments={"q": "##[error]boom"})
    desk.when("Wing it.", lambda body, usual: usual.tool == "find" and odd)
    said = failure()
    assert "boom" in said and "##[" not in said


def test_the_summary_and_junit_name_the_studys_folder_and_the_json_keeps_its_title(desk):
    desk.init()
    desk.run()
    suite = ElementTree.parse(Path("reports/eval/junit.xml")).find("testsuite")
    assert {suite.get("name"), *(case.get("classname") for case in suite)} == {"study/eval"}
    assert desk.summary.startswith("### Tabia: study/eval\n")
    assert desk.report["title"] == "eval"
    assert list(desk.report["provenance"]) == ["time", "version", "commit", "suite"]
