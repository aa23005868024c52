"""The licences of everything that the bundle holds, as one text."""

import re
import sys
import sysconfig
from collections.abc import Collection, Iterator
from importlib.metadata import distribution
from pathlib import Path

_LICENCE_FILE = re.compile(r"(?i)(^|/)(licen[cs]es?|copying|notice)([./_-]|$)")
_HEAD = """RxnDesk is under the MIT licence. It comes with the programs below, each under its own.

Qt and PySide6 are used under the LGPL, version 3. They are separate libraries in the folder
_internal, and you may replace them. Their source and the licences of their parts, Chromium among
them, are at https://download.qt.io and https://doc.qt.io/qt-6/licenses-used-in-qt.html.
The data behind the models is credited in the manual, under Models."""


def notices(distributions: Collection[str], others: Collection[Path]) -> str:
    """`others` are further licence files, such as the sketcher's."""
    parts = [_HEAD, *(text for name in sorted(distributions) for text in _of_distribution(name))]
    python = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    parts += [f"Python {sys.version.split()[0]}: PSF licence"]
    parts += [_text(path) for path in (python, *others) if path.is_file()]
    return f"\n\n{'=' * 79}\n\n".join(parts)


def _of_distribution(name: str) -> Iterator[str]:
    found = distribution(name)
    stated = found.metadata.get_all("License-Expression") or found.metadata.get_all("License")
    yield f"{found.name} {found.version}: {stated[0] if stated else 'see below'}"
    for file in found.files or ():
        if _LICENCE_FILE.search(file.as_posix()) and file.suffix not in (".py", ".pyc"):
            yield f"{found.name}, {file.name}\n\n{_text(Path(str(file.locate())))}"


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
