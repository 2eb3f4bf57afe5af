"""Tells a model's folder from the same folder after more training."""

from hashlib import sha256
from pathlib import Path

_FILES = ("*.safetensors", "*.bin", "*.json", "*.jinja")
_PROBES, _PROBE_BYTES = 1024, 1024


def stamp_of(folder: Path) -> str | None:
    """A digest of stretches from all over its files, since reading them whole could take minutes."""
    if not (folder / "config.json").is_file():
        return None
    found = sha256()
    for path in sorted(path for pattern in _FILES for path in folder.glob(pattern) if path.is_file()):
        size = path.stat().st_size
        found.update(f"{path.name} {size}".encode(errors="replace"))
        with path.open("rb") as file:
            for start in range(0, size, max(size // _PROBES, _PROBE_BYTES)):
                file.seek(start)
                found.update(file.read(_PROBE_BYTES))
    return found.hexdigest()[:12]
