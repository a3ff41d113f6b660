"""Starts, finds and stops the gateway's calls."""

from typing import NamedTuple

import gevent
import msgspec
import sqlalchemy as sa

from webapp import background
from webapp.accounts import keys
from webapp.chat.upstreams import Upstreams
from webapp.errors import Refusal
from webapp.gateway import callers, follower
from webapp.gateway.follower import Manner, Response
from webapp.gateway.policy import GatewayPolicy
from webapp.gateway.request import Request
from webapp.protocol.events import BrokenStream
from webapp.replies.log import Log
from webapp.replies.service import Plan, Replies
from webapp.store import calls
from webapp.store import keys as stored_keys
from webapp.store.budgets import Tab
from webapp.store.columns import new_id
from webapp.store.database import Database
from webapp.store.keys import Key
from webapp.store.replies import Reply
from webapp.upstream.endpoint import Endpoint
from webapp.upstream.errors import UpstreamError
from webapp.usage import charges
from webapp.usage.meter import Meter

LOOKUP_SECONDS = 60
MOST_TOKENS = 10_000_000


class Caller(NamedTuple):
    key: Key
    endpoint: Endpoint  # The one that the key was checked for.


class Call(NamedTuple):
    reply: Reply
    log: Log


class Gateway:
    def __init__(self, database: Database, upstreams: Upstreams, replies: Replies) -> None:
        self._database, self._upstreams, self._replies = database, upstreams, replies
        background.every(1, self._stop_calls_of_dead_keys)

    def admit(self, secrets: list[str]) -> Caller:
        endpoint = self._upstreams.current()
        with self._database.read() as connection:
            return Caller(callers.identify(connection, secrets, scripted=endpoint.demo), endpoint)

    def start(self, caller: Caller, request: Request, manner: Manner, idempotency_key: str | None) -> Call:
        key, endpoint = caller
        model, max_tokens, body = request.fields.model, request.fields.max_tokens, request.body or b""
        self._check_limits(key, request)
        reply = Reply(new_id(), key.owner_id, None)
        tab = Tab(reply.id, key.owner_id, key.id, charges.model_name(model), endpoint.demo, charges.tokens_in(body))
        most_tokens = min(max(max_tokens, 0), MOST_TOKENS) if isinstance(max_tokens, int) else MOST_TOKENS
        meter = Meter(self._replies.prices, tab, most_tokens, len(body), key.budget)
        if key.budget is not None:
            self._replies.prices.load()
        plan = Plan(
            reply,
            request.stored(endpoint),
            GatewayPolicy(endpoint, request),
            {"model": tab.model, **msgspec.structs.asdict(manner)},
            meter,
            lambda connection: calls.add(connection, reply.id, key.id, tab.model),
        )
        # The page's idempotency keys cannot hold a tab, so none of these reaches one of its replies.
        repeat_key = f"{key.id}\t{idempotency_key}" if idempotency_key and manner.resumable else None
        return Call(reply, self._replies.start(key.owner_id, repeat_key, lambda _connection: plan))

    def look_up(self, caller: Caller, request: Request) -> Response:
        """Relays a request that costs nothing and makes no reply."""
        if request.body is not None:
            self._check_limits(caller.key, request)
        try:
            with gevent.Timeout(LOOKUP_SECONDS, UpstreamError("timeout_error")):
                answer = request.send(caller.endpoint)
        except (UpstreamError, BrokenStream) as error:
            raise Refusal(str(error), 502) from error
        answer.close()
        return follower.whole(answer.status, answer.headers, answer.content_type, answer.kept.get("body", b""))

    def find(self, caller: Caller, reply_id: str) -> Call:
        with self._database.read() as connection:
            reply = calls.get(connection, caller.key.id, reply_id)
        return Call(reply, self._replies.log(reply))

    def stop(self, call: Call) -> None:
        if call.log.ending is None:
            self._replies.signal(call.reply, {"type": "stop"})

    def _check_limits(self, key: Key, request: Request) -> None:
        callers.check_models(key, request)
        keys.take_turn(self._database, key)

    def _stop_calls_of_dead_keys(self) -> None:
        if tabs := [tab for tab in self._replies.running() if tab.key_id]:
            with self._database.read() as connection:
                dead = _dead_among(connection, {tab.key_id for tab in tabs})
            for tab in tabs:
                if tab.key_id in dead:
                    self._replies.signal(Reply(tab.reply_id, tab.owner_id, None), {"type": "stop"})


def _dead_among(connection: sa.Connection, key_ids: set[str]) -> set[str]:
    return {key.id for key in stored_keys.with_ids(connection, key_ids) if keys.fault(connection, key)}
