"""The rules of the hardware that need our headers, the runtime or the build, on each compiler."""

import pytest

from ascdiff.backends.base import Options
from ascdiff.backends.source.backend import SourceBackend
from support.compiled import COMPILERS, job_for, line_marked, run_source, use_compiler, write_entry

BEFORE = """
struct Choice { int32_t rule, faulty; };
struct Pair { int32_t a, b; };
struct __attribute__((packed)) Packed { int8_t tag; int32_t value; };
constexpr __gm__ int64_t kSquares[8] = {0, 1, 4, 9, 16, 25, 36, 49};
static __gm__ int64_t counts[4] = {1, 2, 3, 4};
template <typename T, int n> struct Holder { constexpr static __gm__ T ones[n] = {1, 1, 1, 1}; };
"""
BODY = """
    GET_TILING_DATA_WITH_STRUCT(Choice, t, tiling);
    GlobalTensor<int64_t> result, table, scratch;
    result.SetGlobalBuffer(out);
    scratch.SetGlobalBuffer((__gm__ int64_t*)workspace);
    LocalTensor<int64_t> tile(TPosition::VECCALC, 0, 8);
    const bool faulty = t.faulty;
    int64_t value = 1;
    table.SetGlobalBuffer((__gm__ int64_t*)kSquares);
    switch (t.rule) {
    case 0:
        DataCopy(tile, table[4], faulty ? 8 : 4); // past a table
        value = tile.GetValue(0) - 15;
        break;
    case 1:
        table.SetGlobalBuffer((__gm__ int64_t*)Holder<int64_t, 4>::ones + 1);
        value = table.GetValue(faulty ? 3 : 2); // past a member
        break;
    case 2:
        if (!faulty) table.SetGlobalBuffer(counts);
        table.SetValue(0, table.GetValue(1) - 1); // into a table
        break;
    case 3: {
        DataCopy(tile, table, 4);
        auto* pointer = (__ubuf__ int64_t*)tile.GetPhyAddr();
        tile(3) = faulty ? pointer[1] : tile(1) + tile(0); // by pointer
        value = tile(3);
        break;
    }
    case 4:
        InitSocState();
        DataCopy(tile, table, 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(scratch, tile, 8);
        if (faulty) scratch.SetValue(0, 1); else scratch(0) = 1; // after a copy
        break;
    case 5:
        ((__gm__ Packed*)(workspace + 16))->value = 1;
        *(__gm__ Pair*)(workspace + 36) = Pair{1, 2};
        *(__gm__ int64_t*)(workspace + (faulty ? 4 : 8)) = 1; // misaligned
        break;
    case 6:
        if (!faulty) result.SetGlobalBuffer(out, 2);
        value = result[1].ReinterpretCast<int32_t>().GetSize() - 3; // no size
        break;
    case 7:
        DataCopy(tile, table, 4);
        PipeBarrier<PIPE_ALL>();
        if (!faulty) InitSocState();
        DataCopy(scratch, tile, 4); // atomic mode
        break;
    case 8:
        scratch.SetValue(0, 5);
        DataCacheCleanAndInvalid<int64_t, CacheLine::ENTIRE_DATA_CACHE>(result);
        DataCacheCleanAndInvalid<int64_t, CacheLine::SINGLE_CACHE_LINE,
                                 DcciDst::CACHELINE_UB>(tile);
        if (!faulty) DataSyncBarrier<MemDsbT::DDR>();
        WriteGmByPassDCache<int64_t>(scratch.GetPhyAddr(0), -1); // bypassing
        value = -ReadGmByPassDCache<int64_t>(scratch.GetPhyAddr(0));
        break;
    }
    out[0] = value;
"""
RULES = [
    ("past a table", "bounds", "of the table kSquares, which has 64"),
    ("past a member", "bounds", "of the table ones, which has 32"),
    ("into a table", "input-write", "the table kSquares"),
    ("by pointer", "race", "HardEvent::MTE2_S"),
    ("after a copy", "race", "HardEvent::MTE3_S"),
    ("misaligned", "alignment", "a multiple of 8"),
    ("no size", "uninitialised", "GetSize"),
    ("atomic mode", "state", "the atomic mode"),
    ("bypassing", "cache", "DataSyncBarrier"),
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_entry(tmp_path_factory.mktemp("rules") / "rules.cpp", BODY, BEFORE)


@pytest.fixture(scope="module", params=COMPILERS)
def findings_of(request, source):
    with pytest.MonkeyPatch.context() as monkeypatch:
        use_compiler(request.param, monkeypatch)
        backend, tiling = SourceBackend(Options()), {"rule": 0, "faulty": 0}
        job = job_for(source, [1], tiling=tiling, workspace=64)

        def run(rule, faulty):
            tiling.update(rule=rule, faulty=faulty)
            return backend.run(job, [], False).findings

        yield run


@pytest.mark.parametrize("rule", range(len(RULES)), ids=[each[0] for each in RULES])
def test_a_broken_rule_is_found_at_its_line_and_its_twin_is_clean(findings_of, source, rule):
    mark, check, words = RULES[rule]
    assert [finding.message for finding in findings_of(rule, 0)] == []
    finding = findings_of(rule, 1)[0]
    assert (finding.check, finding.line) == (check, line_marked(source, mark))
    assert words in finding.message


OTHER_ENTRIES = "__global__ __vector__ void other(GM_ADDR y) {}"


@pytest.mark.parametrize(
    ("task_type", "call", "cores", "checks", "note"),
    [
        ("", "SyncAll()", 48, [], None),
        ("", "SyncAll()", 49, ["hang"], None),
        ("", "", 49, [], None),
        ("", "SyncAll<false>()", 2, [], "hangs if the build"),
        ("MIX_AIV_1_0", "SyncAll<true>()", 2, [], None),
        ("MIX_AIV_1_0", "SyncAll<false>()", 2, ["hang"], None),
        ("AIV_ONLY", "SyncAll()", 2, [], "KERNEL_TYPE_AIV_ONLY"),
        ("AIV_ONLY", "SyncAll<false>()", 2, ["hang"], None),
    ],
)
def test_sync_all_is_judged_by_the_launch_of_its_own_entry(
    tmp_path, task_type, call, cores, checks, note
):
    stated = f"KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_{task_type});" if task_type else ""
    body = f"{stated} {call}; if (GetBlockIdx() == 0) out[0] = 1;"
    result = run_source(write_entry(tmp_path / "k.cpp", body, OTHER_ENTRIES), [1], cores=cores)
    assert [finding.check for finding in result.findings] == checks
    assert [note in each.message for each in result.notes] == [True] * bool(note)


def test_a_vector_entry_may_be_a_template_that_a_tiling_key_selects(tmp_path):
    source = tmp_path / "k.cpp"
    source.write_text("""#include "kernel_operator.h"
        ASCENDC_TPL_ARGS_DECL(K, ASCENDC_TPL_UINT_DECL(N, 2, ASCENDC_TPL_UI_LIST, 10, 20));
        template <uint32_t N>
        __global__ __vector__ void entry(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
        {
            if (N == 10) AscendC::SyncAll();
            *(__gm__ int64_t*)y = N;
        }""")
    assert [each.check for each in run_source(source, [10], tiling_key=0).findings] == ["sync"]
    assert run_source(source, [20], tiling_key=1).findings == []


def test_an_unset_size_that_changes_no_result_is_only_noted(tmp_path):
    body = "GlobalTensor<int64_t> g; g.SetGlobalBuffer(out); out[0] = g.GetSize() == 1 ? 0 : 7;"
    result = run_source(write_entry(tmp_path / "k.cpp", body), [7])
    assert result.findings == []
    assert ["GetSize" in note.message for note in result.notes] == [True]
