import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The networks are small, and threads that wait for each other on a busy machine are very slow.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty data folder, so that no test touches the real one."""
    folder = tmp_path / "home"
    monkeypatch.setenv("RXNDESK_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def data_dir():
    """The public data sets, which are not part of the project."""
    if not (folder := os.environ.get("RXNDESK_DATA")):
        pytest.skip("the public data sets are missing; set RXNDESK_DATA to their folder")
    return Path(folder)


@pytest.fixture(scope="session")
def predictor():
    """The shipped weights, on the CPU."""
    from rxndesk import Predictor

    return Predictor(device="cpu")


@pytest.fixture(scope="session")
def peptide():
    """Sixty residues."""
    return "N" + "[C@@H](CC(C)C)C(=O)N" * 59 + "CC(=O)O"
