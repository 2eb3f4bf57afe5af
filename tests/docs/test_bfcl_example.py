"""The example script's positions, with a loopback model that gives the cases' own answers."""

import json
import subprocess
import sys

import pytest
from support.agents import answer
from support.provider import Provider
from support.studies import write

from tabia import run_eval


def lines(path):
    return list(map(json.loads, path.read_bytes().splitlines()))


def chosen(value, pick):
    """One of the accepted values of each argument. "" leaves it out, and an empty list stands for itself."""
    if isinstance(value, dict):
        picked = {key: values[pick] if values else [] for key, values in value.items()}
        return {key: chosen(one, pick) for key, one in picked.items() if one != ""}
    return [chosen(one, pick) for one in value] if isinstance(value, list) else value


@pytest.fixture
def score(root, real_data, tmp_path):
    def run(name, change=list, pick=0):
        files = [real_data / "bfcl" / f"{name}{kind}.jsonl" for kind in ("", ".answers")]
        script = [sys.executable, root / "examples/bfcl/positions.py", *files]
        (tmp_path / "suite.yaml").write_bytes(subprocess.run(script, capture_output=True, check=True).stdout)
        replies = {}
        for case, right in zip(*map(lines, files), strict=True):
            calls = [
                (tool.replace(".", "_"), chosen(given, pick))
                for one in right["ground_truth"]
                for tool, given in one.items()
            ]
            replies[asked(case["question"][0], case["function"])] = change(calls)

        def model(call):
            return answer(
                *replies[asked(call.body["messages"], [one["function"] for one in call.body["tools"]])]
            )

        with Provider(model) as provider:
            eval = {"positions": "suite.yaml", "arms": [str(root / "examples/bfcl/arm.yaml")], "samples": 1}
            path = write(tmp_path / "eval.yaml", eval | {"models": [provider.model()]})
            return run_eval(path, out=tmp_path / "out").samples

    return run


def asked(messages, functions):
    return json.dumps(
        [messages, [[one["description"], list(one["parameters"]["properties"])] for one in functions]]
    )


@pytest.mark.slow
@pytest.mark.parametrize("pick", [0, -1])
@pytest.mark.parametrize(("name", "cases", "calls"), [("live-simple", 258, 258), ("live-parallel", 16, 39)])
def test_the_cases_own_answers_are_all_accurate(score, name, cases, calls, pick):
    samples = score(name, lambda made: made[::-1], pick)
    assert (len(samples), samples.accuracy.sum(), samples.calls.sum()) == (cases, cases, calls)


def test_the_first_call_alone_is_never_accurate(score):
    samples = score("live-parallel", lambda made: made[:1])
    assert (set(samples.outcome), samples.accuracy.count(), samples.accuracy.sum()) == ({"legal"}, 16, 0)
