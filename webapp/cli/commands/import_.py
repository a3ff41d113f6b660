"""`rillet import`"""

import sys
from pathlib import Path

import click

from webapp import settings
from webapp.accounts import members
from webapp.cli.database import open_existing, open_or_start
from webapp.cli.options import data_dir_option
from webapp.transfer.delivery import Delivery
from webapp.transfer.importer import Importer
from webapp.transfer.installation import Installation
from webapp.transfer.intake import Intake
from webapp.transfer.report import Report

STEPS = 1000
ADDED = {"members": "Accounts", "app_keys": "App keys", "budgets": "Budgets", "ledger": "Lines of usage"}


@click.command("import")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--user", metavar="NAME", help="Import for this member, and touch nothing else.")
@data_dir_option
def command(paths: tuple[Path, ...], user: str | None, data_dir: str | None) -> None:
    """Import a claude.ai, ChatGPT or Rillet export.

    FILE is a zip, a folder or JSON. Running it again adds only what is new.
    """
    loaded = settings.load(data_dir=data_dir)
    database = open_or_start(loaded) if user is None else open_existing(loaded)
    intake = Intake(database, members.LOCAL_OWNER if user is None else members.look_up(database, user).id)
    installation = Installation(database)
    with Delivery(loaded.scratch_dir) as delivery:
        for path in paths:
            delivery.add_path(path)
        with click.progressbar(length=STEPS, label="Importing", file=sys.stderr) as bar:

            def show(report: Report) -> None:
                bar.update(int(STEPS * report.progress) - bar.pos)

            show(report := Importer(intake, delivery, show, installation if user is None else None).run())
    for problem in report.problems:
        click.echo(problem, err=True)
    click.echo(
        f"Conversations: {report.imported:,} imported, {report.updated:,} updated, {report.skipped:,} skipped, "
        f"{report.failed:,} failed. Projects: {report.projects:,} imported."
    )
    if added := +installation.added:
        click.echo(" ".join(f"{ADDED[table]}: {count:,} imported." for table, count in added.items()))
    if report.problems and not (report.imported or report.updated or report.skipped or report.projects or added):
        sys.exit(1)
