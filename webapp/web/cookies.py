"""The cookie that names a member's session or a visitor. How long it counts is for the server to say."""

import flask

from webapp.web import origins

SESSION, VISITOR = "rillet_session", "rillet_visitor"
LONGEST_SECONDS = 400 * 86_400  # Browsers keep none for longer.


def give(name: str, token: str, seconds: int | None = LONGEST_SECONDS) -> None:
    """Sets it on this request's response. With None for `seconds` it goes when the browser closes."""

    @flask.after_this_request
    def attach(response: flask.Response) -> flask.Response:
        response.set_cookie(name, token, seconds, httponly=True, samesite="Lax", secure=origins.is_secure())
        return response


def take_back(name: str) -> None:
    give(name, "", 0)
