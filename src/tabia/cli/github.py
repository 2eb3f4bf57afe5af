"""The two steps of `action.yml` that are more than a line of shell. They read the variables that it sets."""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from itertools import count
from os import environ
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from tabia.errors import TabiaError
from tabia.text import excerpt, inert, printable

AUTHOR = "github-actions[bot]"
PAGE = 100
LONGEST_SUMMARY = 60_000
"""GitHub refuses a comment of over 65,536 characters."""
NO_VERDICT = (
    "### Tabia\n\n**Do not merge: the eval stopped before it reached a verdict. The job's log says why.**\n"
)


def _key() -> str:
    """Names this job's cache, artifact and comment. The digest keeps one key from being the start of another."""
    names = [environ[name] for name in ("EVAL", "OUT", "NAME")]
    words = re.sub(r"[^A-Za-z0-9]+", "-", f"{Path(names[0]).stem} {names[2]}")[:80].strip("-")
    return f"tabia-{words}-{hashlib.sha256(json.dumps(names).encode()).hexdigest()[:8]}"


def paths() -> None:
    """Gives the later steps the ledger's place, which the eval may name, and the report's."""
    from tabia.files.evals import load_eval
    from tabia.results.history import HISTORY
    from tabia.results.writer import claim
    from tabia.study.run import KIND, start_afresh

    out = environ["OUT"] or None
    start_afresh(environ["EVAL"], out)
    eval = load_eval(environ["EVAL"], capture=False)
    # The cache and upload actions refuse a path with `..` in it.
    ledger, folder = eval.ledger_path(out).resolve(), claim(eval.folder(out), KIND).resolve()
    outputs = {"key": _key(), "folder": folder, "ledger": ledger, "history": ledger.with_name(HISTORY)}
    with Path(environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())


def _call(method: str, path: str, body: str | None = None) -> Any:
    request = Request(
        f"{environ['GITHUB_API_URL']}/repos/{environ['GITHUB_REPOSITORY']}/{path}",
        None if body is None else json.dumps({"body": body}).encode(),
        {"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
        method=method,
    )
    request.add_unredirected_header("Authorization", f"Bearer {environ['GITHUB_TOKEN']}")
    with urlopen(request, timeout=30) as response:
        return json.load(response)


def _comments(number: int) -> Iterator[Any]:
    for page in count(1):
        yield from (found := _call("GET", f"issues/{number}/comments?per_page={PAGE}&page={page}"))
        if len(found) < PAGE:
            return


def _body(commit: str) -> str:
    summary = Path(environ["FOLDER"], "summary.md")
    text = summary.read_text(encoding="utf-8") if environ["FOLDER"] and summary.exists() else NO_VERDICT
    log = f"{environ['GITHUB_SERVER_URL']}/{environ['GITHUB_REPOSITORY']}/actions/runs/{environ['GITHUB_RUN_ID']}"
    page = f"[The report]({environ['PAGE_URL']}) · " if environ["PAGE_URL"] else ""
    return f"{text[:LONGEST_SUMMARY]}\n{page}[The job's log]({log}) · `{_key()}` at {commit}\n"


def comment() -> None:
    """Writes this job's one comment, or rewrites it. Failing to does not change the job's result."""
    pull = json.loads(Path(environ["GITHUB_EVENT_PATH"]).read_bytes())["pull_request"]
    number, commit, marker = pull["number"], pull["head"]["sha"], f"<!-- {_key()} -->\n"
    body = marker + _body(commit)
    try:
        if _call("GET", f"pulls/{number}")["head"]["sha"] != commit:
            print("The pull request has a newer commit, whose run writes the comment.")
            return
        own = (
            c["id"]
            for c in _comments(number)
            if c["user"]["login"] == AUTHOR and c["body"].startswith(marker)
        )
        if (id := next(own, None)) is None:
            _call("POST", f"issues/{number}/comments", body)
        else:
            _call("PATCH", f"issues/comments/{id}", body)
    except OSError as error:
        print(
            f"::warning::Tabia could not comment ({excerpt(str(error))}). That needs `pull-requests: write`, which "
            "a fork's pull request never has. The summary is on this job's page."
        )


if __name__ == "__main__":
    try:
        {"paths": paths, "comment": comment}[sys.argv[1]]()
    except TabiaError as error:
        print(inert(printable(str(error))), file=sys.stderr)
        sys.exit(error.exit_code)
