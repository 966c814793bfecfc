"""Findings and summaries made by hand, for the code that only shows them."""

from collections import Counter

import numpy as np

from ascdiff.findings import picture
from ascdiff.findings.finding import MARKS, Finding, Related, Step
from ascdiff.findings.summary import KernelSummary, Summary, Tally

SOURCE = """\
void Process()
{
    DataCopy(tile, x[offset], count);
    SetFlag<HardEvent::MTE2_S>(0);
\tAdds(tile, tile, 1.0f, count);
}
"""


def finding(**changes):
    fields = {
        "kernel": "scale",
        "spec": "spec.py::scale",
        "backend": "source",
        "check": "bounds",
        "message": "the read ends 4 bytes past x",
        "case": {"n": 9},
        "chip": "910b",
        "digest": "0123456789abcdef",
    }
    return Finding(**fields | changes)


def step(number, call, pipe, **place):
    return Step(step=number, call=call, pipe=pipe, text=f"{call}(tile)", **{"core": 0} | place)


def race(file, **changes):
    """Between lines 3 and 5 of `SOURCE`."""
    calls = [
        step(number, call, pipe, file=str(file), line=number, function="Process")
        for number, call, pipe in [(3, "DataCopy", "MTE2"), (4, "SetFlag", None), (5, "Adds", "V")]
    ]
    fields = {
        "check": "race",
        "message": "pipe V reads bytes that pipe MTE2 may still be writing",
        "buffer": "tile",
        "offset": 1024,
        "step": calls[-1],
        "related": [Related(label="the earlier write", step=calls[0])],
        "last_calls": calls,
    }
    return finding(**calls[-1].model_dump(exclude={"step", "text"}) | fields | changes)


def picture_of(*rows):
    """Of an output with one element for each mark in `rows`."""
    marks = np.array([[MARKS.index(mark) for mark in row] for row in rows], np.uint8)
    expected = np.arange(marks.size, dtype=np.float32).reshape(marks.shape)
    return picture.draw("y", expected, -expected.reshape(-1), marks.reshape(-1))


def summary(*findings, **changes):
    backends = {
        "source": Tally(ran=1197, skipped=3, reasons=Counter({"too large": 3})),
        "npu": Tally(skipped=1200, reasons=Counter({"the card is a 950": 1200})),
    }
    names = dict.fromkeys(each.kernel for each in findings) or ["scale"]
    kernels = {
        name: KernelSummary(
            cases=1200, outputs_compared=1190, cut_short=7, checked=True, backends=backends
        )
        for name in names
    }
    return Summary(kernels=kernels, findings=list(findings), seed=7, **changes)
