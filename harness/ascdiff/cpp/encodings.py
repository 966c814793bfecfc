"""Rejects two encodings that compilers misread: UTF-16, and some comments in GBK."""

import re
from pathlib import Path

from ascdiff.common.errors import CompileError

_BACKSLASH_ENDS_COMMENT = re.compile(rb"//[^\n]*[\x81-\xfe]\\\r?$", re.MULTILINE)


def check_encoding(file: Path) -> None:
    raw = file.read_bytes()
    if raw.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise CompileError(f"{file} is in UTF-16, which compilers do not read; save it as UTF-8")
    for comment in _BACKSLASH_ENDS_COMMENT.finditer(raw):
        text = comment[0].rstrip(b"\r")
        following = raw[comment.end() :].split(b"\n", 2)[1:2] or [b""]
        hides_code = following[0].strip() and not following[0].strip().startswith(b"//")
        is_utf8 = "\ufffd" not in text.decode(errors="replace")
        if hides_code and not is_utf8 and not text.decode("gbk", "replace").endswith("\\"):
            line = raw.count(b"\n", 0, comment.start()) + 1
            raise CompileError(
                f"{file}:{line}: this GBK comment ends in a character whose second byte is a "
                "backslash, so the next line becomes part of the comment; save the file as UTF-8"
            )
