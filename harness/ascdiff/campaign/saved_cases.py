"""What one night leaves for the next, in Hypothesis's example database."""

from collections.abc import Iterable
from contextlib import suppress
from random import Random

from hypothesis.database import ExampleDatabase

from ascdiff.campaign.corpus import Choices
from ascdiff.campaign.hypothesis_internals import decode_choices, encode_choices

_MOST_KEPT = 1024


class SavedCases:
    """The cases under one key. A database is only a head start, so trouble with it is ignored."""

    def __init__(self, database: ExampleDatabase | None, key: str, reuse: Random | None) -> None:
        """`reuse` shuffles what is there, so that workers try different cases. None ignores it."""
        self._database = database
        self._key = key.encode()
        self._ours: set[bytes] = set()
        """What this process has tried or saved, and so may delete."""
        self._untried: list[bytes] = []
        if database is not None and reuse is not None:
            with suppress(OSError):
                self._untried = sorted(database.fetch(self._key))
            reuse.shuffle(self._untried)

    def take(self, count: int) -> list[Choices]:
        """Cases that earlier runs left. Each stays only if it is passed to `keep`."""
        taken, self._untried = self._untried[:count], self._untried[count:]
        self._ours.update(taken)
        return [choices for value in taken if (choices := decode_choices(value)) is not None]

    def keep(self, cases: Iterable[Choices]) -> None:
        if self._database is None:
            return
        room = max(_MOST_KEPT - len(self._untried), 0)
        wanted = set(sorted(map(encode_choices, cases))[:room])
        with suppress(OSError):
            for value in wanted - self._ours:
                self._database.save(self._key, value)
            for value in self._ours - wanted:
                self._database.delete(self._key, value)
            self._ours = wanted
