"""Each mishap leaves earlier data whole, and says what happened."""

import ctypes
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from rxndesk.models.experiment import Experiment
from rxndesk.models.files import load_model
from rxndesk.models.loading import build
from rxndesk.store.database import REVISION
from rxndesk.store.log import Log
from tests.cli.running import json_of, rows_of, rxndesk
from tests.notes import import_notes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the mishaps are Linux's")

FIXTURES = Path(__file__).parent / "fixtures"
DIE_AFTER = """
import os, pkgutil, signal, sys
from rxndesk.cli.main import main
owner, name = sys.argv.pop(1).rsplit(".", 1)
real = getattr(owner := pkgutil.resolve_name(owner), name)
def dying(*arguments, **options):
    real(*arguments, **options)
    os.kill(os.getpid(), signal.SIGKILL)
setattr(owner, name, dying)
main()
"""


def command(*words, before=None, start=("-m", "rxndesk")):
    arguments = [sys.executable, "-B", *start, *map(str, words)]
    return subprocess.run(arguments, capture_output=True, text=True, preexec_fn=before, check=False)


def kill_after(function, *words):
    assert command(function, *words, start=("-c", DIE_AFTER)).returncode == -signal.SIGKILL


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return list(connection.iterdump())


def write_rows(path, count, first=0):
    rows = (
        f"R-{n},CC(=O)Cl.{'C' * (n % 12 + 1)}N>>{'C' * (n % 12 + 1)}NC(C)=O,{n % 90 + 2}"
        for n in range(first, first + count)
    )
    path.write_text("\n".join(["experiment,reaction,yield", *rows]))
    return path


@pytest.fixture
def log(tmp_path):
    import_notes(tmp_path)
    return Log().path


@pytest.fixture
def old_log(home):
    home.mkdir()
    return shutil.copyfile(FIXTURES / "log-0001.sqlite", home / "log.sqlite")


def test_killed_during_an_import(log, tmp_path):
    before, table = contents(log), write_rows(tmp_path / "more.csv", 30)
    kill_after("rxndesk.store.imports.write", "import", table)
    assert contents(log) == before
    assert json_of("import", table)["imported"] == 30


def test_killed_while_a_fine_tuned_model_is_written(log, tmp_path):
    before, table = contents(log), write_rows(tmp_path / "more.csv", 24)
    listed = rxndesk("models", "list").stdout
    kill_after("pathlib.Path.write_bytes", "finetune", table, "--name", "ours")
    assert (contents(log), rxndesk("models", "list").stdout) == (before, listed)
    assert json_of("finetune", table, "--name", "ours")["rows"] == 24


def test_killed_during_a_migration_which_first_makes_a_copy(old_log, home):
    before = contents(old_log)
    kill_after("alembic.command.upgrade", "log", "imports")
    assert contents(old_log) == contents(home / "backups" / "log, revision 0001.sqlite") == before
    assert len(list(Log().entries())) == 3


@pytest.mark.parametrize("job", ["import", "export", "backup"])
def test_a_full_disk(log, tmp_path, job):
    import resource

    table = write_rows(tmp_path / "more.csv", 600)
    if job != "import":
        rxndesk("import", table)
    before = contents(log)
    (earlier := tmp_path / "out").write_text("an earlier file")
    words = {
        "import": ["import", table],
        "export": ["log", "export", earlier],
        "backup": ["backup", earlier],
    }
    done = command(
        *words[job], before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000,) * 2)
    )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "disk may be full" in done.stderr or "File too large" in done.stderr
    assert (contents(log), earlier.read_text()) == (before, "an earlier file")


def test_a_read_only_data_folder(log, home, tmp_path):
    def heed_permissions():
        drop_from_bounding_set, override_permissions = 24, 1
        if os.geteuid() == 0:
            ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions, 0, 0, 0)

    before, table = contents(log), write_rows(tmp_path / "more.csv", 3)
    log.chmod(0o444)
    home.chmod(0o555)
    if (
        command(
            home / "x",
            start=("-c", "import os, sys; os.mkdir(sys.argv[1])"),
            before=heed_permissions,
        ).returncode
        == 0
    ):
        pytest.skip("this user cannot be made to heed permissions")
    refused = command("import", table, before=heed_permissions)
    predicted = command("predict", "CC(=O)Cl.CN", before=heed_permissions)
    home.chmod(0o755)
    assert (refused.returncode, "read-only" in refused.stderr) == (1, True)
    assert (predicted.returncode, "CNC(C)=O" in predicted.stdout) == (0, True)
    assert "not logged" in predicted.stderr
    assert contents(log) == before


def test_two_copies_import_at_once(log, tmp_path):
    tables = [write_rows(tmp_path / f"{first}.csv", 300, first) for first in (0, 200)]
    copies = [subprocess.Popen([sys.executable, "-m", "rxndesk", "import", one]) for one in tables]
    assert [copy.wait() for copy in copies] == [0, 0]
    assert len(list(Log().entries())) == 4 + 500


@pytest.mark.parametrize("place", [0, 4096])
def test_a_damaged_log_is_named_kept_and_replaced_from_a_backup(log, home, tmp_path, place):
    rxndesk("reagents", "add", "our base", "CCN(C)C")
    before = contents(log)
    rxndesk("backup", tmp_path / "safe.zip")
    whole = log.read_bytes()
    log.write_bytes(damaged := whole[:place] + b"\xff" * (len(whole) - place))
    (home / "reagents.json").unlink()
    assert "Restore a backup" in rxndesk("log", "export", tmp_path / "x.csv", status=1).stderr
    rxndesk("restore", tmp_path / "safe.zip")
    assert (contents(log), "our base" in rxndesk("reagents", "list").stdout) == (before, True)
    assert [kept.read_bytes() for kept in home.glob("backups/*/log.sqlite")] == [damaged]


def test_a_restore_can_itself_be_undone(log, home, tmp_path):
    before = contents(log)
    rxndesk("restore", FIXTURES / "log-0001.sqlite")
    assert len(list(Log().entries())) == 3
    rxndesk("restore", next(home.glob("backups/*.zip")))
    assert contents(log) == before


def test_a_bad_backup_changes_nothing(log, home, tmp_path):
    before, newer = contents(log), shutil.copyfile(log, tmp_path / "newer.sqlite")
    with closing(sqlite3.connect(newer)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    (tmp_path / "text.zip").write_text("not a backup")
    for name, reason in {
        "newer.sqlite": "newer version",
        "text.zip": "not a RxnDesk backup",
    }.items():
        assert reason in rxndesk("restore", tmp_path / name, status=1).stderr
    assert contents(log) == before
    with zipfile.ZipFile(tmp_path / "odd.zip", "w") as archive:
        archive.write(log, "log.sqlite")
        archive.writestr("models/../../outside", "")
    rxndesk("restore", tmp_path / "odd.zip")
    assert not list(tmp_path.rglob("outside"))


def test_the_doctor_finds_a_damaged_model_and_predictions_go_on(home):
    assert "PROBLEM" not in rxndesk("doctor").stdout
    rxndesk("models", "import", FIXTURES / "model-1.safetensors", "--name", "ours")
    rxndesk("models", "activate", "ours")
    (path := home / "models" / "ours.safetensors").write_bytes(path.read_bytes()[:-9])
    assert "PROBLEM: ours.safetensors is damaged" in rxndesk("doctor", status=1).stdout
    answer = json_of("predict", "CC(=O)Cl.CN")
    assert answer["yield"]
    assert "ours.safetensors is damaged" in " ".join(answer["warnings"])


def test_an_unexpected_error_is_a_sentence_and_goes_to_a_file(home, monkeypatch):
    monkeypatch.setattr("rxndesk.store.imports.history", lambda log: 1 / 0)
    assert str(home / "errors.log") in rxndesk("log", "imports", status=1).stderr
    assert "ZeroDivisionError" in (home / "errors.log").read_text()


@pytest.mark.parametrize("revision", range(1, int(REVISION) + 1))
def test_a_log_of_every_revision_opens_whole(home, tmp_path, revision):
    home.mkdir()
    shutil.copyfile(FIXTURES / f"log-{revision:04}.sqlite", home / "log.sqlite")
    assert [record.result().raw_text for record in Log().records()] == ["81", "trace"]
    assert Log().prediction(3).answer.smiles == "c1ccc(-c2ccccc2)cc1"
    assert [tag.name for tag in next(Log().entries()).tags] == ["kept"] * (revision > 1)


def test_the_first_model_plate_and_export_formats_open(tmp_path):
    model = build(load_model(FIXTURES / "model-1.safetensors"))
    asked = [Experiment(("CC(=O)Cl", "C" * n + "N"), ("C" * n + "NC(C)=O",)) for n in (1, 12)]
    when_it_was_saved = pytest.approx([11.7, 65.4], abs=0.5)
    assert [one.percent for one in model.estimate(asked)] == when_it_was_saved
    assert json_of("import", FIXTURES / "export-1.csv")["imported"] == 3
    assert Log().prediction(3).answer.smiles == "c1ccc(-c2ccccc2)cc1"
    rxndesk("screen", FIXTURES / "design-1.plate.json", "--output", tmp_path / "wells.csv")
    assert {row["product_1"] for row in rows_of(tmp_path / "wells.csv")} == {"CC(=O)NCc1ccccc1"}
