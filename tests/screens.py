"""A small amination screen, with results that follow a known rule."""

from dataclasses import replace

from rxndesk.plates.design import Along, Design, Factor, Role

PRODUCT = "Cc1ccc(N2CCOCC2)cn1"
LIGANDS = ("XPhos", "SPhos", "RuPhos", "Xantphos", "BINAP", "dppf")
BASES = ("NaOtBu", "Cs2CO3", "K3PO4", "DBU")
FACTORS = (
    Factor("Halide", Role.SUBSTRATE, ("Cc1ccc(Br)cn1",), stock_molar=0.2),
    Factor("Amine", Role.SUBSTRATE, ("C1COCCN1",), amount=1.5),
    Factor("Catalyst", Role.CATALYST, ("Pd(OAc)2",), amount=0.05),
    Factor("Ligand", Role.LIGAND, LIGANDS, Along.COLUMNS, 0.1),
    Factor("Base", Role.BASE, BASES, Along.ROWS, 2.0),
    Factor("Solvent", Role.SOLVENT, ("dioxane",), spare=("toluene", "DMA")),
)
DESIGN = Design("Amination", 24, temperature_c=100, time_h=16, factors=FACTORS)


def with_factor(name, design=DESIGN, **changes):
    factors = (replace(f, **changes) if f.name == name else f for f in design.factors)
    return replace(design, factors=tuple(factors))


def true_yield(ligand, base):
    return 5 + 45 * (ligand == "RuPhos") + 35 * (base == "Cs2CO3")
