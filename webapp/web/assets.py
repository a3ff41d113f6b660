"""Static files, under a URL that changes whenever any of them does, so that browsers can keep them for good."""

import functools
import posixpath
import re
from pathlib import Path

import flask
from markupsafe import Markup
from whitenoise import WhiteNoise

from webapp.static_version import RECORD, version_of

_package = Path(__file__).parents[1]
ROOT = _package if (_package / "static").is_dir() else _package.parent  # In a wheel, or in a checkout.
STATIC_IMPORT = re.compile(r"""(?:\bfrom|^import|;import)\s*"(\.[^"]+\.js)\"""", re.MULTILINE)
COMMENT = re.compile(r"/\*\*.*?\*/", re.DOTALL)


def install(app: flask.Flask) -> None:
    static, version = _folder_and_version()
    prefix = f"/static/{version}/"
    files = WhiteNoise(
        app.wsgi_app,
        mimetypes={".webmanifest": "application/manifest+json"},
        allow_all_origins=False,
        immutable_file_test=lambda _path, url: url.startswith(prefix),
    )
    files.add_files(static, prefix)
    files.add_files(static, "/static/")
    app.wsgi_app = files  # type: ignore[method-assign]

    @app.template_global()
    def asset(path: str) -> str:
        return prefix + path

    @app.template_global()
    @functools.cache
    def module_preloads(entry: str) -> Markup:
        """Without these, the browser would find the modules one level of imports at a time."""
        link = Markup('<link rel="modulepreload" href="{}">')
        return Markup("\n").join(link.format(asset(module)) for module in _import_graph(static, entry))


def _folder_and_version() -> tuple[Path, str]:
    """A wheel has only the packed files. A checkout serves its packed copy until static/ is edited."""
    if _package == ROOT:
        return ROOT / "static", (ROOT / "static" / RECORD).read_text()
    version, packed = version_of(ROOT / "static"), ROOT / "build/static"
    if (packed / RECORD).is_file() and (packed / RECORD).read_text() == version:
        return packed, version
    return ROOT / "static", f"{version}-as-written"  # Other URLs, so that no browser mixes the two.


def _import_graph(static: Path, entry: str) -> list[str]:
    modules = [entry]
    for module in modules:
        for target in STATIC_IMPORT.findall(COMMENT.sub("", (static / module).read_text("utf-8"))):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(module), target))
            if path not in modules and (static / path).is_file():
                modules.append(path)
    return modules
