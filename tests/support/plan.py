"""How a whole run is laid out: which tests run on both databases, which share a worker, and which start first.

Each entry is the start of a test's id, below tests/.
"""

ON_BOTH_DATABASES = (
    "http/accounts/",
    "http/faults/",
    "http/gateway/",
    "http/library/",
    "http/replies/test_asking.py",
    "http/server/test_bad_requests.py",
    "http/server/test_migrations.py",
    "http/test_attachments.py",
    "http/test_summary.py",
    "http/tools/test_approvals.py",
)
# These are about headers, terminals, signals or the upstream, and send no SQL that the rest do not.
SAME_ON_ANY_DATABASE = (
    "http/accounts/test_every_route.py::test_a_stranger_is_refused",
    "http/accounts/test_every_route.py::test_an_app_key_opens_none",
    "http/accounts/test_every_route.py::test_the_table_holds",
    "http/accounts/test_members.py::test_members_get_mcp_tools",
    "http/accounts/test_members.py::test_only_an_administrator_is_offered",
    "http/accounts/test_proxies.py",
    "http/accounts/test_users_command.py",
    "http/faults/test_clients.py::test_an_answer_may_take_longer",
    "http/faults/test_process_faults.py::test_an_idle_server",
    "http/faults/test_process_faults.py::test_closing_the_terminal",
    "http/faults/test_process_faults.py::test_ctrl_c",
    "http/faults/test_proxy.py",
    "http/faults/test_upstream_faults.py::test_a_key_that_the_upstream_quotes",
    "http/faults/test_upstream_faults.py::test_a_line_without_end",
    "http/faults/test_upstream_faults.py::test_a_stall_after_content",
    "http/faults/test_upstream_faults.py::test_an_upstream_that_is_not_there",
    "http/gateway/test_keys.py::test_the_demo_takes_any_key",
    "http/gateway/test_members.py::test_with_accounts_even_the_demo",
    "http/gateway/test_passing_through.py",
    "http/gateway/test_tool_inputs.py",
    "http/library/test_import.py::test_an_import_goes_on",
    "http/library/test_import.py::test_the_command_takes_folders",
    "http/test_attachments.py::test_an_upstream_that_drops_documents",
    "http/tools/test_approvals.py::test_a_shutdown_does_not_wait",
    "http/tools/test_approvals.py::test_the_demo_runs_its_tool",
)
# Their conftest.py starts servers, which a second worker would have to start again.
SHARING_SERVERS = ("http/accounts/", "http/gateway/", "browser/markdown/")
# The long ones first, so that no worker is left with one at the end. Small files that never wait come last.
ORDER = (
    "browser/test_installing.py",
    *SHARING_SERVERS,
    "http/faults/",
    "browser/reply/",
    "http/tools/",
    "http/server/",
    "browser/",
    "http/",
)


def runs_on_both(test):
    return bool(_first(test, ON_BOTH_DATABASES)) and not _first(test, SAME_ON_ANY_DATABASE)


def group_of(test):
    """One worker runs all the tests of a group."""
    if on_postgres(test):
        return "postgres-" + (_first(test, ("http/accounts/", "http/faults/")) or "http/")
    return _first(test, SHARING_SERVERS) or test.nodeid.removeprefix("tests/").partition("::")[0]


def place_of(test):
    """PostgreSQL's tests come first, since a worker restarts its servers when the database changes."""
    start = _first(test, ORDER)
    return not on_postgres(test), ORDER.index(start) if start else len(ORDER)


def on_postgres(test):
    return hasattr(test, "callspec") and test.callspec.params.get("_database") == "postgres"


def _first(test, starts):
    return next((start for start in starts if test.nodeid.startswith(f"tests/{start}")), None)
