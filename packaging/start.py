"""Set RxnDesk up in `.venv` if need be, then run it.

python packaging/start.py              open the window
python packaging/start.py test [...]   run the tests
python packaging/start.py lint         run ruff, mypy and import-linter
python packaging/start.py bundle       build the desktop bundle in dist/
python packaging/start.py predict ...  or any other `rxndesk` command
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
TORCH = "torch==2.13.0"
TORCH_INDEX = "https://download.pytorch.org/whl"


def run(program: str, *arguments: str, folder: Path | None = None) -> int:
    return subprocess.call([PROGRAMS / program, *arguments], cwd=folder)


def install(*arguments: str, quietly: bool = False) -> bool:
    command = [str(PROGRAMS / "python"), "-m", "pip", "install", *arguments]
    output = subprocess.DEVNULL if quietly else sys.stderr  # Standard output is for results.
    return subprocess.call(command, stdout=output, stderr=output) == 0


def install_torch() -> bool:
    """PyPI's torch is a CUDA build of several gigabytes on Linux, and CPU-only on Windows."""
    has_nvidia = shutil.which("nvidia-smi") is not None
    if sys.platform == "linux" and not has_nvidia:
        # A site's own package mirror may have the CPU build, and be all that can be reached.
        mirrored = install(f"{TORCH}+cpu", quietly=True)
        return mirrored or install(TORCH, "--index-url", f"{TORCH_INDEX}/cpu")
    if sys.platform == "win32" and has_nvidia:
        return install(TORCH, "--index-url", f"{TORCH_INDEX}/cu130")
    return install(TORCH)


def set_up(for_development: bool) -> None:
    """Install, unless that was done since the requirements or the sketcher last changed."""
    sources = [ROOT / "pyproject.toml", *sorted((ROOT / "resources" / "sketcher").glob("*.*"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    stamp = ENVIRONMENT / ("installed-for-development" if for_development else "installed")
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Setting RxnDesk up. The first time takes a few minutes.", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    project = f"{ROOT}[dev]" if for_development else str(ROOT)
    if not (install_torch() and install("--editable", project)):
        sys.exit("RxnDesk could not be set up. The messages above say why.")
    stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything checks the version)
        sys.exit("RxnDesk needs Python 3.11 or later.")
    set_up(for_development=arguments[:1] in (["test"], ["lint"]))
    if arguments[:1] == ["test"]:
        return run("pytest", "-n", "2", "--dist", "worksteal", *arguments[1:], folder=ROOT)
    if arguments == ["bundle"]:
        is_ready = install("--editable", f"{ROOT}[bundle]")
        return run("python", str(ROOT / "packaging" / "bundle.py")) if is_ready else 1
    if arguments == ["lint"]:
        checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
        return int(any([run(*check, folder=ROOT) for check in checks]))  # noqa: C419 (run them all)
    return run("rxndesk", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
