"""Replacing a file that a person may have written, all at once or not at all."""

import os
import shutil
from pathlib import Path

from tabia.errors import TabiaError


def write_atomically(path: Path, content: bytes) -> None:
    """A link stays a link, and the file keeps its permissions. One that is read-only is refused."""
    real = path.resolve()
    draft = real.with_name(f".{real.name}.{os.getpid()}")
    if real.exists() and not os.access(real, os.W_OK):
        raise TabiaError(f"{path}: cannot write it (it is read-only)")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TabiaError(f"{path}: cannot write it ({error.strerror})") from None
