"""Converting lanes. A lane is as wide as the wider type, and a layout places the narrower in it."""

from typing import NamedTuple

import numpy as np

from kernels_py.ascendc import control
from kernels_py.ascendc.narrowing import packed, saturated_floats, unpacked
from kernels_py.ascendc.reg.gates import Mask, gate_of
from kernels_py.ascendc.reg.lanes import (
    Operand,
    Result,
    all_or_nothing,
    gated,
    lanes_of,
    lanewise,
    parents_of,
    result_of,
    undefined_if_any_is,
)
from kernels_py.ascendc.reg.layouts import place_of, require_mode, spread
from kernels_py.ascendc.reg.values import row_count
from kernels_py.ascendc.registry import register, register_call, struct
from kernels_py.ascendc.support import supports
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import (
    BF16,
    CODED,
    E1M2,
    E2M1,
    E4M3,
    E5M2,
    E8M0,
    F16,
    F32,
    FLOATS,
    HIF8,
    I4,
    I8,
    I16,
    I32,
    I64,
    NIBBLES,
    U8,
    U16,
    U32,
    UNSIGNED_OF_SIZE,
    Array,
    DType,
)
from kernels_py.core.faults import Fault
from kernels_py.core.rounding import convert, wrapped


@struct
class CastTrait(NamedTuple):
    """A merging cast is a zeroing one and a Move, so the merge mode is not among its fields."""

    layoutMode: str = "UNKNOWN"
    satMode: str = "UNKNOWN"
    roundMode: str = "UNKNOWN"


class Conversion(NamedTuple):
    roundings: tuple[str, ...]
    """None at all if no result is ever rounded, and then the trait's mode is ignored."""
    may_overflow: bool


_BFLOAT_NAN = 0x7FC0
_FIVE = ("CAST_RINT", "CAST_FLOOR", "CAST_CEIL", "CAST_ROUND", "CAST_TRUNC")
_SIX = (*_FIVE, "CAST_NONE")

_KINDS: dict[Conversion, dict[DType, tuple[DType, ...]]] = {
    Conversion((), False): {
        I8: (I16, F16, I32),
        U8: (U16, F16, U32),
        I16: (I32, U32, F32),
        U16: (U32,),
        F16: (F32,),
        BF16: (F32,),
        I32: (I64,),
        I4: (I16, F16, BF16),
        E4M3: (F32,),
        E5M2: (F32,),
        HIF8: (F16, F32),
        E2M1: (BF16,),
        E1M2: (BF16,),
    },
    Conversion((), True): {
        I16: (U8, I4),
        U16: (U8,),
        I64: (I32,),
        I32: (U8, I16, U16),
        U32: (U8, I16, U16),
    },
    Conversion(_FIVE, False): {F16: (I32, BF16), I64: (F32,), BF16: (E2M1, E1M2)},
    Conversion(_SIX, False): {I16: (F16,), I32: (F32,)},
    Conversion(_FIVE, True): {F16: (I16,), BF16: (F16, I32), F32: (I16, BF16, I32, I64)},
    Conversion(_SIX, True): {F16: (I8, U8, I4)},
    Conversion(("CAST_RINT",), True): {F32: (E4M3, E5M2)},
    Conversion(("CAST_ROUND", "CAST_HYBRID"), True): {F16: (HIF8,), F32: (HIF8,)},
    Conversion((*_SIX, "CAST_ODD"), True): {F32: (F16,)},
}
CONVERSIONS = {
    (source, target): conversion
    for conversion, pairs in _KINDS.items()
    for source, targets in pairs.items()
    for target in targets
}
supports("Reg::Cast", on_950={source for source, _ in CONVERSIONS} | {E8M0})
_TRUNCATE = supports("Reg::Truncate", on_950=(F16, BF16, F32))


@register_call
def Cast(
    core: Core,
    target: DType,
    dtype: DType,
    trait: CastTrait,
    source: Operand,
    mask: Mask | None,
    registers: int = 1,
) -> Result:
    """The mask is that of the source's elements. The result fills `registers` registers."""
    conversion = CONVERSIONS.get((dtype, target))
    if conversion is None:
        raise _lacking(dtype, target)
    mode = trait.roundMode if conversion.roundings else "CAST_NONE"
    if conversion.roundings:
        require_mode(dtype, target, "RoundMode", mode, conversion.roundings)
    # Elements of 4 bits go in pairs, and so do those that they come from or become.
    paired = dtype in NIBBLES or target in NIBBLES
    taken_as, made_as = (
        ((U8, U32) if dtype in NIBBLES else (U32, U8)) if paired else (dtype, target)
    )
    lanes = lanes_of(core, taken_as, source)
    width = REPEAT * row_count(core)
    given, made = len(lanes.values), registers * width // made_as.itemsize
    count, place = min(given, made), 0
    if given != made:
        place = place_of(trait.layoutMode, max(given, made) // count, dtype, target)
    taken = slice(place if given > made else 0, None, given // count)
    gate = gate_of(core, mask, width // count, taken.start * taken_as.itemsize)

    inputs = lanes.values[taken]
    corrupted = None if lanes.undefined_bits is None else lanes.undefined_bits[taken] != 0
    if paired:
        inputs = unpacked(inputs, dtype) if dtype in NIBBLES else inputs.view(dtype)
    values = convert(inputs, target, mode)
    if conversion.may_overflow:
        counted = gate.on if corrupted is None else gate.on & ~corrupted
        counted = counted.repeat(2) if paired else counted
        values = _overflowed(core, inputs, values, mode, trait.satMode, counted)
    if paired:
        values = packed(values) if target in NIBBLES else values.view(U32)
    undefined_bits = None if corrupted is None else all_or_nothing(corrupted, made_as.itemsize)
    values, undefined_bits = gated(values, undefined_bits, gate)
    if made > count:
        values, undefined_bits = spread(values, undefined_bits, gate.size, place)
    return result_of(core, values, undefined_bits, parents_of([lanes], mask), gate.demand)


def _cast_exponents(
    core: Core, target: DType, dtype: DType, trait: CastTrait, source: Operand, mask: Mask | None
) -> tuple[Result, Result]:
    """Between bfloat16 and float8_e8m0fnu, its exponent. The source's new value comes first.

    The chip has no such cast. The vendor's header shifts bits, and does half of that in the source.
    """
    if {dtype, target} != {BF16, E8M0}:
        raise _lacking(dtype, target)
    if target == E8M0:
        lanes = lanes_of(core, U16, source)
        work = lanewise(core, lanes.values << 1 >> 8, undefined_if_any_is(lanes), [lanes], mask)
        return work, Cast(U8, U16, CastTrait(trait.layoutMode), work, mask)
    work = Cast(U16, U8, trait, source, mask)
    lanes = lanes_of(core, U16, work)
    values = np.where(lanes.values == 0xFF, _BFLOAT_NAN, lanes.values << 7)
    return work, lanewise(core, values, undefined_if_any_is(lanes), [lanes], mask)


Cast_fp8_e8m0_t = register("Reg::Cast<fp8_e8m0_t>", _cast_exponents)


def _lacking(source: DType, target: DType) -> Fault:
    return Fault("range", f"a register Cast cannot turn {source.name} into {target.name}")


@register_call
def Truncate(core: Core, dtype: DType, mode: str, source: Operand, mask: Mask | None) -> Result:
    """Rounds to a whole number of the same type."""
    _TRUNCATE.require(core, dtype)
    require_mode(dtype, dtype, "RoundMode", mode, _SIX)
    lanes = lanes_of(core, dtype, source)
    return lanewise(
        core, convert(lanes.values, dtype, mode), undefined_if_any_is(lanes), [lanes], mask
    )


def _overflowed(
    core: Core, inputs: Array, usual: Array, mode: str, asked: str, counted: Array
) -> Array:
    """`usual` has integers that saturate and floats that do not. Either may be told otherwise."""
    is_float = usual.dtype in FLOATS or usual.dtype in CODED
    by_control = (
        control.saturates_floats(core.control)
        if is_float
        else not core.control & control.CASTS_WRAP
    )
    overridden = core.control & control.OVERRIDES_CASTS
    saturates = by_control if overridden else asked == "SAT"
    ignored = asked != "UNKNOWN" and saturates != (asked == "SAT")
    if saturates != is_float and not ignored:
        return usual
    if is_float:
        other = saturated_floats(core.control, inputs, usual.dtype, mode)
    else:
        other = wrapped(inputs, usual, mode)
    unsigned = UNSIGNED_OF_SIZE[usual.itemsize]
    if ignored and (counted & (other.view(unsigned) != usual.view(unsigned))).any():
        core.run.note(f"a Cast's SatMode::{asked} has no effect until SetCtrlSpr clears CTRL[60]")
    return usual if saturates != is_float else other
