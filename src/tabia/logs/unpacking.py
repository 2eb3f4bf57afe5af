"""A log's text, plain or packed. A small file may unpack to any size, so what is held of it at once is bounded."""

import gzip
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BytesIO
from pathlib import Path
from shutil import copyfileobj

from tabia.errors import TabiaError

# Inspect packs its archives with Zstandard.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

MAX_BYTES = 200_000_000
MAX_LINES = 1_000_000
"""A line that is held by itself takes far more memory than its bytes."""

_TOO_LARGE = f"unpacks to over the limit of {MAX_BYTES // 10**6} MB"
_UNPACK = "if the log is sound, unpack it and give that file"
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_STEP = 4096
"""zipfile unpacks all the bytes that it takes in, whatever size a member states. These give at most 135 MB."""


class LogText:
    """Streamed. A *record* is all that has been read since `release`, which its reader may still hold."""

    def __init__(self, path: Path, file: BufferedIOBase) -> None:
        self._path, self._file, self._packed = path, file, isinstance(file, gzip.GzipFile)
        self._number = 0
        self.release()

    def release(self) -> None:
        self._start, self._room = self._number + 1, MAX_BYTES

    def __iter__(self) -> "LogText":
        return self

    def __next__(self) -> tuple[int, str]:
        """A line with its number."""
        line = self._file.readline(self._room + 1 if self._packed else -1)
        if not line:
            raise StopIteration
        text = self._taken(line)
        self._number += 1
        if self._packed and self._number - self._start >= MAX_LINES:
            raise self._refusal(f"has over the limit of {MAX_LINES:,} lines")
        return self._number, text

    def rest(self) -> str:
        """All that is left, in one piece."""
        return self._taken(self._file.read(self._room + 1 if self._packed else -1))

    @property
    def place(self) -> str:
        """Of the next line."""
        return f"{self._path}:{self._number + 1}"

    def _taken(self, content: bytes) -> str:
        self._room -= len(content)
        if self._packed and self._room < 0:
            raise self._refusal(_TOO_LARGE)
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self._number + 1 + error.object.count(b"\n", 0, error.start)
            raise TabiaError(f"{self._path}:{line}: this is not UTF-8 text; save the log as UTF-8") from None

    def _refusal(self, fault: str) -> TabiaError:
        return TabiaError(f"{self._path}:{self._start}: the record that starts here {fault}; {_UNPACK}")


@contextmanager
def open_log(path: Path) -> Iterator[LogText]:
    """A name that ends in `.gz` means gzip."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            text = LogText(path, file)
            try:
                yield text
            except (EOFError, zlib.error, gzip.BadGzipFile):
                raise TabiaError(f"{text.place}: the gzip data is damaged or cut short") from None
    except OSError as error:
        raise TabiaError(f"{path}: cannot read it ({error.strerror})") from None


def is_archive(path: Path) -> bool:
    return zipfile.is_zipfile(path)


def members(path: Path, folder: str, suffix: str, advice: str) -> Iterator[tuple[str, bytes]]:
    """Those of a zip archive, by name. Of two with one name, the later. `advice` is for one that is too large."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = (name for name in archive.namelist() if name.startswith(folder) and name.endswith(suffix))
            wanted = [archive.getinfo(name) for name in dict.fromkeys(names)]
            for member in wanted:
                if member.file_size > MAX_BYTES:
                    raise TabiaError(f"{path}: {member.filename} {_TOO_LARGE}; {advice}")
                if member.compress_type not in _METHODS:
                    raise TabiaError(
                        f"{path}: {member.filename} is packed with neither deflate nor Zstandard"
                    )
            for member in wanted:
                with archive.open(member) as file, BytesIO() as content:
                    copyfileobj(file, content, _STEP)
                    yield member.filename, content.getvalue()
    except (zipfile.BadZipFile, zlib.error, ZstdError, EOFError, NotImplementedError):
        raise TabiaError(f"{path}: the archive is damaged or cut short") from None
