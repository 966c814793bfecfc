"""The one overlap across repeats that the documents allow: a running result in the second source.

It needs half, int32 or float, and a repeat stride of zero for the destination or that source.
"""

import numpy as np

from kernels_py.ascendc.lanewise import Compute, Walked
from kernels_py.ascendc.walk import Extent
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import F16, F32, I32, UNSIGNED_OF_SIZE, DType
from kernels_py.core.pipes import V
from kernels_py.core.sharing import ANY_OVERLAP


def may_accumulate(dtype: DType, walked: Walked, extent: Extent) -> bool:
    if len(extent) == 1 or dtype not in (F16, I32, F32):
        return False
    (write, first, second), sharing = walked
    strides = extent[2]
    return (
        0 in (strides.dstRepStride, strides.src1RepStride)
        and strides.dstBlkStride > 0
        and sharing.lanes > sharing.lanes_per_repeat
        and second.first_shared(write) is not None
        and first.first_shared(write) is None
    )


def accumulate(
    core: Core, compute: Compute, walked: Walked, dtype: DType, multiplies: bool
) -> None:
    """Run the repeats one after another."""
    (write, first, second), sharing = walked
    lanes, per_repeat = sharing.lanes, sharing.lanes_per_repeat
    core.access(V, (first, second), write, ANY_OVERLAP)
    size, storage = dtype.itemsize, write.buffer.storage
    elements = storage.data.view(dtype)
    validity = storage.validity.per_byte().view(UNSIGNED_OF_SIZE[size])
    whole = int.from_bytes(b"\1" * size)
    places = np.stack([each.addresses()[::size] // size for each in (write, first, second)])
    for start in range(0, lanes, per_repeat):
        target, left, right = places[:, start : start + per_repeat]
        defined = validity[left] & validity[right] == whole
        for factor in (left, right) if multiplies and dtype == I32 else ():
            defined |= (validity[factor] == whole) & (elements[factor] == 0)
        elements[target] = compute(elements[left], elements[right])
        validity[target] = defined * whole
