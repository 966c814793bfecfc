"""Preparing a case that is too large to hold, to run on addresses alone."""

import re
import resource
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ascdiff.case.job import Job, prepare
from ascdiff.common.errors import SpecError, TooLarge, Unavailable
from ascdiff.spec.data import VERSION
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.launch import Case, Reach

_SPARE_MEMORY = 512 << 20


def prepare_any_size(kernel: Kernel, case: Case, generator: int = VERSION, padding: int = 0) -> Job:
    """With values if they can be held."""
    try:
        return prepare(kernel, case, generator=generator, padding=padding)
    except TooLarge as too_large:
        refusal = str(too_large)
    try:
        return prepare_on_addresses(kernel, case, None, generator, padding)
    except TooLarge as cause:
        why = str(cause).removeprefix(f"{kernel.name}: ")
        raise TooLarge(f"{refusal}. Nor can it run on addresses alone: {why}") from None


def prepare_on_addresses(
    kernel: Kernel, case: Case, reach: Reach | None, generator: int = VERSION, padding: int = 0
) -> Job:
    """Raises `TooLarge` if the spec cannot do without values."""
    if kernel.operator:
        return prepare(kernel, case, reach, generator=generator, padding=padding, on_addresses=True)
    try:
        # A spec may make a large array of its own, with no call that could be refused.
        with _little_memory():
            return prepare(
                kernel, case, reach, generator=generator, padding=padding, on_addresses=True
            )
    except (SpecError, Unavailable, MemoryError) as error:
        cause = str(error).partition("\n")[0]
        raise TooLarge(f"its spec needs real tensors: {cause}") from None


@contextmanager
def _little_memory() -> Iterator[None]:
    try:
        status = Path("/proc/self/status").read_text()
        used = int(re.findall(r"VmData:\s*(\d+) kB", status)[0]) << 10
    except (OSError, IndexError):
        raise Unavailable("this machine cannot limit its memory meanwhile") from None
    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > used + _SPARE_MEMORY:
        resource.setrlimit(resource.RLIMIT_DATA, (used + _SPARE_MEMORY, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
