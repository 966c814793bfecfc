"""The messages between the harness and the worker that holds a device."""

from pathlib import Path
from typing import NamedTuple

ALIGNMENT = 512
"""Every buffer starts at a multiple of this on the device, as it does under the frameworks."""


class DeviceSettings(NamedTuple):
    device_index: int
    seconds: int
    """How long one launch may take."""


class Identity(NamedTuple):
    soc: str
    cores: int
    """Vector cores, or 0 if the runtime does not say."""


class Request(NamedTuple):
    """One launch. Its answer is the image as the kernel left it."""

    library: Path
    cores: int
    image: bytes
    """All of the launch's global memory, guard bands included."""
    arguments: tuple[int | None, ...]
    """Where in the image each of the entry's pointers points; None is a null pointer."""
    pointers: tuple[int, ...]
    """Where the image holds 64-bit offsets into itself, which must become device addresses."""
