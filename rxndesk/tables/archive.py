"""The column by which a row of our own export comes back whole."""

import msgspec

from rxndesk.chem.parser import parse_reaction
from rxndesk.chem.reaction import Reaction
from rxndesk.errors import InputError
from rxndesk.records import ARCHIVE_VERSION, Archived, Record
from rxndesk.tables.cells import bare_number, unescaped
from rxndesk.tables.experiments import Outcome, Problem
from rxndesk.tables.reading import Row, Table

COLUMN = "rxndesk_record"


class _Versioned(msgspec.Struct):
    version: int


def cell_of(archived: Archived) -> str:
    """In an RDF file, a dollar sign could fall at the start of a line and begin a field."""
    return msgspec.json.encode(archived).decode().replace("$", "\\u0024")


def read_archived(table: Table, row: Row) -> Outcome | None:
    """None for a row that is to be read by its other cells."""
    if (place := table.find(COLUMN)) is None or not (cell := row.cells[place].strip()):
        return None
    try:
        record = _record(cell, row.line)
        _check_is_unedited(record, table, row)
    except InputError as error:
        advice = f"{error} Clear its {COLUMN} cell to import it by the other columns."
        return Outcome([row], None, [Problem(row.line, COLUMN, "", advice)], {})
    return Outcome([row], record, [], {})


def _record(cell: str, line: int) -> Record:
    try:
        if msgspec.json.decode(cell, type=_Versioned).version > ARCHIVE_VERSION:
            raise InputError("The row was exported by a newer version of RxnDesk.")
        archived = msgspec.json.decode(cell, type=Archived)
    except msgspec.MsgspecError as error:
        raise InputError("The row's record is damaged.") from error
    own = archived.columns
    return Record(
        parse_reaction(own.reaction_smiles) if own.reaction_smiles else Reaction(()),
        own.conditions_text,
        own.temperature_c,
        own.time_h,
        archived.measurements,
        own.product_is_predicted,
        own.experiment_id or "",
        own.project or "",
        own.performed_on,
        own.notebook_page or "",
        own.notes or "",
        lines=(line,),
        archived=archived,
    )


def _check_is_unedited(record: Record, table: Table, row: Row) -> None:
    """The record would otherwise overrule a correction in silence."""

    def cell(name: str) -> str | None:
        return None if (place := table.find(name)) is None else unescaped(row.cells[place])

    texts = {
        "reaction": record.archived.columns.reaction_smiles if record.archived else "",
        "conditions": record.conditions,
        "notes": record.notes,
        "project": record.project,
        "tags": ", ".join(record.archived.tags) if record.archived else "",
    }
    edited = [
        name
        for name, text in texts.items()
        if (typed := cell(name)) is not None and typed.split() != unescaped(text).split()
    ]
    if (typed := cell("yield")) is not None:
        result, number = record.result(), bare_number(typed)
        if (result is None) != (not typed.strip()) or (
            result and (number is None or abs(number - result.percent) > 0.01)
        ):
            edited.append("yield")
    if edited:
        raise InputError(f"Its {edited[0]} was changed after the export.")
