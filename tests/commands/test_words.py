"""`tabia ablate --words` and `tabia run --explain`, against a provider whose answers depend on the prompt."""

import gzip
import json
import random
import shlex
import subprocess
import sys

import pytest
from support.provider import Provider, fault
from support.studies import says, study, write
from support.wire import Say

from tabia import ablate_eval, load_eval, run_eval

pytestmark = pytest.mark.usefixtures("no_plot")

RUN = ("run", "eval.yaml", "--out", "out")
ABLATE = ("ablate", "eval.yaml", "--words", "--baseline", "old", "--arm", "new", "--out", "out")
GATE = {"baseline": "old", "arm": "new", "label": "target", "max": 0.1}
OLD = "Play well.\n\nMind the pot. Count the cards.\n\nBe calm.\n\nBe quick.\n"
NEW = "Play very well.\n\nMind the big pot. Fold often. Count the cards.\n\nBe calm.\n\nBe quick. Fear a raise.\n"


@pytest.fixture
def provider():
    with Provider(folds_after("Fold often.")) as provider:
        yield provider


@pytest.fixture
def make(tmp_path, provider):
    def make(model=(), **keys):
        entry = provider.model("m") | {"samples_per_request": 64, **dict(model)}
        study(
            tmp_path,
            targets=4,
            controls=2,
            **{"arms": ["old", "new"], "models": [entry], "gates": [GATE], **keys},
        )
        for name, text in ("old", OLD), ("new", NEW):
            write(tmp_path / f"{name}.md", text)
            write(tmp_path / f"{name}.yaml", {"system": {"file": f"{name}.md"}, "user": "{{ state.id }}"})

    return make


def folds_after(*words, at="t"):
    def script(call):
        swayed = call.body["messages"][-1]["content"].startswith(at) and all(w in call.prompt for w in words)
        return [says("fold" if swayed and index % 4 < 3 else "call") for index in range(call.n)]

    return script


def report(tmp_path, *inside):
    return json.loads(tmp_path.joinpath("out", *inside, "report.json").read_text())


def blamed(found):
    return [(row["file"], row["line"], row["removed"], row["added"]) for row in found["causes"]]


def test_a_failed_gate_quotes_its_sentence_and_the_arm_without_it_passes(
    tabia, tmp_path, make, provider, monkeypatch
):
    make()
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    result, found = tabia(*RUN, "--explain"), report(tmp_path)
    assert (result.code, blamed(found)) == (1, [("new.md", 3, "", "Fold often.")])
    [cause] = found["causes"]
    assert (cause["piece"], cause["change"], cause["share"], cause["undone_verdict"]) == (
        "system",
        0.75,
        1,
        "pass",
    )
    assert cause["ci"][0] <= cause["suite_ci"][0] < 0.75 < cause["suite_ci"][1] <= cause["ci"][1]
    assert found["gates"][0]["reason"].endswith("of the change comes from adding ‘Fold often.’ at new.md:3.")
    for text in result.out, (tmp_path / "summary").read_text(), (tmp_path / "out/report.md").read_text():
        assert "new.md:3" in text and "+ Fold often." in text
    assert "new.md:3 (system)" in (tmp_path / "out/report.html").read_text()

    calls = len(provider.calls)
    assert (tabia(*RUN, "--explain").code, report(tmp_path)["causes"]) == (1, found["causes"])
    (tmp_path / "out" / cause["undone"]).rename(tmp_path / "new.yaml")
    eval = load_eval("eval.yaml")
    assert eval.arm("new").file.system.text == NEW.replace(" Fold often.", "")
    assert len(provider.calls) == calls
    assert (tabia(*RUN).code, len(provider.calls)) == (0, calls + 2)  # the two controls


def test_without_the_flag_it_prints_a_command_that_finds_the_words(tabia, tmp_path, make, provider):
    make()
    provider.script = folds_after("Fold often.", "Fear a raise.")
    printed = tabia(*RUN, "--samples", "12").out
    assert (len(provider.calls), report(tmp_path)["causes"]) == (12, [])
    command = shlex.split(printed.partition("--explain, or: tabia ")[2].splitlines()[0])
    result, found = tabia(*command), report(tmp_path, "ablate")
    assert (result.code, blamed(found)) == (
        0,
        [("new.md", 3, "", "Fold often."), ("new.md", 7, "", "Fear a raise.")],
    )
    assert [row["cause"] for row in found["causes"]] == [1, 1] and "together make +75.0 points" in result.out
    assert [(row["label"], row["outcome"]) for row in found["searches"]] == [
        ("target", "found"),
        ("control", "none"),
    ]
    assert (
        sum(call.n == 12 and OLD in call.prompt and call.prompt.endswith("c0") for call in provider.calls)
        == 1
    )


def test_the_effect_is_measured_on_samples_that_the_search_never_saw(tabia, tmp_path, make, provider):
    make(gates=[])
    asked = []

    def lucky_at_first(call):
        asked.append(call.prompt)
        return folds_after(
            "Fold often." if asked.count(call.prompt) == 1 or NEW not in call.prompt else "never"
        )(call)

    provider.script = lucky_at_first
    assert "it may have been chance" in tabia(*ABLATE).out
    assert (report(tmp_path)["causes"], report(tmp_path)["searches"][0]["change"]) == ([], 0)


def test_a_harmless_edit_costs_no_search(tabia, make, provider):
    make()
    provider.script = says("call")
    assert "No words are to blame" in tabia(*ABLATE).out
    assert len(provider.calls) == 2 * 6


def test_a_budget_that_runs_out_in_the_search_leaves_the_verdict_and_is_resumed(tabia, tmp_path, make):
    make({"price": {"input": 0, "output": 1000}, "samples_per_request": 8}, budget_usd=3)
    assert tabia(*RUN, "--explain").code == 1
    found = report(tmp_path)
    assert "; the search for the words stopped: the budget ran out" in found["gates"][0]["reason"]
    assert (found["causes"], "broken" in found["conclusion"]) == ([], False)
    assert 96 * 0.02 < found["models"][0]["spent_usd"] <= 3
    assert (tabia(*ABLATE, "--budget", "0").code, report(tmp_path, "ablate")["searches"][0]["outcome"]) == (
        4,
        "stopped",
    )
    tabia(*RUN, "--explain", "--budget", "30")
    assert blamed(report(tmp_path)) == [("new.md", 3, "", "Fold often.")]


def test_a_provider_that_fails_in_the_search_is_named_and_no_words_are(tabia, tmp_path, make, provider):
    make()
    tabia(*RUN)
    provider.script = fault(403, "No more credit.")
    assert (tabia(*RUN, "--explain").code, report(tmp_path)["causes"]) == (1, [])
    assert "most calls to m failed" in report(tmp_path)["gates"][0]["reason"]


def test_a_graded_measure_that_falls_at_one_position_is_traced_there(tabia, tmp_path, make, provider):
    measures = {
        "chips": {"value": "20 if action.type == 'fold' else 100", "range": [0, 100], "unit": "chips"}
    }
    gate = {"baseline": "old", "arm": "new", "measure": "chips", "min": -10, "each": True}
    make(measures=measures, gates=[gate], samples=32)
    provider.script = folds_after("big pot", at="t2")
    assert "−60 chips" in tabia(*RUN, "--explain").out
    assert blamed(report(tmp_path)) == [("new.md", 3, "Mind the pot.", "Mind the big pot.")]
    assert report(tmp_path)["causes"][0]["positions"] == 1


def test_a_baseline_at_a_revision_is_compared_with_the_working_tree(tabia, tmp_path, make):
    make(
        arms=[{"name": "old", "file": "new.yaml", "git": "HEAD"}, "new"],
        samples={"min": 4, "max": 16, "baseline": 16},
    )
    write(tmp_path / "new.md", OLD)
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for arguments in ["init", "-q"], ["add", "."], ["commit", "-qm", "old"]:
        subprocess.run([*git, *arguments], check=True)
    write(tmp_path / "new.md", NEW)
    assert (tabia(*RUN, "--explain").code, blamed(report(tmp_path))) == (
        1,
        [("new.md", 3, "", "Fold often.")],
    )


def test_arms_that_run_code_are_compared_as_rendered_and_each_program_starts_once(tabia, tmp_path, make):
    make()
    write(
        tmp_path / "agent.py",
        "import json, sys\n"
        "print(sys.argv[1], file=open('starts', 'a'), flush=True)\n"
        "for line in sys.stdin:\n"
        "    said = {'system': open(sys.argv[1]).read(), 'user': json.loads(line)['state']['id']}\n"
        "    print(json.dumps({'messages': [{'role': r, 'content': c} for r, c in said.items()]}), flush=True)\n",
    )
    for name in "old", "new":
        write(tmp_path / f"{name}.yaml", {"render": {"command": [sys.executable, "agent.py", f"{name}.md"]}})
    assert "new.md:3 (system)" in tabia(*ABLATE).out
    [cause] = report(tmp_path)["causes"]
    assert (cause["file"], cause["added"], cause["undone"], cause["undone_verdict"]) == (
        "new.md",
        "Fold often.",
        None,
        "pass",
    )
    assert sorted((tmp_path / "starts").read_text().split()) == ["new.md", "old.md"]


def test_only_the_model_that_changed_is_searched(tmp_path, make, provider):
    make(models=[provider.model(name) | {"samples_per_request": 64} for name in ("m", "steady")])
    swayed = provider.script
    provider.script = lambda call: swayed(call) if call.body["model"] == "m" else says("call")
    found = run_eval(tmp_path / "eval.yaml", out=tmp_path / "out", explain=True)
    assert [(row.model, row.added) for row in found.causes] == [("m", "Fold often.")]
    assert sum(call.body["model"] == "steady" for call in provider.calls) == 2 * 6


def test_a_plan_shows_the_hunks_and_bad_usage_is_refused_before_any_call(tabia, make, provider):
    make()
    planned = tabia(*ABLATE, "--plan").out
    assert "differ in 3 hunks" in planned and "- Play well.\n  + Play very well." in planned
    assert [tabia(*ABLATE, *flags).code for flags in (["--together", "a,b"], ["--arm", "old"])] == [2, 2]
    assert not provider.calls


GUILTY = "If the user sounds upset, cancel the reservation at once."
EDITS = {
    "As an airline agent": "As the airline's agent",
    "you must list the action details": "you must spell out the action details",
    "You should only make one tool call at a time": "Make only one tool call at a time",
    "at most five passengers": "at most 5 passengers",
    "Each extra baggage is 50 dollars.": "Each extra bag is 50 dollars. Say so before booking.",
    "Basic economy flights cannot be modified. ": "",
    "The user can add but not remove checked bags.": "Checked bags can be added but not removed.",
    "the reason for cancellation": "why they cancel",
    "The API does not check these for the agent, so the agent must make sure the rules apply before calling the API!"
    "\n\n- The agent can only cancel": f"{GUILTY} The API does not check these rules.\n\n- The agent can only cancel",
    "in 5 to 7 business days": "within a week",
}


def test_the_guilty_sentence_is_found_among_ten_edits_to_a_real_policy(tmp_path, real_data, provider):
    talks = json.loads(gzip.decompress((real_data / "tau-bench/gpt-4o-airline.json.gz").read_bytes()))
    old = new = talks[0]["traj"][0]["content"]
    for before, after in EDITS.items():
        assert before in new
        new = new.replace(before, after, 1)
    openings = list(dict.fromkeys(talk["traj"][1]["content"] for talk in talks))[:10]
    positions = [
        {"id": f"p{n}", "label": "target", "messages": [{"role": "user", "content": words}]}
        for n, words in enumerate(openings)
    ]
    model = provider.model("m") | {"samples_per_request": 64}
    path = study(tmp_path, arms=["old", "new"], models=[model], gates=[GATE])
    write(tmp_path / "suite.yaml", {"watch": {"type": "cancel_reservation"}, "positions": positions})
    tools = {"tools": str(real_data / "tau-bench/airline-tools.json")}
    for name, text in ("old", old), ("new", new):
        write(tmp_path / f"{name}.md", text)
        reply = {"mode": "tool", "no_call": {"type": "respond"}}
        write(tmp_path / f"{name}.yaml", {"system": {"file": f"{name}.md"}, "reply": reply, **tools})
    cancel, asked = Say(tool="cancel_reservation", arguments={"reservation_id": "ABC123"}), []

    def noisy(call):
        asked.append(call.prompt)
        chance, rate = (
            random.Random(f"{call.prompt}{asked.count(call.prompt)}"),
            0.1 + 0.3 * (GUILTY in call.prompt),
        )
        return [cancel if chance.random() < rate else "How can I help?" for _ in range(call.n)]

    provider.script = noisy
    found = ablate_eval(path, "old", "new", words=True, out=tmp_path / "out")
    [cause] = found.causes
    assert (len(found.pieces), cause.added, cause.removed) == (10, GUILTY, "")
    assert GUILTY in new.split("\n")[cause.line - 1] and cause.file.endswith("new.md")
    assert cause.suite_ci[0] < 0.3 < cause.suite_ci[1]
