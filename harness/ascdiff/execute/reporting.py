"""Findings and notes on a whole program, with the lines of its host code."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from ascdiff.backends.explain import place_of
from ascdiff.cpp.sites import users_sites
from ascdiff.cpp.whole_program import WholeProgram
from ascdiff.findings.finding import Finding, Note, Related, Step
from kernels_py.core.faults import Check
from kernels_py.core.recording import Site


class HostCall(NamedTuple):
    """An ACL call, a launch, or an access by the host code itself."""

    name: str
    frames: tuple[int, ...]
    """Code addresses. Finding their lines is slow, so that waits until something is reported."""


class Reporter:
    """Says each thing once, however often a loop of the host repeats it."""

    def __init__(self, program: WholeProgram, tell: Callable[[Finding | Note], None]) -> None:
        self._program, self._tell = program, tell
        self._told: set[Hashable] = set()

    def host_finding(
        self,
        check: Check,
        message: str,
        call: HostCall,
        others: Iterable[tuple[str, HostCall]] = (),
        related: Iterable[Related] = (),
        **details: Any,
    ) -> None:
        notes = [*related, *(self.related(label, other) for label, other in others)]
        place = place_of(self._site(call))
        self.finding(check, message, call=call.name or None, related=notes, **place, **details)

    def finding(self, check: Check, message: str, kernel: str = "", **details: Any) -> None:
        finding = Finding(
            kernel=kernel or self._program.name,
            spec=self._program.name,
            backend="source",
            check=check,
            message=message,
            case={},
            chip=self._program.chip.name,
            **details,
        )
        self._once((finding.symptom, finding.file, finding.line or message), finding)

    def note(self, message: str, where: HostCall | Site | None) -> None:
        site = self._site(where) if isinstance(where, HostCall) else where
        self._once(message, Note(kernel=self._program.name, message=message, **place_of(site)))

    def related(self, label: str, call: HostCall) -> Related:
        step = Step(step=0, core=None, call=call.name, text=call.name, **place_of(self._site(call)))
        return Related(label=label, step=step)

    def _site(self, call: HostCall) -> Site | None:
        sites = users_sites(self._program.library, call.frames) if call.frames else []
        return next((site for site in sites if site.file in self._program.own_files), None)

    def _once(self, key: Hashable, told: Finding | Note) -> None:
        if key not in self._told:
            self._told.add(key)
            self._tell(told)
