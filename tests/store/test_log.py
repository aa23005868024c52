import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from rxndesk import InputError, RxnDeskError
from rxndesk.store.database import open_database
from rxndesk.store.log import Log
from rxndesk.store.schema import Base

TYPED = " CI.Oc1ccccc1.[K+].[K+].[O-]C([O-])=O>>COc1ccccc1 |f:2.3.4|"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_build_the_declared_schema_in_wal_mode(tmp_path):
    path = tmp_path / "100% odd?#.sqlite"
    with open_database(path).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
    assert sql(path, "PRAGMA journal_mode") == [("wal",)]


def test_a_prediction_reopens_whole_with_its_text_and_models(predictor):
    prediction = predictor.predict(TYPED, "DMF'); DROP TABLE entries; --, 60 C")
    [number] = Log().add([prediction])
    reopened = Log().prediction(number)
    assert (reopened, reopened.reaction.text) == (prediction, TYPED)
    assert [c.formula for c in reopened.reaction.reactants] == ["CH3I", "C6H6O", "CK2O3"]
    assert sql(Log().path, "SELECT product_model FROM predictions") == [(prediction.product_model,)]
    with pytest.raises(InputError, match="no prediction number 2"):
        Log().prediction(2)


def test_the_log_lists_newest_first_in_pages(predictor):
    log = Log()
    log.add([predictor.predict("CC(=O)Cl.CN")] * 5)
    assert [row.id for row in log.recent(2)] == [5, 4]
    assert [row.id for row in log.recent(2, before=4)] == [3, 2]


def test_a_log_from_a_newer_version_is_refused_untouched():
    path = Log().path
    sql(path, "UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(RxnDeskError, match="newer version"):
        Log()
    assert path.read_bytes() == before


def test_a_damaged_log_is_refused_untouched(tmp_path):
    (path := tmp_path / "log.sqlite").write_text("not a database " * 100)
    with pytest.raises(RxnDeskError, match="not a database"):
        Log(path)
    assert path.read_text() == "not a database " * 100


def test_several_processes_can_start_one_log_at_once():
    script = (
        "from rxndesk import parse_reaction; from rxndesk.store.log import Log, Prediction;"
        "[Log().add([Prediction(parse_reaction('CCO'))]) for _ in range(5)]"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(Log().recent(100)) == 15
