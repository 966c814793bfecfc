import numpy as np
from hypothesis import strategies as st

import ascdiff

VARIANTS = ["faulty_too_many_cores", "clean", "faulty_waits_for_cube", "faulty_one_absent"]


@ascdiff.kernel(
    source="syncall_launch.cpp", chip=["910b", "950"], cases={"variant": st.sampled_from(VARIANTS)}
)
def syncall_launch(data, variant):
    tiling = {"variant": VARIANTS.index(variant)}
    cores = 200 if variant == "faulty_too_many_cores" else 8
    return ascdiff.Launch(inputs=[], expect=[np.int32([1])], tiling=tiling, cores=cores)
