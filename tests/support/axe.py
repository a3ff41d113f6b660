"""Checks a page with axe-core, at the version that deno.json pins."""

import functools
import subprocess
from pathlib import Path

from deno import find_deno_bin

ROOT = Path(__file__).parents[2]

RUN = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id} at ${node.target}: ${node.failureSummary}`));
}"""


@functools.cache
def _source():
    script = 'import axe from "axe-core"; console.log(axe.source);'
    return subprocess.check_output([find_deno_bin(), "eval", "--frozen", script], cwd=ROOT, encoding="utf-8")


def assert_accessible(page):
    """Fails with each violation of any default rule in the page as it stands, in light or in dark."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {_source()} }}")  # The content policy would refuse a script element.
    violations = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        violations += [f"In {scheme}, {violation}" for violation in page.evaluate(RUN)]
    assert not violations, "\n\n".join(violations)
