"""Flushing the scalar pipe's data cache, and the accesses to global memory that bypass it."""

from kernels_py.ascendc.registry import call, query
from kernels_py.ascendc.scalar import announce, integer_in, pointed_at
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.tensors import GlobalTensor, Tensor
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import INTEGERS, U8, DType, Scalar, as_element
from kernels_py.core.faults import Fault
from kernels_py.core.memory import LOCAL
from kernels_py.core.regions import Region

_BYPASSING = supports(
    "ReadGmByPassDCache", "WriteGmByPassDCache", on_910b=INTEGERS, on_950=INTEGERS
)


@query
def DataCacheCleanAndInvalid(
    core: Core, tensor: Tensor, extent: str = "SINGLE_CACHE_LINE", target: str = "CACHELINE_OUT"
) -> None:
    """It moves no data, since the emulator stores at once. Only the `cache` check sees it."""
    if target == "CACHELINE_UB" or not isinstance(tensor, GlobalTensor):
        return
    core.polled_at = core.run.step
    place = None
    if extent != "ENTIRE_DATA_CACHE":
        buffer = core.memory.nearest(tensor.address) or core.memory.table_at(tensor.address)
        if buffer is None:
            return
        start = tensor.address - buffer.address
        place = Region(buffer, start, start + 1)
    for handler in core.events.cache_flush:
        handler(core, place)


@call
def ReadGmByPassDCache(core: Core, address: int, dtype: DType) -> int:
    read = _bypassing(core, address, dtype, writes=False)
    value = integer_in(core, read).to_bytes(dtype.itemsize, "little")
    core.polled_at = core.run.step
    # A card may not show another core's store yet. Only so can a poll be told from a racing read.
    writer, replaced = core.run.posted.get((address, dtype.itemsize), (core.index, value))
    value = value if writer == core.index else replaced
    return int.from_bytes(value, "little", signed=dtype.kind == "i")


@call
def WriteGmByPassDCache(core: Core, address: int, dtype: DType, value: Scalar) -> None:
    write = _bypassing(core, address, dtype, writes=True)
    if write.defined() is None:
        place, before = (address, dtype.itemsize), write.read().tobytes()
        core.run.posted[place] = core.index, core.run.posted.get(place, (0, before))[1]
    write.write(as_element(value, dtype).view(U8))


def _bypassing(core: Core, address: int, dtype: DType, writes: bool) -> Region:
    _BYPASSING.require(core, dtype)
    region = pointed_at(core, address, dtype.itemsize)
    if region.buffer.space == LOCAL:
        raise Fault("bounds", "the address is in the Unified Buffer, and must be in global memory")
    announce(core, region, writes, covered=False, cached=False)
    return region
