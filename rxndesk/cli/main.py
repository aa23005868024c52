"""The `rxndesk` command. Each command imports what it needs, so that the window starts fast."""

import io
import sys
from typing import Any

import click

from rxndesk.cli.backups import backup, restore
from rxndesk.cli.doctor import doctor
from rxndesk.cli.finetune import finetune
from rxndesk.cli.importing import import_table
from rxndesk.cli.log import log
from rxndesk.cli.models import models
from rxndesk.cli.predict import predict
from rxndesk.cli.reagents import reagents
from rxndesk.cli.screen import screen
from rxndesk.cli.shingles import shingles
from rxndesk.cli.suggest import suggest
from rxndesk.faults import reason_for


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            raise click.ClickException(reason_for(error)) from error


@click.group(
    cls=_Commands,
    commands=[
        *(predict, shingles, import_table, finetune, models, screen, suggest, log, reagents),
        *(backup, restore, doctor),
    ],
    invoke_without_command=True,
)
@click.version_option(package_name="rxndesk")
@click.pass_context
def main(context: click.Context) -> None:
    """Predict products and yields. Without a command, open the window."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe has no “≡”.
    if context.invoked_subcommand is None:
        from rxndesk.ui.app import run

        context.exit(run())
