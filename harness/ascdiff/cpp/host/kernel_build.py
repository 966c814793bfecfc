"""What the vendor's build chooses for an operator's kernel: its file, entry, macros and folders."""

import re
from dataclasses import dataclass
from pathlib import Path

from ascdiff.common.errors import BadInput
from ascdiff.cpp import vendor
from ascdiff.cpp.build_files import kernel_file_for, kernel_options_for
from ascdiff.cpp.cmake_text import is_file
from ascdiff.cpp.compiler import HEADERS, PORTABLE
from ascdiff.cpp.host import stand_ins
from ascdiff.cpp.host.checkouts import Checkouts
from ascdiff.cpp.host.definition import Definition
from ascdiff.cpp.host.folders import OperatorFolder, code_mentioning, is_same_name, snake_case
from ascdiff.cpp.installed_tree import search_folders
from kernels_py.core.chips import Chip

_ENTRY = re.compile(r"\b__global__\b[^;{}()]*?\b(\w+)\s*\(")
_TESTED = re.compile(r"(?:#\s*ifn?def\s|\bdefined\b)[\s(]*(?:ORIG_)?DTYPE_(\w+)")
_INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"\n]+)"', re.MULTILINE)


@dataclass(frozen=True)
class KernelBuild:
    source: Path
    entry: str
    defines: dict[str, str]
    include: tuple[Path, ...]


def kernel_build_of(
    folder: OperatorFolder, definition: Definition, chip: Chip, checkouts: Checkouts
) -> KernelBuild:
    entry = definition.entry or folder.name
    source = _source(folder, definition, entry, chip)
    entries = _entries(source)
    if entry not in entries:
        alike = [each for each in entries if is_same_name(each, entry)]
        entry = next(iter(alike or entries[:1] * (len(set(entries)) == 1)), entry)
    options = kernel_options_for(folder.path, source, folder.type_name, chip)
    macros = (option[2:].partition("=") for option in options if option.startswith("-D"))
    named = [
        folder.path / "op_kernel" / option[2:] for option in options if option.startswith("-I")
    ]
    include = [each.resolve() for each in named if each.is_dir()]
    return KernelBuild(
        source,
        entry,
        {name: value if equals else "1" for name, equals, value in macros if name.isidentifier()},
        (*include, *_shared_folders(source, include, checkouts)),
    )


def tested_tensors(folder: OperatorFolder) -> set[str]:
    """Each X whose DTYPE_X the kernel tests with #ifdef or the like."""
    files = filter(is_file, (folder.path / "op_kernel").rglob("*"))
    return {name for file in files for name in _TESTED.findall(code_mentioning(file, "DTYPE_"))}


def _source(folder: OperatorFolder, definition: Definition, entry: str, chip: Chip) -> Path:
    kernels = folder.path / "op_kernel"
    named = [kernel_file_for(folder.path, folder.type_name, chip), definition.kernel_file]
    stems = [name.removesuffix(".cpp") for name in filter(None, named)]
    stems += [folder.name, snake_case(folder.type_name), folder.path.name][: 3 - folder.is_shared]
    for stem in stems:
        for place in (kernels, kernels / chip.architecture, kernels / folder.name):
            if is_file(place / f"{stem}.cpp"):
                return place / f"{stem}.cpp"
    for file in sorted(
        kernels.rglob("*.cpp"), key=lambda file: (chip.architecture not in file.parts, file)
    ):
        if any(is_same_name(each, entry) for each in _entries(file)):
            return file
    raise BadInput(f"{kernels} has no {stems[0]}.cpp, and no other file with the entry {entry}")


def _entries(source: Path) -> list[str]:
    return _ENTRY.findall(code_mentioning(source, "__global__"))


def _shared_folders(source: Path, include: list[Path], checkouts: Checkouts) -> list[Path]:
    """Where the checkouts have the headers that the kernel's build would otherwise lack."""
    supplied = (HEADERS, PORTABLE, vendor.header_folder(), stand_ins.header_folder())
    folders = [*include, *search_folders(source)]
    found: list[Path] = []
    files = [source]
    for file in files:
        for name in _INCLUDE.findall(code_mentioning(file, "include")):
            paths = (place / name for place in (file.parent, *folders, *found))
            header = next(filter(is_file, paths), None)
            if (
                not header
                and ".." not in name
                and not any(is_file(each / name) for each in supplied)
            ):
                header = checkouts.header(name, file)
                # The emulator replaces the toolkit's own headers.
                toolkit = checkouts.header("kernel_operator.h", file)
                if not header or (toolkit and header.is_relative_to(toolkit.parents[1])):
                    continue
                found.append(header.parents[len(Path(name).parts) - 1])
            if header and header.resolve() not in files:
                files.append(header.resolve())
    return found
