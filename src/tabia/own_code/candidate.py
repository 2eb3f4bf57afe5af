"""A captured request as an ordinary arm, so that nothing after the loading of an eval knows of capture."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import ValidationError

from tabia.data import Data, Invalid, canonical_json
from tabia.errors import TabiaError
from tabia.files.arm_file import ArmFile, merge
from tabia.files.arms import FORCED, Arm
from tabia.files.contract import terms_from_tools
from tabia.files.positions import Position
from tabia.files.steady import with_slots
from tabia.files.templates import Verbatim
from tabia.logs.dialects.settings import route_of
from tabia.models.backends import backend_of
from tabia.models.protocol import ModelSpec
from tabia.own_code.capture import Captured, capture
from tabia.own_code.endpoint import PROVIDERS

AS_AN_AGENT = {"mode": "tool", "no_call": {"type": "respond"}, "calls": "many"}


def with_forced(reply: Data, settings: Data) -> Data:
    """An arm's `reply`, with the settings of a request that belong there and not with its model."""
    return reply | {key: settings[key] for key in FORCED if settings.get(key) not in (None, "auto")}


def captured_arm(
    arm: Arm, model: ModelSpec, positions: Sequence[Position], accepted: Arm | None, *, swapped: bool
) -> Arm:
    """Runs its command. `swapped` says that the user asks for `model`, whichever the code names."""
    assert arm.file.capture
    if own := [key for key in ("system", "contract", "render") if getattr(arm.file, key)]:
        key = "'tools' and 'contract'" if own[0] == "contract" else repr(own[0])
        raise TabiaError(f"{arm}: 'capture' takes the prompt and tools from the code; remove {key}")
    system = accepted.file.system if accepted else None
    template = system.text or "" if isinstance(system, Verbatim) else ""
    like = (template, list(accepted.file.contract)) if accepted else None
    request = capture(arm.file.capture, str(arm), like, [model.api_key_env] if model.api_key_env else [])
    slots = {name for position in positions for name in position.slots}
    found = with_slots(request.prompt, template, slots, accepted.steady if accepted else {})
    return as_arm(arm, request, *found, model if swapped else _model(arm, request, model), positions)


def as_arm(
    arm: Arm,
    request: Captured,
    template: str,
    steady: Mapping[str, str],
    model: ModelSpec,
    positions: Sequence[Position],
) -> Arm:
    """A setting that the arm cannot send, as where each position has its own, is held steady like a slot."""
    keys = arm.file.model_dump(exclude_unset=True)
    reply = keys.get("reply", AS_AN_AGENT)
    unsent = {key for position in positions for key in position.settings}
    if reply.get("mode") != "tool":
        unsent.update(FORCED)
    elif not request.tools and any(position.tools for position in positions):
        raise TabiaError(
            f"{arm}: the captured request offers no tools, but the positions were made with some"
        )
    sent = {key: value for key, value in request.settings.items() if key not in unsent}
    own: Data = {
        "system": {"text": template},
        "system_role": request.role,
        "logged_system": "keep" if not template else keys.get("logged_system", "replace"),
        "contract": terms_from_tools(request.tools),
        "reply": with_forced(reply, sent),
    }
    try:
        file = ArmFile.model_validate(merge(own, keys | {"reply": own["reply"]}))
    except ValidationError as error:
        raise TabiaError(f"{arm}: with the captured request, {Invalid.of(error)}") from None
    sampling = {key: value for key, value in (model.sampling | sent).items() if key not in (*FORCED, *unsent)}
    held = {key: canonical_json(request.settings.get(key)) for key in sorted(unsent)}
    model = model.model_copy(update={"sampling": dict(sorted(sampling.items()))})
    return replace(arm, file=file, model=model, steady={**steady, **held}, source=None)


def route_to(request: Captured, model: ModelSpec) -> str:
    """The eval says where models are served, if that is not at their makers."""
    host, _, name = model.model.partition("/")
    if not model.api_base and (host in PROVIDERS or model.model in (route_of(name), request.route)):
        return request.route
    if model.model.endswith(f"/{request.model}"):
        return model.model
    return f"{host}/{'responses/' if name.startswith('responses/') else ''}{request.model}"


def _model(arm: Arm, request: Captured, stated: ModelSpec) -> ModelSpec:
    route = route_to(request, stated)
    changes: Data = {"model": route}
    if not f"/{stated.model}".endswith(f"/{request.model}"):
        changes["price"] = None
    if route.partition("/")[0] != stated.model.partition("/")[0]:
        changes |= {"api_key_env": None, "samples_per_request": 1}
    model = stated.model_copy(update=changes)
    if stated.price and not model.price:
        try:
            backend_of(model).prices()
        except TabiaError:
            raise TabiaError(
                f"{arm}: the code now asks for {request.model}, and the eval's price is that of {stated.model}; "
                f"under 'models', write 'model: {route}' and its price"
            ) from None
    return model
