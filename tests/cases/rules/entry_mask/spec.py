from hypothesis import strategies as st

import ascdiff


@ascdiff.kernel(source="k.cpp", entry="k", chip="910b", cases={"fixed": st.booleans()})
def entry_mask(data, fixed):
    x = data.tensor(64, "float32", low=0, high=9)
    return ascdiff.Launch(inputs=[x], expect=[x + 1], defines={"FIXED": int(fixed)})
