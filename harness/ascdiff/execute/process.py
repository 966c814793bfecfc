"""Running a program's `main` in a child process, whose crash or exit cannot take ours with it."""

import ctypes
import mmap
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from ascdiff.backends.source.bridge import Runtime
from ascdiff.common.errors import AscdiffError, as_shown
from ascdiff.cpp.whole_program import WholeProgram
from ascdiff.execute import native
from ascdiff.execute.acl import Acl, Stop
from ascdiff.execute.launches import Launcher
from ascdiff.execute.memory import Memory
from ascdiff.execute.reporting import HostCall, Reporter
from ascdiff.findings.finding import Finding, Note

Show = Callable[[Finding | Note | str], None]
"""Prints a finding, a note, or what a kernel printed."""

_LAUNCHED, _STOPPED = "launched", "stopped"
_FAILURE, _SECONDS_TO_END = 500001, 2


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    launches: int = 0
    exit_code: int | None = None
    """None if it did not exit by itself."""
    signal: str | None = None
    """The name of the signal that ended it, if no finding says so."""
    error: AscdiffError | None = None
    """Why it could not be run to its end, such as a call that is not emulated."""

    def add(self, told: Finding | Note) -> None:
        if isinstance(told, Finding):
            self.findings.append(told)
        else:
            self.notes.append(told)


def execute(
    program: WholeProgram, runtime: Runtime, arguments: Sequence[str], padding: int, show: Show
) -> Outcome:
    crash = native.Crash.from_buffer(mmap.mmap(-1, ctypes.sizeof(native.Crash)))
    receiver, sender = Pipe(duplex=False)
    print(end="", flush=True)
    if not (child := os.fork()):
        _Child(sender, show).run(program, runtime, arguments, padding, crash)
    sender.close()
    outcome, stopped = Outcome(), False
    with _interrupt_left_to_child():
        for message in _received(receiver):
            if isinstance(message, Finding | Note):
                outcome.add(message)
            elif isinstance(message, AscdiffError):
                outcome.error = message
            outcome.launches += message == _LAUNCHED
            stopped |= message == _STOPPED
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

    def tell(told: Finding | Note) -> None:
        show(told)
        outcome.add(told)

    if stopped or outcome.error:
        return outcome
    if crash.message:
        cause, call = crash.message.decode(errors="replace"), HostCall("", crash.frames.listed())
        Reporter(program, tell).host_finding("crash", cause, call)
    elif code < 0:
        outcome.signal = signal.strsignal(-code)
    else:
        outcome.exit_code = code
    return outcome


def _received(receiver: Connection) -> Iterator[object]:
    with receiver, suppress(EOFError, OSError):
        while True:
            yield receiver.recv()


@contextmanager
def _interrupt_left_to_child() -> Iterator[None]:
    earlier = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)


class _Child:
    def __init__(self, sender: Connection, show: Show) -> None:
        self._sender, self._show = sender, show
        self._libc = ctypes.CDLL(None)
        self._one_call_at_a_time = threading.Lock()
        self._is_ending = False

    def run(
        self,
        program: WholeProgram,
        runtime: Runtime,
        arguments: Sequence[str],
        padding: int,
        crash: native.Crash,
    ) -> NoReturn:
        with self._ending_on_error():
            reporter = Reporter(program, self._tell)
            memory = Memory(reporter, padding)
            launcher = Launcher(program, runtime, memory, reporter, self._print)
            self._acl = Acl(program, memory, launcher, reporter)
            host = native.Host(
                native.Answer(self._answer),
                (memory.device.base, memory.device.size),
                (memory.pinned.base, memory.pinned.size),
                memory.pinned.allowed_address,
                ctypes.pointer(crash),
            )
            ctypes.CDLL(os.fspath(runtime.path)).ascdiff_become_host(ctypes.byref(host))
            words = [os.fsencode(each) for each in (program.name, *arguments)]
            vector = (ctypes.c_char_p * (len(words) + 1))(*words)
            ctypes.CDLL(os.fspath(program.library)).ascdiff_run_main(len(words), vector)
        raise AssertionError("the program ends this process")

    def _answer(self, name: bytes, words: Any, count: int, frames: Any) -> int:
        if self._is_ending:
            return _FAILURE
        with self._one_call_at_a_time, self._ending_on_error():
            if name == b"launch":
                self._sender.send(_LAUNCHED)
            return self._acl.answer(HostCall(name.decode(), frames[0].listed()), words[:count])

    def _tell(self, told: Finding | Note) -> None:
        self._sender.send(told)
        self._print(told)

    def _print(self, told: Finding | Note | str) -> None:
        self._libc.fflush(None)
        self._show(told)

    @contextmanager
    def _ending_on_error(self) -> Iterator[None]:
        """An exception cannot pass through the program's frames, nor may it reach our caller's."""
        try:
            yield
        except Exception as error:
            try:
                self._sender.send(_STOPPED if isinstance(error, Stop) else as_shown(error))
            finally:
                # Its destructors write out what it has buffered, but may also wait for ever.
                self._is_ending = True
                self._libc.fflush(None)
                signal.alarm(_SECONDS_TO_END)
                self._libc.exit(1)
