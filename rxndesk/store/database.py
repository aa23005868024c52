"""Opening the SQLite file, and bringing its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError

from rxndesk.errors import RxnDeskError

REVISION = "0001"

_BUSY_SECONDS = 10


def open_database(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, poolclass=NullPool, connect_args={"timeout": _BUSY_SECONDS})
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    with explained(path):
        with engine.connect() as connection:
            revision = _revision(connection)
        if revision != REVISION:
            _migrate(engine, revision, path)
    return engine


def now() -> datetime:
    """In UTC. SQLite keeps no time zones."""
    return datetime.now(UTC).replace(tzinfo=None)


def writing(engine: Engine) -> Engine:
    """An engine whose transactions take the write lock first, and so wait their turn for it."""
    return engine.execution_options(begin="BEGIN IMMEDIATE")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        raise RxnDeskError(f"The log {path} cannot be used: {cause}.") from error


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    # The driver would run schema changes outside any transaction, so `_begin` takes over.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")


def _begin(connection: Connection) -> None:
    if statement := connection.get_execution_options().get("begin", "BEGIN"):
        connection.exec_driver_sql(statement)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _migrate(engine: Engine, revision: str | None, path: Path) -> None:
    # Alembic is slow to import, and most starts do not need it.
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config()
    config.set_main_option("script_location", "rxndesk.store:migrations")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if revision not in (None, *known):
        raise RxnDeskError(f"The log {path} is from a newer version of RxnDesk. Update to open it.")
    with engine.execution_options(begin=None).connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    with writing(engine).begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, REVISION)
