import math
from collections import defaultdict
from functools import reduce

import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py.ascendc.registry import CALLS
from support.emulated import computed, contents, empty, emulate, holding
from support.scalar_model import (
    CHIPS,
    KINDS,
    address,
    after,
    assert_same,
    draw_form,
    draw_strides,
    numbers,
    rounded,
    seeded,
)

F32 = np.dtype("f4")


def values_of(rng, count, dtype):
    """With ties, and with sums that depend on their order."""
    return np.array([rng.randint(1, 300) * rng.pick([1 / 7, -1 / 3]) for _ in range(count)], dtype)


def tree(terms, dtype):
    if len(terms) == 1:
        return terms[0]
    half = len(terms) // 2
    return rounded(tree(terms[:half], dtype) + tree(terms[half:], dtype), dtype)


def folded(kind, group, length, dtype):
    """`group` maps each enabled lane to its value."""
    if kind == "SUM":
        return tree([group.get(lane, 0.0) for lane in range(length)], dtype)
    return (
        max(group.values(), default=-math.inf)
        if kind == "MAX"
        else min(group.values(), default=math.inf)
    )


def repeats_of(rng, form, dtype, step):
    array = values_of(rng, 1100, dtype)
    source, rows = numbers(array), defaultdict(dict)
    for r, i in form.lanes:
        rows[r][i] = source[address(r, i, array.itemsize, *step)]
    return array, rows


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("form_kind", KINDS[1:])
@pytest.mark.parametrize(
    "name",
    [
        "PairReduceSum",
        *[f"{unit}Reduce{kind}" for unit in ("Block", "Whole") for kind in ("Sum", "Max", "Min")],
    ],
)
def test_pairs_blocks_and_repeats(chip, form_kind, name):
    rng = seeded(chip, form_kind, name)
    dtype, stride = np.dtype(rng.pick(["f2", "f4"])), rng.randint(1, 3)
    width = 256 // dtype.itemsize
    length = {"P": 2, "B": width // 8, "W": width}[name[0]]
    form = draw_form(rng, width, form_kind)
    step = draw_strides(rng, form, dtype.itemsize, width)
    array, rows = repeats_of(rng, form, dtype, step)
    expected = [9.0] * 512
    for r, row in rows.items():
        for g in range(width // length):
            group = {i % length: x for i, x in row.items() if i // length == g}
            if group or chip == "950":
                place = r * stride * width // length + g
                expected[place] = folded(name[-3:].upper(), group, length, dtype)

    def call(dst, src):
        CALLS[name](dst, src, *form.extent(stride, *step))

    assert_same(numbers(after(call, [np.full(512, 9, dtype), array], chip)), expected)


@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("kind", ["MAX", "MIN"])
@pytest.mark.parametrize("order", ["VALUE_INDEX", "INDEX_VALUE", "ONLY_INDEX"])
def test_the_index_is_that_of_the_first_extreme(dtype, kind, order):
    rng, dtype = seeded(dtype, kind, order), np.dtype(dtype)
    form = draw_form(rng, 256 // dtype.itemsize, "bits")
    array, rows = repeats_of(rng, form, dtype, (0, 8))
    expected = b""
    for row in rows.values():
        best = folded(kind, row, None, dtype)
        lane = min(i for i, x in row.items() if x == best)
        parts = {
            "VALUE": np.array(best, dtype).tobytes(),
            "INDEX": lane.to_bytes(4 if order == "ONLY_INDEX" else dtype.itemsize, "little"),
        }
        expected += b"".join(parts.get(word, b"") for word in order.split("_"))

    def call(dst, src):
        CALLS["ReduceRepeat"](kind, dst, src, *form.extent(1, 0, 8), f"ORDER_{order}")

    result = after(call, [np.zeros(32 // dtype.itemsize, dtype), array])
    assert result.data.tobytes() == expected.ljust(32, b"\0")


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("form_kind", KINDS[:3])
@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("kind", ["SUM", "MAX", "MIN"])
def test_a_whole_tensor(chip, form_kind, dtype, kind):
    rng, dtype = seeded(chip, form_kind, dtype, kind), np.dtype(dtype)
    width = 256 // dtype.itemsize
    form = draw_form(rng, width, form_kind)
    stride = 8 if form_kind == "count" else rng.randint(8, 12)
    array, rows = repeats_of(rng, form, dtype, (1, stride))

    def add(a, b):
        return rounded(a + b, dtype)

    def call(dst, src):
        index = () if kind == "SUM" else (True,)
        CALLS[f"Reduce{kind.title()}"](dst, src, empty(64, dtype), *form.extent(stride), *index)

    result = after(call, [np.zeros(16, dtype), array], chip)
    if kind != "SUM":
        flat = {address(r, i, dtype.itemsize, 1, stride): rows[r][i] for r, i in form.lanes}
        best = folded(kind, flat, None, dtype)
        first = min(place for place, x in flat.items() if x == best)
        assert (result[0], result.data.view(f"u{dtype.itemsize}")[1]) == (best, first)
        return
    sums = [folded(kind, row, width, dtype) for row in rows.values()]
    if form_kind != "count":
        expected = folded(kind, dict(enumerate(sums)), width, dtype)
    elif chip == "910b":
        expected = reduce(add, sums)
    else:
        columns = [reduce(add, [row.get(i, 0) for row in rows.values()]) for i in range(width)]
        expected = tree(columns, dtype)
    assert numbers(result) == [expected] + [0] * 15


@pytest.mark.parametrize("name", ["ReduceMax", "ReduceMin"])
def test_nan_wins(name):
    values = np.array([1, np.inf, -np.inf, np.nan, 2, np.nan, 0, 0], F32)
    result = after(lambda x: CALLS[name](x, x, x, 8, True), [values])
    assert math.isnan(result[0]) and result.data.view("u4")[1] == 3


@pytest.mark.parametrize(("kind", "winner"), [("Max", 0.0), ("Min", -0.0)])
@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize("lane", [0, 7])
def test_plus_zero_is_above_minus_zero(kind, winner, dtype, lane):
    values = np.where(np.arange(16) == lane, winner, -winner).astype(dtype)
    for call in (
        lambda y, x: CALLS[f"WholeReduce{kind}"](y, x, 8, 1, 1, 1, 8),
        lambda y, x: CALLS[f"Reduce{kind}"](y, x, x, 8, False),
        lambda y, x: CALLS[f"Reduce{kind}<pattern>"]("AR", y, x, (1, 8), True),
    ):
        assert_same(numbers(after(call, [np.ones(16, dtype), values], "950"))[:1], [winner])


def test_partial_sums_saturate_as_documented():
    def call(x):
        CALLS["SetCtrlSpr"](48, 48, 0)
        CALLS["BlockReduceSum"](x, x, 4, 1, 1, 1, 8)

    values = np.array([60000, 60000, -30000, 100] + [0] * 12, "f2")
    assert after(call, [values])[0] == rounded(65504 + rounded(-29900, "f2"), "f2")


def saturated_extreme(name, values, chip):
    def call(result, source):
        CALLS["SetSaturationFlag"]("FLOAT", True)
        CALLS[name](result, source, empty(64, "f2"), len(values), True)

    result = after(call, [np.zeros(16, "f2"), values.astype("f2")], chip)
    return result[0], result.data.view("u2")[1]


@pytest.mark.parametrize(("name", "sign"), [("ReduceMax", 1), ("ReduceMin", -1)])
@pytest.mark.parametrize(
    ("count", "others", "on_910b", "on_950"),
    [
        (128, {5: np.nan}, (0, 5), (1, 0)),
        (256, {255: np.nan}, (1, 0), (1, 0)),
        (256, {0: np.inf, 1: -np.inf, 2: np.nan}, (1, 128), (65504, 0)),
        (200, {3: 9, 4: 7, 131: np.nan, 140: 8}, (9, 3), (8, 140)),
        (256, {3: 65504, 130: np.inf}, (65504, 3), (65504, 3)),
    ],
)
def test_a_saturated_nan_hides_only_its_own_step(name, sign, count, others, on_910b, on_950):
    values = np.ones(count)
    values[list(others)] = list(others.values())
    for chip, (best, index) in zip(CHIPS, (on_910b, on_950), strict=True):
        assert saturated_extreme(name, sign * values, chip) == (sign * best, index)


@pytest.mark.parametrize(("name", "sign"), [("ReduceMax", 1), ("ReduceMin", -1)])
def test_the_extreme_along_an_axis_saturates(name, sign):
    def call(result, source):
        CALLS["SetSaturationFlag"]("FLOAT", True)
        CALLS[f"{name}<pattern>"]("AR", result, source, (1, 16), True)

    assert after(call, [np.zeros(16, "f2"), np.full(16, sign * np.inf, "f2")])[0] == sign * 65504


@pytest.mark.parametrize("dtype", ["f2", "f4"])
@pytest.mark.parametrize(("name", "sign"), [("ReduceMax", -1), ("ReduceMin", 1)])
def test_the_950_starts_from_the_worst_finite_value(name, sign, dtype):
    def extreme(chip):
        values = [np.zeros(16, dtype), np.full(200, sign * np.inf, dtype), np.zeros(64, dtype)]
        return after(lambda *tensors: CALLS[name](*tensors, 200, False), values, chip)[0]

    assert (extreme("910b"), extreme("950")) == (sign * np.inf, sign * np.finfo(dtype).max)


def test_only_enabled_lanes_must_be_defined():
    def kernel():
        partly, sums = empty(64, F32), empty(16, F32)
        ac.Duplicate(partly, 1.0, 12)
        CALLS["BlockReduceSum"](sums, partly, 16, 1, 1, 1, 8)
        for place, count in ((2, 12), (3, 13)):
            CALLS["ReduceSum"](sums[place], partly, partly, count)
        return contents(sums)[:4]

    assert numbers(computed(kernel)) == [8.0, None, 12.0, None]


@pytest.mark.parametrize(
    ("chip", "count", "with_index", "checks"),
    [
        ("910b", 256, False, []),
        ("910b", 320, False, ["bounds"]),
        ("910b", 256, True, ["bounds"]),
        ("950", 320, True, []),
    ],
)
def test_scratch_holds_a_pair_for_each_repeat(chip, count, with_index, checks):
    def kernel():
        source = holding(np.ones(count, F32))
        CALLS["ReduceMax"](empty(8, F32), source, empty(8, F32), count, with_index)

    assert emulate(kernel, chip=chip).checks == checks


def test_a_source_that_serves_as_scratch_gives_its_extreme():
    def call(result, source):
        CALLS["ReduceMax"](result, source, source, 128, False)

    assert numbers(after(call, [np.zeros(8, F32), np.arange(128, dtype=F32)]))[0] == 127


def test_a_source_that_serves_as_scratch_is_lost():
    def call(source, result):
        CALLS["ReduceMax"](result, source, source, 128, False)

    source = after(call, [np.ones(128, F32), np.zeros(8, F32)])
    assert numbers(source) == [None] * 4 + [1.0] * 124


@pytest.mark.parametrize(("name", "checks"), [("ReduceSum", []), ("WholeReduceSum", ["race"])])
def test_a_routine_makes_the_scalar_pipe_wait_and_an_instruction_does_not(name, checks):
    def kernel():
        x = holding(np.ones(64, F32))
        CALLS[name](x, x, *((x, 64) if name == "ReduceSum" else (64, 1, 1, 1, 8)))
        ac.GetValue(x, 0)

    assert emulate(kernel, auto_sync=False).checks == checks


def test_the_accumulator_keeps_the_last_sum():
    def kernel():
        x = holding(np.ones(200, F32))
        CALLS["ReduceSum"](x, x, x, 200)
        return CALLS["GetAccVal"](F32)

    assert computed(kernel) == 200
    assert emulate(lambda: CALLS["GetAccVal"](F32)).checks == ["uninitialised"]
