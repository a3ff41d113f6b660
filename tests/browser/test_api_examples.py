"""Runs the examples in docs/api.md as they are written."""

import subprocess

from tests.support.docs import examples


def test_the_curl_examples(rillet, claude_mock, tmp_path):
    claude_mock.queue("A rillet is a small stream.")
    script = "\n".join(examples("api.md", "sh")).replace("http://127.0.0.1:7455", rillet.url)
    shown = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    assert shown.count("event: reply_end") == 2
    assert shown.count("event: reply_start") == 1
    assert '"text":"A rillet is a small stream."' in shown
    assert '"conversations":[{' in shown
    assert '"type":"error"' not in shown


def test_the_fetch_example(chat, claude_mock):
    claude_mock.queue("A rillet 🌧 is a small stream.")
    [example] = examples("api.md", "js")
    text = chat.page.evaluate(f"async () => {{ {example}; return text; }}")
    assert text == "A rillet 🌧 is a small stream."
