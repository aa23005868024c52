"""From a request to a saved model with its verdict. The wizard and the command both call this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import torch

from rxndesk.errors import InputError
from rxndesk.models import both
from rxndesk.models.device import choose_device
from rxndesk.models.edits import model as edits
from rxndesk.models.files import ModelCard, ModelFile, find_model, load_model, save_model
from rxndesk.models.library import SHIPPED, Library
from rxndesk.models.loading import build
from rxndesk.models.quick import model as quick
from rxndesk.models.readish import model as readish
from rxndesk.models.scope import Scope
from rxndesk.models.tensors import CPU
from rxndesk.models.tuning import Mode, Target, Tuning
from rxndesk.models.yields import YIELDS, YieldKind
from rxndesk.prediction.lineup import Lineup
from rxndesk.progress import Progress, Step, silently
from training.finetune.data import FEWEST_REACTIONS, Row, read_data
from training.finetune.explain import Explanation, explain
from training.finetune.holdout import choose_split
from training.finetune.outcomes import Trial
from training.finetune.products import tune_products
from training.finetune.request import Report, Request, counted
from training.finetune.tuned import Tuned

_ENOUGH_TESTED = {Mode.QUICK: 500, Mode.FULL: 60, Mode.BOTH: 60}


def finetune(request: Request, progress: Progress = silently, device: str = "auto") -> Report:
    """The model is saved whole or not at all, and is never activated here."""
    Library().new_path(request.name)
    if request.target == Target.PRODUCTS:
        request = replace(request, mode=Mode.FULL)
    base = _base(request)
    data = read_data(request.source, progress)
    measure = request.measure or data.commonest(request.target)
    if Target.of(measure) != request.target:
        raise InputError(f"A model of {request.target} cannot learn from “{measure}” results.")
    rows, left_out = data.rows(measure)
    if len({row.key for row in rows}) < FEWEST_REACTIONS:
        raise data.too_few(measure)
    notes = list(data.notes)
    found = choose_device(device) or CPU
    try:
        tuned = _tune(request, base, measure, rows, found, progress)
    except RuntimeError:  # torch's errors for memory, drivers and missing kernels
        if found == CPU:
            raise
        notes.append("The GPU failed, so the model was trained on the CPU.")
        tuned = _tune(request, base, measure, rows, CPU, progress)
    progress(Step("Saving"))
    created = datetime.now(UTC).replace(microsecond=0)
    tuning = Tuning(request.mode, measure, len(rows), created, tuned.verdict, base.card.lineage)
    card = ModelCard(
        tuned.kind,
        base.card.configuration | ({"measure": measure} if measure else {}),
        tuned.calibration,
        f"{len(rows):,} rows of {data.name}",
        base.card.steps + tuned.steps,
        parent=base.version,
        tuning=tuning,
    )
    scope = Scope.of(row.experiment for row in rows) | Scope.from_tensors(base.tensors)
    save_model(Library().new_path(request.name), card, tuned.tensors | scope.to_tensors())
    return Report(request.name, tuning, data.read, dict(left_out), tuple(notes))


def _base(request: Request) -> ModelFile:
    family = Target.PRODUCTS if request.target == Target.PRODUCTS else Target.YIELD
    file = load_model(find_model(request.base or SHIPPED[family]))
    if file.card.kind in (quick.KIND, both.KIND):
        raise InputError(f"“{file.name}” is a quick model, which cannot be trained further.")
    if file.card.kind != (edits.KIND if family == Target.PRODUCTS else readish.KIND):
        raise InputError(
            f"A model of {request.target} cannot start from “{file.name}”. "
            f"Choose one like “{SHIPPED[family]}”."
        )
    return file


def _tune(
    request: Request,
    file: ModelFile,
    measure: YieldKind | None,
    rows: Sequence[Row],
    device: torch.device,
    progress: Progress,
) -> Tuned:
    base, active = build(file, device), Library().active(request.target)
    seen_by_base = Scope.from_tensors(file.tensors).reactions
    old_file = load_model(find_model(active)) if active else None
    seen_by_old = Scope.from_tensors(old_file.tensors).reactions if old_file else frozenset()
    enough = _ENOUGH_TESTED[request.mode]
    split = choose_split(rows, request.hold_out, enough, seen_by_base, seen_by_old)
    if measure is None:
        found = explain(base.network, [row.experiment for row in rows], progress)
        explained = {key: one for key, one in found.items() if isinstance(one, Explanation)}
        unlearned = counted(Counter(one for one in found.values() if isinstance(one, str)))
        if not explained:
            raise InputError(f"None of these reactions can be learned: {unlearned}.")
        old = Lineup().build(device).products
        tuned = tune_products(base, old, rows, explained, split, request.effort, progress)
        notes = (f"Tested, but not learned from: {unlearned}.",) if unlearned else ()
        return replace(tuned, verdict=replace(tuned.verdict, notes=notes))
    rival = build(old_file, device) if old_file else None
    if measure in YIELDS:
        rival = Lineup().build(device).yields
    trial = Trial(rows, measure, split, base, rival, progress)
    if request.mode == Mode.QUICK:
        return trial.quick()
    return trial.full(request.effort, with_quick=request.mode == Mode.BOTH)
