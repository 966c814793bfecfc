"""What names and documents say of an operator's tensors."""

import json
from dataclasses import replace

import numpy as np
import pytest

from ascdiff.cpp.host.documents import Documents, Remark
from ascdiff.operators.equal_shapes import equal_shapes
from ascdiff.operators.meanings import limits_taken, updated_inputs
from ascdiff.operators.unused_outputs import may_be_unstored, switched_off
from ascdiff.operators.values import inputs_of
from ascdiff.run.lookup import load_kernel
from ascdiff.spec.data import Data
from support.command_line import ascdiff
from support.definitions import INDICES, defined, parameter
from support.operators import copy_of, edit, tensor

MARKDOWN = """
| 参数名 | 输入/输出/属性 | 描述 |
|---|---|---|
| `runningMeanRef` | 输入 / 输出(inplace) | 均值。 |
| x | 输入 | 数据。 |
| x | 输出 | 结果。 |
"""
HTML = """
<table><TR>
  <td>running_mean</td>
  <td style="a">输入 / 输出(inplace)</td>
  <td><ul><li>均值。</li></ul></td>
</TR><tr><td>x</td><td>输入</td><td>数据。</td></tr><tr><td>x</td><td>输出</td><td>结果。</td></tr></table>
"""


@pytest.mark.parametrize("text", [MARKDOWN, HTML])
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_readmes_table_is_read(tmp_path, text, start, newline):
    (tmp_path / "README.md").write_text(start + text + "\n- `x`的值需为升序。\n", newline=newline)
    assert Documents(tmp_path).remark_on("running_mean", False)[:2] == (
        "输入 / 输出(inplace)",
        "均值。",
    )
    assert Documents(tmp_path).remark_on("x", False) == ("输入", "数据。", "`的值需为升序。")
    assert Documents(tmp_path).remark_on("x", True)[:2] == ("输出", "结果。")
    assert Documents(tmp_path).remark_on("w", False) == Remark()


def test_a_prototypes_comment_is_read(tmp_path):
    (tmp_path / "op_graph").mkdir()
    comment = "/**\n*@li lr: A scalar.\n* It is small.\n*@li g: Any.\n*/ int x;"
    (tmp_path / "op_graph/op_proto.h").write_text(comment)
    assert Documents(tmp_path).remark_on("lr", False).text == "A scalar. It is small."
    assert Documents(tmp_path).remark_on("g", False).text == "Any."


def test_an_operator_with_no_way_in_is_internal(tmp_path):
    (tmp_path / "op_host/op_api").mkdir(parents=True)
    assert not Documents(tmp_path).is_internal
    (tmp_path / "op_host/CMakeLists.txt").write_text("add_modules(ACLNNTYPE aclnn_exclude)")
    assert Documents(tmp_path).is_internal
    (tmp_path / "op_host/op_api/aclnn_op.cpp").touch()
    assert not Documents(tmp_path).is_internal


def described(name, text="", direction="", **more):
    return parameter(name, remark=Remark(direction, text), **more)


def test_only_an_input_that_is_said_to_change_is_updated():
    definition = defined(
        described("a", direction="Input/Output"),
        described("b", "原地更新。", "输入"),
        described("c", "A mutable tensor. Should be from a Variable()."),
        described("d", "A mutable tensor.", "输入"),
        described("e", "与输出的shape一致。", "输入"),
        described("y", direction="输入/输出"),
    )
    assert updated_inputs(definition) == {"a", "b", "c"}


@pytest.mark.parametrize(
    "text",
    [
        "待排序的输入。默认按升序排列。",
        "The tensor to sort in ascending order.",
        "不要求升序。也不要求正定。不会原地修改。",
        "负数置零。非负数保持不变。",
        "Values outside the range [-1, 1] are clipped.",
        "最后一维不需要32字节对齐。最后一维是奇数或偶数。",
    ],
)
def test_a_description_that_is_no_rule_limits_nothing(text):
    assert not [*limits_taken(replace(defined(described("x", text)), readme=text))]


def test_each_limit_is_named():
    x = described("x", "需为升序。必须 > 0。最后一维是偶数。", "输入/输出")
    assert len([*limits_taken(defined(x))]) == 4


def test_a_description_is_no_direction(tmp_path):
    row = f"| x | Input tensor, same shape as the output | &#{'1' * 5000} |"
    (tmp_path / "README.md").write_text(row)
    assert Documents(tmp_path).remark_on("x", False) == Remark()


def test_innocent_words_excuse_no_output():
    texts = ["If axis is negative, it counts back.", "仅支持FLOAT32输出", "无效标签处为0"]
    outputs = [*map(described, "abc", texts), parameter("preserved"), parameter("y_fp32")]
    attributes = {"axis": 0, "need_transpose": False, "save_memory": False}
    assert not may_be_unstored(defined("x", outputs=tuple(outputs)), attributes, ["bias2"])


def test_a_scalar_is_guessed_as_one_unless_it_only_may_be():
    definition = defined("x", described("lr", "学习率。标量。"), described("w", "支持标量。"))
    inputs = next(equal_shapes(definition, True))["inputs"]
    assert inputs["lr"]["shape"] == [1] != inputs["w"]["shape"] == inputs["x"]["shape"]


def rises(values):
    return (np.diff(values) >= 0).all()


@pytest.mark.parametrize(
    ("name", "text", "holds"),
    [
        ("permute", "", lambda v: sorted(v) == list(range(6))),
        ("pos", "", lambda v: sorted(v) == list(range(6))),
        ("sorted_indices", "经过排序的索引", rises),
        ("row_offsets", "", lambda v: rises(v) and (v[0], v[-1]) == (0, 30)),
        ("groupIndex", "各组的前缀和", lambda v: rises(v) and v[0] >= 0 and v[-1] == 30),
        ("group_index", "各组的数量", lambda v: v.min() >= 0 and v.sum() == 30),
        ("group_index", "", lambda v: rises(v) and v.sum() == v[-1] == 30),
        ("target_lengths", "", lambda v: 1 <= v.min() <= v.max() <= 9),
        ("segment_ids", "Must be sorted.", lambda v: rises(v) and v[-1] < 9),
    ],
)
def test_integers_keep_the_rules_of_their_kind(name, text, holds):
    definition = defined("x", described(name, text, dtypes=INDICES))
    given = {"x": tensor(30, 9), name: tensor(6, dtype="int32")}
    assert all(holds(inputs_of(given, definition, Data(seed))[name]) for seed in range(12))


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("shape为[1]。取值范围 [0, 1)。", lambda low, high: low == 0 and 0.9 < high < 1),
        ("It is in the range (-1, 0.5].", lambda low, high: -1 < low < -0.9 and high == 0.5),
        ("常数。必须 > 0。", lambda low, high: 0 < low < 0.1 and high == 5),
        ("要求各元素非负。", lambda low, high: (low, high) == (0, 5)),
        ("rank取值范围[1, 8]。每一维必须大于0。", lambda low, high: (low, high) == (-5, 5)),
        ("x > 0时为1。", lambda low, high: (low, high) == (-5, 5)),
    ],
)
def test_floats_keep_to_the_range_that_is_stated(text, holds):
    definition, given = defined(described("x", text)), {"x": tensor(500, dtype="bfloat16")}
    values = np.concatenate([inputs_of(given, definition, Data(seed))["x"] for seed in range(20)])
    assert holds(float(values.min()), float(values.max()))


@pytest.mark.parametrize("seed", range(6))
def test_a_positive_definite_matrix(seed):
    x = inputs_of({"x": tensor(2, 7, 7)}, defined(described("x", "对称正定矩阵")), Data(seed))["x"]
    assert (x == x.swapaxes(1, 2)).all()
    assert np.linalg.eigvalsh(x).min() > 0


def test_a_switch_turns_off_the_output_that_it_names():
    definition = defined("x", outputs=tuple(map(parameter, ("dx", "dgamma", "dbeta"))))
    off = {"dgamma_is_require": False, "return_dx": True, "fast": False}
    assert switched_off(definition, off) == {"dgamma": "dgamma_is_require"}
    assert may_be_unstored(definition, off, []) == {}
    assert switched_off(definition, {"output_mask": [True, True, False]}).keys() == {"dbeta"}


def test_only_an_output_with_a_sign_may_be_unstored():
    outputs = (
        *map(parameter, ("y1", "y2", "grad_bias", "reserve_1")),
        described("spare", "当前暂不支持。"),
        described("place", "当mode为max时输出。"),
        described("plain", "不支持空Tensor。若keep为false, shape少一维。"),
        parameter("extra", kind="optional"),
    )
    definition, attributes = defined("x", outputs=outputs), {"mode": "sum", "keep": False}
    always = {"reserve_1", "spare", "place", "extra"}
    assert may_be_unstored(definition, attributes, []).keys() == always
    absent = may_be_unstored(definition, attributes, ["scale1", "scale2", "bias"])
    assert absent.keys() == always | {"y2", "grad_bias"}
    assert may_be_unstored(defined("x", outputs=outputs[-1:]), {}, []) == {}
    definition = replace(
        definition, readme="mode为sum时gradBias无实际意义。mode为max时y2无实际意义。"
    )
    assert may_be_unstored(definition, attributes, []).keys() == always | {"grad_bias"}


def test_groups_span_the_axes_before_the_operators_dim():
    given = {"x": tensor(3, 5, 9), "group_index": tensor(4, dtype="int32")}
    definition = defined("x", parameter("group_index", INDICES))
    assert inputs_of(given, definition, Data(0), -1)["group_index"].sum() == 15


STORES = """
    GET_TILING_DATA(plan, tiling);
    if (plan.total == 9) WriteGmByPassDCache(reinterpret_cast<__gm__ uint32_t*>(z), 1u);
    if (plan.total == 10) WriteGmByPassDCache(reinterpret_cast<__gm__ uint32_t*>(x), 1u);
    PipeBarrier<PIPE_ALL>();
"""


def test_the_documents_decide_a_folders_verdict(tmp_path):
    host = ('Output("y")', 'Output("z").DataType({ge::DT_FLOAT}); Output("y")')
    operator = copy_of("clamp_custom", tmp_path, {"op_host/clamp_custom.cpp": host})
    kernel = operator / "op_kernel/clamp_custom.cpp"
    edit(kernel, "GM_ADDR y,", "GM_ADDR z, GM_ADDR y,")
    edit(kernel, "    GET_TILING_DATA(plan, tiling);", STORES)

    def checks(size, readme):
        (operator / "README.md").write_text(readme)
        case = json.dumps({"inputs": {"x": tensor(size)}})
        result = ascdiff("run", operator, "--case", case, "--json")
        return {each["check"] for each in json.loads(result.stdout)["findings"]}

    readme = "| z | 输出 | 预留。 |\n| x | 输入/输出 | 状态。 |"
    assert checks(8, "") == {"unwritten"}
    assert checks(8, readme) == set()
    assert checks(9, readme) == {"unwritten"}
    assert checks(10, "") == {"unwritten", "input-write"}
    assert checks(10, readme) == set()
    (operator / "tests/assets").mkdir(parents=True)
    golden = "class ClampCustomTestSpec:\n def golden(x): return x * (len(x) - 8), x.clip(-1, 1)"
    (operator / "tests/assets/golden.py").write_text(golden)
    assert (checks(8, readme), checks(64, readme)) == (set(), {"unwritten"})


def test_a_kernel_that_tests_an_absent_inputs_macro_is_built_without_it(tmp_path):
    optional = "".join(
        f'Input("{name}").ParamType(OPTIONAL).DataType({{ge::DT_FLOAT}}); ' for name in "ab"
    )
    edits = {
        "op_host/clamp_custom.cpp": ('Output("y")', optional + 'Output("y")'),
        "op_kernel/clamp_custom.cpp": ("    TPipe pipe;", "#ifdef DTYPE_A\n#endif\nTPipe pipe;"),
    }
    kernel = load_kernel(str(copy_of("clamp_custom", tmp_path, edits)))
    for given, macros in (("x", "BXY"), ("xa", "ABXY")):
        launch = kernel.function(Data(0), {name: tensor(8) for name in given}, "910b", 0)
        assert sorted(launch.defines) == [f"DTYPE_{name}" for name in macros]


def test_a_reduction_with_no_shape_inference_is_no_pass_and_no_alarm(tmp_path):
    operator = copy_of("clamp_custom", tmp_path)
    host = operator / "op_host/clamp_custom.cpp"
    edit(host, "SetInferShape(ge::InferShape);", "")
    for file in host.parent.iterdir():
        file.write_text(file.read_text().replace("ClampCustom", "ClampReduce"))
    edit(operator / "op_kernel/clamp_custom.cpp", "offset < end;", "offset < 0;")
    result = ascdiff("run", operator, "--case", json.dumps({"inputs": {"x": tensor(8)}}))
    assert (result.exit_code, "not checked" in result.output) == (2, True)
