"""A launch whose register calls run in batches does exactly what it does one call at a time."""

from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np
import pytest

from ascdiff.backends.base import Options
from ascdiff.backends.source.backend import SourceBackend
from kernels_py import machine
from kernels_py.ascendc.batch import sites
from kernels_py.ascendc.batch.run import batching
from kernels_py.core import register_access
from kernels_py.core.excerpt import Excerpt
from kernels_py.core.registers import Batch
from support.fuzzing import require_compiler
from support.register_programs import BYTES, Maker, call, job_of, loop, packed, scope

PROGRAMS = 220
USED = 6 * BYTES + 1024


class Launched(Exception):
    """Spares the comparison of outputs, and the second launch that explains a fault."""


@pytest.fixture(scope="module")
def backend():
    require_compiler()
    with closing(SourceBackend(Options())) as made:
        yield made


def ancestry(value, depth=2):
    """What the scope's race check may ask of a value. It skips the masks of step 0."""
    parents = [ancestry(each, depth - 1) for each in value.parents if each.step] if depth else []
    return value.step, value.holder, parents


def covered(regions):
    flags = {}
    for region in regions:
        own = flags.setdefault(region.buffer.name, np.zeros(USED, bool))
        own[region.start : region.end] = True
    return {name: own.tobytes() for name, own in flags.items()}


def outcome(backend, program, seed, is_on, budget=None, record=False):
    """All that a launch leaves: at each scope's end, and at its own."""
    seen = []
    real_launch, real_begin = machine.launch, register_access.begin_scope

    def begin_scope(core):
        real_begin(core)
        if not seen:  # What an earlier launch left there would differ.
            core.ub.data[:USED][core.ub.validity.per_byte()[:USED] == 0] = 0xA5

    def batch_of(*arguments):
        batch, ub = Batch(*arguments), machine.running.core.ub
        for kind, transfers in (("loads", batch.loads), ("stores", batch.stores)):
            listed = [(*each[:3], each[4].name) for each in transfers]
            seen.append((kind, listed))
        for _, _, _, value, _ in batch.stores:
            seen.append(("stored", ancestry(value), value.valid and value.tainted_at))
        seen.append(("regions", covered(batch.read), covered(batch.written), batch.rewrites))
        seen.append(("validity", ub.validity.per_byte()[:USED].tobytes()))
        seen.append(("bytes", ub.data[:USED].tobytes()))
        return batch

    def launch_once(*arguments):
        run = real_launch(*arguments[:5], record, *arguments[6:])
        calls = [(each.step, each.name, each.arguments, each.site) for each in run.calls]
        faults = [(f.check, f.message, f.step, f.buffer, f.offset, f.site) for f in run.faults]
        seen.append(("end", run.step, run.notes, run.printed, calls))
        seen.append(("faults", faults))
        raise Launched

    job = job_of(program, seed, budget)
    with pytest.MonkeyPatch.context() as patch, suppress(Launched):
        patch.setattr(batching, "is_on", is_on)
        patch.setattr(machine, "launch", launch_once)
        patch.setattr(register_access, "begin_scope", begin_scope)
        patch.setattr(register_access, "Batch", batch_of)
        backend.run(job, [], False)
    return seen


def compared(backend, program, seed=0, budget=None, record=False):
    """The faults, the steps, and how many of them ran as a row among others."""
    plain = outcome(backend, program, seed, False, budget, record)
    before = replace(batching)
    batched = outcome(backend, program, seed, True, budget, record)
    for ours, theirs in zip(batched, plain, strict=True):
        is_same = ours == theirs  # pytest would take long to show how the bytes differ.
        assert is_same, f"seed {seed}: {ours!r:.600} against {theirs!r:.600}"
    return [each[0] for each in plain[-1][1]], plain[-2][1], batching.together - before.together


def test_generated_programs_do_the_same_in_batches(backend, monkeypatch):
    together, real = Counter(), sites.Site.varies.func

    def varies(site):
        together[site.name] += 1
        return real(site)

    monkeypatch.setattr(sites.Site, "varies", property(varies))
    verdicts, mostly_batched = Counter(), 0
    for seed in range(PROGRAMS):
        budget = 100 + seed % 200 if seed % 16 == 0 else None
        faults, steps, rows = compared(backend, Maker(seed).program(), seed, budget)
        verdicts[faults[0] if faults else "clean"] += 1
        mostly_batched += 2 * rows > steps
    assert mostly_batched > PROGRAMS / 4
    assert verdicts["clean"] > PROGRAMS / 2
    assert {"race", "bounds", "alignment", "hang", "uninitialised"} <= set(verdicts)
    families = {*sites.OPERATIONS, *sites.LOGIC}
    assert set(sites.TAKE_MANY) - families <= set(together)


def test_a_launch_that_explains_runs_batches_only_between_its_windows(backend):
    with_batches = 0
    for seed in range(PROGRAMS, PROGRAMS + 20):
        program = Maker(seed).program()
        first = outcome(backend, program, seed, True)[-2][1] * 3 // 4
        with_batches += (
            compared(backend, program, seed, record=Excerpt([(first, first + 9)]))[2] > 0
        )
    assert with_batches > 5
    assert compared(backend, packed(scope(call("All") + loop(8, ROW))), record=True)[2] == 0


def stream(name, buffer, **fields):
    return call(name, number=(buffer * BYTES + fields.pop("offset", 0), 1024, 256), **fields)


SQUARE = stream("Load", 0) + call("Mul")
ROW = call("Fill", d=1) + loop(4, SQUARE + call("Add", d=1, a=1)) + call("Sum", d=1, a=1)
ROW += call("FillFirst", d=1, a=1) + loop(4, SQUARE + call("Div", b=1) + stream("Store", 3))
STORED_AND_LOADED = SQUARE + stream("Store", 3) + stream("Load", 3, d=1)


@pytest.mark.parametrize(
    ("calls", "faults", "share"),
    [
        pytest.param(loop(32, SQUARE + stream("Store", 3)), [], 0.8, id="lane-wise"),
        pytest.param(loop(32, SQUARE + stream("Store", 0)), [], 0.8, id="in place"),
        pytest.param(loop(8, ROW), [], 0.9, id="a sum for each row"),
        pytest.param(
            loop(32, SQUARE + call("Abs") + stream("Store", 3)) + stream("Load", 3),
            [],
            0.8,
            id="a last load of what was stored",
        ),
        pytest.param(
            loop(32, stream("Load", 2, offset=32) + call("Mul") + stream("Store", 3)),
            [],
            0.8,
            id="an over-read into the output",
        ),
        pytest.param(loop(2, SQUARE + stream("Store", 3)), [], 0, id="short"),
        pytest.param(loop(31, SQUARE + stream("Store", 0, offset=256)), [], 0, id="through memory"),
        pytest.param(loop(32, STORED_AND_LOADED + stream("Store", 4, a=1)), ["race"], 0, id="race"),
        pytest.param(loop(33, SQUARE + stream("Store", 3, offset=32)), ["bounds"], 0, id="overrun"),
    ],
)
def test_a_loop_is_a_batch_only_where_that_is_safe_and_pays(backend, calls, faults, share):
    found, steps, rows = compared(backend, packed(scope(call("All") + calls)))
    assert found == faults
    assert rows > share * steps if share else rows == 0
