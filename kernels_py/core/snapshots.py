"""Copies of elements, for people to look at. Taking one is no access, so no check hears of it."""

from typing import NamedTuple

import numpy as np

from kernels_py.core.dtypes import U8, Array, DType
from kernels_py.core.regions import Region
from kernels_py.core.validity import Bytes

UNDEFINED_MARK = "?"


class Snapshot(NamedTuple):
    data: bytes
    valid: bytes | None
    """DEFINED or UNDEFINED for each byte, or None if every one is defined."""

    @staticmethod
    def of(region: Region) -> "Snapshot":
        defined = region.defined()
        return Snapshot(region.read().tobytes(), None if defined is None else defined.tobytes())

    @staticmethod
    def held(data: Bytes, valid: Bytes | None) -> "Snapshot":
        return Snapshot(bytes(data), None if valid is None else bytes(valid))

    def elements(self, dtype: DType) -> tuple[Array, Array]:
        """Its whole elements, and whether each has an undefined byte."""
        count, size = len(self.data) // dtype.itemsize, dtype.itemsize
        values = np.frombuffer(self.data, dtype, count)
        if self.valid is None:
            return values, np.zeros(count, bool)
        states = np.frombuffer(self.valid, U8, count * size).reshape(count, size)
        return values, np.logical_not(states.all(axis=1))
