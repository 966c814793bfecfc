"""Operands that need not start a block, and those that come as raw addresses."""

from kernels_py.ascendc.registry import register
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import DType
from kernels_py.core.regions import Region


def loosely_aligned(core: Core, tensor: LocalTensor, nbytes: int, multiple: int) -> Region:
    """As `LocalTensor.region`, for a tensor whose address need only be a `multiple`."""
    buffer, start = tensor.locate(core, multiple)
    return Region(buffer, start, start + nbytes)


def pointed_at(core: Core, address: int, dtype: DType) -> LocalTensor:
    """The tensor at an address that GetPhyAddr gave.

    The chip's addresses have 32 bits, so a kernel may have kept only the low half of the host's.
    """
    offset = (address - core.ub.base) % 2**32
    buffer = core.ub.nearest(offset)
    origin = next((key for key, each in core.ub.buffers.items() if each is buffer), -1)
    return LocalTensor(offset, max(0, buffer.end - offset), dtype, origin)


TensorAt = register("TensorAt", pointed_at, compared=False)
