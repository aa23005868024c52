"""Recognises a format by its content, whatever the file is called."""

import re
from pathlib import Path

from rxndesk.chem.formats.cdx import CDX_SIGNATURE, cdx_to_tree
from rxndesk.chem.formats.cdxml import cdxml_to_tree, read_chemdraw
from rxndesk.chem.formats.clipboard import unpack_mdlct
from rxndesk.chem.formats.inchi import read_inchis
from rxndesk.chem.formats.ket_reader import read_ket
from rxndesk.chem.formats.mdl import read_molfiles, read_rxn
from rxndesk.chem.formats.rdf import read_rdf
from rxndesk.chem.formats.scheme import Scheme, located
from rxndesk.chem.parser import parse_reaction
from rxndesk.errors import InputError
from rxndesk.files import text_of

FILE_SUFFIXES = (
    *(".cdxml", ".cdx", ".rxn", ".rdf", ".mol", ".sdf", ".sd", ".ket"),
    *(".smi", ".smiles", ".rsmi", ".cxsmiles", ".inchi", ".txt"),
)
MAX_INPUT_BYTES = 10_000_000

_NOT_SUPPORTED = "Use CDXML, CDX, RXN, RDF, MOL, SDF, KET, SMILES or InChI."
_MOLFILE_MARK = re.compile(r"^M  END|\d V[23]000[ \t]*$", re.MULTILINE)


def read_file(path: Path | str) -> tuple[Scheme, ...]:
    """Read the schemes in a file. A refusal starts with the file's name."""
    path = Path(path)
    with located(path.name):
        try:
            with path.open("rb") as file:
                data = file.read(MAX_INPUT_BYTES + 1)
        except OSError as error:
            raise InputError(f"The file cannot be opened ({error.strerror}).") from error
        return read_bytes(data)


def read_bytes(data: bytes) -> tuple[Scheme, ...]:
    """Read the content of a file, or of one of the `CLIPBOARD_TYPES`."""
    _check_size(len(data))
    if data.startswith(CDX_SIGNATURE):
        return (read_chemdraw(cdx_to_tree(data)),)
    text = text_of(unpack_mdlct(data))
    if "\0" in text.rstrip("\0"):
        raise InputError(f"This is not a chemical file, or it is damaged. {_NOT_SUPPORTED}")
    return read_text(text)


def read_text(text: str) -> tuple[Scheme, ...]:
    """Read typed or pasted text. There is always at least one scheme."""
    _check_size(len(text))
    text = text.removeprefix("\ufeff").rstrip("\0").replace("\r\n", "\n").replace("\r", "\n")
    start = text.lstrip()
    if not start:
        raise InputError("There is nothing to read: it is empty.")
    if start.startswith(("$RDFILE", "$RFMT")):
        return read_rdf(start)
    if start.startswith("$RXN"):
        return (read_rxn(start),)
    if start.startswith("<"):
        return (_read_xml(start),)
    if _MOLFILE_MARK.search(text):
        return (read_molfiles(text),)
    if start.startswith("{"):
        return (_read_filled_ket(start),)
    if start.startswith("InChI="):
        return (read_inchis(start),)
    return _read_smiles(text)


def _check_size(size: int) -> None:
    if size > MAX_INPUT_BYTES:
        raise InputError(f"The input is too large (limit {MAX_INPUT_BYTES // 1_000_000} MB).")


def _read_xml(text: str) -> Scheme:
    if "<CDXML" not in text:
        raise InputError(f"This XML is not a ChemDraw drawing, or it is damaged. {_NOT_SUPPORTED}")
    return read_chemdraw(cdxml_to_tree(text))


def _read_filled_ket(text: str) -> Scheme:
    scheme = read_ket(text)
    if scheme is None:
        raise InputError("The drawing is empty.")
    return scheme


def _read_smiles(text: str) -> tuple[Scheme, ...]:
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    if len(lines) == 1 or not all(">" in line for line in lines.values()):
        return (Scheme(parse_reaction(text)),)
    schemes = []
    for number, line in lines.items():
        with located(f"Line {number}"):
            schemes.append(Scheme(parse_reaction(line)))
    return tuple(schemes)
