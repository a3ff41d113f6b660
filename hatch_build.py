"""Bundles the page's libraries into static/vendor, and packs the page into the wheel.

Hatchling runs this for every install. `python hatch_build.py` bundles again by hand.
"""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from whitenoise.compress import Compressor

ROOT = Path(__file__).parent
VENDOR = ROOT / "static/vendor"
ENTRIES = sorted((ROOT / "bundles").glob("*.js"))
RARE_CHUNK = re.compile(r".+-[A-Z0-9]{8}\.js")  # Megabytes that load on demand, which brotli takes long over.
LICENCE_FILES = ("licen", "copying", "notice")


def deno(*args: str | Path) -> str:
    # By PATH, since the deno package cannot find its own binary under pip's build isolation.
    return subprocess.check_output(["deno", *args], cwd=ROOT, text=True)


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
        compressor = Compressor(use_brotli=not RARE_CHUNK.fullmatch(file.name), quiet=True)
        if compressor.should_compress(file.name):
            compressor.compress(str(file))


def build_vendor() -> None:
    shutil.rmtree(VENDOR, ignore_errors=True)
    options = ["--quiet", "--frozen", "--platform=browser", "--minify", "--code-splitting", "--format=esm"]
    deno("bundle", *options, "--outdir", VENDOR, *ENTRIES)
    packages = bundled_packages()
    copy_katex_styles(next(folder for name, folder in packages.items() if name.startswith("katex@")))
    notices = [f"== {name} ==\n{licence_of(folder)}" for name, folder in sorted(packages.items())]
    (VENDOR / "LICENSES.txt").write_text("\n\n".join(notices), "utf-8")


class PageHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_vendor()
        self.staging = tempfile.TemporaryDirectory()
        if version == "editable":  # Served from the checkout, where a compressed copy would go stale.
            return
        static = shutil.copytree(ROOT / "static", Path(self.staging.name, "static"))
        compress(static)
        build_data["force_include"] |= {
            str(static): "webapp/static",
            str(ROOT / "templates"): "webapp/templates",
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging.cleanup()


if __name__ == "__main__":
    build_vendor()
