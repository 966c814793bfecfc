"""An operator's launch for a case that is too large to hold. No script or reference is run."""

from collections.abc import Sequence
from typing import Any, cast

from ascdiff.operators.launching import Launcher
from ascdiff.operators.reference import Expected
from ascdiff.operators.schema import members
from ascdiff.spec.blank import Blank
from ascdiff.spec.data import Data, DataOnAddresses
from kernels_py.core.dtypes import Array


class AddressLauncher(Launcher):
    def _reserve(self, data: Data) -> None:
        self._data = cast(DataOnAddresses, data)

    def _make_valid(self, inputs: dict[str, Any], seed: int) -> None:
        """What a script would have made valid has no values, so nothing can be blamed on them."""
        names = [name for name, values in self._spec.values.items() if callable(values)]
        if not self._spec.values and self._scripts.has_inputs:
            names = list(inputs)
        for each in self._definition.inputs:
            given = inputs[each.name]
            is_typed = any(
                "values" in case for case in members(self._call["inputs"].get(each.name))
            )
            if each.name in names and not (given is None or each.is_read_by_host or is_typed):
                is_list = each.kind == "list"
                inputs[each.name] = [*map(_blank, given)] if is_list else _blank(given)

    def _expected(self, inputs: dict[str, Any]) -> Expected:
        return [None] * len(self._outputs)

    def _filled(self, shape: Sequence[int], value: Any, dtype: Any) -> Array:
        if not self._data.is_real(shape, dtype):
            return cast(Array, Blank(tuple(shape), dtype))
        self._data.reserve(shape, dtype)
        return super()._filled(shape, value, dtype)

    def _other_cores(self) -> int | None:
        return None


def _blank(tensor: Array) -> Blank:
    return Blank(tensor.shape, tensor.dtype)
