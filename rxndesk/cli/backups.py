"""`rxndesk backup` and `rxndesk restore`"""

from pathlib import Path

import click

from rxndesk.cli.arguments import FILE


@click.command()
@click.argument("output", metavar="OUT.zip", type=FILE)
def backup(output: Path) -> None:
    """Write the log, and your models, reagents and mappings, as one file."""
    from rxndesk.jobs.backups import back_up

    back_up(output)
    click.echo(f"Backed up to {output}.", err=True)


@click.command()
@click.argument("file", type=FILE)
def restore(file: Path) -> None:
    """Go back to a backup. What is there now is kept in the data folder's `backups`."""
    from rxndesk.jobs import backups

    click.echo(f"Restored. What was there before is in {backups.restore(file)}.", err=True)
