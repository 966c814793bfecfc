"""Putting values straight into registers and masks, and reading them back as Python numbers."""

import math
import zlib
from fractions import Fraction

import ml_dtypes
import numpy as np

from kernels_py.ascendc import reg
from kernels_py.ascendc.reg.values import Mask
from kernels_py.ascendc.registry import CALLS
from kernels_py.core.registers import Register
from support.emulated import computed, emulate, masked


class _Calls:
    def __getitem__(self, name):
        return CALLS[f"Reg::{name}"]

    __getattr__ = __getitem__


Reg = _Calls()


def scoped(body, **options):
    """The launch of `body` in one vector scope."""
    return emulate(reg.scope()(body), chip="950", **options)


def result_of(body):
    return computed(reg.scope()(body), chip="950")


def seeded(*key):
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def is_float(dtype):
    return np.dtype(dtype).name.removeprefix("b").startswith("float")


def elements(rng, dtype, count=None):
    """Any bits at all, small numbers and the type's edges, a third of each."""
    dtype = np.dtype(dtype)
    count = count or 256 // dtype.itemsize
    if dtype.kind == "b":
        return rng.random(count) < 0.5
    if is_float(dtype):
        info = ml_dtypes.finfo(dtype)
        edges = [
            0.0,
            np.inf,
            np.nan,
            float(info.max),
            float(info.smallest_subnormal),
            0.5,
            1.5,
            2.5,
        ]
        edges, small = edges + [-edge for edge in edges], rng.normal(0, 8, count)
    else:
        edges, small = [0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max], rng.integers(-9, 9, count)
    kinds = [
        np.frombuffer(rng.bytes(count * dtype.itemsize), dtype),
        small.astype(dtype),
        np.array(edges, dtype)[rng.integers(len(edges), size=count)],
    ]
    return np.stack(kinds)[rng.integers(3, size=count), np.arange(count)]


def register(values, undefined=None):
    """One register, or the low and high words of 512 bytes. `undefined` is by the lane."""
    if values.nbytes == 512:
        return tuple(register(values.view("u4")[word::2], undefined) for word in (0, 1))
    return _given(lambda valid: Register(values.tobytes(), valid, 0), undefined)


def mask(flags, undefined=None):
    """A flag for each lane, whatever their size."""
    bits = np.zeros(256, bool)
    bits[:: 256 // len(flags)] = flags
    return _given(lambda valid: Mask(bits.tobytes(), valid), undefined)


def _given(make, undefined):
    holed = undefined is not None and undefined.any()
    value = make((~undefined).repeat(256 // len(undefined)).tobytes() if holed else None)
    value.label, value.tainted_at = "given", 1
    return value


def lanes(value, dtype):
    """As a list, with None for an undefined lane."""
    parts = value if isinstance(value, tuple) else (value,)
    data = np.stack([np.frombuffer(part.data, "u4") for part in parts], 1)
    valid = np.stack([np.frombuffer(part.valid or b"\1" * 256, "u4") for part in parts], 1)
    return numbers(masked(data.view("u1").ravel(), valid.view("u1").ravel(), np.dtype(dtype)))


def flags(value, size=1):
    """As `lanes`, for a mask."""
    valid = value.valid or b"\1" * 256
    return [bool(value.bits[at]) if valid[at] else None for at in range(0, 256, size)]


def numbers(values):
    convert = float if is_float(values.dtype) else int
    hidden = np.ma.getmaskarray(values)
    return [
        None if gone else convert(x) for x, gone in zip(np.ma.getdata(values), hidden, strict=True)
    ]


def spelt(values):
    """For comparing lists in which -0 is not +0, and NaN equals NaN."""
    return [repr(value) for value in values]


def wrapped(number, dtype):
    info = np.iinfo(dtype)
    return (number - info.min) % 2**info.bits + info.min


def to_whole(number, mode):
    below = math.floor(number)
    rest = number - below
    if not rest:
        return below
    nearer = None if rest == Fraction(1, 2) else rest > Fraction(1, 2)
    goes_up = {
        "CAST_FLOOR": False,
        "CAST_CEIL": True,
        "CAST_TRUNC": number < 0,
        "CAST_ODD": below % 2 == 0,
        "CAST_ROUND": number > 0 if nearer is None else nearer,
    }
    return below + goes_up.get(mode, below % 2 == 1 if nearer is None else nearer)


def rounded(number, dtype, mode="CAST_RINT"):
    """IEEE 754's rounding of an exact number, in rational arithmetic."""
    if number == 0 or not math.isfinite(number):
        return float(number)
    info, number = ml_dtypes.finfo(dtype), Fraction(number)
    exponent = abs(number.numerator).bit_length() - number.denominator.bit_length()
    exponent -= abs(number) < Fraction(2) ** exponent
    quantum = Fraction(2) ** (max(exponent, int(info.minexp)) - int(info.nmant))
    size = float(abs(to_whole(number / quantum, mode)) * quantum)
    if size > float(info.max):
        inwards = ("CAST_TRUNC", "CAST_ODD", "CAST_FLOOR" if number > 0 else "CAST_CEIL")
        size = float(info.max) if mode in inwards else math.inf
    return math.copysign(size, number)
