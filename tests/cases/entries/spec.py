import numpy as np
from hypothesis import strategies as st

import ascdiff

FAULTS = ["none", "wrong", "writes input", "reads past", "idle"]
SEEN = [-3, 7, 1, 12, 15, 1, 1, 3, 256, 1, -(2**40), 6, 99, -8, 9, 70_000, 2**33]


def every_kind():
    """By the name of each parameter of `everything`."""
    axes = [{"tag": 0, "stride": 0}, {"tag": 255, "stride": -(2**40)}]
    return {
        "small": -3,
        "x": np.float32([0, 7]),
        "y": ascdiff.Output(np.int64(SEEN)),
        "absent": None,
        "list": [np.int16([11]), np.int16([12])],
        "huge": 2**64 - 1,
        "flag": True,
        "scale": np.array(0.25),
        "narrow": 1.5,
        "coarse": np.int32(256),
        "mode": 1,
        "window": {"axes": axes, "gain": 6, "starts": np.arange(100)},
        "typed": {"rows": -8},
        "scratch": ascdiff.Workspace(4),
        "read": {"first": 1, "second": 70_000},
        "cast": {"low": 1, "high": 2**33},
        "total": ascdiff.Output(np.int32([7]), initial=np.int32([2])),
    }


@ascdiff.kernel(source="entries.cpp", chip="910b", cases={})
def everything(data):
    return ascdiff.Launch(args=list(every_kind().values()))


ONE_TOO_MANY = ascdiff.Known(
    name="one-too-many",
    summary="It adds one more than it is asked to.",
    checks=["mismatch"],
    when=lambda case: case["excused"],
    gives=lambda case, args: [args[3] + args[1] + 1],
)


@ascdiff.kernel(
    source="entries.cpp",
    entry="ops::shift<T>",
    chip="910b",
    cases={"dtype": st.sampled_from(["float16", "float32"])},
    known=[ONE_TOO_MANY],
)
def shift(data, dtype="float32", by=2, fault="none", in_place=False, excused=False, asked=None):
    x = np.arange(5, dtype=dtype)
    y = ascdiff.Output(x + (by if asked is None else asked), in_place=3 if in_place else None)
    return ascdiff.Launch(args=[y, by, len(x), x, FAULTS.index(fault)], defines={"T": dtype})


@ascdiff.kernel(source="entries.cpp", entry="CHOSEN", chip="910b", cases={})
def size_of(data, name="half", expected=0):
    args = [10, np.zeros(1, "int16"), ascdiff.Output(np.int32(expected))]
    return ascdiff.Launch(args=args, defines={"CHOSEN": f"size_of_{name}"})


@ascdiff.kernel(source="entries.cpp", chip="910b", cases={})
def swap_pages(data, pages=2, as_list=False):
    given = [np.int32([page, 10 * page + 5]) for page in range(pages)]
    swapped = ascdiff.Pointers(page[::-1] for page in given)
    table = given if as_list else ascdiff.Pointers(given)
    return ascdiff.Launch(args=[table, ascdiff.Output(swapped), 2])
