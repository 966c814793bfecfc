"""The scalar pipe's reads and writes: one element of a tensor, or bytes behind a raw pointer.

Undefined bytes read as zero: what lies there differs between launches, and what follows must not.
"""

import numpy as np

from kernels_py.ascendc.registry import call, query
from kernels_py.ascendc.tensors import Tensor
from kernels_py.checks import ranges, undefined
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import U8, Scalar, as_element
from kernels_py.core.faults import Fault
from kernels_py.core.pipes import S
from kernels_py.core.regions import Region

_USE = "the scalar that it reads"


@call
def GetValue(core: Core, tensor: Tensor, index: int) -> Scalar:
    dtype = tensor.dtype
    read = _element(core, tensor, index)
    core.access(S, (read,), None, None, core.auto_sync)
    raw = read.buffer.storage.view[read.start : read.end]
    if (defined := read.defined()) is not None:
        undefined.report_use(core, read, defined, _USE)
        raw = memoryview(bytes(len(raw)))
    if dtype.kind in "iu":
        return int.from_bytes(raw, "little", signed=dtype.kind == "i")
    value: np.generic = np.frombuffer(raw, dtype)[0]
    return value


@call
def SetValue(core: Core, tensor: Tensor, index: int, value: Scalar) -> None:
    write = _element(core, tensor, index)
    core.access(S, (), write, by_compiler=core.auto_sync)
    write.write(as_element(value, tensor.dtype).view(U8))


@query
def read_pointer(core: Core, address: int, nbytes: int) -> int:
    """The unsigned integer at a real address. Auto-sync does not see through pointers."""
    read = _pointed_at(core, address, nbytes)
    core.access(S, (read,), None)
    raw = read.buffer.storage.view[read.start : read.end]
    if (defined := read.defined()) is not None:
        undefined.report_use(core, read, defined, _USE)
        raw[:] = bytes(nbytes)  # In place, since compiled code makes the load itself.
    return int.from_bytes(raw, "little")


@query
def write_pointer(core: Core, address: int, nbytes: int, value: int | None = None) -> None:
    """Compiled code gives no `value`, since it makes the store itself."""
    write = _pointed_at(core, address, nbytes)
    core.access(S, (), write)
    stored = write.read() if value is None else np.frombuffer(value.to_bytes(nbytes, "little"), U8)
    write.write(stored)


def _element(core: Core, tensor: Tensor, index: int) -> Region:
    size = tensor.dtype.itemsize
    buffer, start = tensor.locate(core, size)
    if index > ranges.UINT32 and buffer.storage is core.ub:
        ranges.require("the index", index, ranges.UINT32)
    start += index * size
    return Region(buffer, start, start + size)


def _pointed_at(core: Core, address: int, nbytes: int) -> Region:
    if buffer := core.memory.nearest(address):
        offset = address - buffer.address
        return Region(buffer, offset, offset + nbytes)
    if 0 <= (offset := address - core.ub.base) < core.ub.size:
        return Region(core.ub.nearest(offset), offset, offset + nbytes)
    raise Fault("crash", "it follows a pointer that leads to no buffer")
