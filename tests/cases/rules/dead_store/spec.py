import numpy as np
from hypothesis import strategies as st

import ascdiff


@ascdiff.kernel(source="k.cpp", entry="k", chip="910b", cases={"n": st.just(8)})
def dead_store(data, n):
    return ascdiff.Launch(
        inputs=[data.tensor(n, "int32")], expect=[np.full(8, 9, "int32")], cores=2
    )
