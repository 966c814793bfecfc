"""Converting lanes. A lane is as wide as the wider type, and a layout places the narrower in it."""

from typing import NamedTuple

from kernels_py.ascendc import control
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
from kernels_py.ascendc.registry import register_call, struct
from kernels_py.ascendc.support import supports
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import (
    BF16,
    F16,
    F32,
    FLOATS,
    I8,
    I16,
    I32,
    I64,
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


_LAYOUTS = ("ZERO", "ONE", "TWO", "THREE")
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
    },
    Conversion((), True): {
        I16: (U8,),
        U16: (U8,),
        I64: (I32,),
        I32: (U8, I16, U16),
        U32: (U8, I16, U16),
    },
    Conversion(_FIVE, False): {F16: (I32, BF16), I64: (F32,)},
    Conversion(_SIX, False): {I16: (F16,), I32: (F32,)},
    Conversion(_FIVE, True): {F16: (I16,), BF16: (F16, I32), F32: (I16, BF16, I32, I64)},
    Conversion(_SIX, True): {F16: (I8, U8)},
    Conversion((*_SIX, "CAST_ODD"), True): {F32: (F16,)},
}
CONVERSIONS = {
    (source, target): conversion
    for conversion, pairs in _KINDS.items()
    for source, targets in pairs.items()
    for target in targets
}
supports("Reg::Cast", on_950={source for source, _ in CONVERSIONS})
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
        raise Fault("range", f"a register Cast cannot turn {dtype.name} into {target.name}")
    mode = trait.roundMode if conversion.roundings else "CAST_NONE"
    if conversion.roundings:
        _require(dtype, target, "RoundMode", mode, conversion.roundings)
    lanes = lanes_of(core, dtype, source)
    given, made = len(lanes.values), registers * REPEAT // target.itemsize
    count, place = min(given, made), 0
    if given != made:
        _require(
            dtype, target, "RegLayout", trait.layoutMode, _LAYOUTS[: max(given, made) // count]
        )
        place = _LAYOUTS.index(trait.layoutMode)
    taken = slice(place if given > made else 0, None, given // count)
    gate = gate_of(core, mask, REPEAT // count, taken.start * dtype.itemsize)

    inputs = lanes.values[taken]
    corrupted = None if lanes.undefined_bits is None else lanes.undefined_bits[taken] != 0
    values = convert(inputs, target, mode)
    if conversion.may_overflow:
        counted = gate.on if corrupted is None else gate.on & ~corrupted
        values = _overflowed(core, inputs, values, mode, trait.satMode, counted)
    undefined_bits = None if corrupted is None else all_or_nothing(corrupted, target.itemsize)
    values, undefined_bits = gated(values, undefined_bits, gate)
    if made > count:
        values = _spread(values, gate.size, place)
        undefined_bits = (
            None if undefined_bits is None else _spread(undefined_bits, gate.size, place)
        )
    return result_of(core, values, undefined_bits, parents_of([lanes], mask), gate.demand)


@register_call
def Truncate(core: Core, dtype: DType, mode: str, source: Operand, mask: Mask | None) -> Result:
    """Rounds to a whole number of the same type."""
    _TRUNCATE.require(core, dtype)
    _require(dtype, dtype, "RoundMode", mode, _SIX)
    lanes = lanes_of(core, dtype, source)
    return lanewise(
        core, convert(lanes.values, dtype, mode), undefined_if_any_is(lanes), [lanes], mask
    )


def _require(source: DType, target: DType, kind: str, given: str, known: tuple[str, ...]) -> None:
    if given not in known:
        pair = f"{source.name} to {target.name}"
        raise Fault("range", f"from {pair} the {kind} is one of {', '.join(known)}, not {given}")


def _overflowed(
    core: Core, inputs: Array, usual: Array, mode: str, asked: str, counted: Array
) -> Array:
    """`usual` has integers that saturate and floats that do not. Either may be told otherwise."""
    is_float = usual.dtype in FLOATS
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
    other = control.saturated(usual) if is_float else wrapped(inputs, usual, mode)
    unsigned = UNSIGNED_OF_SIZE[usual.itemsize]
    if ignored and (counted & (other.view(unsigned) != usual.view(unsigned))).any():
        core.run.note(f"a Cast's SatMode::{asked} has no effect until SetCtrlSpr clears CTRL[60]")
    return usual if saturates != is_float else other


def _spread(narrow: Array, size: int, place: int) -> Array:
    widened = narrow.view(UNSIGNED_OF_SIZE[narrow.itemsize]).astype(UNSIGNED_OF_SIZE[size])
    spread: Array = widened << 8 * narrow.itemsize * place
    return spread
