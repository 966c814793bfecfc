"""The slow path of a call, which records it, or ends a launch that is out of steps."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from kernels_py.ascendc import call_data
from kernels_py.ascendc.tensors import GlobalTensor, LocalTensor
from kernels_py.checks import hang
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import DType
from kernels_py.core.faults import Fault
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.recording import Call
from kernels_py.core.registers import Value
from kernels_py.machine import running


def observe(
    name: str,
    meaning: Callable[..., Any],
    compared: bool,
    arguments: Any,
    may_be_nested: bool = True,
) -> Any:
    """A call from Python `may_be_nested` in a library call. One from compiled code cannot."""
    run, core = running.run, running.core
    if run.step > run.step_budget:
        raise hang.out_of_steps(run.step_budget)
    if run.in_call or not run.keeps_call(may_be_nested):
        return meaning(core, *arguments)
    call = Call(run.step, core.index, name, _describe(core, arguments), run.locate(), compared)
    run.calls.append(call)
    if call_data.choice is not None and run.recorded and call_data.choice.takes(call, run):
        call.read = []
    run.in_call = True
    try:
        result = meaning(core, *arguments)
        for value in result if isinstance(result, tuple) else (result,):
            if isinstance(value, Value) and not hasattr(value, "label"):
                run.values_labelled += 1
                value.label = f"%{run.values_labelled}"
    except Fault:
        call_data.keep(core, call, arguments, None, finished=False)
        raise
    finally:
        run.in_call = False
    if call.read is not None:
        call_data.keep(core, call, arguments, result, finished=True)
    return result


def _describe(core: Core, arguments: Iterable[Any]) -> tuple[object, ...]:
    """Arguments in terms that are the same in every launch, and for a port and its original."""
    return tuple(
        [
            each
            if type(each) is str or (type(each) is int and each < 1 << 24)
            else _term(core, each)
            for each in arguments
        ]
    )


def _term(core: Core, argument: Any) -> object:
    if isinstance(argument, Value):
        return getattr(argument, "label", "%earlier")
    if isinstance(argument, np.dtype):
        return _name(argument)
    if isinstance(argument, LocalTensor):
        buffer = core.ub.buffers.get(argument.origin)
        place = _place(buffer.name, argument.address - buffer.start) if buffer else "no buffer"
        return f"{_name(argument.dtype)} @ {place}"
    if isinstance(argument, GlobalTensor):
        owner = core.memory.nearest(argument.origin) or core.memory.table_at(argument.origin)
        place = _global_place(owner, argument.address) or "no buffer"
        return f"{_name(argument.dtype)} @ {place}"
    if isinstance(argument, tuple | list):
        return _describe(core, argument)
    if isinstance(argument, np.generic):
        argument = argument.item()
    if isinstance(argument, float):
        return repr(argument)
    if isinstance(argument, int):
        if 0 <= argument - core.ub.base < core.ub.size:
            return _place("the Unified Buffer", argument - core.ub.base)
        return _global_place(core.memory.nearest(argument), argument) or argument
    return argument


@cache
def _name(dtype: DType) -> str:
    """numpy works a name out afresh each time, slowly."""
    return dtype.name


def _global_place(buffer: GlobalBuffer | None, address: int) -> str | None:
    return _place(buffer.name, address - buffer.address) if buffer else None


def _place(buffer: str, offset: int) -> str:
    return f"{buffer} {'-' if offset < 0 else '+'} {abs(offset)}" if offset else buffer
