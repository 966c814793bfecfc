"""`bounds`: an access leaves its allocation, or the buffers do not fit the Unified Buffer."""

from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, Chip
from kernels_py.core.faults import Fault
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.pipes import PIPE_NAMES
from kernels_py.core.regions import Region
from kernels_py.core.unified_buffer import LocalBuffer


class Bounds(Subscriber):
    def reset(self) -> None:
        self._last_write: Fault | None = None

    def on_overrun(self, core: Core, pipe: int, region: Region, writes: bool) -> None:
        """The chip goes on while there is memory, so an overrun hides nothing that follows it."""
        fault = _left_buffer(region, pipe, writes)
        buffer = region.buffer
        if buffer.is_blank or region.start < 0 or region.end > len(buffer.storage.view):
            raise fault
        write = self._last_write
        if writes:
            self._last_write = fault
        elif write and write.step == self.run.step and fault.overhang >= write.overhang:
            return  # The write beside it is the worse fault.
        self.run.report(fault)


def _left_buffer(region: Region, pipe: int, writes: bool) -> Fault:
    buffer = region.buffer
    size = buffer.end - buffer.start
    first, end = region.start - buffer.start, region.end - buffer.start
    has = str(size)
    if isinstance(buffer, GlobalBuffer) and size > buffer.size:
        has = f"{buffer.size} and {size - buffer.size} of padding"
    excess = f"{-first} before its start" if first < 0 else f"{end - size} past its end"
    return Fault(
        "bounds",
        f"{'writes' if writes else 'reads'} bytes {first} to {end - 1} of {buffer.name}, "
        f"which has {has}: {excess}",
        buffer=buffer.name,
        offset=first if first < 0 else max(first, size),
        pipe=PIPE_NAMES[pipe],
        sized_at=buffer.step if isinstance(buffer, LocalBuffer) else None,
        writes=writes,
        overhang=0 <= first < size and end - size < BLOCK,
    )


def no_buffer(memory: str) -> Fault:
    return Fault("bounds", f"the address is in no buffer of {memory}")


def too_many_lanes(lanes: int) -> Fault:
    return Fault("bounds", f"it works on {lanes} elements, far more than the Unified Buffer holds")


def require_capacity(end: int, chip: Chip) -> None:
    if end > chip.ub_bytes:
        raise Fault(
            "bounds",
            f"the buffers need {end} bytes, and the {chip.name}'s Unified Buffer has "
            f"{chip.ub_bytes}",
        )
