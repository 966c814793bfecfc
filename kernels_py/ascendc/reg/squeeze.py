"""Closing up a mask's lanes, and the AR register, which counts them for an unaligned store."""

import numpy as np

from kernels_py.ascendc.reg.gates import Mask, gate_of
from kernels_py.ascendc.reg.lanes import Result, all_or_nothing, lanes_of, parents_of, result_of
from kernels_py.ascendc.reg.unaligned import Carry, StoreUnAlign, StoreUnAlignPost
from kernels_py.ascendc.registry import register, register_call
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.type_sets import NUMBERS
from kernels_py.checks import undefined
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import BF16, I64, U64, DType
from kernels_py.core.faults import Fault
from kernels_py.core.registers import Register

_SQUEEZE = supports("Reg::Squeeze", on_950=NUMBERS - {BF16, I64, U64})


@register_call
def Squeeze(
    core: Core, dtype: DType, counted: bool, source: Register | None, mask: Mask | None
) -> Result:
    """If it is `counted`, a store that takes its count from AR must come before the next."""
    _SQUEEZE.require(core, dtype)
    lanes, size = lanes_of(core, dtype, source), dtype.itemsize
    gate = gate_of(core, mask, size)
    assert mask is not None
    picks = np.flatnonzero(gate.on)
    values, undefined_bits = np.zeros((2, len(gate.on)), lanes.bits.dtype)
    values[: len(picks)], undefined_bits[: len(picks)] = (
        lanes.bits[picks],
        lanes.undefined_or_zeros[picks],
    )
    if gate.unsure is not None:
        if counted:
            raise undefined.in_register(core, mask.tainted_at, "the mask that AR counts")
        undefined_bits[: len(picks)] |= all_or_nothing(gate.unsure[picks].cumsum() > 0, size)
    if counted:
        if core.special.squeezed is not None:
            raise Fault("state", "a Squeeze into AR follows another with no StoreUnAlign between")
        core.special.squeezed, mask.live = len(picks) * size, len(mask.data)

    def demand(live: int) -> int:
        return int(picks[: -(-live // size)].max(initial=-1) + 1) * size

    return result_of(core, values, undefined_bits, parents_of([lanes], mask), demand)


@register_call
def ClearSpr(core: Core) -> None:
    core.special.appended = 0


@register_call
def GetSpr(core: Core) -> int:
    return _appended(core) + (core.special.squeezed or 0)


def _append(
    core: Core, dtype: DType, base: int, source: Register | None, carry: Carry | None
) -> Carry:
    # assumptions.SQUEEZE_COUNT
    if core.special.squeezed is None:
        raise Fault("state", "this store takes its count from a Squeeze with STORE_REG before it")
    offset, nbytes = _appended(core), core.special.squeezed
    core.special.appended, core.special.squeezed = offset + nbytes, None
    return StoreUnAlign(dtype, base + offset, source, carry, nbytes // dtype.itemsize)


def _finish(core: Core, dtype: DType, base: int, carry: Carry | None) -> Carry:
    return StoreUnAlignPost(dtype, base + _appended(core), carry)


StoreUnAlign_AR = register("Reg::StoreUnAlign<AR>", _append)
StoreUnAlignPost_AR = register("Reg::StoreUnAlignPost<AR>", _finish)


def _appended(core: Core) -> int:
    if core.special.appended is None:
        raise undefined.in_register(core, None, "the AR register, which ClearSpr has not cleared,")
    return core.special.appended
