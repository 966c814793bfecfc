"""From a record's signature to a function that reads such records and makes their call.

This module reads the signature. `kernels_py.ascendc.codegen` writes the function.
"""

import ctypes
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ascdiff.cpp.cpp_text import integer, split_arguments
from kernels_py.ascendc import codegen
from kernels_py.ascendc.batch.run import run_batch
from kernels_py.ascendc.batch.sites import COPY, ENDS_STRETCH, Traits, site_of
from kernels_py.ascendc.codegen import Apply, Constant, Expression, Items, Word, WordKind
from kernels_py.ascendc.print_formats import Pointer
from kernels_py.ascendc.registry import STRUCTS
from kernels_py.ascendc.tensors import GlobalTensor, local_tensor
from kernels_py.core.dtypes import IN_KERNELS, UNSIGNED_OF_SIZE, DType
from kernels_py.core.faults import NotEmulated
from kernels_py.core.rows import Numbers

Decoder = Callable[..., object]
"""Takes a record's numbers, and returns the reply if the kernel waits for one."""

_WORDS: dict[str, WordKind] = {"i": "signed", "u": "large", "b": "bool", "v": "register"}
_COPY = codegen.Record(2, [Word(0, "register")], [Word(1)], None)
"""Of all that is no call of the API, only the copy of a register has this form."""


def _string(address: int, length: int) -> Pointer:
    """The length is negative if the runtime found that the address cannot be read."""
    if length < 0:
        return Pointer(address)
    return Pointer(address, ctypes.string_at(address, length).decode(errors="backslashreplace"))


_OWN_STRUCTS: dict[str, Callable[..., Any]] = {
    "LocalTensor": local_tensor,
    "GlobalTensor": GlobalTensor,
    "Pointer": Pointer,
    "String": _string,
}


class Token(NamedTuple):
    """include/ascdiff/records.h says what each kind means."""

    kind: str
    address: int
    number: int

    @property
    def text(self) -> bytes:
        return ctypes.string_at(self.address)


def build_decoder(
    target: codegen.Definition | Callable[..., Any],
    signature: Sequence[Token],
    values: dict[int, Any],
) -> Decoder:
    """`signature` is what follows the call's name.

    `values` has what the kernel's register variables hold, by their addresses.
    """
    record = _SignatureReader(signature).record()
    decoder = codegen.decoder(target, record, values)
    # runtime/stretches.cpp reads `traits` and calls `run_batch`, which reads `site`.
    if site := site_of(target, record):
        vars(decoder).update(traits=site.traits, site=site, run_batch=partial(run_batch, values))
    else:
        is_copy = not isinstance(target, codegen.Definition) and record == _COPY
        vars(decoder).update(traits=Traits(COPY if is_copy else ENDS_STRETCH))
    return decoder


class _SignatureReader:
    def __init__(self, signature: Sequence[Token]) -> None:
        self._tokens = iter(signature)
        self._word_count = 0

    def record(self) -> codegen.Record:
        arguments, destinations, reply = [], [], None
        for token in self._tokens:
            if token.kind == "r":
                destinations.append(self._word())
            elif token.kind == "R":
                reply = _reply(token)
            else:
                arguments.append(self._argument(token))
        return codegen.Record(self._word_count, arguments, destinations, reply)

    def _word(self, kind: WordKind = "signed") -> Word:
        self._word_count += 1
        return Word(self._word_count - 1, kind)

    def _arguments(self, count: int) -> list[Expression]:
        return [self._argument(next(self._tokens)) for _ in range(count)]

    def _argument(self, token: Token) -> Expression:
        match token.kind:
            case kind if kind in _WORDS:
                return self._word(_WORDS[kind])
            case "f":
                return Apply(_float_reader(_dtype(token)), [self._word()])
            case "O":
                return Constant(None)
            case "T":
                return Constant(token.text.decode(errors="replace"))
            case "E":
                return Constant(_enumerator(token.text.decode(), token.number))
            case "D":
                return Constant(_dtype(token))
            case "P":
                return Items(self._arguments(token.number))
        return self._struct(token.text.decode(), token.number)

    def _struct(self, name: str, field_count: int) -> Expression:
        if name in _OWN_STRUCTS:
            return Apply(_OWN_STRUCTS[name], self._arguments(field_count))
        if name not in STRUCTS:
            raise NotEmulated(name)
        struct, fields = STRUCTS[name], self._arguments(field_count)
        if len(getattr(struct, "_fields", ())) != field_count:
            return Apply(struct, fields)
        # Three times as fast as a NamedTuple's own constructor.
        return Apply(tuple.__new__, [Constant(struct), Items(fields)])


def _reply(token: Token) -> Callable[[Any], object]:
    if token.text == b"LocalTensor":
        return attrgetter("address", "nbytes", "origin")
    dtype = _dtype(token)
    if dtype.kind in "iub":
        return int

    def bits(result: Any) -> int:
        return int.from_bytes(np.array(result, dtype).tobytes(), "little")

    return bits


def _dtype(token: Token) -> DType:
    name = token.text.decode()
    if name not in IN_KERNELS:
        raise NotEmulated(name)
    return IN_KERNELS[name]


def _float_reader(dtype: DType) -> Callable[[Numbers], Any]:
    word = memoryview(bytearray(8)).cast("q")
    elements = np.frombuffer(word, dtype)

    def read(bits: Numbers) -> Any:
        if type(bits) is not int:
            return bits.astype(UNSIGNED_OF_SIZE[dtype.itemsize]).view(dtype)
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
