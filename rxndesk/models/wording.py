"""A model's card and verdict in words, alike in the window and on the command line."""

from rxndesk.models.files import ModelCard
from rxndesk.models.tuning import Finding, Mode, Score, Target, Tuning, Verdict

_HEADLINES = {
    Finding.BETTER: "Better than what you have now",
    Finding.NO_BETTER_THAN_OLD: "No better than the old model",
    Finding.NO_BETTER_THAN_AVERAGE: "No better than the average",
    Finding.FORGETS: "It forgets common chemistry",
}

_PRODUCTS = {
    "Licences": "The patent reactions are CC0; some came by way of SynRXN (CC BY 4.0).",
    "Limits": "Patents report only successes. It ignores amounts, temperature and time.",
}
_ABOUT = {
    "edits": _PRODUCTS,
    "transformer": _PRODUCTS,
    "readish": {
        "Licences": "Patents: CC0. Tables: MIT, Apache-2.0, CC BY 4.0 and CC BY-SA 4.0; the "
        "manual credits each one.",
        "Limits": "It ranks well inside a screen that it knows. For a new reaction it is little "
        "better than the average, and it rests on patents, which report only successes. On a "
        "screen unlike its own, it ranks no better than chance and its interval is too narrow.",
    },
    "readish-body": {"Limits": "It predicts nothing. Training and benchmarks start from it."},
    "readish-classes": {"Limits": "It knows 50 classes, and is silent on any other reaction."},
}
_SCORE_NAMES = {
    "top_1": "{:.1%} right first time",
    "top_5": "{:.1%} in the first five",
    "accuracy": "{:.1%} right",
    "error": "mean error {:.1f} points",
    "error_of_average": "against {:.1f} for always the average",
    "coverage": "{:.0f}% inside the 90% interval",
}


def headline(verdict: Verdict) -> str:
    if verdict.finding == Finding.BETTER and verdict.old is None:
        return "Better than the average"
    return _HEADLINES[verdict.finding]


def tested_on(verdict: Verdict) -> str:
    tested = f"Tested on {verdict.test_rows:,} rows that it was not trained on: {verdict.held_out}."
    if verdict.retained is None:
        return tested
    return f"{tested} Of its answers on common chemistry, {verdict.retained:.0f}% are unchanged."


def score_table(tuning: Tuning) -> list[tuple[str, ...]]:
    """A header, and then a row for each contender."""
    verdict = tuning.verdict
    scores = {
        "New model": verdict.new,
        "Old model": verdict.old,
        "Always the average": verdict.average,
    }
    rows = [(name, score) for name, score in scores.items() if score]
    if tuning.measure is None:
        return [("", "Right first time"), *((n, f"{100 - s.error:.0f}%") for n, s in rows)]
    return [("", "Mean error", "R²", "In the 90% interval"), *((n, *_cells(s)) for n, s in rows)]


def facts(card: ModelCard) -> dict[str, str]:
    found = {"Trained on": card.data}
    if tuning := card.tuning:
        target = Target.of(tuning.measure)
        found["Predicts"] = f"{tuning.measure} yield" if target == Target.YIELD else target
        found["Made"] = f"{tuning.created.astimezone():%Y-%m-%d %H:%M}, in {tuning.mode} mode"
    else:
        found |= _scores(card) | _ABOUT.get(card.kind, {})
    if card.lineage:
        found["Lineage"] = " ← ".join(card.lineage)
    return found


def what_it_reveals(card: ModelCard) -> str:
    """Said before a model's file is shared."""
    if card.tuning is None:
        return "This model was trained on public data alone."
    names = "It also names the data's file, and any project that was held out."
    if card.tuning.mode != Mode.FULL:
        return (
            "This file holds a fingerprint and the result of every row that it was trained on. "
            f"Your structures could be worked out from it: share it as you would the data. {names}"
        )
    return (
        "This file holds no structures, but it has hashes of them and of their fragments. Anyone "
        f"who has it can check whether a guessed structure was in your data. {names}"
    )


def _scores(card: ModelCard) -> dict[str, str]:
    """On validation rows. A yield model has a set of scores for each group of them."""
    found = {}
    for name, scores in card.scores.items():
        groups = {name: scores} if "rows" in scores else scores
        for group, own in groups.items():
            if isinstance(own, dict):
                words = (text.format(own[key]) for key, text in _SCORE_NAMES.items() if key in own)
                found[f"Validation ({group})"] = ", ".join(words)
    return found


def _cells(score: Score) -> tuple[str, str, str]:
    return (
        f"{score.error:.1f} points",
        "–" if score.r2 is None else f"{score.r2:z.2f}",
        "–" if score.coverage is None else f"{score.coverage:.0f}%",
    )
