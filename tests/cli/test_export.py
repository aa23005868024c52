import csv

import pytest

from rxndesk.models.yields import YieldKind
from rxndesk.records import Measured
from rxndesk.store import notebook
from rxndesk.store.archive import archived
from rxndesk.store.listing import Writing
from rxndesk.store.log import Log
from tests.cli.running import json_of, rows_of, rxndesk
from tests.notes import import_notes

AWKWARD = '=HYPERLINK("x")\n$DTYPE yield\n$RFMT\n' + "$a long line, 5 µL; " * 12 + "+\nend"


@pytest.fixture
def entries(tmp_path, predictor):
    import_notes(tmp_path)
    prediction = predictor.predict("C[C@H](N)c1ccccc1.CC(=O)Cl |&1:1|", "K2CO3, unobtainium, 0 C")
    for number in Log().add([prediction] * 2):
        results = {kind: Measured(kind, "64", 64) for kind in (YieldKind.ASSAY, YieldKind.EE)}
        notebook.write(Log(), number, Writing("@home", "12", None, ("a", "b c"), AWKWARD), results)
    return list(map(archived, Log().entries()))


@pytest.mark.parametrize("name", ["log.csv", "log.tsv", "log.xlsx", "log.rdf"])
def test_an_export_imports_again_without_loss_and_only_once(entries, name, tmp_path, monkeypatch):
    rxndesk("log", "export", name)
    assert json_of("import", name)["duplicate"] == len(entries)
    monkeypatch.setenv("RXNDESK_HOME", str(tmp_path / "other"))
    assert json_of("import", name)["imported"] == len(entries)
    again = list(map(archived, Log().entries()))
    assert again == entries
    assert again[-1].prediction.reaction.text == entries[-1].prediction.reaction.text
    assert json_of("import", name)["duplicate"] == len(entries)
    assert json_of("import", tmp_path / "notes.csv")["duplicate"] == 4


def test_a_row_that_was_edited_after_the_export_is_not_overruled(entries, tmp_path, monkeypatch):
    rxndesk("log", "export", "log.csv")
    rows = rows_of("log.csv")
    rows[0]["yield"] = rows[1]["yield"] = "17"
    rows[1]["rxndesk_record"] = ""
    rows[2]["rxndesk_record"] = rows[2]["rxndesk_record"][:50]
    rows[3]["rxndesk_record"] = '{"version": 2}'
    with (tmp_path / "edited.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    monkeypatch.setenv("RXNDESK_HOME", str(tmp_path / "other"))
    said = rxndesk("import", tmp_path / "edited.csv").output
    assert all(
        words in said for words in ("yield was changed", "damaged", "newer version", "3 held")
    )
    assert next(Log().records()).result().percent == 17
