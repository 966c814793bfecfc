import numpy as np
from hypothesis import strategies as st

import ascdiff

VARIANTS = ["faulty", "clean"]


@ascdiff.kernel(
    source="syncall_vector.cpp", chip="910b", cases={"variant": st.sampled_from(VARIANTS)}
)
def syncall_vector(data, variant):
    defines = {"FAULTY": int(variant == "faulty")}
    return ascdiff.Launch(inputs=[], expect=[np.int32([1])], defines=defines, cores=8)
