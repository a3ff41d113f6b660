"""Usage and budgets."""

import flask

from webapp.protocol.events import Json
from webapp.store.ledger import Selection
from webapp.usage import budgets, report, spreadsheet
from webapp.web.context import is_admin, owner_id, require_admin, services
from webapp.web.exchange import read_json

blueprint = flask.Blueprint("usage", __name__)


@blueprint.get("/usage")
def page() -> str:
    return flask.render_template("account/usage.html", admin=is_admin())


@blueprint.get("/api/usage")
def summary() -> Json:
    selection, viewer, admin = _selection(), owner_id(), is_admin()
    return services().database.offload(lambda threaded: report.summary(threaded, selection, viewer, everyone=admin))


@blueprint.get("/api/usage.csv")
def download() -> flask.Response:
    selection = _selection()
    table = services().database.offload(lambda threaded: spreadsheet.as_csv(threaded, selection))
    response = flask.Response(table, mimetype="text/csv")
    name = f"rillet-usage-{selection.first_day}-to-{selection.last_day}.csv"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


@blueprint.put("/api/budgets/<id:member_id>")
def set_budget(member_id: str) -> Json:
    require_admin()
    budgets.change(services().database, owner_id(), member_id, read_json(budgets.NewBudget).budget)
    return {}


def _selection() -> Selection:
    return report.select(flask.request.args, None if is_admin() else owner_id())
