"""Pages that are one file each: Jinja markup with its scripts, styles and data inlined."""

import base64
import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from urllib.parse import quote, urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tabia import text
from tabia.results.palette import DARK, LIGHT


class Pages:
    """The templates in a package's `page` folder, which may use those here.

    A template extends `base.html` and sets `scripts` and `styles` to lists of file names.
    """

    def __init__(self, package: str) -> None:
        self._files = ChoiceLoader([PackageLoader(name, "page") for name in (package, "tabia.results")])
        self._jinja = Environment(
            loader=self._files,
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            finalize=_printable,
        )
        self._jinja.filters.update(counted=text.counted, dollars=text.dollars)
        self._jinja.filters.update(address=_address, in_url=_in_url, as_json=as_json, sha256=_sha256)
        self._jinja.globals.update(inline=self._inline, light=asdict(LIGHT), dark=asdict(DARK))

    def render(self, template: str, context: Mapping[str, object]) -> Iterator[str]:
        return self._jinja.get_template(template).generate(context)

    def _inline(self, names: list[str]) -> Markup:
        """Scripts are joined into one module, so each can use what the others declare."""
        return Markup("\n".join(self._files.get_source(self._jinja, name)[0] for name in names))


def _printable(value: object) -> object:
    return text.printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _address(keys: Mapping[str, str]) -> str:
    return urlencode({key: text.printable(value) for key, value in keys.items()})


def _in_url(path: str) -> str:
    return quote(path, errors="surrogateescape")


def as_json(value: object) -> Markup:
    """For a `<script>` element, which only a `<` can end. The strings must be printable already."""
    written = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return Markup(written.replace("<", "\\u003c"))


def _sha256(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
