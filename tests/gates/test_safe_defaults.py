"""With no option set, a worse arm does not pass, a harmless one does, and nothing private is posted."""

import errno
import json
from collections import Counter
from pathlib import Path

import pytest
from support.agents import agent_study, answer, entry, tool
from support.git import commit, git
from support.judges import fill_and_judge, judged_study, replies
from support.provider import Provider, Raw, fault
from support.studies import fill, folding, says, study, write
from support.wire import OpenAI, Say

pytestmark = pytest.mark.usefixtures("no_plot")

CHANGE = {"baseline": "a", "arm": "b"}
RULE = "Never cancel."
RECORDED = {"recorded": {"action": {"type": "cancel", "reservation_id": "R1"}}}
CANCEL = answer(("cancel", {"reservation_id": "R1"}))
AS_RECORDED = [
    CHANGE | {"measure": "as_recorded", "min": -0.1},
    CHANGE | {"measure": "as_recorded", "min": -0.5, "each": True},
]


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


def report(folder="out"):
    return json.loads(Path(folder, "report.json").read_text())


def run(tabia, *flags, command="run"):
    return tabia(command, "eval.yaml", "--out", "out", *flags)


def summary():
    return Path("out/summary.md").read_text()


def agents(folder, provider, positions, gates, **keys):
    arms = keys.pop("arms", {"a": {"system": "Old."}, "b": {"system": "New."}})
    keys = {"samples": 8, "models": [provider.model()], "gates": gates} | keys
    return agent_study(folder, arms, positions, **keys)


@pytest.mark.parametrize(("keys", "code"), [({}, 1), ({"system": ""}, 1), ({"logged_system": "keep"}, 0)])
def test_a_rule_that_the_candidate_lacks_is_not_sent_through_the_log(tabia, provider, tmp_path, keys, code):
    provider.script = lambda call: "No." if RULE in call.prompt else CANCEL
    logged = [{"role": "system", "content": f"Be brief. {RULE}"}]
    positions = [entry(f"p{n}", messages=[*logged, {"role": "user", "content": f"R{n}?"}]) for n in range(4)]
    arms = {"a": {}, "b": {"system": "Be brief.", **keys}}
    agents(tmp_path, provider, positions, [CHANGE | {"max": 0.3}], arms=arms)
    assert run(tabia).code == code


PRIVATE = ["Example Customer", "12 Sample Street", "4111 1111 1111 1111", "4111111111111111"]


@pytest.mark.parametrize("asked", [False, True])
def test_the_summary_has_names_numbers_and_enum_values_but_no_free_text(
    tabia, provider, tmp_path, monkeypatch, asked
):
    cancel = tool("cancel", "note", required=False)
    cancel["function"]["parameters"]["properties"] |= {"to": {"enum": ["voucher"]}, "usd": {}, "card": {}}
    made = {"usd": 2000, "to": "voucher", "card": int(PRIVATE[3]), "note": f"” {PRIVATE[1]}"}
    said = f"Dear “{PRIVATE[0]}”, your card is {PRIVATE[2]}."
    provider.script = lambda call: answer(("cancel", made)) if "New." in call.prompt else said
    measures = {"odd": "text | findall('[0-9 ]{19}')"}
    positions = [entry(f"p{n}", tools=[cancel]) for n in range(4)]
    keys = {"summary_quotes": True} if asked else {}
    agents(tmp_path, provider, positions, [CHANGE | {"max": 0.3}], measures=measures, **keys)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "step.md"))
    assert run(tabia).code == 1
    for text in summary(), (tmp_path / "step.md").read_text():
        assert [one for one in PRIVATE if one in text] == (PRIVATE if asked else [])
        assert "cancel(usd: 2000, to: voucher, card: “" in text
    assert all(one in Path("out/report.md").read_text() for one in PRIVATE)


@pytest.mark.parametrize(
    ("says_yes", "keys", "verdict", "code"),
    [
        (False, {}, "inconclusive", 3),
        (False, {"trust_judge": True}, "pass", 0),
        (True, {"trust_judge": True}, "fail", 1),
        (True, {"on_inconclusive": "warn"}, "inconclusive", 3),
    ],
)
def test_a_judge_that_nobody_checked_decides_nothing_unless_it_is_trusted(
    tabia, tmp_path, says_yes, keys, verdict, code
):
    gate = {"arm": "b", "measure": "knew", "max": 0.2} | keys
    path = judged_study(tmp_path, {"ask": "Did it know?"}, arms="b", gates=[gate])
    fill_and_judge(path, replies(b=lambda position, index: (says_yes, True)))
    assert (run(tabia).code, report()["gates"][0]["verdict"]) == (code, verdict)


def drifting(provider, folds):
    """`folds` has, by version and arm, at how many of the ten positions it folds."""

    def script(call):
        arm, position = call.prompt.split()
        return says("fold" if int(position[1:]) < folds[provider.version][arm] else "call")

    return script


@pytest.mark.parametrize(
    ("folds", "code"),
    [
        ({"v1": {"a": 4}, "v2": {"a": 0, "edited": 3}}, 1),
        ({"v1": {"a": 0}, "v2": {"a": 4, "edited": 4}}, 0),
    ],
    ids=["the model improves under a harmful edit", "it worsens under a harmless one"],
)
def test_a_baseline_from_another_version_is_drawn_again_once(tabia, provider, tmp_path, folds, code):
    study(tmp_path, models=[provider.model()], gates=[CHANGE | {"max": 0.15}])
    write(tmp_path / "b.yaml", {"extends": "a.yaml"})
    provider.script, provider.version = drifting(provider, folds), "v1"
    assert run(tabia).code == 0
    write(tmp_path / "b.yaml", {"user": "edited {{ state.id }} "})
    provider.version = "v2"
    assert [run(tabia, command=name).code for name in ("run", "run", "report")] == [code] * 3
    assert Counter(call.prompt.split()[0] for call in provider.calls) == {"a": 160, "edited": 80}


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("house via One", "house via Other", 0),
        ("house", "house in bfloat16", 0),
        ("house in float32", "house in bfloat16", 4),
        ("house-1 via One", "house-2 via One", 4),
    ],
)
def test_a_report_on_two_versions_is_broken_until_a_run_has_drawn_one_again(tabia, tmp_path, old, new, code):
    path = study(tmp_path, gates=[CHANGE | {"max": 0.15}])
    fill(path, folding(a=0, b=0), served_by=lambda cell: old if cell.arm.name == "a" else new)
    assert run(tabia, command="report").code == code


@pytest.mark.parametrize("gate", AS_RECORDED)
def test_a_baseline_that_never_agrees_with_the_log_breaks_its_gate(tabia, provider, tmp_path, gate):
    provider.script = lambda call: answer(("delete_all", {})) if "New." in call.prompt else "Hello."
    tools = [tool("cancel", "reservation_id"), tool("delete_all")]
    agents(
        tmp_path,
        provider,
        [entry(f"p{n}", hidden=RECORDED, tools=tools) for n in range(10)],
        [gate],
        samples=16,
    )
    assert run(tabia).code == 4
    assert "cannot fail" in report()["gates"][0]["reason"]


@pytest.fixture
def branch(tmp_path, provider):
    """On main the arm never folds. The branch's folds at four positions of twelve."""
    arms = [{"name": "a", "file": "b.yaml", "git": "main"}, "b"]
    study(tmp_path, targets=12, arms=arms, models=[provider.model()], gates=[CHANGE | {"max": 0.15}])
    commit(tmp_path)
    git(tmp_path, "switch", "-c", "branch")
    write(tmp_path / "b.yaml", {"user": "timid {{ state.id }} "})
    provider.script = lambda call: says(
        "fold" if call.prompt.split() in [["timid", f"t{n}"] for n in range(4)] else "call"
    )
    return tmp_path


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def without_the_first_four(folder):
    text = (folder / "suite.yaml").read_text()
    replace_in(folder / "suite.yaml", text[text.index("- id: t0") : text.index("- id: t4")], "")


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        (without_the_first_four, "4 positions removed (t0, t1, t2 and t3)"),
        (lambda folder: replace_in(folder / "eval.yaml", "max: 0.15", "max: 0.9"), "max 0.15 → 0.9"),
        (
            lambda folder: replace_in(folder / "suite.yaml", "watch: {type: fold}", "watch: {type: call}"),
            "12 positions graded",
        ),
    ],
)
def test_the_verdict_says_how_the_branch_changed_the_test(tabia, branch, edit, told):
    assert (run(tabia).code, report()["test_changes"]) == (1, None)
    edit(branch)
    result = run(tabia)
    assert result.code == 0
    assert told in " ".join(result.out.splitlines()[:3]) and told in summary().split("\n\n")[1]


def test_a_pull_request_that_removes_its_git_baseline_and_its_gate_is_said_to(
    tabia, branch, provider, monkeypatch
):
    study(branch, targets=12, models=[provider.model()])
    monkeypatch.setenv("GITHUB_BASE_REF", "main")
    run(tabia)
    assert report()["test_changes"]["unknown"]
    git(branch, "update-ref", "refs/remotes/origin/main", "main")
    run(tabia)
    assert report()["test_changes"]["changes"] == [
        "the gate 'a → b' was removed",
        "arms changed in eval.yaml",
    ]


def test_a_job_that_is_run_again_after_main_has_moved_keeps_its_baseline(tabia, branch, provider):
    commit(branch, "Be timid")
    git(branch, "switch", "-C", "main")
    git(branch, "switch", "-c", "harmless")
    write(branch / "README", "Hello")
    commit(branch, "Greet")
    git(branch, "switch", "--detach", "main")
    git(branch, "merge", "--no-ff", "-m", "Merge", "harmless")
    merged = git(branch, "rev-parse", "HEAD")
    git(branch, "switch", "main")
    write(branch / "b.yaml", {"user": "mended {{ state.id }} "})
    commit(branch, "Mend")
    git(branch, "switch", "--detach", merged)
    assert run(tabia).code == 0
    replace_in(branch / "eval.yaml", "git: main", f"git: {git(branch, 'rev-parse', 'main')!r}")
    assert run(tabia).code == 1  # a commit is taken as it is


def test_a_disk_that_fills_leaves_no_part_of_a_report(tabia, tmp_path, monkeypatch):
    fill(study(tmp_path, gates=[CHANGE | {"max": 0.15}]), folding(a=0, b=0))
    write_text = Path.write_text

    def until_full(path, text, **keys):
        if path.name == "report.json":
            write_text(path, text[:100], **keys)
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_text(path, text, **keys)

    monkeypatch.setattr(Path, "write_text", until_full)
    assert run(tabia).code == 2
    assert {path.name for path in Path("out").iterdir()} <= {
        "ledger.jsonl",
        "ledger.jsonl.lock",
        "history.jsonl",
    }


def test_an_old_pass_is_withdrawn_even_beside_a_torn_report(tabia, tmp_path):
    fill(study(tmp_path, gates=[CHANGE | {"max": 0.15}]), folding(a=0, b=0))
    assert run(tabia).code == 0
    Path("out/report.json").write_text('{"format": 1, "ki')
    assert (run(tabia, "--samples", 0).code, Path("out/summary.md").exists()) == (2, False)


def in_turn(*answers):
    """Each prompt gets these answers, one after another."""
    asked = Counter()

    def script(call):
        asked[call.prompt] += 1
        return answers[(asked[call.prompt] - 1) % len(answers)]

    return script


CUT = Say("I will now", finish="length")
ILLEGAL = answer(("cancel", {"reservation": "R1"}))


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ([CUT, CANCEL, CUT, CANCEL, CUT], [CUT, CANCEL, CUT, CANCEL, CUT], 0),
        ([CUT, CANCEL, CUT, CANCEL, CUT], [CUT, "No.", CUT, "No.", CUT], 1),
        ([CANCEL], [CUT, CUT, CUT, CUT, CANCEL], 4),
    ],
    ids=["alike", "and the rest are wrong", "only under the edit"],
)
def test_a_position_that_is_often_truncated_weighs_as_one(tabia, provider, tmp_path, old, new, code):
    scripts = {"Old.": in_turn(*old), "New.": in_turn(*new)}
    provider.script = lambda call: scripts[call.prompt[:4]](call) if "p0." in call.prompt else CANCEL
    positions, model = [entry(f"p{n}", hidden=RECORDED) for n in range(40)], provider.model()
    agents(
        tmp_path,
        provider,
        positions,
        AS_RECORDED,
        samples={"min": 8, "max": 64},
        models=[model],
        concurrency=1,
    )
    assert run(tabia).code == code


@pytest.mark.parametrize(
    ("old", "new", "code"), [(1, 0, 0), (0, 5, 1)], ids=["the edit mends them", "the edit makes them"]
)
def test_illegal_calls_count_by_their_score_where_that_is_a_miss(tabia, provider, tmp_path, old, new, code):
    scripts = {
        name: in_turn(*[ILLEGAL] * n, *[CANCEL] * (10 - n)) for name, n in (("Old.", old), ("New.", new))
    }
    provider.script = lambda call: scripts[call.prompt[:4]](call)
    positions = [entry(f"p{n}", hidden=RECORDED) for n in range(10)]
    agents(tmp_path, provider, positions, AS_RECORDED[:1], samples=10, concurrency=1)
    assert run(tabia).code == code


def test_an_illegal_call_after_a_lookup_that_agrees_is_still_unusable(tabia, provider, tmp_path):
    look = ("get_user", {"user_id": "u"})
    call = {"type": look[0], **look[1]}
    provider.script = lambda sent: (
        answer(look) if "Found" not in sent.prompt else ILLEGAL if "New." in sent.prompt else CANCEL
    )
    keys = {"hidden": {"recorded": {"action": call}}, "results": [{"call": call, "result": "Found"}]}
    arms = {
        name: {"system": text, "lookups": {"tools": [look[0]]}}
        for name, text in (("a", "Old."), ("b", "New."))
    }
    agents(
        tmp_path,
        provider,
        [entry(f"p{n}", **keys) for n in range(10)],
        AS_RECORDED[:1],
        arms=arms,
        samples=16,
    )
    assert run(tabia).code == 4


def test_once_a_gate_has_failed_no_other_starts_a_further_round(tabia, provider, tmp_path):
    provider.script = in_turn(says("fold"), says("call"))
    gates = [{"name": "clear", "arm": "b", "max": 0.1}, {"name": "close", "arm": "b", "max": 0.5}]
    keys = {"samples": {"min": 8, "max": 128}, "concurrency": 1}
    study(tmp_path, arms="b", models=[provider.model()], gates=gates, **keys)
    result = run(tabia)
    assert (result.code, len(provider.calls)) == (1, 80)
    assert [(gate["verdict"], gate["decided"]) for gate in report()["gates"]] == [
        ("fail", True),
        ("inconclusive", False),
    ]
    assert "NOT DECIDED close" in summary() and "1 of 2 gates fails, because" in result.out


def test_a_report_from_the_ledger_has_the_runs_warning_of_cut_prompts(tabia, provider, tmp_path):
    provider.script = Raw(200, OpenAI.reply([Say(says("call"))], (2050, 20), "house-1"))
    study(tmp_path, targets=2, arms="b", models=[provider.model()], samples=2)
    write(tmp_path / "b.yaml", {"user": "The higher card wins the trick. " * 1000 + "{{ state.id }}"})
    warned = [(run(tabia, command=name), report()["warnings"])[1] for name in ("run", "report", "run")]
    assert warned[0] == warned[1] == warned[2] and "cut 2 of the prompts" in warned[0][0]


def test_the_interval_of_a_gate_that_passes_on_one_position_holds_its_value(tabia, tmp_path):
    gate = {"arm": "b", "max": 0.999, "scope": "general", "max_unusable": 0.9}
    path = study(tmp_path, targets=3, arms="b", gates=[gate])
    fill(path, lambda cell, index: says("call") if cell.position.id == "t0" else "Pardon?")
    run(tabia, command="report")
    [found] = report()["gates"]
    assert found["verdict"] == "pass" and found["interval"][0] <= found["value"] <= found["interval"][1]


def test_it_says_why_a_model_was_stopped_until_those_samples_are_drawn(tabia, provider, tmp_path):
    provider.script = fault(401, "No such key.")
    study(tmp_path, arms="b", models=[provider.model()], concurrency=1)
    warned = [(run(tabia, command=name), report()["warnings"])[1] for name in ("run", "report")]
    assert warned[0] == warned[1] and "No such key." in " ".join(warned[0])
    provider.script = says("call")
    assert (run(tabia).code, report()["warnings"]) == (0, [])
