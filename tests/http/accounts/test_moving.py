"""`rillet export` and `rillet import` with accounts."""

import json
from types import SimpleNamespace

import pytest

from tests.support.accounts import PASSWORD, add_user, join, sign_in, sql, team, users
from tests.support.api import Api
from tests.support.exports import run_rillet
from tests.support.gateway import App

UPSTREAM_KEY = "sk-of-the-team"


def run(data_dir, *arguments):
    return run_rillet(*arguments, "--data-dir", data_dir, encoding="utf-8")


def import_from_the_page(person, records):
    _, response = person.send("POST", "/api/imports", json.dumps(records))
    return json.loads(response.read().splitlines()[-1])


@pytest.fixture(scope="module")
def old(claude_mock_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    with team(folder, env={}) as ada:
        ada.call("PUT", "/api/upstream", {"key": UPSTREAM_KEY, "base_url": claude_mock_server.url})
        ada.call("PUT", "/api/team/rules", {"members_use_mcp": True})
        ada.ask("Of Ada").finish()
        bo, gone = join(ada.server, ada.invite(), "Bo"), ada.new_member()
        file = bo.call("POST", "/api/files?name=notes.txt", b"Notes")
        bo.ask("Of Bo", files=[file["id"]]).finish()
        app = App(bo, rate=60)
        ada.call("PUT", f"/api/budgets/{bo.account['id']}", {"budget": 5})
        ada.change(gone.account["id"], disabled=True)
        run(folder, "export", path := folder / "all.json").check_returncode()
        yield SimpleNamespace(ada=ada, bo=bo, file=file, app=app, path=path, records=json.loads(path.read_text()))


def test_a_whole_installation_moves_but_for_the_upstream_key_and_the_sessions(old, start_rillet):
    assert UPSTREAM_KEY not in old.path.read_text()
    new = start_rillet()
    assert "Accounts: 3 imported. App keys: 1 imported." in run(new.data_dir, "import", old.path).stdout

    ada, bo = sign_in(new, "Ada"), sign_in(new, "Bo")
    assert (ada.titles, bo.titles) == (["Of Ada"], ["Of Bo"])
    assert bo.send("GET", f"/api/files/{old.file['id']}")[1].read() == b"Notes"
    for path in ("/api/team", "/api/usage"):
        assert ada.call("GET", path) == old.ada.call("GET", path)
    assert Api(new, headers=old.bo.headers).request("GET", "/api/account")[0] == 401
    assert run(new.data_dir, "export").stdout == old.path.read_text()
    assert old.app.through(new).request("GET", "/v1/models")[0] == 200

    bo.call("PUT", "/api/account/password", {"current": PASSWORD, "password": "a newer password"})
    bo.call("DELETE", f"/api/keys/{bo.call('GET', '/api/keys')['keys'][0]['id']}")
    assert run(new.data_dir, "import", old.path).stdout.endswith("2 skipped, 0 failed. Projects: 0 imported.\n")
    assert sign_in(new, "Bo", "a newer password").call("GET", "/api/keys")["keys"] == []


@pytest.mark.parametrize("name", ["Someone else", "Bo"])
def test_accounts_that_clash_stop_the_import_before_it_adds_anything(old, tmp_path, name):
    add_user(tmp_path, name)
    refused = run(tmp_path, "import", old.path)
    assert (refused.returncode, f"clashes with “{name}”" in refused.stderr) == (1, True)
    assert users(tmp_path, "list").stdout == f"{name}\tadministrator\tactive\n"
    assert sql(SimpleNamespace(data_dir=tmp_path), "SELECT id FROM conversations") == []


def test_one_member_moves_alone(old, server, member, tmp_path):
    run(old.ada.server.data_dir, "export", tmp_path / "bo.json", "--user", "bo")
    assert "scrypt" not in (tmp_path / "bo.json").read_text()
    run(server.data_dir, "import", tmp_path / "bo.json", "--user", member.account["name"])
    assert member.titles == ["Of Bo"]
    assert run(server.data_dir, "import", old.path, "--user", member.account["name"]).returncode == 1


def test_an_import_from_the_page_touches_no_account_key_or_other_member(old, server, admin, member):
    def shared():
        return [sql(server, f"SELECT * FROM {table}") for table in ("members", "app_keys", "budgets", "ledger")]

    before, titles = shared(), admin.titles
    of_ada = [record for record in old.records if record.get("owner") == "local"]
    for person, records in [(admin, old.records), (member, old.records), (member, of_ada)]:
        assert "whole installation" in import_from_the_page(person, records)["error"]["message"]
    rows = [record for record in old.records if record["type"] == "rows"]
    assert "were left out" in import_from_the_page(member, rows)["problems"][0]
    assert (shared(), admin.titles, member.titles) == (before, titles, [])


def test_a_damaged_list_of_accounts_gives_nobody_the_chats_of_the_rest(old, tmp_path):
    (tmp_path / "damaged.json").write_text(old.path.read_text().replace('"admin":false', '"admin":"no"'))
    done = run(tmp_path, "import", tmp_path / "damaged.json")
    assert "its owner is not among the export's accounts" in done.stderr
    for table in ("members", "conversations"):
        assert sql(SimpleNamespace(data_dir=tmp_path), f"SELECT id FROM {table}") == []
