from hypothesis import strategies as st

import ascdiff


@ascdiff.kernel(source="k.cpp", entry="k", chip="910b", cases={"step": st.integers(0, 2)})
def wrong_advice(data, step):
    x = data.tensor(128, "float32")
    return ascdiff.Launch(inputs=[x], expect=[x], defines={"STEP": step})
