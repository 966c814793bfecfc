"""An access to global memory, as the check for races between cores lists it."""

from typing import NamedTuple

import numpy as np

from kernels_py.core.dtypes import Array
from kernels_py.core.pipes import Clock, Epoch
from kernels_py.core.regions import Region

READ, WRITE, ATOMIC = range(3)

Listed = tuple[Region, int, int, int, Epoch, Clock | None, int, bytes | None]
"""The fields of `Access`. A plain tuple is cheaper to make, and most are never looked at."""


class Access(NamedTuple):
    region: Region
    kind: int
    core: int
    pipe: int
    epoch: Epoch
    known: Clock | None
    """None if the compiler orders it against the core's other pipes."""
    step: int
    replaced: bytes | None
    """For a write of at most a cache line: what it overwrote, if that was defined.

    For a longer one it is empty if that was all zeros.
    """


def all_runs(regions: list[Region]) -> tuple[Array, Array]:
    whole = np.array([(each.start, each.end) for each in regions if type(each) is Region], np.int64)
    runs = [region.runs() for region in regions if type(region) is not Region]
    return (
        np.concatenate([whole.reshape(-1, 2)[:, 0], *[starts for starts, _ in runs]]),
        np.concatenate([whole.reshape(-1, 2)[:, 1], *[starts + size for starts, size in runs]]),
    )
