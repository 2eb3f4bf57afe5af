"""Values that wait on disk until they are needed, so that memory does not grow with the length of replies."""

import marshal
import os
import weakref
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any

from tabia.errors import TabiaError

_IN_MEMORY_BYTES = 2_000_000


class Spool:
    """Holds plain data, such as JSON's values and tuples of them, in a temporary file of its own."""

    def __init__(self, content: bytes = b"") -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._file.write(content)
        weakref.finalize(self, self._file.close)

    def put(self, value: Any) -> int:
        """Gives the place at which `get` finds it."""
        data = marshal.dumps(value)
        try:
            place = self._file.seek(0, os.SEEK_END)
            self._file.write(len(data).to_bytes(4) + data)
        except OSError as error:
            raise TabiaError(f"{gettempdir()}: {error.strerror}; make room there, or set TMPDIR") from None
        return place

    def get(self, place: int) -> Any:
        self._file.seek(place)
        return marshal.loads(self._file.read(int.from_bytes(self._file.read(4))))

    def __reduce__(self) -> tuple[type["Spool"], tuple[bytes]]:
        """A result can be pickled, and so sent between processes."""
        self._file.seek(0)
        return Spool, (self._file.read(),)
