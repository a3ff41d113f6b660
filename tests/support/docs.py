"""The examples in the manual, so that tests can run them."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.MULTILINE | re.DOTALL)
