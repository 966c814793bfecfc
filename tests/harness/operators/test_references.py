"""golden.py, input scripts and specs, on the example whose builds are cached."""

import json
from functools import partial

import numpy as np
import pytest

from ascdiff.case.job import prepare
from ascdiff.common.errors import HostRefusal, SpecError
from ascdiff.operators.golden import ScriptFailed, Scripts
from ascdiff.operators.reference import Wanted, by_golden
from ascdiff.run.lookup import as_kernel, load_kernel
from ascdiff.spec.comparisons import AnyValue
from ascdiff.spec.operator import operator as operator_spec
from kernels_py.core.chips import ASCEND_910B
from support.command_line import ascdiff
from support.definitions import parameter
from support.operators import EXAMPLES, copy_of, edit, fuzz, tensor

CASE = {"inputs": {"x": tensor(3, 40), "scale": tensor(40)}, "attrs": {"negate": True}}
BODY = "return -(x * scale) if negate else x * scale"


@pytest.fixture(scope="module")
def operator(tmp_path_factory):
    return copy_of("row_scale", tmp_path_factory.mktemp("references"))


def job_with(operator, golden, input_script=""):
    (operator / "tests/assets/golden.py").write_text(golden)
    (operator / "tests/assets/input.py").write_text(input_script)
    return prepare(load_kernel(str(operator)), CASE)


@pytest.mark.parametrize(
    "golden",
    [
        f"__golden__ = {{'kernel': {{'RowScale': 'f'}}}}\ndef f(x, scale, negate): {BODY}",
        "__spec__ = {'row_scale': 'S'}\nclass S:\n"
        "    def golden(x, scale, **more):\n"
        "        assert more['output_dtypes'] == ('float32',)\n"
        "        assert more['input_shapes'][1] == (40,)\n"
        "        print('noise'); x *= -scale; return [x.astype(float).ravel()]",
        "class RowScaleTestSpec:\n    class golden:\n"
        "        def __init__(self, negate): self.sign = -negate\n"
        "        def __call__(self, scale, x): return self.sign * x * scale",
        f"__golden__ = {{'kernel': {{'RowScale': 'f'}}}}\ndef f(scale, x, negate):\n"
        f" assert scale.ndim == 1\n {BODY}",
    ],
    ids=["a function", "a spec", "a class", "another order"],
)
def test_each_form_of_golden(golden, operator, capsys):
    job = job_with(operator, golden)
    x, scale = job.launch.inputs.values()
    np.testing.assert_array_equal(job.layout.outputs[0].expected, -(x * scale), strict=True)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("golden", "note"),
    [
        ("import absent_package.part", "is not installed: pip install absent_package"),
        ("class RowScaleTestSpec:\n def golden(x, s): import absent", "pip install absent"),
        ("class RowScaleTestSpec:\n def golden(x, s): return s", "gives y the shape (40,)"),
        ("class RowScaleTestSpec:\n def golden(x, s): 1 / 0", "raised ZeroDivisionError"),
        ("def row_scale(", "raised SyntaxError"),
        ("", "names no function"),
    ],
)
def test_a_golden_that_cannot_be_used_is_no_reference_and_says_why(golden, note, operator):
    job = job_with(operator, golden)
    assert (job.launch.has_reference, job.layout.outputs[0].compare) == (False, AnyValue())
    assert note in job.launch.why_no_reference
    assert job.launch.reference_failed == ("raised" in note or "shape" in note)


def test_a_golden_that_fails_is_no_pass_and_fixes_no_fixture(tmp_path):
    operator = copy_of("row_scale", tmp_path)
    golden, out = operator / "tests/assets/golden.py", tmp_path / "out"
    campaign = ["fuzz", operator, "--chip", "910b", "--max-examples", 2, "--seed", 1, "--out", out]
    edit(golden, "else x * scale", "else x + scale", "-(x * scale)", "x + scale")
    assert ascdiff(*campaign).exit_code == 1
    edit(golden, "else x + scale", "else np.add(x, scale)", "return x + scale", "return np.e")
    [cases] = operator.glob("tests/*/*.csv")
    for command in (
        campaign,
        ["run", operator, "--case", json.dumps(CASE)],
        ["run", operator, "--cases", cases],
        ["replay", out / "fixtures", "--spec", operator],
    ):
        result = ascdiff(*command)
        assert result.exit_code in (2, 3)
        assert "golden.py raised NameError" in result.output


def test_a_specs_values_count_before_those_of_a_seed(tmp_path):
    text = "@ascdiff.operator(FOLDER, values={'scale': (3, 4)})\ndef mine(x, scale, negate):\n"
    text += f"    assert 3 <= scale.min() <= scale.max() <= 4\n    {BODY}"
    assert fuzz(spec_with(tmp_path, text), cases=6).cases == {"mine": 6}


def test_a_range_past_64_bits_is_refused():
    case = CASE | {"inputs": CASE["inputs"] | {"x": CASE["inputs"]["x"] | {"range": [0, 10**400]}}}
    assert ascdiff("run", EXAMPLES / "row_scale", "--case", json.dumps(case)).exit_code == 2


def test_an_input_script_sets_values_and_repeats(operator):
    script = (
        "import numpy as np\n__input__ = {'kernel': {'row_scale': 'f'}}\n"
        "def f(x, scale, **_): return [x, np.random.uniform(100, 200, scale.shape)]"
    )
    first, second = (job_with(operator, "", script) for _ in range(2))
    assert first.launch.inputs["scale"].min() >= 100
    assert first.digest == second.digest


def spec_with(tmp_path, text):
    (spec := tmp_path / "spec.py").write_text(
        f"import ascdiff\nFOLDER = {str(EXAMPLES / 'row_scale')!r}\n{text}\n"
    )
    return spec


def test_a_spec_gives_shapes_values_and_a_reference(tmp_path):
    arguments = "FOLDER, shapes={'x': '*batch n', 'scale': 'n'}, values={'scale': (1, 2)}"
    text = f"@ascdiff.operator({arguments})\ndef mine(x, scale, negate):\n"
    text += f"    assert 1 <= scale.min() <= scale.max() <= 2\n    {BODY}"
    spec = spec_with(tmp_path, text)
    summary = fuzz(spec, cases=12)
    assert (summary.findings, summary.cases) == ([], {"mine": 12})
    edit(spec, "-(x * scale)", "x * scale")
    assert ascdiff("run", spec, "--case", json.dumps(CASE)).exit_code == 1


def test_a_spec_with_no_function_keeps_golden_and_may_compute_values(tmp_path):
    text = "mine = ascdiff.operator(FOLDER, values={'scale': lambda x: x[0] + 1})"
    kernel = load_kernel(str(spec_with(tmp_path, text)))
    launch = prepare(kernel, CASE).launch
    assert (kernel.name, launch.has_reference) == ("mine", True)
    np.testing.assert_array_equal(launch.inputs["scale"], launch.inputs["x"][0] + 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = ascdiff.operator(FOLDER, shapes={'z': 'n'})", "shapes names 'z', and may name x, s"),
        ("a = ascdiff.operator(FOLDER, values={'x': (None, 2)})", r"are \(low, high\)"),
        ("a = ascdiff.operator(FOLDER, attrs={'negate': True})", "needs a Hypothesis strategy"),
        ("@ascdiff.operator(FOLDER)\ndef a(x, w): pass", "a takes 'w', but"),
        ("@ascdiff.operator(FOLDER)\ndef a(x): pass", "must return the operator's outputs"),
        ("@ascdiff.operator(FOLDER)\ndef a(x): return x.size", r"gives y the shape \(\), and"),
        ("@ascdiff.operator(FOLDER)\ndef a(x):\n  return x.absent", r"spec.py:5: the spec raised"),
    ],
)
def test_a_mistake_in_a_spec(text, cause, tmp_path):
    with pytest.raises(SpecError, match=cause):
        prepare(load_kernel(str(spec_with(tmp_path, text))), CASE)


def test_a_refused_case_says_what_the_tiling_logged():
    case = {"inputs": {"x": tensor(3, 40), "scale": tensor(3)}}
    with pytest.raises(
        HostRefusal, match=r"its tiling refused the case: .* each of the 40 columns"
    ):
        prepare(load_kernel(str(EXAMPLES / "row_scale")), case)


def test_new_drafts_a_spec_that_fails_until_its_reference_is_written(tmp_path):
    spec = tmp_path / "draft.py"
    assert ascdiff("new", EXAMPLES / "row_scale", "--out", spec).exit_code == 0
    assert ascdiff("run", spec, "--case", json.dumps(CASE)).exit_code == 2
    edit(spec, "return ...", BODY)
    assert ascdiff("run", spec, "--case", json.dumps(CASE)).exit_code == 0


def test_an_operator_whose_host_refuses_equal_shapes_has_no_valid_case(tmp_path):
    operator = copy_of(
        "clamp_custom", tmp_path, {"op_host/clamp_custom.cpp": ("total == 0", "total != 7")}
    )
    result = ascdiff("fuzz", operator, "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert "no valid case of its own" in " ".join(result.stderr.split())


def test_a_spec_names_the_inputs_that_the_kernel_updates():
    def outputs(result):
        spec = operator_spec(EXAMPLES / "row_scale", updates=["scale"])(result)
        return sorted(prepare(as_kernel(spec, None), CASE).layout.outputs, key=lambda b: b.name)

    scale, y = outputs(lambda x, scale: (x + 1, scale + 1))
    assert (y.compare == AnyValue(), scale.name, scale.read_only) == (False, "scale", False)
    np.testing.assert_array_equal(scale.expected, scale.initial.view(np.float32) + 1)
    assert outputs(lambda x: x + 1)[0].compare == AnyValue()


@pytest.mark.parametrize(("value", "masked"), [(3e9, [False, True]), (-(2**31), [False, False])])
def test_an_integer_that_golden_overflowed_is_not_compared(tmp_path, value, masked):
    (tmp_path / "tests/assets").mkdir(parents=True)
    golden = "class OpTestSpec:\n def golden(x): return x.astype('int32')"
    (tmp_path / "tests/assets/golden.py").write_text(golden)
    wanted = Wanted(parameter("y"), [(2,)], "int32")
    scripts, x = Scripts(tmp_path, ["op"], ["x"]), np.array([1, value], np.float32)
    [[expected]] = by_golden(scripts, [x], {}, [wanted], [])
    assert np.ma.getmaskarray(expected).tolist() == masked


def test_a_seed_with_too_small_an_output_is_left_out(operator, request):
    file = operator / "tests/st/ttk_kernel_row_scale_st.csv"
    request.addfinalizer(partial(file.write_bytes, file.read_bytes()))
    header = "testcase_name,input_shapes,input_dtypes,output_shapes,output_dtypes\n"
    row = """a,"((3, 40), (40,))","('float32', 'float32')","((%d, 40),)","('float32',)"\n"""
    file.write_text(header + row % 2 + row % 4)
    calls = load_kernel(str(operator)).operator.seeds(ASCEND_910B).calls
    assert sorted(each["outputs"]["y"].get("shape", []) for each in calls) == [[], [4, 40]]


def test_golden_may_leave_out_only_its_last_optional_outputs(tmp_path):
    (tmp_path / "tests/assets").mkdir(parents=True)
    (tmp_path / "tests/assets/golden.py").write_text("class OpTestSpec:\n def golden(x): return x")

    def expected(kind):
        wanted = [Wanted(parameter(*each), [(2,)], "float32") for each in (["y"], ["z", (), kind])]
        return by_golden(Scripts(tmp_path, ["op"], ["x"]), [np.ones(2)], {}, wanted, [])

    assert expected("optional")[1] is None
    with pytest.raises(ScriptFailed, match="returns 1 tensors"):
        expected("required")
