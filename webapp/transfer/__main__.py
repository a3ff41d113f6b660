"""The child process in which the server runs an import or a whole export. See `jobs`."""

import os
import signal
import sys
from dataclasses import asdict

import msgspec

from webapp import settings
from webapp.errors import Refusal
from webapp.protocol.events import Json
from webapp.store.migrate import open_database
from webapp.transfer import export
from webapp.transfer.delivery import Delivery
from webapp.transfer.importer import Importer
from webapp.transfer.intake import Intake
from webapp.transfer.report import Report


def main(job: str, data_dir: str, owner_id: str, name: str = "") -> None:
    os.nice(10)  # Replies come first.
    for ending in (signal.SIGINT, signal.SIGPIPE):  # It goes quietly when the server does.
        signal.signal(ending, signal.SIG_DFL)
    loaded = settings.load(data_dir=data_dir)
    if job == "export":
        sys.stdout.buffer.writelines(export.everything(open_database(loaded), owner_id))
    else:
        _import(loaded, owner_id, name)


def _import(loaded: settings.Settings, owner_id: str, name: str) -> None:
    """The file is standard input. Each line of the output is a report, and the last says `done`."""
    report = Report()
    try:
        with Delivery(loaded.scratch_dir) as delivery:
            delivery.add_file(name, sys.stdin.buffer)
            importer = Importer(Intake(open_database(loaded), owner_id), delivery, _say_progress)
            report = importer.report
            _say(asdict(importer.run()) | {"done": True})
    except Refusal as error:
        _say(asdict(report) | {"done": True, "error": {"type": error.type, "message": str(error)}})


def _say_progress(report: Report) -> None:
    _say({name: value for name, value in asdict(report).items() if name != "problems"})


def _say(line: Json) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(line) + b"\n")
    sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
