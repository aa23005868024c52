"""`rxndesk models`"""

from pathlib import Path

import click

from rxndesk.cli.arguments import FILE, choice_of
from rxndesk.errors import InputError
from rxndesk.models import wording
from rxndesk.models.files import ModelCard
from rxndesk.models.library import Library
from rxndesk.models.tuning import Target, Tuning


@click.group()
def models() -> None:
    """The shipped models and your own."""


@models.command("list")
def list_models() -> None:
    """Print each model's name, what it predicts, and whether it is active."""
    for entry in Library().entries():
        click.echo(f"{entry.name}\t{entry.target or ''}\t{entry.problem or entry.state}")


@models.command()
@click.argument("name")
def show(name: str) -> None:
    """Print a model's card."""
    card = _card(name)
    lines = [f"{title}: {text}" for title, text in wording.facts(card).items()]
    click.echo("\n".join(lines + (verdict_lines(card.tuning) if card.tuning else [])))


@models.command()
@click.argument("name")
def activate(name: str) -> None:
    """Use this model from now on."""
    Library().activate(name)


@models.command("roll-back")
@click.argument("target", type=choice_of(Target), default="yield")
def roll_back(target: str) -> None:
    """Go back to the model that was active before."""
    name = Library().roll_back(Target(target))
    click.echo(f"“{name}” is active." if name else f"No {target} model is active.", err=True)


@models.command()
@click.argument("name")
@click.argument("file", type=FILE)
def export(name: str, file: Path) -> None:
    """Write a model as one file, to share."""
    Library().export(name, file)
    click.echo(wording.what_it_reveals(_card(name)), err=True)


@models.command("import")
@click.argument("file", type=FILE)
@click.option("--name", help="The default is the file's name.")
def import_model(file: Path, name: str | None) -> None:
    """Add a model from a file. It is not activated."""
    click.echo(Library().add(file, name))


@models.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete one of your own models."""
    Library().remove(name)


def verdict_lines(tuning: Tuning) -> list[str]:
    table = ("".join(f"{cell:20}" for cell in row).rstrip() for row in wording.score_table(tuning))
    verdict = tuning.verdict
    return [f"{wording.headline(verdict)}.", wording.tested_on(verdict), *table, *verdict.notes]


def _card(name: str) -> ModelCard:
    entry = Library().entry(name)
    if entry.card is None:
        raise InputError(entry.problem)
    return entry.card
