"""`input-write`: a kernel stores into memory that its caller still needs."""

from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import Core
from kernels_py.core.faults import Fault
from kernels_py.core.pipes import PIPE_NAMES
from kernels_py.core.regions import Region


class InputWrite(Subscriber):
    def on_read_only_write(self, core: Core, pipe: int, region: Region) -> None:
        name = region.buffer.name
        message = (
            f"writes bytes {region.start} to {region.end - 1} of {name}, which the kernel may "
            "only read; no output is declared to be in its place"
        )
        self.run.report(
            Fault("input-write", message, buffer=name, offset=region.start, pipe=PIPE_NAMES[pipe])
        )
