"""The control API, through which a test in any language scripts the mock and reads what it was sent."""

from typing import TypeVar

import msgspec
from flask import Blueprint, Response, g, jsonify, request

from webapp.mock.errors import ApiError
from webapp.mock.scenario import Scenario
from webapp.mock.script import rehearse
from webapp.mock.stage import Settings, Stage
from webapp.protocol.events import Json

T = TypeVar("T")
control = Blueprint("control", __name__, url_prefix="/control")


@control.post("/queue")
def queue() -> tuple[Response, int]:
    scenario = _read(Scenario)
    try:
        rehearse(scenario)
    except ValueError as error:
        raise ApiError(400, str(error)) from None
    return jsonify(id=g.stage.queue(scenario)), 201


@control.post("/queue/<int:cue_id>/release")
def release_one(cue_id: int) -> Json:
    stage: Stage = g.stage
    if cue_id not in stage.cues:
        raise ApiError(404, f"No scenario {cue_id} has been queued since the last reset.")
    stage.cues[cue_id].releases.release()
    return {}


@control.post("/hold")
def hold() -> Json:
    g.stage.flowing.clear()
    return {}


@control.post("/release")
def release() -> Json:
    g.stage.release()
    return {}


@control.get("/requests")
def requests() -> Response:
    stage: Stage = g.stage
    path, cue_id = request.args.get("path"), request.args.get("scenario", type=int)
    described = (exchange.describe() for exchange in stage.exchanges)
    chosen = [item for item in described if path in (None, item["path"]) and cue_id in (None, item["scenario"])]
    return Response(msgspec.json.encode({"requests": chosen}), mimetype="application/json")


@control.patch("/settings")
def configure() -> Json:
    stage: Stage = g.stage
    given = _read(Settings)
    stage.settings = msgspec.structs.replace(stage.settings, **{name: getattr(given, name) for name in _read(dict)})
    return msgspec.structs.asdict(stage.settings)


@control.post("/reset")
def reset() -> Json:
    g.stage.reset()
    return {}


def _read(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (ValueError, RecursionError) as error:
        raise ApiError(400, str(error)) from None
