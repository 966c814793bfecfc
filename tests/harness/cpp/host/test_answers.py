"""What host code is told, and what is read back from it."""

import struct
import subprocess

import pytest

from ascdiff.common.errors import InvalidCase
from ascdiff.cpp.compiler import find_compiler
from ascdiff.cpp.cpp_text import code_of
from ascdiff.cpp.host.messages import Field, Request
from ascdiff.cpp.template_keys import decode
from kernels_py.core.chips import ASCEND_910B, ASCEND_950
from support.host_code import OPERATORS, marked, one, operator


def mirror(shape, **changes):
    request = Request((one(shape),), (one((9,)), one((5,))), (0.5,), 40)._replace(**changes)
    return operator("mirror").host(ASCEND_910B).ask(request)


def scale_sum(terms=((4, 1), (3,)), bias=(), scale=2.0, mode="abc", chip=ASCEND_910B):
    members = sum((one(shape, "bfloat16") for shape in terms), ())
    inputs = (members, bias, one((1,), "int32", struct.pack("i", -6)))
    request = Request(inputs, (one(()),), (scale, mode, True, [1, -2], [[1], [2, 3]]), 40)
    return operator("scale_sum").host(chip).ask(request)


def test_a_tiling_gives_bytes_key_cores_and_workspace():
    tiled = mirror((3, 40))
    assert tiled.tiling == struct.pack("B7xH6xI4x3qf4x", 1, 2, 120, 3, 40, 0, 0.5)
    assert (tiled.key, tiled.block_dim, tiled.workspace) == (2**64 - 2, 40, (16 << 20) + 64)
    assert tiled.fields == (
        Field("flag", 0, "uint8", 1),
        Field("inner.small", 8, "uint16", 1),
        Field("length", 16, "uint32", 1),
        Field("sizes", 24, "int64", 3),
    )


def test_the_kernels_declarations_have_the_hosts_layout():
    host = operator("mirror").host(ASCEND_910B)
    assert [host.tiling_declarations(key)[1] for key in (0, 7)] == ["MirrorTiling", "Inner"]
    offsets = {"inner": 8, "length": 16, "sizes": 24, "scale": 48}
    claims = [f"offsetof(MirrorTiling, {name}) == {at}" for name, at in offsets.items()]
    code = f"#include <stddef.h>\n#include <stdint.h>\n{host.tiling_declarations(0)[0]}"
    code += f'static_assert({" && ".join(claims)} && sizeof(MirrorTiling) == 56, "");'
    subprocess.run(
        [*find_compiler().command, "-fsyntax-only", "-xc++", "-"], input=code.encode(), check=True
    )


def test_an_output_that_inference_leaves_alone_keeps_its_shape():
    assert mirror((3, 40))[:2] == ((((40, 3),), ((5,),)), (True, False))
    assert mirror(())[:2] == ((((),), ((5,),)), (True, False))
    assert mirror((3, 40), infers_shapes=False)[:2] == ((((9,),), ((5,),)), (False, False))


def test_an_output_of_unknown_size_gets_the_top_of_its_range():
    assert mirror((7, 11))[:2] == ((((11, 7),), ((154,),)), (True, True))


def test_a_refusal_has_its_stage_and_what_was_logged(capfd):
    assert mirror((0,))[:2] == ("shape inference", "")
    assert mirror((1, 1, 1, 1))[:2] == ("tiling", "rank 4 is too high")
    assert scale_sum(scale=-1)[:2] == ("tiling", "scale is -1.0")
    assert scale_sum(mode="long")[:2] == ("tiling", "the value of mode is long; expected 3 letters")
    assert scale_sum(terms=((2,), (3,)))[:2] == (
        "shape inference",
        "the shapes [[2],[3]] cannot be broadcast",
    )
    assert capfd.readouterr() == ("", "")


def test_the_context_counts_and_types_as_the_frameworks_does():
    *sizes, scale, mode = struct.unpack("Q2I10qf4s", scale_sum().tiling)
    assert sizes[:3] == [ASCEND_910B.tiling_ub_bytes, 40, 20]
    assert sizes[3:] == [1, -6, True, True, True, -2, 3, 77, 12, 64]
    assert (scale, mode) == (2.0, b"abc\0")
    assert struct.unpack_from("q", scale_sum(bias=one((8,))).tiling, 16) == (8,)


def test_a_plain_structs_integers_are_described():
    assert scale_sum().fields == (
        Field("sizes.ub", 0, "uint64", 1),
        Field("sizes.cores", 8, "uint32", 2),
        Field("seen", 16, "int64", 10),
        Field("mode", 100, "int8", 4),
    )


def test_each_chip_has_its_own_tiling_folder_and_figures():
    tiled = scale_sum(chip=ASCEND_950)
    assert tiled.tiling == struct.pack("Ihh", ASCEND_950.tiling_ub_bytes, True, 0)
    assert tiled.fields == (Field("ub", 0, "uint32", 1), Field("is_regbase", 4, "int16", 2))


@pytest.mark.parametrize("terms", [2, 3, 9, 5])
def test_a_template_key_decodes_to_its_arguments(terms):
    header = code_of(OPERATORS / "library/math/scale_sum/op_kernel/scale_sum_tiling.h")
    declared = header.partition("(ScaleSum,")[2].partition(");")[0]
    declared = declared.replace("ASCENDC_TPL_4_BW", "4").replace("ASCENDC_TPL_UI_MIX", "2")
    key = scale_sum(terms=[(1,)] * terms, bias=one((1,))).key
    assert [each.value for each in decode(declared, key)] == [1, terms, 27]


def test_an_undeclared_template_argument_makes_an_invalid_key():
    assert scale_sum(terms=[(1,)] * 4).key == 2**64 - 1


def test_lines_are_reached_by_the_calls_that_run_them():
    file = str(OPERATORS / "project/op_host/mirror.cpp")
    host = operator("mirror").host(ASCEND_910B)
    refusing, copying = marked(file, "too many"), marked(file, "each axis")
    few, many = mirror((2,)).branches, mirror((1,) * 4).branches
    (with_code, reached), *others = host.lines(few).values()
    assert not others
    assert {refusing, copying} <= with_code
    assert not with_code & {marked(file, "graphs only"), marked(file, "definition")}
    assert with_code - reached == {refusing, refusing + 1, refusing + 2}
    assert host.lines(bytes(map(max, few, many))) == {file: (with_code, with_code)}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"attributes": ("big",)}, "the attribute scale takes float, not 'big'"),
        ({"attributes": ()}, "inputs, outputs and attributes"),
        ({"inputs": (one((1,) * 26),)}, "at most 25 axes"),
        ({"inputs": (one((2**63,)),)}, "not a 64-bit integer"),
    ],
)
def test_what_the_framework_cannot_pass_is_an_invalid_case(changes, message):
    with pytest.raises(InvalidCase, match=message):
        mirror((1,), **changes)
