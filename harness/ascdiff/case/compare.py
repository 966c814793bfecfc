"""Comparing what a back end produced with what numpy expects."""

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ascdiff.case.host_outcomes import OperatorLaunch
from ascdiff.case.inputs_there import inputs_at
from ascdiff.case.job import Job
from ascdiff.case.layout import Buffer, flat_bytes
from ascdiff.findings import picture
from ascdiff.findings.finding import MARKS, RIGHT, UNDEFINED, UNSPECIFIED, UNWRITTEN, WRONG, Finding
from ascdiff.findings.summary import WorstError
from ascdiff.spec.comparisons import AnyValue, Comparison, Tolerance, Ulps, for_dtype
from kernels_py.core import validity as byte_states
from kernels_py.core.dtypes import E8M0, F64, FLOATS, INTEGERS, U8, UNSIGNED_OF_SIZE, Array
from kernels_py.core.faults import Check

_CHUNK = 1 << 16
"""Elements compared at a time, which keeps temporaries small and in the cache."""

_PROBLEMS: dict[str, tuple[Check, str]] = {
    UNWRITTEN: ("unwritten", "never stored"),
    UNDEFINED: ("uninitialised", "undefined"),
    WRONG: ("mismatch", "wrong"),
}


def output_findings(
    job: Job, backend: str, outputs: Sequence[Array], validity: Sequence[Any] | None = None
) -> list[Finding]:
    """For each of unwritten, undefined and wrong, a finding on the first output that has any.

    `outputs` holds the flat bytes of each output buffer. `validity` holds for each the emulator's
    state of every byte, or None where all are defined.
    """
    found: dict[Check, Finding] = {}

    def is_unstored(number: int) -> bool:
        states = validity[number] if validity else None
        return states is not None and bool(
            (np.frombuffer(states, U8) == byte_states.UNWRITTEN).all()
        )

    layout, unasked = job.layout, left_out(job, is_unstored)
    for number, index in enumerate(layout.output_indices):
        buffer, got = layout.buffers[index], outputs[number]
        marks = _marks(buffer, got, validity[number] if validity else None)
        if marks is None or buffer.name in unasked:
            continue
        for mark, (check, adjective) in _PROBLEMS.items():
            if check not in found and (marked := marks == MARKS.index(mark)).any():
                found[check] = _finding(job, backend, check, adjective, buffer, got, marks, marked)
    return list(found.values())


def left_out(job: Job, is_unstored: Callable[[int], bool]) -> set[str]:
    """The outputs that an operator has left out. It may not leave out all."""
    if not (isinstance(job.launch, OperatorLaunch) and job.launch.may_be_unstored):
        return set()
    buffers = job.layout.outputs
    unasked = {
        buffer.name
        for number, buffer in enumerate(buffers)
        if buffer.name in job.launch.may_be_unstored and is_unstored(number)
    }
    others = [each.expected for each in buffers if each.name not in unasked]
    is_any_judged = any(not np.ma.is_masked(each) or np.ma.count(each) for each in others)  # type: ignore[arg-type]
    return unasked if is_any_judged else set()


def idle_failure(job: Job) -> Check | None:
    """The check that a kernel which does nothing would fail, if there is one."""
    failure: Check | None = None
    for buffer in job.layout.outputs:
        assert buffer.expected is not None
        if buffer.initial is None:
            if np.ma.count(buffer.expected):
                return "unwritten"
        elif wrong_elements(buffer, buffer.initial, None) is not None:
            failure = "mismatch"
    return failure


def wrong_elements(buffer: Buffer, got: Array, states: Array | None) -> Array | None:
    """Which elements of an output are not right, as flat booleans, or None if all are."""
    marks = _marks(buffer, got, states)
    wrong = None if marks is None else marks > MARKS.index(RIGHT)
    return wrong if wrong is not None and wrong.any() else None


def differing(got: Array, expected: Array, comparison: Comparison) -> Array | None:
    """Which elements of `got` are unacceptable, as flat booleans, or None if none are.

    `got` is anything with `expected`'s bytes.
    """
    if isinstance(comparison, AnyValue):
        return None
    if expected.size <= _CHUNK and got.tobytes() == expected.tobytes():
        return None
    wrong = None
    for chunk, a, b in _unequal_chunks(got, expected):
        with np.errstate(all="ignore"):
            part = _unacceptable(a, b, for_dtype(comparison, expected.dtype))
        if part.any():
            wrong = np.zeros(expected.size, bool) if wrong is None else wrong
            wrong[chunk] = part
    return wrong


def worst_errors(job: Job, outputs: Sequence[Array]) -> Iterator[tuple[str, WorstError]]:
    """For a case that passed: the dtype's name and the errors of each output that has a bound."""
    for index, got in zip(job.layout.output_indices, outputs, strict=True):
        buffer = job.layout.buffers[index]
        if buffer.compare == "exact":
            continue
        expected = buffer.expected
        assert expected is not None
        is_bounded = isinstance(for_dtype(buffer.compare, expected.dtype), Ulps | Tolerance)
        if is_bounded and expected.dtype in FLOATS | INTEGERS and np.ma.count(expected):
            yield expected.dtype.name, _worst_error(got, expected)


def _worst_error(got: Array, expected: Array) -> WorstError:
    worst = WorstError()
    masked = np.ma.getmaskarray(expected).reshape(-1) if np.ma.is_masked(expected) else None
    for chunk, a, b in _unequal_chunks(got, np.asarray(expected)):
        differs = ~_same_bits(a, b)
        places = np.flatnonzero(differs if masked is None else differs & ~masked[chunk])
        if len(places) < len(a):
            a, b = a[places], b[places]
        with np.errstate(all="ignore"):
            target, steps = b.astype(F64), _distance(a, b)
            counts = np.isfinite(target)  # Since it passed, the others are two NaNs.
            error = abs(a.astype(F64) - target) if b.dtype in FLOATS else steps.astype(F64)
            relative = (error / abs(target)).max(where=counts & (target != 0), initial=0)
        worst.add(
            WorstError(
                ulps=int(steps.max(where=counts, initial=0)),
                # JSON has no infinity.
                absolute=min(float(error.max(where=counts, initial=0)), sys.float_info.max),
                relative=min(float(relative), sys.float_info.max),
            )
        )
    return worst


def _unequal_chunks(got: Array, expected: Array) -> Iterator[tuple[slice, Array, Array]]:
    """Each with its place in the flat elements."""
    ours, theirs = flat_bytes(got).view(expected.dtype), np.ascontiguousarray(expected).reshape(-1)
    for start in range(0, len(theirs), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        a, b = ours[chunk], theirs[chunk]
        if a.tobytes() != b.tobytes():
            yield chunk, a, b


def _same_bits(a: Array, b: Array) -> Array:
    word = UNSIGNED_OF_SIZE.get(a.itemsize, U8)
    same: Array = a.view(word) == b.view(word)
    return same if len(same) == len(a) else np.asarray(same.reshape(len(a), -1).all(axis=1))


def _unacceptable(got: Array, expected: Array, comparison: Comparison) -> Array:
    same = _same_bits(got, expected)
    if comparison != "bits" and expected.dtype.kind != "b":
        same |= (got == expected) | (got != got) & (expected != expected)
        if isinstance(comparison, Ulps):
            same |= (_distance(got, expected) <= comparison.count) & _finite(got, expected)
        elif isinstance(comparison, Tolerance):
            target = expected.astype(F64)
            floating = expected.dtype in FLOATS
            error = abs(got.astype(F64) - target) if floating else _distance(got, expected)
            allowed = comparison.atol + comparison.rtol * abs(target)
            same |= (error <= allowed) & _finite(got, expected)
    return ~same


def _finite(got: Array, expected: Array) -> Array:
    """No bound makes a number near to an infinity or a NaN."""
    finite: Array = np.isfinite(got) & np.isfinite(expected)
    return finite


def _distance(a: Array, b: Array) -> Array:
    """How many representable values apart."""
    first, second = _rank(a), _rank(b)
    apart: Array = np.maximum(first, second) - np.minimum(first, second)
    return apart


def _rank(values: Array) -> Array:
    """Unsigned integers in the values' order, one apart for neighbours, with -0 the same as 0."""
    bits = values.view(UNSIGNED_OF_SIZE[values.itemsize])
    if values.dtype == E8M0:
        return bits
    sign = bits.dtype.type(1 << 8 * values.itemsize - 1)
    if values.dtype in FLOATS:
        # Two's complement from sign and magnitude. A branch on random signs is far slower.
        negative = bits >> bits.dtype.type(8 * values.itemsize - 1)
        bits = ((bits & ~sign) ^ -negative) + negative
    ranks: Array = bits if values.dtype.kind == "u" else bits ^ sign
    return ranks


def _marks(buffer: Buffer, got: Array, states: Any) -> Array | None:
    """Each element's index in `MARKS`, or None if that is plainly right for all."""
    expected = buffer.expected
    assert expected is not None
    wrong = differing(got, np.asarray(expected), buffer.compare)
    if wrong is None and states is None:
        return None
    marks = np.full(expected.size, MARKS.index(RIGHT), U8)
    if wrong is not None:
        marks[wrong] = MARKS.index(WRONG)
    if states is not None:
        by_element = np.frombuffer(states, U8).reshape(expected.size, expected.itemsize)
        for value, mark in ((byte_states.UNDEFINED, UNDEFINED), (byte_states.UNWRITTEN, UNWRITTEN)):
            marks[(by_element == value).any(axis=1)] = MARKS.index(mark)
    if isinstance(expected, np.ma.MaskedArray):
        marks[np.ma.getmaskarray(expected).reshape(-1)] = MARKS.index(UNSPECIFIED)
    return marks


def _finding(
    job: Job,
    backend: str,
    check: Check,
    adjective: str,
    buffer: Buffer,
    got: Array,
    marks: Array,
    marked: Array,
) -> Finding:
    expected = np.asarray(buffer.expected)
    values = got.view(expected.dtype)
    position, count = int(marked.argmax()), int(np.count_nonzero(marked))
    first = picture.element(expected, values, marks, position)
    message = f"{buffer.name} has {count:,} of {marks.size:,} elements {adjective}"
    message += f", the first at {first.index}" if count > 1 else f", at {first.index}"
    if check == "mismatch":
        message += f": expected {first.expected}, got {first.got}"
        pair = expected.reshape(-1)[position : position + 1], values[position : position + 1]
        message += _error_and_bound(*pair, for_dtype(buffer.compare, expected.dtype))
    drawn = picture.draw(buffer.name, expected, values, marks)
    if isinstance(buffer.compare, AnyValue):
        listed = [each.model_copy(update={"expected": "any value"}) for each in drawn.first]
        drawn = drawn.model_copy(update={"first": listed})
    return job.finding(
        backend,
        check,
        message,
        buffer=buffer.name,
        offset=position * expected.itemsize,
        inputs=inputs_at(job.layout, buffer, first.index) if check == "mismatch" else [],
        picture=drawn,
    )


def _error_and_bound(expected: Array, got: Array, comparison: Comparison) -> str:
    """For one element of each."""
    if expected.dtype.kind in "bc" or not _finite(got, expected).all():
        return ""
    steps = int(_distance(got, expected)[0])
    target, floating = float(expected[0]), expected.dtype in FLOATS
    error = f"{abs(float(got[0]) - target):.3g}" if floating else str(steps)
    if isinstance(comparison, Tolerance):
        return f" (error {error}, bound {comparison.atol + comparison.rtol * abs(target):.3g})"
    ulps = f"{steps:,} ULP{'s' * (steps != 1)}"
    if isinstance(comparison, Ulps):
        return f" (error {error} or {ulps}, bound {comparison.count:,})"
    return f" (error {error}{f' or {ulps}' * (floating and steps < 1000)}, bound 0)"
