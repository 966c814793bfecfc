"""Following a lane between its load and its store: whether it races, and where it came from."""

import numpy as np
import pytest

from kernels_py.ascendc.reg.cast import CastTrait
from kernels_py.core.blame import undefined_origin
from kernels_py.core.dtypes import F16, F32, U16, U32
from kernels_py.machine import running
from support.emulated import empty, holding
from support.registers import Reg, mask, register, scoped

ALL = mask([True] * 256)
ONES = np.ones(64, F32)


def loaded(address, dist="DIST_NORM"):
    return Reg.LoadAlign(F32, address, 0, dist)


def selected(address):
    positive = Reg.Compares(F32, "GT", loaded(address), 0.0, ALL)
    return Reg.Select(F32, register(ONES), register(-ONES), Reg.MaskNot(positive, ALL))


def widened(address):
    return Reg.Cast(F32, F16, CastTrait("ZERO"), loaded(address, "DIST_UNPACK_B16"), ALL)


def gathered(address):
    return Reg.DataCopyGather(F32, F32, address, U32, register(np.arange(64, dtype=U32)), ALL)


# Each with how many of its result's lanes the first 64 bytes in memory make.
ROUTES = {
    "arithmetic": (lambda at: Reg.Exp(F32, Reg.Adds(F32, loaded(at), 1.0, ALL), ALL), 16),
    "selection": (selected, 16),
    "cast": (widened, 32),
    "gather": (gathered, 16),
    "blocks": (lambda at: Reg["LoadAlign<DataCopyMode>"](F32, at, 0, 1, ALL), 16),
    "odd elements": (lambda at: loaded(at, "DIST_DINTLV_B32")[1], 8),
    "interleave": (lambda at: Reg.Interleave(F32, loaded(at), register(ONES))[0], 32),
    "deinterleave": (lambda at: Reg.DeInterleave(F32, loaded(at), register(ONES))[0], 8),
    "unpack": (lambda at: Reg.UnPack(U32, U16, loaded(at), "LOWEST"), 32),
    "pack": (lambda at: Reg.Pack(U16, U32, loaded(at), "LOWEST"), 8),
    "reduction": (lambda at: Reg.ReduceDataBlock("SUM", F32, F32, loaded(at), ALL), 2),
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_race_begins_with_the_first_stored_lane_that_reaches_it(route):
    compute, safe = ROUTES[route]

    def checks(count):
        def body():
            source, target = holding(np.ones(128, F32)), holding(ONES)
            Reg.StoreAlign(F32, source.address, Reg.Duplicate(F32, 2.0), 64, ALL, "DIST_NORM")
            value = compute(source.address)
            Reg.StoreAlign(F32, target.address, value, 0, Reg.UpdateMask(F32, count), "DIST_NORM")

        return scoped(body).checks

    assert (checks(safe), checks(safe + 1)) == ([], ["race"])


@pytest.mark.parametrize("first_lane", [0, 1])
@pytest.mark.parametrize(("last_lane", "checks"), [(15, []), (16, ["race"])])
def test_a_scatter_uses_its_source_only_up_to_its_last_lane(first_lane, last_lane, checks):
    def body():
        source, target, lanes = holding(np.ones(128, F32)), holding(ONES), np.arange(64, dtype=U32)
        Reg.StoreAlign(F32, source.address, Reg.Duplicate(F32, 2.0), 64, ALL, "DIST_NORM")
        on = mask((first_lane <= lanes) & (lanes <= last_lane))
        Reg.Scatter(F32, target.address, loaded(source.address), register(lanes), on)

    assert scoped(body).checks == checks


@pytest.mark.parametrize(
    ("barrier", "depends", "checks", "noted"),
    [(True, True, [], False), (True, False, [], True), (False, False, ["race"], False)],
)
def test_storing_again_to_scratch_that_was_read_back(barrier, depends, checks, noted):
    def body():
        scratch, target = holding(ONES).address, holding(ONES).address
        Reg.StoreAlign(F32, scratch, Reg.Duplicate(F32, 2.0), 0, ALL, "DIST_NORM")
        if barrier:
            Reg.LocalMemBar("VEC_STORE", "VEC_LOAD")
        value = loaded(scratch)
        Reg.StoreAlign(F32, target, value, 0, ALL, "DIST_NORM")
        again = Reg.Neg(F32, value, ALL) if depends else Reg.Duplicate(F32, 3.0)
        Reg.StoreAlign(F32, scratch, again, 0, ALL, "DIST_NORM")

    launch = scoped(body)
    assert (launch.checks[:1], bool(launch.notes)) == (checks, noted)


@pytest.mark.parametrize("route", ROUTES)
def test_an_undefined_lane_is_traced_to_its_load(route):
    def body():
        source, target = empty(128, F32), holding(ONES)
        Reg.StoreAlign(F32, target.address, ROUTES[route][0](source.address), 0, ALL, "DIST_NORM")
        return running.core.ub.nearest(target.address)

    launch = scoped(body)
    origin = undefined_origin(launch.run, launch.returned, launch.returned.start, 0)
    assert origin.call.name.startswith(("Reg::LoadAlign", "Reg::DataCopyGather"))
    assert "which nothing has written" in origin.explanation


@pytest.mark.parametrize(("addend", "checks"), [(0.0, []), (1.0, ["race"])])
def test_a_load_may_overtake_a_store_that_changes_nothing(addend, checks):
    def body():
        row = holding(np.ones(128, F32)).address
        Reg.StoreAlign(F32, row, Reg.Adds(F32, loaded(row), addend, ALL), 0, ALL, "DIST_NORM")
        Reg.StoreAlign(F32, row + 256, loaded(row), 0, ALL, "DIST_NORM")

    assert scoped(body).checks == checks
