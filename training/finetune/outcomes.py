"""Fine-tuning on yields, conversions or ee: fit, judge on held-out rows, and fit on all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from rxndesk.models import both
from rxndesk.models.quick import model as quick
from rxndesk.models.quick.model import QuickModel
from rxndesk.models.readish import model as readish
from rxndesk.models.tuning import Finding, HoldOut, Verdict
from rxndesk.models.yields import Estimator, YieldEstimate, YieldKind
from rxndesk.prediction.outcomes import Outcomes
from rxndesk.progress import Progress, Step
from training.finetune import verdict as judging
from training.finetune.data import Row
from training.finetune.full import OWN_TABLE, FullFitter
from training.finetune.holdout import Split
from training.finetune.meter import Meter
from training.finetune.tuned import Tuned

_AT_ONCE = 256
_FEW_TEST_ROWS = 40
_LEAST_COVERAGE = 80


@dataclass(frozen=True)
class Trial:
    rows: Sequence[Row]
    measure: YieldKind
    split: Split
    base: readish.YieldModel
    old: Outcomes | Estimator | None
    """What answers for this measure today."""
    progress: Progress

    def quick(self) -> Tuned:
        verdict = self._judge(lambda trained, tested: self._estimate(self._fit(trained), tested))
        model = self._fit(self.rows)
        return Tuned(quick.KIND, model.calibration, model.to_tensors(), verdict)

    def full(self, effort: float, with_quick: bool) -> Tuned:
        fitter = FullFitter(self.base, self.measure, self.split.hold_out, effort)
        fits = [*(trained for trained, _ in self.split.parts(self.rows)), self.rows]
        meter = Meter(self.progress, sum(map(fitter.steps_for, fits)))
        fitter.prepare(self.rows, meter)

        def predict(trained: Sequence[Row], tested: Sequence[Row]) -> list[YieldEstimate]:
            model = fitter.fit_to_test(trained, meter)
            fitter.learn_from_test(model, tested)
            return self._estimate(
                both.BothModel(model, self._fit(trained)) if with_quick else model, tested
            )

        verdict = self._judge(predict)
        model = fitter.fit_to_all(self.rows, meter)
        steps = fitter.steps_for(self.rows)
        if with_quick:
            pair = both.BothModel(model, self._fit(self.rows))
            return Tuned(both.KIND, pair.calibration, pair.to_tensors(), verdict, steps)
        return Tuned(readish.KIND, dict(model.tails), model.to_tensors(), verdict, steps)

    def _fit(self, rows: Sequence[Row]) -> QuickModel:
        experiments, percents = [row.experiment for row in rows], [row.percent for row in rows]
        return quick.fit_quick(self.base, self.measure, experiments, percents, self.progress)

    def _judge(
        self, predict: Callable[[Sequence[Row], Sequence[Row]], list[YieldEstimate]]
    ) -> Verdict:
        rows: list[Row] = []
        new: list[YieldEstimate] = []
        averages: list[float] = []
        for trained, tested in self.split.parts(self.rows):
            rows += tested
            new += predict(trained, tested)
            averages += [judging.measured(trained).mean()] * len(tested)
        old = self._estimate(self.old, rows) if self.old else []
        errors, of_average = (
            judging.errors_of(new, rows),
            np.array(averages) - judging.measured(rows),
        )
        of_old = judging.errors_of(old, rows) if old else None
        finding = Finding.BETTER
        if not judging.beats(errors, of_average, rows):
            finding = Finding.NO_BETTER_THAN_AVERAGE
        elif of_old is not None and not judging.beats(errors, of_old, rows):
            finding = Finding.NO_BETTER_THAN_OLD
        score = judging.score(errors, rows, new)
        return Verdict(
            finding,
            self.split.hold_out,
            self.split.words,
            len(rows),
            score,
            old=None if of_old is None else judging.score(of_old, rows, old),
            old_model=self.old.version if self.old else None,
            average=judging.score(of_average, rows),
            notes=self._caveats(rows, score.coverage or 0),
            parity=judging.parity(new, rows),
        )

    def _estimate(self, model: Outcomes | Estimator, rows: Sequence[Row]) -> list[YieldEstimate]:
        estimates = []
        for start in range(0, len(rows), _AT_ONCE):
            self.progress(Step("Testing", start, len(rows)))
            some = [row.experiment for row in rows[start : start + _AT_ONCE]]
            estimates += model.estimate(some, [self.measure] * len(some))
        return estimates

    def _caveats(self, rows: Sequence[Row], coverage: float) -> tuple[str, ...]:
        public = readish.Memory(
            {key: seen for key, seen in self.base.memory.tables.items() if key[1] != OWN_TABLE}
        )
        familiar = sum(bool(public.kinds_that_know(row.experiment)) for row in rows)
        caveats = {
            "Rows held out at random flatter a model: expect larger errors on new substrates.": (
                self.split.hold_out == HoldOut.RANDOM
            ),
            "There are few test rows, so these figures are rough.": len(rows) < _FEW_TEST_ROWS,
            "The old model was trained on some of the test rows, which flatters it.": (
                not self.split.is_new_to_old
            ),
            "Most test rows look like public data that the shipped model was trained on, which "
            "flatters both models.": 2 * familiar > len(rows),
            "The intervals were too narrow for the held-out rows.": coverage < _LEAST_COVERAGE,
        }
        return tuple(sentence for sentence, applies in caveats.items() if applies)
