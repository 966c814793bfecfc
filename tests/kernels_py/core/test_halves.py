"""Rounding to half in bulk, against numpy's one at a time."""

import numpy as np

from kernels_py.core.halves import nearest_halves


def test_every_sign_exponent_and_kept_fraction_at_and_beside_a_tie():
    kept = np.arange(1 << 19, dtype=np.uint32)[:, None] << 13
    dropped = np.array([0, 1, 0xFFF, 0x1000, 0x1001, 0x1FFF], np.uint32)
    with np.errstate(all="ignore"):
        # In parts, so that some have no lane beyond a half's range.
        for floats in (kept | dropped).view(np.float32).reshape(256, -1):
            assert nearest_halves(floats).tobytes() == floats.astype(np.float16).tobytes()
