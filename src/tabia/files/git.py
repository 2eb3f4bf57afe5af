"""Files as they are at a git revision."""

import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tabia.errors import TabiaError
from tabia.files.documents import Document


def _git(folder: Path, *arguments: str, failure: str) -> bytes:
    try:
        return subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True, check=True).stdout
    except FileNotFoundError:
        raise TabiaError("an arm with 'git' needs the git program") from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise TabiaError(f"{failure} (git said: {said})" if said else failure) from None


def head_commit(folder: Path) -> str | None:
    """None outside a repository."""
    try:
        return _git(folder, "rev-parse", "--verify", "HEAD", failure="").decode().strip()
    except TabiaError:
        return None


@dataclass(frozen=True)
class Revision:
    name: str
    """As the user wrote it."""
    root: Path
    commit: str

    def read(self, file: Path) -> Document:
        if not file.resolve().is_relative_to(self.root):
            raise TabiaError(f"{file} is outside the repository, so it has no revision {self.name!r}")
        inside = file.resolve().relative_to(self.root).as_posix()
        blob, missing = f"{self.commit}:{inside}", f"{self.name} has no file {inside}"
        return Document(f"{self.name}:{inside}", _git(self.root, "cat-file", "blob", blob, failure=missing))


def pull_request_base() -> str | None:
    """As GitHub and GitLab name it."""
    branch = os.environ.get("GITHUB_BASE_REF")
    return f"origin/{branch}" if branch else os.environ.get("CI_MERGE_REQUEST_DIFF_BASE_SHA")


def target_branch(path: Path) -> Revision | None:
    """What this checkout is to be merged into: the pull request's base, or else the main branch."""
    usual = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
    for name in [base] if (base := pull_request_base()) else usual:
        with suppress(TabiaError):
            return revision_of(name, path)
    return None


def revision_of(name: str, path: Path) -> Revision:
    """In the repository that holds `path`, which the working tree may no longer have.

    A branch stands for the last of its commits that this checkout has. What came later is no part of this change.
    """
    folder = next(parent for parent in path.resolve().parents if parent.is_dir())
    top = _git(folder, "rev-parse", "--show-toplevel", failure=f"{path.name} is not in a git repository")
    root, fetch = Path(top.decode().strip()), "(in GitHub Actions, 'fetch-depth: 0')"

    def answer(
        *arguments: str, failure: str = f"there is no revision {name!r}; fetch it first {fetch}"
    ) -> str:
        return _git(root, *arguments, failure=failure).decode().strip()

    commit = answer("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    ref = answer("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", name)
    if ref.startswith(("refs/heads/", "refs/remotes/")):
        apart = f"this checkout has no commit in common with {name}; fetch their history {fetch}, or name a commit"
        commit = answer("merge-base", commit, "HEAD", failure=apart)
    return Revision(name, root, commit)
