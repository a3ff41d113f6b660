"""Members and invitations, for administrators."""

import flask

from webapp.accounts import links, members, team
from webapp.protocol.events import Json
from webapp.web.context import owner_id, require_admin, services, session
from webapp.web.exchange import read_json

blueprint = flask.Blueprint("team", __name__)


@blueprint.before_request
def admit() -> None:
    session()
    require_admin()


@blueprint.get("/members")
def page() -> str:
    return flask.render_template("account/members.html")


@blueprint.get("/api/team")
def read() -> Json:
    return team.describe(services().database)


@blueprint.put("/api/team/rules")
def change_rules() -> Json:
    team.change_rules(services().database, read_json(team.Rules))
    return {}


@blueprint.patch("/api/members/<id:member_id>")
def change_member(member_id: str) -> Json:
    return members.change(services().database, member_id, read_json(members.Changes))._asdict()


@blueprint.post("/api/members/<id:member_id>/reset")
def reset(member_id: str) -> Json:
    return links.for_reset(services().database, owner_id(), member_id)


@blueprint.post("/api/invitations")
def invite() -> Json:
    return links.invite(services().database, owner_id(), read_json(links.Invitation))


@blueprint.delete("/api/invitations/<id:link_id>")
def revoke_invitation(link_id: str) -> Json:
    links.revoke_invitation(services().database, link_id)
    return {}
