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
    rendezvous: Handlers
    exit: Handlers
