"""Runs of scalar accesses that the runtime makes itself, against one Python call for each."""

import random
from collections import Counter
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

from ascdiff.backends.base import Options
from ascdiff.backends.source.backend import SourceBackend
from ascdiff.backends.source.bridge import runtime_for
from ascdiff.cpp.compiler import find_compiler
from kernels_py.checks.base import Subscriber
from kernels_py.checks.cache import Cache
from kernels_py.checks.unlisted_runs import UnlistedRuns
from kernels_py.core.chips import CHIPS
from kernels_py.core.excerpt import Excerpt
from kernels_py.core.faults import NotEmulated
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.validity import DEFINED
from support.compiled import job_for
from support.fuzzing import require_compiler

(
    READ, WRITE, UPDATE, SPIN, COPY_IN, COPY_OUT, FILL, SCOPE, BARRIER, FLAG,
    FLUSH, FLUSH_ALL, BYPASS, SYNC_ALL, HAND_OVER, FREE, ALIAS, END,
) = range(18)  # fmt: skip
CALLS, BRACKETS, POINTER = range(3)
INPUT, OUTPUT, IN_PLACE, BUFFER, QUEUED, ALIASED = range(6)
SIZES = (1, 2, 4, 4, 8)
PIPES = (0, 1, 4, 5)
ROWS, LOCAL_BYTES, GLOBAL_BYTES = 40, 256, 764
NEVER, AT_ONCE, SOON, USUAL = (1 << 60, 1), (0, 0), (3, 4), ()


class Row(NamedTuple):
    what: int
    core: int = -1
    route: int = CALLS
    type: int = 3
    place: int = 0
    offset: int = 0
    spread: int = 0
    count: int = 1
    stride: int = 1
    value: int = 1


class Program(NamedTuple):
    rows: list[Row]
    cores: int = 1
    chip: str = "950"
    auto_sync: bool = True
    dumps: bool = True
    step_budget: int | None = None
    size: int = GLOBAL_BYTES
    record: bool | Excerpt = False


@pytest.fixture(scope="module")
def launch():
    """Gives all that a launch did, and how many accesses the runtime made itself."""
    require_compiler()
    source = Path(__file__).parent / "kernels/scalar_scripts.cpp"
    _, library = SourceBackend(Options())._built(job_for(source, [0], chip="950"))
    runtime = runtime_for(find_compiler())

    def launch(program, patience, watcher=None):
        last = Row(END, value=program.dumps)
        script = np.array(program.rows + [last] * (ROWS - len(program.rows)), np.int32)
        data = np.arange(program.size).astype(np.uint8)
        memory = GlobalMemory(
            [
                allocation("script", script.nbytes, script.view(np.uint8).reshape(-1), True),
                allocation("x", program.size, data, True),
                allocation("y", program.size),
                allocation("z", program.size, data),
                allocation("dump", program.cores * 3 * LOCAL_BYTES),
            ]
        )
        runtime.scalars.set_patience(*patience)
        served = runtime.scalars.served
        try:
            run = runtime.launch(
                library, memory, [each.address for each in memory.buffers], program.record,
                CHIPS[program.chip], program.cores, 0, 0, program.auto_sync, program.step_budget,
                watcher=watcher,
            )  # fmt: skip
        except NotEmulated as missing:
            return {"faults": [("unsupported", str(missing))], "notes": []}, 0
        finally:
            runtime.scalars.set_patience()
        return {
            "faults": [
                (each.check, each.message, each.step, each.core, each.buffer, each.offset)
                for each in run.faults[:1]
            ],
            "calls": [(each.step, each.name, each.site) for each in run.calls if each.site.file],
            "notes": run.notes,
            "steps": run.step,
            "line": runtime._locate(),
            "memory": [*map(state_of, memory.buffers)],
        }, runtime.scalars.served - served

    return launch


def allocation(name, nbytes, initial=None, read_only=False):
    return SimpleNamespace(
        name=name, nbytes=nbytes, initial=initial, padding=4, read_only=read_only, is_blank=False
    )


def state_of(buffer):
    states = buffer.storage.validity.per_byte()[: buffer.end]
    return states.tobytes(), buffer.storage.data[: buffer.end][states == DEFINED].tobytes()


def walk(draw, places, care):
    """Scalar accesses. With much `care` they are seldom at fault."""
    place, kind = draw.choice(places), draw.randrange(len(SIZES))
    what = draw.choice([READ, WRITE, WRITE, UPDATE])
    if place in (INPUT, OUTPUT) and draw.random() < care:
        what = READ if place == INPUT else WRITE
    size, stride = SIZES[kind], draw.choice([1, 1, 1, 0, 2, 3, -1])
    count = draw.randint(1, min(24, 96 // size // max(stride, 1)))
    offset = draw.choice([0, 0, 64, draw.randrange(0, 128, size)]) + (stride < 0) * count * size
    spread = 0 if place >= BUFFER else 256 if draw.random() < care else draw.choice([0, 8, 32, 64])
    if draw.random() > care**0.1:
        offset += draw.choice([1, -8, 160, 240])
    route, value = draw.randrange(3), draw.choice([0, 1, 1, draw.randrange(99)])
    return Row(what, -1, route, kind, place, offset, spread, count, stride, value)


def program(draw):
    cores, chip = draw.choice([1, 2, 3]), draw.choice(["950", "910b"])
    care = draw.choice([0.3, 0.8, 1.0])
    places = draw.choice([range(6), range(3), [IN_PLACE], [OUTPUT, IN_PLACE], range(3, 6)])
    weights = {
        COPY_IN: 1,
        COPY_OUT: 1,
        FILL: 1,
        SCOPE: chip == "950",
        BARRIER: 1,
        FLAG: 1,
        FLUSH: 1,
        FLUSH_ALL: 1,
        BYPASS: 0.3,
        SYNC_ALL: 1.5,
        HAND_OVER: 0.5,
        FREE: 0.2,
        ALIAS: 0.5,
    }
    weights = {what: weight * draw.choice([0.01, 1, 3]) for what, weight in weights.items()}
    rows = [Row(FILL, type=each, count=draw.choice([32] * 9 + [9])) for each in (0, 1)]
    rows += [Row(BARRIER)] * (draw.random() < care)
    for _ in range(draw.randint(2, 14)):
        row = walk(draw, places, care)
        if draw.random() < 0.4:
            [what] = draw.choices(list(weights), list(weights.values()))
            place = draw.choice([IN_PLACE, IN_PLACE, OUTPUT]) if what != COPY_IN else row.place
            row = row._replace(what=what, place=place, spread=draw.choice([256, row.spread]))
            if what == FLAG:
                source, target = draw.sample(PIPES, 2)
                row = row._replace(type=source, place=target)
        if row.what not in (SYNC_ALL, HAND_OVER) and draw.random() < 0.3:
            row = row._replace(core=draw.randrange(cores))
        rows.append(row)
        if COPY_IN <= row.what <= SCOPE and draw.random() < care - 0.2:
            rows.append(Row(BARRIER))
    budget = draw.randint(70, 200) if draw.random() < 0.05 else None
    # With an excerpt it goes on after a fault, and records a window.
    first = draw.randrange(200)
    record = draw.random() < 0.2 and Excerpt([(first, first + 5)])
    return Program(
        rows, cores, chip, draw.random() < 0.6, draw.random() < 0.7, budget, record=record
    )


@pytest.fixture
def taken(monkeypatch):
    """Counts the times that a check had to take a run apart."""
    counts = Counter()

    def count(owner, name):
        plain = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: counts.update([name]) or plain(*given))

    count(Cache, "_enter_run")
    count(UnlistedRuns, "take")
    return counts


def test_generated_programs_do_the_same_with_runs_as_without(launch, taken):
    draw, verdicts, notes = random.Random(0), Counter(), set()
    for _ in range(600):
        drawn = program(draw)
        plain, served = launch(drawn, NEVER)
        assert not served
        fast, served = launch(drawn, draw.choice([AT_ONCE, AT_ONCE, SOON]))
        assert fast == plain, drawn
        if served:
            verdicts[plain["faults"][0][0] if plain["faults"] else None] += 1
            notes.update(note.message for note in plain["notes"])
    checks = ("bounds", "alignment", "uninitialised", "race", "core-race", "cache", "input-write")
    assert min(verdicts[each] for each in (*checks, "hang")) >= 3, verdicts
    assert verdicts[None] >= 150
    assert len(notes) >= 5
    assert min(taken["_enter_run"], taken["take"]) >= 50


@pytest.mark.parametrize("route", [CALLS, BRACKETS, POINTER])
def test_cores_that_keep_to_their_own_lines_are_served_and_checked_in_bulk(launch, taken, route):
    share = 17_600 if route == CALLS else 4000  # The first takes more than one run.
    rows = [
        Row(WRITE, route=route, place=OUTPUT, spread=4 * share, count=share),
        Row(UPDATE, route=route, place=OUTPUT, spread=4 * share, count=share // 20, stride=20),
        Row(WRITE, route=route, place=BUFFER, count=64),
        Row(READ, route=route, place=INPUT, count=100),
        Row(FLUSH_ALL, place=OUTPUT),
    ]
    drawn = Program(rows, cores=2, dumps=False, size=8 * share)
    (fast, served), (plain, _) = launch(drawn, USUAL), launch(drawn, NEVER)
    assert fast == plain
    assert not fast["faults"]
    assert served > 0.9 * fast["steps"]
    assert not taken


_FILLED = [Row(FILL, type=0, count=32), Row(BARRIER)]
_ELSEWHERE = Row(WRITE, place=OUTPUT, spread=256, count=40)
_TESTS_FLAG = [_ELSEWHERE, Row(BARRIER), Row(UPDATE, place=IN_PLACE), Row(BARRIER)]
RARE = {
    "cores test one flag, and write nothing afterwards": (None, _TESTS_FLAG),
    "cores test one flag, and a run writes afterwards": ("core-race", [*_TESTS_FLAG, _ELSEWHERE]),
    "a copy overwrites what another core's run has read": (
        "core-race",
        [
            *_FILLED,
            Row(READ, core=0, place=IN_PLACE, count=40),
            Row(COPY_OUT, core=1, place=IN_PLACE, offset=64, count=8),
        ],
    ),
    "GetValue waits for a copy, which then orders a pointer's read": (
        None,
        [
            *_FILLED,
            Row(COPY_OUT, core=0, place=IN_PLACE, count=8),
            Row(READ, core=0, route=POINTER, place=IN_PLACE, offset=256, count=8),
            Row(READ, core=0, place=IN_PLACE, offset=320, count=8),
            Row(READ, core=0, route=POINTER, place=IN_PLACE, count=8),
        ],
    ),
    "a pointer walks from one buffer into a freed one that overlaps it": (
        None,
        [Row(ALIAS), Row(FREE), Row(WRITE, route=POINTER, place=ALIASED, offset=64, count=40)],
    ),
}


@pytest.mark.parametrize("name", RARE)
def test_programs_that_are_seldom_drawn_do_the_same_too(launch, name):
    check, rows = RARE[name]
    drawn = Program(rows, cores=2, dumps=False)
    (plain, _), (fast, served) = launch(drawn, NEVER), launch(drawn, AT_ONCE)
    assert served
    assert fast == plain
    assert [fault[0] for fault in fast["faults"]] == ([check] if check else [])


def test_a_launch_that_records_every_call_has_no_run(launch):
    drawn = Program([Row(WRITE, place=BUFFER, count=50)], record=True)
    done, served = launch(drawn, AT_ONCE)
    assert not served
    assert [name for _, name, _ in done["calls"]].count("SetValue") == 50


@pytest.mark.parametrize(
    ("in_a_row", "times", "is_served"), [(250, 2, False), (31, 19, False), (40, 19, True)]
)
def test_runs_start_only_after_many_accesses_and_in_long_streaks(
    launch, in_a_row, times, is_served
):
    rows = [Row(WRITE, type=0, place=BUFFER, count=in_a_row), Row(BARRIER)] * times
    assert bool(launch(Program(rows), USUAL)[1]) == is_served


@pytest.mark.parametrize(
    ("route", "place", "writes"), [(CALLS, BUFFER, 1), (CALLS, INPUT, 0), (POINTER, INPUT, 0)]
)
def test_an_endless_loop_is_found_at_the_same_step(launch, route, place, writes):
    spin = Row(SPIN, route=route, place=place, value=writes)
    drawn = Program([*_FILLED, spin])
    (fast, served), (plain, _) = launch(drawn, USUAL), launch(drawn, NEVER)
    assert fast == plain
    assert "touches no new memory" in fast["faults"][0][1]
    assert served > 0.9 * fast["steps"]


def test_a_subscriber_that_knows_nothing_of_runs_is_told_of_each_access(launch):
    class Watcher(Subscriber):
        seen = 0

        def on_global_access(self, *_):
            self.seen += 1

    rows = [Row(WRITE, place=OUTPUT, count=100), Row(WRITE, place=BUFFER, count=50)]
    watcher = Watcher()
    _, served = launch(Program(rows, dumps=False), AT_ONCE, watcher)
    assert watcher.seen == 100
    assert served >= 49
