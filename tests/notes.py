"""A small log, as a chemist's might be."""

from tests.cli.running import rxndesk

TABLE = """experiment,project,date,reaction,conditions,yield,notes
A-1,Kinase,2026-03-02,Clc1ccc(Br)cn1.OB(O)c1ccccc1>>Clc1ccc(-c2ccccc2)cn1,"Pd(PPh3)4, K2CO3, 90 C",71,Säule: 50% EtOAc
A-2,Kinase,2026-03-09,Brc1cccnc1.OB(O)c1cnn(C)c1>>Cn1cc(-c2cccnc2)cn1,"Pd(OAc)2, KF",0,black at once
B-1,Amides,2026-05-01,CC(=O)Cl.NCc1ccccc1>>CC(=O)NCc1ccccc1,"Et3N, DCM",>95,=1+1 <b>bold</b>
B-2,Amides,2026-05-02,CC(=O)O.NC1CC1>>CC(=O)NC1CC1,"HATU, DIPEA",,not run yet
"""  # noqa: E501


def import_notes(folder):
    (path := folder / "notes.csv").write_text(TABLE, encoding="utf-8")
    rxndesk("import", path)
    return path
