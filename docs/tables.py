"""Writes the manual's tables of calls and assumptions. Run it after changing either."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from kernels_py.ascendc import cast
from kernels_py.ascendc.registry import CALLS
from kernels_py.ascendc.support import SUPPORT
from kernels_py.core.assumptions import ASSUMPTIONS
from kernels_py.core.dtypes import DType

DOCS = Path(__file__).resolve().parent
PAGES = (DOCS / "api.md", DOCS / "emulator.md")

_GENERATED = re.compile(r"(<!-- generated: (.*?) -->).*?(<!-- end -->)", re.DOTALL)

# The header reaches these on a kernel's behalf, under the names on the right, if any.
_SPELLINGS = {
    "PlaceTensor": "LocalMemAllocator",
    "ResetPipe": "TPipe::Reset",
    "DestroyPipe": "TPipe::Destroy",
    "check_assert": "ASSERT",
    "Reg::EnterScope": "__VEC_SCOPE__",
    **dict.fromkeys(["ListSize", "ListRank", "ListDimension", "ListDataPtr"], "ListTensorDesc"),
    **dict.fromkeys(["read_pointer", "write_pointer", "TensorAt", "Reg::ExitScope"], ""),
    **dict.fromkeys(["read_unset_size", "note_stated_size"], ""),
    "InitQueue": "",  # An overload of a call that is listed.
    "DataCopyNd": "DataCopy",
    "Lock": "Mutex::Lock",
    "Unlock": "Mutex::Unlock",
    "ResetPool": "TBufPool::Reset",
    **dict.fromkeys(["DestroyPool", "SwapPipe"], ""),
    **dict.fromkeys(["InitPoolBuffer", "InitPoolQueue"], "TBufPool::InitBuffer"),
    **dict.fromkeys(["GetCurAddr", "SetCurAddr"], "EXTERN_IMPL_BUFPOOL"),
    **dict.fromkeys(["SoftSyncAll", "SyncPipes"], "SyncAll"),
    "ShiftLeftByLane": "ShiftLeft",
    "ShiftRightByLane": "ShiftRight",
}
_ORDER = (
    "bool",
    "i4",
    "i8",
    "u8",
    "i16",
    "u16",
    "i32",
    "u32",
    "i64",
    "u64",
    "f16",
    "bf16",
    "f32",
    "f64",
)
_NARROW = {
    "float8_e4m3fn": "e4m3",
    "float8_e5m2": "e5m2",
    "float8_e8m0fnu": "e8m0",
    "hifloat8": "hif8",
    "fp4x2_e2m1_b8": "e2m1",
    "fp4x2_e1m2_b8": "e1m2",
}


def _short(dtype: DType) -> str:
    return _NARROW.get(dtype.name) or re.sub(r"^(b?f|u|i)[a-z]+", r"\1", dtype.name)


def _types(dtypes: Collection[DType]) -> str:
    return " ".join(sorted(map(_short, dtypes), key=(*_ORDER, *_NARROW.values()).index)) or "none"


def _names(names: Collection[str]) -> str:
    return " ".join(f"`{name}`" for name in names)


def _calls(registers: bool) -> Iterator[tuple[str, str]]:
    """Each call's module and name, by family."""
    for name in sorted(CALLS, key=lambda name: CALLS[name].__module__):
        if name.startswith("Reg::") == registers:
            yield CALLS[name].__module__, name


def _typed(registers: bool) -> Iterator[str]:
    chips = ["950"] if registers else ["910B", "950"]
    yield f"| Call | {' | '.join(chips)} | Result |"
    yield "|---" * (len(chips) + 2) + "|"
    rows: dict[tuple[object, ...], list[str]] = defaultdict(list)
    for module, name in _calls(registers):
        if name in SUPPORT:
            dtypes, inexact = SUPPORT[name]
            rows[module, inexact, *dtypes.values()].append(
                _SPELLINGS.get(name, name).removeprefix("Reg::")
            )
    for (_, inexact, *dtypes), names in rows.items():
        types = [_types(each) for each in dtypes[registers:]]
        yield f"| {_names(names)} | {' | '.join(types)} | {inexact or 'exact'} |"


def _untyped(registers: bool) -> Iterator[str]:
    yield "| Module | Calls |"
    yield "|---|---|"
    rows: dict[str, dict[str, None]] = defaultdict(dict)
    for module, name in _calls(registers):
        if name not in SUPPORT and (spelling := _SPELLINGS.get(name, name)):
            rows[module][spelling.removeprefix("Reg::").partition("<")[0]] = None
    for module, names in rows.items():
        path = Path(sys.modules[module].__file__ or "").relative_to(DOCS.parent)
        yield f"| [{path.stem}](../{path.as_posix()}) | {_names(names)} |"


def _casts() -> Iterator[str]:
    yield "| Rounding modes (`CAST_`) | Both chips | 950 only |"
    yield "|---|---|---|"
    rows: dict[tuple[str, ...], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for pair, modes in cast.ON_950.items():
        rows[modes][pair not in cast.ON_910B].append("→".join(map(_short, pair)))
    for modes, (shared, newer) in rows.items():
        names = " ".join(mode.removeprefix("CAST_") for mode in modes)
        yield f"| {names} | {', '.join(shared)} | {', '.join(newer)} |"


def _assumptions() -> Iterator[str]:
    yield "| | Name | Taken to be true |"
    yield "|---|---|---|"
    for each in sorted(ASSUMPTIONS.values(), key=lambda each: int(each.id[1:])):
        yield f"| {each.id} | `{each.name}` | {each.statement} |"


def filled_in(page: str) -> str:
    tables = {
        "memory": _typed(registers=False),
        "other memory": _untyped(registers=False),
        "casts": _casts(),
        "registers": _typed(registers=True),
        "other registers": _untyped(registers=True),
        "assumptions": _assumptions(),
    }
    return _GENERATED.sub(lambda found: "\n".join([found[1], *tables[found[2]], found[3]]), page)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(filled_in(path.read_text("utf-8")), "utf-8")
