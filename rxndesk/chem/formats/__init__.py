"""Reactions in and out of the files and clipboard formats that chemists use."""

from rxndesk.chem.formats.clipboard import CLIPBOARD_TYPES
from rxndesk.chem.formats.ket_reader import read_ket
from rxndesk.chem.formats.ket_writer import write_ket
from rxndesk.chem.formats.reading import (
    FILE_SUFFIXES,
    MAX_INPUT_BYTES,
    read_bytes,
    read_file,
    read_text,
)
from rxndesk.chem.formats.rxn_writer import write_rxn
from rxndesk.chem.formats.scheme import Scheme

__all__ = [
    "CLIPBOARD_TYPES",
    "FILE_SUFFIXES",
    "MAX_INPUT_BYTES",
    "Scheme",
    "read_bytes",
    "read_file",
    "read_ket",
    "read_text",
    "write_ket",
    "write_rxn",
]
