import ast
import re

import pytest

from ascdiff.case.job import prepare
from ascdiff.common.errors import BadInput, SpecError
from ascdiff.run.lookup import load_kernel
from ascdiff.scaffold.draft import write_spec
from ascdiff.scaffold.outline import outline
from ascdiff.scaffold.reading import MAX_BYTES
from ascdiff.scaffold.tensors import Tensor

KERNEL = """\
#include "kernel_operator.h"
#include "scale_tiling.h"
// 旧的入口: __global__ void old(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
extern "C" __global__ __aicore__ void scale(GM_ADDR x, __gm__ uint8_t* data, GM_ADDR out,
                                            [[maybe_unused]] GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(demo::ScaleTiling);
    if (TILING_KEY_IS(20)) { Run<DTYPE_X>(); } else if (TILING_KEY_IS(3UL)) { Run<DTYPE_ACC>(); }
}
"""
HEADER = """\
namespace demo {
struct ScaleTiling {
    static constexpr int RANK = 4;
    uint32_t total = 0, tile;  /* elements; per core */
    int64_t shape[RANK] = {0};
    float factor{1};
};
}
"""
DEFINITION = """\
this->Input("x").ParamType(DYNAMIC).DataType({ge::DT_BF16, ge::DT_FLOAT});
this->Output("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT16});
this->Input("bias").ParamType(OPTIONAL).DataType({ge::DT_INT32});
config.Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "op_kernel").mkdir()
    (tmp_path / "op_kernel/scale_tiling.h").write_text(HEADER)
    (path := tmp_path / "op_kernel/scale.cpp").write_text(KERNEL, encoding="utf-8")
    return path


def filled_in(spec):
    spec.write_text(
        re.sub(r"    raise .*\n", "", spec.read_text())
        .replace("= ...", "= x")
        .replace("[...]", "[1]")
        .replace("...", "n")
    )
    return prepare(load_kernel(str(spec)), {"n": 5, "cores": 2})


def test_the_spec_has_the_entrys_tensors_tiling_macros_and_key(source, tmp_path):
    write_spec(source, spec := tmp_path / "specs/spec.py")
    job = filled_in(spec)
    assert (job.kernel.source, job.kernel.entry, job.chip.name) == (source, "scale", "910b")
    assert (list(job.launch.inputs), list(job.launch.expect)) == (["x", "data"], ["out"])
    assert job.launch.tiling == {"total": 5, "tile": 5, "shape": [1], "factor": 5}
    assert job.launch.defines == {"DTYPE_ACC": 5}
    assert job.launch.tiling_key == 3


def test_a_spec_that_is_not_filled_in_says_so_at_its_line(source, tmp_path):
    write_spec(source, spec := tmp_path / "spec.py")
    with pytest.raises(SpecError, match=r"spec.py:\d+: .*fill in each `...`"):
        prepare(load_kernel(str(spec)), {"n": 5, "cores": 2})


@pytest.mark.parametrize("folder", [".", "arch35"])
def test_the_operators_definition_says_what_each_tensor_is(source, tmp_path, folder):
    (source.parent / folder).mkdir(exist_ok=True)
    source = source.rename(source.parent / folder / source.name)
    (tmp_path / "op_host").mkdir()
    (tmp_path / "op_host/scale_def.cpp").write_text(DEFINITION)
    assert outline(source).tensors == [
        Tensor("x", is_output=False, dtype="bfloat16", is_list=True),
        Tensor("bias", is_output=False, dtype="int32", is_optional=True),
        Tensor("x_ref", is_output=True, dtype="float16", is_list=True),
    ]


def test_a_tiling_struct_that_only_the_host_declares_is_found(source, tmp_path):
    source.write_text(KERNEL.replace("REGISTER_TILING_DEFAULT", "// "), encoding="utf-8")
    (tmp_path / "op_host").mkdir()
    (tmp_path / "op_host/plan.h").write_text(
        "BEGIN_TILING_DATA_DEF(Plan) TILING_DATA_FIELD_DEF(uint32_t, rows);"
        "TILING_DATA_FIELD_DEF_ARR(int64_t, 8, starts); END_TILING_DATA_DEF;"
    )
    assert outline(source).tiling == {"rows": False, "starts": True}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_a_source_saved_on_windows_gives_the_same_outline(source, encoding):
    clean = outline(source)
    source.write_bytes(KERNEL.replace("\n", "\r\n").encode(encoding))
    assert outline(source) == clean


def test_a_register_kernel_is_for_the_950(repository, tmp_path):
    write_spec(repository / "examples/leaky_relu/leaky_relu.cpp", spec := tmp_path / "spec.py")
    assert filled_in(spec).chip.name == "950"


def test_of_several_entries_the_one_named_like_the_file_is_taken(source):
    source.write_text(KERNEL.replace("void scale", "void helper") + KERNEL, encoding="utf-8")
    assert (outline(source).entry, outline(source, "helper").entry) == ("scale", "helper")
    with pytest.raises(BadInput, match="choose an entry with --entry: helper, scale"):
        outline(source.rename(source.with_name("other.cpp")))


def test_a_file_name_stays_text_in_the_spec(source):
    odd = source.rename(source.with_name('a"+exit()+"\\\n\'名.cpp'))
    write_spec(odd, spec := source.with_name("spec.py"))
    [call] = ast.parse(spec.read_bytes()).body[-1].decorator_list
    assert ast.literal_eval(call.keywords[0].value) == odd.name


def test_an_existing_file_is_kept(source):
    with pytest.raises(BadInput, match="exists already"):
        write_spec(source, source)
    assert source.read_text(encoding="utf-8") == KERNEL


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no `__global__` function"),
        (KERNEL.encode("utf-16"), "UTF-16"),
        (b" " * (MAX_BYTES + 1), "at most"),
        (KERNEL.replace("GM_ADDR out", "uint32_t n").encode(), "takes 'uint32_t n'"),
    ],
    ids=["empty", "utf-16", "huge", "scalar"],
)
def test_a_source_that_cannot_be_used_is_named_with_the_cause(source, content, cause):
    source.write_bytes(content)
    with pytest.raises(BadInput, match=f"scale.cpp.*{cause}"):
        write_spec(source, spec := source.with_name("spec.py"))
    assert not spec.exists()
