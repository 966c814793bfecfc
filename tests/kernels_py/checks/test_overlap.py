import numpy as np

from kernels_py import ascendc as ac
from support.emulated import holding
from support.twins import F32, twins

DENSE = ac.CopyRepeatParams(1, 1, 8, 8)


def test_in_place_is_allowed_but_not_shifted_within_a_repeat():
    def kernel(x, y, faulty):
        tile = holding(np.ones(128, F32))
        ac.Copy(tile[8 * faulty], tile, 64, 1, DENSE)

    twins("overlap", kernel, "in part within a repeat")


def test_a_repeat_may_overwrite_what_an_earlier_one_read_but_not_read_what_it_wrote():
    def kernel(x, y, faulty):
        tile = holding(np.ones(256, F32))
        dst, src = (tile[64], tile) if faulty else (tile, tile[64])
        ac.Copy(dst, src, 64, 2, DENSE)

    twins("overlap", kernel, "reads what an earlier repeat wrote")


def test_interleaved_bursts_are_judged_by_their_exact_bytes():
    def kernel(x, y, faulty):
        tile = holding(np.ones(128, F32))
        ac.DataCopy(tile[8], tile, ac.DataCopyParams(3, 1, 1 + faulty, 1))

    twins("overlap", kernel, "source and destination overlap")


def test_repeats_that_write_the_same_bytes():
    def kernel(x, y, faulty):
        ac.Duplicate(holding(np.ones(128, F32)), 2.0, 64, 2, 1, 8 - faulty)

    twins("overlap", kernel, "some bytes twice")


def test_a_cast_may_narrow_in_place_but_not_widen():
    def kernel(x, y, faulty):
        wide = holding(np.ones(256, F32))
        narrow = wide.viewed(np.dtype("float16"))
        ac.Cast(*((wide, narrow) if faulty else (narrow, wide)), "CAST_NONE", 256)

    twins("overlap", kernel, "earlier repeat")
