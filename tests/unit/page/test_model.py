import subprocess
from pathlib import Path

from deno import find_deno_bin


def test_the_pages_logic_under_deno():
    subprocess.run([find_deno_bin(), "test", "--no-check", "--frozen", Path(__file__).parent], check=True)
