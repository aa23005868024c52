"""`rxndesk log`"""

from pathlib import Path

import click

from rxndesk.cli.arguments import FILE


@click.group()
def log() -> None:
    """The log of predictions."""


@log.command()
@click.argument("output", metavar="OUT.csv", type=FILE)
def export(output: Path) -> None:
    """Write the whole log as a table."""
    from rxndesk.jobs.export import export_log
    from rxndesk.store.log import Log

    click.echo(f"Wrote {export_log(Log(), output):,} entries to {output}.", err=True)
