"""A made-up group's ELN: Suzuki couplings whose yields follow a rule that can be learned."""

import csv
import io
import random
import re
from datetime import date, timedelta
from itertools import product

ARYLS = [
    *("c1ccc(C)cc1", "c1ccc(OC)cc1", "c1ccc(F)cc1", "c1ccc(C#N)cc1", "c1cccnc1", "c1ccc(C)nc1"),
    *("c1cncnc1", "c1ccc2ccccc2c1", "c1ccc(C(F)(F)F)cc1", "c1cccc(C(C)=O)c1"),
]
LIGANDS = {"XPhos": 45, "SPhos": 30, "PPh3": 0, "dppf": 15}
BASES = {"K3PO4": 35, "K2CO3": 20, "Et3N": 0}
BORONIC_ACID = "OB(O)c1ccsc1"


def experiments():
    """120 of them, in the order in which they were run."""
    chance = random.Random(0)
    return [
        {
            "experiment": f"AB-{number + 1}",
            "date": date(2025, 1, 13) + timedelta(days=number // 2),
            "bromide": f"Br{aryl}",
            "boronic acid": BORONIC_ACID,
            "catalyst": "Pd(OAc)2",
            "ligand": ligand,
            "base": base,
            "product": f"s3ccc(c3){aryl}",
            "yield": round(10 + LIGANDS[ligand] + BASES[base] + chance.gauss(0, 3), 1),
        }
        for number, (aryl, ligand, base) in enumerate(product(ARYLS, LIGANDS, BASES))
    ]


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_export(path, rows):
    """As an ELN saves it: a title, semicolons, decimal commas, and a row for each component."""
    roles = {"bromide": "Reactant", "boronic acid": "Reactant", "product": "Product"}
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";")
    writer.writerows([["Ausfuhr für Gruppe 3"], []])
    writer.writerow(["Experiment ID", "Date", "Role", "Compound", "Temp (°C)", "Yield (%)"])
    for row in rows:
        for name in ("bromide", "boronic acid", "catalyst", "ligand", "base", "product"):
            result = re.sub(r"(?<=\d)\.", ",", str(row["yield"])) if name == "product" else ""
            about = [row["experiment"], f"{row['date']:%d.%m.%Y}"]
            writer.writerow([*about, roles.get(name, name), row[name], "80", result])
    path.write_bytes(text.getvalue().encode("cp1252"))
    return path
