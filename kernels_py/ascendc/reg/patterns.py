"""The masks that no data goes into. What is worked out about one is shared by all its like."""

from functools import cache, lru_cache

import numpy as np

from kernels_py.ascendc.reg.gates import Mask
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import I64
from kernels_py.core.rows import Numbers


def pattern_of(size: int, lanes: Numbers, every: int) -> Numbers:
    """Names the mask that has one in `every` of the first `lanes` lanes of `size` bytes."""
    return lanes + (size << 16 | every << 24)


def patterned(pattern: Numbers) -> Mask:
    # A value of its own, since a variable holds it. The constructor would take twice as long.
    mask = Mask.__new__(Mask)
    if type(pattern) is np.ndarray:
        model, mask.row = _rows(pattern.tobytes()), lambda row: patterned(pattern.item(row))
    else:
        model = _row(pattern)
    mask.data, mask.gates, mask.leading = model.data, model.gates, model.leading
    mask.valid = mask.undefined_bits = mask.tainted_at = mask.holder = None
    mask.step = mask.live = 0
    mask.parents, mask.label, mask.pattern = (), model.label, pattern
    return mask


@cache
def _row(pattern: int) -> Mask:
    # assumptions.INTEGER_DIVISION: the bits between lanes are zero
    lanes, size, every = pattern & 0xFFFF, pattern >> 16 & 0xFF, pattern >> 24
    bits = bytearray(REPEAT)
    for lane in range(0, lanes, every):
        bits[lane * size] = 1
    mask = Mask(bytes(bits), None, 0)
    mask.label = f"{lanes} lanes of {8 * size} bits" + (f", one in {every}" if every > 1 else "")
    return mask


@lru_cache(maxsize=32)
def _rows(patterns: bytes) -> Mask:
    bits = b"".join([_row(each).data for each in np.frombuffer(patterns, I64).tolist()])
    mask = Mask(bits, None, 0)
    mask.label = ""
    return mask
