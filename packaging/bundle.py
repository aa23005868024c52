"""Build the desktop bundle for this system, in `dist/`. It needs the `bundle` extra."""

import ast
import shutil
import sys
import tempfile
from importlib.metadata import packages_distributions
from pathlib import Path

import PyInstaller.__main__
from notices import notices
from PySide6.QtGui import QImageReader

ROOT = Path(__file__).resolve().parents[1]
NAME = "RxnDesk"

_LEFT_OUT = (
    *("training.benchmarks", "IPython", "matplotlib", "pandas", "sklearn", "tkinter", "pytest"),
    *("hypothesis", "mypy", "numba", "xgboost", "PIL", "cairo", "indigo", "tensorboard"),
)
"""Optional companions of our libraries, which would be taken along if they were installed."""
_REPORTED = ("rxndesk", "torch", "rdkit", "PySide6", "numpy", "sqlalchemy")
_RESOURCES = ("icons", "models", "plates", "reagents", "sketcher/dist")


def build(scratch: Path) -> Path:
    """The window imports its workspaces and tasks by name, so every module of ours is named."""
    resources = ROOT / "resources"
    data = {resources / part: f"rxndesk/resources/{part}" for part in _RESOURCES}
    data |= dict.fromkeys(resources.glob("*.*"), "rxndesk/resources")
    data[ROOT / "rxndesk/store/migrations"] = "rxndesk/store/migrations"  # Alembic reads files.
    modules = [
        ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for package in ("rxndesk", "training/finetune")
        for file in (ROOT / package).rglob("*.py")
    ]
    PyInstaller.__main__.run(
        [
            str(ROOT / "packaging" / "launch.py"),
            *("--name", NAME, "--noconfirm", "--paths", str(ROOT), "--icon", str(_icon(scratch))),
            *(
                "--distpath",
                str(ROOT / "dist"),
                "--workpath",
                str(scratch),
                "--specpath",
                str(scratch),
            ),
            # A program without a console has no standard streams on Windows, and helpers need them.
            *(["--windowed"] if sys.platform == "darwin" else ["--hide-console", "hide-early"]),
            *(f"--add-data={source}:{target}" for source, target in data.items()),
            *(f"--hidden-import={module}" for module in modules),
            *(f"--copy-metadata={name}" for name in _REPORTED),
            *(f"--exclude-module={module}" for module in _LEFT_OUT),
        ]
    )
    return ROOT / "dist" / NAME


def write_notices(scratch: Path, bundle: Path) -> None:
    """For the packages that PyInstaller took, by its own list of them."""
    modules = ast.literal_eval((scratch / NAME / "PYZ-00.toc").read_text(encoding="utf-8"))[1]
    found = {name.partition(".")[0] for name, *_ in modules}
    found |= {path.name for path in (bundle / "_internal").iterdir()}
    owners = packages_distributions()
    distributions = {owner for name in found for owner in owners.get(name, ())} - {"rxndesk"}
    others = sorted((ROOT / "resources" / "sketcher").rglob("*.txt"))
    (bundle / "THIRD-PARTY-NOTICES.txt").write_text(
        notices(distributions, others), encoding="utf-8"
    )
    shutil.copy(ROOT / "LICENSE", bundle / "LICENSE.txt")


def _icon(scratch: Path) -> Path:
    """PyInstaller turns a PNG into each system's own format."""
    reader = QImageReader(str(ROOT / "resources" / "icons" / "rxndesk.svg"))
    reader.setScaledSize(reader.size() * (512 / reader.size().width()))
    if not reader.read().save(str(path := scratch / "rxndesk.png")):
        sys.exit(f"The icon cannot be drawn: {reader.errorString()}")
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        bundle = build(scratch := Path(name))
        write_notices(scratch, bundle)
        if sys.platform == "linux":
            shutil.copy(scratch / "rxndesk.png", bundle)
            shutil.copy(ROOT / "packaging" / "add-to-menu.sh", bundle)
        if sys.platform == "darwin":
            for text in bundle.glob("*.txt"):
                shutil.copy(text, ROOT / "dist")
    print(f"The bundle is in {bundle.parent}.")


if __name__ == "__main__":
    main()
