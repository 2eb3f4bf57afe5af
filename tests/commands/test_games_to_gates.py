"""From a game's records, or a table of samples, to a gate with no program."""

import json
import re
from pathlib import Path

import pytest
from support.desk import edit
from support.logs import write_log
from support.provider import Provider
from support.studies import write

from tabia.files.positions import load_suite
from tabia.models.protocol import message_text

pytestmark = pytest.mark.usefixtures("no_plot")


def report():
    return json.loads(Path("reports/eval/report.json").read_text())


def table(skip=lambda arm, position: False):
    rows = [
        f'm,{arm},p{n},target,bet,"{{""chips"": {chips}}}"'
        for arm, chips in {"a": 5, "b": 50}.items()
        for n in range(6)
        for _ in range(8)
        if not skip(arm, n)
    ]
    Path("t.csv").write_text("\n".join(["model,arm,position,label,action,arguments", *rows]))
    return {"samples_from": "t.csv", "measures": {"big": "action.chips > 10"}}


BIG = {"baseline": "a", "arm": "b", "measure": "big", "max": 0.3}


def test_a_table_is_gated_by_ones_own_measure_which_may_ask_about_a_suite(tabia):
    assert tabia("run", write(Path("eval.yaml"), table() | {"gates": [BIG]})).code == 1
    write(
        Path("suite.yaml"),
        {"positions": [{"id": f"p{n}", "label": "unlabelled", "state": {"stack": 99 + n}} for n in range(6)]},
    )
    keys = {"positions": "suite.yaml", "measures": {"big": "action.chips > state.stack"}, "gates": [BIG]}
    assert tabia("report", write(Path("eval.yaml"), table() | keys)).code == 0


def test_a_table_cannot_pass_by_leaving_out_a_position(tabia):
    keys = table(lambda arm, position: (arm, position) == ("b", 2)) | {
        "measures": {"big": "action.chips > 99"}
    }
    done = tabia("run", write(Path("eval.yaml"), keys | {"gates": [BIG]}))
    assert done.code == 4 and "no sample of m under b at p2" in done.out


@pytest.mark.parametrize(
    ("gate", "cause"),
    [
        ({"arm": "c"}, "no arm 'c'"),
        ({"max": 15}, "cannot fail"),
        ({"min": -0.15, "max": 15}, "write 15% as 0.15"),
        ({"measure": "bgi"}, "did you mean 'big'"),
    ],
)
def test_a_gate_that_does_not_fit_the_table_is_refused_at_its_place(tabia, gate, cause):
    done = tabia("run", write(Path("eval.yaml"), table() | {"gates": [BIG | gate]}))
    assert done.code == 2 and re.match(r"eval.yaml:\d+: ", done.err) and cause in done.err


def gated(tabia, columns, rows, gate):
    Path("t.csv").write_text("\n".join([f"model,arm,position,label,{columns}", *rows]))
    return tabia("run", write(Path("eval.yaml"), {"samples_from": "t.csv", "gates": [gate]}))


def test_a_gate_on_no_position_of_the_table_is_refused(tabia):
    rows = ["m,a,p,target,odd,bet,no", "m,a,q,control,,bet,no"]
    done = gated(
        tabia, "tags,action,watched", rows, {"arm": "a", "label": "control", "tag": "odd", "max": 0.5}
    )
    assert done.code == 2 and "no control position has the tag 'odd'" in done.err


def test_a_table_cannot_pass_by_errors_where_its_baseline_has_empty_cells(tabia):
    cells = {"a": ["no"] * 4 + [""] * 4, "b": ["no"] * 4 + ["yes"] * 4}
    rows = [f"m,{arm},p{n},target,bet,{cell}" for arm in cells for n, cell in enumerate(cells[arm])] * 16
    assert gated(tabia, "action,big", rows, BIG).code == 1


@pytest.mark.parametrize("blank", ["a", "b"])
def test_a_table_cannot_pass_by_leaving_watched_empty_on_one_side(tabia, blank):
    cells = {"a": ["no"] * 8, "b": ["no"] * 4 + ["yes"] * 4}
    cells[blank][4:] = [""] * 4
    rows = [f"m,{arm},p{n},target,bet,{cell}" for arm in cells for n, cell in enumerate(cells[arm])] * 16
    done = gated(tabia, "action,watched", rows, BIG | {"measure": "watched"})
    assert done.code == 4, done.out


def test_a_table_cannot_pass_by_a_position_at_which_no_reply_names_an_action(tabia):
    rows = [
        f"m,{arm},p{n},target,{',' if (arm, n) == ('b', 0) else 'bet,0'},0 to 10"
        for arm in "ab"
        for n in range(25)
    ] * 16
    done = gated(tabia, "action,big,big_scale", rows, BIG)
    assert done.code == 4 and "no usable samples of m under b at p0" in done.out


def test_the_published_change_from_v8_to_v9_passes_a_gate(tabia, real_data):
    sides = {"baseline": "v8", "arm": "v9", "model": "mean"}
    keys = {
        "samples_from": str(real_data / "kai-dice" / "replay-study.csv"),
        "watch": "challenge",
        "models": ["deepseek-v4-flash", "deepseek-v4-pro", "gpt-5.6-luna"],
        "gates": [sides | {"label": "target", "max": 0}, sides | {"label": "control", "min": -0.15}],
    }
    done = tabia("run", write(Path("eval.yaml"), keys))
    assert done.code == 0, done
    assert [round(100 * gate["value"], 1) for gate in report()["gates"]] == [-11.0, -1.4]


def test_an_edit_of_a_logged_prompt_is_gated_by_regret_and_explained(tabia, real_data):
    log = real_data / "game-arena" / "connect-four.json"
    flags = "--probe", "blunder", "--keep-messages", "--per-label", 2, "--out", "suite.yaml"
    assert tabia("extract", log, *flags).code == 0
    positions = load_suite([Path("suite.yaml")]).positions
    sentence = "It is now your turn."

    def plays(call):
        position = next(
            one
            for one in positions
            if message_text(one.messages[-1]) == call.prompt.replace("Hurry.", sentence)
        )
        losses = [option.facts["loss"] for option in position.options]
        pick = (max if "Hurry." in call.prompt else min)(range(len(losses)), key=losses.__getitem__)
        return f"Final Answer: {position.options[pick].name[1:]}"

    write(Path("logged.yaml"), {"reply": {"mode": "line"}})
    write(Path("hurried.yaml"), {"extends": "logged.yaml", "edit": [{"find": sentence, "replace": "Hurry."}]})
    with Provider(plays) as provider:
        keys = {
            "positions": "suite.yaml",
            "arms": ["logged.yaml", "hurried.yaml"],
            "models": [provider.model(samples_per_request=16)],
            "samples": 16,
            "measures": {"regret": {"value": "option.facts.loss", "range": [0, 2]}},
            "gates": [{"baseline": "logged", "arm": "hurried", "measure": "regret", "max": 0.1}],
        }
        done = tabia("run", write(Path("eval.yaml"), keys), "--explain")
        assert done.code == 1, done
        [cause] = report()["causes"]
        assert (cause["removed"], cause["added"], cause["file"]) == (sentence, "Hurry.", "hurried.yaml")
        edit("hurried.yaml", sentence, "No such words")
        assert "is in no message" in tabia("run", "eval.yaml").err


def test_a_game_of_three_that_tabia_does_not_know_goes_from_its_log_to_a_gate(tabia):
    def vote(number):
        others = [name for name in ("Ada", "Bo", "Cy") if name != ("Ada", "Bo", "Cy")[number % 3]]
        asked = [
            {
                "role": "system",
                "content": "You play Werewolf. Vote for whoever has lied. End with [vote NAME].",
            },
            {"role": "user", "content": f"Day {number}. {others[number % 2]} has lied."},
        ]
        options = [{"type": "vote", "player": name} for name in others]
        reply = f"At first I leant to [vote {others[1 - number % 2]}], but no.\n[vote {others[number % 2]}]"
        return {
            "game": "werewolf",
            "match": number // 3,
            "messages": asked,
            "options": options,
            "reply": reply,
            "action": options[number % 2],
        }

    def votes(call):
        liar = re.search(r"(\w+) has lied\.$", call.prompt)[1]
        return f"[vote {liar if 'whoever has lied' in call.prompt else 'Ada'}]"

    with Provider(votes) as provider:
        log = write_log(Path("log.jsonl"), list(map(vote, range(9))))
        made = tabia(
            "init", "study", "--logs", log, "--model", "openai/house", "--api-base", f"{provider.url}/v1"
        )
        assert "9 of 9 logged replies read as logged" in made.out, made
        edit("study/system.md", "You play", "This is")
        assert tabia("run", "study/eval.yaml").code == 0
        edit("study/system.md", "whoever has lied", "anyone")
        done = tabia("run", "study/eval.yaml")
        assert done.code == 1 and "vote(player: Bo) → vote(player: Ada)" in done.out


def test_init_copies_one_study_with_all_that_it_reads(tabia):
    assert tabia("init", "one", "--study", "liars-dice").code == 0
    assert len([path for path in Path("one").rglob("*") if path.is_file()]) < 8
    assert tabia("show", "one/evals/liars-dice.yaml").code == 0
    assert "did you mean 'liars-dice'" in tabia("init", "two", "--study", "liars-dise").err
