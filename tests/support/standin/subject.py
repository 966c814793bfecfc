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


EXCUSED = ascdiff.Known(
    name="excused",
    summary="Whatever a case asks to have excused.",
    checks=["race", "mismatch"],
    calls=["DataCopy", "Duplicate"],
    when=lambda case: case["excused"],
)


@ascdiff.kernel(source="subject.cpp", chip="910b", cases=cases, known=[EXCUSED])
def subject(data, blocks=2, fault="none", excused=False, cores_seen=0):
    x = np.arange(1, 8 * blocks + 1, dtype="int32")
    tiling = {"blocks": blocks, "fault": FAULTS.index(fault)}
    return ascdiff.Launch(inputs={"x": x}, expect={"y": x}, tiling=tiling)
