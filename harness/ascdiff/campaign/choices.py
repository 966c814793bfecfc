"""The source of Hypothesis's choices in a campaign: a script, or else random values.

A strategy turns a sequence of choices into a case. Any sequence gives a case that the strategy
allows, so changing a few choices of a useful case gives similar cases that are still valid.
"""

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, ClassVar, TypeAlias

from ascdiff.campaign.hypothesis_internals import Choice, Provider

Script: TypeAlias = Sequence[Choice | None]
"""The choices to make. A choice is random if it is None, does not fit, or is past the end."""

_UNIFORM_BELOW = 256
_UNBOUNDED = 2**64
_FLOAT_EDGES = (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan)


class Finished(BaseException):
    """Ends a run of Hypothesis, which would treat an `Exception` as a failure and shrink it."""


class ScriptedProvider(Provider):
    """Hypothesis makes one for each case, so the scripts reach it through the class."""

    scripts: ClassVar[Iterator[Script]]
    random: ClassVar[Random]

    def start_case(self) -> None:
        if (script := next(self.scripts, None)) is None:
            raise Finished
        self._script = iter(script)

    def draw_boolean(self, p: float = 0.5) -> bool:
        wanted = next(self._script, None)
        return wanted if type(wanted) is bool and 0 < p < 1 else self.random.random() < p

    def draw_integer(
        self,
        min_value: int | None = None,
        max_value: int | None = None,
        *,
        weights: dict[int, float] | None = None,
        shrink_towards: int = 0,
    ) -> int:
        wanted = next(self._script, None)
        if type(wanted) is int:
            wanted = wanted if min_value is None else max(wanted, min_value)
            return wanted if max_value is None else min(wanted, max_value)
        low = min(max_value or 0, 0) - _UNBOUNDED if min_value is None else min_value
        high = max(low, 0) + _UNBOUNDED if max_value is None else max_value
        random = self.random
        if weights and random.random() < sum(weights.values()):
            return random.choices(list(weights), list(weights.values()))[0]
        kind = random.random()
        if high - low < _UNIFORM_BELOW or kind < 0.4:
            return random.randint(low, high)
        if kind < 0.46:
            return random.choice((low, high))
        # Every order of magnitude is as likely as any other.
        origin = min(max(shrink_towards, low), high)
        upwards = origin == low or (origin < high and random.random() < 0.5)
        room = high - origin if upwards else origin - low
        distance = random.randint(0, min(room, 1 << random.randint(1, room.bit_length())))
        return origin + distance if upwards else origin - distance

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        allow_nan: bool = True,
        smallest_nonzero_magnitude: float,
    ) -> float:
        def ordered(value: float) -> tuple[float, float]:
            return value, math.copysign(1, value)

        def allowed(value: object) -> bool:
            if not isinstance(value, float):
                return False
            if math.isnan(value):
                return allow_nan
            within = ordered(min_value) <= ordered(value) <= ordered(max_value)
            return within and not 0 < abs(value) < smallest_nonzero_magnitude

        wanted = next(self._script, None)
        if isinstance(wanted, float) and allowed(wanted):
            return wanted
        random, share = self.random, self.random.random()
        candidates = [
            random.choice((min_value, max_value, *_FLOAT_EDGES)),
            random.uniform(-1, 1) * 2.0 ** random.randint(-8, 8),
            random.uniform(-1, 1) * 2.0 ** random.randint(-150, 130),
        ]
        if math.isfinite(min_value) and math.isfinite(max_value):
            candidates += [min_value * (1 - share) + max_value * share] * 3
        return random.choice([*filter(allowed, candidates)] or [min_value, max_value])

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 10**10) -> str:
        wanted = next(self._script, None)
        fits = isinstance(wanted, str) and min_size <= len(wanted) <= max_size
        if isinstance(wanted, str) and fits and all(ord(each) in intervals for each in wanted):
            return wanted
        length = self._length(min_size, max_size) if len(intervals) else 0
        return "".join(chr(intervals[self.random.randrange(len(intervals))]) for _ in range(length))

    def draw_bytes(self, min_size: int = 0, max_size: int = 10**10) -> bytes:
        wanted = next(self._script, None)
        if isinstance(wanted, bytes) and min_size <= len(wanted) <= max_size:
            return wanted
        return self.random.randbytes(self._length(min_size, max_size))

    def _length(self, least: int, most: int) -> int:
        return self.random.randint(least, min(most, least + 16))


def mutated(choices: Sequence[Choice], random: Random) -> Script:
    """A few choices changed. The last is the data's seed, which is always drawn anew."""
    script: list[Choice | None] = list(choices[:-1])
    for _ in range(random.choice((1, 1, 2, 3)) if script else 0):
        position = random.randrange(len(script))
        script[position] = _changed(script[position], random)
    return script


def _changed(choice: Choice | None, random: Random) -> Choice | None:
    if isinstance(choice, bool):
        return not choice
    if isinstance(choice, int):
        near = (choice - 1, choice + 1, choice * 2, choice // 2)
        return random.choice(near) if random.random() < 0.5 else None
    if isinstance(choice, bytes) and choice:
        # Strategies that read a string of bytes often need only its beginning.
        position = random.randrange(math.ceil(len(choice) ** min(random.uniform(0.4, 1.3), 1)))
        step = random.choice((-1, 1, random.randrange(256), random.randrange(256)))
        return choice[:position] + bytes([(choice[position] + step) % 256]) + choice[position + 1 :]
    return None


def lowered(choices: Sequence[Choice]) -> Iterator[Script]:
    """Each way of moving one number, or one byte, a few steps towards zero."""
    for position, choice in enumerate(choices):
        others: list[Choice] = []
        if type(choice) is int:
            others += _below(choice)
        elif isinstance(choice, bytes):
            for index, byte in enumerate(choice):
                others += [choice[:index] + bytes([b]) + choice[index + 1 :] for b in _below(byte)]
        for other in others:
            yield [*choices[:position], other, *choices[position + 1 :]]


def _below(value: int) -> list[int]:
    sizes = {abs(value) - step for step in range(1, 9)} | {abs(value) * n // 8 for n in range(8)}
    return [size if value > 0 else -size for size in sorted(sizes) if 0 <= size < abs(value)]
