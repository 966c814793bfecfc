"""A spec's `shapes`, such as "*batch 2*n"."""

import math
import re
from collections import Counter
from collections.abc import Mapping

from hypothesis import strategies as st

from ascdiff.operators.sizes import draw_index, draw_sizes

_AXIS = re.compile(r"\*[A-Za-z_]\w*|\w+([*+]\w+)*", re.ASCII)
_MOST_BATCH_AXES = 3


class NamedShapes:
    def __init__(self, shapes: Mapping[str, str]) -> None:
        """Raises `ValueError`."""
        self._axes = {name: text.replace(",", " ").split() for name, text in shapes.items()}
        words = [word for axes in self._axes.values() for word in axes]
        for word in words:
            if not _AXIS.fullmatch(word):
                raise ValueError(f"{word!r} is no axis: write a number, n, 2*n, n+1 or *batch")
        self._groups = list(dict.fromkeys(word for word in words if word.startswith("*")))
        parts = (part for w in words if w not in self._groups for part in re.split("[*+]", w))
        self._names = list(dict.fromkeys(part for part in parts if not part.isdecimal()))
        self._powers: Counter[str] = Counter()
        for axes in self._axes.values():
            self._powers |= Counter(
                part for w in axes for part in ([w] if w in self._groups else re.split("[*+]", w))
            )

    def draw(self, draw: st.DrawFn, bits: int) -> dict[str, list[int]]:
        ranks = [draw_index(draw, _MOST_BATCH_AXES + 1) for _ in self._groups]
        pairs = zip(self._groups, ranks, strict=True)
        each_size = [*self._names, *(group for group, rank in pairs for _ in range(rank))]
        drawn = iter(draw_sizes(draw, [self._powers[name] for name in each_size], bits))
        sizes = {name: next(drawn) for name in self._names}
        groups = {
            g: [next(drawn) for _ in range(n)] for g, n in zip(self._groups, ranks, strict=True)
        }

        def axes_of(word: str) -> list[int]:
            if word in groups:
                return groups[word]
            terms = (term.split("*") for term in word.split("+"))
            return [sum(math.prod(sizes.get(f) or int(f) for f in term) for term in terms)]

        return {n: [size for w in axes for size in axes_of(w)] for n, axes in self._axes.items()}
