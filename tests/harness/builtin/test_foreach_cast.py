from math import prod

import pytest

from ascdiff.builtin.foreach_cast.workload import Workload
from ascdiff.common.errors import InvalidCase
from ascdiff.run.lookup import load_kernel
from kernels_py.kernels.foreach_cast.tiling import KEYS, ub_for_chunk
from support.builtin_kernels import defects_of, drawn, findings_of, jobs

NAME = "foreach-cast"


def case(sizes, dtype="float32", out_dtype="float16", **more):
    return {"dtype": dtype, "out_dtype": out_dtype, "sizes": sizes, **more}


def test_the_shapes_of_upstreams_tests_pass_with_each_pair(upstream):
    lists = {
        (tuple(map(prod, each["shapes"])), each.get("cores", 48))
        for suite in upstream["kernel_tests"]["foreach_cast"]
        for each in suite["cases"]
    }
    assert len(lists) == 3
    for sizes, cores in lists:
        for before, after in KEYS:
            assert findings_of(NAME, case(list(sizes), before.name, after.name, cores=cores)) == []


@pytest.mark.parametrize(
    ("fields", "defects"),
    [
        (case([400, 0], chip="950", cores=56), {"empty-tail-on-50-cores"}),
        (case([400, *[0] * 20], chip="950", cores=72), {"empty-tail-on-50-cores"}),
        (case([399, 0], chip="950", cores=56), set()),
        (case([392, 0], chip="950", cores=56), set()),
        (case([0, 400], chip="950", cores=56), set()),
        (case([400, 0]), set()),
        (case([0] * 49), set()),
        (case([0] * 50), {"fifty-empty-tensors"}),
        (case([0] * 256), {"fifty-empty-tensors"}),
        (case([*[0] * 255, 1]), set()),
        (case([24], cores=1, ub_bytes=ub_for_chunk(24)), {"ragged-chunk"}),
        (case([23], cores=1, ub_bytes=ub_for_chunk(24)), set()),
    ],
)
def test_each_defect_ends_where_its_condition_does(fields, defects):
    assert defects_of(NAME, fields) == defects


@pytest.mark.parametrize(("chunks", "wraps"), [(65_536, False), (65_537, True)])
def test_the_chunk_index_is_a_known_defect_only_past_16_bits(chunks, wraps):
    (job,) = jobs(NAME, [case([16 * chunks], cores=1, ub_bytes=ub_for_chunk(16))])
    met = [defect.name for defect in load_kernel(NAME).known if defect.when(job.fields)]
    assert met == ["chunk-index-wraps"] * wraps


@pytest.mark.parametrize(
    ("fields", "reach"),
    [
        (case([5]), "real"),
        (case([5], chip="950", cores=72), "real"),
        (case([5], ub_bytes=ub_for_chunk(32)), "scaled"),
        (case([5], ub_bytes=ub_for_chunk(20)), "wide"),
        (case([5], cores=72), "wide"),
    ],
)
def test_a_case_says_who_sends_it(fields, reach):
    assert [job.reach for job in jobs(NAME, [fields])] == [reach]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (case([5], "int32"), "'int32' is not one of this kernel's: float32, float16, bfloat16"),
        (case([5], "float16", "bfloat16"), "not float16 to bfloat16"),
        (case([5], "float32", "float32"), "not float32 to float32"),
        (case([]), "sizes: List should have at least 1 item"),
        (case([1] * 257), "sizes: List should have at most 256 items"),
        (case([-1]), "sizes.0: Input should be greater than or equal to 0"),
        (case([5], cores=0), "cores: Input should be greater than or equal to 1"),
        (case([5], ub_bytes=3000), "ub_bytes is from 3,088 to 196,608 on the 910b, not 3,000"),
        (case([5], ub_bytes=253_952), "on the 910b, not 253,952"),
        (case([10**30]), "the limit is 2 GiB"),
    ],
)
def test_a_bad_case_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InvalidCase, match=cause):
        jobs(NAME, [fields])


def test_drawn_cases_keep_the_contract_and_reach_its_edges():
    loads = [Workload.of_case(each.case) for each in drawn(NAME, 1500, False)]
    assert {work.reach for work in loads} == {"real", "scaled"}
    assert {(work.dtype, work.out_dtype) for work in loads} == set(KEYS)
    assert {1, 2, 3, 8, 16, 40, 48, 56, 64, 72} <= {work.cores for work in loads}
    assert {1, 256} <= {len(work.sizes) for work in loads}
    for position in (0, 1, -1):
        assert any(w.sizes[position] == 0 for w in loads if len(w.sizes) > 2 and any(w.sizes))
    for reach, most in (("real", 2), ("scaled", 256)):
        own = [(n, work.chunk) for work in loads if work.reach == reach for n in work.stretches()]
        tails = {count % chunk for count, chunk in own if count >= chunk}
        assert {0, 1} <= tails
        assert any(most < count // chunk < 10_000 for count, chunk in own)
