"""Options that several commands share."""

import click

data_dir_option = click.option("--data-dir", metavar="D", help="The folder that holds the database.")
