"""`rxndesk log`"""

from pathlib import Path

import click

from rxndesk.cli.arguments import FILE


@click.group()
def log() -> None:
    """The log of predictions and imported experiments."""


@log.command()
@click.argument("output", metavar="OUT.csv", type=FILE)
def export(output: Path) -> None:
    """Write the whole log as CSV, or as TSV, XLSX or RDF if the name ends so."""
    from rxndesk.jobs.export import export_entries
    from rxndesk.store.log import Log

    count = export_entries(Log().entries(), output)
    click.echo(f"Entries written to {output}: {count:,}.", err=True)


@log.command("imports")
def list_imports() -> None:
    """Print each import's number, time, file and counts, newest first."""
    from rxndesk.store.imports import history
    from rxndesk.store.log import Log

    for one in history(Log()):
        state = "undone" if one.undone else str(one.counts)
        click.echo(f"{one.id}\t{one.created.astimezone():%Y-%m-%d %H:%M}\t{one.file_name}\t{state}")


@log.command()
@click.argument("number", type=int)
def undo(number: int) -> None:
    """Undo an import: take out what it added, and put back what it updated."""
    from rxndesk.store import imports
    from rxndesk.store.log import Log

    click.echo(f"Undid the import of {imports.undo(Log(), number).file_name}.", err=True)
