import numpy as np

import ascdiff

SHARED = {
    "source": "k.cpp",
    "entry": "k",
    "chip": "910b",
    "cases": {"n": ascdiff.sizes(max_value=3000)},
}


@ascdiff.kernel(**SHARED)
def reference_in_place(data, n):
    x = data.tensor(n, "float32")
    x[x < 0] = 0  # The kernel now gets the answer as its input.
    return ascdiff.Launch(inputs=[x], expect=[ascdiff.Output(x, in_place=0)])


@ascdiff.kernel(**SHARED)
def mask_inverted(data, n):
    x = data.tensor(n, "float32")
    return ascdiff.Launch(inputs=[x], expect=[np.ma.array(x, mask=np.ones(n, bool))])


@ascdiff.kernel(**SHARED)
def always_empty(data, n):
    x = data.tensor(n, "float32")
    return ascdiff.Launch(inputs=[x], expect=[x[n:]])
