"""What a mapping leaves to the cells, what it lacks, and what to tell the user about it."""

from dataclasses import replace

from rxndesk.errors import InputError
from rxndesk.models.yields import YIELDS, YieldKind
from rxndesk.tables.cells import Scale, guess_scale, is_not_detected
from rxndesk.tables.dates import guess_date_order, is_ambiguous
from rxndesk.tables.headers import speaks_of_yield
from rxndesk.tables.mapping import SUBSTANCES, Column, Field, Mapping, quoted
from rxndesk.tables.reading import Table
from rxndesk.tables.substances import Substances

KIND_NAMES = {
    YieldKind.ISOLATED: "isolated yield",
    YieldKind.ASSAY: "assay yield",
    YieldKind.AREA: "area percent",
    YieldKind.CONVERSION: "conversion",
    YieldKind.EE: "ee",
}


def check_complete(mapping: Mapping) -> None:
    """Refuse a mapping by which no row could give a reaction."""
    if mapping.by_component or mapping.places(Field.COMPONENT):
        needed = {
            Field.EXPERIMENT: "says which experiment a row belongs to",
            Field.COMPONENT: "gives each component's structure or name",
            Field.ROLE: "gives each component's role",
        }
        if lacking := [said for field, said in needed.items() if not mapping.places(field)]:
            raise InputError(
                f"With a row for each component, a column is needed that {lacking[0]}."
            )
    elif not mapping.places(Field.REACTION, Field.REACTANT):
        names = quoted([column.name for column in mapping.columns if column.name.strip()], most=12)
        nor = "" if mapping.places(Field.RESULT) else " Nor is there a column for a yield."
        raise InputError(
            "There is no column named “reaction”, and none that gives a reactant by structure or "
            f"name.{nor} The columns are {names}."
        )


def settle(mapping: Mapping, table: Table) -> Mapping:
    """With each column's scale and notation, and the order of dates, decided by its cells."""
    substances = Substances()

    def settled(place: int, column: Column) -> Column:
        if column.field == Field.RESULT and not column.scale:
            return replace(column, scale=guess_scale(table.cells(place)))
        if column.field in SUBSTANCES and not column.notation:
            return replace(column, notation=substances.guess_notation(table.cells(place)))
        return column

    order = mapping.date_order or guess_date_order(_cells(table, mapping, Field.DATE))
    columns = tuple(settled(*pair) for pair in enumerate(mapping.columns))
    return replace(mapping, columns=columns, date_order=order)


def says_not_detected(mapping: Mapping, table: Table) -> bool:
    return any(map(is_not_detected, _cells(table, mapping, Field.RESULT)))


def ambiguous_date(mapping: Mapping, table: Table) -> str:
    """One that reads two ways, if nothing in its column says which is meant."""
    cells = _cells(table, mapping, Field.DATE)
    return "" if guess_date_order(cells) else min(filter(is_ambiguous, cells), default="")


def describe(mapping: Mapping, table: Table) -> list[str]:
    """The choices in a settled mapping that the user should see."""
    notes = []
    if len(table.sheets) > 1:
        notes.append(f"Of {len(table.sheets)} sheets, “{table.sheet}” was read.")
    for place in mapping.places(Field.RESULT):
        column = mapping.columns[place]
        kind = "yield" if mapping.places(Field.RESULT_KIND) else KIND_NAMES[column.kind]
        how = "fractions: 0.85 is 85%" if column.scale == Scale.FRACTION else "percent"
        named = kind if column.kind in YIELDS else KIND_NAMES[column.kind]
        notes.append(f"“{column.name.strip()}” is read as {named}, in {how}.")
    if not mapping.places(Field.RESULT):
        notes.append("No column gives a yield, a conversion or an ee in percent.")
    unused = [mapping.columns[place].name for place in mapping.places(Field.IGNORED)]
    if unused := sorted(filter(str.strip, unused), key=lambda name: not speaks_of_yield(name)):
        notes.append(f"Columns not used: {quoted(unused)}.")
    return notes


def _cells(table: Table, mapping: Mapping, field: Field) -> set[str]:
    return {cell for place in mapping.places(field) for cell in table.cells(place)}
