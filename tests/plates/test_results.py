import pytest

from rxndesk import InputError
from rxndesk.models.yields import YieldKind
from rxndesk.plates.results import HowToRead, join_results
from rxndesk.plates.sheets import well_sheet
from rxndesk.records import Failed
from tests.screens import DESIGN


def join(text, **how):
    return join_results(well_sheet(text, "results.csv"), DESIGN, HowToRead(**how))


def percents(joined):
    return {key: getattr(one, "percent", None) for key, one in joined.results.items()}


@pytest.mark.parametrize(
    "text",
    [
        "well,yield\nB3,40.5\nA1,0\n",
        "Run 7\n\nPosition;Yield (%)\nP1-A01;0\nP1-B03;40,5\n",
        "sample\tyield\n3:B\t0.405\n1:A\t0\n",
        "Plate,Row,Column,Yield\n1,A,1,0\n1,B,3,40.5%\n",
    ],
)
def test_results_join_by_well_in_any_spelling_and_order(text):
    assert percents(join(text)) == pytest.approx({"A01": 0, "B03": 40.5})


def test_a_grid_joins_and_a_blank_is_no_zero():
    found = percents(join(",01,2.0,3,4,5,6\nA,0,,3,4,5,6\nB,7,8,9,10,11,12\n"))
    assert (found["A01"], found["A02"], found["B03"]) == (0, None, 9)


def test_a_failed_injection_is_no_zero_even_if_written_as_one():
    joined = join("well,area %,status\nA1,0,OK\nA2,0,Failed\nA3,failed injection,\nA4,55,OK\n")
    assert percents(joined) == {"A01": 0, "A02": None, "A03": None, "A04": 55}
    assert joined.results["A02"] == Failed(YieldKind.AREA, "Failed")


def test_a_bad_well_is_named_and_stops_no_other():
    joined = join("well,yield\nA1,10\nA01,20\nH12,30\nA2,850\nA3,45\nA4,50\n")
    assert percents(joined) == {"A03": 45, "A04": 50}
    said = " ".join(joined.problems)
    assert all(part in said for part in ("“H12” (line 4)", "given 2 times", "A2 (line 5)"))


def test_rows_without_wells_are_never_joined_by_order():
    with pytest.raises(InputError, match="no column of wells"):
        join("yield,note\n10,x\n20,y\n")


def test_the_user_chooses_between_columns_that_could_be_the_result():
    text = "well,peak a,peak b\nA1,10,20\n"
    assert join(text).results == {}
    assert percents(join(text, column="peak b")) == {"A01": 20}
