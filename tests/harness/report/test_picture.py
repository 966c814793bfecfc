import numpy as np
import pytest

from ascdiff.findings import picture
from ascdiff.findings.finding import MARKS, RIGHT, UNSPECIFIED, UNWRITTEN, WRONG
from support.sample_findings import picture_of


def all_right(shape):
    expected = np.zeros(shape, np.float32)
    return expected, np.full(expected.size, MARKS.index(RIGHT), np.uint8)


def test_a_small_output_has_a_cell_for_each_element():
    drawn = picture_of("..x.", "? __")
    assert drawn.rows == ["..x.", "? __"]
    assert (drawn.wrong, drawn.undefined, drawn.unwritten) == (1, 1, 2)
    assert [(each.index, each.got) for each in drawn.first] == [
        ([0, 2], "-2.0"),
        ([1, 0], "undefined"),
        ([1, 2], "unwritten"),
        ([1, 3], "unwritten"),
    ]


@pytest.mark.parametrize(
    "shape", [(), (1,), (65,), (3073,), (1_000_003,), (700, 1500), (90_000, 1), (3, 5, 7)]
)
def test_one_bad_element_shows_in_a_small_picture_of_any_output(shape):
    expected, marks = all_right(shape)
    marks[-1] = MARKS.index(UNWRITTEN)
    drawn = picture.draw("y", expected, expected.reshape(-1), marks)
    assert "".join(drawn.rows).count(UNWRITTEN) == drawn.rows[-1].count(UNWRITTEN) == 1
    assert UNSPECIFIED not in "".join(drawn.rows)
    assert drawn.first[0].index == [size - 1 for size in shape]
    assert len(drawn.model_dump_json()) < 8000


def test_values_that_print_alike_are_told_apart_by_their_bits():
    expected, got = np.array([[0x7FC0_0000], [0x7FC0_0001]], np.uint32).view(np.float32)
    element = picture.element(expected, got, np.array([MARKS.index(WRONG)]), 0)
    assert (element.expected, element.got) == ("nan (0x7fc00000)", "nan (0x7fc00001)")
