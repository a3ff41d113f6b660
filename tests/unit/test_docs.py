import re

from tests.support.docs import DOCS

ROOT = DOCS.parent
PAGES = [ROOT / "README.md", *DOCS.glob("*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_each_promise_names_tests_that_exist():
    named = set(re.findall(r"`(test_\w+)`", (DOCS / "reliability.md").read_text()))
    source = "".join(file.read_text() for file in ROOT.glob("tests/**/test_*.py"))
    assert named
    assert named <= set(re.findall(r"^def (test_\w+)", source, re.MULTILINE))


def test_each_link_leads_somewhere():
    broken = []
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
