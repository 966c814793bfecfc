import numpy as np

from kernels_py import ascendc as ac
from kernels_py.ascendc import reg
from support.emulated import empty, holding
from support.twins import F32, twins


def test_a_vector_operand_off_a_block_boundary():
    def kernel(x, y, faulty):
        ac.Duplicate(empty(64, F32)[8 + faulty], 1.0, 8)

    assert twins("alignment", kernel, "multiple of 32").offset == 36


def test_a_copy_whose_tail_the_chip_would_drop():
    def kernel(x, y, faulty):
        ac.DataCopy(y, holding(np.ones(16, F32)), 8 + faulty)

    twins("alignment", kernel, "drops the last 4")


def test_a_burst_that_splits_an_element():
    def kernel(x, y, faulty):
        ac.DataCopyPad(empty(8, F32), x, ac.DataCopyExtParams(1, 12 + faulty, 0, 0, 0))

    twins("alignment", kernel, "blockLen is 13 bytes")


def test_an_address_register_that_breaks_an_aligned_load():
    def kernel(x, y, faulty):
        tile = empty(128, F32)
        with reg.scope():
            reg.LoadAlign(F32, tile.address, reg.CreateAddrReg(F32, 1, 8 + faulty), "DIST_NORM")

    twins("alignment", kernel, "byte 36", chip="950")
