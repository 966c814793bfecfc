from pathlib import Path

import numpy as np
import pytest

from ascdiff.common.errors import SpecError
from ascdiff.cpp.build import binder_of
from ascdiff.cpp.compiler import find_compiler
from ascdiff.cpp.packing import CannotPack
from ascdiff.cpp.program import program_of
from ascdiff.cpp.recipe import recipe_of
from support.compiled import COMPILERS, assert_gives, job_for, run_source, use_compiler, write_entry
from support.fuzzing import require_compiler

LAYOUT = Path(__file__).parent / "kernels/layout.cpp"
TILING = {
    "base": -5,
    "flag": True,
    "count": np.int64(21),
    "mode": 1,
    "small": 1.5,
    "coarse": 256,
    "scale": np.float32(0.25),
    "axes": [{"tag": 0, "stride": 0}, {"tag": 255, "stride": -(2**40)}],
    "grid": np.array([[1, 2], [4, 5]]),
    "rows": -9,
    "huge": 2**64 - 1,
}


def packer_for(**defines):
    require_compiler()
    compiler = find_compiler()
    job = job_for(LAYOUT, [0], defines=defines)
    return binder_of(program_of(recipe_of(job), None, compiler), compiler).packer


@pytest.fixture(scope="module")
def packer():
    return packer_for()


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_dict_is_packed_by_the_real_layout(compiler, monkeypatch):
    use_compiler(compiler, monkeypatch)
    assert_gives(LAYOUT, [-5, 1, 42, 1, 3, 256, 1, 255, -(2**40), 4, 0, -9, 15], tiling=TILING)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"count": None}, "Everything needs a value for 'count'"),
        ({"count": None, "cuont": 1}, r"has no field 'cuont' \(did you mean 'count'\?\)"),
        ({"axes": [{"tag": 1}]}, r"Everything.axes\[\] needs a value for 'stride'"),
        ({"count": -1}, "count is a 32-bit unsigned integer, which cannot hold -1"),
        ({"count": 2.5}, "count .* cannot hold 2.5"),
        ({"grid": [[1, 70000]]}, r"grid\[\]\[\] is a 16-bit .* cannot hold 70000"),
        ({"grid": [[]] * 3}, "grid holds 2 values, not 3"),
        ({"grid": 1}, "grid is an array"),
        ({"axes": [4]}, "is a struct"),
        ({"scale": "1"}, "scale is a float32, which cannot hold '1'"),
    ],
)
def test_a_field_that_does_not_fit_is_named(packer, changes, message):
    tiling = {name: value for name, value in (TILING | changes).items() if value is not None}
    with pytest.raises(CannotPack, match=message):
        packer.pack(tiling)


def test_a_kernel_that_only_a_card_can_run_is_packed_alike(packer):
    assert packer_for(CUBE=1).pack(TILING) == packer.pack(TILING)


CAST = "out[0] = ((__gm__ Plan*)tiling)->b;"
WORD_BY_WORD = """Plan plan;
    for (size_t i = 0; i < sizeof(plan) / 4; ++i) ((uint32_t*)&plan)[i] = ((uint32_t*)tiling)[i];
    out[0] = plan.b;"""
PLAN = "struct Base { uint8_t a; }; struct Plan : Base { int64_t b; };"


@pytest.mark.parametrize("body", [CAST, WORD_BY_WORD], ids=["cast", "word by word"])
def test_a_dict_needs_no_macro_to_name_its_struct(tmp_path, body):
    assert_gives(write_entry(tmp_path / "kernel.cpp", body, PLAN), [7], tiling={"a": 1, "b": 7})


@pytest.mark.parametrize("unsupported", ["", "Mmad();"])
def test_a_dict_that_lacks_a_field_does_not_pass_for_the_base(tmp_path, unsupported):
    require_compiler()
    job = job_for(write_entry(tmp_path / "kernel.cpp", CAST + unsupported, PLAN), [0])
    compiler = find_compiler()
    packer = binder_of(program_of(recipe_of(job), None, compiler), compiler).packer
    with pytest.raises(CannotPack, match="Plan needs a value for 'b'"):
        packer.pack({"a": 1})


def test_of_two_structs_that_fit_none_is_guessed(tmp_path):
    body = f"{CAST} out[0] += ((Other*)tiling)->a;"
    source = write_entry(tmp_path / "kernel.cpp", body, PLAN + "struct Other { int b, a; };")
    with pytest.raises(SpecError, match="laid out differently"):
        run_source(source, [7], tiling={"a": 1, "b": 7})


def test_bytes_are_passed_as_they_are_unless_too_few(tmp_path):
    body = "GET_TILING_DATA_WITH_STRUCT(Pair, pair, tiling); out[0] = pair.b;"
    source = write_entry(tmp_path / "kernel.cpp", body, "struct Pair { uint8_t a, b; };")
    assert_gives(source, [7], tiling=b"\x01\x07")
    with pytest.raises(SpecError, match="has 1 bytes, and the kernel reads 2"):
        run_source(source, [7], tiling=b"\x01")
