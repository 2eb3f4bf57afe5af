"""The manual's examples, links and generated pages."""

import json
import re
import runpy
import shlex
import shutil
import subprocess
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pytest
import typer
from jsonschema import Draft202012Validator
from support.manual import PAGES, ROOT, blocks
from support.provider import Provider

from tabia import load_eval
from tabia.arena.series import PlayerFile
from tabia.cli import app
from tabia.files.arm_file import ArmFile
from tabia.files.documents import Document, read_document
from tabia.files.eval_file import EvalFile, TableEvalFile
from tabia.files.positions import PositionsFile, resolve
from tabia.models.backends import backend_of

SHIPPED = sorted(
    path for folder in ("positions", "arms", "evals") for path in (ROOT / folder).rglob("*.yaml")
)


def having(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@having("yaml")
def test_yaml_examples_are_valid_files(page):
    for text in blocks(page, "yaml"):
        document = Document(page.name, text.encode())
        if not isinstance(document.data, dict) or "format" not in document.data:
            continue
        kinds = {
            "samples_from": TableEvalFile,
            "arms": EvalFile,
            "positions": PositionsFile,
            "model": PlayerFile,
        }
        kind = next((kind for key, kind in kinds.items() if key in document.data), ArmFile)
        file = document.model(kind)
        for entry in file.positions if kind is PositionsFile and page.name != "games.md" else []:
            assert resolve(entry, file.game, file.probe, file.watch).id == entry.id


@having("sh")
def test_command_lines_are_accepted_by_the_parser(page):
    commands = typer.main.get_command(app).commands
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        if found := re.match(r"(?:\w+=\S+ )*(?:\.venv/bin/)?tabia (\w.*)", line):
            words = shlex.split(found[1], comments=True)
            name, *arguments = takewhile(lambda word: word not in ("|", ">", "&&"), words)
            assert commands[name].make_context(name, arguments).info_name == name


def requests_of_examples(page):
    """Each model that the page names, with the last arm's request in the study that the page runs."""
    commands = "".join(blocks(page, "sh"))
    study = load_eval(ROOT / "evals" / ("chess.yaml" if page.name == "own-game.md" else "liars-dice.yaml"))
    request = study.arms[-1].render(study.suite.positions[0])
    for line in commands.splitlines():
        # `init` writes an eval of its own, which sets only a limit.
        sampling = {"max_tokens": 1024} if line.startswith("tabia init") else study.models[0].sampling
        for route in re.findall(r"--(?:model|player) (\w+/[\w.-]+)", line):
            yield route, replace(request, sampling=sampling)
    for data in (Document(page.name, text.encode()).data for text in blocks(page, "yaml")):
        if isinstance(data, dict) and "sampling" in data:
            routes = (route for route in data.get("models", []) if isinstance(route, str))
            yield from ((route, replace(request, sampling=data["sampling"])) for route in routes)


def test_hosted_models_in_examples_accept_the_examples_settings():
    used = [one for page in PAGES for one in requests_of_examples(page)]
    hosted = [(route, request) for route, request in used if not route.startswith("local/")]
    assert hosted
    with Provider() as provider:
        for route, request in hosted:
            backend = backend_of(provider.spec(model=route, price=None))
            assert backend.prices() and backend.open(None).check(request) == []


@having("python")
def test_python_examples_run(page, tabia):
    assert tabia("init").code == 0
    shutil.copytree(ROOT / "reports" / "example", Path("reports", "example"))
    namespace = {"__name__": "example"}
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), namespace)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_generated_files_are_current():
    for name, text in runpy.run_path(str(ROOT / "tools" / "generate.py"))["generated"]().items():
        assert (ROOT / name).read_text(encoding="utf-8") == text, f"run `make generate` to renew {name}"


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_shipped_file_fits_the_schema_that_it_points_editors_at(path):
    schema = (
        path.parent / re.match(r"# yaml-language-server: \$schema=(\S+)", path.read_text(encoding="utf-8"))[1]
    )
    validator = Draft202012Validator(json.loads(schema.read_text(encoding="utf-8")))
    validator.validate(read_document(path).data)
    assert not validator.is_valid(read_document(path).data | {"misspelt": 1})
    if path.parent.name == "evals":
        assert load_eval(path).suite.positions


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_documented_workflow_passes_actionlint():
    [workflow] = [text for text in blocks(ROOT / "docs" / "ci.md", "yaml") if "runs-on" in text]
    result = subprocess.run(["actionlint", "-"], input=workflow, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")
