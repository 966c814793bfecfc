"""C++ as text to search, with no compiler."""

import re
from collections.abc import Iterator
from pathlib import Path

from ascdiff.errors import BadInput

MAX_BYTES = 4 << 20

_COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')""", re.DOTALL
)
_LOCAL_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', re.MULTILINE)


def read_code(path: Path) -> str:
    """A file without its comments."""
    try:
        # Only ASCII matters here, so a comment may be in any encoding that a compiler takes.
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    if len(text) > MAX_BYTES:
        raise BadInput(f"{path}: a source has at most {MAX_BYTES:,} bytes, and this has more")
    if "\0" in text:
        raise BadInput(f"{path}: this is UTF-16 or binary, and a compiler needs UTF-8")
    return _COMMENT_OR_LITERAL.sub(lambda match: match[1] or " ", text)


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
