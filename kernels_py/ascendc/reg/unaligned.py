"""Streams of loads and stores at any address. Each keeps one block's worth in a carry register."""

from kernels_py.ascendc import registry
from kernels_py.ascendc.reg.values import never_written
from kernels_py.ascendc.registry import register_call
from kernels_py.checks import alignment, ranges
from kernels_py.core import register_access
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import DType
from kernels_py.core.registers import Register, Value
from kernels_py.core.unified_buffer import LocalBuffer
from kernels_py.core.validity import DEFINED, Bytes

_DEFINED = bytes([DEFINED])


class Carry(Value):
    """Where a stream has got to and, for a store, the bytes before that which it still holds."""

    __slots__ = ("address", "buffer", "data", "source", "valid")

    def __init__(
        self,
        buffer: LocalBuffer,
        address: int,
        data: Bytes = b"",
        valid: Bytes | None = None,
        source: Register | None = None,
    ) -> None:
        self.buffer = buffer
        self.address = address
        self.data = data
        self.valid = valid
        self.source = source


@register_call
def LoadUnAlignPre(core: Core, dtype: DType, address: int) -> Carry:
    return Carry(_buffer_at(core, dtype, address), address)


@register_call
def LoadUnAlign(
    core: Core, dtype: DType, carry: Carry | None, address: int, step: int
) -> tuple[Register, Carry]:
    """Loads a whole register, whatever `step` the caller's pointer then takes."""
    # assumptions.UNALIGNED_LOAD_CARRY
    ranges.require("the step", step, ranges.UINT32)
    block = address - address % BLOCK
    register_access.require_in_ub(core, block, block + BLOCK + REPEAT)
    if carry is not None and carry.address == address:
        buffer = carry.buffer
        register = register_access.load(core, buffer, address, REPEAT)
    else:
        buffer = _buffer_at(core, dtype, address)
        register = register_access.load(core, buffer, address, REPEAT)
        if carry is None or carry.address // BLOCK != block // BLOCK:
            # The bytes up to the next block come from the carry, which holds some other block.
            head = -address % BLOCK
            register.valid = bytes(head) + (register.valid or _DEFINED * REPEAT)[head:]
            register.tainted_at = register.step
    return register, Carry(buffer, address + step * dtype.itemsize)


@register_call
def StoreUnAlign(
    core: Core,
    dtype: DType,
    address: int,
    register: Register | None,
    carry: Carry | None,
    count: int,
) -> Carry:
    """Appends the first `count` lanes. What falls short of a whole block waits in the carry."""
    # assumptions.UNALIGNED_STORE_CARRY
    nbytes = count * dtype.itemsize
    if not 0 <= nbytes <= REPEAT:
        ranges.require("the count", count, REPEAT // dtype.itemsize)
    if carry is None or carry.address != address:
        carry = Carry(_buffer_at(core, dtype, address), address)
    if nbytes == 0:
        return carry
    register = register or never_written(core, Register)
    if nbytes > register.live:
        register.live = nbytes
    held = carry.data
    data, valid = held + register.data[:nbytes], None
    if carry.valid is not None or register.valid is not None:
        own = register.valid or _DEFINED * nbytes
        valid = (carry.valid or _DEFINED * len(held)) + own[:nbytes]
    end = address + nbytes
    ready = len(data) - end % BLOCK
    if ready > 0:
        start = address - len(held)
        register_access.store(
            core, carry.buffer, start, data[:ready], valid and valid[:ready], register
        )
        data, valid = data[ready:], valid and valid[ready:]
    return Carry(carry.buffer, end, data, valid or None, register)


@register_call
def StoreUnAlignPost(core: Core, dtype: DType, address: int, carry: Carry | None) -> Carry:
    """Writes what waits in the carry, which ends at `address`."""
    if carry is not None and carry.source is not None and carry.data:
        start = address - len(carry.data)
        register_access.store(core, carry.buffer, start, carry.data, carry.valid, carry.source)
    return Carry(core.ub.nearest(address), address)


def _prime_at_offset(core: Core, dtype: DType, address: int, offset: int) -> Carry:
    return LoadUnAlignPre(dtype, address + offset)


def _load_at_offset(
    core: Core, dtype: DType, carry: Carry | None, address: int, offset: int
) -> tuple[Register, Carry]:
    return LoadUnAlign(dtype, carry, address + offset, REPEAT // dtype.itemsize)


LoadUnAlignPre_AddrReg = registry.register("Reg::LoadUnAlignPre<AddrReg>", _prime_at_offset)
LoadUnAlign_AddrReg = registry.register("Reg::LoadUnAlign<AddrReg>", _load_at_offset)


def _buffer_at(core: Core, dtype: DType, address: int) -> LocalBuffer:
    buffer = core.ub.nearest(address)
    if address % dtype.itemsize:
        raise alignment.misaligned(buffer, address, dtype.itemsize)
    return buffer
