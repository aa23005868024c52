"""A log of many patent reactions, for timing the notebook on."""

import os
import subprocess
import sys
import time
from datetime import date, timedelta
from itertools import islice
from pathlib import Path

from rdkit import Chem
from sqlalchemy import func, insert, select

from rxndesk.chem.notation import MAP_NUMBER, split_reaction
from rxndesk.progress import silently
from rxndesk.store.database import now
from rxndesk.store.log import FILE_NAME, Log
from rxndesk.store.schema import Entry, Measurement
from rxndesk.store.structures import index_all
from training.benchmarks.running import empty_home
from training.corpus import patent_rows


def time_notebook(data: Path, rows: int, kept: Path | None) -> None:
    with empty_home() as scratch:
        (home := kept or scratch).mkdir(parents=True, exist_ok=True)
        _fill(log := Log(home / FILE_NAME), data, rows)
        start = time.monotonic()
        index_all(log, silently)
        print(f"Indexing took {time.monotonic() - start:.0f} s.", file=sys.stderr)
        command = [sys.executable, "-m", "rxndesk.ui.stopwatch", "notebook"]
        subprocess.run(command, env=os.environ | {"RXNDESK_HOME": str(home)}, check=True)


def _fill(log: Log, data: Path, rows: int) -> None:
    """Real reactions, with made-up ids, dates and yields. An import would take minutes more."""
    reactions = filter(None, (_canonical(row["reaction"]) for row in patent_rows(data, "train")))
    with log.writing() as session:
        if session.scalar(select(func.count(Entry.id))):
            return
        entries = [
            {
                "id": number,
                "created_utc": now(),
                "input_text": smiles,
                "conditions_text": "",
                "reaction_smiles": smiles,
                "experiment_id": f"EXP-{number}",
                "project": f"Project {number % 30}",
                "performed_on": date(2015, 1, 1) + timedelta(days=number // 30),
            }
            for number, smiles in enumerate(islice(reactions, rows), 1)
        ]
        results = [
            {"entry_id": n, "kind": "isolated", "raw_text": str(n % 97), "percent": n % 97}
            for n in range(1, len(entries) + 1)
        ]
        session.connection().execute(insert(Entry), entries)
        session.connection().execute(insert(Measurement), results)


def _canonical(text: str) -> str:
    notation = split_reaction(MAP_NUMBER.sub("]", text))
    sides = (notation.reactants, notation.agents, notation.products)
    mols = [Chem.MolFromSmiles(".".join(side)) for side in sides]
    return "" if None in mols else ">".join(map(Chem.MolToSmiles, mols))
