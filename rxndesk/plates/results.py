"""Joining measured results to a design's wells, by plate and well and never by order."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from rxndesk.errors import InputError
from rxndesk.models.yields import YieldKind
from rxndesk.plates.design import Design
from rxndesk.plates.layout import Layout, lay_out
from rxndesk.plates.sheets import Mention, WellSheet
from rxndesk.plates.wells import is_on
from rxndesk.plates.wording import counted, listed, plates_text
from rxndesk.records import Failed, Measured
from rxndesk.tables.cells import (
    NotDetected,
    Scale,
    guess_kind,
    guess_scale,
    is_missing,
    read_measurements,
)
from rxndesk.tables.headers import read_header, words_of
from rxndesk.tables.mapping import Field, quoted
from rxndesk.tables.settling import KIND_NAMES

Results = dict[str, Measured | Failed]
"""By `Well.key`."""

_FAILURE = re.compile(
    r"(?i)(?:failed|no|missed|bad) inj(?:ection)?|inj(?:ection)? (?:failed|error)"
)
_STATUS = re.compile(r"(?:injection |run |sample )?(?:status|flag|qc)|injection")
_BAD_STATUS = re.compile(r"(?i)fail(?:ed|ure)?|error|aborted|invalid")


@dataclass(frozen=True)
class HowToRead:
    """What is None is decided from the file."""

    column: str | None = None
    kind: YieldKind | None = None
    scale: Scale | None = None
    not_detected: NotDetected | None = None


@dataclass
class Joined:
    how: HowToRead
    columns: tuple[str, ...]
    """Those that could hold the results."""
    results: Results = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def join_results(sheet: WellSheet, design: Design, how: HowToRead) -> Joined:
    """A bad well is named, and the others are taken. With no column chosen, none are."""
    columns = tuple(name for name in sheet.columns if _has_numbers(sheet, name))
    if how.column is not None and how.column not in sheet.columns:
        raise InputError(f"There is no column “{how.column}”. There are {quoted(sheet.columns)}.")
    named = [name for name in columns if read_header(name).field == Field.RESULT]
    if not columns and how.column is None:
        raise InputError("No column holds results in percent.")
    column = how.column if how.column is not None else next(iter(named or columns))
    if how.column is None and not named and len(columns) > 1:
        problem = f"Choose the column of results from {quoted(columns)}."
        return Joined(how, columns, problems=[problem])
    mentions = [one for one in sheet.mentions if column in one.cells]
    kind = how.kind or guess_kind(words_of(column)) or guess_kind(column) or YieldKind.ASSAY
    scale = how.scale or guess_scale(one.cells[column] for one in mentions)
    joined = Joined(HowToRead(column, kind, scale, how.not_detected), columns)
    layout = lay_out(design)
    for key, own in _by_well(mentions, column, design, layout, joined.problems).items():
        try:
            if len(own) > 1:
                raise InputError(f"It is given {len(own)} times, so it is left out.")
            joined.results[key] = _result(own[0], column, kind, scale, how.not_detected)
        except InputError as error:
            lines = listed([str(one.line) for one in own])
            joined.problems.append(
                f"Well {own[0].name} (line{'s' * (len(own) > 1)} {lines}): {error}"
            )
    how_read = "fractions" if scale == Scale.FRACTION else "percent"
    what = f"“{column}”" if column else "The grid"
    joined.notes = [f"{what} is read as {KIND_NAMES[kind]}, in {how_read}."]
    joined.notes += _account(joined.results, layout)
    return joined


def _has_numbers(sheet: WellSheet, column: str) -> bool:
    cells = [one.cells[column] for one in sheet.mentions if column in one.cells]
    said = [cell for cell in cells[:400] if not is_missing(cell[:40])]
    return 2 * sum(map(_is_result, said)) > len(said)


def _is_result(cell: str) -> bool:
    try:
        read_measurements(cell, YieldKind.CONVERSION, not_detected=NotDetected.ZERO)
    except InputError:
        return False
    return True


def _by_well(
    mentions: Sequence[Mention], column: str, design: Design, layout: Layout, problems: list[str]
) -> dict[str, list[Mention]]:
    by_well = defaultdict(list)
    strangers: list[str] = []
    empty: list[str] = []
    for one in mentions:
        if one.well and one.well.key in layout:
            by_well[one.well.key].append(one)
        elif not is_missing(one.cells[column][:40]):
            is_empty = one.well and is_on(one.well, design.size, design.plates)
            (empty if is_empty else strangers).append(f"“{one.name[:40]}” (line {one.line})")
    if strangers:
        problems.append(
            f"Not wells of {plates_text(design.size, design.plates)}: {listed(strangers)}."
        )
    if empty:
        problems.append(f"Empty in the design, so left out: {listed(empty)}.")
    return by_well


def _result(
    one: Mention, column: str, kind: YieldKind, scale: Scale, not_detected: NotDetected | None
) -> Measured | Failed:
    if one.problem:
        raise InputError(one.problem)
    # Instruments write 0 for an injection that failed, and say so in another column.
    for name, cell in one.cells.items():
        is_bad = _BAD_STATUS.fullmatch(cell.strip()) and _STATUS.fullmatch(words_of(name))
        if is_bad or _FAILURE.search(cell[:200]):
            return Failed(kind, cell.strip())
    found = read_measurements(one.cells[column], kind, scale, not_detected)
    return found[0] if found else Failed(kind, one.cells[column].strip())


def _account(results: Results, layout: Layout) -> list[str]:
    failed = [key for key, one in results.items() if isinstance(one, Failed)]
    notes = [f"Results for {counted(len(results) - len(failed), 'well')} of {len(layout):,}."]
    if failed:
        notes.append(f"Failed or blank, and not counted as zero: {listed(failed)}.")
    if absent := [key for key in layout if key not in results]:
        notes.append(f"No result is taken for {listed(absent)}.")
    return notes
