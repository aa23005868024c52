"""An RDF file as a table: a row for each way that a reaction was run, a column for each field."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rxndesk.chem.formats.mdl import read_rxn, read_structure
from rxndesk.chem.parser import build_reaction
from rxndesk.errors import InputError
from rxndesk.progress import Progress, Step
from rxndesk.tables.reading import Row, Table

_RECORDS_TO_A_STEP = 100
WRAPPED_AT = 80
_VARIATION = re.compile(r"(?i)\b(variation|var|rxd)\((\d+)\)")
_REGISTRY_NUMBER = re.compile(r"\$RFMT[ \t]+\$R[IE]REG[ \t]+(\S+)")


def rdf_table(text: str, progress: Progress) -> Table:
    head, *records = re.split(r"(?m)^(?=\$[RM]FMT)", re.sub(r"\r\n?", "\n", text))
    if not records:
        raise InputError("The RDF file holds no reactions.")
    line = head.count("\n") + 1
    found = []
    for done, record in enumerate(records):
        if done % _RECORDS_TO_A_STEP == 0:
            progress(Step("Reading structures", done, len(records)))
        found += [(line + offset, own, problem) for offset, own, problem in _variations(record)]
        line += record.count("\n")
    columns = tuple(dict.fromkeys(name for _, fields, _ in found for name in fields))
    rows = [
        Row(number, tuple(fields.get(name, "") for name in columns), problem)
        for number, fields, problem in found
    ]
    return Table(columns, rows)


def _variations(record: str) -> Iterator[tuple[int, dict[str, str], str]]:
    """For each: how many lines into the record it starts, its fields, and any problem."""
    body, *fields = re.split(r"(?m)^\$DTYPE", record)
    common, problem = {"reaction": ""}, ""
    try:
        if "$RXN" not in body:
            raise InputError("The record holds no reaction.")
        common["reaction"] = read_rxn(body[body.index("$RXN") :]).reaction.smiles
    except InputError as error:
        problem = str(error)
    if number := _REGISTRY_NUMBER.match(body):
        common["registry number"] = number[1]
    own: dict[str, dict[str, str]] = defaultdict(dict)
    starts: dict[str, int] = {}
    offset = body.count("\n")
    for field in fields:
        name, _, value = field.partition("$DATUM")
        if variation := _VARIATION.search(name):
            starts.setdefault(variation[2], offset if starts else 0)
        target = own[variation[2]] if variation else common
        target[_VARIATION.sub(r"\1", name.strip())] = _value(value.strip())
        offset += field.count("\n")
    for variation_number, start in (starts or {"": 0}).items():
        yield start, common | own[variation_number], problem


def _value(datum: str) -> str:
    if not datum.startswith("$MFMT"):
        return re.sub(rf"(?m)(?<=.{{{WRAPPED_AT - 1}}})\+\n", "", datum)
    try:
        return build_reaction([read_structure(datum)], [], []).reactants[0].smiles
    except InputError:
        return datum  # Its row will be held, with the reason.
