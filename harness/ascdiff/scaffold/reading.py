"""Reads the files that describe a kernel, as text to search."""

import re
from collections.abc import Iterator
from pathlib import Path

from ascdiff.common.errors import BadInput
from ascdiff.cpp.cpp_text import code_of
from ascdiff.cpp.encodings import check_encoding
from ascdiff.cpp.installed_tree import operator_folder

MAX_BYTES = 4 << 20

_LOCAL_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', re.MULTILINE)


def read_code(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path}: a source has at most {MAX_BYTES:,} bytes, and this has more")
        check_encoding(path)
        return code_of(path)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None


def with_headers(source: Path) -> Iterator[str]:
    """The code of a source, then of the headers beside it that it includes."""
    queue, seen = [source], {source.resolve()}
    for path in queue:
        yield (code := read_code(path))
        for name in _LOCAL_INCLUDE.findall(code):
            header = path.parent / name
            if header.is_file() and header.resolve() not in seen:
                seen.add(header.resolve())
                queue.append(header)


def host_folder(source: Path) -> Path:
    source = source.resolve()
    return (operator_folder(source) or source.parent.parent) / "op_host"


def host_files(source: Path, for_950: bool) -> list[Path]:
    """The operator's host side and the files beside the source, with the chip's own first."""
    folder = source.resolve().parent
    found = [*sorted(host_folder(source).rglob("*")), *sorted(folder.glob("*"))]
    return sorted(filter(Path.is_file, found), key=lambda file: ("arch35" in file.parts) != for_950)
