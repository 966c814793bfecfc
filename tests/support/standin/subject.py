import numpy as np
from hypothesis import strategies as st

import ascdiff

FAULTS = [
    "none",
    "wrong",
    "race",
    "hang",
    "overrun",
    "short",
    "wrong if emulated",
    "wrong in two ways",
]


def cases(platform):
    return {"blocks": st.integers(1, 100), "cores_seen": st.sampled_from(platform.core_counts)}


@ascdiff.kernel(source="subject.cpp", chip="910b", cases=cases)
def subject(data, blocks=2, fault="none", cores_seen=0):
    x = np.arange(1, 8 * blocks + 1, dtype="int32")
    tiling = {"blocks": blocks, "fault": FAULTS.index(fault)}
    return ascdiff.Launch(inputs={"x": x}, expect={"y": x}, tiling=tiling)
