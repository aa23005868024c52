"""Opening the SQLite file, and bringing its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError

from rxndesk.errors import RxnDeskError
from rxndesk.files import replacing

REVISION = "0002"
BACKUPS = "backups"

_BUSY_SECONDS = 10
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_ADVICE = {
    **dict.fromkeys(_DAMAGE, "It is damaged. Restore a backup, from the File menu."),
    **dict.fromkeys(("SQLITE_FULL", "SQLITE_IOERR"), "The disk may be full. Nothing was changed."),
    **dict.fromkeys(("SQLITE_READONLY", "SQLITE_CANTOPEN"), "Its folder may be read-only."),
    "SQLITE_BUSY": "Another copy of RxnDesk is writing to it. Try again.",
}


def open_database(path: Path, called: str = "") -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, poolclass=NullPool, connect_args={"timeout": _BUSY_SECONDS})
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    with explained(path):
        with engine.connect() as connection:
            revision = _revision(connection)
        if revision != REVISION:
            _migrate(engine, revision, path, called or f"The log {path}")
    return engine


def copy_database(source: Path, target: Path) -> None:
    """In one transaction, so either may be in use."""
    with explained(target), _connected(source) as reading, _connected(target) as written:
        reading.backup(written)


def is_whole(path: Path) -> bool:
    try:
        with _connected(path) as connection:
            return bool(connection.execute("PRAGMA quick_check").fetchall() == [("ok",)])
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname in _DAMAGE:
            return False
        raise RxnDeskError(f"The log {path} cannot be used: {error}.") from error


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
        code = "_".join(getattr(cause, "sqlite_errorname", "").split("_")[:2])
        sentence = f"The log {path} cannot be used: {cause}. {_ADVICE.get(code, '')}"
        raise RxnDeskError(sentence.strip()) from error


def _connected(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, _BUSY_SECONDS))


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    # The driver would run schema changes outside any transaction, so `_begin` takes over.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    connection.create_function("casefold", 1, str.casefold, deterministic=True)


def _begin(connection: Connection) -> None:
    if statement := connection.get_execution_options().get("begin", "BEGIN"):
        connection.exec_driver_sql(statement)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _migrate(engine: Engine, revision: str | None, path: Path, called: str) -> None:
    # Alembic is slow to import, and most starts do not need it.
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config()
    config.set_main_option("script_location", "rxndesk.store:migrations")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if revision not in (None, *known):
        raise RxnDeskError(f"{called} is from a newer version of RxnDesk. Update to open it.")
    with engine.execution_options(begin=None).connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    with writing(engine).begin() as connection:
        # With the lock held, nothing can change between the copy and the migration.
        if (revision := _revision(connection)) not in (None, REVISION):
            _keep_a_copy(path, f"{path.stem}, revision {revision}.sqlite")
        config.attributes["connection"] = connection
        command.upgrade(config, REVISION)


def _keep_a_copy(path: Path, name: str) -> None:
    try:
        (folder := path.parent / BACKUPS).mkdir(exist_ok=True)
    except OSError as error:
        raise RxnDeskError(f"The log {path} cannot be backed up: {error.strerror}.") from error
    with replacing(folder / name) as draft:
        copy_database(path, draft)
