"""printf and the dumps. They only look: no check hears of them, and they change nothing.

On a card a dump waits for every pipe before and after its copy, and a print flushes the data cache.
So a dump is in no race, and shows what all earlier calls have stored. The kernel's own accesses get
no order from that, since it goes when the print is removed or built with ASCENDC_DUMP=0.
"""

from functools import partial

from kernels_py.ascendc.print_formats import Dump, Pointer, formatted
from kernels_py.ascendc.reg.lanes import Operand
from kernels_py.ascendc.registry import printer
from kernels_py.ascendc.shown_registers import snapshot_of
from kernels_py.ascendc.tensors import GlobalTensor, LocalTensor, Tensor
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import DType
from kernels_py.core.memory import Buffer
from kernels_py.core.regions import Region
from kernels_py.core.snapshots import Snapshot

LONGEST_DUMP = 30 << 10
"""In bytes. By default, a card prints none that is longer."""
_Shape = tuple[int, ...]


@printer
def printf(core: Core, template: str | Pointer, *arguments: object) -> None:
    if isinstance(template, Pointer):
        template = "<printf of no string>\n" if template.text is None else template.text
    kept = [_as_on_a_card(core, each) for each in arguments]
    size = len(template) + sum(
        8 + len(each.text or "") if isinstance(each, Pointer) else 8 for each in kept
    )
    core.run.printout.add(_prefix(core), size, partial(formatted, template, kept))


@printer
def DumpTensor(core: Core, tensor: Tensor, desc: int, count: int, shape: _Shape = ()) -> None:
    buffer: Buffer | None
    if isinstance(tensor, LocalTensor):
        position, buffer, start = "UB", core.ub.buffers.get(tensor.origin), tensor.address
    else:
        owner = core.memory.nearest(tensor.origin) or core.memory.table_at(tensor.origin)
        position, buffer, start = "GM", owner, tensor.address - (owner.address if owner else 0)
    _dump_memory(core, position, buffer, start, tensor.dtype, desc, count, shape)


@printer
def DumpAccChkPoint(core: Core, tensor: Tensor, desc: int, offset: int, count: int) -> None:
    DumpTensor(tensor[offset], desc, count)


@printer
def asc_dump(
    core: Core, dtype: DType, address: int, desc: int, count: int, shape: _Shape = ()
) -> None:
    """`address` is a real one, in either memory."""
    if 0 <= (start := address - core.ub.base) < core.ub.size:
        _dump_memory(core, "UB", core.ub.nearest(start), start, dtype, desc, count, shape)
    else:
        DumpTensor(GlobalTensor.at(address, dtype), desc, count, shape)


@printer
def asc_dump_reg(core: Core, dtype: DType, register: Operand, desc: int, count: int) -> None:
    data, valid = snapshot_of(register)
    nbytes = count * dtype.itemsize
    _dump(core, "REG", 0, dtype, desc, count, (), Snapshot(data[:nbytes], valid))


def _dump_memory(
    core: Core,
    position: str,
    buffer: Buffer | None,
    start: int,
    dtype: DType,
    desc: int,
    count: int,
    shape: _Shape,
) -> None:
    snapshot = Snapshot(b"", None)
    if buffer is not None and buffer.start <= start < buffer.end and count > 0:
        end = min(start + min(count * dtype.itemsize, LONGEST_DUMP), buffer.end)
        snapshot = Snapshot.of(Region(buffer, start, end))
    core.run.printout.has_barrier |= core.scope is None and count > 0
    _dump(core, position, start, dtype, desc, count, shape, snapshot)


def _dump(
    core: Core,
    position: str,
    start: int,
    dtype: DType,
    desc: int,
    count: int,
    shape: _Shape,
    snapshot: Snapshot,
) -> None:
    if count > 0:
        limit = LONGEST_DUMP // dtype.itemsize
        dump = Dump(desc, position, start, dtype, count, tuple(shape), snapshot, limit)
        core.run.printout.add(_prefix(core), len(snapshot.data), dump.text)


def _as_on_a_card(core: Core, argument: object) -> object:
    """There, a pointer into the Unified Buffer is an offset."""
    if isinstance(argument, Pointer) and 0 <= argument.address - core.ub.base < core.ub.size:
        return argument._replace(address=argument.address - core.ub.base)
    return argument


def _prefix(core: Core) -> str:
    return f"[AIV Block {core.index}/{core.count}] "
