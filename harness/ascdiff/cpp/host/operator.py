"""An operator's folder, and what can be learnt from it. Each part is built when asked for."""

from functools import cached_property
from pathlib import Path

from ascdiff.cpp.compiler import Compiler
from ascdiff.cpp.host.checkouts import Checkouts
from ascdiff.cpp.host.definition import Definition
from ascdiff.cpp.host.definitions import Description, chips_in, definition_in
from ascdiff.cpp.host.folders import OperatorFolder
from ascdiff.cpp.host.host_files import HostFiles
from ascdiff.cpp.host.kernel_build import KernelBuild, kernel_build_of, tested_tensors
from ascdiff.cpp.host.linking import PROGRAM, definition_program, host_program
from ascdiff.cpp.host.process import Host
from ascdiff.cpp.host.server import Server
from kernels_py.core.chips import ASCEND_910B, Chip


class Operator:
    def __init__(self, folder: OperatorFolder, sources: Path | None, compiler: Compiler) -> None:
        self.folder = folder
        self.compiler = compiler
        self.checkouts = Checkouts(folder.path, sources)
        self._hosts: dict[Chip, Host] = {}
        self._definitions: dict[Chip | None, Definition] = {}

    @property
    def chips(self) -> tuple[Chip, ...]:
        """Those that the definition configures."""
        return chips_in(self._description)

    def definition(self, chip: Chip | None) -> Definition:
        """Raises `BadInput` for a chip that it does not configure."""
        if chip not in self._definitions:
            self._definitions[chip] = definition_in(self._description, self.folder, chip)
        return self._definitions[chip]

    def kernel_build(self, chip: Chip) -> KernelBuild:
        return kernel_build_of(self.folder, self.definition(chip), chip, self.checkouts)

    @cached_property
    def tested_tensors(self) -> set[str]:
        return tested_tensors(self.folder)

    def host(self, chip: Chip) -> Host:
        if chip not in self._hosts:
            files = HostFiles(self.folder, chip, self.checkouts)
            entry = host_program(
                self.folder.name,
                files.registering(),
                files.neighbours,
                self.checkouts,
                self.compiler,
            )
            self._hosts[chip] = Host(entry / PROGRAM, self.folder, chip)
        return self._hosts[chip]

    @cached_property
    def _description(self) -> Description:
        entry = definition_program(self.folder.definition_file, self.checkouts, self.compiler)
        server = Server(entry / PROGRAM, self.folder.type_name, ASCEND_910B, serves=False)
        server.close()
        return server.description
