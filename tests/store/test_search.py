from datetime import date

import pytest

from rxndesk import InputError, parse_reaction
from rxndesk.chem.fingerprints import Substructure, fingerprint
from rxndesk.progress import silently
from rxndesk.store import notebook
from rxndesk.store.listing import LogFilter, Search, Writing
from rxndesk.store.log import Log
from rxndesk.store.search import Searcher
from rxndesk.store.structures import index_all
from tests.cli.running import rxndesk
from tests.notes import TABLE, import_notes


@pytest.fixture
def find(tmp_path):
    import_notes(tmp_path)
    notebook.write(Log(), 4, Writing("Amides", "NB-7/12", None, ("Scale-Up",), ""), {})
    searcher = Searcher()

    def find(search, count=10):
        index_all(Log(), silently)
        like, found, start = parse_reaction(search.like) if search.like else None, [], 0
        while start is not None:
            page = searcher.page(Log(), search, like, start, count)
            found, start = found + [number for number, _ in page.entries], page.next_start
        return found

    return find


def test_each_way_to_search(find):
    march = LogFilter(since=date(2026, 3, 3), until=date(2026, 3, 9))
    expected = {
        Search(): [4, 3, 2, 1],
        Search("pd k2co3"): [1],
        Search("SÄULE"): [1],
        Search("50%"): [1],
        Search("_"): [],
        Search("'; DROP TABLE entries; --"): [],
        Search("nb-7 scale"): [4],
        Search(tag="Scale-Up"): [4],
        Search(measured_only=True): [3, 2, 1],
        Search(within=LogFilter(("Kinase",))): [2, 1],
        Search(within=march): [2],
        Search(substructure="C1=CC=NC=C1"): [4, 2, 1],  # HATU has a pyridine ring.
        Search(substructure="[#6]C(=O)[NH][CX4]"): [4, 3],
        Search("kinase", substructure="Clc"): [1],
        Search(substructure="C#N"): [],
        Search(like="Brc1cccnc1.OB(O)c1cnn(CC)c1>>CCn1cc(-c2cccnc2)cn1"): [2, 1],
    }
    assert {search: find(search) for search in expected} == expected
    assert {search: find(search, count=1) for search in expected} == expected


def test_a_search_follows_corrections_undoing_and_deleting(find, tmp_path):
    assert find(Search(substructure="C1CCC1")) == []
    (tmp_path / "again.csv").write_text(TABLE.replace("NC1CC1", "NC1CCC1"), encoding="utf-8")
    rxndesk("import", tmp_path / "again.csv")
    assert (find(Search(substructure="C1CCC1")), find(Search(substructure="C1CC1"))) == ([4], [])
    rxndesk("log", "undo", 2)
    assert find(Search(substructure="C1CC1")) == [4]
    notebook.set_deleted(Log(), 4, True)
    assert find(Search(substructure="C1CC1")) == []


@pytest.mark.parametrize(
    "query",
    [
        "c1cc[nH]c1",
        "[OH]c",
        "C(F)(F)F",
        "[N+](=O)[O-]",
        "[R2]",
        "[CH2][NH2]",
        "c:c-[#8;H1]",
        "[Na+]",
        "[r5]",
    ],
)
def test_neither_shortcut_loses_a_match(query):
    species = ["NCc1c(O)c([N+](=O)[O-])c2[nH]ccc2c1C(F)(F)F", "[Na+]"]
    part = Substructure(query)
    assert part.may_be_in(fingerprint(species, [])[None]).all()
    assert (part.is_in(species), part.is_in(["CCOCC"])) == (True, False)


@pytest.mark.parametrize("query", ["c1cc(", "benzene ring", "C" * 501], ids=len)
def test_a_bad_substructure_is_refused(query):
    with pytest.raises(InputError, match=r"neither SMILES|too long"):
        Substructure(query)
