"""From a record's signature to a function that reads such records and makes their call.

The function is generated, so that a call costs what it would cost a port: all that is constant at
the call site has been worked out already.
"""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ascdiff.cpp.cpp_text import integer, split_arguments
from kernels_py.ascendc.registry import CALLS, COUNT_STEP, ISSUE, STRUCTS
from kernels_py.ascendc.tensors import GlobalTensor, LocalTensor
from kernels_py.core.dtypes import DTYPES, I4, DType
from kernels_py.core.faults import NotEmulated
from kernels_py.core.registers import Value

Decoder = Callable[..., object]
"""Takes a record's numbers, and returns the reply if the kernel waits for one."""

_TENSORS = {"LocalTensor": LocalTensor, "GlobalTensor": GlobalTensor}
_DTYPES = {**DTYPES, I4.name: I4}


class Token(NamedTuple):
    """include/ascdiff/records.h says what each kind means."""

    kind: str
    address: int
    number: int

    @property
    def text(self) -> bytes:
        return ctypes.string_at(self.address)


def build_decoder(
    function: Callable[..., Any], signature: Sequence[Token], values: dict[int, Any]
) -> Decoder:
    """`signature` is what follows the call's name.

    `values` has what the kernel's register variables hold, by their addresses.
    """
    scope: dict[str, Any] = {"Value": Value, "values": values}
    words: list[str] = []
    tokens = iter(signature)

    def constant(value: object) -> str:
        name = f"constant{len(scope)}"
        scope[name] = value
        return name

    def word() -> str:
        words.append(f"word{len(words)}")
        return words[-1]

    def several(count: int) -> str:
        return "".join(f"{argument(next(tokens))}, " for _ in range(count))

    def argument(token: Token) -> str:
        match token.kind:
            case "i":
                return word()
            case "u":
                return f"{word()} + 2**64"
            case "b":
                return f"{word()} != 0"
            case "f":
                return f"{constant(_float_reader(_dtype(token)))}({word()})"
            case "v":
                return f"values[{word()}]"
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

    arguments, reply = "", "None"
    slots: list[str] = []
    for token in tokens:
        if token.kind == "r":
            slots.append(word())
        elif token.kind == "R":
            reply = _reply(token, constant)
        else:
            arguments += f"{argument(token)}, "

    results = ", ".join(f"in_{slot}" for slot in slots) or "result"
    if function in CALLS.values():
        scope |= function.__globals__
        lines = [COUNT_STEP, f"{results} = {ISSUE.format(arguments)}"]
    else:
        lines = [f"{results} = {constant(function)}({arguments})"]
    for slot in slots:
        lines += [
            f"values[{slot}] = in_{slot}",
            f"if isinstance(in_{slot}, Value): in_{slot}.holder = {slot}",
        ]
    exec("\n    ".join([f"def decode({', '.join(words)}):", *lines, f"return {reply}"]), scope)
    decoder: Decoder = scope["decode"]
    return decoder


def _reply(token: Token, constant: Callable[[object], str]) -> str:
    if token.text == b"LocalTensor":
        return "result.address, result.nbytes, result.origin"
    dtype = _dtype(token)
    if dtype.kind in "iub":
        return "int(result)"

    def bits(result: Any) -> int:
        return int.from_bytes(np.array(result, dtype).tobytes(), "little")

    return f"{constant(bits)}(result)"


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
