"""A position as the data that `position.js` draws."""

from tabia.actions import Option
from tabia.data import Data
from tabia.files.positions import Position
from tabia.games import find_game
from tabia.results.page.chat import shown_chat
from tabia.results.page.content import action_text, as_text, data_parts, plain


def shown_position(position: Position) -> Data:
    drawing = find_game(position.game).draw(position.state) if position.game and position.state else None
    return {
        "drawing": plain(drawing),
        "watch": [action_text(pattern) for pattern in position.watch],
        "recorded": [action_text(action) for action in position.recorded],
        "state": data_parts(position.state),
        "messages": plain(shown_chat(position.messages or [])),
        "options": [(action_text(o.action), _about(o)) for o in position.options or ()],
        "facts": data_parts(position.facts),
        "hidden": data_parts(position.hidden),
        "source": data_parts(position.source),
    }


def _about(option: Option) -> str:
    """Its name and its facts, such as its loss."""
    facts = (f"{key} {text}" for key, text in data_parts(option.facts))
    return " · ".join(filter(None, [as_text(option.name or ""), *facts]))
