"""One vector core: its state, and the door through which every access passes the checks."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from kernels_py.core.checks import bounds, core_race, overlap, race
from kernels_py.core.chips import Chip
from kernels_py.core.dtypes import DType
from kernels_py.core.flags import Flag, Raised
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.pipes import Pipes, V
from kernels_py.core.recording import Instruction
from kernels_py.core.regions import Region
from kernels_py.core.registers import Register, Scope
from kernels_py.core.run import Run
from kernels_py.core.unified_buffer import LocalBuffer, UnifiedBuffer

if TYPE_CHECKING:
    from kernels_py.core.queues import Queue

FULL_MASK = 2**128 - 1
KEEPS_INFINITY = 1 << 48
# assumptions.OVERFLOW_GIVES_INFINITY
CONTROL_AT_ENTRY = 0x1000_0000_0000_0008 | KEEPS_INFINITY


class Atomic(NamedTuple):
    operation: str
    dtype: DType
    step: int


class Core:
    def __init__(
        self,
        index: int,
        count: int,
        chip: Chip,
        auto_sync: bool,
        memory: GlobalMemory,
        ub: UnifiedBuffer,
        run: Run,
    ) -> None:
        self.index = index
        self.count = count
        self.chip = chip
        self.auto_sync = auto_sync
        self.memory = memory
        self.ub = ub
        self.run = run
        self.pipes = Pipes(vector_in_order=auto_sync or chip.has_registers)
        self.raised: dict[Flag, Raised] = {}
        self.taken: set[Flag] = set()
        """The flags whose ids are allocated."""
        self.queues: dict[int, Queue] = {}
        self.ub_used = 0
        self.buffers_taken = 0
        self.placed: dict[tuple[int, int], int] = {}
        """The origin of each buffer whose start and end the kernel chose."""
        self.mask = FULL_MASK
        self.counter_mode_since: int | None = None
        """The step that turned counter mode on, or None in normal mode."""
        self.atomic: Atomic | None = None
        self.control = CONTROL_AT_ENTRY
        """The CTRL register."""
        self.appended: int | None = None
        """The AR register: the bytes that stores have appended. Undefined until it is cleared."""
        self.squeezed: int | None = None
        """The bytes that a Squeeze has left for the next such store."""
        self.loops: dict[str, tuple[int, ...]] = {}
        """The parameters of loop mode, for each direction of copy that has it on."""
        self.scope: Scope | None = None
        self.paused_at: int | None = None
        """The step of the SyncAll that it is waiting in."""
        self.special: dict[str, object] = {}
        """Other special registers, such as the pad value, by name."""

    def access(
        self,
        pipe: int,
        reads: tuple[Region, ...],
        write: Region | None,
        sharing: overlap.Sharing | None = None,
        by_compiler: bool = False,
    ) -> None:
        """Announce one instruction's accesses, before it moves any data.

        `sharing` says how far its write may overlap its reads; by default, not at all.
        `by_compiler` marks a scalar access that auto-sync orders against the other pipes.
        """
        for region in reads:
            buffer = region.buffer
            if region.start < buffer.start or region.end > buffer.end:
                bounds.report_read(self.run, region, pipe)
        if write is not None:
            buffer = write.buffer
            if write.start < buffer.start or write.end > buffer.end:
                raise bounds.left_buffer(write, pipe, writes=True)
            # The other pipes never read and write the same memory.
            if pipe == V or type(write) is not Region:
                overlap.watch(self, pipe, reads, write, sharing)
        if self.run.recorded:
            self.record(pipe, reads, write)
        for region in reads:
            if type(region.buffer) is LocalBuffer:
                race.watch(self, pipe, region, False, by_compiler, ())
            else:
                core_race.watch_read(self, pipe, region, by_compiler)
        if write is not None:
            if type(buffer) is LocalBuffer:
                race.watch(self, pipe, write, True, by_compiler, reads)
            else:
                core_race.watch_write(self, pipe, write, by_compiler)

    def record(
        self,
        pipe: int,
        reads: tuple[Region, ...],
        write: Region | None,
        stored: Register | None = None,
    ) -> None:
        defined = tuple([region.defined() for region in reads])
        steps = () if stored is None else (stored.tainted_at, stored.computed_at)
        self.run.calls[-1].instructions.append(Instruction(pipe, reads, write, defined, *steps))
