"""Files as their authors saved them, through the import wizard."""

import pytest

from rxndesk.chem.reagents import ReagentBook, Role
from rxndesk.store.log import Log

QUINOLINE, INDAZOLE = "{}c1ccc2ncccc2c1", "{}c1c(C)ccc2c1cnn2C1CCCCO1"
PINACOL, TRIFLUOROBORATE = "CC9(C)C(C)(C)OB(O9)", "[K+].F[B-](F)(F)"
PERERA_NAMES = {
    "6-chloroquinoline": QUINOLINE.format("Cl"),
    "6-Bromoquinoline": QUINOLINE.format("Br"),
    "6-Iodoquinoline": QUINOLINE.format("I"),
    "6-triflatequinoline": QUINOLINE.format("FC(F)(F)S(=O)(=O)O"),
    "6-quinoline-boronic acid hydrochloride": QUINOLINE.format("Cl.OB(O)"),
    "6-Quinolineboronic acid pinacol ester": QUINOLINE.format(PINACOL),
    "Potassium quinoline-6-trifluoroborate": QUINOLINE.format(TRIFLUOROBORATE),
    "2a, Boronic Acid": INDAZOLE.format("OB(O)"),
    "2b, Boronic Ester": INDAZOLE.format(PINACOL),
    "2c, Trifluoroborate": INDAZOLE.format(TRIFLUOROBORATE),
    "2d, Bromide": INDAZOLE.format("Br"),
    "THF_V2": "C1CCOC1",
    "H2O_V2": "O",
}


def check(chemist, path):
    importing = chemist.open("Import")
    importing.open_file(str(path))
    chemist.wait()
    chemist.click(importing.next)
    return importing


@pytest.mark.parametrize(
    ("name", "least"), [("nicolit_literature.csv", 1950), ("minerva_ni_suzuki_SURF.csv.csv", 288)]
)
def test_unknown_reagents_can_be_kept_as_text(chemist, data_dir, name, least):
    importing = check(chemist, data_dir / "wild" / name)
    if importing.check.keep_unknown.isVisible():
        importing.check.keep_unknown.click()
        chemist.wait()
    chemist.click(importing.next)
    assert sum(1 for _ in Log().records()) >= least


def test_a_screen_of_labels_without_products(chemist, data_dir):
    for name, smiles in PERERA_NAMES.items():
        ReagentBook.load().define(name, smiles, Role.REAGENT)
    importing = check(chemist, data_dir / "wild" / "perera_suzuki_SI.xlsx")
    importing.check.predict.click()
    chemist.click(importing.next)
    records = list(Log().records())
    assert len(records) == 5760
    products = {product.smiles for one in records for product in one.reaction.products}
    assert products == {"Cc1ccc2c(cnn2C2CCCCO2)c1-c1ccc2ncccc2c1"}
    assert all(one.product_is_predicted for one in records)
