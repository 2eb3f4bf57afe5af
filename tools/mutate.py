"""Mutation testing. It prints the survivors and the scores, and fails if a part is below the target.

    python tools/mutate.py [PART ...]

A mutant that survives costs every test that reaches it, so each part is held to its own tests, in a folder of its own
under `mutants/`. mutmut keeps its results there, and a second run tries only what has changed.
"""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from configparser import ConfigParser
from contextlib import chdir
from pathlib import Path

ROOT = Path(__file__).parent.parent
TARGET = 0.95
# A failed test, an error in pytest itself, and the ways of running out of time.
KILLED = {1, 3, -24, 24, 36, 152, 255}

# The files that are mutated, and the tests that have to notice. A `*` leaves out the files that a part names.
PARTS = {
    "guard": (
        ["sampling/cost.py", "sampling/guard.py"],
        [
            f"sampling/test_{name}.py"
            for name in ("admission", "billing", "bills", "cost", "forecasts", "guard")
        ],
    ),
    "replies": (["actions.py", "replies/*"], ["replies", "files/test_renamed.py"]),
    "stats": (["stats/*"], ["stats"]),
    "decisions": (
        ["stats/decisions.py", "gates/decisions.py"],
        ["stats/test_decisions.py", "gates/test_decider.py"],
    ),
    "drift": (["gates/drift.py"], ["gates/test_drift.py"]),
    "same": (["gates/same.py"], ["gates/test_same.py"]),
    "mappings": (
        ["files/renaming.py", "files/reshaping.py", "files/spelling.py"],
        ["files/test_renamed.py", "files/test_reshaping.py"],
    ),
    "scrubbing": (["suites/scrub.py", "files/secrets.py"], ["files/test_stand_ins.py"]),
    "gates": (["gates/*", "checks/gates.py", "checks/reach.py", "study/rounds.py"], ["gates"]),
    "games": (
        ["games/congkak/rules.py", "games/liars_dice/*", "games/magic/combat.py"],
        ["games/test_congkak_rules.py", "games/test_congkak.py", "games/test_liars_dice.py", "games/magic"],
    ),
}
DATA = ["arms", "benchmarks", "evals", "positions"]


def files_of(part):
    """From `src/tabia`."""
    package = ROOT / "src" / "tabia"
    named = {source for sources, _ in PARTS.values() for source in sources}
    files = []
    for source in PARTS[part][0]:
        if not (paths := [path for path in sorted(package.glob(source)) if path.suffix == ".py"]):
            sys.exit(f"tools/mutate.py: the part {part!r} has {source}, which is no file in src/tabia")
        found = [path.relative_to(package).as_posix() for path in paths]
        files += [file for file in found if file == source or file not in named]
    return files


def run(folder, sources, tests):
    for name in ["src", "tests", *DATA]:
        shutil.copytree(
            ROOT / name, folder / name, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__")
        )
    shutil.copy(ROOT / "pyproject.toml", folder)
    settings = {
        "source_paths": ["src/tabia"],
        "only_mutate": [f"src/tabia/{source}" for source in sources],
        "also_copy": DATA,
        "pytest_add_cli_args_test_selection": [f"tests/{test}" for test in tests],
        "pytest_add_cli_args": ["-m", "not slow", "-p", "no:cacheprovider", "--tb=no", "--no-header"],
        "timeout_multiplier": ["3"],
        "timeout_constant": ["2"],
        "use_git_change_detection": ["false"],
    }
    config = ConfigParser()
    config["mutmut"] = {key: "\n".join(lines) for key, lines in settings.items()}
    with (folder / "setup.cfg").open("w", encoding="utf-8") as file:
        config.write(file)
    # pytest starts once for each mutant, and looking for its plugins would take as long as the tests.
    quick = {"OMP_NUM_THREADS": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run([sys.executable, "-m", "mutmut", "run"], cwd=folder, env=os.environ | quick, check=True)


def change(name, source):
    """What a mutant writes. Its number would shift with every edit of its function."""
    from mutmut.mutation.diff_apply import get_diff_for_mutant  # it reads the working folder's settings

    lines = get_diff_for_mutant(name, path=source).splitlines()[2:]
    old, new = ([line[1:].strip() for line in lines if line[0] == sign] for sign in "-+")
    return " ".join(new) or f"without {' '.join(old)}"


def outcomes():
    """For each mutant in the working folder: its module and function, and what it writes if it survived."""
    for meta in sorted(Path("mutants").rglob("*.py.meta")):
        source = meta.relative_to("mutants").with_suffix("")
        for name, status in json.loads(meta.read_text())["exit_code_by_key"].items():
            function = (
                name.partition("__mutmut_")[0].replace(".x_", ".").replace(".xǁ", ".").replace("ǁ", ".")
            )
            yield function.removeprefix("tabia."), None if status in KILLED else change(name, source)


def main(parts):
    total, killed, surviving = Counter(), Counter(), set()
    for part in parts:
        run(ROOT / "mutants" / part, files_of(part), PARTS[part][1])
        with chdir(ROOT / "mutants" / part):
            found = list(outcomes())
        total[part], killed[part] = len(found), sum(written is None for _, written in found)
        surviving |= {(function, written) for function, written in found if written}
    for function, written in sorted(surviving):
        print(f"Survived: {function}: {written}")
    for part in parts:
        print(f"{part}: {killed[part]:,} of {total[part]:,} mutants killed, {killed[part] / total[part]:.1%}")
    print(f"In all: {killed.total() / total.total():.1%}; the target is {TARGET:.0%} for each")
    sys.exit(any(killed[part] < TARGET * total[part] for part in parts))


if __name__ == "__main__":
    main(sys.argv[1:] or list(PARTS))
