"""What a check can be told of."""

from kernels_py.core.aicore import Core
from kernels_py.core.regions import Region
from kernels_py.core.registers import Batch, Register
from kernels_py.core.run import Run
from kernels_py.core.sharing import Sharing


class Subscriber:
    """Made once, and reset after each launch. It gets the events whose methods it overrides.

    It raises a `Fault` if the kernel cannot go on, calls `run.report` if it can, and calls
    `run.note` for what must not fail a run. Accesses are announced before any data moves.
    """

    run: Run

    def reset(self) -> None:
        """Set up its state for a launch, keeping nothing of an earlier one."""

    def on_overrun(self, core: Core, pipe: int, region: Region, writes: bool) -> None:
        """An access leaves its buffer. Its other events follow."""

    def on_instruction(
        self,
        core: Core,
        pipe: int,
        reads: tuple[Region, ...],
        write: Region | None,
        sharing: Sharing | None,
    ) -> None:
        """All the accesses of one instruction. Each then has an event of its own."""

    def on_write(
        self,
        core: Core,
        pipe: int,
        reads: tuple[Region, ...],
        write: Region,
        sharing: Sharing | None,
    ) -> None:
        """The same, only for an instruction that writes."""

    def on_local_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        """A read or a write in the Unified Buffer. A write's `sources` are its own reads."""

    def on_global_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        """The same in global memory that the kernel may write."""

    def on_read_only_write(self, core: Core, pipe: int, region: Region) -> None:
        """A write to an input, a table or the tiling. A read of one can conflict with nothing."""

    def on_register_transfer(self, core: Core, region: Region, stored: Register | None) -> None:
        """A register's load or store. Prefer `on_scope_end`, which costs far less."""

    def on_scope_end(self, core: Core, batch: Batch) -> None:
        """All the register loads and stores of a vector scope."""

    def on_scalar_access(self, core: Core, region: Region, writes: bool, cached: bool) -> None:
        """Follows `on_global_access` on the scalar pipe. Unless `cached`, it bypasses the cache."""

    def on_cache_flush(self, core: Core, place: Region | None) -> None:
        """The core writes back and drops the cache line at `place` or, with None, every line."""

    def on_freed_access(self, core: Core, region: Region) -> None:
        """An instruction uses a buffer that has been freed. Its other events follow."""

    def on_handover(self) -> None:
        """Some cores are about to go on, since flags that they wait for are set."""

    def on_rendezvous(self) -> None:
        """Every core has reached a SyncAll, or has ended."""

    def on_give_up(self) -> None:
        """A launch on addresses alone ends here, undecided. What it has done still counts."""

    def on_exit(self, core: Core) -> None:
        """A core has ended."""
