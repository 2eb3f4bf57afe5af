"""Whether an action's arguments fit their JSON Schema."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.patterns import TooSlow, compiled

ArgumentPath = tuple[str | int, ...]


@cache
def _validator_class() -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators

    def pattern(_: object, source: str, value: object, __: object) -> Iterator[ValidationError]:
        if isinstance(value, str) and not compiled(source).is_in(value):
            yield ValidationError(f"{value!r} does not match {source!r}")

    return validators.extend(Draft202012Validator, {"pattern": pattern})  # type: ignore[no-untyped-call]


def without_paths(value: Any, places: Sequence[ArgumentPath]) -> Any:
    """A copy that lacks the fields at these places."""

    def below(step: str | int) -> list[ArgumentPath]:
        return [place[1:] for place in places if place[0] == step]

    if places and isinstance(value, dict):
        return {key: without_paths(inner, below(key)) for key, inner in value.items() if (key,) not in places}
    if places and isinstance(value, list):
        return [without_paths(inner, list(filter(None, below(at)))) for at, inner in enumerate(value)]
    return value


def check_arguments(name: str, arguments: Data, schema: Data) -> tuple[str, list[ArgumentPath]]:
    """What is wrong with them, if anything; and the optional ones that are left out by being null."""
    from jsonschema.exceptions import best_match
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    validator = _validator_class()(schema, registry=Registry())
    try:
        faults = list(validator.iter_errors(arguments))
        nulls = [tuple(fault.absolute_path) for fault in faults if fault.instance is None]
        if not faults or (nulls and validator.is_valid(without_paths(arguments, nulls))):
            return "", nulls
    except OverflowError:
        return "bad arguments: a number is too large to check", []
    except Unresolvable as error:
        raise TabiaError(
            f"a contract's parameters refer to {error.ref!r}, which they do not define"
        ) from None
    except TooSlow as error:
        raise TabiaError(f"the contract's parameters of {name!r}: {error}") from None
    fault = best_match(faults)
    return f"bad arguments: {fault.json_path}: {fault.message}", []
