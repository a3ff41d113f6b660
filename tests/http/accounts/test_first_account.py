import re

from tests.support.accounts import PASSWORD, add_user, is_cut_off, sign_in
from tests.support.api import Api, until

ELSEWHERE = {"Host": "rillet.example"}


def test_the_first_account_takes_over_and_closes_the_door_at_once(start_rillet, claude_mock):
    server = start_rillet()
    alone = Api(server)
    claude_mock.queue("One two", hold_after="One")
    stream = alone.ask("Before there were accounts").until(text="One")
    assert "/join/" not in server.output()

    add_user(server.data_dir, "Ada")

    assert alone.request("GET", "/api/conversations")[0] == 401
    assert is_cut_off(stream)
    ada = sign_in(server, "Ada")
    assert ada.account["admin"]
    assert ada.titles == ["Before there were accounts"]
    assert ada.request("GET", "/api/conversations", None, ELSEWHERE)[0] == 200


def test_beyond_loopback_a_printed_link_lets_its_holder_in_and_nobody_else(start_rillet):
    def start():
        started = start_rillet("--host", "0.0.0.0", data_dir=folder)
        until(lambda: "/join/" in started.output(), "the link is printed")
        return started, re.search(r"/join/\S+", started.output())[0]

    folder = None
    server, link = start()
    folder = server.data_dir
    _, link_of_another_instance = start()
    remote, choice = Api(server, headers=ELSEWHERE), {"name": "Ada", "password": PASSWORD}
    for method, path in [
        ("GET", "/sign-in"),
        ("GET", f"{link}x"),
        ("POST", f"/api{link}x"),
        ("GET", "/v1/models"),
    ]:
        status, answer = remote.request(method, path, choice if method == "POST" else None)
        assert (status, "rillet users add" in answer["error"]["message"]) == (403, True)
    assert b"Create the first account" in remote.send("GET", link)[1].read()

    remote.call("POST", f"/api{link}", choice)

    assert sign_in(server, "Ada").account["admin"]
    for spent in (link, link_of_another_instance):
        assert remote.request("POST", f"/api{spent}", choice | {"name": "Eve"})[0] == 404
