"""A report's page as it is served: with a way back, and made from its Markdown if it has no other."""

from markdown_it import MarkdownIt
from markupsafe import Markup

_MARKDOWN = MarkdownIt("js-default")  # with tables, and with no HTML let through


def from_markdown(text: str) -> Markup:
    """Release 1.0 wrote no page for an ablation, a hunt or matches."""
    return Markup(_MARKDOWN.render(text))


def with_bar(page: bytes, bar: str) -> bytes:
    return page.replace(b"<body>", b"<body>" + bar.encode(), 1)
