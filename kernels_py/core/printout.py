"""What the cores of a launch print. It is made into text only if someone reads it."""

import re
from collections.abc import Callable

MOST_CHARACTERS = 1 << 20
MOST_PRINTS = 20_000
_CUT = "[ascdiff: the kernel printed more, which is left out; print from fewer cores or steps]\n"
# All but a tab and a newline could steer a terminal, reorder its text or break XML.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Printout:
    def __init__(self) -> None:
        self._prints: list[tuple[str, Callable[[], str]]] = []
        self._size = 0
        self.is_cut = False
        """Whether a print has been dropped, as all later ones will be."""
        self.has_barrier = False
        """Whether some print would have waited for every pipe on a card."""

    def add(self, prefix: str, size: int, text: Callable[[], str]) -> None:
        """`prefix` names the core. `size` is about how many bytes `text` holds on to."""
        self.is_cut |= self._size >= MOST_CHARACTERS or len(self._prints) >= MOST_PRINTS
        if not self.is_cut:
            self._size += size
            self._prints.append((prefix, text))

    def pieces(self) -> list[str]:
        """Safe to show. No two cores share a line, and the last line is ended."""
        pieces: list[str] = []
        room, is_cut, open_line = MOST_CHARACTERS, self.is_cut, None
        for prefix, text in self._prints:
            if not (piece := _UNPRINTABLE.sub(_escaped, text())):
                continue
            if open_line != prefix:
                piece = "\n" * (open_line is not None) + prefix + piece
            pieces.append(piece[:room])
            open_line = None if pieces[-1].endswith("\n") else prefix
            if (room := room - len(piece)) < 0:
                is_cut = True
                break
        if open_line is not None:
            pieces[-1] += "\n"
        return pieces + [_CUT] * is_cut


def _escaped(found: re.Match[str]) -> str:
    return ascii(found[0])[1:-1]
