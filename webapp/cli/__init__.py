"""The `rillet` command: it serves, unless a subcommand is named."""

import importlib
import keyword
import pkgutil
from typing import Any

import click

from webapp import settings
from webapp.cli.memory import use_system_allocator
from webapp.cli.options import data_dir_option
from webapp.errors import Refusal, SetupError

SUBCOMMANDS = "webapp.cli.commands"


class Rillet(click.Group):
    """Imports a subcommand only when it is used: nothing that opens sockets may load before gevent patches."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(importlib.import_module(SUBCOMMANDS).__path__)
        return sorted(module.name.removesuffix("_") for module in modules)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{SUBCOMMANDS}.{name}{'_' * keyword.iskeyword(name)}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (SetupError, Refusal) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Rillet, invoke_without_command=True)
@click.option("--port", metavar="N", help="The port to listen on; 0 picks a free one.")
@click.option("--host", metavar="H", help="The address to listen on.")
@data_dir_option
@click.option("--workers", metavar="N", help="How many processes serve.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--demo", is_flag=True, default=None, help="Use scripted replies, even if a key is set.")
@click.version_option(package_name="rillet")
@click.pass_context
def main(ctx: click.Context, /, no_browser: bool, **options: object) -> None:
    """Rillet, a browser chat for Claude."""
    if ctx.invoked_subcommand is None:
        use_system_allocator()
        from webapp.cli.serve import serve

        serve(settings.load(**options), open_browser=not no_browser)
    elif no_browser or any(value is not None for value in options.values()):
        raise SetupError(f"Options before a command are for serving. Put them after `{ctx.invoked_subcommand}`.")
