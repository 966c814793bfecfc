"""The memory-based vector calls, one element at a time in plain Python.

Nothing here comes from the emulator: addresses follow the documented formula, and rounding is done
on exact fractions.
"""

import math
import zlib
from dataclasses import dataclass
from fractions import Fraction

import ml_dtypes
import numpy as np

from kernels_py import ascendc as ac
from kernels_py.ascendc.registry import CALLS
from support.emulated import computed, contents, holding

CHIPS = ("910b", "950")
# Bits of precision, and the exponents of the smallest and the largest normal number.
FORMATS = {
    "float16": (11, -14, 15),
    "bfloat16": (8, -126, 127),
    "float32": (24, -126, 127),
    "float64": (53, -1022, 1023),
}
TO_INTEGER = {
    "CAST_NONE": round,
    "CAST_RINT": round,
    "CAST_FLOOR": math.floor,
    "CAST_CEIL": math.ceil,
    "CAST_TRUNC": math.trunc,
    "CAST_ROUND": lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2)),
    "CAST_ODD": lambda x: int(x) if x == int(x) else math.floor(x) | 1,
}


def is_float(dtype):
    return np.dtype(dtype).name in FORMATS


def rounded(value, dtype, mode="CAST_RINT"):
    """`value` as a `dtype` holds it. Integers wrap."""
    dtype = np.dtype(dtype)
    if not is_float(dtype):
        low = ml_dtypes.iinfo(dtype).min
        return (int(value) - low) % 2 ** (8 * dtype.itemsize) + low
    if value == 0 or not math.isfinite(value):
        return float(value)
    digits, lowest, highest = FORMATS[dtype.name]
    exact = Fraction(value)
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    quantum = Fraction(2) ** (max(exponent, lowest) + 1 - digits)
    magnitude = abs(TO_INTEGER[mode](exact / quantum) * quantum)
    largest = (2**digits - 1) * 2 ** (highest + 1 - digits)
    if magnitude > largest:
        inwards = ("CAST_TRUNC", "CAST_ODD", "CAST_FLOOR" if value > 0 else "CAST_CEIL")
        magnitude = largest if mode in inwards else math.inf
    return math.copysign(magnitude, value)


class Draws(np.random.Generator):
    """Also gives Python's own values, which calls take as arguments and which never wrap."""

    def pick(self, options):
        return options[self.integers(len(options))]

    def randint(self, low, high):
        return int(self.integers(low, high, endpoint=True))

    def bits(self, count):
        return int.from_bytes(self.bytes(count // 8))


def seeded(*key):
    return Draws(np.random.PCG64(zlib.crc32(repr(key).encode())))


def sample(rng, dtype, count=None, special=True):
    """Small numbers with many ties and, if `special`, others, any bit pattern and the edges.

    Without a `count`, a register's worth.
    """
    dtype = np.dtype(dtype)
    count = 256 // dtype.itemsize if count is None else count
    if dtype.kind == "b":
        return rng.random(count) < 0.5
    whole = rng.integers(-40, 40, count)
    tied = (whole / 4 if is_float(dtype) else whole).astype(dtype)
    if not special:
        return tied
    if is_float(dtype):
        info = ml_dtypes.finfo(dtype)
        edges = [
            0.0,
            0.5,
            1.5,
            2.5,
            np.inf,
            np.nan,
            *map(float, (info.max, info.smallest_subnormal)),
        ]
        edges, small = edges + [-edge for edge in edges], rng.normal(0, 8, count)
    else:
        edges, small = [0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max], rng.integers(-9, 9, count)
    kinds = [
        tied,
        small.astype(dtype),
        np.frombuffer(rng.bytes(count * dtype.itemsize), dtype),
        rng.choice(np.array(edges, dtype), count),
    ]
    return np.stack(kinds)[rng.integers(len(kinds), size=count), np.arange(count)]


def numbers(array):
    """Python's own numbers, with None for an undefined element."""
    with np.errstate(invalid="ignore"):
        wide = np.ma.getdata(array).astype(np.float64) if is_float(array.dtype) else array
    hidden = np.ma.getmaskarray(array).tolist()
    return [None if h else x for x, h in zip(np.ma.getdata(wide).tolist(), hidden, strict=True)]


def assert_same(actual, expected):
    """Any NaN equals any NaN, and the two zeros differ."""
    assert len(actual) == len(expected)
    for index, pair in enumerate(zip(actual, expected, strict=True)):
        assert repr(pair[0]) == repr(pair[1]), f"element {index} is {pair[0]}, not {pair[1]}"


def address(repeat, lane, size, block_stride, repeat_stride):
    """The index of an element."""
    per_block = 32 // size
    return (
        repeat * repeat_stride + lane // per_block * block_stride
    ) * per_block + lane % per_block


@dataclass
class Form:
    """A way to tell a call its lanes, and the (repeat, lane) pairs that it means."""

    kind: str
    mask: object
    repeats: int
    lanes: list

    def extent(self, *strides):
        """Inside a kernel: the call's last arguments, once the mask register is ready."""
        if self.kind == "count":
            return (self.mask,)
        if self.kind == "counter":
            ac.SetMaskCount()
            ac.SetVectorMask(np.dtype("f4"), "COUNTER", self.mask)
        elif self.kind == "register":
            ac.SetVectorMask(np.dtype("f4"), "NORMAL", self.mask[1], self.mask[0])
        return (None if self.kind in ("counter", "register") else self.mask, self.repeats, *strides)


KINDS = ("count", "leading", "bits", "register", "counter")


def draw_form(rng, width, kind):
    repeats = rng.randint(1, 3)
    if kind in ("count", "counter"):
        count = rng.pick([rng.randint(1, width), rng.randint(1, 3 * width), repeats * width])
        return Form(kind, count, 1, [divmod(k, width) for k in range(count)])
    if kind == "leading":
        mask = rng.pick([width, width // 2, rng.randint(1, width)])
        on = range(mask)
    else:
        bits = (rng.bits(width) & rng.bits(width) >> rng.randint(0, width - 1)) or 1
        mask, on = (bits % 2**64, bits >> 64), [i for i in range(width) if bits >> i & 1]
    return Form(kind, mask, repeats, [(r, i) for r in range(repeats) for i in on])


def draw_strides(rng, form, size, width, written=False):
    """A block stride and a repeat stride. Those of a destination write no byte twice."""
    blocks = width * size // 32
    if form.kind == "count" or rng.random() < 0.2:
        return 1, blocks
    if not written:
        return rng.randint(0, 3), rng.randint(0, 20)
    return rng.pick([(1, blocks + rng.randint(0, 3)), (2, 2 * blocks), (4, 1)])


def after(call, arrays, chip="910b"):
    """The first of `arrays` once `call(*tensors)` has run without a fault."""

    def kernel():
        tensors = [holding(array) for array in arrays]
        call(*tensors)
        ac.SetMaskNorm()
        return contents(tensors[0])

    return computed(kernel, chip=chip)


def check_lanewise(rng, name, formula, dst_type, operands, chip, kind, fixed=()):
    """Run one call and compare all of its destination with `formula(old, *operands)`.

    An operand is a dtype for a tensor, or else a scalar. `fixed` arguments follow them.
    """
    types = [np.dtype(dst_type), *[each for each in operands if isinstance(each, np.dtype)]]
    width = 256 // max(each.itemsize for each in types)
    form = draw_form(rng, width, kind)
    steps = [draw_strides(rng, form, t.itemsize, width, n == 0) for n, t in enumerate(types)]
    places = [
        [address(r, i, t.itemsize, *step) for r, i in form.lanes]
        for t, step in zip(types, steps, strict=True)
    ]
    arrays = [sample(rng, t, max(at) + 9) for t, at in zip(types, places, strict=True)]
    params = ac.UnaryRepeatParams if len(types) == 2 else ac.BinaryRepeatParams
    strides = params(*[step[0] for step in steps], *[step[1] for step in steps])

    def among_scalars(tensors):
        remaining = iter(tensors)
        return [next(remaining) if isinstance(each, np.dtype) else each for each in operands]

    def call(dst, *sources):
        CALLS[name](dst, *among_scalars(sources), *fixed, *form.extent(strides))

    expected, *sources = map(numbers, arrays)
    for target, *origins in zip(*places, strict=True):
        taken = [source[origin] for source, origin in zip(sources, origins, strict=True)]
        expected[target] = formula(expected[target], *among_scalars(taken))
    assert_same(numbers(after(call, arrays, chip)), expected)
