"""The four pipes of a vector core, and what each knows to have finished on the others.

A pipe's work is cut into epochs by its flags and barriers. `known[p][q]` is the last epoch of
pipe q that is sure to finish before anything now issued on pipe p starts.
"""

import sys

S, V, MTE2, MTE3 = PIPES = range(4)
PIPE_NAMES = ("S", "V", "MTE2", "MTE3")
EVENTS = {
    f"{PIPE_NAMES[source]}_{PIPE_NAMES[target]}": (source, target)
    for source in PIPES
    for target in PIPES
    if source != target
}

Clock = tuple[int, int, int, int]
_ALWAYS = sys.maxsize


class Pipes:
    __slots__ = ("epoch", "known")

    def __init__(self, vector_in_order: bool) -> None:
        self.epoch = [1, 1, 1, 1]
        self.known: list[Clock] = [
            (_ALWAYS, 0, 0, 0),
            (0, _ALWAYS if vector_in_order else 0, 0, 0),
            (0, 0, 0, 0),
            (0, 0, 0, 0),
        ]

    def signal(self, pipe: int) -> Clock:
        """What a flag raised now on `pipe` vouches for."""
        epoch = self.epoch[pipe]
        self.epoch[pipe] = epoch + 1
        s, v, mte2, mte3 = self.known[pipe]
        if pipe == V:
            return s, epoch, mte2, mte3
        if pipe == MTE2:
            return s, v, epoch, mte3
        if pipe == MTE3:
            return s, v, mte2, epoch
        return epoch, v, mte2, mte3

    def wait(self, pipe: int, clock: Clock) -> None:
        # Unrolled, like `signal`: a tile of a simple kernel comes through here ten times.
        s, v, mte2, mte3 = clock
        own_s, own_v, own_mte2, own_mte3 = self.known[pipe]
        self.known[pipe] = (
            s if s > own_s else own_s,
            v if v > own_v else own_v,
            mte2 if mte2 > own_mte2 else own_mte2,
            mte3 if mte3 > own_mte3 else own_mte3,
        )
        if pipe == S:
            # assumptions.SCALAR_ISSUES_IN_ORDER
            self.wait(V, clock)
            self.wait(MTE2, clock)
            self.wait(MTE3, clock)

    def barrier(self, pipe: int) -> None:
        if self.known[pipe][pipe] != _ALWAYS:
            self.known[pipe] = self.signal(pipe)

    def barrier_all(self) -> None:
        s, v, mte2, mte3 = self.epoch
        self.epoch = [s + 1, v + 1, mte2 + 1, mte3 + 1]
        finished = (s, v, mte2, mte3)
        in_order = self.known[V][V] == _ALWAYS
        on_vector = (s, _ALWAYS, mte2, mte3) if in_order else finished
        self.known = [(_ALWAYS, v, mte2, mte3), on_vector, finished, finished]
