"""`bounds` for global memory that the host has freed, and a note for a use after FreeTensor.

The vendor's checker calls the second an error, but shipped kernels do it. The bytes stay as they
are until the buffer is allocated again, and a conflict with its next use is a `race`.
"""

from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import Core
from kernels_py.core.faults import Fault
from kernels_py.core.memory import LOCAL
from kernels_py.core.regions import Region
from kernels_py.core.registers import Batch


class UseAfterFree(Subscriber):
    def on_freed_access(self, core: Core, region: Region) -> None:
        if (buffer := region.buffer).space != LOCAL:
            message = f"it uses {buffer.name}, which has been freed"
            raise Fault("bounds", message, buffer=buffer.name, offset=region.start)
        self.run.note(
            "a tensor is used after FreeTensor, so its queue does not order this against the "
            "buffer's next use; free it after its last use"
        )

    def on_scope_end(self, core: Core, batch: Batch) -> None:
        for region in (*batch.read, *batch.written):
            if region.buffer.is_freed:
                self.on_freed_access(core, region)
