"""Loading and storing masks, which take a bit in memory for each of their own."""

import numpy as np

from kernels_py.ascendc.reg import transfers
from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.reg.unaligned import Carry, StoreUnAlign
from kernels_py.ascendc.reg.values import at_scope_end, derive, never_written, validity
from kernels_py.ascendc.registry import register
from kernels_py.checks import ranges
from kernels_py.core import register_access
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import U8, DType
from kernels_py.core.registers import Register


def _load(core: Core, address: int, offset: int, dist: str) -> Mask:
    """DIST_US takes each bit twice, and DIST_DS every other one."""
    nbytes = {"DIST_NORM": BLOCK, "DIST_US": BLOCK // 2, "DIST_DS": 2 * BLOCK}[dist]
    buffer, start = core.ub.nearest(address), address + offset
    transfers.require_aligned(buffer, start, min(nbytes, BLOCK))
    loaded = register_access.load(core, buffer, start, nbytes)
    picks = np.arange(REPEAT) * nbytes // BLOCK
    bits = np.unpackbits(np.frombuffer(loaded.data, U8), bitorder="little")[picks]
    defined = None if loaded.valid is None else np.frombuffer(loaded.valid, U8)[picks // 8]
    loaded.valid = None if defined is None else defined.tobytes()
    mask = derive(core, Mask, bits, defined, (loaded,), lambda live: int(picks[live - 1]) // 8 + 1)
    at_scope_end(core, lambda: setattr(loaded, "holder", mask.holder))
    return mask


def _store(core: Core, address: int, source: Mask | None, offset: int, dist: str) -> None:
    """DIST_PACK keeps every other bit."""
    step = 1 if dist == "DIST_NORM" else 2
    buffer, start = core.ub.nearest(address), address + offset
    transfers.require_aligned(buffer, start, BLOCK // step)
    packed = _packed(core, source, step)
    register_access.store(core, buffer, start, packed.data, packed.valid, packed)


def _append(
    core: Core, dtype: DType, address: int, source: Mask | None, carry: Carry | None
) -> Carry:
    """A bit for each lane."""
    size = dtype.itemsize
    ranges.require("the element's size", size, 4, 2)
    transfers.require_aligned(core.ub.nearest(address), address, BLOCK // size)
    return StoreUnAlign(dtype, address, _packed(core, source, size), carry, BLOCK // size // size)


def _packed(core: Core, source: Mask | None, step: int) -> Register:
    mask = source or never_written(core, Mask)
    data = np.packbits(mask.bits[::step], bitorder="little")
    # Validity is kept by the byte, and the last byte of a row of bits is seldom full. Calling that
    # byte undefined would blame a kernel for bits that it never reads.
    defined = validity(mask)[::step].reshape(-1, 8)[:, 0]
    packed = Register(data.tobytes(), defined.tobytes(), core.run.step, (mask,), mask.tainted_at)
    packed.holder, mask.live = mask.holder, REPEAT
    return packed


LoadAlign_MaskDist = register("Reg::LoadAlign<MaskDist>", _load)
StoreAlign_MaskDist = register("Reg::StoreAlign<MaskDist>", _store)
StoreUnAlign_MaskReg = register("Reg::StoreUnAlign<MaskReg>", _append)
