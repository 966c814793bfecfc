"""The private and experimental parts of Hypothesis that a campaign uses.

Any release may change them, so pyproject.toml caps the version, and ruff forbids importing them
elsewhere. Before raising the cap, run tests/harness/campaign/test_hypothesis_internals.py.
"""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.control import current_build_context
from hypothesis.database import choices_from_bytes, choices_to_bytes
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

Choice: TypeAlias = bool | int | float | str | bytes


class Provider(PrimitiveProvider):
    """Makes a strategy's choices in Hypothesis's place. Hypothesis creates one for each case.

    A subclass also has `draw_boolean`, `draw_integer`, `draw_float`, `draw_string` and
    `draw_bytes`. The contract test lists their parameters.
    """

    lifetime = "test_case"

    def __init__(self, conjecturedata: Any, /) -> None:
        super().__init__(conjecturedata)
        self.start_case()

    @abstractmethod
    def start_case(self) -> None:
        """Called before the case's first choice."""


def settings_with(provider: type[Provider], **settings: Any) -> hypothesis.settings:
    """Settings under which `provider` makes the choices, except while shrinking.

    Hypothesis also draws the first, simplest case itself.
    """
    name = f"{provider.__module__}.{provider.__name__}"
    AVAILABLE_PROVIDERS[name] = name
    return hypothesis.settings(backend=name, **settings)


def current_choices() -> tuple[Choice, ...]:
    """Inside a test: the choices that gave its case, without those that the strategy forced."""
    return tuple([node.value for node in current_build_context().data.nodes if not node.was_forced])


def is_from_provider() -> bool:
    """Inside a test: whether a `Provider` made the choices, and not Hypothesis."""
    return isinstance(current_build_context().data.provider, Provider)


def encode_choices(choices: Sequence[Choice]) -> bytes:
    """In the format of Hypothesis's example database."""
    return choices_to_bytes(choices)


def decode_choices(encoded: bytes) -> tuple[Choice, ...] | None:
    """None if the bytes are damaged."""
    return choices_from_bytes(encoded)


def keep_files_in(folder: str | Path) -> None:
    """Moves Hypothesis's own caches, which it otherwise writes to the working folder."""
    set_hypothesis_home_dir(folder)
