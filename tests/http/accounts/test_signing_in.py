import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.accounts import PASSWORD, cookie_from, sign_in, sql
from tests.support.api import each_worker
from tests.support.databases import stored_anywhere

HTML = {"Accept": "text/html"}
DAY = 86_400


def guess(api, name, password="a wrong guess", headers=None):
    return api.request("POST", "/api/session", {"name": name, "password": password}, headers)


def test_the_cookie_is_out_of_reach_of_scripts_and_other_sites(admin):
    assert (admin.cookie["httponly"], admin.cookie["samesite"], admin.cookie["secure"]) == (True, "Lax", "")


def test_the_database_holds_no_password_token_or_link(server, admin, stranger):
    guess(stranger, "typed into the wrong field")
    token = admin.invite().rpartition("/")[2]
    assert stored_anywhere(server.data_dir, "scrypt:")
    for secret in (PASSWORD, admin.cookie.value, token, "typed into the wrong field"):
        assert not stored_anywhere(server.data_dir, secret)


def test_a_wrong_name_and_a_wrong_password_look_the_same(stranger):
    wrong = guess(stranger, "Ada")
    assert wrong[0] == 401
    assert [guess(stranger, name) for name in ("Nobody", "", "a\0b")] == [wrong] * 3


def test_a_stranger_cannot_make_the_server_read_much(stranger):
    assert guess(stranger, "Ada", "x" * 20_001)[0] == 413


def test_guesses_are_limited_across_workers_even_at_the_same_time(server, stranger):
    first, second = each_worker(server)
    assert [guess(api, "ada")[0] for api in (first, second)] == [401, 401]
    with ThreadPoolExecutor(12) as pool:
        forged = [{"X-Forwarded-For": f"198.51.100.{number}"} for number in range(12)]
        statuses = pool.map(lambda headers: guess(stranger, "Ada", headers=headers)[0], forged)
    assert Counter(statuses) == {401: 8, 429: 4}

    _, response = stranger.send("POST", "/api/session", {"name": "Ada", "password": PASSWORD})
    assert (response.status, b"Try again in 15 minutes" in response.read()) == (429, True)
    assert 840 < int(response.headers["Retry-After"]) <= 900
    assert guess(stranger, "Another name")[0] == 401

    sql(server, "UPDATE tallies SET expires_at = expires_at - 900")
    assert guess(stranger, "Ada", PASSWORD)[0] == 200


def test_one_address_cannot_go_through_many_names(server, stranger):
    guess(stranger, "First")
    sql(server, "UPDATE tallies SET amount = 29 WHERE subject = 'guess:127.0.0.1'")
    assert [guess(stranger, name)[0] for name in ("Thirtieth", "One too many")] == [401, 429]


def test_a_right_password_uses_up_no_guess(server, stranger):
    for _ in range(9):
        guess(stranger, "Ada")
    assert [guess(stranger, "Ada", PASSWORD)[0] for _ in range(2)] == [200, 200]


def test_a_session_lasts_while_it_is_used_and_lapses_after_thirty_idle_days(server, member):
    def idle(days):
        sql(
            server,
            "UPDATE sessions SET expires_at = expires_at - ? WHERE member_id = ?",
            days * DAY,
            member_id,
        )

    member_id = member.account["id"]
    for _ in range(2):
        idle(29)
        assert member.is_signed_in
    [(expires_at,)] = sql(server, "SELECT expires_at FROM sessions WHERE member_id = ?", member_id)
    assert expires_at == pytest.approx(time.time() + 30 * DAY, abs=600)
    idle(30)
    assert not member.is_signed_in


def test_signing_out_ends_that_session_and_no_other(server, member):
    other = sign_in(server, member.account["name"])
    assert cookie_from(member, "DELETE", "/api/session").value == ""
    assert (member.is_signed_in, other.is_signed_in) == (False, True)


def test_other_browsers_can_be_signed_out(server, member, admin):
    other = sign_in(server, member.account["name"])
    member.call("DELETE", "/api/account/other-sessions")
    assert (member.is_signed_in, other.is_signed_in, admin.is_signed_in) == (True, False, True)


def test_a_new_password_needs_the_old_one_and_ends_other_ways_in(server, member, admin, stranger):
    name = member.account["name"]
    other, link = sign_in(server, name), admin.reset_link_for(member)
    change = {"current": PASSWORD, "password": "a newer password"}
    assert member.request("PUT", "/api/account/password", change | {"current": "a wrong guess"})[0] == 403
    member.call("PUT", "/api/account/password", change)
    assert (member.is_signed_in, other.is_signed_in, stranger.request("GET", link)[0]) == (True, False, 404)
    assert [guess(stranger, name, password)[0] for password in change.values()] == [401, 200]


def test_a_browser_is_sent_to_the_sign_in_and_back(stranger, admin):
    _, there = stranger.send("GET", "/c/abc?x=1", None, HTML)
    _, back = admin.send("GET", there.headers["Location"], None, HTML)
    assert (there.status, back.headers["Location"]) == (303, "/c/abc?x=1")


@pytest.mark.parametrize("place", ["//other.example", "/%5Cother.example", "https://other.example", "/%09/other"])
def test_the_sign_in_leads_to_no_other_site(admin, place):
    assert admin.send("GET", f"/sign-in?next={place}")[1].headers["Location"] == "/"


def test_another_site_can_neither_sign_in_nor_use_the_cookie(stranger, admin):
    foreign = {"Origin": "https://other.example"}
    assert guess(stranger, "Ada", PASSWORD, foreign)[0] == 403
    assert admin.request("POST", "/api/invitations", {}, foreign)[0] == 403
