"""`state`: a mode that outlives the kernel is left on."""

from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import Core
from kernels_py.core.faults import Fault


class ModesAtExit(Subscriber):
    def on_exit(self, core: Core) -> None:
        if core.counter_mode_since is not None:
            message = "counter mask mode is still on at exit; SetMaskNorm turns it off"
            self.run.report(Fault("state", message, step=core.counter_mode_since))
        if (atomic := core.atomic) is not None:
            message = f"atomic {atomic.operation} is still on at exit; SetAtomicNone turns it off"
            self.run.report(Fault("state", message, step=atomic.step))
