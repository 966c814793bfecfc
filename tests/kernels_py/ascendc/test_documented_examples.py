"""The worked examples of the vendor's pages. Those of the register API are tested with it."""

import json

import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py.ascendc.registry import CALLS
from support.emulated import contents, empty, emulate, holding
from support.scalar_model import assert_same, numbers, rounded

ELSEWHERE = {"interleave_950", "reg_unaligned_roundtrip"}
EXAMPLES = 48
U8 = np.dtype("u1")


def extent(args, params):
    if "count" in args:
        return (args["count"],)
    return args["mask"], args["repeatTime"], params(*args["repeatParams"])


def pick(args, *names):
    return [args[name] for name in names]


def binary(name):
    return lambda a, dst, src0, src1: CALLS[name](
        dst, src0, src1, *extent(a, ac.BinaryRepeatParams)
    )


def copy(a, dst, src):
    if a["maskMode"] == "COUNTER":
        ac.SetMaskCount()
        ac.SetVectorMask(dst.dtype, "COUNTER", a["counter"])
    strides = ac.CopyRepeatParams(*pick(a, *ac.CopyRepeatParams._fields))
    ac.Copy(dst, src, a.get("mask"), a["repeatTime"], strides)
    ac.SetMaskNorm()


def data_copy(a, dst, src):
    bursts = "count" not in a and pick(a, "blockCount", "blockLen", "srcGap", "dstGap")
    ac.DataCopy(dst, src, ac.DataCopyParams(*bursts) if bursts else a["count"])


def data_copy_pad(a, dst, src):
    if "SetPadValue" in a:
        ac.SetPadValue(dst.dtype, a["SetPadValue"])
    pad = "isPad" in a and ac.DataCopyPadExtParams(*pick(a, *ac.DataCopyPadExtParams._fields))
    params = ac.DataCopyExtParams(*pick(a, *ac.DataCopyExtParams._fields[:4]))
    ac.DataCopyPad(dst, src, params, pad or None)


def gather_mask(a, dst, src0):
    params = ac.GatherMaskParams(*pick(a, *ac.GatherMaskParams._fields))
    kept = ac.GatherMask(src0, src0, *pick(a, "src1Pattern", "reduceMode", "mask"), params)
    assert kept == dst.size
    ac.DataCopy(dst, src0, kept)


def cast(a, dst, src):
    if a.get("floatSaturation"):
        CALLS["SetCtrlSpr"](48, 48, 0)
    if isinstance(a["roundMode"], str):
        ac.Cast(
            dst,
            src,
            a["roundMode"],
            *extent({"count": src.size} if "mask" not in a else a, ac.UnaryRepeatParams),
        )
        return
    whole = empty(src.size, dst.dtype)
    for index, mode in enumerate(a["roundMode"]):
        ac.Cast(whole, src, mode, src.size)
        ac.SetValue(dst, index, ac.GetValue(whole, index))


def compare(a, dst, src0, src1):
    if "count" in a:
        CALLS["Compare"](dst, src0, src1, a["cmpMode"], a["count"])
        return
    bits = empty(32, U8)
    for index, mode in enumerate(a["cmpMode"]):
        CALLS["Compare"](bits, padded(src0), padded(src1), mode, 64)
        ac.SetValue(dst, index, ac.GetValue(bits, 0))


def select(a, dst, selMask, src0, src1=None):
    second = src1 or a["scalar"]
    CALLS["Select"](dst, selMask, src0, second, a["selMode"], *extent(a, ac.BinaryRepeatParams))


def pair_sums(a, dst, src):
    sums = empty(64, dst.dtype)
    layout = pick(a, "mask", "repeatTime", "dstRepStride", "srcBlkStride", "srcRepStride")
    CALLS["ReducePairElem"](a["reduceType"], sums, padded(src), *layout)
    ac.DataCopy(dst, sums, 16)


def padded(tensor):
    """One repeat, of which the page prints only the start."""
    whole = empty(256, U8).viewed(tensor.dtype)
    ac.DataCopy(whole, tensor, tensor.size)
    return whole


CALLERS = {
    **{name: binary(name) for name in ("Add", "Mul", "Max", "And", "Or")},
    "Adds": lambda a, dst, src: CALLS["Adds"](
        dst, src, a["scalar"], *extent(a, ac.UnaryRepeatParams)
    ),
    "Duplicate": lambda a, dst: ac.Duplicate(dst, *a.values()),
    "Brcb": lambda a, dst, src: ac.Brcb(
        dst, src, a["repeatTime"], ac.BrcbRepeatParams(a["dstBlkStride"], a["dstRepStride"])
    ),
    "Broadcast": lambda a, dst, src: ac.Broadcast(
        dst, src, *pick(a, "dstShape", "srcShape", "axis")
    ),
    "Compares": lambda a, dst, src0: CALLS["Compares"](
        dst, src0, *pick(a, "scalar", "cmpMode", "count")
    ),
    "ReduceSum": lambda a, dst, src: CALLS["ReduceSum"](dst, src, src, a["count"]),
    "Transpose": lambda a, dst, src: ac.Transpose(dst, src),
    "Copy": copy,
    "DataCopy": data_copy,
    "DataCopyPad": data_copy_pad,
    "GatherMask": gather_mask,
    "Cast": cast,
    "Compare": compare,
    "Select": select,
    "ReducePairElem": pair_sums,
}


@pytest.fixture(scope="module")
def examples(shared):
    entries = json.loads((shared / "data" / "doc_vectors.json").read_text("utf-8"))
    ours = [entry for entry in entries if entry["id"] not in ELSEWHERE]
    assert len(ours) == EXAMPLES
    return ours


def parsed(value, dtype):
    return rounded(float(value) if isinstance(value, str) else value, dtype)


@pytest.mark.parametrize("number", range(EXAMPLES))
def test_example(examples, number):
    example = examples[number]
    args, dtype = example["args"], np.dtype(example["dtype"])
    result_type = np.dtype(args.get("dstDtype", dtype))
    expected = example.get("recomputed", example["expected"])
    inputs = {}
    for name, values in example["inputs"].items():
        element = U8 if name == "selMask" else dtype
        inputs[name] = np.array([parsed(value, element) for value in values], element)
    path = args.get("path", "UB->UB")

    def kernel(target, *sources):
        dst = target if path.endswith("GM") else empty(len(expected), result_type)
        given = sources if path.startswith("GM") else map(holding, inputs.values())
        CALLERS[example["api"]](args, dst, **dict(zip(inputs, given, strict=True)))
        return None if dst is target else contents(dst)

    chip = "950" if "950 only" in example.get("note", "") else "910b"
    result = emulate(kernel, (len(expected), result_type), *inputs.values(), chip=chip)
    assert result.checks == [], example["id"]
    output = result.outputs[0] if result.returned is None else result.returned
    if example["id"] == "datacopypad_dummy_fill":
        # The filler is written as documented, but counts as undefined data.
        output = output.data
    known = [index for index, value in enumerate(expected) if value is not None]
    actual = numbers(output)
    assert_same([actual[i] for i in known], [parsed(expected[i], result_type) for i in known])
