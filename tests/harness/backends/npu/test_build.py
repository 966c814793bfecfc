"""`ascdiff build`, and the vendor's build conventions on the way to a device."""

import json
import shutil
import subprocess

import pytest

from ascdiff.backends.npu.build import command
from ascdiff.backends.npu.toolkit import Toolkit
from ascdiff.backends.npu.unit import Units
from ascdiff.case.job import prepare
from ascdiff.run.lookup import load_kernel
from support.standin.toolkit import HERE, SUBJECT, ascdiff, install

OPERATOR = """
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "ascendc/host_api/tiling/template_argument.h"
using namespace AscendC;

ASCENDC_TPL_ARGS_DECL(Gathered, ASCENDC_TPL_UINT_DECL(ADDED, 2, ASCENDC_TPL_UI_LIST, 10, 20, 30));

// Once `__global__ __aicore__`, and launched as gathered<10><<<1, nullptr, stream>>>(...)
template <uint32_t ADDED>
__global__ __mix__(0, 1) void gathered(GM_ADDR list, GM_ADDR absent, __gm__ DTYPE_Y* y,
                                    GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    GET_TILING_DATA_MEMBER(GatheredTiling, picks, picks, tiling);
    GET_TILING_DATA_PTR_WITH_STRUCT(GatheredTiling, pointer, tiling);
    ListTensorDesc tensors((__gm__ void*)list);
    SyncAll();
    y[0] = tensors.GetDataPtr<DTYPE_Y>(picks[0])[picks[1]] + ADDED;
    y[1] = data.scale * pointer->picks[1];
    y[2] = absent == nullptr && GetUserWorkspace(workspace) == workspace && TILING_KEY_IS(2);
}

void launch_from_host(void* stream, uint8_t* p)
{
    gathered<10><<<1, nullptr,
                   stream>>>(p, p, (int32_t*)p, p, p);
}
"""
HOST_TILING = """
BEGIN_TILING_DATA_DEF(GatheredTiling)
TILING_DATA_FIELD_DEF(uint8_t, scale);
TILING_DATA_FIELD_DEF_ARR(uint32_t, 2, picks);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Gathered, GatheredTiling)
"""
SPEC = """
import numpy as np, ascdiff

@ascdiff.kernel(source="gathered.cpp", chip="910b", cases={})
def gathered(data, cores=1):
    tensors = [np.arange(4, dtype="int32"), np.arange(100, 104, dtype="int32")]
    return ascdiff.Launch(
        inputs={"list": tensors, "absent": None},
        expect={"y": np.array([133, 21, 1], "int32")},
        tiling={"scale": 7, "picks": [1, 3]}, tiling_key=2, workspace=64, cores=cores,
    )
"""


@pytest.fixture
def copied(tmp_path):
    """The subject and its spec, with a header of its own, to be edited."""
    folder = tmp_path / "my kernel"
    folder.mkdir()
    (folder / "extra.h").write_text("#define EXTRA 1\n")
    (folder / "subject.cpp").write_text('#include "extra.h"\n' + (HERE / "subject.cpp").read_text())
    shutil.copy(SUBJECT, folder)
    return folder / "subject.py"


def unit_of(spec):
    return Units(None).of(prepare(load_kernel(str(spec)), {}))


def test_build_needs_no_card_and_is_cached(machine, copied):
    machine.set(driver="/nonexistent")
    status, output = ascdiff("build", copied, "--max-examples", 5)
    assert (status, len(output["builds"])) == (0, 1)
    assert ascdiff("build", copied, "--max-examples", 5) == (status, output)
    assert [call for _, call, _ in machine.log()] == ["bisheng"]


def test_an_edited_header_makes_another_build(machine, copied):
    toolkit, before = Toolkit.at(machine.home), unit_of(copied)
    first = command(toolkit, before)
    assert command(toolkit, unit_of(copied)) == first
    copied.with_name("extra.h").write_bytes(b"\xef\xbb\xbf#define EXTRA 1\r\n")
    assert unit_of(copied).source_hash == before.source_hash
    copied.with_name("extra.h").write_text("#define EXTRA 2\n")
    assert command(toolkit, unit_of(copied)) != first


def test_only_a_dtype_macro_that_is_read_makes_another_build(machine, copied):
    assert "DTYPE_X" not in unit_of(copied).macros
    for use in ("DTYPE_X", "CONCATENATE(DTYPE_, name)"):
        copied.with_name("extra.h").write_text(f"#define ELEMENT(name) {use}\n")
        assert unit_of(copied).macros["DTYPE_X"] == "int32_t"


def test_the_command_follows_the_kernels_chip_and_auto_sync(machine, copied):
    toolkit = Toolkit.at(machine.home)
    default = command(toolkit, unit_of(SUBJECT))
    assert {"--npu-arch=dav-2201", "-O3"} <= set(default)
    assert "--cce-auto-sync=off" not in default
    copied.write_text(copied.read_text().replace('chip="910b"', 'chip="950", auto_sync=False'))
    assert {"--npu-arch=dav-3510", "--cce-auto-sync=off"} <= set(command(toolkit, unit_of(copied)))


@pytest.mark.parametrize(
    ("script", "status", "words"),
    [
        ("echo 'k.cpp:3: error: no such call'; exit 1", 2, "error: no such call"),
        ("echo \"fatal error: 'cstdint' file not found\"; exit 1", 3, "CPLUS_INCLUDE_PATH"),
        ("kill -9 $$", 3, "compiler does not run"),
        ("exit 0", 3, "compiler does not run"),
    ],
)
def test_a_failed_build_blames_the_kernel_or_the_toolkit(
    machine, tmp_path, monkeypatch, script, status, words
):
    home = install(tmp_path)
    Toolkit.at(home).compiler.write_text(f"#!/bin/sh\n{script}\n")
    monkeypatch.setenv("ASCEND_HOME_PATH", str(home))
    result = ascdiff("build", SUBJECT, "--max-examples", 1)
    assert result[0] == status
    assert words in json.dumps(result[1])


def test_building_nothing_is_no_success(machine):
    status, output = ascdiff("build", SUBJECT, "--chip", "950")
    assert (status, output["error"]) == (3, "nothing was built: it is for the 910b")
    assert ascdiff("build", "--chip", "310")[0] == 2


@pytest.mark.parametrize(
    ("removed", "added"),
    [("-xasc", "-g"), ("-fPIC", "-g"), ("-O2", "-O1"), ("--npu-arch=dav-2201", "-g"), ("", "-MD")],
)
def test_the_stand_in_compiler_refuses_an_undocumented_command(machine, removed, added):
    toolkit = Toolkit.at(machine.home)
    line = [str(toolkit.compiler), "-xasc", "--npu-arch=dav-2201", "-O2", "-fPIC", "-shared"]
    line = [each for each in (*line, "k.cpp", "-o", "k.so", added) if each != removed]
    done = subprocess.run(line, env=toolkit.environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("bisheng: error: ")


def test_an_operator_with_the_vendors_conventions_runs_unmodified(machine, tmp_path):
    files = {"gathered.cpp": OPERATOR, "gathered_tiling.h": HOST_TILING, "spec.py": SPEC}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    status, output = ascdiff("run", tmp_path / "spec.py", "--case", "{}")
    assert (status, output["findings"], output["backends"]["npu"]["ran"]) == (0, [], 1)
    generated = unit_of(tmp_path / "spec.py").file
    assert "__global__ __mix__(0, 1) void" in generated.read_text()
    assert "#define __global__ inline __aicore__" in generated.read_text()
    assert "<<<" not in generated.with_name("without_launches.h").read_text()

    machine.set(cores=1)
    _, output = ascdiff("run", tmp_path / "spec.py", "--case", '{"cores": 2}', "--force-launch")
    [reason] = output["backends"]["npu"]["reasons"]
    assert reason == "SyncAll never returns on more cores than the card's 1"
