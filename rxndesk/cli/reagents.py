"""`rxndesk reagents`"""

import click

from rxndesk.chem.reagents import ReagentBook, Role
from rxndesk.cli.arguments import choice_of


@click.group()
def reagents() -> None:
    """Your own reagent names, for use in conditions."""


@reagents.command()
@click.argument("name")
@click.argument("structure", metavar="SMILES_OR_INCHI")
@click.option("--role", type=choice_of(Role), default=Role.REAGENT.value)
@click.option("--override", is_flag=True, help="Give a shipped name your own meaning.")
def add(name: str, structure: str, role: str, override: bool) -> None:
    """Define a name, or redefine one of your own."""
    reagent = ReagentBook.load().define(name, structure, Role(role), override=override)
    click.echo(f"{reagent.name} now means {reagent.smiles} ({reagent.formula}).", err=True)


@reagents.command()
@click.argument("name")
def remove(name: str) -> None:
    """Forget one of your own names."""
    ReagentBook.load().remove(name)


@reagents.command("list")
def list_own() -> None:
    """Print your own names, with role and structure."""
    for reagent in ReagentBook.load().own:
        click.echo(f"{reagent.name}\t{reagent.role}\t{reagent.smiles}")
