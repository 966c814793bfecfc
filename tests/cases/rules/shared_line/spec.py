import numpy as np
from hypothesis import strategies as st

import ascdiff


@ascdiff.kernel(source="k.cpp", entry="k", chip="910b", cases={"fixed": st.booleans()})
def shared_line(data, fixed):
    step = 16 if fixed else 1
    y = np.zeros(16 * step, "int32")
    want = y.copy()
    want[::step] = 5
    return ascdiff.Launch(
        inputs=[y],
        expect=[ascdiff.Output(want, initial=y)],
        cores=16,
        defines={"FIXED": int(fixed)},
    )
