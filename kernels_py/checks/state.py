"""`state`: a mode that outlives the kernel is left on, or is used before anything sets it."""

from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import UNSET, Core
from kernels_py.core.faults import Fault


def report_unset(core: Core, what: str, setter: str) -> None:
    message = (
        f"it depends on {what}, which is as the previous kernel left it; call InitSocState first, "
        f"or make a TPipe, or set it with {setter}"
    )
    core.run.report(Fault("state", message))


class ModesAtExit(Subscriber):
    def on_exit(self, core: Core) -> None:
        if core.counter_mode_since not in (None, UNSET):
            message = "counter mask mode is still on at exit; SetMaskNorm turns it off"
            self.run.report(Fault("state", message, step=core.counter_mode_since))
        if (atomic := core.atomic) is not None:
            message = f"atomic {atomic.operation} is still on at exit; SetAtomicNone turns it off"
            self.run.report(Fault("state", message, step=atomic.step))
