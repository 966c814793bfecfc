"""The events of a launch, and who is told of each. `checks.Subscriber` has their arguments."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

Handlers = Sequence[Callable[..., None]]


class Events(NamedTuple):
    access: tuple[Handlers, Handlers]
    """For each memory space."""
    overrun: Handlers
    instruction: Handlers
    register_transfer: Handlers
    scope_end: Handlers
    scalar_access: Handlers
    cache_flush: Handlers
    freed_access: Handlers
    rendezvous: Handlers
    exit: Handlers
