import pytest

from rxndesk import InputError
from rxndesk.models.yields import YieldKind
from rxndesk.tables.cells import (
    NotDetected,
    Scale,
    guess_kind,
    guess_scale,
    read_measurements,
)


def read(text, scale=Scale.PERCENT, not_detected=None):
    return read_measurements(text, YieldKind.ISOLATED, scale, not_detected)


@pytest.mark.parametrize(
    ("text", "percent"),
    [
        *((text, 85) for text in ("85", "85%", "85 percent", "~85", "ca. 85 %", "８５", "8.5e1")),
        *((text, 0) for text in ("NR", "n.r.", "No reaction", "0", "not detected")),
        ("85,5", 85.5),
        ("85% yield", 85),
    ],
)
def test_values(text, percent):
    [one] = read(text)
    assert (one.percent, one.low, one.high, one.raw_text, one.flag) == (
        percent,
        None,
        None,
        text,
        "",
    )


@pytest.mark.parametrize(
    ("text", "low", "high", "assumed"),
    [
        (">95", 95, 100, False),
        ("≥ 99%", 99, 100, False),
        ("<5", 0, 5, False),
        ("60-70", 60, 70, False),
        ("60% – 70%", 60, 70, False),
        ("85 ± 3", 82, 88, False),
        ("quant.", 95, 100, True),
        ("Traces", 0, 5, True),
    ],
)
def test_intervals(text, low, high, assumed):
    [one] = read(text)
    assert (one.low, one.percent, one.high, one.assumed) == (low, (low + high) / 2, high, assumed)


@pytest.mark.parametrize("text", ["", " ", "n/a", "N.A.", "-", "—", "'-", "#DIV/0!", "#N/A", "NaN"])
def test_missing_is_never_zero(text):
    assert read(text) == ()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("850", "far above 100%"),
        ("-5", "negative"),
        ("−5", "negative"),
        ("92% ee", "an ee, not a yield"),
        ("78% (2 steps)", "over several steps"),
        ("45 mg", "an amount"),
        ("10-May", "a date"),
        ("2024-05-10", "a date"),
        ("70-60", "backwards"),
        ("92 (61)", "several values"),
        ("inf", "cannot be read"),
        ("n.d.", "not detected .* or not determined"),
    ],
)
def test_cells_to_hold(text, reason):
    with pytest.raises(InputError, match=reason):
        read(text)


def test_not_detected_means_what_the_user_said():
    assert read("n.d.", not_detected=NotDetected.MISSING) == ()
    assert read("ND", not_detected=NotDetected.ZERO)[0].percent == 0


def test_a_little_above_100_is_kept_and_flagged():
    [one] = read("103")
    assert (one.percent, one.flag) == (103, "The result is above 100%.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("92 (LCAP), 61 (isolated)", [("area", 92), ("isolated", 61)]),
        ("85% (92% ee)", [("isolated", 85), ("ee", 92)]),
        ("71,5 by NMR", [("assay", 71.5)]),
    ],
)
def test_kinds_stay_apart(text, expected):
    assert [(one.kind, one.percent) for one in read(text)] == expected


@pytest.mark.parametrize(
    ("cells", "scale"),
    [
        (["0.85", "0.4", "1.37"], Scale.FRACTION),
        (["0,85", "", "n/a", "40%", "0"], Scale.FRACTION),
        (["0.5"] * 99 + ["85"], Scale.FRACTION),
        (["0.85", "0.4", "37"], Scale.PERCENT),
        (["0", "1", "0"], Scale.PERCENT),
        (["0.5%", "1.2%"], Scale.PERCENT),
    ],
)
def test_the_column_decides_the_scale(cells, scale):
    assert guess_scale(cells) == scale


def test_fractions_and_percentages_are_the_same_numbers():
    assert [read(f"{n / 100}", Scale.FRACTION)[0].percent for n in range(138)] == list(range(138))
    assert read("40%", Scale.FRACTION)[0].percent == 40


def test_headers_name_kinds():
    headers = ["Product_Yield_PCT_Area_UV", "GC yield", "Conv. (%)", "%ee", "yield", "Sheet"]
    assert list(map(guess_kind, headers)) == ["area", "assay", "conversion", "ee", None, None]
