"""An integer times zero is zero, whatever the other factor. A float may be NaN."""

import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py.ascendc import reg
from support.emulated import computed, contents, empty, holding

I32, I64 = np.dtype("int32"), np.dtype("int64")
FACTORS = np.array([0, 3] * 4)


@pytest.mark.parametrize(
    ("dtype", "factor", "product"),
    [("int16", 0, 0), ("int32", 0, 0), ("int32", 2, None), ("float32", 0, None)],
)
def test_a_scalar_factor(dtype, factor, product):
    def kernel():
        tile = empty(16, dtype)
        ac.Muls(tile, tile, factor, 16)
        return contents(tile)

    assert computed(kernel).tolist() == [product] * 16


@pytest.mark.parametrize("step", [1, -1])
def test_a_tensor_of_factors_on_either_side(step):
    def kernel():
        factors = [empty(8, I32), holding(FACTORS.astype(I32))][::step]
        ac.Mul(result := empty(8, I32), *factors, 8)
        return contents(result)

    assert computed(kernel).tolist() == [0, None] * 4


def test_a_running_product():
    def kernel():
        factors, product = holding(np.tile(FACTORS, 16).astype(I32)), empty(64, I32)
        ac.Mul(product, factors, product, 64, 2, ac.BinaryRepeatParams(1, 1, 1, 0, 8, 0))
        return contents(product)

    assert computed(kernel).tolist() == [0, None] * 32


@pytest.mark.parametrize("term", [5, None])
@pytest.mark.parametrize("scales_dst", [False, True])
def test_a_product_that_is_added_to(term, scales_dst):
    def kernel():
        added = empty(8, I64) if term is None else holding(np.full(8, term, I64))
        factors, unknown = holding(FACTORS.astype(I64)), empty(8, I64)
        if scales_dst:
            ac.FusedMulAdd(unknown, factors, added, 8)
        else:
            ac.MulAddDst(added, factors, unknown, 8)
        return contents(unknown if scales_dst else added)

    assert computed(kernel, chip="950").tolist() == [term, None] * 4


def test_a_product_that_is_added_to_a_register():
    def kernel():
        tiles = holding(np.full(64, 5, I32)), holding(np.tile(FACTORS, 8).astype(I32))
        result = empty(64, I32)
        with reg.scope():
            mask = reg.CreateMask(I32, "ALL")
            operands = [
                reg.LoadAlign(I32, each.address, 0, "DIST_NORM") for each in (*tiles, result)
            ]
            total = reg.MulAddDst(I32, *operands, mask)
            reg.StoreAlign(I32, result.address, total, 0, mask, "DIST_NORM")
        return contents(result)

    assert computed(kernel, chip="950").tolist() == [5, None] * 32
