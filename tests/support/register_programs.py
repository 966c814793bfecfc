"""Programs for register_programs.cpp: loops with tails, masks, aliasing and carried values."""

import random
import re
from pathlib import Path

import numpy as np

import ascdiff
from ascdiff.case.job import prepare

SOURCE = Path(__file__).parents[1] / "harness/backends/source/register_programs.cpp"
NAMES = re.findall(r"k(\w+)", re.search(r"enum Op \{(.*?)\}", SOURCE.read_text(), re.S)[1])
BYTES, WORDS = 8192, 960


def _between(first, last):
    return NAMES[NAMES.index(first) : NAMES.index(last) + 1]


_LOADS, _STORES = _between("Load", "LoadGathered"), _between("Store", "Scatter")
_COMPUTING = _between("Add", "MaskDeInterleave")
_STRIDES = {
    "LoadFirst": 4,
    "StoreFirst": 4,
    "LoadStream": 20,
    "StoreStream": 20,
    "EndStream": 20,
    "LoadMask": 32,
    "StoreMask": 32,
    "StoreQuarter": 64,
    "StorePacked": 128,
}


def call(name, *, line=1, type=0, d=0, a=0, b=0, m=0, number=(0, 0, 0)):
    return [[NAMES.index(name), line, type, d, a, b, m, *number]]


def loop(count, body):
    return call("Loop", a=len(body), number=(count, 0, 0)) + body


def scope(body):
    return call("Scope", a=len(body)) + body


def packed(calls, is_unordered=False, is_aliased=False):
    words = [word for each in calls for word in each]
    flags = {"is_unordered": int(is_unordered), "is_aliased": int(is_aliased)}
    return {"length": len(calls), **flags, "words": words + [0] * (WORDS - len(words))}


def _floats(seed):
    """Floats, of which a few are special, so that some calls make notes."""
    rng = np.random.default_rng(seed)
    values = rng.standard_normal(3 * BYTES // 4, np.float32)
    special = np.array([0, -0.0, np.inf, np.nan, 1e-40, -100, 7e4], np.float32)
    values[rng.integers(len(values), size=seed % 3 * 20)] = rng.choice(special, seed % 3 * 20)
    return values.view(np.uint8)


@ascdiff.kernel(source=SOURCE, entry="entry", chip="950", cases={})
def _interpreter(data, program, number, budget):
    args = [_floats(number), ascdiff.Output(np.zeros(1, np.uint8)), program]
    return ascdiff.Launch(args=args, step_budget=budget)


def job_of(program, seed, budget):
    return prepare(_interpreter, {"program": program, "number": seed, "budget": budget})


class Maker(random.Random):
    def program(self):
        self.lines = 0
        self.wildness = self.choice([0, 0, 0.05, 0.3])
        """The chance of each choice that a correct kernel would seldom make."""
        self.type = self.choice([0, 0, 1, 2])
        self.recent = [0]
        body = call("Control") if self.chance(0.1) else []
        for which in range(6):
            if not self.chance(self.wildness):
                body += self.call("Fill", d=which, number=(which, 0, 0))
        for which in range(4):
            body += self.call("All", m=which, type=1)
        calls = scope(body + call("Address") + self.nest())
        if self.chance(0.3):
            calls += scope(self.nest())
        return packed(calls, self.chance(self.wildness / 3), self.chance(0.15))

    def chance(self, share):
        return self.random() < share

    def nest(self):
        self.outputs = self.sample([3, 4, 5], 3)
        if self.chance(0.5):
            self.columns = self.randint(8, 26)
            return loop(self.columns, self.body()) + self.access(_STORES, is_inner=False)
        rows, self.columns = self.choice([(3, 8), (4, 6), (6, 4), (8, 3), (12, 2)])
        row = self.call("Fill", d=5) + loop(self.columns, self.body(carried=5))
        row += self.call(self.choice(["Sum", "Largest"]), a=5) + self.call("FillFirst")
        if self.chance(0.4):
            row += self.access(["StoreFirst", "StoreStream"], is_inner=False)
        if self.chance(0.2):
            row += call("Barrier")
        if self.chance(0.7):
            row += loop(self.columns, self.body())
        return loop(rows, row) + self.access(["EndStream"], is_inner=False)

    def body(self, carried=None):
        lanes = 128 if self.type == 1 else 64
        count = self.columns * lanes - self.choice([0, 1, lanes // 2, lanes - 1, lanes + 9])
        body = self.call("UpdateMask", m=0, number=(count, 0, -lanes))
        if self.chance(0.1):
            body += self.call("Thirds", m=1)
        body += call("Address", number=(0, 0, 1)) if self.chance(0.3) else call("Address")
        self.recent = self.recent[-1:] if self.chance(0.3) else []
        for _ in range(self.randint(1, 2)):
            body += self.access(_LOADS)
        for _ in range(self.randint(2, 6)):
            number = (self.randint(-2, 9), self.choice([0, 1]), self.choice([0, 0, 3]))
            body += self.call(self.choice(_COMPUTING), number=number)
            if self.chance(0.1):
                body += self.call(self.choice(["Copy", "CopyMask"]))
        if carried is not None or self.chance(0.2):
            body += self.call(self.choice(["Add", "Max", "MergingAdd"]), d=5, a=5)
        for _ in range(self.choice([0, 1] if carried else [1, 1, 2])):
            body += self.access(_STORES)
        if self.chance(self.wildness):
            body += self.choice([call("Print", number=(0, 9, 1)), self.call("Copy")])
        return body + (self.access(_LOADS) if self.chance(self.wildness) else [])

    def access(self, names, is_inner=True):
        name = names[0] if self.chance(0.4) else self.choice(names)
        stride = _STRIDES.get(name, 256)
        if name in _LOADS:
            buffer = self.choice([0, 0, 1, 1, 2])
        else:
            buffer = (
                self.outputs.pop() if self.outputs and self.chance(0.8) else self.choice([0, 1])
            )
        base, outer, inner = buffer * BYTES, stride * self.columns, stride
        if name in _LOADS and self.chance(0.2):
            # The last load reads past its buffer, or every row reads the same.
            base, outer = self.choice([(base + BYTES - outer + 32, 0), (base, 0)])
        if self.chance(self.wildness):
            base = self.randrange(6) * BYTES + self.choice([0, 32, 256, 512, 4096, 4])
            outer, inner = self.choice([(0, 0), (0, inner), (outer, inner), (inner * 4, 96)])
        return self.call(name, number=(base, outer, inner) if is_inner else (base, 0, stride))

    def call(self, name, **given):
        """Its operands are mostly recent results. Some calls share a line, as in a helper."""
        self.lines += 1
        a, b = (self.choice(self.recent[-2:] or range(6)) for _ in range(2))
        a = self.randrange(6) if self.chance(0.1) else a
        fields = {"d": self.randrange(5), "a": a, "b": b, "m": self.choice([0, 0, 0, 1, 2, 3])}
        fields |= {"line": 1 if self.chance(0.3) else 1 + self.lines % 4, "type": self.type} | given
        if name in _LOADS or name in _COMPUTING:
            self.recent.append(fields["d"])
        return call(name, **fields)
