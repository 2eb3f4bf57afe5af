"""Games and log readers are found through entry points, the built-in ones too."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

from tabia.errors import TabiaError, suggest


class MissingExtra(TabiaError):
    """An entry point names an extra of its package, as in `module:name [extra]`, that is not installed."""


def plugin_names(group: str) -> list[str]:
    return sorted(entry_points(group=group).names)


@cache
def outside_plugins(group: str) -> list[str]:
    """The names of those that other packages bring."""
    return sorted(entry.name for entry in entry_points(group=group) if not entry.module.startswith("tabia."))


@cache
def load_plugin(group: str, name: str, noun: str) -> Any:
    found = entry_points(group=group)
    if name not in found.names:
        raise TabiaError(f"unknown {noun} {name!r}; {suggest(name, sorted(found.names))}")
    entry = found[name]
    try:
        return entry.load()
    except ModuleNotFoundError as error:
        if not (entry.extras and entry.dist):
            raise
        extra = f"{entry.dist.name}[{','.join(entry.extras)}]"
        raise MissingExtra(f"the {noun} {name!r} needs {error.name}; run pip install '{extra}'") from None
