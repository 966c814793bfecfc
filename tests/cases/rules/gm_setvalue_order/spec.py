import numpy as np
from hypothesis import strategies as st

import ascdiff

VARIANTS = ["faulty", "clean"]


@ascdiff.kernel(
    source="gm_setvalue_order.cpp",
    chip=["910b", "950"],
    cases={"variant": st.sampled_from(VARIANTS)},
)
def gm_setvalue_order(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    return ascdiff.Launch(inputs=[], expect=[(np.arange(64) == 3).astype(np.int32)], tiling=tiling)
