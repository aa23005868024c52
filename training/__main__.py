"""`python -m training`: make, score and time the shipped models."""

from importlib import import_module
from typing import Any

import click

from rxndesk.errors import RxnDeskError

_PACKAGES = {
    "products": "products",
    "edits": "edits",
    "transformer": "transformer",
    "readish": "readish",
    "yields": "yields",
    "classes": "classes",
    "benchmark": "benchmarks",
}


class _Commands(click.Group):
    """Each group is imported only when it is used, so a GPU machine need not have the whole app."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_PACKAGES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _PACKAGES:
            return None
        module = import_module(f"training.{_PACKAGES[cmd_name]}.commands")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RxnDeskError as error:
            raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    _Commands(help=__doc__)()
