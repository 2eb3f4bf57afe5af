from datetime import timedelta

import pytest
from support.studies import study

from tabia import TabiaError, load_eval
from tabia.sampling.cells import cells


def test_a_model_overrides_sampling_and_null_unsets(tmp_path):
    model = {"model": "openai/x", "sampling": {"temperature": None, "top_p": 0.5}}
    [loaded] = load_eval(study(tmp_path, models=[model], sampling={"temperature": 1, "max_tokens": 9})).models
    assert (loaded.name, loaded.sampling) == ("openai/x", {"max_tokens": 9, "top_p": 0.5})


def test_each_arm_is_compared_with_the_one_before_it(tmp_path):
    assert [(c.baseline, c.arm) for c in load_eval(study(tmp_path, arms="abc")).compare] == [
        ("a", "b"),
        ("b", "c"),
    ]


def test_flags_replace_what_the_file_says(tmp_path):
    path = study(tmp_path, models=["m", "n"], budget_usd=1, max_age="36h")
    eval = load_eval(path, models=["n", "anthropic/other"], samples=3, budget=0)
    assert [(m.name, m.model) for m in eval.models] == [
        ("n", "openai/n"),
        ("anthropic/other", "anthropic/other"),
    ]
    assert (eval.rounds, eval.budget_usd, eval.max_age) == ((3,), 0, timedelta(hours=36))


def test_a_misspelt_model_flag_names_the_nearest(tmp_path):
    with pytest.raises(TabiaError, match="did you mean 'house'"):
        load_eval(study(tmp_path, models=["house"]), models=["huose"])


def test_a_gate_is_never_skipped_for_want_of_its_model(tmp_path):
    path = study(tmp_path, models=["m", "n"], gates=[{"arm": "a", "model": "m", "max": 0.1}])
    with pytest.raises(TabiaError, match="no model in this run called 'm'"):
        load_eval(path, models=["n"])


def keys(folder, model=None, **given):
    model = {"name": "m", "model": "openai/m"} | (model or {})
    return {
        cell.draw(0).key
        for cell in cells(load_eval(study(folder, targets=1, models=[model], **{"arms": "a"} | given)))
    }


def test_a_key_ignores_names_prices_credentials_and_timeouts(tmp_path):
    other = {
        "name": "x",
        "price": {"input": 1, "output": 1},
        "api_key_env": "K",
        "timeout": 5,
        "samples_per_request": 4,
    }
    assert keys(tmp_path) == keys(tmp_path, other, arms=[{"name": "renamed", "file": "a.yaml"}])


def test_a_key_changes_with_the_route_the_request_and_the_replicate(tmp_path):
    found = [
        keys(tmp_path),
        keys(tmp_path, {"model": "openai/n"}),
        keys(tmp_path, {"api_base": "http://127.0.0.1:1"}),
        keys(tmp_path, sampling={"max_tokens": 51}),
        keys(tmp_path, arms="b"),
        keys(tmp_path, arms=[{"file": "a.yaml", "replicate": 1}]),
    ]
    assert len(set().union(*found)) == len(found)


GATE = {"arm": "a", "label": "target", "max": 0.1}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"gates": [GATE | {"arm": "aa"}]}, "there is no arm 'aa'; did you mean 'a'?"),
        ({"gates": [GATE | {"label": "targets"}]}, "there is no label 'targets'; did you mean 'target'?"),
        ({"gates": [GATE | {"tag": "od"}]}, "there is no tag 'od'"),
        ({"gates": [GATE | {"measure": "accuracy"}]}, "there is no measure 'accuracy'"),
        ({"gates": [GATE | {"label": "control", "tag": "odd"}]}, "no control position has the tag 'odd'"),
        ({"gates": [GATE | {"max": 15}]}, "write 15% as 0.15"),
        ({"gates": [GATE | {"min": 0.2}]}, "'min' is above 'max'"),
        ({"gates": [GATE | {"baseline": "a"}]}, "both sides are the same"),
        ({"gates": [GATE | {"baseline_model": "m"}]}, "'baseline_model' needs a 'model'"),
        ({"gates": [{"arm": "a", "label": "target"}]}, "a gate needs a 'min' or a 'max'"),
        ({"gates": [{"arm": "a", "max": 0.1}]}, "needs a 'label': target or control"),
        ({"compare": [{"arm": "a"}]}, "a comparison needs a 'baseline'"),
        ({"measures": {"x": "acton.type == 'a'"}}, "unknown name 'acton'; did you mean 'action'?"),
        ({"measures": {"x": "action.type =="}}, "unexpected"),
        ({"measures": {"x": "text | serch('a')"}}, "No filter named 'serch'"),
        ({"measures": {"x": "text | search('(')"}}, "unterminated subpattern"),
        ({"measures": {"x": r"text | search('\bsure')"}}, "is a backspace"),
        ({"measures": {"x": "state.idd == 1"}}, "no position has state.idd; did you mean 'id'?"),
        ({"measures": {"watched": "true"}}, "'watched' is built in"),
        ({"models": ["mean"]}, "stands for the mean"),
        ({"models": ["m", {"name": "n", "model": "openai/m"}]}, "the same route with the same sampling"),
        ({"arms": ["a", "a"]}, "two arms are called 'a'"),
        ({"positions": ["suit.yaml"]}, "did you mean 'suite.yaml'?"),
        ({"samples": {"min": 4, "max": 64}}, "needs a gate to decide"),
        ({"samples": 0}, "samples: should be a whole number from 1 up"),
        ({"samples": "24"}, "but is '24'"),
        ({"samples": 1_000_000}, "6,000,000 samples, over the limit of 5 million"),
        ({"max_age": 7}, "such as 12h, 7d or 2w"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_eval_is_refused_with_its_line_and_cause(tmp_path, given, message):
    with pytest.raises(TabiaError, match=r"eval\.yaml:\d+: ") as caught:
        load_eval(study(tmp_path, targets=2, controls=1, **given))
    assert message in str(caught.value)
