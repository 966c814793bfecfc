"""`core-race` in a launch on addresses alone, which makes millions of copies.

A copy to or from a blank buffer is one packed row. One sort clears nearly all of them, and the few
that are left are judged by `core_race`, as any other access is.
"""

import struct
from collections import defaultdict

import numpy as np

from kernels_py.checks.core_race import CoreRace
from kernels_py.checks.global_accesses import ATOMIC, READ, WRITE, Access
from kernels_py.core.aicore import Core
from kernels_py.core.blank_memory import BY_ELEMENT
from kernels_py.core.chips import CACHE_LINE
from kernels_py.core.dtypes import Array
from kernels_py.core.faults import Undecided
from kernels_py.core.memory import Buffer
from kernels_py.core.pace import TOO_LONG
from kernels_py.core.pipes import MTE2, MTE3
from kernels_py.core.regions import Region

_FIELDS = {"start": "q", "end": "q", "step": "i", "epoch": "i", "loads": "i", "stores": "i"}
_FIELDS |= {"core": "H", "pipe": "B", "kind": "B"}
"""`loads` and `stores` are the epochs of MTE2 and MTE3 that the copy has waited for."""
_ROW = np.dtype([*_FIELDS.items()])
_pack = struct.Struct("=" + "".join(_FIELDS.values())).pack

_MOST_ROWS, _MOST_LISTED = 4_000_000, 200_000
"""Each keeps the memory within a few hundred megabytes."""
_AT_ONCE, _MOST_JUDGED = 2000, 200_000
_CALLS_FOR_A_ROW = 4
_FIRST_ROOM = 256 << 20
_SAME_PLACE = "cores store to the same bytes, and only the values can tell whether that is a race"


class BlankRace(CoreRace):
    def reset(self) -> None:
        super().reset()
        self._rows: defaultdict[Buffer, bytearray] = defaultdict(bytearray)
        self._row_count = self._listed = 0
        self._room = self._allowed = _FIRST_ROOM
        """The bytes that may be written before the rows are next judged. They double each time."""

    def on_global_access(
        self,
        core: Core,
        pipe: int,
        region: Region,
        writes: bool,
        by_compiler: bool,
        sources: tuple[Region, ...],
    ) -> None:
        buffer, run = region.buffer, self.run
        if not buffer.is_blank:
            self._count_listed()
            super().on_global_access(core, pipe, region, writes, by_compiler, sources)
            return
        if pipe not in (MTE2, MTE3):
            raise Undecided(BY_ELEMENT)
        if core.inbox:
            self._count_listed()
            self._known[run.step, pipe] = core.inbox.known(pipe)
        kind = READ if not writes else ATOMIC if core.atomic else WRITE
        _, _, loads, stores = core.pipes.known[pipe]
        row = _pack(
            region.start, region.end, run.step, core.pipes.epoch, loads, stores, core.index,
            pipe, kind,
        )  # fmt: skip
        if type(region) is not Region:
            row = self._for_each_run(row, region)
        self._rows[buffer] += row
        self._row_count += 1
        if self._row_count > _MOST_ROWS:
            raise Undecided(TOO_LONG)
        if kind == WRITE:
            self._room -= region.nbytes
            # A loop whose counter wraps never ends, so its core must not be waited for.
            if self._room < 0 and self._is_last_interval:
                self._room = self._allowed = 2 * self._allowed
                self._judge_so_far()

    def on_exit(self, core: Core) -> None:
        super().on_exit(core)
        # Only the first core and the last have run, and most faults of size show between those.
        if len(self.run.turns) == 2 and core.count > 2:
            self._judge_so_far()

    def on_rendezvous(self) -> None:
        stored = self.run.stored
        for buffer, packed in self._rows.items():
            self._judge_rows(buffer)
            rows = np.frombuffer(packed, _ROW)
            stores = rows["kind"] != READ
            stored[buffer.name].add(*[rows[name][stores] for name in ("start", "end", "step")])
        for buffer in self._written:
            listed = [Access(*each) for each in self._accesses[buffer] if each[1] != READ]
            spans = np.array([(each.region.start, each.region.end, each.step) for each in listed])
            stored[buffer.name].add(*spans.T)
        self._rows.clear()
        self._row_count = self._listed = 0
        super().on_rendezvous()

    def on_give_up(self) -> None:
        self._judge_so_far()

    def _judge_so_far(self) -> None:
        for buffer in self._rows:
            self._judge_rows(buffer)

    def _count_listed(self) -> None:
        self._listed += 1
        if self._listed > _MOST_LISTED:
            raise Undecided(TOO_LONG)

    def _for_each_run(self, row: bytes, region: Region) -> bytes:
        starts, length = region.runs()
        rows = np.frombuffer(row, _ROW).repeat(len(starts))
        rows["start"], rows["end"] = starts, starts + length
        self._row_count += len(starts) - 1
        assert self.run.pace is not None
        self.run.pace.work += _CALLS_FOR_A_ROW * len(starts)
        return rows.tobytes()

    def _judge_rows(self, buffer: Buffer) -> None:
        rows = np.frombuffer(self._rows[buffer], _ROW)
        suspects = _suspects(rows)
        starts, ends = rows["start"][suspects], rows["end"][suspects]
        for first in range(0, min(len(suspects), _MOST_JUDGED), _AT_ONCE):
            reaching = suspects[:first][ends[:first] > starts[first]]
            chosen = np.sort(np.concatenate([reaching, suspects[first : first + _AT_ONCE]]))
            self._judge_all(buffer, [_access(buffer, *row) for row in rows[chosen].tolist()])
        if len(suspects) > _MOST_JUDGED:
            self.run.undecided = TOO_LONG

    def _compare(self, buffer: Buffer, earlier: Access, later: Access) -> None:
        if earlier.core != later.core and earlier.kind == later.kind == WRITE:
            are_short = max(earlier.region.nbytes, later.region.nbytes) <= CACHE_LINE
            may_be_equal = are_short and (buffer.is_blank or later.region.defined() is not None)
            may_be_replaced = buffer.is_blank and not self._is_last_interval
            if may_be_equal or may_be_replaced:
                self.run.undecided = _SAME_PLACE
                return
        super()._compare(buffer, earlier, later)


def _access(buffer: Buffer, start: int, end: int, step: int, epoch: int, *rest: int) -> Access:
    loads, stores, core, pipe, kind = rest
    known = [0, 0, loads, stores]
    return Access(Region(buffer, start, end), kind, core, pipe, epoch, known, step, None)


def _suspects(rows: Array) -> Array:
    """The positions of the rows that may race, by their addresses.

    Rows that overlap form a group. It is safe if they all read, or are all atomic, or if each has
    waited for the one before it.
    """
    order = np.argsort(rows["start"], kind="stable")
    is_first = np.ones(len(rows) + 1, bool)
    is_first[1:-1] = rows["start"][order[1:]] >= np.maximum.accumulate(rows["end"][order[:-1]])
    overlaps = ~(is_first[:-1] & is_first[1:])
    positions, groups = order[overlaps], np.cumsum(is_first[:-1][overlaps])
    in_time = rows[positions[np.lexsort((positions, groups))]]
    earlier, later = in_time[:-1], in_time[1:]
    waited_for = np.where(earlier["pipe"] == MTE2, later["loads"], later["stores"])
    unordered = (earlier["core"] != later["core"]) | (earlier["epoch"] > waited_for)
    conflicts = (earlier["kind"] != later["kind"]) | (later["kind"] == WRITE)
    together = groups[:-1] == groups[1:]
    unsafe = np.intersect1d(groups[1:][together & unordered], groups[1:][together & conflicts])
    suspects: Array = positions[np.isin(groups, unsafe)]
    return suspects
