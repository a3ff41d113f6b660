import json
import subprocess
from pathlib import Path

from deno import find_deno_bin

from webapp.mock.models import CATALOGUE
from webapp.testing.processes import clean_environment


def test_the_typescript_sdk_streams_retries_and_types_its_errors(claude_mock):
    script = Path(__file__).with_name("typescript_sdk.ts")
    command = [
        find_deno_bin(),
        "run",
        "--frozen",
        "--allow-env",
        "--allow-net=127.0.0.1",
        script,
        claude_mock.url,
    ]
    run = subprocess.run(command, cwd=script.parent, env=clean_environment(), capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    seen = json.loads(run.stdout)
    assert seen.pop("call")["input"] == {"timezone": "Asia/Tokyo"}
    assert seen == {
        "deltas": ["雨 ", "falls"],
        "streamed": [{"type": "text", "text": "雨 falls"}],
        "retried": [{"type": "text", "text": "At last"}],
        "followUp": "end_turn",
        "models": [model.id for model in CATALOGUE],
        "counted": 2,
        "typed": [True] * 4,
        "midStream": "overloaded_error",
    }
