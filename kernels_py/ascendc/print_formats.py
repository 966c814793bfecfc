"""The text of a printf and of a dump, from values that were kept when the call was made."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kernels_py.core.dtypes import BOOL, FLOATS, U8, DType
from kernels_py.core.snapshots import UNDEFINED_MARK, Snapshot

_CONVERSION = re.compile(
    r"%(?:%|([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|l|z|j|t|L)?([diuxXocfFeEgGsp]))", re.ASCII
)
_WIDEST = 999
_MISSING_MARK = "-"
_NOTHING = object()


class Pointer(NamedTuple):
    address: int
    text: str | None = None
    """For a `char*`: the string, if it could be read."""


def formatted(template: str, arguments: Sequence[object]) -> str:
    """As C's printf, but each argument has its type, so a wrong conversion can only say so."""
    remaining = iter(arguments)

    def number(given: str) -> int:
        value = next(remaining, 0) if given == "*" else int(given.lstrip("0")[:4] or 0)
        return max(-_WIDEST, min(value, _WIDEST)) if isinstance(value, int) else 0

    def convert(found: re.Match[str]) -> str:
        flags, width, precision, length, kind = found.groups()
        if kind is None:
            return "%"
        form = f"%{flags}{number(width) or ''}"
        digits = -1 if precision is None else number(precision)
        form += f".{digits}" * (digits >= 0)
        argument = next(remaining, _NOTHING)
        text = _converted(form, length, kind, argument)
        return f"<{found[0]} of {_described(argument)}>" if text is None else text

    return _CONVERSION.sub(convert, template)


def _converted(form: str, length: str | None, kind: str, argument: object) -> str | None:
    if isinstance(argument, str):
        argument = Pointer(0, argument)
    if isinstance(argument, np.integer | np.bool_):
        argument = int(argument)
    if isinstance(argument, Pointer):
        if kind == "s":
            return None if argument.text is None else f"{form}s" % argument.text
        argument = argument.address
    if isinstance(argument, float | np.generic):
        return f"{form}{kind}" % _as_float(argument) if kind in "fFeEgG" else None
    if not isinstance(argument, int) or kind in "sfFeEgG":
        return None
    if kind == "c":
        return f"{form}c" % (argument & 0xFF)
    if kind == "p":
        return f"{form}s" % hex(argument % 2**64)
    if kind in "uxXo" and argument < 0:
        is_long = argument < -(2**31) or length not in (None, "h", "hh")
        argument %= 2 ** (64 if is_long else 32)
    return f"{form}{kind}" % argument


def _as_float(value: float | np.generic) -> float:
    with np.errstate(invalid="ignore"):  # Widening a signalling NaN warns.
        return float(np.asarray(value).astype(float))


def _described(argument: object) -> str:
    if isinstance(argument, Pointer):
        if argument.text is not None:
            return repr(argument.text)
        return "a pointer to no string" if argument.address else "a null pointer"
    if argument is _NOTHING:
        return "no argument"
    return "an object" if argument is None else str(argument)


class Dump(NamedTuple):
    desc: int
    position: str
    address: int
    dtype: DType
    count: int  # type: ignore[assignment]
    shape: tuple[int, ...]
    snapshot: Snapshot
    """Of the elements that lie in the buffer, but at most `limit`."""
    limit: int

    def text(self) -> str:
        values, undefined = self.snapshot.elements(self.dtype)
        is_float = self.dtype in FLOATS
        with np.errstate(invalid="ignore"):
            numbers = values.astype(float) if is_float else values
        cells = [
            UNDEFINED_MARK if unknown else f"{number:f}" if is_float else str(number)
            for number, unknown in zip(
                (numbers.view(U8) if self.dtype == BOOL else numbers).tolist(),
                undefined.tolist(),
                strict=True,
            )
        ]
        shown, size = min(self.count, self.limit), math.prod(self.shape)
        remarks = []
        if undefined.any():
            remarks.append(f"{undefined.sum()} undefined, shown as {UNDEFINED_MARK}")
        if len(cells) < shown:
            remarks.append(f"{shown - len(cells)} outside the buffer, shown as {_MISSING_MARK}")
        if shown < self.count:
            remarks.append(f"cut to the first {shown}")
        if self.shape and size != self.count:
            remarks.append(f"the shape {list(self.shape)} has {size} elements")
        if self.shape and 0 < size <= self.limit:
            body = _nested((cells + [_MISSING_MARK] * size)[:size], self.shape)
        else:
            body = f"[{', '.join(cells + [_MISSING_MARK] * (shown - len(cells)))}]"
        return (
            f"DumpTensor: desc={self.desc}, addr={self.address:#x}, data_type={self.dtype.name}, "
            f"position={self.position}, dump_size={self.count}"
            f"{''.join(f'; {remark}' for remark in remarks)}\n{body}\n"
        )


def _nested(cells: list[str], shape: tuple[int, ...]) -> str:
    separator = ","
    for length in reversed(shape):
        starts = range(0, len(cells), length)
        cells = [f"[{separator.join(cells[start : start + length])}]" for start in starts]
        separator = ",\n"
    return cells[0]
