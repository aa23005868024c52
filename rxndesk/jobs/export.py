"""Entries of the log as a table or an RDF file, either of which imports again without loss."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from rxndesk.chem.formats import write_rxn
from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import Reaction
from rxndesk.files import replacing
from rxndesk.progress import Progress, Step, silently
from rxndesk.store.archive import archived
from rxndesk.store.records import main_result
from rxndesk.store.schema import Entry
from rxndesk.tables import archive
from rxndesk.tables.rdf import WRAPPED_AT
from rxndesk.tables.writing import Cell, write_table

_PREDICTED = {
    "predicted_product": "product_smiles",
    "confidence": "confidence",
    "predicted_yield": "yield_percent",
    "yield_low": "yield_low",
    "yield_high": "yield_high",
    "predicted_yield_kind": "yield_kind",
    "product_model": "product_model",
    "yield_model": "yield_model",
}
_OWN = ("temperature_c", "time_h", "experiment_id", "project", "notebook_page", "notes", "well")
_COLUMNS = (
    *("entry", "logged", "reaction", "conditions", "yield", "yield_kind", "date", *_OWN, "tags"),
    *(*_PREDICTED, "input", archive.COLUMN),
)
_ROWS_TO_A_STEP = 200


def export_entries(entries: Iterable[Entry], path: Path, progress: Progress = silently) -> int:
    """The file's ending chooses RDF, XLSX, TSV or CSV. Gives the count of entries."""

    def rows() -> Iterator[list[Cell]]:
        for done, entry in enumerate(entries):
            if done % _ROWS_TO_A_STEP == 0:
                progress(Step("Exporting", done))
            yield _row(entry)

    if path.suffix.lower() == ".rdf":
        return _write_rdf(path, rows())
    return write_table(path, _COLUMNS, rows())


def _row(entry: Entry) -> list[Cell]:
    result = main_result(entry)
    predicted = (getattr(entry.prediction, name, None) for name in _PREDICTED.values())
    return [
        entry.id,
        entry.created_utc.replace(tzinfo=UTC).isoformat(timespec="seconds"),
        entry.reaction_smiles,
        entry.conditions_text,
        *((result.percent, result.kind) if result else (None, None)),
        str(entry.performed_on or ""),
        *(getattr(entry, name) for name in _OWN),
        ", ".join(tag.name for tag in entry.tags),
        *(round(value, 4) if isinstance(value, float) else value for value in predicted),
        entry.input_text,
        archive.cell_of(archived(entry)),
    ]


def _write_rdf(path: Path, rows: Iterable[Sequence[Cell]]) -> int:
    count = 0
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(f"$RDFILE 1\n$DATM    {datetime.now():%m/%d/%y %H:%M}\n")
        for count, row in enumerate(rows, 1):  # noqa: B007
            cells = dict(zip(_COLUMNS, row, strict=True))
            smiles = str(cells["reaction"])
            file.write(f"$RFMT\n{write_rxn(parse_reaction(smiles) if smiles else Reaction(()))}")
            for name, cell in cells.items():
                if cell not in (None, ""):
                    file.write(f"$DTYPE {name}\n$DATUM {_datum(str(cell))}\n")
    return count


def _datum(text: str) -> str:
    """A long line goes on after a plus sign. No line may start with a dollar sign."""
    wrapped = re.sub(
        rf".{{{WRAPPED_AT - 1},}}?(?=[^$\n])", "\\g<0>+\n", "\n".join(text.splitlines())
    )
    return re.sub(r"(?m)^\$", " $", wrapped)
