"""Values that wait on disk until they are needed, so that memory does not grow with the length of replies."""

import marshal
import weakref
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

from tabia.errors import TabiaError

_IN_MEMORY_BYTES = 2_000_000
_USUAL_BYTES = 1024


class Spool:
    """Holds plain data, such as JSON's values and tuples of them, in a temporary file of its own."""

    def __init__(self, content: bytes = b"") -> None:
        self._file: IO[bytes] | None = None
        self._written, self._latest = 0, bytearray(content)
        """How many bytes are in the file, and those that follow them."""

    def put(self, value: Any) -> int:
        """Gives the place at which `get` finds it."""
        if len(self._latest) > _IN_MEMORY_BYTES:
            self._write()
        data, place = marshal.dumps(value), self._written + len(self._latest)
        self._latest += len(data).to_bytes(4) + data
        return place

    def get(self, place: int) -> Any:
        if self._file and place < self._written:
            self._file.seek(place)
            return marshal.loads(self._file.read(int.from_bytes(self._file.read(4))))
        start = place - self._written + 4
        return marshal.loads(self._latest[start : start + int.from_bytes(self._latest[start - 4 : start])])

    def _write(self) -> None:
        try:
            if self._file is None:
                self._file = TemporaryFile(buffering=_USUAL_BYTES)  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._file.seek(self._written)
            self._file.write(self._latest)
            self._file.flush()
        except OSError as error:
            raise TabiaError(f"{gettempdir()}: {error.strerror}; make room there, or set TMPDIR") from None
        self._written, self._latest = self._written + len(self._latest), bytearray()

    def __reduce__(self) -> tuple[type["Spool"], tuple[bytes]]:
        """A result can be pickled, and so sent between processes."""
        if self._file:
            self._file.seek(0)
        return Spool, ((self._file.read() if self._file else b"") + self._latest,)
