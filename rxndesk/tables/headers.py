"""What a column's name says about it, in English, in German and in SURF."""

import re
from dataclasses import replace

from rxndesk.models.yields import YieldKind
from rxndesk.tables.cells import guess_kind, tidy
from rxndesk.tables.mapping import Column, Field, Notation

_LONGEST = 80


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{words})s?(?!\S)")


# The first that fits decides: “acid catalyst” is a catalyst, “coupling reagent” a reagent.
_ROLES = {
    Field.PRODUCT: _any_of("product|produ[ck]te?|prod"),
    Field.SOLVENT: _any_of("(?:co)?solvent|solv?|lösungsmittel|loesungsmittel|lösemittel"),
    Field.LIGAND: _any_of("ligand|lig|phosphine"),
    Field.CATALYST: _any_of(
        "(?:pre|photo|co)?catalyst|(?:pre)?cat|katalysator|metal|(?:pd|ni|cu) source"
    ),
    Field.BASE: _any_of("base"),
    Field.REAGENT: _any_of(
        "reagent|reagenz|rgt|additive?|agent|oxidant|reductant|activator|promoter"
    ),
    Field.REACTANT: _any_of(
        "reactant|reaktand|substrate?|starting ?mat(?:erial)?|sm|edu[ck]te?|partner|building block"
        "|bb|electro ?phile|nucleophile|amine|aniline|acid|alcohol|phenol|thiol|aldehyde|ketone"
        "|halide|bromide|chloride|iodide|ar ?x|boronate|boronic|ester|alkene|olefin|alkyne|imine"
    ),
}
_EXPERIMENT = "(?:experiment|experience|expt?|versuchs?|eln|rxn|reaction)"
_NUMBER = "(?:id|no|nr|num|number|nummer|name|code|ref|#)"
_WHOLE_NAMES = {
    Field.REACTION: "(?:(?:mapped|canonical|full) )?(?:reaction|rxn|reaktion|rsmi|scheme)s?"
    "(?: ?(?:cx)?smiles| smi| string| block| structure)?|smirks",
    Field.CONDITIONS: "(?:(?:reaction|rxn) )?conditions?|(?:reaktions)?bedingungen",
    Field.TEMPERATURE: "(?:(?:reaction|rxn) )?(?:temp|temperature?|t(?= °| deg| [ck]$))"
    "(?: (?:in|°|o|deg|degrees?|celsius|kelvin|fahrenheit|o?[cfk]|deg[cf]))*",
    Field.TIME: "(?:(?:reaction|rxn|residence) )?(?:time|duration|(?:reaktions)?zeit|dauer|t(?= ))"
    "(?: in)?(?: (?:h|hrs?|hours?|std|mins?|minutes?|d|days?|s|secs?|seconds?))?|hours",
    Field.RESULT_KIND: r"(?:product \d )?(?:yield|result|measurement) ?(?:type|kind|method|basis)"
    "|analysis|analytical method",
    Field.EXPERIMENT: rf"{_EXPERIMENT} ?{_NUMBER}|experiment|expt?|versuch|eln|u?u?id|ri?reg",
    Field.ROLE: "(?:(?:component|compound|reaction|rxn|material) )?(?:role|rolle|type?|function)",
    Field.PROJECT: "(?:proje[ck]t|campaign|programm?e?|study|series)(?: (?:id|name|code|no))?",
    Field.DATE: r"(?:\S+ ){0,2}(?:date|datum)(?: \S+){0,3}"
    "|(?:created|started|performed|run) (?:on|at)|created|timestamp",
    Field.STATUS: rf"(?:{_EXPERIMENT} )?(?:status|state)",
    Field.PAGE: "(?:(?:lab )?notebook|nb|eln|lab ?book)?(?: ?(?:page|ref|reference))?"
    "|doi|source id|seite",
    Field.NOTES: "(?:note|comment|remark|observation|procedure|description)s?"
    "|bemerkung(?:en)?|kommentar|notiz(?:en)?",
}
_WHOLE = {field: re.compile(pattern) for field, pattern in _WHOLE_NAMES.items()}
_NOTATION = _any_of(
    "(?:cx)?smiles|smi|inchi|mol ?(?:block|file)|structure|struktur|cas(?: no| nr| number| rn)?"
    "|name|short ?hand|label|abbreviation|canonical|effective|covalent|precursor"
)
_COMPONENT = _any_of("component|komponente|compound|substance|substanz|chemical|material|molecule")
_EQUIVALENTS = _any_of("eq|equiv|equivalent|äq|äquivalente")
_YIELD = _any_of("yield|yld|ausbeute|rendement")
_OTHER_RESULT = re.compile(
    r"(?:.* )?(?:area (?:%|percent|pct)|lcap|a %|conversion|conv|umsatz|e ?e|enantiomeric excess)"
    r"(?: .*)?|(?:target|result|outcome|isolated|assay)(?: %| percent)?"
)
_NOT_A_RESULT = _any_of(
    "count|ion|m?g|mass|m?mol|weight|ratio|low|high|raw|text|std|sd|error|class|note|comment|unit"
)
_NOT_A_SUBSTANCE = _any_of(
    "amount|mass|weight|mw|[mnuμ]?mol|m?g|[mnuμ]l|volume|vol|charge|loading|fraction|ratio|conc"
    "|concentration|%|id|key|class|type|lot|batch|supplier|purity|density|formula|rt|area|nmr|ms"
    "|model|is|menge|masse|appearance|colou?r"
)
_NOT_MEASURED = _any_of(
    "pred|predicted|prediction|theoretical|expected|(?:by|side) ?product|internal ?(?:std|standard)"
)
_WELL = re.compile(r"well(?: id| position)?|vial|plate position")
_UNIT_WORDS = {
    "K": _any_of("k|kelvin"),
    "°F": _any_of("f|degf|fahrenheit"),
    "min": _any_of("min|minute"),
    "d": _any_of("d|day"),
    "s": _any_of("s|sec|second"),
}
_ROLE_ALIASES = {
    "limiting": Field.REACTANT,
    "target": Field.PRODUCT,
    "acid": Field.REAGENT,
}
_BYSTANDER = _any_of("(?:by|side|neben) ?produ[ck]t|impurity|work ?up|quench|standard|eluent")


def words_of(header: str) -> str:
    """`Reactant_1_Name` and `reactant1Name` are both `reactant 1 name`."""
    # RDF names a field by its path, as in RXN:VARIATION(1):SOLVENT(2):MOL.
    name = re.sub(r"(?i)^(?:(?:rxn|root|rx|rxd|variation|var|steps?)(?:\(\d+\))?:)+", "", header)
    name = re.sub(r"(?i):mol(?:\(\d+\))?$", "", name.strip())
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", tidy(name[:_LONGEST]))
    return " ".join(re.findall(r"[^\W\d_]+|\d+|[%°#]", spaced.casefold()))


def read_header(header: str) -> Column:
    """The column as its name alone suggests. The cells may yet say otherwise."""
    words = words_of(header)
    group = _EQUIVALENTS.sub("", _NOTATION.sub("", words))
    column = Column(header, group=" ".join(_COMPONENT.sub("", group).split()))
    if re.search(r"smi|inchi", words):
        column = replace(column, notation=Notation.SMILES)
    elif re.search(r"\b(?:name|cas|short|label)", words):
        column = replace(column, notation=Notation.NAMES)
    column = replace(column, kind=guess_kind(words) or guess_kind(header) or YieldKind.ISOLATED)
    field = _field(words, column.group)
    if field in (Field.TEMPERATURE, Field.TIME):
        unit = next((unit for unit, said in _UNIT_WORDS.items() if said.search(words)), "")
        column = replace(column, unit=unit)
    return replace(column, field=field)


def _field(words: str, group: str) -> Field:
    if not words or _NOT_MEASURED.search(words):
        return Field.IGNORED
    if field := next((field for field, name in _WHOLE.items() if name.fullmatch(words)), None):
        return field
    if _YIELD.search(words) or _OTHER_RESULT.fullmatch(words):
        return Field.IGNORED if _NOT_A_RESULT.search(words) else Field.RESULT
    if _EQUIVALENTS.search(words):
        return Field.EQUIVALENTS
    if not group:
        return Field.COMPONENT
    return Field.IGNORED if _NOT_A_SUBSTANCE.search(group) else _role(group) or Field.IGNORED


def _role(words: str) -> Field | None:
    return next((field for field, said in _ROLES.items() if said.search(words)), None)


def read_role(cell: str) -> Field | None:
    """The role in a table with a row for each component. A by-product's is IGNORED."""
    words = words_of(cell)
    return Field.IGNORED if _BYSTANDER.search(words) else _ROLE_ALIASES.get(words) or _role(words)


def rules_out_a_substance(header: str) -> bool:
    words = words_of(header)
    return bool(_NOT_MEASURED.search(words) or _NOT_A_SUBSTANCE.search(words))


def speaks_of_yield(header: str) -> bool:
    return _YIELD.search(words_of(header)) is not None


def is_well(header: str) -> bool:
    return _WELL.fullmatch(words_of(header)) is not None


def recognise(cell: str) -> float:
    """How much a cell looks like a column's name. A title may have one of the words in it."""
    if len(cell) > _LONGEST or read_header(cell).field == Field.IGNORED:
        return 0
    return 1 / (1 + len(words_of(cell).split()) / 10)
