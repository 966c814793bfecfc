"""`bounds`: an access leaves its allocation, or the buffers do not fit the Unified Buffer."""

from kernels_py.core.chips import BLOCK, Chip
from kernels_py.core.faults import Fault
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.pipes import PIPE_NAMES
from kernels_py.core.regions import Region
from kernels_py.core.run import Run
from kernels_py.core.unified_buffer import LocalBuffer


def left_buffer(region: Region, pipe: int, writes: bool) -> Fault:
    buffer = region.buffer
    size = buffer.end - buffer.start
    first, end = region.start - buffer.start, region.end - buffer.start
    excess = f"{-first} before its start" if first < 0 else f"{end - size} past its end"
    return Fault(
        "bounds",
        f"{'writes' if writes else 'reads'} bytes {first} to {end - 1} of {buffer.name}, "
        f"which has {size}: {excess}",
        buffer=buffer.name,
        offset=first if first < 0 else max(first, size),
        pipe=PIPE_NAMES[pipe],
        sized_at=buffer.step if isinstance(buffer, LocalBuffer) else None,
    )


def report_read(run: Run, region: Region, pipe: int) -> None:
    """Many kernels round a load up to whole blocks. That must not hide whatever else they do."""
    buffer, fault = region.buffer, left_buffer(region, pipe, writes=False)
    if not isinstance(buffer, GlobalBuffer) or region.start < 0 or region.end >= buffer.end + BLOCK:
        raise fault
    run.report(fault)
    buffer.itemise()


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
