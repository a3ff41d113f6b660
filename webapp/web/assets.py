"""Static files, under a URL that changes whenever any of them does, so that browsers can keep them for good."""

import functools
import hashlib
import posixpath
import re
from pathlib import Path

import flask
from markupsafe import Markup
from whitenoise import WhiteNoise

_package = Path(__file__).parents[1]
ROOT = _package if (_package / "static").is_dir() else _package.parent  # In a wheel, or in a checkout.
STATIC = ROOT / "static"
STATIC_IMPORT = re.compile(r"""(?:\bfrom|^import|;import)\s*"(\.[^"]+\.js)\"""", re.MULTILINE)
COMMENT = re.compile(r"/\*\*.*?\*/", re.DOTALL)


def install(app: flask.Flask) -> None:
    prefix = f"/static/{_version()}/"
    files = WhiteNoise(
        app.wsgi_app,
        mimetypes={".webmanifest": "application/manifest+json"},
        allow_all_origins=False,
        immutable_file_test=lambda _path, url: url.startswith(prefix),
    )
    files.add_files(STATIC, prefix)
    files.add_files(STATIC, "/static/")
    app.wsgi_app = files  # type: ignore[method-assign]

    @app.template_global()
    def asset(path: str) -> str:
        return prefix + path

    @app.template_global()
    @functools.cache
    def module_preloads(entry: str) -> Markup:
        """Without these, the browser would find the modules one level of imports at a time."""
        link = Markup('<link rel="modulepreload" href="{}">')
        return Markup("\n").join(link.format(asset(module)) for module in _import_graph(entry))


def _version() -> str:
    digest = hashlib.sha256()
    for file in sorted(STATIC.rglob("*.*")):
        # The bundler names its chunks by their content, so the few entries that import them speak for them.
        if file.is_file() and file.suffix not in (".br", ".gz") and not re.search(r"-[A-Z0-9]{8}$", file.stem):
            digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:12]


def _import_graph(entry: str) -> list[str]:
    modules = [entry]
    for module in modules:
        for target in STATIC_IMPORT.findall(COMMENT.sub("", (STATIC / module).read_text("utf-8"))):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(module), target))
            if path not in modules and (STATIC / path).is_file():
                modules.append(path)
    return modules
