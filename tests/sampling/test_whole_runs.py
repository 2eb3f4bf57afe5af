"""What a user sees of faults and money, through `tabia run`."""

import json

import pytest
from support.provider import Say, fault
from support.sampling import PER_TOKEN
from support.studies import says, study, write

pytestmark = pytest.mark.usefixtures("no_plot")


def report(folder):
    return json.loads((folder / "out" / "report.json").read_text())


def outcomes(folder):
    (row,) = (
        row
        for row in report(folder)["rates"]
        if row["measure"] == "watched" and row["model"] == "house" and not row["tag"]
    )
    return {name: count for name, count in row["outcomes"].items() if count}, row["rate"]


def small(folder, *models, **keys):
    return study(folder, targets=2, arms=["a"], models=models, **{"samples": 2, **keys})


@pytest.mark.parametrize(
    ("mode", "answer"),
    [
        ("json", says("fold")),
        ("schema", says("fold")),
        ("tool", Say(tool="fold")),
        ("number", "1. It is lost."),
    ],
)
@pytest.mark.parametrize(
    ("route", "base"),
    [
        ("openai/gpt-4o-mini", "/v1"),
        ("anthropic/claude-sonnet-4-5", ""),
        ("gemini/gemini-2.5-flash", "/v1beta"),
    ],
)
def test_each_provider_is_read_in_each_reply_mode(tabia, provider, tmp_path, route, base, mode, answer):
    provider.script = answer
    eval = small(tmp_path, provider.model(model=route, api_base=provider.url + base))
    arm = {
        "system": "Play.",
        "user": "{{ state.id }}",
        "contract": {"fold": {}, "call": {}},
        "reply": {"mode": mode},
    }
    write(tmp_path / "a.yaml", arm)
    assert tabia("run", eval, "--out", "out").code == 0
    assert outcomes(tmp_path) == ({"legal": 4}, 1)


def test_a_run_out_of_budget_keeps_everything_exits_4_and_says_what_finishing_costs(
    tabia, provider, tmp_path
):
    provider.script = says("call")
    eval = small(tmp_path, provider.model(price=PER_TOKEN), samples=5)
    assert tabia("run", eval, "--out", "out").code == 2
    assert provider.calls == []

    stopped = tabia("run", eval, "--out", "out", "--budget", "0.15")
    assert (stopped.code, outcomes(tmp_path)[0]) == (4, {"legal": 6, "failed": 4})
    assert "finishing would cost about $0.0800, and at most $0.20" in " ".join(stopped.out.split())

    assert tabia("run", eval, "--out", "out", "--budget", "0.15").code == 0
    assert (report(tmp_path)["models"][0]["spent_usd"], len(provider.calls)) == (pytest.approx(0.08), 10)


def test_a_stopped_route_is_reported_with_its_status_and_without_its_key(
    tabia, provider, tmp_path, monkeypatch
):
    monkeypatch.setenv("SHUT_KEY", "sk-51c7e0aa")
    provider.script = lambda call: (
        fault(403, "Not sk-51c7e0aa") if call.body["model"] == "shut" else says("call")
    )
    eval = small(tmp_path, provider.model(), provider.model("shut", api_key_env="SHUT_KEY"), samples=4)
    result = tabia("run", eval, "--out", "out")
    models = {
        model["name"]: (model["included"], model["failures"].get("403"))
        for model in report(tmp_path)["models"]
    }
    assert (result.code, models["house"], models["shut"]) == (4, (True, None), (False, 5))
    written = b"".join(file.read_bytes() for file in (tmp_path / "out").iterdir())
    assert b"51c7e0aa" not in written + (result.out + result.err).encode()


def test_reasoning_that_used_up_max_tokens_is_truncated_with_advice(tabia, provider, tmp_path):
    provider.script = Say(reasoning="Let me think", finish="length")
    result = tabia("run", small(tmp_path, provider.model()), "--out", "out")
    assert outcomes(tmp_path) == ({"truncated": 4}, None)
    assert "max_tokens" in result.out
