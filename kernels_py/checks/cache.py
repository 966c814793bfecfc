"""`cache`: a scalar access to global memory can lose a write, or see or leave stale bytes.

The scalar pipe loads whole lines into its core's data cache, and writes whole lines back at a flush
or at the kernel's end. Copies bypass that cache, and nothing keeps two cores' caches in step.

The emulator stores at once, so outputs do not show these faults. Two cores that touch the same
bytes with no SyncAll between them are left to `core-race`.

Every fault needs a line that something else than one core's cache has written or reads. So from a
run of scalar accesses on, those to private lines are postponed, with the flushes between them.
They are entered when anything else comes near, and dropped if the launch ends first.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import cast

from kernels_py.checks.cache_lines import STILL_HELD, Copy, Entry, Line, Lines, Write, bits, parts
from kernels_py.checks.run_subscriber import RunSubscriber
from kernels_py.core.aicore import Core
from kernels_py.core.chips import CACHE_LINE
from kernels_py.core.faults import Fault, Related
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.memory import Buffer
from kernels_py.core.pipes import MTE3, PIPE_NAMES, Epoch, S, V
from kernels_py.core.regions import Region
from kernels_py.core.scalar_runs import Offer, ScalarRun

_FLUSH = "DataCacheCleanAndInvalid"


class Cache(RunSubscriber):
    def reset(self) -> None:
        self._interval = 0
        self._lines: dict[Buffer, Lines] = {}
        """Only for the buffers that the scalar pipe has touched."""
        self._copies: defaultdict[Buffer, list[Copy]] = defaultdict(list)
        """They are only listed, until a scalar access or a SyncAll makes them matter."""
        self._held: defaultdict[int, dict[Line, Entry]] = defaultdict(dict)
        """By core."""
        self._changed: dict[Line, None] = {}
        """The lines that were written or written back in this interval, in order."""
        self._written_back: dict[tuple[int, Line], tuple[Epoch, int]] = {}
        """The epoch and the step at which a core last flushed a dirty line."""
        self._postponed: list[tuple[bool, Callable[[], None]]] = []
        """In order, each with whether it is a flush."""
        self._cores_ended = 0
        self._is_over = False

    def on_global_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        if self._postponed and pipe != S and region.buffer in self._lines:
            self._catch_up()
        if writes and pipe != S:
            # The race check alone says whether the scalar pipe has waited for SIMT threads.
            copy = region, self.run.step, core.index, pipe, core.pipes.epoch * (pipe == MTE3)
            self._copies[region.buffer].append(copy)
        elif self._lines and pipe != S:
            lines = self._lines.get(region.buffer)
            if lines and lines.dirty:
                for number, first, end in parts(region, lines.dirty):
                    self._require_flushed(core, pipe, lines[number], bits(first, end), False)

    def on_scalar_access(self, core: Core, region: Region, writes: bool, cached: bool) -> None:
        buffer = cast(GlobalBuffer, region.buffer)
        lines = self._lines.get(buffer)
        if lines is None:
            lines = self._lines[buffer] = Lines(buffer)
        step, seen = self.run.step, core.pipes.known[S][MTE3]
        if self._postponed:
            if cached and buffer not in self._copies and lines.claim(region, core.index, writes):
                access = partial(self._use_own_line, core.index, step, seen, region, writes)
                self._postponed.append((False, access))
                return
            self._catch_up()
        if buffer in self._copies:
            self._enter(lines, self._copies.pop(buffer), more_to_come=True)
        number, first = divmod(region.start, CACHE_LINE)
        end = first + region.end - region.start
        for part in ((number, first, end),) if end <= CACHE_LINE else parts(region):
            number, first, end = part
            line = lines[number]
            entry = None
            if cached:
                entry = line.entries.get(core.index) or self._load(core.index, line, step, seen)
            if writes:
                if entry is None:
                    self._require_written_back(core, line, first)
                self._store(core.index, lines, line, entry, first, end, step)
            elif entry is None or not line.is_private(core.index):
                self._require_flushed(core, S, line, bits(first, end), cached)
                if entry:
                    self._require_fresh(line, entry, first, end)

    def on_scalar_offer(self, core: Core, offer: Offer) -> None:
        buffer = offer.region.buffer
        if buffer not in self._lines:
            self._lines[buffer] = Lines(buffer)
        offer.is_refused |= buffer in self._copies
        offer.line_writers = self._lines[buffer].writers()

    def on_scalar_run(self, core: Core, run: ScalarRun) -> None:
        self._postponed.append((False, partial(self._enter_run, run, core.pipes.known[S][MTE3])))

    def on_cache_flush(self, core: Core, place: Region | None) -> None:
        flush = core.index, place, self.run.step, core.pipes.epoch
        if self._postponed:
            self._postponed.append((True, partial(self._flush, *flush)))
        else:
            self._flush(*flush)

    def on_exit(self, core: Core) -> None:
        self._cores_ended += 1
        self._is_over = self._cores_ended == core.count
        if self._postponed or core.index in self._held:
            self.on_cache_flush(core, None)

    def on_handover(self) -> None:
        # As if every core took part, which can only hide a fault among those that do not.
        self.on_rendezvous()

    def on_rendezvous(self) -> None:
        if not self._lines:  # The scalar pipe has touched nothing yet.
            self._copies.clear()
            self._interval += 1
            return
        self._catch_up(only_flushes=self._is_over)
        for buffer, lines in self._lines.items():
            self._enter(lines, self._copies.get(buffer, []), more_to_come=False)
        for line in self._changed:
            for entry in line.stored:
                if not line.is_private(entry.core):
                    self._require_no_loss(line, entry)
            line.stored = [entry for entry in line.stored if entry.dropped_at == STILL_HELD]
            for entry in line.stored:
                entry.carried, entry.carried_at = entry.dirty, entry.stored_at
                entry.contents = line.contents()
            if not line.stored:
                self._lines[line.buffer].dirty.discard(line.start // CACHE_LINE)
        self._copies.clear()
        self._changed.clear()
        self._written_back.clear()
        self._interval += 1

    def _enter(self, lines: Lines, copies: list[Copy], more_to_come: bool) -> None:
        for copy in copies:
            self._changed.update(dict.fromkeys(lines.add_copy(copy, self._interval, more_to_come)))

    def _catch_up(self, only_flushes: bool = False) -> None:
        for is_flush, enter in self._postponed:
            if is_flush or not only_flushes:
                enter()
        self._postponed.clear()

    def _enter_run(self, run: ScalarRun, seen: Epoch) -> None:
        for step, use, region, _, _ in run.accesses():
            self._use_own_line(run.core, step, seen, region, use.writes)

    def _use_own_line(
        self, core: int, step: int, seen: Epoch, region: Region, writes: bool
    ) -> None:
        lines = self._lines[region.buffer]
        number, first = divmod(region.start, CACHE_LINE)
        line = lines[number]
        entry = line.entries.get(core) or self._load(core, line, step, seen)
        if writes:
            self._store(core, lines, line, entry, first, first + region.end - region.start, step)

    def _load(self, core: int, line: Line, step: int, seen: Epoch) -> Entry:
        line.entries[core] = self._held[core][line] = entry = Entry(
            core, step, self._interval, seen
        )
        return entry

    def _store(
        self,
        core: int,
        lines: Lines,
        line: Line,
        entry: Entry | None,
        first: int,
        end: int,
        step: int,
    ) -> None:
        if entry:
            if not entry.dirty:
                line.stored.append(entry)
                lines.dirty.add(line.start // CACHE_LINE)
            entry.dirty |= bits(first, end)
            entry.stored_at = step
        lines.add_write(line, Write(step, core, S, self._interval, 0, entry), first, end)
        self._changed[line] = None

    def _flush(self, core: int, place: Region | None, step: int, epoch: Epoch) -> None:
        # assumptions.FLUSH_TAKES_WHOLE_LINE
        held = self._held[core]
        if place is None:
            dropped = list(held)
        else:
            lines = self._lines.get(place.buffer)
            line = lines.get(place.start // CACHE_LINE) if lines else None
            dropped = [line] if line in held else []
        for line in dropped:
            entry = held.pop(line)
            del line.entries[core]
            entry.dropped_at, entry.dropped_in = step, self._interval
            if entry.dirty:
                self._changed[line] = None
                self._written_back[core, line] = epoch, step

    def _require_written_back(self, core: Core, line: Line, first: int) -> None:
        """For a store that bypasses the cache."""
        if flush := self._written_back.get((core.index, line)):
            epoch, flushed_at = flush
            if epoch > core.pipes.known[MTE3][S]:
                message = (
                    f"this write may overtake the flush of {line}, which would then undo it; "
                    "DataSyncBarrier<MemDsbT::DDR> between them would order them"
                )
                other = "the line is flushed here", flushed_at
                self._report(message, line, first, S, self.run.step, other)

    def _require_flushed(
        self, core: Core, pipe: int, line: Line, wanted: int, cached: bool
    ) -> None:
        own = line.entries.get(core.index)
        if own and wanted & own.dirty:
            if not cached:
                self._unflushed(core, pipe, line, own, wanted & own.dirty, own.stored_at)
            wanted &= ~own.dirty
        for entry in line.stored:
            if not entry.carried:
                break  # Those from earlier intervals come first.
            if entry.core != core.index and wanted & entry.carried:
                self._unflushed(core, pipe, line, entry, wanted & entry.carried, entry.carried_at)

    def _unflushed(
        self, core: Core, pipe: int, line: Line, entry: Entry, shared: int, stored_at: int
    ) -> None:
        byte = (shared & -shared).bit_length() - 1
        if (write := line.writes[byte]) and write.entry is entry:
            stored_at = write.step
        when = "this read" if entry.core == core.index else "the SyncAll"
        message = (
            f"it reads bytes that core {entry.core} has stored but not flushed, in {line}; "
            f"{_FLUSH} on that line, after the store and before {when}, would write them out"
        )
        other = f"core {entry.core} stores them, in its cache only", stored_at
        self._report(message, line, byte, pipe, self.run.step, other)

    def _require_fresh(self, line: Line, entry: Entry, first: int, end: int) -> None:
        for byte, write in enumerate(line.writes[first:end], first):
            if write is None or entry.loaded_at == self.run.step or not entry.may_lack(write):
                continue
            if write.core != entry.core and (
                write.interval == self._interval
                or (write.entry and write.entry.dropped_in >= self._interval)
            ):
                continue  # A race, or a store that is not flushed.
            message = (
                f"it may read old bytes, since core {entry.core} loaded {line} before "
                f"{_writer(write, entry)} wrote them; {_FLUSH} on that line, before this read, "
                "would load it again"
            )
            others = _written(write), ("the line is loaded here", entry.loaded_at)
            self._report(message, line, byte, S, self.run.step, *others)
            return

    def _require_no_loss(self, line: Line, entry: Entry) -> None:
        contents = line.contents()
        for byte, write in enumerate(line.writes):
            if write is None or not entry.may_lack(write):
                continue
            if entry.dirty >> byte & 1:
                # Both wrote this byte. A race check judges that, unless the other came later.
                if write.core == entry.core:
                    if write.step < entry.loaded_at:
                        continue
                elif not entry.carried >> byte & 1 or write.interval < self._interval:
                    continue
                if entry.carried >> byte & 1 and entry.contents[byte] == contents[byte]:
                    continue
            message = (
                f"core {entry.core} writes back all of {line}, which can undo what "
                f"{_writer(write, entry)} writes there; {self._remedy(entry, write)}"
            )
            self._report(message, line, byte, S, entry.stored_at, _written(write))
            return

    def _remedy(self, entry: Entry, write: Write) -> str:
        if write.core == entry.core:
            if write.step < entry.loaded_at:
                return "SetFlag and WaitFlag<HardEvent::MTE3_S> after the copy would order them"
            return f"{_FLUSH} on that line, between the two, would keep both"
        if entry.loaded_in < self._interval:
            return f"{_FLUSH} on that line, on each side of the SyncAll, would keep both"
        return (
            f"a flush does not help, so give each core {CACHE_LINE}-byte lines of its own, or "
            "store with DataCopyPad or WriteGmByPassDCache"
        )

    def _report(
        self, message: str, line: Line, byte: int, pipe: int, step: int, *others: tuple[str, int]
    ) -> None:
        fault = Fault(
            "cache",
            message,
            buffer=line.buffer.name,
            offset=line.start + byte,
            pipe=PIPE_NAMES[pipe],
            step=step,
        )
        if self.run.report(fault):
            calls = [(label, self.run.call_at(at)) for label, at in others]
            fault.related += [Related(label, call) for label, call in calls if call]


def _writer(write: Write, entry: Entry) -> str:
    if write.core != entry.core:
        return f"core {write.core}"
    if write.pipe == V:
        return "one of its own threads"
    return "its own copy" if write.pipe == MTE3 else "its own uncached store"


def _written(write: Write) -> tuple[str, int]:
    return f"core {write.core} writes to the line, on pipe {PIPE_NAMES[write.pipe]}", write.step
