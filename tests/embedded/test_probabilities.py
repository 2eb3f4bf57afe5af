"""`probabilities: true` on tiny random weights, held to an enumeration with plain transformers."""

import json
from collections import Counter

import pandas as pd
import pytest
import torch
import transformers
from support.studies import report_of, write
from support.tiny_model import TEMPLATE, save_tiny_model

from tabia import load_eval
from tabia.errors import TabiaError
from tabia.models.embedded import network, worker
from tabia.models.embedded.tools import Toolbox

FACE = {"type": "object", "properties": {"face": {"enum": [1, 2, 12]}}, "required": ["face"]}
CONTRACT = {"bid": {"parameters": FACE}, "bluff": {}, "fold": {}}
ACTIONS = [{"type": "bid", "face": face} for face in (1, 2, 12)] + [{"type": "bluff"}, {"type": "fold"}]
LEGAL = [action for action in ACTIONS if action.get("face") != 12]
NO_TRACE, TRACE = {"mode": "schema", "trace": None}, {"mode": "schema", "trace_length": 2}
POSITIONS = ("a", "bb", "ccc")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    save_tiny_model(folder, initializer_range=0.2)
    return folder


@pytest.fixture(autouse=True)
def plain_numbers(monkeypatch):
    monkeypatch.setattr(network, "hardware", lambda: ("cpu", torch.float32))


@pytest.fixture
def study(folder, tmp_path):
    def make(reply=NO_TRACE, watch=({"type": "fold"},), arm=None, sampling=None, **keys):
        options = [{"action": action} for action in LEGAL]
        positions = [
            {"id": id, "label": "target", "state": {"id": id}, "options": options} for id in POSITIONS
        ]
        write(tmp_path / "suite.yaml", {"watch": list(watch), "positions": positions})
        write(
            tmp_path / "arm.yaml",
            {"user": "{{ state.id }}", "contract": CONTRACT, "reply": reply, **(arm or {})},
        )
        eval = {
            "positions": ["suite.yaml"],
            "arms": ["arm.yaml"],
            "models": [{"name": "tiny", "model": f"local/{folder}", "probabilities": True}],
            "samples": 1,
            "sampling": {"temperature": 0.8, "max_tokens": 80, "seed": 1} | (sampling or {}),
            "ledger": "ledger.jsonl",
        }
        return write(tmp_path / "eval.yaml", eval | keys)

    return make


@pytest.fixture(scope="module")
def enumerated(folder):
    """The chance of each of some ASCII texts, if only they can be written. A token is a byte, so each has one path."""
    model = transformers.AutoModelForCausalLM.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    def chances(user, texts, temperature=0.8, top_k=None, system=""):
        system = system and f"<|start|>system\n{system}<|end|>"
        prompt = tokenizer.encode(f"{system}<|start|>user\n{user}<|end|><|start|>assistant\n")
        paths, found = [tokenizer.encode(text) for text in texts], []
        for path in paths:
            with torch.inference_mode():
                logits = model(torch.tensor([prompt + path])).logits[0, len(prompt) - 1 :].double()
            chance = 1.0
            for at, token in enumerate(path):
                allowed = {other[at] for other in paths if other[:at] == path[:at]}
                kept = sorted(allowed, key=lambda one: -logits[at, one])[:top_k]
                shares = dict(zip(kept, (logits[at, kept] / temperature).softmax(0).tolist(), strict=True))
                chance *= shares.get(token, 0)
            found.append(chance)
        return found

    return chances


def run(path):
    """The report, without its files."""
    eval = load_eval(path)
    return report_of(eval, eval.ledger_path(), offline=False)


def replies(**before):
    return [json.dumps({**before, "action": action}) for action in ACTIONS]


def row(report, measure="watched"):
    return next(one for one in report.levels if one.measure == measure and one.model == "tiny")


def width(estimate):
    return estimate.suite_ci[1] - estimate.suite_ci[0]


def ledger(path):
    return path.with_name("ledger.jsonl").read_text()


@pytest.mark.parametrize("sampling", [{}, {"temperature": 1.7}, {"top_k": 1}])
def test_with_no_trace_one_sample_gives_every_chance_exactly(study, enumerated, sampling):
    measures = {
        "face": {"value": "action.face", "when": "action.type == 'bid'", "range": [0, 12]},
        "safe": {"is": "action.type != 'fold'", "otherwise": False},
    }
    report = run(study(sampling=sampling, measures=measures))
    truth = pd.DataFrame([enumerated(id, replies(), **sampling) for id in POSITIONS])
    one, two, twelve, bluff, fold = (truth[column] for column in truth)
    assert [cell.headline for cell in report.cells] == pytest.approx(list(fold), abs=1e-3)
    if "top_k" in sampling:
        return
    expected = {
        "watched": fold,
        "illegal": twelve,
        "safe": one + two + bluff,
        "face": (one + 2 * two) / (one + two),
    }
    for measure, values in expected.items():
        found = row(report, measure)
        assert found.suite_ci[0] <= values.mean() <= found.suite_ci[1]
        assert width(found) < 0.01
    assert row(report).outcomes["illegal"] == pytest.approx(twelve.sum(), abs=2e-3)


@pytest.mark.parametrize(
    ("arms", "loads"), [(["traced.yaml", "arm.yaml"], [False, True]), (["arm.yaml", "traced.yaml"], [True])]
)
def test_they_are_exact_on_hardware_with_bfloat16_too(study, enumerated, tmp_path, monkeypatch, arms, loads):
    loaded = []

    def load_weights(source, precise):
        loaded.append(precise)
        return network.load_weights(source, precise=precise)

    monkeypatch.setattr(network, "hardware", lambda: ("cpu", torch.bfloat16))
    monkeypatch.setattr(worker, "load_weights", load_weights)
    write(tmp_path / "traced.yaml", {"user": "{{ state.id }}", "contract": CONTRACT, "reply": TRACE})
    cells = run(study(arms=arms)).cells
    truth = [enumerated(id, replies())[-1] for id in POSITIONS]
    assert [cell.headline for cell in cells if cell.arm == "arm"] == pytest.approx(truth, rel=2e-3)
    assert all(cell.headline is not None for cell in cells) and loaded == loads


@pytest.mark.parametrize(("watch", "column"), [({"type": "fold"}, 4), ({"type": "bid", "face": 2}, 1)])
def test_after_a_trace_each_sample_has_the_chances_given_that_trace(study, enumerated, watch, column):
    reply = NO_TRACE | {"fields": {"mood": {"enum": ["calm", "bold", "sad"]}}}
    samples = run(study(reply, [watch], samples=10)).scored.frame()
    assert samples["text"].str[:14].nunique() > 1
    for (id, text), own in samples.groupby(["position", "text"]):
        truth = enumerated(id, replies(mood=json.loads(text)["mood"]))[column]
        assert list(own["watched_expected"]) == pytest.approx([truth] * len(own), abs=1e-4)


def test_a_new_watch_is_scored_from_the_ledger(study, enumerated):
    path = study()
    run(path)
    before = ledger(path)
    report = run(study(watch=[{"type": "bid", "face": 2}]))
    assert ledger(path) == before
    assert [cell.headline for cell in report.cells] == pytest.approx(
        [enumerated(id, replies())[1] for id in POSITIONS], abs=1e-3
    )


def test_what_the_chances_do_not_decide_is_counted(study):
    measures = {"wordy": "trace | length > 1", "bids": "action.type == 'bid'"}
    run(study(TRACE, samples=6, measures=measures))
    path = study(TRACE, [{"type": "bid", "face": 2}], samples=6, measures=measures)
    report = run(path)
    samples = report.scored.frame()
    assert row(report).value == pytest.approx(samples["watched"].mean())
    assert row(report, "wordy").value == pytest.approx(samples["wordy"].mean())
    assert row(report, "bids").value == pytest.approx(samples["bids_expected"].mean(), abs=1e-5)
    assert row(report, "bids").value != pytest.approx(samples["bids"].mean(), abs=1e-5)
    assert row(report).outcomes["illegal"] == Counter(samples["outcome"])["illegal"]


def test_a_call_is_weighed_against_a_reply_in_words(study):
    reply = {"mode": "tool", "no_call": {"type": "respond"}}
    keys = {"sampling": {"temperature": 0.25, "max_tokens": 60}}
    watch = [{"type": kind} for kind in CONTRACT]
    report = run(study(reply, watch, **keys))
    chances = json.loads(report.scored.words(0)["chances"])
    assert sum(chance for _, chance in chances) == pytest.approx(1, abs=1e-3)
    assert report.cells[0].headline == pytest.approx(1 - chances[0][1], abs=1e-4)
    assert chances[0][0] == {"type": "respond"}
    assert width(row(report)) < 0.001


def test_where_a_call_may_follow_likely_words_the_drawn_replies_are_counted(study, tmp_path):
    call = "{% for call in message.tool_calls or [] %}<|start|>{{ call.function | tojson }}{% endfor %}"
    template = "{{ tools | tojson }}" + TEMPLATE.replace("}}<|end|>", "}}" + call + "<|end|>")
    models = [
        {"name": "tiny", "model": save_tiny_model(tmp_path / "own", template=template), "probabilities": True}
    ]
    reply, watch = {"mode": "tool", "no_call": {"type": "respond"}}, [{"type": kind} for kind in CONTRACT]
    report = run(
        study(reply, watch, sampling={"max_tokens": 400, "temperature": 3}, models=models, samples=8)
    )
    samples = report.scored.frame()
    assert samples["served_by"].str.contains("its own tool template").all()
    assert "watched_expected" not in samples and samples["watched"].nunique() == 2
    assert row(report).value == pytest.approx(samples.groupby("position")["watched"].mean().mean())


def test_calls_have_the_chances_of_an_enumeration(study, enumerated):
    path = study({"mode": "tool"}, arm={"contract": CONTRACT | {"bid": {}}})
    eval = load_eval(path)
    tools = Toolbox.offered(eval.arms[0].render(eval.suite.positions[0])).instructions
    texts = [f'{{"name": "{kind}"' for kind in CONTRACT]
    truth = enumerated("a", texts, system=tools)[2]
    assert run(path).cells[0].headline == pytest.approx(truth, abs=1e-4)


def test_shuffled_options_keep_their_sampling_noise(study):
    arm = {"shuffle": True, "user": "{{ options | map(attribute='action') | list }}"}
    assert width(row(run(study(arm=arm, samples=2)))) > 0.2


def test_free_text_is_given_up_on_and_counted(study):
    path = study({"mode": "number"}, sampling={"max_tokens": 4}, samples=2)
    assert "watched_expected" not in run(path).scored.frame()
    assert len(ledger(path)) < 10_000


def test_probabilities_change_no_reply_that_is_drawn(study, folder):
    models = [{"name": "tiny", "model": f"local/{folder}", "probabilities": True}, f"local/{folder}"]
    path = study(TRACE, [{"type": "bid", "face": 2}], sampling={"temperature": 0}, models=models)
    weighed, counted = (own for _, own in run(path).scored.frame().groupby("model", sort=False))
    assert list(weighed["text"]) == list(counted["text"])
    assert list(weighed["watched_expected"]) == list(weighed["watched"])
    assert not set(weighed["key"]) & set(counted["key"])


def test_only_an_embedded_model_has_probabilities(study):
    with pytest.raises(TabiaError, match=r"eval\.yaml:\d+.*only an embedded model"):
        load_eval(study(models=[{"model": "openai/gpt", "probabilities": True}]))
