"""Cast, and the pairs of types and rounding modes that each chip has."""

from typing import Any

from kernels_py.ascendc.lanewise import lanewise
from kernels_py.ascendc.registry import call
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import BF16, F16, F32, I8, I16, I32, I64, U8, DType
from kernels_py.core.faults import Fault
from kernels_py.core.rounding import convert

_NONE = ("CAST_NONE",)
_FIVE = ("CAST_RINT", "CAST_FLOOR", "CAST_CEIL", "CAST_ROUND", "CAST_TRUNC")

_Modes = dict[tuple[DType, DType], tuple[str, ...]]
_ON_910B: _Modes = {
    **dict.fromkeys([(F16, F32), (BF16, F32), (I8, F16), (U8, F16), (I16, F32)], _NONE),
    **dict.fromkeys([(I32, I16), (I32, I64), (I64, I32)], _NONE),
    **dict.fromkeys([(F32, BF16), (F32, I16), (F32, I32), (F32, I64), (F32, F32)], _FIVE),
    **dict.fromkeys([(F16, I16), (F16, I32), (BF16, I32), (I64, F32)], _FIVE),
    **dict.fromkeys([(F16, I8), (F16, U8), (I16, F16), (I32, F32)], _FIVE + _NONE),
    (F32, F16): (*_FIVE, "CAST_ODD", *_NONE),
}
_ON_950: _Modes = {**_ON_910B, (F16, BF16): _FIVE, (BF16, F16): _FIVE}


@call
def Cast(core: Core, dst: LocalTensor, src: LocalTensor, mode: str, *extent: Any) -> None:
    target = dst.dtype
    modes = (_ON_950 if core.chip.has_registers else _ON_910B).get((src.dtype, target), ())
    if mode not in modes:
        # assumptions.UNSUPPORTED_ARGUMENTS
        pair = f"{src.dtype.name} to {target.name}"
        lack = (
            f"casts {pair} with {', '.join(modes)}, not {mode}" if modes else f"cannot cast {pair}"
        )
        raise Fault("range", f"the {core.chip.name} {lack}")
    lanewise(core, lambda values: convert(values, target, mode), dst, (src,), extent)
