"""A design as versioned JSON, in a file of its own or in the log."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import msgspec

from rxndesk.errors import InputError
from rxndesk.files import replacing
from rxndesk.paths import resource
from rxndesk.plates.design import Design, Factor, Setting, Tried
from rxndesk.plates.wells import read_well

FORMAT = "rxndesk plate"
VERSION = 1
SUFFIX = ".plate.json"

_ONE_A_LINE = ("factors", "wells", "earlier")


def encode_design(design: Design) -> str:
    """With one line for each factor and each well, so that it reads and compares well."""
    content: dict[str, Any] = {"format": FORMAT, "version": VERSION} | asdict(design)
    lines = [_member(name, value) for name, value in content.items() if name not in _ONE_A_LINE]
    factors = [_json(_given(factor)) for factor in content["factors"]]
    wells = [_member(key, _given(setting)) for key, setting in content["wells"].items()]
    lines += [f'"factors": {_block("[]", factors, 2)}', f'"wells": {_block("{}", wells, 2)}']
    if earlier := list(map(_json, content["earlier"])):
        lines.append(f'"earlier": {_block("[]", earlier, 2)}')
    return _block("{}", lines, 1) + "\n"


def decode_design(text: str, name: str) -> Design:
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
        if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
            raise InputError(f'it lacks "format": "{FORMAT}".')
        if not isinstance(version := content.pop("version", None), int | float):
            raise InputError(f'it lacks "version": {VERSION}.')
        if version > VERSION:
            raise InputError("it was saved by a newer RxnDesk. Please update.")
        if isinstance(wells := content.get("wells"), dict):
            content["wells"] = _without_repeats((_key(k), v) for k, v in wells.items())
        design = msgspec.convert(content, Design, strict=False)
        _check_names([content], Design)
        _check_names(content.get("factors", ()), Factor)
        _check_names(content.get("wells", {}).values(), Setting)
        _check_names(content.get("earlier", ()), Tried)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        reason = re.sub(r"`\$?\.?([^`]*)`", r"“\1”", str(error)).rstrip(".")
        raise InputError(f"{name} cannot be opened as a plate design: {reason}.") from error
    return design


def save_design(design: Design, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(encode_design(design), encoding="utf-8")


def examples() -> dict[str, Path]:
    """The shipped designs, by the short names that the command line takes."""
    paths = sorted(resource("plates").glob(f"*{SUFFIX}"))
    return {path.name.removesuffix(SUFFIX): path for path in paths}


def _key(name: str) -> str:
    well = read_well(name)
    return well.key if well else name


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            raise InputError(f"“{name}” is given twice.")
        members[name] = value
    return members


def _check_names(objects: Iterable[dict[str, Any]], kind: type) -> None:
    """A misspelt name would leave its default in force, without a word."""
    known = [field.name for field in fields(kind)]
    for name in (name for one in objects for name in one if name not in known):
        raise InputError(f"“{name}” is not one of {', '.join(known)}.")


def _given(members: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in members.items() if value}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _member(name: str, value: object) -> str:
    return f"{_json(name)}: {_json(value)}"


def _block(brackets: str, lines: list[str], depth: int) -> str:
    inside = ",".join(f"\n{'  ' * depth}{line}" for line in lines)
    return f"{brackets[0]}{inside}\n{'  ' * (depth - 1)}{brackets[1]}" if lines else brackets
