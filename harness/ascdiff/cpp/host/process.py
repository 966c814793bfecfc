"""Asking an operator's compiled host code."""

import signal
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, cast

import numpy as np

from ascdiff.common.errors import CompileError, Unavailable
from ascdiff.cpp.host import wire
from ascdiff.cpp.host.definitions import definition_in
from ascdiff.cpp.host.folders import OperatorFolder
from ascdiff.cpp.host.messages import Answer, Failed, Field, Place, Refused, Request, Tiled
from ascdiff.cpp.host.places import Places
from ascdiff.cpp.host.plain_structs import plain_fields
from ascdiff.cpp.host.server import Server
from ascdiff.cpp.host.symbols import Symbol
from ascdiff.cpp.host.tiling_structs import TilingStructs
from kernels_py.core.chips import Chip

_GUARD = "_ZGV"
"""Replaces _Z in the name of a static variable, for the flag that says it has been initialised."""


class Host:
    def __init__(self, program: Path, folder: OperatorFolder, chip: Chip) -> None:
        self._program, self._folder, self._chip = program, folder, chip
        self._server = Server(program, folder.type_name, chip)
        description = self._server.description
        if not description["has_tiling"]:
            self.close()
            raise CompileError(
                f"no host file of {folder.path} registers a tiling for {folder.type_name} on the "
                f"{chip.name}, with IMPL_OP_OPTILING or SetTiling"
            )
        self.definition = definition_in(description, folder, chip)
        self._structs = TilingStructs(description, folder.type_name)
        self._places = Places(program)
        self._fields: dict[tuple[str, str, int], tuple[Field, ...]] = {}

    @property
    def program(self) -> Path:
        return self._program

    def ask(self, request: Request, after: Sequence[Request] = ()) -> Answer:
        """From fresh state, but for the calls in `after`. One of those that fails is left out."""
        return self._answer(self._run([*after, request]), request)

    def kept_state(self, request: Request, after: Sequence[Request]) -> list[Place]:
        """The global and static variables that the calls in `after` change.

        First come those which, if put back alone, give `request` its answer from fresh state.
        """
        variables = [
            each for each in self._places.symbols if each.is_users and each.kind in "bBdDuV"
        ]
        reply = self._run(after, variables, lists_changes=True)
        if reply.kind != wire.Reply.CHANGED:
            return []
        changed = {each.name: each for each in variables if reply.number()}
        named = [each for each in changed.values() if not each.name.startswith(_GUARD)]
        fresh, affected = _result(self.ask(request)), _result(self.ask(request, after))
        ranked = []
        for variable, place in zip(named, self._places.declarations(named), strict=True):
            if place:
                restored = [variable, *filter(None, [changed.get(_GUARD + variable.name[2:])])]
                result = _result(self._answer(self._run([*after, request], restored), request))
                ranked.append((result != fresh, result == affected, place))
        return [place for *_, place in sorted(ranked)]

    def tiling_declarations(self, key: int) -> tuple[str, str | None]:
        """The BEGIN_TILING_DATA_DEF structs in plain C++, and the one registered for this key."""
        return self._structs.declarations(), self._structs.registered(key)

    def lines(self, branches: bytes) -> dict[str, tuple[set[int], set[int]]]:
        """For each of the operator's own host files: its lines with code, and those reached."""
        taken = {index for index, mark in enumerate(branches) if mark}
        files: dict[str, tuple[set[int], set[int]]] = {}
        for (file, line), leading in self._branches_by_line.items():
            with_code, reached = files.setdefault(file, (set(), set()))
            with_code.add(line)
            if leading & taken:
                reached.add(line)
        return files

    def close(self) -> None:
        """A later call starts the process again."""
        self._server.close()

    @cached_property
    def _branches_by_line(self) -> dict[tuple[str, int], set[int]]:
        own = f"{self._folder.path / 'op_host'}/"
        lines = self._places.branches_by_line(self._folder.type_name)
        return {place: branches for place, branches in lines.items() if place[0].startswith(own)}

    def _run(
        self,
        requests: Sequence[Request],
        variables: Sequence[Symbol] = (),
        lists_changes: bool = False,
    ) -> wire.Reader:
        calls = [wire.call_bytes(each, self.definition) for each in requests]
        extents = [number for each in variables for number in (each.address, each.size)]
        while True:
            head = wire.numbers(lists_changes, len(variables), *extents, len(calls))
            reply = self._exchange(head + b"".join(calls))
            if reply.kind != wire.Reply.FAILED:
                return reply
            if (index := reply.number()) >= len(calls) - (not lists_changes):
                return reply
            del calls[index]

    def _exchange(self, message: bytes) -> wire.Reader:
        # Something else may have killed the process while it was idle.
        for _ in range(2):
            if not self._server.is_ready:
                self._server.close()
                self._server = Server(self._program, self._folder.type_name, self._chip)
            if reply := self._server.exchange(message):
                return reply
        raise Unavailable(f"the process for the host code of {self._folder.name} keeps ending")

    def _answer(self, reply: wire.Reader, request: Request) -> Answer:
        if reply.kind == wire.Reply.TILED:
            return self._tiled(reply, request)
        if reply.kind == wire.Reply.REFUSED:
            stage = cast(Literal["shape inference", "tiling"], reply.text())
            return Refused(stage, reply.text().strip(), reply.raw())
        if reply.kind == wire.Reply.KILLED:
            number = reply.number()
            cause = (
                f"it is killed by a signal ({signal.strsignal(number)})"
                if number
                else "it ends the process"
            )
            return Failed("crash", cause, None, None, None)
        return self._failed(reply)

    def _tiled(self, reply: wire.Reader, request: Request) -> Tiled:
        outputs = [
            [(reply.number(), reply.numbers()) for _ in members] for members in request.outputs
        ]
        tiling, key, block_dim, workspace = (
            reply.raw(),
            reply.unsigned(),
            reply.number(),
            reply.unsigned(),
        )
        saved, plain = reply.text(), reply.text()
        if (fields := self._fields.get((saved, plain, len(tiling)))) is None:
            fields = (
                self._structs.fields(saved)
                if saved
                else plain_fields(self._program, plain, len(tiling))
            )
            fields = tuple(
                each
                for each in fields
                if each.offset + each.length * np.dtype(each.dtype).itemsize <= len(tiling)
            )
            self._fields[saved, plain, len(tiling)] = fields
        return Tiled(
            tuple(tuple(shape for _, shape in members) for members in outputs),
            tuple(bool(members) and all(is_set for is_set, _ in members) for members in outputs),
            tiling,
            key,
            block_dim,
            workspace,
            fields,
            reply.raw(),
        )

    def _failed(self, reply: wire.Reader) -> Failed:
        check = cast(Literal["crash", "hang", "bounds"], reply.text())
        message, stack, loop = reply.text(), reply.numbers(), reply.numbers()
        # An endless loop is named by its first line, wherever in it the limit was reached.
        places = sorted(self._places.of(loop), key=lambda place: place.line) or self._places.of(
            stack
        )
        if not places:
            return Failed(check, message, None, None, None)
        return Failed(check, message, places[0].file, places[0].line, places[0].name)


def _result(answer: Answer) -> Answer:
    """Without the branches, which differ whenever a static variable is first set."""
    return answer if isinstance(answer, Failed) else answer._replace(branches=b"")
