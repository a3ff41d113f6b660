"""The routes of the Claude API."""

import msgspec
from flask import Blueprint, Response, g, jsonify, request

from webapp.mock.errors import ApiError, invalid
from webapp.mock.models import CATALOGUE, Model, find_model
from webapp.mock.playback import Playback
from webapp.mock.prompt import last_prompt, prompt_tokens
from webapp.mock.rules import VERSIONS, check_request
from webapp.mock.rules.shape import check_shape
from webapp.mock.script import write_script
from webapp.mock.stage import Cue, Exchange, Stage
from webapp.protocol.events import Json, is_deeper

api = Blueprint("api", __name__, url_prefix="/v1")

LONGEST_PAGE = 1000
DEEPEST_BODY = 200


@api.before_request
def receive() -> None:
    headers = {name.lower(): value for name, value in request.headers.items()}
    g.exchange = exchange = Exchange(request.method, request.path, headers)
    if request.method == "OPTIONS":
        return
    try:
        if request.method == "POST":
            exchange.body = _read_body()
    finally:
        g.stage.exchanges.append(exchange)
    _check_headers(g.stage)


@api.after_request
def finish(response: Response) -> Response:
    if "exchange" in g and not isinstance(response, Playback):
        g.exchange.status = response.status_code
        g.exchange.end("complete")
    return response


@api.post("/messages")
def create_message() -> Response:
    stage: Stage = g.stage
    body = g.exchange.body
    check_shape(body, stage.issued.block_types, beta="anthropic-beta" in request.headers, counting=False)
    cue = stage.next_cue(request.path, last_prompt(body))
    if cue is None or cue.scenario.strict:
        _check_body(stage, body, counting=False)
    if cue:
        return _play(cue, body)
    # The mock's own answers prove themselves, so a demo that runs for months holds on to nothing.
    return _play(Cue(stage.answers.choose(body, stage.settings.pace)), body, remember=False)


@api.post("/messages/count_tokens")
def count_tokens() -> Response:
    _check_body(g.stage, g.exchange.body, counting=True)
    return _unless_scripted({"input_tokens": prompt_tokens(g.exchange.body)}, last_prompt(g.exchange.body))


@api.get("/models")
def list_models() -> Response:
    models = _listed(g.stage)
    limit = request.args.get("limit", 0, type=int) if "limit" in request.args else 20
    if not 1 <= limit <= LONGEST_PAGE:
        raise invalid("limit", f"must be from 1 to {LONGEST_PAGE}")
    ids = [model.id for model in models]
    for name in ("after_id", "before_id"):
        if name in request.args and request.args[name] not in ids:
            raise invalid(name, "no such model")
    if "before_id" in request.args:
        rest = models[: ids.index(request.args["before_id"])]
        page = rest[-limit:]
    else:
        rest = models[ids.index(request.args["after_id"]) + 1 :] if "after_id" in request.args else models
        page = rest[:limit]
    return _unless_scripted(
        {
            "data": [model.describe() for model in page],
            "has_more": len(rest) > limit,
            "first_id": page[0].id if page else None,
            "last_id": page[-1].id if page else None,
        }
    )


@api.get("/models/<model_id>")
def read_model(model_id: str) -> Response:
    _check_model(g.stage, model_id)
    return _unless_scripted(find_model(model_id).describe())


def _read_body() -> Json:
    try:
        body = msgspec.json.decode(request.get_data(), type=Json)
    except (ValueError, RecursionError) as error:
        raise ApiError(400, f"The request body is not a valid JSON object: {error}") from None
    if is_deeper(body, DEEPEST_BODY):
        raise ApiError(400, f"The request body is nested more than {DEEPEST_BODY} levels deep.")
    return body


def _check_headers(stage: Stage) -> None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    key = request.headers.get("x-api-key") or (token if scheme.lower() == "bearer" else "")
    if not key:
        raise ApiError(401, "x-api-key header is required")
    if stage.settings.keys is not None and key not in stage.settings.keys:
        raise ApiError(401)
    version = request.headers.get("anthropic-version")
    if version not in VERSIONS:
        raise invalid("anthropic-version", f"{version!r} is not a valid version" if version else "header is required")


def _check_body(stage: Stage, body: Json, *, counting: bool) -> None:
    version, beta = request.headers["anthropic-version"], "anthropic-beta" in request.headers
    check_request(body, stage.issued, version=version, beta=beta, counting=counting)
    _check_model(stage, body["model"])


def _check_model(stage: Stage, model_id: str) -> None:
    if stage.settings.models is not None and model_id not in stage.settings.models:
        raise ApiError(404, f"model: {model_id}")


def _listed(stage: Stage) -> list[Model]:
    chosen = stage.settings.models
    return list(CATALOGUE) if chosen is None else [find_model(model_id) for model_id in chosen]


def _unless_scripted(answer: Json, prompt: str = "") -> Response:
    cue = g.stage.next_cue(request.path, prompt)
    if cue is None:
        return jsonify(answer)
    if cue.scenario.body is None and cue.scenario.status == 200:  # It only delays or breaks the usual answer.
        cue.scenario = msgspec.structs.replace(cue.scenario, body=msgspec.json.encode(answer).decode())
    return _play(cue, {})


def _play(cue: Cue, body: Json, *, remember: bool = True) -> Playback:
    stage: Stage = g.stage
    g.exchange.cue = cue
    answers = bool(body) and cue.scenario.status == 200
    script = write_script(cue.scenario, body, stage.cache.use(body) if answers else {}, cue.uses)
    cue.uses += 1
    if script.message and remember:
        stage.issued.add(script.message, body)
    return Playback(stage, g.exchange, cue, script, stream=bool(body.get("stream")))
