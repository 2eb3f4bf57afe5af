"""Files as they are at a git revision."""

import subprocess
from pathlib import Path

from tabia.errors import TabiaError
from tabia.files.arm_file import Reader
from tabia.files.documents import Document


def _git(folder: Path, *arguments: str, failure: str) -> bytes:
    try:
        return subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True, check=True).stdout
    except FileNotFoundError:
        raise TabiaError("an arm with 'git' needs the git program") from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise TabiaError(f"{failure} (git said: {said})") from None


def head_commit(folder: Path) -> str | None:
    """None outside a repository."""
    try:
        return _git(folder, "rev-parse", "--verify", "HEAD", failure="").decode().strip()
    except TabiaError:
        return None


def reader_at(revision: str, path: Path) -> Reader:
    """Reads files of the repository that holds `path`, which the working tree may no longer have."""
    folder = next(parent for parent in path.resolve().parents if parent.is_dir())
    top = _git(folder, "rev-parse", "--show-toplevel", failure=f"{path.name} is not in a git repository")
    root = Path(top.decode().strip())
    missing = f"there is no revision {revision!r}; fetch it first (in GitHub Actions, 'fetch-depth: 0')"
    commit = _git(
        root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}", failure=missing
    )

    def read(file: Path) -> Document:
        if not file.resolve().is_relative_to(root):
            raise TabiaError(f"{file} is outside the repository, so it has no revision {revision!r}")
        inside = file.resolve().relative_to(root).as_posix()
        blob = f"{commit.decode().strip()}:{inside}"
        content = _git(root, "cat-file", "blob", blob, failure=f"{revision} has no file {inside}")
        return Document(f"{revision}:{inside}", content)

    return read
