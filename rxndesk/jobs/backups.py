"""Everything in the data folder that the user made, as one zip file, and back."""

import re
import shutil
import tempfile
import zipfile
import zlib
from datetime import datetime
from pathlib import Path

from rxndesk.errors import InputError, RxnDeskError
from rxndesk.files import replacing
from rxndesk.paths import data_folder
from rxndesk.store.database import BACKUPS, copy_database, is_whole, open_database
from rxndesk.store.log import FILE_NAME

# Only these are written on restoring, so no name in a zip file can lead out of the folder.
_OWN_FILE = re.compile(r"reagents\.json|draft\.plate\.json|(models|mappings)/[^./\\:][^/\\:]*")
_MOST_BYTES = 50 * 2**30


def usual_name() -> str:
    return f"RxnDesk {datetime.now():%Y-%m-%d %H.%M.%S}.zip"


def back_up(path: Path) -> None:
    """It is safe while the app is in use."""
    home = data_folder()
    with (
        replacing(path) as draft,
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        open_database(home / FILE_NAME)
        copy_database(home / FILE_NAME, Path(scratch, FILE_NAME))
        archive.write(Path(scratch, FILE_NAME), FILE_NAME)
        for file in _own_files(home):
            archive.write(file, file.relative_to(home))


def restore(path: Path) -> Path:
    """Take the backup's log and files. Gives the place where what was there before is kept."""
    home = data_folder()
    try:
        with tempfile.TemporaryDirectory(dir=home) as name:
            unpacked = _unpack(path, Path(name))
            kept = _keep_what_is_there(home)
            copy_database(unpacked / FILE_NAME, home / FILE_NAME)
            for file in _own_files(unpacked):
                target = home / file.relative_to(unpacked)
                target.parent.mkdir(exist_ok=True)
                file.replace(target)
    except OSError as error:
        raise RxnDeskError(f"{path.name} cannot be restored: {error.strerror}.") from error
    return kept


def _own_files(folder: Path) -> list[Path]:
    files = (file for pattern in ("*", "*/*") for file in folder.glob(pattern) if file.is_file())
    return sorted(f for f in files if _OWN_FILE.fullmatch(f.relative_to(folder).as_posix()))


def _unpack(path: Path, folder: Path) -> Path:
    """A bare log is taken too, such as the copy that is made before a migration."""
    if path.suffix == ".sqlite":
        shutil.copyfile(path, folder / FILE_NAME)
    else:
        try:
            with zipfile.ZipFile(path) as archive:
                own = [one for one in archive.infolist() if _OWN_FILE.fullmatch(one.filename)]
                own.append(archive.getinfo(FILE_NAME))
                if sum(one.file_size for one in own) > _MOST_BYTES:
                    raise InputError(f"{path.name} is too large to be a RxnDesk backup.")
                archive.extractall(folder, own)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
            raise InputError(f"{path.name} is damaged or is not a RxnDesk backup.") from error
    if not is_whole(folder / FILE_NAME):
        raise InputError(f"The log in {path.name} is damaged.")
    open_database(folder / FILE_NAME, called=f"The log in {path.name}")
    return folder


def _keep_what_is_there(home: Path) -> Path:
    kept = home / BACKUPS / f"before restoring, {usual_name()}"
    kept.parent.mkdir(exist_ok=True)
    if not (home / FILE_NAME).exists() or is_whole(home / FILE_NAME):
        back_up(kept)
        return kept
    (kept := kept.with_suffix("")).mkdir(exist_ok=True)
    for file in _own_files(home):
        (kept / file.relative_to(home)).parent.mkdir(exist_ok=True)
        shutil.copyfile(file, kept / file.relative_to(home))
    for file in home.glob(f"{FILE_NAME}*"):  # A damaged log cannot be written over.
        file.replace(kept / file.name)
    return kept
