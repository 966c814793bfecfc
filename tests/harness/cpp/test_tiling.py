from pathlib import Path

import numpy as np
import pytest

from ascdiff.common.errors import SpecError
from ascdiff.cpp.build import packer_of
from ascdiff.cpp.compiler import find_compiler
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
    return packer_of(program_of(recipe_of(job), None, compiler), compiler)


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
    with pytest.raises(SpecError, match=message):
        packer.pack(tiling)


def test_a_kernel_that_only_a_card_can_run_is_packed_alike(packer):
    assert packer_for(CUBE=1).pack(TILING) == packer.pack(TILING)


def test_bytes_are_passed_as_they_are_unless_too_few(tmp_path):
    body = "GET_TILING_DATA_WITH_STRUCT(Pair, pair, tiling); out[0] = pair.b;"
    source = write_entry(tmp_path / "kernel.cpp", body, "struct Pair { uint8_t a, b; };")
    assert_gives(source, [7], tiling=b"\x01\x07")
    with pytest.raises(SpecError, match="has 1 bytes, and the kernel reads 2"):
        run_source(source, [7], tiling=b"\x01")
