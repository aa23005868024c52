"""Many small arrays of different lengths, stored end to end."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from rxndesk.errors import RxnDeskError
from rxndesk.files import replacing

Record = Mapping[str, NDArray[Any]]

_LENGTHS = ".lengths"


def save_records(path: Path, records: Sequence[Record]) -> None:
    arrays = {}
    for name in records[0]:
        # safetensors writes an array's memory as it lies, and reads it back in row order.
        arrays[name] = np.ascontiguousarray(np.concatenate([record[name] for record in records]))
        arrays[name + _LENGTHS] = np.array([len(record[name]) for record in records], np.int32)
    with replacing(path) as draft:
        save_file(arrays, draft)


class Records:
    """The records of a folder's files, read as one list."""

    def __init__(self, folder: Path) -> None:
        self.paths = sorted(folder.glob("*.safetensors"))
        if not (files := [load_file(path) for path in self.paths]):
            raise RxnDeskError(f"{folder} has no examples. Run `prepare` first.")
        self._arrays = {name: np.concatenate([file[name] for file in files]) for name in files[0]}
        self._starts = {
            name: np.concatenate([[0], np.cumsum(self.lengths(name))])
            for name in self._arrays
            if not name.endswith(_LENGTHS)
        }

    def __len__(self) -> int:
        return len(next(iter(self._starts.values()))) - 1

    def __getitem__(self, row: int) -> Record:
        return {name: self._arrays[name][s[row] : s[row + 1]] for name, s in self._starts.items()}

    def lengths(self, name: str) -> NDArray[np.int32]:
        return self._arrays[name + _LENGTHS]

    def column(self, name: str) -> NDArray[Any]:
        """One field of all the records, end to end."""
        return self._arrays[name]
