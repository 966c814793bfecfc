"""The layout that an operator library has once it is installed, which its includes assume.

Installing puts the contents of each `op_kernel` folder side by side, under the operator's name, so
kernels include `../other_operator/file.h` and `../inc/file.h`. Symbolic links imitate that.
"""

import os
import re
from pathlib import Path

from ascdiff.cpp.cache import cached, folder

_SHARED_FOLDERS = {"inc": "common/inc/op_kernel", "common": "common"}
_DEEPEST = 5


def operator_folder(file: Path) -> Path | None:
    """The folder with the `op_kernel` that a file is in."""
    return next((each.parent for each in file.parents if each.name == "op_kernel"), None)


def unlinked(text: str) -> str:
    """A compiler's output, with each path through such a tree replaced by the file's own."""
    return re.sub(
        re.escape(str(folder())) + r'/[^\n:"]*',
        lambda path: path[0] if re.search(r'["\\]', real := os.path.realpath(path[0])) else real,
        text,
    )


def search_folders(source: Path) -> list[Path]:
    operator = operator_folder(source)
    if operator is None:
        return []
    libraries = [each for each in operator.parents[:3] if (each / "common").is_dir()]
    library = next((each for each in libraries if (each / "build.sh").is_file()), operator.parent)
    # The nearest operator of a name wins.
    levels = operator.parents[: operator.parents.index(library) + 1]
    links = {name: library / path for name, path in _SHARED_FOLDERS.items()}
    for depth, level in enumerate(levels, 1):
        for stars in range(1, depth + 1):
            for kernels in sorted(level.glob("*/" * stars + "op_kernel")):
                links.setdefault(kernels.parent.name, kernels)

    depths = [Path(*[".deeper"] * depth) for depth in range(_DEEPEST + 1)]

    def fill(tree: Path) -> None:
        for name, target in links.items():
            (tree / name).symlink_to(target)
        # `..` must not pass through a link, so the paths start from real, empty folders.
        (tree / depths[-1]).mkdir(parents=True)

    tree = cached([str(depths[-1]), *(f"{name} {path}" for name, path in links.items())], fill)
    return [operator / "op_kernel", *(tree / each for each in depths)]
