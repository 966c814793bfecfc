"""The mode that makes a core's stores to global memory combine with what is there."""

import numpy as np

from kernels_py.ascendc.lanewise import defined_lanes
from kernels_py.ascendc.registry import call
from kernels_py.ascendc.support import supports
from kernels_py.checks import alignment
from kernels_py.core.aicore import Atomic, Core
from kernels_py.core.dtypes import BF16, F16, F32, I8, I16, I32, U8, DType
from kernels_py.core.regions import Region

_DTYPES = frozenset({I8, I16, I32, F16, BF16, F32})
_COMBINED = supports(
    "SetAtomicAdd", "SetAtomicMax", "SetAtomicMin", on_910b=_DTYPES, on_950=_DTYPES
)
_OPERATIONS = {"add": np.add, "max": np.maximum, "min": np.minimum}


@call
def SetAtomicAdd(core: Core, dtype: DType) -> None:
    _turn_on(core, "add", dtype)


@call
def SetAtomicMax(core: Core, dtype: DType) -> None:
    _turn_on(core, "max", dtype)


@call
def SetAtomicMin(core: Core, dtype: DType) -> None:
    _turn_on(core, "min", dtype)


@call
def SetAtomicNone(core: Core) -> None:
    core.atomic, core.knows_atomic = None, True


def combine(atomic: Atomic, write: Region, read: Region) -> None:
    dtype = atomic.dtype
    lanes, rest = divmod(write.nbytes, dtype.itemsize)
    if rest:
        raise alignment.ragged(f"an atomic store of {dtype.name}", write.nbytes, dtype.itemsize)
    defined = defined_lanes((write, read), lanes)
    result = _OPERATIONS[atomic.operation](write.read().view(dtype), read.read().view(dtype))
    write.write(result.view(U8), None if defined is None else defined.repeat(dtype.itemsize))


def _turn_on(core: Core, operation: str, dtype: DType) -> None:
    _COMBINED.require(core, dtype)
    core.atomic, core.knows_atomic = Atomic(operation, dtype, core.run.step), True
