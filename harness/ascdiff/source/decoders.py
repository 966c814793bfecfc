"""From a record's signature to a function that reads such records and makes their call.

The function is generated, so that a call costs what it would cost a port: all that is constant at
the call site has been worked out already.
"""

import ctypes
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ascdiff.source.cpp_text import integer, split_arguments
from kernels_py.ascendc.registry import STRUCTS
from kernels_py.ascendc.tensors import GlobalTensor, LocalTensor
from kernels_py.core.dtypes import DTYPES, I4, DType
from kernels_py.core.faults import NotEmulated
from kernels_py.core.registers import Value

Decoder = Callable[[Iterator[int]], None]

_TENSORS: Mapping[str, type] = {"LocalTensor": LocalTensor, "GlobalTensor": GlobalTensor}
_DTYPES = {**DTYPES, I4.name: I4}
_WORD = struct.Struct("=q")


class Token(NamedTuple):
    """include/ascdiff/records.h says what each kind means."""

    kind: str
    address: int
    number: int

    @property
    def text(self) -> bytes:
        return ctypes.string_at(self.address)


class Mailbox(NamedTuple):
    """Where results go."""

    values: dict[int, Any]
    """What the kernel's register variables hold, by their addresses."""
    reply: memoryview
    """Three words, for a kernel that is waiting."""


def build_decoder(
    function: Callable[..., Any], signature: Sequence[Token], mailbox: Mailbox
) -> Decoder:
    """`signature` is what follows the call's name."""
    scope: dict[str, Any] = {"call": function, "Value": Value, **mailbox._asdict()}
    tokens = iter(signature)

    def constant(value: object) -> str:
        name = f"constant{len(scope)}"
        scope[name] = value
        return name

    def several(count: int) -> str:
        return "".join(f"{argument(next(tokens))}, " for _ in range(count))

    def argument(token: Token) -> str:
        match token.kind:
            case "i":
                return "next(words)"
            case "u":
                return "next(words) + 2**64"
            case "b":
                return "next(words) != 0"
            case "f":
                return f"{constant(_float_reader(_dtype(token)))}(next(words))"
            case "v":
                return "values[next(words)]"
            case "O":
                return "None"
            case "T":
                return constant(token.text.decode(errors="replace"))
            case "E":
                return constant(_enumerator(token.text.decode(), token.number))
            case "D":
                return constant(_dtype(token))
            case "P":
                return f"({several(token.number)})"
        name = token.text.decode()
        if name in _TENSORS:
            return f"{constant(_TENSORS[name])}({several(token.number)})"
        if name not in STRUCTS:
            raise NotEmulated(name)
        fields = STRUCTS[name]
        if len(getattr(fields, "_fields", ())) != token.number:
            return f"{constant(fields)}({several(token.number)})"
        # Three times as fast as a NamedTuple's own constructor.
        return f"{constant(tuple.__new__)}({constant(fields)}, ({several(token.number)}))"

    arguments: list[str] = []
    results: list[str] = []
    replies: list[str] = []
    for token in tokens:
        if token.kind == "r":
            results.append(f"result{len(results)}")
        elif token.kind == "R":
            replies = _reply_lines(token, constant)
        else:
            arguments.append(argument(token))

    lines = [f"{', '.join(results) or 'result'} = call({', '.join(arguments)})", *replies]
    for result in results:
        lines += [
            f"values[slot := next(words)] = {result}",
            f"if isinstance({result}, Value): {result}.holder = slot",
        ]
    exec("def decode(words):\n    " + "\n    ".join(lines), scope)
    decoder: Decoder = scope["decode"]
    return decoder


def _reply_lines(token: Token, constant: Callable[[object], str]) -> list[str]:
    if token.text == b"LocalTensor":
        return ["reply[0], reply[1], reply[2] = result.address, result.nbytes, result.origin"]
    dtype = _dtype(token)
    if dtype.kind in "iub":
        return ["reply[0] = (int(result) + 2**63) % 2**64 - 2**63"]

    def bits(result: Any) -> int:
        word: int = _WORD.unpack(np.array(result, dtype).tobytes().ljust(8, b"\0"))[0]
        return word

    return [f"reply[0] = {constant(bits)}(result)"]


def _dtype(token: Token) -> DType:
    name = token.text.decode()
    if name not in _DTYPES:
        raise NotEmulated(name)
    return _DTYPES[name]


def _float_reader(dtype: DType) -> Callable[[int], Any]:
    word = memoryview(bytearray(8)).cast("q")
    elements = np.frombuffer(word, dtype)

    def read(bits: int) -> Any:
        word[0] = bits
        return elements[0]

    return read


def _enumerator(declaration: str, wanted: int) -> str:
    """The first name that has this value, or else the bare number."""
    values: dict[str, int] = {}
    value = -1
    for each in split_arguments(declaration):
        name, _, given = each.partition("=")
        value = integer(given, values.__getitem__) if given else value + 1
        values[name.strip()] = value
    return next((name for name, value in values.items() if value == wanted), str(wanted))
