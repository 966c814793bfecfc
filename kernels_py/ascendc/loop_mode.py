"""The 950's loop mode, which repeats each copy to or from global memory over two more axes."""

from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple

from kernels_py.ascendc.registry import call, struct
from kernels_py.ascendc.tensors import GlobalTensor, Tensor
from kernels_py.checks import alignment, ranges
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK
from kernels_py.core.faults import Fault

_21_BITS, _40_BITS = 2**21 - 1, 2**40 - 1


@struct
class LoopModeParams(NamedTuple):
    """Loop 1 is the inner one. Strides are in bytes, from start to start."""

    loop1Size: int = 0
    loop2Size: int = 0
    loop1SrcStride: int = 0
    loop1DstStride: int = 0
    loop2SrcStride: int = 0
    loop2DstStride: int = 0


@call
def SetLoopModePara(core: Core, loops: LoopModeParams, direction: str) -> None:
    ranges.require_feature(core, core.chip.has_loop_mode, "loop mode")
    ranges.require_count(core, "loop1Size", loops.loop1Size, _21_BITS)
    ranges.require_count(core, "loop2Size", loops.loop2Size, _21_BITS)
    local_side = "Dst" if direction == "OUT_TO_UB" else "Src"
    for name, stride in zip(loops._fields[2:], loops[2:], strict=True):
        steps = loops.loop1Size if name.startswith("loop1") else loops.loop2Size
        is_local = local_side in name
        ranges.require_stride(core, name, stride, _21_BITS if is_local else _40_BITS, steps)
        if is_local and steps > 1 and stride % BLOCK:
            raise alignment.ragged(name, stride, BLOCK)
    core.loops[direction] = loops


@call
def ResetLoopModePara(core: Core, direction: str) -> None:
    ranges.require_feature(core, core.chip.has_loop_mode, "loop mode")
    core.loops.pop(direction, None)


def looped(core: Core, move: Callable[..., None], dst: Tensor, src: Tensor, *rest: Any) -> bool:
    """Make the copy once for each turn of its direction's loops, if it has any."""
    loads, stores = type(src) is GlobalTensor, type(dst) is GlobalTensor
    direction = "OUT_TO_UB" if loads else "UB_TO_OUT"
    if not (loads or stores) or direction not in core.loops:
        return False
    loops = LoopModeParams(*core.loops[direction])
    turns = loops.loop1Size * loops.loop2Size
    buffer, _ = dst.locate(core, 1)
    if turns == 0:
        ranges.note_empty(core)
    elif turns > max(buffer.end - buffer.start, 1) and core.atomic is None:
        message = f"loop mode makes {turns} copies, which cannot all have their own place"
        raise Fault("overlap", f"{message} in {buffer.name}", buffer=buffer.name)
    del core.loops[direction]
    target, source = copy(dst), copy(src)
    for turn in range(turns):
        outer, inner = divmod(turn, loops.loop1Size)
        target.address = dst.address + outer * loops.loop2DstStride + inner * loops.loop1DstStride
        source.address = src.address + outer * loops.loop2SrcStride + inner * loops.loop1SrcStride
        move(target, source, *rest)
    core.loops[direction] = loops
    return True
