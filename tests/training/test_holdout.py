from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from rxndesk.models.experiment import Experiment
from rxndesk.models.tuning import HoldOut
from training.finetune.data import Row
from training.finetune.holdout import Split, choose_split, try_split
from training.finetune.rehearsal import made_up_mixtures


def row(reaction, day=None, project=""):
    experiment = Experiment((str(reaction),), ("C" * (1 + reaction % 9),))
    return Row(experiment, reaction, 50, day and date.fromordinal(700_000 + day), project)


ROWS = st.lists(
    st.builds(row, st.integers(0, 40), st.integers(1, 30), st.sampled_from("ABC")), min_size=30
)


@given(ROWS, st.sampled_from(HoldOut))
def test_repeats_stay_on_one_side(rows, hold_out):
    split = try_split(rows, hold_out, 100)
    for trained, tested in split.parts(rows) if isinstance(split, Split) else ():
        assert trained
        assert {one.key for one in trained}.isdisjoint(one.key for one in tested)
        if hold_out == HoldOut.PRODUCT:
            products = {one.experiment.products for one in trained}
            assert products.isdisjoint(one.experiment.products for one in tested)


def test_the_default_is_the_strictest_that_the_data_allows():
    def default(rows):
        return choose_split(rows, None, 10).hold_out

    assert default([row(n, n + 1, "AB"[n % 2]) for n in range(50)]) == HoldOut.DATE
    assert default([row(n, None, "AB"[n % 2]) for n in range(50)]) == HoldOut.PROJECT
    assert default([row(n) for n in range(50)]) == HoldOut.PRODUCT
    assert default([row(9 * n) for n in range(50)]) == HoldOut.RANDOM


def test_what_the_base_was_trained_on_is_never_a_test_row():
    split = choose_split([row(n, n + 1) for n in range(60)], None, 10, set(range(50, 60)))
    assert max(split.folds[0]) == 49


def test_every_recipe_of_the_rehearsal_grammar_gives_a_mixture():
    assert len(set(made_up_mixtures(400, seed=3))) > 350
