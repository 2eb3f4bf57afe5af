"""Whether a named action is legal in a position, and whether it keeps to the arm's contract."""

import json
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from tabia.actions import Action, Option, arguments_of, same
from tabia.data import Data
from tabia.errors import TabiaError
from tabia.files.contract import Contract, Term, spelling
from tabia.files.limits import TooSlow, compiled
from tabia.text import excerpt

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


def faults_of(arguments: Data, schema: Data) -> list[Any]:
    from referencing import Registry

    return list(_validator_class()(schema, registry=Registry()).iter_errors(arguments))


def check_arguments(name: str, arguments: Data, schema: Data) -> tuple[str, list[ArgumentPath]]:
    """What is wrong with them, if anything; and the optional ones that are left out by being null."""
    from jsonschema.exceptions import best_match
    from referencing.exceptions import Unresolvable

    try:
        faults = faults_of(arguments, schema)
        nulls = [tuple(fault.absolute_path) for fault in faults if fault.instance is None]
        if not faults or (nulls and not faults_of(without_paths(arguments, nulls), schema)):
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


@dataclass(frozen=True)
class Ruling:
    action: Action
    """In the position's spelling."""
    option: Option | None = None
    refusal: str = ""
    """Why it is illegal; empty if it is legal."""
    off_contract: bool = False


def _without(action: Action, keys: Container[str]) -> Action:
    return {key: value for key, value in action.items() if key not in keys}


def _less_nulls(value: Any, wanted: object) -> Any:
    """Without the null fields that `wanted` lacks. Null is how a model leaves out a field that it must write."""
    if isinstance(value, dict) and isinstance(wanted, dict):
        kept = {key: inner for key, inner in value.items() if inner is not None or key in wanted}
        return {key: _less_nulls(inner, wanted.get(key)) for key, inner in kept.items()}
    if isinstance(value, list) and isinstance(wanted, list) and len(value) == len(wanted):
        return list(map(_less_nulls, value, wanted))
    return value


def _among_options(action: Action, term: Term, options: Sequence[Option], off_contract: bool) -> Ruling:
    alike = [option for option in options if option.action["type"] == action["type"]]
    # A field that no such action has, such as a stray remark, does not make it another action.
    stray = action.keys() - {*term.properties, *(key for option in alike for key in option.action)}
    meant = _without(action, stray)
    wanted = [(option, _without(option.action, term.constants)) for option in alike]
    exact = (option for option, fields in wanted if same(meant, fields))
    but_for_nulls = (option for option, fields in wanted if same(_less_nulls(meant, fields), fields))
    by_alias = (
        option
        for option in alike
        for aliased in option.aliased_actions
        if same(_less_nulls(meant, aliased), _without(aliased, term.constants))
    )
    if option := next(exact, None) or next(but_for_nulls, None) or next(by_alias, None):
        return Ruling(option.action, option, off_contract=off_contract or bool(stray))
    refusal = f"{json.dumps(action, ensure_ascii=False)} is not one of the legal actions"
    return Ruling(action, refusal=refusal, off_contract=off_contract or bool(alike and stray))


def rule_on_name(name: str, options: Sequence[Option]) -> Ruling:
    if option := next((option for option in options if name in option.names), None):
        return Ruling(option.action, option)
    return Ruling(
        {"type": "no option", "named": name}, refusal=f"{excerpt(name, 60)!r} names no legal option"
    )


def rule_on(
    written: Action, contract: Contract, options: Sequence[Option] | None, no_call: Action | None
) -> Ruling:
    """Maps an action back from the arm's spelling and holds it against the options, or else the contract."""
    kinds = {spelling(contract, kind): kind for kind in contract}
    name: str = written["type"]
    unlisted = name not in kinds and written != no_call
    if unlisted and (name in contract or (contract and options is None)):
        return Ruling(written, refusal=f"the contract has no action called {name!r}")
    kind = kinds.get(name, name)
    term = contract.get(kind, Term())
    off_contract = not all(
        key in written and same(written[key], value) for key, value in term.constants.items()
    )
    action = _without(written, term.constants) | {"type": kind}
    if options is not None:
        return _among_options(action, term, options, off_contract)
    refusal = ""
    if term.parameters and written != no_call:
        arguments = arguments_of(action) | {k: v for k, v in term.constants.items() if k in term.properties}
        if "type_" in arguments and "type" in term.properties:
            arguments["type"] = arguments.pop("type_")
        refusal, left_out = check_arguments(name, arguments, term.parameters)
        action = without_paths(action, [("type_", *at[1:]) if at[0] == "type" else at for at in left_out])
    return Ruling(action, refusal=refusal, off_contract=off_contract)
