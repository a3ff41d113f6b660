"""Walks the URL map as a stranger, as another member and as a visitor. A new route must be entered below."""

import contextlib
import re
from typing import NamedTuple

import flask
import pytest

from tests.support.accounts import PASSWORD, sign_in
from tests.support.api import Api
from tests.support.gateway import QUESTION, App
from webapp.app import add_routes

SECRET = "Kingfisher"  # In everything that the owner has.


class Route(NamedTuple):
    """`who` is one of: anyone; self (it takes no id that is anyone's); owner; admin; key (an app key)."""

    who: str
    body: object = None
    in_demo: bool = False


ROUTES = {
    "GET /healthz": Route("anyone", in_demo=True),
    "GET /sign-in": Route("anyone"),
    "POST /api/session": Route("anyone"),
    "GET /join/<token>": Route("anyone"),
    "POST /api/join/<token>": Route("anyone"),
    "GET /": Route("self", in_demo=True),
    "GET /c/<_conversation_id>": Route("self", in_demo=True),
    "GET /lab": Route("self", in_demo=True),
    "GET /api/upstream": Route("self", in_demo=True),
    "GET /api/models": Route("self", in_demo=True),
    "GET /api/conversations": Route("self", in_demo=True),
    "GET /api/projects": Route("self", in_demo=True),
    "POST /api/projects": Route("self", {"name": "Mine"}, in_demo=True),
    "GET /api/preferences": Route("self", in_demo=True),
    "PATCH /api/preferences": Route("self", {}, in_demo=True),
    "POST /api/replies": Route("self", {"text": "/text"}, in_demo=True),
    "GET /api/tools": Route("self", in_demo=True),
    "DELETE /api/tools/<name>/approval": Route("self", in_demo=True),
    "POST /api/files": Route("self", b"Mine"),
    "POST /api/imports": Route("self", b"[]"),
    "GET /api/export": Route("self"),
    "GET /account": Route("self"),
    "GET /api/account": Route("self"),
    "PUT /api/account/password": Route("self", {"current": PASSWORD, "password": PASSWORD}),
    "DELETE /api/account/other-sessions": Route("self"),
    "DELETE /api/session": Route("self"),
    "GET /keys": Route("self"),
    "GET /api/keys": Route("self"),
    "POST /api/keys": Route("self", {"name": "Mine"}),
    "GET /api/calls": Route("self"),
    "GET /usage": Route("self"),
    "GET /api/usage": Route("self"),
    "GET /api/usage.csv": Route("self"),
    "GET /api/conversations/<conversation_id>": Route("owner", in_demo=True),
    "PATCH /api/conversations/<conversation_id>": Route("owner", {"title": "Taken"}, in_demo=True),
    "DELETE /api/conversations/<conversation_id>": Route("owner", in_demo=True),
    "POST /api/conversations/<conversation_id>/restore": Route("owner", in_demo=True),
    "POST /api/conversations/<conversation_id>/summary": Route("owner", in_demo=True),
    "GET /api/conversations/<conversation_id>/export": Route("owner", in_demo=True),
    "GET /api/replies/<reply_id>": Route("owner", in_demo=True),
    "GET /api/replies/<reply_id>/events": Route("owner", in_demo=True),
    "GET /api/replies/<reply_id>/log": Route("owner", in_demo=True),
    "GET /api/replies/<reply_id>/request": Route("owner", in_demo=True),
    "POST /api/replies/<reply_id>/stop": Route("owner", in_demo=True),
    "POST /api/replies/<reply_id>/approvals": Route("owner", {"tool_use_id": "x", "decision": "once"}, True),
    "PATCH /api/projects/<project_id>": Route("owner", {"name": "Taken"}, in_demo=True),
    "DELETE /api/projects/<project_id>": Route("owner", in_demo=True),
    "GET /api/files/<file_id>": Route("owner"),
    "DELETE /api/keys/<key_id>": Route("owner"),
    "PUT /api/upstream": Route("admin", {"key": "sk-other"}),
    "DELETE /api/upstream": Route("admin"),
    "GET /members": Route("admin"),
    "GET /api/team": Route("admin"),
    "PUT /api/team/rules": Route("admin", {}),
    "PATCH /api/members/<member_id>": Route("admin", {}),
    "POST /api/members/<member_id>/reset": Route("admin"),
    "POST /api/invitations": Route("admin", {}),
    "DELETE /api/invitations/<link_id>": Route("admin"),
    "PUT /api/budgets/<member_id>": Route("admin", {"budget": None}),
    "POST /v1/messages": Route("key"),
    "POST /v1/messages/count_tokens": Route("key"),
    "GET /v1/models": Route("key"),
    "GET /v1/models/<model>": Route("key"),
    "GET /v1/replies/<reply_id>/events": Route("key"),
    "POST /v1/replies/<reply_id>/stop": Route("key"),
}
DONE, CONFLICT = (200, 202), (409,)  # A conflict, such as an ended reply, comes only after access is granted.


def routes(*kinds):
    return pytest.mark.parametrize("route", [name for name, route in ROUTES.items() if route.who in kinds])


def try_route(api, route, ids, headers=None):
    method, rule = route.split()
    path = re.sub(r"<_?(\w+)>", lambda name: ids.get(name[1], "any"), rule)
    connection, response = api.send(method, path, ROUTES[route].body, headers)
    with contextlib.closing(connection):
        return response.status, response.read().decode()


def furnish(owner):
    """The ids of one of each thing that a member can have."""
    file = owner.call("POST", f"/api/files?name={SECRET}.txt", SECRET.encode())
    project = owner.call("POST", "/api/projects", {"name": SECRET, "files": [file["id"]]})
    key = App(owner, SECRET).key
    reply = owner.ask(SECRET, files=[file["id"]], project_id=project["id"])
    reply.finish()
    return {
        "conversation_id": reply.conversation_id,
        "reply_id": reply.id,
        "file_id": file["id"],
        "project_id": project["id"],
        "key_id": key["id"],
        "member_id": owner.account["id"],
    }


@pytest.fixture(scope="module")
def owner(team_admin):
    return team_admin.new_member()


@pytest.fixture(scope="module")
def other(team_admin):
    return team_admin.new_member()


@pytest.fixture(scope="module")
def ids(owner):
    ids = furnish(owner)
    app = App(owner, SECRET)
    assert app.post(QUESTION | {"messages": [{"role": "user", "content": SECRET}]}).read()
    [call] = owner.call("GET", "/api/calls")["calls"]
    return ids | {"call_id": call["id"], "app_key": app.key["secret"]}


def test_the_table_holds_every_route_and_no_other():
    add_routes(app := flask.Flask("rillet", static_folder=None))
    rules = [(method, rule.rule) for rule in app.url_map.iter_rules() for method in rule.methods]
    found = {f"{method} {rule.replace('<id:', '<')}" for method, rule in rules if method not in ("HEAD", "OPTIONS")}
    assert found == set(ROUTES)


@routes("self", "owner", "admin", "key")
def test_a_stranger_is_refused(stranger, ids, route):
    assert try_route(stranger, route, ids)[0] == 401
    assert try_route(stranger, route, ids, {"Cookie": "rillet_session=forged; rillet_visitor=x"})[0] == 401


@routes("self", "owner", "admin")
def test_an_app_key_opens_none_of_its_owners_pages(stranger, ids, route):
    key = {"x-api-key": ids["app_key"], "Authorization": f"Bearer {ids['app_key']}"}
    assert try_route(stranger, route, ids, key)[0] == 401


@routes("key")
def test_a_cookie_or_anothers_key_opens_nothing_at_the_gateway(owner, other, ids, route):
    assert try_route(owner, route, ids)[0] == 401
    if "<reply_id>" in route:
        call, key = {"reply_id": ids["call_id"]}, App(other).key["secret"]
        assert try_route(other, route, call, {"x-api-key": key})[0] == 404
        assert try_route(other, route, call, {"x-api-key": ids["app_key"]})[0] in DONE


@routes("anyone", "self")
def test_another_member_is_shown_nothing_of_the_owners(server, other, ids, route):
    person = sign_in(server, other.account["name"]) if route == "DELETE /api/session" else other
    status, text = try_route(person, route, ids)
    assert status in DONE or ROUTES[route].who == "anyone"
    unknown = [each for name, each in ids.items() if f"{name}>" not in route]
    assert [each for each in (SECRET, *unknown) if each in text] == []


@routes("owner")
def test_only_the_owner_finds_it_and_not_even_an_administrator(owner, other, admin, route):
    ids = furnish(owner)
    before = owner.call("GET", f"/api/conversations/{ids['conversation_id']}")
    absent = try_route(other, route, {})
    assert absent[0] == 404
    assert try_route(other, route, ids) == try_route(admin, route, ids) == absent
    assert owner.call("GET", f"/api/conversations/{ids['conversation_id']}") == before
    assert try_route(owner, route, ids)[0] in DONE + CONFLICT


@routes("admin")
def test_only_an_administrator_may(other, admin, ids, route):
    admin.invite()
    ids = ids | {"link_id": admin.call("GET", "/api/team")["invitations"][-1]["id"]}
    assert try_route(other, route, ids)[0] == 403
    assert try_route(admin, route, ids)[0] in DONE + CONFLICT


@pytest.mark.parametrize("route", ROUTES)
def test_the_public_demo_has_only_its_own_routes(demo, route):
    assert (try_route(Api(demo), route, {})[0] != 403) == ROUTES[route].in_demo


def test_anothers_ids_do_not_work_inside_a_request_either(owner, other, ids):
    mine = other.ask("Mine")
    mine.finish()
    here = {"conversation_id": mine.conversation_id}
    for method, path, body in [
        ("POST", "/api/replies", {"text": "Hi", "conversation_id": ids["conversation_id"]}),
        ("POST", "/api/replies", {"text": "Hi", "project_id": ids["project_id"]}),
        ("POST", "/api/replies", {"text": "Hi", "files": [ids["file_id"]]}),
        ("POST", "/api/replies", {"text": "Hi", "files": [ids["file_id"]], "standalone": True}),
        ("POST", "/api/replies", {"text": "Hi", "parent_id": ids["reply_id"], **here}),
        ("POST", "/api/replies", {"retry": ids["reply_id"], **here}),
        ("POST", "/api/projects", {"name": "Mine", "files": [ids["file_id"]]}),
        ("PATCH", f"/api/conversations/{mine.conversation_id}", {"project_id": ids["project_id"]}),
        ("PATCH", f"/api/conversations/{mine.conversation_id}", {"turn_id": ids["reply_id"]}),
    ]:
        assert other.request(method, path, body)[0] in (400, 404), body
    for query in (f"q={SECRET}", f"project_id={ids['project_id']}"):
        found = [person.call("GET", f"/api/conversations?{query}")["conversations"] for person in (owner, other)]
        assert [bool(each) for each in found] == [True, False]
    assert len({person.ask(headers={"Idempotency-Key": "same"}).id for person in (owner, other)}) == 2
