"""A tensor list as the host lays it out: one table of 64-bit words in global memory.

The first word is the byte offset of the data pointers. Before those, each tensor has a word with
its rank in the low half and a tag in the high half, and then its shape.
"""

import struct
from collections.abc import Sequence

WORD = 8


def described(shapes: Sequence[Sequence[int]]) -> bytes:
    """The table as far as its data pointers."""
    words = [
        word for index, shape in enumerate(shapes) for word in (index << 32 | len(shape), *shape)
    ]
    return packed([WORD * (1 + len(words)), *words])


def packed(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}Q", *words)
