import numpy as np
from hypothesis import strategies as st

import ascdiff


@ascdiff.kernel(source="k.cpp", entry="k", chip="910b", cases={"n": st.just(8)})
def const_table(data, n):
    return ascdiff.Launch(
        inputs=[data.tensor(n, "float32")], expect=[np.arange(8, dtype="float32") ** 2]
    )
