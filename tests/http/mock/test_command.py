"""`rillet mock` on the command line, and its manual."""

import re
import signal
import subprocess

import pytest

from tests.support.docs import DOCS, examples
from tests.support.mock_requests import post, user
from webapp.mock.answers.repertoire import BY_NAME
from webapp.mock.scenario import Scenario
from webapp.testing import MockProcess
from webapp.testing.processes import RILLET, clean_environment


def failure(*arguments):
    done = subprocess.run([*RILLET, "mock", *arguments], env=clean_environment(), capture_output=True, text=True)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


def test_answers_from_the_manual_s_file_and_leaves_quietly(tmp_path):
    (tmp_path / "shop.toml").write_text(examples("mock.md", "toml")[0])
    with MockProcess(tmp_path / "shop.toml", "--model", "claude-sonnet-5-6", "--key", "any") as mock:
        for _ in range(2):
            failed, calling, *rest = (post(mock, user("A refund, please")) for _ in range(4))
            assert failed.status_code == 529
            assert calling.json()["content"][1]["input"] == {"number": 1041}
            assert ["on its way" in response.text for response in rest] == [True, True]
            mock.reset()
        assert post(mock, model="another").status_code == 404
        mock.queue("Queued comes first")
        assert "comes first" in post(mock).text
        mock.process.send_signal(signal.SIGINT)
        assert mock.process.wait() == 0
    assert mock.output() == f"The Claude mock is at {mock.url}\n"


def test_a_broken_file_gets_one_line(tmp_path):
    (tmp_path / "broken.toml").write_text("[[scenario]]\ntext = Hello")
    assert re.search(r"broken.toml: .*line 2", failure(tmp_path / "broken.toml"))


def test_a_busy_port_gets_one_line(claude_mock):
    assert "another --port" in failure("--port", claude_mock.url.rpartition(":")[2])


def test_a_process_that_cannot_start_says_why():
    with pytest.raises(RuntimeError, match="No such option"), MockProcess("--nonsense"):
        pass


def test_the_manual_names_every_field_and_built_in_answer(claude_mock):
    manual, help_text = (DOCS / "mock.md").read_text(), post(claude_mock, user("/help")).text
    assert [name for name in (*Scenario.__struct_fields__, *BY_NAME) if f"`{name}`" not in manual] == []
    assert [name for name in BY_NAME if f"`{name}`" not in help_text] == ["/help"]
