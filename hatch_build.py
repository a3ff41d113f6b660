"""Bundles the page's libraries into static/vendor, then packs static/ into build/static for serving.

Hatchling runs this for every install. `python hatch_build.py` does it again by hand.
"""

import json
import runpy
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from whitenoise.compress import Compressor

ROOT = Path(__file__).parent
VENDOR = ROOT / "static/vendor"
PACKED = ROOT / "build/static"
ENTRIES = sorted((ROOT / "bundles").glob("*.js"))
BUNDLE = ("bundle", "--quiet", "--platform=browser", "--minify", "--format=esm")
# A page's bundle keeps these paths as they are, so they must be written from two folders below static/.
ON_DEMAND = ("--external=../../vendor/katex.js", "--external=../../vendor/languages.js")
LICENCE_FILES = ("licen", "copying", "notice")
versioning = runpy.run_path(str(ROOT / "webapp/static_version.py"))


def deno(*args: str | Path) -> str:
    # By PATH, since the deno package cannot find its own binary under pip's build isolation.
    return subprocess.check_output(["deno", *args], cwd=ROOT, encoding="utf-8")


def bundled_packages() -> dict[str, Path]:
    """The folder of each npm package that the entries reach, by `name@version`."""
    folders: dict[str, Path] = {}
    for entry in ENTRIES:
        graph = json.loads(deno("info", "--frozen", "--json", entry))
        pending = [module["npmPackage"] for module in graph["modules"] if module.get("kind") == "npm"]
        while pending:
            if (name := pending.pop()) not in folders:
                folders[name] = Path(graph["npmPackages"][name]["localPath"])
                pending += graph["npmPackages"][name]["dependencies"]
    return folders


def licence_of(package: Path) -> str:
    files = [file for file in sorted(package.iterdir()) if file.name.lower().startswith(LICENCE_FILES)]
    declared = json.loads((package / "package.json").read_bytes()).get("license", "see below")
    return "\n\n".join([f"Licence: {declared}", *(file.read_text("utf-8") for file in files if file.is_file())])


def copy_katex_styles(package: Path) -> None:
    """KaTeX's style sheet and its fonts, in the one format that every browser reads."""
    older_formats = shutil.ignore_patterns("*.ttf", "*.woff")
    shutil.copytree(package / "dist/fonts", VENDOR / "katex/fonts", ignore=older_formats)
    shutil.copyfile(package / "dist/katex.min.css", VENDOR / "katex/katex.css")


def compress(folder: Path) -> None:
    for file in list(folder.rglob("*.*")):
        # The chunks are megabytes that load on demand, which brotli takes long over.
        compressor = Compressor(use_brotli=not versioning["CHUNK"].fullmatch(file.name), quiet=True)
        if compressor.should_compress(file.name):
            compressor.compress(str(file))


def build_vendor() -> None:
    shutil.rmtree(VENDOR, ignore_errors=True)
    deno(*BUNDLE, "--frozen", "--code-splitting", "--outdir", VENDOR, *ENTRIES)
    packages = bundled_packages()
    copy_katex_styles(next(folder for name, folder in packages.items() if name.startswith("katex@")))
    notices = [f"== {name} ==\n{licence_of(folder)}" for name, folder in sorted(packages.items())]
    (VENDOR / "LICENSES.txt").write_text("\n\n".join(notices), "utf-8")


def pack() -> None:
    """A copy of static/ in which each `main.js` and style sheet holds all that it imports, and all is compressed."""
    shutil.rmtree(PACKED, ignore_errors=True)
    shutil.copytree(ROOT / "static", PACKED)
    version = versioning["version_of"](PACKED)
    for page in PACKED.glob("js/*/main.js"):
        page.write_text(deno(*BUNDLE, "--no-config", *ON_DEMAND, page), "utf-8")
    deno(*BUNDLE, "--no-config", "--outdir", PACKED / "css", *ROOT.glob("static/css/*.css"))
    compress(PACKED)
    (PACKED / versioning["RECORD"]).write_text(version)


class PageHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_vendor()
        pack()
        if version != "editable":
            build_data["force_include"] |= {str(PACKED): "webapp/static", str(ROOT / "templates"): "webapp/templates"}


if __name__ == "__main__":
    build_vendor()
    pack()
