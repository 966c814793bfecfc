"""Putting values straight into registers and masks, and reading them back as Python numbers."""

import numpy as np

from kernels_py.ascendc import reg
from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.registry import CALLS
from kernels_py.core.registers import Register
from support.emulated import computed, emulate, masked
from support.scalar_model import numbers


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


def register(values, undefined=None):
    """One register, or the low and high words of 512 bytes. `undefined` is by the lane."""
    if values.nbytes == 512:
        return tuple(register(values.view("u4")[word::2], undefined) for word in (0, 1))
    return _given(lambda valid: Register(values.tobytes(), valid, 0), undefined)


def mask(flags, undefined=None):
    """A flag for each lane, whatever their size."""
    bits = np.zeros(256, bool)
    bits[:: 256 // len(flags)] = flags
    return _given(lambda valid: Mask(bits.tobytes(), valid, 0), undefined)


def _given(make, undefined):
    affected = undefined is not None and undefined.any()
    value = make((~undefined).repeat(256 // len(undefined)).tobytes() if affected else None)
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
    return [bool(value.data[at]) if valid[at] else None for at in range(0, 256, size)]


def spelt(values):
    """For comparing lists in which -0 is not +0, and NaN equals NaN."""
    return [repr(value) for value in values]
