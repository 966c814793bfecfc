"""The Python half of the bridge: it starts a compiled kernel's cores, and decodes their records.

runtime/runtime.h describes the other half.
"""

import ctypes
import os
import struct
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ascdiff.backends.source import arrays
from ascdiff.backends.source.decoders import Decoder, Token, build_decoder
from ascdiff.backends.source.scalars import Scalars
from ascdiff.backends.source.tables import Tables
from ascdiff.backends.source.threads import FILLERS, Threads
from ascdiff.common.errors import Unavailable
from ascdiff.cpp.compiler import Compiler
from ascdiff.cpp.runtime_library import runtime_library
from ascdiff.cpp.sites import called_through, libraries_of, site, users_sites
from kernels_py import machine
from kernels_py.ascendc.registry import DEFINITIONS
from kernels_py.checks.base import Subscriber
from kernels_py.core.aicore import Core
from kernels_py.core.chips import Chip
from kernels_py.core.excerpt import Excerpt
from kernels_py.core.faults import Fault, NotEmulated
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.memory import Buffer
from kernels_py.core.recording import Site
from kernels_py.core.run import Run

MAX_ARGUMENTS = 256

# `Shared` starts with these, and then has the rest at these positions, in words.
_SETTINGS = struct.Struct("11q")
_INDEX, _UB, _BLOCKS_REACHED, _SIGNATURE, _ARGUMENTS = range(11, 16)
_BLOCKS = _ARGUMENTS + MAX_ARGUMENTS
_END = _BLOCKS + (1 << 16)
# Short enough for the records to stay in the cache, and to leave room for the longest record.
_BATCH_WORDS = 4096
_MOST_BLOCKS_WITH_NO_CALL = 1 << 27
_WITH_CALLERS = 2


class Library:
    """A kernel's build, loaded."""

    def __init__(
        self, runtime: "Runtime", path: Path, number: int, counts_lines: bool, keeps_variables: bool
    ) -> None:
        """`number` has 28 bits, and is the same for the same build in any process."""
        self.path, self.number, self.counts_lines = path, number, counts_lines
        self.native = ctypes.PyDLL(os.fspath(path))
        self.tables = Tables(path, self.native)
        self.handle = ctypes.c_void_p(
            runtime.adopt(self.native.ascdiff_enter, number, counts_lines or keeps_variables)
        )


class Runtime:
    """One in a process for each compiler."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._native = native = ctypes.PyDLL(os.fspath(path))
        for name in ("shared", "adopt", "make_fibre"):
            getattr(native, f"ascdiff_{name}").restype = ctypes.c_int64
        native.ascdiff_start.restype = native.ascdiff_resume.restype = ctypes.c_bool
        self.adopt = native.ascdiff_adopt
        self.take_signals = native.ascdiff_take_signals
        words = (ctypes.c_int64 * _END).from_address(native.ascdiff_shared())
        self._words = memoryview(words).cast("B").cast("q")
        self._values: dict[int, Any] = {}
        self._libraries: dict[int, Library] = {}
        self._fibres: list[ctypes.c_void_p] = []
        self._decoders: dict[int, Decoder] = {0: self._learn}
        self._sites: dict[int, Site] = {}
        self._frames: dict[int, Sequence[Token]] = {}
        self.crashed = False
        """Whether the latest launch was ended by a guard, such as that against division by zero."""
        self._threads = Threads(native)
        self.scalars = Scalars(native, self._site_of, self._stand_at)
        self._own_calls: dict[str, Callable[..., Any]] = {
            **self._threads.calls(),
            **self.scalars.calls(),
            "ascdiff::static_array": arrays.static_array,
            "ascdiff::dynamic_array": arrays.dynamic_array,
            "ascdiff::out_of_memory": self._out_of_memory,
            "ascdiff::copy": lambda value: value,
            "ascdiff::crash": self._crash,
            "ascdiff::hang": self._hang,
            "ascdiff::endless": self._endless,
            "ascdiff::progress": self._progress,
            "ascdiff::unsupported": self._unsupported,
        }

    def load(
        self, path: Path, number: int, counts_lines: bool = False, keeps_variables: bool = False
    ) -> Library:
        # Only one adoption of a library can see its variables as they were at first.
        while number in self._libraries and self._libraries[number].path != path:
            number = (number + 1) % (1 << 28)
        if number not in self._libraries:
            self._libraries[number] = Library(self, path, number, counts_lines, keeps_variables)
        return self._libraries[number]

    def unload(self, library: Library) -> None:
        del self._libraries[library.number]
        self._native.ascdiff_release(library.handle)
        ctypes.CDLL(None).dlclose(ctypes.c_void_p(library.native._handle))
        # Signatures are made of addresses, which the next library may have too.
        self._native.ascdiff_forget_signatures()
        self._decoders = {0: self._learn}
        self._sites.clear()
        self._frames.clear()

    def launch(
        self,
        library: Library,
        memory: GlobalMemory,
        arguments: Sequence[int],
        record: bool | Excerpt,
        chip: Chip,
        cores: int,
        workspace: int,
        tiling: int,
        auto_sync: bool = True,
        step_budget: int | None = None,
        most_calls: int | None = None,
        task_type: str | None = None,
        watcher: Subscriber | None = None,
        before_threads: Callable[[Buffer], None] | None = None,
        filler: int = FILLERS[0],
    ) -> Run:
        """As `machine.launch`. `workspace` and `tiling` are addresses, or 0 for none.

        SIMT threads announce their writes afterwards, so `before_threads` gets each buffer first.
        """
        self._threads.before_writes = before_threads
        self._threads.fill_with(filler)
        words, native = self._words, self._native
        packed = memory.nearest(tiling)
        tiling_bytes = packed.end if packed else 0
        fuel = max(_MOST_BLOCKS_WITH_NO_CALL, 100 * (step_budget or 0))
        # Lines are counted in step with the calls, or those past a fault would count too.
        batch = 0 if library.counts_lines else _BATCH_WORDS
        recording = _WITH_CALLERS if record and libraries_of(library.path) else bool(record)
        _SETTINGS.pack_into(
            words, 0, memory.base, memory.size, tiling, tiling_bytes,
            chip.physical_ub_bytes, cores, workspace,
            fuel, step_budget is not None, batch, recording,
        )  # fmt: skip
        struct.pack_into(f"{len(arguments)}q", words, words.itemsize * _ARGUMENTS, *arguments)
        native.ascdiff_launch(library.handle, ctypes.py_object(self._decoders))
        idle = self._fibres.copy()
        self.crashed = False
        memory.find_table = library.tables.finder()
        start = machine.Start(task_type, atomics_off=False)

        def run_core(core: Core) -> Iterator[None] | None:
            fibre = idle.pop() if idle else self._new_fibre()
            words[_INDEX], words[_UB] = core.index, core.ub.base
            if native.ascdiff_start(fibre):
                return pauses(core, fibre)
            idle.append(fibre)
            return None

        def pauses(core: Core, fibre: ctypes.c_void_p) -> Iterator[None]:
            is_paused = True
            while is_paused:
                is_sync_all = core.wait is None
                yield
                is_paused = native.ascdiff_resume(fibre, is_sync_all)
            idle.append(fibre)

        finished = False
        try:
            run = machine.launch(
                run_core, memory, chip, cores, auto_sync, record, most_calls or step_budget,
                self._locate, start, watcher,
            )  # fmt: skip
            finished = not run.stopped
            if run.faults:
                self._threads.name_threads(run)
        except NotEmulated as missing:
            is_placed = self._signature in self._sites or self._signature in self._frames
            missing.site = self._locate() if is_placed else None
            raise
        finally:
            self._values.clear()
            self.scalars.forget()
            if not finished:
                native.ascdiff_forget_signatures()
        return run

    def variables_of(self, library: Library) -> memoryview:
        """The library's writable data, where it lies."""
        start_and_size = (ctypes.c_uint64 * 2)()
        self._native.ascdiff_variables(library.handle, start_and_size)
        return memoryview((ctypes.c_char * start_and_size[1]).from_address(start_and_size[0]))

    def blocks_reached(self) -> list[int]:
        """A number for each basic block that the latest launch ran."""
        return self._words[_BLOCKS : _BLOCKS + self._words[_BLOCKS_REACHED]].tolist()

    @property
    def _signature(self) -> int:
        return self._words[_SIGNATURE]

    def _new_fibre(self) -> ctypes.c_void_p:
        if not (address := self._native.ascdiff_make_fibre()):
            raise Unavailable(f"there is no memory for the stacks of {len(self._fibres)} cores")
        self._fibres.append(ctypes.c_void_p(address))
        return self._fibres[-1]

    def _learn(self, key: int, *words: int) -> None:
        if key in self._decoders:
            return
        tokens = list(map(Token, map(chr, words[0::3]), words[1::3], words[2::3]))
        named = next(position for position, token in enumerate(tokens) if token.kind == "N")
        place, name = tokens[:named], tokens[named].text.decode()
        if place and place[0].kind == "F":
            function = place[1].text.decode(errors="replace")
            found = site(os.fsdecode(place[0].text), place[0].number, function)
            if stack := place[2:]:
                path = self._libraries[stack[0].address].path
                found = called_through(found, path, tuple(frame.number for frame in stack))
            self._sites[key] = found
        else:
            self._frames[key] = place
        call = self._own_calls.get(name) or DEFINITIONS.get(name)
        if call is None:
            raise NotEmulated(name)
        self._decoders[key] = build_decoder(call, tokens[named + 1 :], self._values)

    def _locate(self) -> Site:
        return self._site_of(self._signature)

    def _stand_at(self, signature: int) -> None:
        self._words[_SIGNATURE] = signature

    def _site_of(self, signature: int) -> Site:
        if signature not in self._sites:
            self._sites[signature] = self._frame_sites(signature)[0]
        return self._sites[signature]

    def _frame_sites(self, signature: int) -> list[Site]:
        """The user's own lines among the frames of a record, if there are any."""
        frames = self._frames[signature]
        if not frames:
            return [Site("", 0, "")]
        path = self._libraries[frames[0].address].path
        return users_sites(path, tuple(frame.number for frame in frames))

    def _crash(self, message: str, detail: object = None) -> None:
        self.crashed = self._signature in self._frames
        raise Fault("crash", message.format(detail), site=self._locate())

    def _hang(self, message: str, steps: int) -> None:
        self.crashed = True
        raise Fault("hang", message.format(steps), site=min(self._frame_sites(self._signature)))

    def _endless(self, message: str, steps: int) -> None:
        machine.running.run.ran_out = True
        self._threads.refuse_polling()
        self._hang(message, steps)

    def _unsupported(self, name: str) -> None:
        raise NotEmulated(name)

    def _out_of_memory(self, message: str, _: int) -> None:
        raise Unavailable(message)

    def _progress(self) -> None:
        # The runtime says so again after twice as long, if the loop is still counting.
        run = machine.running.run
        run.extend_budget(3 * run.step)


@cache
def runtime_for(compiler: Compiler) -> Runtime:
    return Runtime(runtime_library(compiler))
