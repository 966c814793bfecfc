import itertools
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kernels_py.ascendc.reg.distributions import LOADS, STORES
from kernels_py.core.dtypes import I8, I16, I64, U8, U16, U32, U64, UNSIGNED_OF_SIZE
from support.emulated import contents, holding
from support.registers import Reg, lanes, mask, register, result_of, scoped
from support.scalar_model import numbers, sample, seeded

ALL = mask([True] * 256)


def kind_and_type(dist):
    kind, _, bits = dist.removeprefix("DIST_").rpartition("_B")
    return (kind, UNSIGNED_OF_SIZE[int(bits) // 8]) if kind else (dist.removeprefix("DIST_"), U16)


def after(memory, stores):
    """What a tensor holds once `stores` has been given its address."""

    def body():
        tensor = holding(memory)
        stores(tensor.address)
        return numbers(contents(tensor))

    return result_of(body)


@pytest.mark.parametrize("dist", ["DIST_NORM", *LOADS])
@pytest.mark.parametrize("nbytes", [640, 96])
def test_aligned_loads(dist, nbytes):
    """Past the end of the buffer they get undefined lanes."""
    kind, dtype = kind_and_type(dist)
    memory, count, block = (
        sample(seeded(dist), dtype, nbytes // dtype.itemsize),
        256 // dtype.itemsize,
        32 // dtype.itemsize,
    )
    p = numbers(memory)[2 * block :] + [None] * 512
    models = {
        "NORM": [lambda i: p[i]],
        "BRC": [lambda i: p[0]],
        "BLK": [lambda i: p[i % block]],
        "US": [lambda i: p[i // 2]],
        "DS": [lambda i: p[2 * i]],
        "E2B": [lambda i: p[i // block]],
        "UNPACK": [lambda i: 0 if i % 2 else p[i // 2]],
        "UNPACK4": [lambda i: 0 if i % 4 else p[i // 4]],
        "DINTLV": [lambda i: p[2 * i], lambda i: p[2 * i + 1]],
    }[kind]
    got = result_of(lambda: Reg.LoadAlign(dtype, holding(memory).address + 32, 32, dist))
    registers = got if isinstance(got, tuple) else [got]
    assert [lanes(each, dtype) for each in registers] == [[*map(f, range(count))] for f in models]


@pytest.mark.parametrize("dist", ["DIST_NORM", *STORES])
@pytest.mark.parametrize("leading", [True, False])
def test_aligned_stores(dist, leading):
    kind, dtype = kind_and_type(dist)
    rng, count = seeded(dist, leading), 256 // dtype.itemsize
    first, second = (register(sample(rng, dtype), rng.random(count) < 0.1) for _ in "ab")
    on = np.arange(count) < rng.integers(count) if leading else rng.random(count) < 0.5
    stored = UNSIGNED_OF_SIZE[dtype.itemsize // {"PACK": 2, "PACK4": 4}.get(kind, 1)]
    memory, skip = sample(rng, stored, 576 // stored.itemsize), 32 // stored.itemsize
    want, values = numbers(memory), lanes(first, dtype)
    if kind == "INTLV":
        values = [x for pair in zip(values, lanes(second, dtype), strict=True) for x in pair]
    for lane, value in enumerate(values):
        if lane == 0 if kind == "FIRST_ELEMENT" else kind == "INTLV" or on[lane]:
            want[skip + lane] = value and value % 256**stored.itemsize
    source = (first, second) if kind == "INTLV" else first
    assert after(memory, lambda at: Reg.StoreAlign(dtype, at, source, 32, mask(on), dist)) == want


def test_two_registers_are_stored_under_the_mask_of_their_words():
    values, on = sample(seeded(), I64, 64), seeded().random(64) < 0.5
    arguments = register(values), 0, mask(on), "RegTraitNumTwo"
    got = after(np.ones(64, I64), lambda at: Reg.StoreAlign(I64, at, *arguments))
    assert got == [x if bit else 1 for x, bit in zip(numbers(values), on, strict=True)]


@pytest.mark.parametrize(
    ("dist", "multiple"),
    [
        ("DIST_BRC_B32", 4),
        ("DIST_E2B_B16", 16),
        ("DIST_UNPACK4_B8", 32),
        ("DIST_FIRST_ELEMENT_B16", 2),
        ("DIST_PACK_B32", 32),
    ],
)
def test_each_distribution_has_its_alignment(dist, multiple):
    def checks(offset):
        if dist in LOADS:
            return scoped(
                lambda: Reg.LoadAlign(U8, holding(np.zeros(512, U8)).address, offset, dist)
            ).checks
        return scoped(
            lambda: Reg.StoreAlign(U8, holding(np.zeros(512, U8)).address, None, offset, ALL, dist)
        ).checks

    assert (checks(multiple), checks(multiple // 2)) == ([], ["alignment"])


@pytest.mark.parametrize("dtype", [U8, U16, U32], ids=str)
@pytest.mark.parametrize("stride", [1, 3])
def test_blocks_at_a_stride(dtype, stride):
    rng, block = seeded(dtype.name, stride), 32 // dtype.itemsize
    # The last block lies outside the buffer, which is no fault while its lanes are off.
    memory, values = sample(rng, dtype, block * (2 + 6 * stride)), sample(rng, dtype)
    on = (rng.random(8 * block) < 0.3) & np.repeat([1, 1, 0, 1, 1, 1, 1, 0], block).astype(bool)
    places = [(1 + lane // block * stride) * block + lane % block for lane in range(8 * block)]
    got = result_of(
        lambda: Reg["LoadAlign<DataCopyMode>"](dtype, holding(memory).address, 1, stride, mask(on))
    )
    taken = on.reshape(8, -1).any(1).repeat(block)
    assert lanes(got, dtype) == [
        memory[at] if bit else 0 for at, bit in zip(places, taken, strict=True)
    ]
    want = numbers(memory)
    for lane in np.flatnonzero(on):
        want[places[lane]] = values[lane]
    store = Reg["StoreAlign<DataCopyMode>"]
    assert after(memory, lambda at: store(dtype, at, register(values), 1, stride, mask(on))) == want


INDEXED = [
    (U8, U16, 128),
    (U16, U16, 128),
    (U32, U32, 64),
    (U64, U32, 32),
    (U64, U64, 32),
    (U64, U32, 64),
    (U64, U64, 64),
]


def indices(picks, index_type):
    return register(
        np.resize(picks, max(len(picks), 256 // index_type.itemsize)).astype(index_type)
    )


@pytest.mark.parametrize(("dtype", "index_type", "count"), INDEXED)
def test_gather(dtype, index_type, count):
    rng, target = seeded(dtype.name, count), U16 if dtype == U8 else dtype
    memory, picks, on = (
        sample(rng, dtype, 96),
        rng.integers(110, size=count),
        rng.random(count) < 0.8,
    )
    arguments = index_type, indices(picks, index_type), mask(on), count * target.itemsize // 256
    got = result_of(lambda: Reg.DataCopyGather(target, dtype, holding(memory).address, *arguments))
    readable = numbers(memory) + [None] * 14
    assert lanes(got, target) == [
        readable[at] if bit else 0 for at, bit in zip(picks, on, strict=True)
    ]


@pytest.mark.parametrize(("target", "dtype"), [(U16, U32), (U32, U16), (U32, U8)])
def test_gather_keeps_the_width_of_its_elements(target, dtype):
    index = register(np.zeros(128, U16))
    gather = scoped(lambda: Reg.DataCopyGather(target, dtype, 0, U16, index, ALL))
    assert gather.checks == ["range"]


def test_gather_does_not_extend_the_sign_of_a_byte():
    index = register(np.zeros(128, U16))
    got = result_of(
        lambda: Reg.DataCopyGather(I16, I8, holding(np.full(32, -40, I8)).address, U16, index, ALL)
    )
    assert lanes(got, I16) == [216] * 128


@pytest.mark.parametrize(("dtype", "index_type", "count"), INDEXED)
@pytest.mark.parametrize("in_order", [True, False])
def test_scatter(dtype, index_type, count, in_order):
    """Where two lanes with different values meet, either may win."""
    rng, lane = seeded(dtype.name, count), U16 if dtype == U8 else dtype
    memory, values = sample(rng, dtype, 256), sample(rng, lane, count)
    picks = np.arange(count) if in_order else rng.integers(256, size=count)
    on = np.arange(count) < count - 5 if in_order else rng.random(count) < 0.8
    want = numbers(memory)
    for at in set(picks[on]):
        rivals = {x % 256**dtype.itemsize for x in numbers(values[on & (picks == at)])}
        want[at] = rivals.pop() if len(rivals) == 1 else None
    index = indices(picks, index_type), mask(on)
    name, rest = ("Scatter<b64>", (index_type, *index)) if dtype == U64 else ("Scatter", index)
    assert after(memory, lambda at: Reg[name](dtype, at, register(values), *rest)) == want


@pytest.mark.parametrize(
    ("index", "on_gather", "on_scatter"),
    [
        (None, ["uninitialised"], ["uninitialised"]),
        (64, [], ["bounds"]),
        (2**20, ["bounds"], ["bounds"]),
    ],
)
def test_bad_indices(index, on_gather, on_scatter):
    picks, memory = index and register(np.full(64, index, U32)), np.zeros(64, U32)
    gather = scoped(lambda: Reg.DataCopyGather(U32, U32, holding(memory).address, U32, picks, ALL))
    scatter = scoped(
        lambda: Reg.Scatter(U32, holding(memory).address, register(memory), picks, ALL)
    )
    assert (gather.checks, scatter.checks) == (on_gather, on_scatter)


def stream(dtype, source, target, counts, finish=True):
    size = dtype.itemsize
    loading, storing = Reg.LoadUnAlignPre(dtype, source), None
    for count in counts:
        value, loading = Reg.LoadUnAlign(dtype, loading, source, count)
        storing = Reg.StoreUnAlign(dtype, target, value, storing, count)
        source, target = source + count * size, target + count * size
    if finish:
        Reg.StoreUnAlignPost(dtype, target, storing)


@settings(max_examples=60)
@given(
    st.sampled_from([U8, U16, U32, U64]),
    st.integers(0, 40),
    st.integers(0, 40),
    st.lists(st.integers(0, 256), max_size=4),
    st.booleans(),
)
def test_unaligned_streams(dtype, source, target, lengths, finish):
    """Without the closing call, what lies past the last whole block is lost."""
    size, memory = dtype.itemsize, sample(seeded(), dtype, 1100)
    counts = [length // size for length in lengths]

    def stores(address):
        stream(
            dtype, holding(memory).address + source * size, address + target * size, counts, finish
        )

    end = target + sum(counts)
    want = [7] * 1100
    for at in range(target, end if finish else end - end % (32 // size)):
        want[at] = int(memory[at - target + source])
    assert after(np.full(1100, 7, dtype), stores) == want


def test_the_documented_unaligned_round_trip(shared):
    vectors = json.loads((shared / "data/doc_vectors.json").read_text())
    (vector,) = [each for each in vectors if each["api"].startswith("Reg::")]
    given, dtype = vector["args"], np.dtype(vector["dtype"])
    skip = given["srcByteAddr"] // dtype.itemsize
    memory = np.array([0] * skip + vector["inputs"]["src"], dtype)

    def body():
        target, source = holding(np.zeros_like(memory)), holding(memory)
        counts = [given["postUpdateStride"]] * given["iterations"]
        stream(
            dtype,
            source.address + given["srcByteAddr"],
            target.address + given["dstByteAddr"],
            counts,
        )
        return numbers(contents(target))

    launch = scoped(body)
    assert (launch.checks, launch.returned[skip:]) == ([], vector["expected"])
    instructions = itertools.chain(*[call.instructions for call in launch.run.calls])
    written = [[each.write.start, each.write.end] for each in instructions if each.write]
    assert written == vector["expected_store_byte_ranges"]


@pytest.mark.parametrize("dtype", [U8, U16, U32], ids=str)
def test_squeezed_lanes_are_appended(dtype):
    rng, count = seeded(dtype.name), 256 // dtype.itemsize
    rows = [(sample(rng, dtype), rng.random(count) < share) for share in (0.3, 0, 1, 0.1)]
    kept = [x for values, on in rows for x in numbers(values[on])]

    def stores(base):
        carry = Reg.ClearSpr()
        for values, on in rows:
            squeezed = Reg.Squeeze(dtype, True, register(values, ~on), mask(on))
            assert lanes(squeezed, dtype)[on.sum() :] == [0] * (~on).sum()
            carry = Reg["StoreUnAlign<AR>"](dtype, base, squeezed, carry)
        Reg["StoreUnAlignPost<AR>"](dtype, base, carry)
        assert Reg.GetSpr() == len(kept) * dtype.itemsize

    assert after(np.full(512, 7, dtype), stores) == kept + [7] * (512 - len(kept))


@pytest.mark.parametrize(
    ("steps", "checks"),
    [("CQS", []), ("QS", ["uninitialised"]), ("CS", ["state"]), ("CQQ", ["state"])],
)
def test_ar_is_cleared_and_then_squeezes_and_stores_take_turns(steps, checks):
    def body():
        base = holding(np.zeros(64, U32)).address
        calls = {
            "C": Reg.ClearSpr,
            "Q": lambda: Reg.Squeeze(U32, True, None, ALL),
            "S": lambda: Reg["StoreUnAlign<AR>"](U32, base, None, None),
        }
        for step in steps:
            calls[step]()

    assert scoped(body).checks == checks
