"""`state`: a mode that outlives the kernel is left on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kernels_py.core.faults import Fault

if TYPE_CHECKING:
    from kernels_py.core.aicore import Core


def at_exit(core: Core) -> None:
    if core.counter_mode_since is not None:
        message = "counter mask mode is still on at exit; SetMaskNorm turns it off"
        core.run.report(Fault("state", message, step=core.counter_mode_since))
    if core.atomic is not None:
        message = f"atomic {core.atomic.operation} is still on at exit; SetAtomicNone turns it off"
        core.run.report(Fault("state", message, step=core.atomic.step))
