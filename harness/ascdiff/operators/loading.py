"""An operator's folder as a `Kernel`."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

from hypothesis.strategies import SearchStrategy

from ascdiff.common.errors import BadInput, SpecError
from ascdiff.cpp.compiler import find_compiler
from ascdiff.cpp.host.definition import Definition
from ascdiff.cpp.host.folders import OperatorFolder
from ascdiff.cpp.host.operator import Operator
from ascdiff.cpp.host.process import Host
from ascdiff.cpp.host.tiling_tests import prepare_tests
from ascdiff.cpp.runtime_library import runtime_library
from ascdiff.operators.golden import Scripts
from ascdiff.operators.launching import Launcher
from ascdiff.operators.on_addresses import AddressLauncher
from ascdiff.operators.requests import check_call
from ascdiff.operators.schema import Call, Cores, Tensors
from ascdiff.operators.seeds import Seeds, seeds_of
from ascdiff.operators.strategies import cases_for
from ascdiff.operators.tiling import tile
from ascdiff.spec.data import Data, DataOnAddresses
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.launch import Case, Launch
from ascdiff.spec.operator import OperatorSpec
from ascdiff.spec.platform import Platform
from kernels_py.core.chips import CHIPS, Chip


class LoadedOperator:
    """Builds each chip's host code when it is first needed."""

    def __init__(self, spec: OperatorSpec, folder: OperatorFolder, sources: Path | None) -> None:
        self.spec, self.folder = spec, folder
        self.code = Operator(folder, sources, find_compiler())
        self.host: Callable[[Chip], Host] = cache(self.code.host)
        self.seeds: Callable[[Chip], Seeds] = cache(
            lambda chip: seeds_of(spec, self.code, folder, chip)
        )
        self._scripts = cache(self._scripts_for)

    def definition(self, chip: Chip) -> Definition:
        return self.code.definition(chip)

    def build_fields(self, chip: Chip) -> dict[str, Any]:
        build = self.code.kernel_build(chip)
        return {name: getattr(build, name) for name in ("source", "entry", "defines", "include")}

    def tiling_declarations(self, chip: Chip, key: int) -> tuple[str, str | None]:
        return self.host(chip).tiling_declarations(key)

    def cases(self, platform: Platform, wide: bool = False) -> SearchStrategy[Case]:
        # With a new cache each of these takes seconds, and none needs another.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(prepare_tests, self.code, platform.chip)  # A failure shows when it is used.
            definition = self.host(platform.chip).definition
            runtime_library(self.code.compiler)
        return cases_for(self.spec, definition, partial(self.seeds, platform.chip), platform, wide)

    def launch(
        self,
        data: Data,
        inputs: Tensors,
        chip: str,
        seed: int,
        outputs: Tensors | None = None,
        attrs: dict[str, Any] | None = None,
        cores: Cores | None = None,
        after: Call | None = None,
    ) -> Launch:
        part, host = CHIPS[chip], self.host(CHIPS[chip])
        call: Call = {"inputs": inputs, "outputs": outputs or {}, "attrs": attrs or {}}
        if cores is not None:
            call["cores"] = cores
        for each in filter(None, (call, after)):
            check_call(each, host.definition)
        tiling = tile(host, part, call, after)
        kind = AddressLauncher if isinstance(data, DataOnAddresses) else Launcher
        scripts, tested = self._scripts(part), self.code.tested_tensors
        return kind(self.spec, host, scripts, part, call, tiling, tested).launch(data, seed)

    def _scripts_for(self, chip: Chip) -> Scripts:
        definition = self.definition(chip)
        names = [self.folder.name, definition.name, self.code.kernel_build(chip).entry]
        return Scripts(self.folder.path, names, [each.name for each in definition.inputs])


def kernel_of(spec: OperatorSpec, folder: OperatorFolder, sources: Path | None) -> Kernel:
    loaded = LoadedOperator(spec, folder, sources)
    if not (chips := loaded.code.chips):
        raise BadInput(f"{folder.name} is defined for none of the chips {', '.join(CHIPS)}")
    _check_names(spec, [loaded.definition(chip) for chip in chips])
    return Kernel(
        name=spec.name,
        description=f"The operator {loaded.definition(chips[0]).name}.",
        function=loaded.launch,
        file=spec.file,
        chips=chips,
        cases=loaded.cases,
        wide=lambda platform: loaded.cases(platform, wide=True),
        known=spec.known,
        padding=spec.padding,
        source=folder.path / "op_kernel",
        reference=f"{spec.file}::{spec.name}",
        operator=loaded,
    )


def _check_names(spec: OperatorSpec, definitions: list[Definition]) -> None:
    inputs = [each.name for definition in definitions for each in definition.inputs]
    outputs = [each.name for definition in definitions for each in definition.outputs]
    attributes = [each.name for definition in definitions for each in definition.attributes]
    for argument, given, known in (
        ("shapes", [*spec.shapes], inputs + outputs),
        ("values", [*spec.values], inputs),
        ("attrs", [*spec.attrs], attributes),
        ("updates", [*spec.updates], [name for name in inputs if name not in outputs]),
        ("in_place", [*spec.in_place], outputs),
        ("in_place", [*spec.in_place.values()], inputs),
    ):
        for name in set(given) - set(known):
            listed = ", ".join(dict.fromkeys(known)) or "nothing"
            raise SpecError(f"{spec.file}: {argument} names {name!r}, and may name {listed}")
