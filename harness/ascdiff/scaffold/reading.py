"""A first look at a kernel's file, by the preprocessor, before its entry is known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ascdiff.common.errors import BadInput
from ascdiff.cpp import installed_tree
from ascdiff.cpp.compiler import PORTABLE, Compiler
from ascdiff.cpp.cpp_text import code_of
from ascdiff.cpp.encodings import check_encoding
from ascdiff.cpp.preprocessor import users_code
from ascdiff.cpp.program import Program, entries_in, preprocess
from ascdiff.cpp.recipe import macros_of
from ascdiff.scaffold.recipes import recipe_for

MAX_BYTES = 4 << 20


@dataclass(frozen=True)
class Request:
    """What the command line said. None leaves the choice to us."""

    source: Path
    entry: str | None = None
    chip: str | None = None
    include: Sequence[Path] = ()
    defines: Mapping[str, str] = field(default_factory=dict)
    tiling_key: int | None = None


@dataclass(frozen=True)
class Survey:
    program: Program
    entries: list[str]
    code: str
    """The user's own code, preprocessed."""
    written: str
    """The files that it came from, with their macros and every branch of an `#if`."""


def read_code(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path}: a source has at most {MAX_BYTES:,} bytes, and this has more")
        check_encoding(path)
        return code_of(path)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None


def survey(request: Request, chip: str, dtypes: Mapping[str, str], compiler: Compiler) -> Survey:
    """`dtypes` are the `DTYPE_*` macros that are known so far."""
    source = request.source.resolve()
    defines = {**dtypes, **request.defines}
    recipe = recipe_for(source, source.name, chip, include=request.include, defines=defines)
    # Left as a name, the key shows where the kernel tests it.
    macros = macros_of(recipe, ()) | {"TILING_KEY_VAR": "TILING_KEY_VAR"}
    folders = (*recipe.kernel.include, *installed_tree.search_folders(source), PORTABLE)
    program = Program(recipe, source, macros, folders)
    own = list(users_code(preprocess(program, compiler)))
    files = dict.fromkeys(Path(file) for file, _ in own)
    return Survey(
        program,
        entries_in(program, compiler),
        "".join(text for _, text in own),
        "\n".join(read_code(file) for file in files if file.is_file()),
    )
