"""`rillet mock`: the scripted upstream on its own."""

import signal
from pathlib import Path

import click


@click.command("mock")
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=8787, show_default=True, help="0 takes a free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--key", "keys", multiple=True, help="Accept only this key. Repeat for more.")
@click.option("--model", "models", multiple=True, help="List and accept only this model. Repeat for more.")
@click.option("--pace", type=click.FloatRange(0, 60), help="Seconds between the events of built-in answers.")
def command(
    files: tuple[Path, ...],
    port: int,
    host: str,
    keys: tuple[str, ...],
    models: tuple[str, ...],
    pace: float | None,
) -> None:
    """Serve a scripted Claude API to test against.

    FILES hold scenarios (.toml or .json) or recorded streams (.sse).
    """
    import gevent

    from webapp.cli.sockets import url_of
    from webapp.mock import serve
    from webapp.mock.files import ScenarioFileError, load_scenarios
    from webapp.mock.stage import Settings

    settings = Settings(keys=list(keys) or None, models=list(models) or None, pace=pace)
    try:
        scenarios = [scenario for path in files for scenario in load_scenarios(path)]
        server = serve(host, port, control=True, settings=settings, scenarios=scenarios)
    except ScenarioFileError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --port or --host."
        ) from None
    gevent.signal_handler(signal.SIGINT, server.close)
    click.echo(f"The Claude mock is at {url_of(server.socket)}")
    server.serve_forever(stop_timeout=0)
