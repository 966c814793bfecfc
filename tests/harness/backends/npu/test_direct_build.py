"""A direct build lacks some of the operator build's names, and each release has different ones."""

import json
import re
import subprocess

import pytest

from ascdiff.backends.npu.build import command
from ascdiff.backends.npu.toolkit import Toolkit
from ascdiff.backends.npu.unit import Units
from ascdiff.case.job import prepare
from ascdiff.run.lookup import load_kernel
from support.standin.toolkit import ascdiff

SPEC = """
import numpy as np, ascdiff

@ascdiff.kernel(source="k.cpp", chip=["910b", "950"], cases={})
def k(data, dtype="int32", expected=(0,)):
    return ascdiff.Launch(inputs={"x": np.zeros(8, dtype)}, expect={"y": np.int32(expected)})
"""
ENTRY = "void k(GM_ADDR x, __gm__ int32_t* y, GM_ADDR workspace, GM_ADDR tiling)"
BRANCHES = """
#if ORIG_DTYPE_X == DT_INT2
    y[0] = -1;
#elif ORIG_DTYPE_X == DT_FLOAT16
    y[0] = 16;
#else
    y[0] = 0;
#endif
#if FORMAT_X == FORMAT_FRACTAL_NZ
    y[1] = -1;
#else
    y[1] = ORIG_DTYPE_X;
#endif
"""


def spec_of(folder, body="", head="__global__ __aicore__", before=""):
    code = f'#include "kernel_operator.h"\n{before}\nusing namespace AscendC;\n'
    (folder / "k.cpp").write_text(f"{code}{head} {ENTRY}\n{{\n{body}\n}}\n")
    (folder / "spec.py").write_text(SPEC)
    return folder / "spec.py"


def unit_of(spec):
    return Units(None).of(prepare(load_kernel(str(spec)), {}))


@pytest.mark.parametrize(
    ("dtype", "expected"), [("float32", [0, 0]), ("float16", [16, 1]), ("int16", [0, 6])]
)
def test_the_device_takes_the_emulators_branch_of_an_if(machine, tmp_path, dtype, expected):
    case = json.dumps({"dtype": dtype, "expected": expected, "chip": "910b"})
    status, output = ascdiff("run", spec_of(tmp_path, BRANCHES), "--case", case)
    assert (status, output["findings"], output["backends"]["npu"]["ran"]) == (0, [], 1)


@pytest.mark.parametrize(
    ("before", "words"),
    [
        ("#if DT_FLOAT16 == DT_FLOAT && FORMAT_ND == 0\n#error no macros\n#endif", "no macros"),
        ('static_assert(AscendC::DT_INT16 != 5, "renumbered");', "renumbered"),
        ('#include "tiling/template_argument.h"', "DT_FLOAT"),
    ],
)
def test_the_stand_in_has_dtypes_only_as_enumerators(machine, tmp_path, before, words):
    toolkit, unit = Toolkit.at(machine.home), unit_of(spec_of(tmp_path, before=before))
    conventions = unit.file.with_name("conventions.h").read_text()
    (tmp_path / "conventions.h").write_text(conventions.replace('#include "type_macros.h"', ""))
    (tmp_path / "bare.cpp").write_text(unit.file.read_text())
    line = command(toolkit, unit)
    line[line.index(str(unit.file))] = str(tmp_path / "bare.cpp")
    done = subprocess.run(
        line, cwd=tmp_path, env=toolkit.environment, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert words in done.stderr


@pytest.mark.parametrize(
    ("version", "chip", "call", "status"),
    [
        ("8.5.0", "910b", "SetSaturationFlag<SaturationMode::FLOAT>(true)", 2),
        ("8.5.0", "910b", "GetBitCount<1>(7)", 2),
        ("9.0.0", "910b", "GetBitCount<1>(7)", 0),
        ("9.1.0", "910b", "ListTensorDesc list(x)", 2),
        ("9.0.0", "910b", "SetCtrlSpr<48, 48>(0)", 2),
        ("9.0.0", "950", "SetCtrlSpr<48, 48>(0)", 0),
        ("9.1.0", "910b", "SetSaturationFlag<SaturationMode::FLOAT>(true)", 0),
        ("9.1.0", "910b", "SetSaturationFlag<SaturationMode::INT>(true)", 2),
        ("9.1.0", "950", "SetSaturationFlag<SaturationMode::FLOAT>(true)", 2),
    ],
)
def test_the_stand_in_has_only_its_releases_calls(
    use_release, tmp_path, version, chip, call, status
):
    use_release(version)
    spec = spec_of(tmp_path, f"{call};")
    assert ascdiff("build", spec, "--chip", chip, "--max-examples", 1)[0] == status


@pytest.mark.parametrize(
    ("before", "head", "mode"),
    [
        ("", "__global__ __aicore__", None),
        ("", "__schedmode__(0) __global__ __vector__", 0),
        ("", 'extern "C" __global__ __mix__(0, 1) __schedmode__( 1 )\n', 1),
        ("#define MODE (0)", "__schedmode__(MODE) __global__ __aicore__", 0),
        ("constexpr int MODE = 1;", "__schedmode__(MODE) __global__ __aicore__", 1),
        ("__schedmode__(1) __global__ __aicore__ void other() {}", "__global__ __aicore__", None),
        ("// __schedmode__(1)", "__global__ __aicore__", None),
    ],
)
def test_the_schedule_mode_is_the_entrys_own(tmp_path, before, head, mode):
    assert unit_of(spec_of(tmp_path, head=head, before=before)).schedule_mode == mode


@pytest.mark.parametrize(("version", "kept"), [("8.5.0", False), ("9.1.0", True)])
def test_the_schedule_mode_is_kept_where_the_toolkit_has_it(
    machine, use_release, tmp_path, version, kept
):
    use_release(version)
    spec = spec_of(tmp_path, head="__schedmode__(1) __global__ __aicore__")
    assert ascdiff("build", spec, "--chip", "910b", "--max-examples", 1)[0] == 0
    line = ["g++", "-E", f"-I{machine.home}/include", str(unit_of(spec).file)]
    line += ["-D__schedmode__(mode)=MODE_##mode"] if kept else []
    host_pass = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    assert ('extern "C" MODE_1 void ascdiff_' in " ".join(host_pass.split())) == kept


def test_an_entry_in_a_header_is_marked_as_device_code_once(tmp_path):
    spec = spec_of(tmp_path)
    (tmp_path / "k.cpp").rename(tmp_path / "k.h")
    (tmp_path / "k.cpp").write_text('#include "k.h"\n')
    assert "#define __global__ inline\n" in unit_of(spec).file.read_text()


@pytest.mark.parametrize(
    ("head", "other"),
    [
        ("__global__ __vector__", "__global__ __aicore__"),
        ("__global__ __aicore__", "__global__ __mix__(0, 1)"),
        ("__global__ __aicore__ __vector__", "__global__ __aicore__"),
        ("__global__ __vector__", "__global__ __vector__"),
    ],
)
def test_each_of_a_files_entries_is_marked_as_device_code_once(tmp_path, head, other):
    generated = unit_of(spec_of(tmp_path, head=head, before=f"{other} void other() {{}}")).file
    macros = re.findall(r"#define __(?:global|vector|mix)__.*", generated.read_text())
    text = "\n".join([*macros, head, other])
    done = subprocess.run(
        ["g++", "-E", "-P", "-xc++", "-"], input=text, capture_output=True, text=True
    )
    assert done.stdout.split() == ["inline", "__aicore__"] * 2
