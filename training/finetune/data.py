"""From a file or the log to rows that can be learned from, with every other row accounted for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice
from pathlib import Path

from rxndesk.chem.normal_form import main_species, species
from rxndesk.errors import InputError
from rxndesk.models.experiment import Experiment, typed_equivalents
from rxndesk.models.scope import reaction_key
from rxndesk.models.tuning import Target
from rxndesk.models.yields import YIELDS, YieldKind
from rxndesk.prediction.case import MAX_MODEL_ATOMS, atom_count
from rxndesk.prediction.wording import KIND_NAMES
from rxndesk.progress import Progress, Step
from rxndesk.records import FAILED_BELOW_PERCENT, Record
from rxndesk.store.log import Log
from rxndesk.tables.mapping import load_mapping
from rxndesk.tables.records import read_records
from training.finetune.request import Source, counted

FEWEST_REACTIONS = 10
MOST_ROWS = 100_000

_WIDEST_BOUNDS = 50
_SHOWN_PROBLEMS = 3


@dataclass(frozen=True)
class Row:
    experiment: Experiment
    key: int
    """The same for repeats."""
    percent: float = 0.0
    day: date | None = None
    project: str = ""


@dataclass(frozen=True)
class Data:
    name: str
    records: Sequence[Record]
    experiments: Sequence[Experiment | str]
    """For each record, what the models see, or the reason why they cannot."""
    held: int = 0
    notes: tuple[str, ...] = ()

    @property
    def read(self) -> int:
        return len(self.records) + self.held

    def commonest(self, target: Target) -> YieldKind | None:
        """The kind of measurement to learn for this target. Kinds are never pooled."""
        if target == Target.PRODUCTS:
            return None
        kinds = [kind for kind in YieldKind if Target.of(kind) == target]
        return max(kinds, key=lambda k: sum(bool(r.result([k])) for r in self.records))

    def rows(self, measure: YieldKind | None) -> tuple[list[Row], Counter[str]]:
        """The usable rows, and how many of the others were left out for each reason.

        They come in an order of their own, so that the order of a file cannot change its model.
        """
        rows, left_out = [], Counter({"could not be read": self.held})
        for record, experiment in zip(self.records, self.experiments, strict=True):
            if isinstance(experiment, str):
                left_out[experiment] += 1
            elif isinstance(percent := _outcome(record, measure), str):
                left_out[percent] += 1
            else:
                key = reaction_key(experiment)
                rows.append(Row(experiment, key, percent, record.performed_on, record.project))
        return sorted(rows, key=lambda row: (row.key, repr(row))), +left_out

    def too_few(self, measure: YieldKind | None) -> InputError:
        rows, left_out = self.rows(measure)
        reasons = [f"Rows left out: {counted(left_out)}.", *self.notes] if left_out else []
        needs = (
            f"Fine-tuning needs at least {FEWEST_REACTIONS} different reactions, and {self.name} "
            f"has {len({row.key for row in rows})} that can be used."
        )
        return InputError(" ".join([needs, *reasons]))


def read_data(source: Source, progress: Progress) -> Data:
    if source.file is None:
        name, held, notes = "the log", 0, []
        records: list[Record] = []
        for record in islice(Log().records(source.log), MOST_ROWS + 1):
            _now_and_then(progress, Step("Reading the log", len(records)))
            records.append(record)
    else:
        path = Path(source.file)
        mapping = load_mapping(Path(source.mapping)) if source.mapping else None
        reading = read_records(path, sheet=source.sheet, mapping=mapping, progress=progress)
        name, records, held = path.name, reading.records, len(reading.held)
        notes = [*reading.notes, *map(str, reading.held[:_SHOWN_PROBLEMS])]
    if len(records) > MOST_ROWS:
        raise InputError(f"There are more than {MOST_ROWS:,} rows in {name}. Choose fewer.")
    records = _with_products(records, progress)
    if predicted := sum(record.product_is_predicted for record in records):
        notes.append(f"In {predicted:,} of the rows, the product is a predicted one.")
    experiments: list[Experiment | str] = []
    for record in records:
        _now_and_then(progress, Step("Reading structures", len(experiments), len(records)))
        experiments.append(_experiment(record))
    return Data(name, records, experiments, held, tuple(notes))


def _now_and_then(progress: Progress, step: Step) -> None:
    if step.done % 100 == 0:
        progress(step)


def _with_products(records: list[Record], progress: Progress) -> list[Record]:
    if all(record.reaction.products or not record.measurements for record in records):
        return records
    from rxndesk.jobs.import_products import with_predicted_products
    from rxndesk.prediction.predictor import Predictor

    return with_predicted_products(records, Predictor(device="cpu"), progress)


def _experiment(record: Record) -> Experiment | str:
    if not record.reaction.products:
        return "no product is given or can be predicted"
    inputs, product = species(record.reaction.inputs), main_species(record.reaction.products)
    if max(atom_count(inputs), atom_count([product])) > MAX_MODEL_ATOMS:
        return f"too large (limit {MAX_MODEL_ATOMS} atoms)"
    amounts = typed_equivalents(record.conditions)
    return Experiment(inputs, (product,), record.temperature_c, record.time_h, amounts)


def _outcome(record: Record, measure: YieldKind | None) -> float | str:
    if measure is None:
        result = record.result((*YIELDS, YieldKind.CONVERSION))
        if result and result.percent < FAILED_BELOW_PERCENT:
            return "the reaction failed"
        return "the product is a predicted one" if record.product_is_predicted else 0.0
    result = record.result([measure])
    if result is None:
        name = KIND_NAMES[measure]
        return f"no {name[0].lower() + name[1:] if name[1].islower() else name}"
    if (result.high or 0) - (result.low or 0) > _WIDEST_BOUNDS:
        return "the result is only a wide range"
    # Rounding makes 0.85 and 85 one number.
    return round(min(max(result.percent, 0), 100), 4)
