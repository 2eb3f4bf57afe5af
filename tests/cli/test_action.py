"""`action.yml`, run step by step: its shell in bash, with stand-ins for GitHub's API, cache and artifacts."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from support.desk import EVAL, edit
from support.manual import ROOT, blocks
from support.own_code import AGENT, COMMAND, log
from support.provider import Provider
from support.studies import says, study

from tabia.cli import github as steps

ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
BOT = {"login": "github-actions[bot]"}


class Api(BaseHTTPRequestHandler):
    """The four routes of GitHub's REST API that the action uses, for pull request 7 of `a/b`."""

    def answer(self):
        server, url = self.server, urlsplit(self.path)
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        route, status = (self.command, url.path.removeprefix("/repos/a/b/")), 200
        if self.headers["Authorization"] != "Bearer token" or (sent and server.read_only):
            status, found = 403, {}
        elif route == ("GET", "pulls/7"):
            found = {"head": {"sha": server.head}}
        elif route == ("GET", "issues/7/comments"):
            size, page = (int(parse_qs(url.query)[name][0]) for name in ("per_page", "page"))
            found = server.comments[(page - 1) * size : page * size]
        elif route == ("POST", "issues/7/comments"):
            server.comments.append(found := {"id": len(server.comments), "user": BOT, **sent})
        else:
            assert self.command == "PATCH"
            (found := server.comments[int(route[1].removeprefix("issues/comments/"))]).update(sent)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(found).encode())

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def github(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.comments, server.head, server.read_only = [], "c0ffee", False
        server.caches, server.artifacts = {}, {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        event = tmp_path / "event.json"
        event.write_text(json.dumps({"pull_request": {"number": 7, "head": {"sha": "c0ffee"}}}))
        variables = {
            "GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}",
            "GITHUB_SERVER_URL": "https://github.example",
            "GITHUB_REPOSITORY": "a/b",
            "GITHUB_RUN_ID": "1",
            "GITHUB_EVENT_PATH": event,
            "GITHUB_OUTPUT": tmp_path / "outputs",
            "GITHUB_ACTION_PATH": ROOT,
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PIP_NO_INDEX": "1",
            "no_proxy": "127.0.0.1",
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        yield server
        server.shutdown()


def run_job(github, workspace, **inputs):
    """Does what the runner does with the action's steps. Gives the exit code of each that failed, by its name."""
    values = {
        f"inputs.{name}": inputs.get(name, one.get("default")) for name, one in ACTION["inputs"].items()
    }
    values |= {"github.run_id": str(len(github.caches)), "github.run_attempt": "1", "github.token": "token"}
    values["github.event.pull_request.number"] = 7
    outputs, failed = Path(os.environ["GITHUB_OUTPUT"]), {}

    def filled(given):
        return {
            key: re.sub(r"\$\{\{ (\S+) }}", lambda m: values.get(m[1], ""), text)
            for key, text in given.items()
        }

    def holds(term):
        if found := re.fullmatch(r"(\S+) ([=!])= '(.*)'", term):
            return (values[found[1]] == found[3]) == (found[2] == "=")
        return term in ("always()", "!cancelled()") or values[term]

    for step in ACTION["runs"]["steps"]:
        own, given = f"steps.{step.get('id')}", filled(step.get("with", {}))
        values[f"{own}.outcome"] = "skipped"
        if not (all(map(holds, step["if"].split(" && "))) if "if" in step else not failed):
            continue
        outputs.write_text("")
        files = {
            path: path.read_bytes() for path in map(Path, given.get("path", "").splitlines()) if path.exists()
        }
        if "run" in step:
            shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
            if code := subprocess.run(
                shell, cwd=workspace, env=os.environ | filled(step.get("env", {}))
            ).returncode:
                failed[step["name"]] = code
        elif step["uses"].startswith("actions/cache/save@"):
            github.caches.setdefault(given["key"], files)
        elif step["uses"].startswith("actions/cache/restore@"):
            fitting = [held for key, held in github.caches.items() if key.startswith(given["restore-keys"])]
            for path, held in (fitting[-1] if fitting else {}).items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(held)
        else:
            github.artifacts[given["name"]] = {path.name for path in files}
            outputs.write_text("artifact-url=https://github.example/artifact\n")
        values[f"{own}.outcome"] = "failure" if step["name"] in failed else "success"
        values |= dict(f"{own}.outputs.{line}".split("=", 1) for line in outputs.read_text().splitlines())
    return failed


@pytest.mark.slow
def test_a_failed_gate_keeps_its_ledger_and_one_comment_follows_the_verdict(github, tmp_path):
    workspace = tmp_path / "my work"

    def push(bound):
        shutil.rmtree(workspace, ignore_errors=True)  # each job starts from a clean checkout
        gates = [{"arm": "a", "max": bound}]
        study(
            workspace / "my evals",
            arms=["a"],
            models=[provider.model()],
            gates=gates,
            ledger="../kept/l.jsonl",
        )
        return run_job(github, workspace, eval="my evals/eval.yaml", flags="--samples 4\n--budget 1")

    with Provider(lambda call: says("fold" if re.search("t[0-4]", call.prompt) else "call")) as provider:
        assert push(0.1) == {"Run the gates": 1}
        [comment], paid = github.comments, len(provider.calls)
        assert "**Do not merge: the gate fails, because the rate of fold is 50.0%" in comment["body"]
        assert "(https://github.example/artifact)" in comment["body"]
        assert [*github.artifacts.values()] == [{"report.html", "report.json", "junit.xml", "samples.csv"}]
        assert sum(call.n for call in provider.calls) == 10 * 4

        assert push(0.9) == {}
        assert len(provider.calls) == paid
        assert github.comments == [comment] and "**May be merged" in comment["body"]
        history = (workspace / "kept" / "history.jsonl").read_text().splitlines()
        assert [json.loads(line)["verdict"] for line in history] == ["fail", "pass"]

    (workspace / "my evals" / "a.yaml").write_text("usre: a slip")
    assert run_job(github, workspace, eval="my evals/eval.yaml") == {"Find the ledger": 2}
    assert github.comments == [comment] and "**Do not merge: the eval stopped" in comment["body"]
    assert len(github.caches) == 2


@pytest.mark.slow
def test_the_code_of_a_pull_request_is_captured_once_and_accepted_from_the_jobs_report(github, desk):
    Path("agent.py").write_text(AGENT)
    assert desk.init(log(), "--command", COMMAND).code == 0
    desk.branch("longer")
    edit("agent.py", "30 days", "45 days")
    Path("runs").unlink()
    assert run_job(github, Path.cwd(), eval=EVAL) == {"Run the gates": 1}
    assert len(Path("runs").read_text().splitlines()) == 1
    assert "1 of 24 decisions changed" in github.comments[0]["body"]

    Path("reports/eval/report.json").rename("report.json")
    shutil.rmtree("reports")
    assert desk.accept("--report", "report.json").code == 0
    desk.provider.calls.clear()
    assert (run_job(github, Path.cwd(), eval=EVAL), desk.provider.calls) == ({}, [])
    assert "May be merged" in github.comments[0]["body"] and "Accepted" in github.comments[0]["body"]


@pytest.fixture
def comment(github, tmp_path, monkeypatch):
    def post(summary, name=""):
        (tmp_path / "summary.md").write_text(summary)
        given = {"EVAL": "gate.yaml", "OUT": "", "NAME": name, "FOLDER": tmp_path, "PAGE_URL": ""}
        for key, value in {**given, "GITHUB_TOKEN": "token"}.items():
            monkeypatch.setenv(key, str(value))
        steps.comment()
        return [one["body"].splitlines()[1] for one in github.comments if one["user"] == BOT]

    return post


def test_each_job_finds_its_own_comment_among_many_and_leaves_copies_of_it_alone(github, comment):
    comment("first")
    copy = {"user": {"login": "someone"}, "body": github.comments.pop()["body"]}
    github.comments += [{"id": id, **copy} for id in range(150)]
    assert comment("second") == ["second"]
    assert comment("other", name="large model") == ["second", "other"]
    assert comment("third") == ["third", "other"]
    assert all(one["body"] == copy["body"] for one in github.comments[:150])


def test_a_slow_run_of_an_older_commit_does_not_overwrite_the_comment(github, comment):
    comment("newer")
    github.head = "decade"
    assert comment("older") == ["newer"]


def test_without_the_permission_to_comment_the_job_only_warns(github, comment, capsys):
    github.read_only = True
    assert comment("summary") == []
    assert re.match("::warning::.*403.*pull-requests: write", capsys.readouterr().out)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_action_and_the_manuals_use_of_it_pass_actionlint(tmp_path):
    """actionlint checks an action's inputs where a workflow uses it, and steps only in a workflow."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    [manual] = [text for text in blocks(ROOT / "docs" / "ci.md", "yaml") if "runs-on" in text]
    manual, uses = re.subn(r"OWNER/tabia@\w+", "./.tabia", manual)
    assert uses == 1
    files = {
        ".github/workflows/steps.yml": yaml.dump(
            {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}}
        ),
        ".github/workflows/manual.yml": manual,
        ".tabia/action.yml": yaml.dump(ACTION),
        ".git/HEAD": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    result = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
