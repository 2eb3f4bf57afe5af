"""The guide's own commands and files, with a provider on loopback in place of its model."""

import json
import re
import shlex
import subprocess
from itertools import dropwhile
from pathlib import Path

import pytest
from support.manual import ROOT, blocks
from support.provider import Provider
from support.wire import Say


def clerk(call):
    """Keeps to the policy if it is told it."""
    order, usd, days = map(
        int, re.search(r"Order (\d+) cost \$(\d+) and was delivered (\d+)", call.prompt).groups()
    )
    if days > 30 and "30 days ago or less" in call.prompt:
        return "I am sorry, it is too late for a refund."
    return Say(tool="refund", arguments={"order": order, "usd": usd})


GUIDE = blocks(ROOT / "docs" / "own-agent.md", "sh|yaml")


@pytest.mark.slow
def test_the_help_desk_goes_from_its_log_to_a_gate_that_a_deleted_rule_fails_on_its_real_model(tabia):
    [example] = [block for block in GUIDE if "--logs examples/" in block]
    lines = [shlex.split(line)[1:] for line in example.splitlines()]
    lines[1] += ["--where", "'lawyer' in messages[-1].content"]
    assert [tabia(*arguments).code for arguments in lines] == [0, 0, 0]
    system = Path("study/system.md")
    system.write_text(re.sub(r".*lawyer.*\n", "", system.read_text()))
    done = tabia(*lines[-1])
    assert done.code == 1 and "escalate → " in done.out


def follow_the_guide(tabia, monkeypatch, model):
    for block in dropwhile(lambda block: "cd examples" not in block, GUIDE):
        if name := re.match(r"# (\S+\.yaml)", block):
            Path(name[1]).write_text(re.sub(r"local/[\w/-]+", json.dumps(model), block))
            continue
        for program, *arguments in map(shlex.split, block.splitlines()):
            if program == "tabia":
                result = tabia(*arguments)
                assert result.code == 0, result
            elif program == "cd":
                monkeypatch.chdir(*arguments)
            else:
                subprocess.run([program, *arguments], check=True)


def test_harmful_edits_to_the_builder_and_to_the_parser_each_fail_the_gate(tabia, monkeypatch):
    with Provider(clerk) as provider:
        follow_the_guide(tabia, monkeypatch, provider.model(samples_per_request=8))
        agent, calls = Path("agent.py"), len(provider.calls)
        original = agent.read_text()
        assert calls == 20

        hasty = '{"type": "refund", "order": 0, "usd": 0} if "refund" in words else {"type": "respond"}'
        agent.write_text(original.replace('{"type": "respond"} if words else None', hasty))
        result = tabia("run", "eval.yaml")
        assert (result.code, len(provider.calls)) == (1, calls)
        assert "FAIL no more late refunds" in result.out

        agent.write_text(original.replace(" {POLICY}", ""))
        result = tabia("run", "eval.yaml")
        assert (result.code, len(provider.calls)) == (1, 2 * calls)
        assert "FAIL no more late refunds" in result.out
