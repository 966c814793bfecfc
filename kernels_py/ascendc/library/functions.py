"""Mathematical functions.

The emulator rounds the true value once, where the chip evaluates a polynomial or a formula.
"""

import math
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from kernels_py.ascendc.lanewise import Compute, bind_scalars, defined_lanes, store
from kernels_py.ascendc.library import domains
from kernels_py.ascendc.registry import register
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.type_sets import REAL
from kernels_py.ascendc.vector.formulas import rounded_once
from kernels_py.ascendc.vector.scratch import clobber
from kernels_py.ascendc.walk import walk
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import (
    BF16,
    F32,
    FLOATS,
    I16,
    I32,
    I64,
    INTEGERS,
    U16,
    U64,
    Array,
    DType,
)
from kernels_py.core.faults import Fault
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region
from kernels_py.core.rounding import convert

_APPROXIMATE = "approximated, with no stated bound"


class Function(NamedTuple):
    """Scratch, overlap and barriers are those of the 910B's routine. The 950's use registers."""

    formula: Compute
    scratch: tuple[int, int]
    """The fewest bytes that it can work in: for 16-bit elements, and for wider ones."""
    inexact: str = _APPROXIMATE
    domain: domains.Domain | None = None
    corrupts: Collection[DType] = ()
    """The types for which a destination that is the first source gives a wrong result."""
    begins_with_barrier: bool = False
    ends_with_barrier: bool = True
    """One that uses scratch always does."""
    on_910b: Collection[DType] = REAL
    on_950: Collection[DType] = REAL


FUNCTIONS: dict[str, Function] = {}


def _define(name: str, function: Function, algorithm: str = "") -> Callable[..., None]:
    FUNCTIONS.setdefault(name, function)
    support = supports(
        name, on_910b=function.on_910b, on_950=function.on_950, inexact=function.inexact
    )

    def meaning(core: Core, dst: LocalTensor, *arguments: Any) -> None:
        """Takes the operands, the scratch or None, and the count."""
        *operands, scratch, count = arguments
        support.require(core, dst.dtype)
        compute, sources = bind_scalars(function.formula, operands)
        if not (walked := walk(core, (dst, *sources), (count,))):
            return
        (write, *reads), sharing = walked
        if any(read.first_shared(write) is not None for read in reads):
            corrupted = dst.dtype in function.corrupts and reads[0].first_shared(write) is not None
            _judge_overlap(core, corrupted)
        if function.begins_with_barrier:
            core.pipes.barrier(V)
        core.access(V, tuple(reads), write, sharing)
        values = [read.read().view(dst.dtype) for read in reads]
        defined = defined_lanes(reads, count)
        if function.domain:
            defined = domains.defined_within(core, function.domain, values[0], defined, write)
        result = compute(*values)
        least = function.scratch[dst.dtype.itemsize > 2]
        if least or function.ends_with_barrier:
            core.pipes.barrier(V)
        if least and not core.chip.routines_use_registers:
            _use_scratch(core, scratch, least, write)
        store(write, result, defined)

    return register(f"{name}<{algorithm}>" if algorithm else name, meaning, shown_as=name)


def _judge_overlap(core: Core, corrupted: bool) -> None:
    if not corrupted or core.chip.routines_use_registers:
        core.run.note("a library call's source and destination overlap, which most pages forbid")
    else:
        message = "it overwrites its destination before it has finished with its source"
        core.run.report(Fault("overlap", message))


def _use_scratch(core: Core, scratch: LocalTensor | None, least: int, write: Region) -> None:
    """A routine works in pieces as long as its scratch allows. Only the front is surely lost."""
    nbytes = scratch.size if scratch else core.chip.ub_bytes - core.ub_used
    if nbytes < least:
        has = f"{nbytes} bytes of scratch" if scratch else f"{nbytes} spare bytes for scratch"
        raise Fault(
            "crash", f"it has {has}, and needs {least} for the shortest piece that it works in"
        )
    if scratch:
        clobber(core, scratch.region(core, min(BLOCK, write.nbytes)))


def _each(function: Callable[[float], float]) -> Compute:
    return rounded_once(np.vectorize(function, otypes=[float]))


def _whole(mode: str) -> Compute:
    return lambda values: convert(values.astype(F32), F32, mode).astype(values.dtype)


def _sigmoid(values: Array) -> Array:
    return 1 / (1 + np.exp(-values))  # type: ignore[no-any-return]


def _gelu(values: Array) -> Array:
    return values * _sigmoid(math.sqrt(8 / math.pi) * (values + 0.044715 * values**3))


def _sign(values: Array) -> Array:
    """NaN is neither above nor below zero."""
    return ((values > 0).astype(I16) - (values < 0)).astype(values.dtype)  # type: ignore[no-any-return]


def _power(base: Array, exponent: Array) -> Array:
    if base.dtype in FLOATS:
        return rounded_once(np.power)(base, exponent)
    magnitude = np.power(base.astype(U64), np.abs(exponent.astype(I64)).astype(U64))
    return np.where((exponent < 0) & (np.abs(base) != 1), 0, magnitude).astype(base.dtype)


Sin = _define("Sin", Function(rounded_once(np.sin), (512, 256), domain=domains.HALF_RANGE))
Cos = _define("Cos", Function(rounded_once(np.cos), (512, 256), domain=domains.HALF_RANGE))
Tan = _define("Tan", Function(rounded_once(np.tan), (640, 512), domain=domains.OF_TAN))
Asin = _define(
    "Asin", Function(rounded_once(np.arcsin), (384, 512), domain=domains.UNIT, corrupts=REAL)
)
Acos = _define(
    "Acos", Function(rounded_once(np.arccos), (384, 512), domain=domains.UNIT, corrupts=REAL)
)
Atan = _define("Atan", Function(rounded_once(np.arctan), (768, 640)))
Sinh = _define("Sinh", Function(rounded_once(np.sinh), (256, 128)))
Cosh = _define("Cosh", Function(rounded_once(np.cosh), (384, 256)))
Tanh = _define("Tanh", Function(rounded_once(np.tanh), (256, 128)))
Asinh = _define("Asinh", Function(rounded_once(np.arcsinh), (384, 384), domain=domains.HALF_RANGE))
Acosh = _define("Acosh", Function(rounded_once(np.arccosh), (256, 128), domain=domains.OF_ACOSH))
Atanh = _define("Atanh", Function(rounded_once(np.arctanh), (256, 128), domain=domains.OF_ATANH))
Log = _define("Log", Function(rounded_once(np.log), (0, 0), ends_with_barrier=False))
Log2 = _define("Log2", Function(rounded_once(np.log2), (128, 0), ends_with_barrier=False))
Log10 = _define("Log10", Function(rounded_once(np.log10), (0, 0), ends_with_barrier=False))
Erf = _define("Erf", Function(_each(math.erf), (512, 384)))
Erfc = _define("Erfc", Function(_each(math.erfc), (768, 640)))
Sigmoid = _define("Sigmoid", Function(rounded_once(_sigmoid), (32, 32), begins_with_barrier=True))
Gelu = _define("Gelu", Function(rounded_once(_gelu), (128, 256)))
Silu = _define("Silu", Function(rounded_once(lambda x: x * _sigmoid(x)), (0, 0), corrupts=REAL))
Swish = _define(
    "Swish", Function(rounded_once(lambda x, beta: x * _sigmoid(beta * x)), (0, 0), corrupts=REAL)
)
Floor = _define("Floor", Function(_whole("CAST_FLOOR"), (128, 0), "", ends_with_barrier=False))
Ceil = _define("Ceil", Function(_whole("CAST_CEIL"), (128, 128), ""))
Trunc = _define("Trunc", Function(_whole("CAST_TRUNC"), (128, 128), ""))
Round = _define("Round", Function(_whole("CAST_RINT"), (128, 0), "", ends_with_barrier=False))
Frac = _define("Frac", Function(lambda x: x - np.trunc(x), (256, 0), "", corrupts={F32}))
Sign = _define(
    "Sign",
    Function(_sign, (256, 384), "", corrupts=REAL, on_950=REAL | {I64}, begins_with_barrier=True),
)
Xor = _define("Xor", Function(np.bitwise_xor, (32, 32), "", on_910b=(I16, U16), on_950=(I16, U16)))
Power = _define(
    "Power",
    Function(
        _power,
        (1152, 768),
        corrupts={F32, I32},
        begins_with_barrier=True,
        on_910b=REAL | {I32},
        on_950=REAL | {BF16} | INTEGERS - {I64, U64},
    ),
)

# The 950 has a second algorithm for these, which takes any value.
_ANY_SINE, _ANY_COSINE = (FUNCTIONS[name]._replace(domain=None) for name in ("Sin", "Cos"))
Sin_RADIAN_REDUCTION = _define("Sin", _ANY_SINE, "RADIAN_REDUCTION")
Cos_RADIAN_REDUCTION = _define("Cos", _ANY_COSINE, "RADIAN_REDUCTION")
