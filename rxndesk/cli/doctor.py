"""`rxndesk doctor`"""

import os
import platform
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version

import click

from rxndesk.errors import RxnDeskError
from rxndesk.paths import data_folder, resource

_LIBRARIES = ("rxndesk", "torch", "rdkit", "PySide6", "numpy", "sqlalchemy")


@click.command()
@click.pass_context
def doctor(context: click.Context) -> None:
    """Report versions, device, folders and models. It fails if any has a problem."""
    problems = 0
    for title, check in _checks():
        try:
            click.echo(f"{title:14}{check()}")
        except RxnDeskError as error:
            problems += 1
            click.echo(f"{title:14}PROBLEM: {error}")
    context.exit(min(problems, 1))


def _checks() -> Iterator[tuple[str, Callable[[], str]]]:
    from rxndesk.models.files import known_models

    yield "System", lambda: f"{platform.platform()}, Python {platform.python_version()}"
    yield from ((name, partial(version, name)) for name in _LIBRARIES)
    yield "Device", _device
    yield "Resources", lambda: str(resource())
    yield "Sketcher", _sketcher
    yield "Data folder", _folder
    yield "Log", _log
    try:
        yield from (("Model", partial(_model, name)) for name in known_models())
    except RxnDeskError:
        return  # The data folder's line has said why.


def _device() -> str:
    from rxndesk.models.device import choose_device, describe_device
    from rxndesk.models.tensors import CPU

    return describe_device(choose_device("auto") or CPU)


def _sketcher() -> str:
    if not resource("sketcher", "dist", "index.html").is_file():
        raise RxnDeskError("It is missing. Install RxnDesk again.")
    return "present"


def _folder() -> str:
    if not os.access(folder := data_folder(), os.W_OK):
        raise RxnDeskError(f"{folder} cannot be written to.")
    return str(folder)


def _log() -> str:
    from rxndesk.store.database import REVISION, is_whole
    from rxndesk.store.log import Log

    if not is_whole((log := Log()).path):
        raise RxnDeskError(f"{log.path} is damaged. Restore a backup.")
    return f"{log.path}, whole, revision {REVISION}"


def _model(name: str) -> str:
    from rxndesk.models.files import find_model, load_model
    from rxndesk.models.library import Library
    from rxndesk.models.loading import build

    build(file := load_model(find_model(name)))
    return ", ".join(filter(None, [file.version, Library().entry(name).state]))
