"""Over HTTP: pages, settings, accounts, keys and usage."""

import secrets
from datetime import timedelta

from tests.benchmarks.features.feature import Features
from tests.support.accounts import PASSWORD, join, sign_in
from tests.support.api import Api
from webapp.usage.calendar import today

PAGES = ("/", "/c/long", "/lab", "/usage", "/keys", "/members", "/account")
SETTINGS = ("upstream", "models", "tools", "preferences", "account")
YEAR = f"from={today() - timedelta(364)}"

feature = Features("HTTP")

feature.get("Health check", "/healthz")
feature.get("List members", "/api/team", "members")
feature.get("List keys", "/api/keys")
feature.get("Usage: 30 days", "/api/usage", "members")
feature.get("Usage: a year", f"/api/usage?{YEAR}", "members", "days")
feature.get("Usage: one member's year", f"/api/usage?{YEAR}&member=local", "days")
feature.get("Usage: a year as CSV", f"/api/usage.csv?{YEAR}", "members", "days")


@feature("Serve all eight pages")
def _(site):
    with site.timing():
        site.fetch("GET", "/sign-in", api=Api(site.server))
        for path in PAGES:
            site.fetch("GET", path)


@feature("Read all five settings")
def _(site):
    with site.timing():
        for name in SETTINGS:
            site.fetch("GET", f"/api/{name}")


@feature("Remove the API key, and save one")
def _(site):
    with site.timing():
        site.fetch("DELETE", "/api/upstream")
        site.fetch("PUT", "/api/upstream", site.upstream)


@feature("Make and revoke an app key")
def _(site):
    with site.timing():
        site.fetch("DELETE", f"/api/keys/{site.ada.call('POST', '/api/keys', {'name': 'Brief'})['id']}")


@feature("Set a budget, a role and the rules")
def _(site):
    member = site.ada.call("GET", "/api/team")["members"][2]["id"]
    with site.timing():
        site.fetch("PUT", f"/api/budgets/{member}", {"budget": 1000})
        site.fetch("PATCH", f"/api/members/{member}", {"admin": False})
        site.fetch("PUT", "/api/team/rules", {"members_use_mcp": False})


@feature("Invite, withdraw, make a reset link")
def _(site):
    with site.timing():
        site.ada.invite()
        team = site.ada.call("GET", "/api/team")
        site.fetch("DELETE", f"/api/invitations/{team['invitations'][0]['id']}")
        site.fetch("POST", f"/api/members/{team['members'][2]['id']}/reset")


@feature("Join")
def _(site):
    link = site.ada.invite()
    with site.timing():
        site.fetch("GET", link, api=Api(site.server))
        join(site.server, link, secrets.token_hex(4))


@feature("Sign in and out")
def _(site):
    with site.timing():
        member = sign_in(site.server, "Member 3")
        member.call("DELETE", "/api/account/other-sessions")
        member.call("DELETE", "/api/session")


@feature("Change a password")
def _(site):
    member = sign_in(site.server, "Member 3")
    site.time("PUT", "/api/account/password", {"current": PASSWORD, "password": PASSWORD}, member)
