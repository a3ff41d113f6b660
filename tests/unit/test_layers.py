"""Imports point down the list in docs/architecture.md, never up."""

import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "webapp"
LAYERS = ["testing", "cli", "app", "web", "gateway", "transfer", "chat", "replies", "tools", "media"]
LAYERS += ["accounts", "usage", "store", "upstream", "mock", "protocol"]


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def depth(name):
    """The single modules beside the folders come last."""
    return LAYERS.index(name) if name in LAYERS else len(LAYERS)


def each_import():
    for file in PACKAGE.rglob("*.py"):
        layer = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        yield from ((file.name, layer, name.split(".")) for name in imports(file))


def test_no_import_points_up():
    assert [each for each in each_import() if each[2][0] == "webapp" and depth(each[2][1]) < depth(each[1])] == []


def test_the_protocol_does_no_io():
    used = {name[0] for _, layer, name in each_import() if layer == "protocol"}
    assert used.isdisjoint({"flask", "requests", "gevent", "socket", "sqlalchemy"})
