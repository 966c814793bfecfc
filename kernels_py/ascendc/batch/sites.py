"""Which register calls a batch may hold, and which of them take many rows at once."""

import inspect
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from kernels_py.ascendc import codegen
from kernels_py.ascendc.codegen import Definition, Record
from kernels_py.ascendc.reg.arithmetic import OPERATIONS
from kernels_py.ascendc.reg.mask_logic import LOGIC
from kernels_py.ascendc.registry import DEFINITIONS

ENDS_STRETCH, COPY, ALONE, TOGETHER = range(4)

_CHEAP, _COSTLY = 1, 8
"""Rough times of a call that runs alone, in the units of the runtime's stretches.cpp."""

TAKE_MANY: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(OPERATIONS, ("arguments",)),
    **dict.fromkeys(LOGIC, ()),
    **dict.fromkeys(("LoadAlign", "StoreAlign"), ("address", "offset")),
    **dict.fromkeys(("Cast", "Truncate", "ExpSub", "Mull", "Duplicate<HighLowPart>"), ()),
    **dict.fromkeys(("Reduce", "ReduceDataBlock", "PairReduceElem"), ()),
    **dict.fromkeys(("Compare", "Select", "Move", "CreateMask"), ()),
    **dict.fromkeys(("Pack", "UnPack", "Interleave", "DeInterleave"), ()),
    **dict.fromkeys(("MaskPack", "MaskUnPack", "MaskInterleave", "MaskDeInterleave"), ()),
    "UpdateMask": ("remaining",),
    "CreateAddrReg": ("indices_and_strides",),
    "Duplicate": ("value",),
    "Arange": ("lowest",),
    "Compares": ("b",),
    "MulsCast": ("factor",),
}
"""With the parameters that then get an array of numbers. Any other is the same in every row."""

TAKE_ONE = (
    *("LoadUnAlignPre", "LoadUnAlign", "StoreUnAlign", "StoreUnAlignPost"),
    *("LoadAlign<DataCopyMode>", "StoreAlign<DataCopyMode>"),
    *("LoadAlign<MaskDist>", "StoreAlign<MaskDist>", "MaskGenWithRegTensor"),
    *("Gather", "GatherB", "DataCopyGather", "Scatter", "Scatter<b64>"),
    *("AddC", "SubC", "AddCarryOut", "SubCarryOut", "Histograms", "Unsqueeze"),
)
"""These run row by row inside a batch.

A call in either list makes no other call, and changes nothing but by its result and by
`register_access`. Any other call ends the stretch.
"""

_ONLY_MOVE = ("LoadAlign", "StoreAlign", "CreateMask", "UpdateMask", "CreateAddrReg")
_NAMES = {DEFINITIONS[f"Reg::{name}"]: name for name in (*TAKE_MANY, *TAKE_ONE)}
_MOST_WORDS = 32


class Traits(NamedTuple):
    """What the runtime needs, to plan with a site's records."""

    kind: int
    reads: int = 0
    """A bit for each word that is the address of a register operand."""
    results: int = 0
    """The last words, which are the addresses of the registers that it writes."""
    cost: int = 0
    names_its_source: bool = False
    """It may note which variable holds its first operand."""


class Site:
    """A place in a kernel that makes a register call."""

    def __init__(self, name: str, definition: Definition, record: Record) -> None:
        self.name, self._meaning, self._record = name, definition.meaning, record
        self._varying = TAKE_MANY.get(name, ())
        words = [word for argument in record.arguments for word in codegen.words_in(argument)]
        reads = sum(1 << word.position for word in words if word.kind == "register")
        takes_many = name in TAKE_MANY and all(word.kind != "large" for word in words)
        self.traits = Traits(
            TOGETHER if takes_many else ALONE,
            reads,
            len(record.destinations),
            takes_many * (_CHEAP if name in _ONLY_MOVE else _COSTLY),
            name.startswith(("Store", "Scatter")),
        )

    @cached_property
    def call(self) -> Callable[..., Any]:
        """Takes the core and a record's numbers, with each register's value for its address."""
        return codegen.caller(self._meaning, self._record)

    @cached_property
    def varies(self) -> list[bool]:
        """For each word, whether the call takes an array there."""
        names = list(inspect.signature(self._meaning).parameters)[1:]
        return [
            names[min(position, len(names) - 1)] in self._varying
            for position, argument in enumerate(self._record.arguments)
            for _ in codegen.words_in(argument)
        ]


def site_of(target: Definition | Callable[..., Any], record: Record) -> Site | None:
    if not isinstance(target, Definition) or target not in _NAMES:
        return None
    if record.reply or record.word_count > _MOST_WORDS:
        return None
    return Site(_NAMES[target], target, record)
