"""The rules on which `tabia cover` found no position to depend. They are kept beside the eval."""

from collections.abc import Sequence
from pathlib import Path

from tabia.files.documents import VersionedFile, dump_yaml, read_document, shown_path, write_atomically
from tabia.files.evals import Eval


class _CoverageFile(VersionedFile):
    untested: list[str]


def _path(eval: Eval) -> Path:
    return eval.home / f"{eval.name}.coverage.yaml"


def save_coverage(eval: Eval, untested: Sequence[str]) -> str:
    text = dump_yaml({"format": 1, "untested": list(untested)})
    write_atomically(
        _path(eval), f"# Written by `tabia cover`: no position depends on these.\n{text}".encode()
    )
    return shown_path(_path(eval))


def untested_rules(eval: Eval) -> list[str]:
    return read_document(_path(eval)).model(_CoverageFile).untested if _path(eval).exists() else []
