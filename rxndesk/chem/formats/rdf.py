"""MDL's reaction data files: RXN blocks, each followed by named fields."""

import re

from rxndesk.chem.formats.mdl import read_rxn_structures, read_structure
from rxndesk.chem.formats.scheme import Scheme, located
from rxndesk.chem.parser import build_reaction
from rxndesk.errors import InputError

# Every database names its fields differently, as in RXN:VARIATION(1):SOLVENT(2):MOL or RXD(1):RGT.
_AGENT_FIELD = re.compile(r"(?i)(?<![a-z])(reagents?|catalysts?|solvents?|agents?|rgt|cat|sol)\b")
_CONDITION_FIELD = re.compile(
    r"(?i)(^|:)(rxn_?|reaction[_ ])?"
    r"(conditions?|reagents?|catalysts?|solvents?|rgt|cat|sol|temp|temperature|time)(\(\d+\))?$"
)
# A record may list several ways in which the reaction was run; they must not be mixed.
_LATER_VARIATION = re.compile(r"(?i)\b(variation|var|rxd)\((?!1\))")
_BARE_NUMBER = re.compile(r"[-+\d.,\s]+")


def read_rdf(text: str) -> tuple[Scheme, ...]:
    """Read one scheme from each record."""
    records = re.split(r"(?m)^(?=\$[RM]FMT)", text)[1:]
    if not records:
        raise InputError("The RDF file holds no reactions.")
    schemes = []
    for number, record in enumerate(records, 1):
        with located(f"Record {number}"):
            schemes.append(_read_record(record))
    return tuple(schemes)


def _read_record(record: str) -> Scheme:
    body, *fields = re.split(r"(?m)^\$DTYPE", record)
    if "$RXN" not in body:
        raise InputError("It holds no reaction.")
    mols, notes = read_rxn_structures(body[body.index("$RXN") :])
    conditions, unread = [], []
    for field in fields:
        name, _, value = (part.strip() for part in field.partition("$DATUM"))
        if _LATER_VARIATION.search(name):
            unread.append(name)
        elif value.startswith("$MFMT") and _AGENT_FIELD.search(name):
            with located(name):
                mols["agent"].append(read_structure(value))
        elif _CONDITION_FIELD.search(name) and not _BARE_NUMBER.fullmatch(value):
            conditions.append(" ".join(value.split()))
        else:
            unread.append(name)
    if unread:
        notes.append(f"These data fields were not read: {', '.join(unread)}.")
    reaction = build_reaction(mols["reactant"], mols["agent"], mols["product"])
    return Scheme(reaction, ", ".join(filter(None, conditions)), tuple(notes))
