"""Finding what host code needs, saying what is missing, and building again after an edit."""

from dataclasses import replace

import pytest

from ascdiff.common.errors import CompileError
from ascdiff.cpp.compiler import Compiler
from ascdiff.cpp.host.messages import Request
from ascdiff.cpp.host.symbols import likely_definitions
from ascdiff.cpp.host.tracked import tracked
from kernels_py.core.chips import ASCEND_910B
from support.host_code import load, one, write_operator


def key_of(path, sources=None):
    host = load(path, sources=sources).host(ASCEND_910B)
    return host.ask(Request((one((1,)),), (), (), 48)).key


def write(files):
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)


def test_headers_and_symbols_come_from_the_sources_and_edits_are_seen(tmp_path, monkeypatch):
    head = '#include "tools/keys.h"\n#include "../../other/op_host/base.h"\n'
    head += "#include <nlohmann/json.hpp>"
    path = write_operator(
        tmp_path / "my ops/small", "context->SetTilingKey(tools::Keys().Next() + BASE);", head
    )
    sources = tmp_path / "sources"
    write(
        {
            sources / "a/include/tools/keys.h": "namespace tools {"
            " struct Keys { int Next(); }; int Step(int); }",
            sources / "a/tests/tools/keys.h": "#error a test's stub",
            sources / "a/src/any.cpp": '#include "tools/keys.h"\n'
            "int tools::Keys::Next() { return Step(1); }",
            sources / "a/src/overload.cpp": "namespace tools { int Step(long) { return 0; } }",
            sources / "a/src/step.cc": '#include "step.h"\n'
            "namespace tools { int Step(int n) { return n * STEP; } }",
            sources / "a/src/step.h": "#define STEP 2",
            sources / "b/other/op_host/base.h": "#define BASE 100",
        }
    )
    assert key_of(path, sources) == 102
    (sources / "a/src/step.h").write_text("#define STEP 3")
    assert key_of(path, sources) == 103
    (sources / "a/src/step.h").write_text("#define STEP 2")
    monkeypatch.delattr(Compiler, "run")
    assert key_of(path, sources) == 102


def test_the_library_routines_tilings_are_included_only_if_needed(tmp_path):
    tiling = "context->SetTilingKey(AscendC::GetPadTmpSize() + sizeof(PadTiling));"
    path = write_operator(tmp_path / "small", tiling, '#include "tiling/tiling_api.h"')
    with pytest.raises(CompileError, match=r"(?s)GetPadTmpSize.*gitcode\.com/cann/asc-devkit"):
        key_of(path)
    api = tmp_path / "sources/kit/include/adv_api"
    write(
        {
            api / "tiling_api.h": '#include "conv/conv_tiling.h"\n#include "pad/pad_tiling.h"',
            api / "conv/conv_tiling.h": "#error this one is not needed",
            api / "pad/pad_tiling.h": '#include "kernel_tiling/kernel_tiling.h"\n'
            "namespace AscendC { inline int GetPadTmpSize() { return 100; } }",
            api / "pad/pad_tilingdata.h": "BEGIN_TILING_DATA_DEF(PadTiling)\n"
            "TILING_DATA_FIELD_DEF(uint8_t, a);\nTILING_DATA_FIELD_DEF_ARR(uint32_t, 2, b);\n"
            "END_TILING_DATA_DEF;",
        }
    )
    assert key_of(path, tmp_path / "sources") == 112


@pytest.mark.parametrize(
    ("head", "tiling", "message"),
    [
        (
            '#include "atvoss/x.h"',
            "",
            r"small_tiling\.cpp includes atvoss/x\.h, .*cann/opbase.*--sources",
        ),
        (
            '#include "util/math_util.h"',
            "Ops::Base::LastPow2(1);",
            r"uses Ops::Base::LastPow2, .*cann/opbase",
        ),
        ("", "nothing();" * 50, r"(?s)small_tiling\.cpp does not compile:\n.*small_tiling\.cpp:3:"),
        (
            "int zero, bad = 8 / zero;",
            "return bad;",
            r"small_tiling\.cpp:1: .* as it is loaded: .*divides",
        ),
        (
            "#undef IMPL_OP_OPTILING\n#define IMPL_OP_OPTILING(x) IMPL_OP(Other)",
            "",
            "registers a tiling for Small",
        ),
    ],
    ids=["header", "symbol", "mistake", "constructor", "unregistered"],
)
def test_a_build_that_fails_says_why(tmp_path, head, tiling, message):
    with pytest.raises(CompileError, match=message) as raised:
        key_of(write_operator(tmp_path / "small", tiling, head))
    assert len(str(raised.value).splitlines()) < 35


def test_a_file_that_is_saved_during_a_build_is_read_again(tmp_path):
    source = tmp_path / "source"
    source.write_text("old")

    def fill(draft):
        (draft / "copy").write_text(text := source.read_text())
        if text == "old":
            source.write_text("new")
        return [source]

    assert (tracked([str(tmp_path)], fill) / "copy").read_text() == "new"


def test_a_dependency_adds_the_classes_that_it_registers_for_the_operator(tmp_path):
    head = '#include "graph/operator_reg.h"\n#include "keys.h"\nint chosen;\n'
    head += "REG_OP(Small).INPUT(x, TensorType({DT_FLOAT})).OP_END_FACTORY_REG(Small)"
    path = write_operator(tmp_path / "ops/small", "context->SetTilingKey(chosen + BASE);", head)
    register = "extern int chosen;\n#define REGISTER_TEMPLATE(op, n) int done = chosen += n\n"
    write(
        {
            path / "CMakeLists.txt": "add_modules_sources(OPTYPE small DEPENDENCIES base)",
            tmp_path / "ops/base/op_host/a.cpp": f"{register}REGISTER_TEMPLATE(Small, 1);",
            tmp_path / "ops/base/op_host/b.cpp": f"{register}REGISTER_TEMPLATE(SmallV2, 2);",
            tmp_path / "ops/base/op_host/keys.h": "#define BASE 10",
            tmp_path / "sources/upstream/include/keys.h": "#define BASE 20",
        }
    )
    assert key_of(path, tmp_path / "sources") == 11


def test_an_installed_header_is_used_if_the_repositorys_own_lacks_a_name(tmp_path):
    head = '#include "op_host/axes.h"\n#include <nlohmann/json.hpp>'
    tiling = 'context->SetTilingKey(base::AXES + nlohmann::json::parse("{}").contains("a"));'
    path = write_operator(tmp_path / "ops/small", tiling, head)
    write(
        {
            tmp_path / "ops/common/inc/op_host/axes.h": "namespace own { int AXES = 1; }",
            tmp_path / "sources/a/include/op_host/axes.h": "namespace base { int AXES = 2; }",
        }
    )
    assert key_of(path, tmp_path / "sources") == 2


def test_a_registration_may_be_in_a_files_own_header(tmp_path):
    path = write_operator(tmp_path / "small")
    block = "BEGIN_TILING_DATA_DEF(Data) TILING_DATA_FIELD_DEF(int, a); END_TILING_DATA_DEF;"
    write(
        {
            path / "op_host/data.cpp": '#include "data.h"',
            path / "op_host/data.h": '#include "register/tilingdata_base.h"\n'
            f"{block}\nREGISTER_TILING_DATA_CLASS(Small, Data)",
        }
    )
    assert load(path).host(ASCEND_910B).tiling_declarations(0)[1] == "Data"


def test_a_file_that_is_slow_to_describe_is_compiled_with_lines_alone(tmp_path, monkeypatch):
    slow = tmp_path / "slow"
    slow.write_text(
        '#!/bin/sh\ncase "$*" in *-g1*) ;; *small_tiling*) echo "$0: CPU time limit exceeded" >&2; '
        'exit 1;; esac\nexec "$@"\n'
    )
    slow.chmod(0o755)
    limits = []

    def within(compiler, seconds):
        limits.append(seconds)
        return replace(compiler, command=(str(slow), *compiler.command))

    monkeypatch.setattr(Compiler, "within", within)
    assert key_of(write_operator(tmp_path / "small", "context->SetTilingKey(7);")) == 7
    assert limits.count(max(limits)) == 1 < len(limits)


def test_a_definition_is_found_where_its_class_has_only_an_alias(tmp_path):
    for name in ("half.cpp", "other.cpp"):
        (tmp_path / name).write_text("float half_t::wide() { return 0; }")
    found = likely_definitions("base::tagHalf::wide()", sorted(tmp_path.iterdir()))
    assert [file.name for file in found] == ["half.cpp"]
