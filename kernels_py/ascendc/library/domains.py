"""The inputs for which a function's page promises a result. Any other gives undefined data.

No page speaks of NaN, so it gives NaN, as it does in the instructions that the functions use. An
infinity is outside every range that has an end.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.pipes import V
from kernels_py.core.recording import Instruction
from kernels_py.core.regions import Region, Scattered

_HALF_MAX = 65504.0


class Domain(NamedTuple):
    text: str
    excludes: Callable[[Array], Array]


def _outside_acosh(x: Array) -> Array:
    # The page's example gives NaN for -1 and 0. Far below -1, the 950's formula does not.
    return (x < -1) | (x > _HALF_MAX)


def _outside_atanh(x: Array) -> Array:
    # The page's example gives the true results for 0, 0.99, 1 and more than 1.
    size = np.abs(x)
    return ((size > 0) & (size <= 0.001)) | ((size > 0.99) & (size < 1))


UNIT = Domain("[-1, 1]", lambda x: np.abs(x) > 1)
HALF_RANGE = Domain("[-65504, 65504]", lambda x: np.abs(x) > _HALF_MAX)
OF_TAN = Domain("(-65504, 65504)", lambda x: np.abs(x) >= _HALF_MAX)
OF_ACOSH = Domain("[1, 65504]", _outside_acosh)
OF_ATANH = Domain("(-0.99, -0.001) and (0.001, 0.99)", _outside_atanh)


def defined_within(
    core: Core, domain: Domain, values: Array, defined: Array | None, write: Region
) -> Array | None:
    """`defined`, less the lanes whose values are outside `domain`."""
    outside = domain.excludes(values)
    if defined is not None:
        outside &= defined.view(bool)
    if not outside.any():
        return defined
    if core.run.recorded:
        # As a write that reads nothing, so that blame stops at this call for these lanes alone.
        size = values.itemsize
        lanes = Scattered(write.buffer, write.addresses()[::size][outside], size)
        cause = f"gets a value outside {domain.text}, for which its page promises no result"
        core.run.calls[-1].instructions.append(Instruction(V, (), lanes, (), cause=cause))
    inside = (~outside).view(U8)
    return inside if defined is None else inside & defined
