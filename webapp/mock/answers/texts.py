from importlib.resources import files


def read_text(name: str) -> str:
    """One of the Markdown files beside this module."""
    return files(__package__).joinpath(f"{name}.md").read_text(encoding="utf-8").strip()
