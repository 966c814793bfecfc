"""The values of an operator's inputs."""

import math
from collections.abc import Mapping
from typing import cast

import numpy as np

from ascdiff.common.errors import InvalidCase
from ascdiff.cpp.host.definition import Definition, Parameter
from ascdiff.operators.meanings import Role, is_positive_definite, is_sorted, role_of, stated_range
from ascdiff.operators.schema import TensorCase, members
from ascdiff.spec.blank import Blank
from ascdiff.spec.data import Data
from kernels_py.core.dtypes import E8M0, F64, FLOAT8S, FLOATS, U8, U64, Array, DType, dtype_named

USUAL_RANGE = (-5, 5)
"""The vendor's tolerances are stated for data of about this size."""


def inputs_of(
    given: Mapping[str, object], definition: Definition, data: Data, row_axes: int = 1
) -> dict[str, Array | list[Array] | None]:
    """By name, for each input whose values the host does not read.

    Groups of rows span the main input's first `row_axes` axes.
    """
    tensors = {each: members(given.get(each.name)) for each in definition.inputs}
    roles = {each: role_of(each, definition) for each in tensors if not each.is_read_by_host}
    others = [each for each, role in roles.items() if role is None]
    main = next((tensor["shape"] for each in others for tensor in tensors[each]), []) or [1]
    inputs: dict[str, Array | list[Array] | None] = {}
    for parameter, role in roles.items():
        arrays = []
        for tensor in tensors[parameter]:
            if role and _is_open(tensor):
                values = _integers(role, tensor, main, math.prod(main[:row_axes]), data)
            else:
                ranged = _with_stated_range(parameter, tensor)
                values = input_values(parameter.name, ranged, data, parameter in others[:1])
            arrays.append(_as_documented(parameter, tensor, values))
        inputs[parameter.name] = arrays if parameter.kind == "list" else next(iter(arrays), None)
    return inputs


def _with_stated_range(parameter: Parameter, tensor: TensorCase) -> TensorCase:
    """The case's own range counts first."""
    if dtype_named(tensor["dtype"]) not in FLOATS or not (ends := stated_range(parameter)):
        return tensor
    low, high = max(ends[0], USUAL_RANGE[0]), min(ends[1], USUAL_RANGE[1])
    return {"range": [low, high] if low < high else list(ends), **tensor}


def _is_open(tensor: TensorCase) -> bool:
    return dtype_named(tensor["dtype"]).kind in "iu" and not tensor.keys() & {"range", "values"}


def _integers(role: Role, tensor: TensorCase, main: list[int], rows: int, data: Data) -> Array:
    """Indices and extents suit any axis of the main input. Indices are distinct if they can be."""
    shape, dtype = tensor["shape"], dtype_named(tensor["dtype"])
    count, bound = math.prod(shape), max(min(main), 1)
    if role == "extent":
        return data.tensor(shape, dtype, low=1, high=bound)
    if role in ("index", "permutation"):
        bound = count if role == "permutation" and count else bound
        if not 0 < count <= bound:
            return data.tensor(shape, dtype, low=0, high=bound - 1)
        keys = data.tensor(bound, U64, low=0, high=2**64 - 1)
        if isinstance(keys, Blank):
            return data.tensor(shape, dtype, low=0, high=bound - 1)
        return np.argsort(keys, kind="stable")[:count].astype(dtype).reshape(shape)
    rows = min(rows, np.iinfo(dtype).max)
    # With every row in the last group, the counts and their running sum are the same.
    cuts = data.tensor(count, dtype, low=0, high=0 if role == "groups" else rows)
    if isinstance(cuts, Blank) or not count:
        return cast(Array, cuts.reshape(shape))
    cuts.sort()
    cuts[-1] = rows
    if role == "offsets":
        cuts[0] = 0
    return (np.diff(cuts, prepend=0).astype(dtype) if role == "counts" else cuts).reshape(shape)


def _as_documented(parameter: Parameter, tensor: TensorCase, values: Array) -> Array:
    if isinstance(values, Blank) or not values.ndim or "values" in tensor:
        return values
    is_square = values.shape[-2:-1] == values.shape[-1:]
    if is_positive_definite(parameter) and is_square and "range" not in tensor:
        # Symmetric, with a diagonal that outweighs the rest of its row.
        wide = values.astype(F64)
        wide = (wide + wide.swapaxes(-1, -2)) / (2 * max(abs(wide).max(initial=0), 1))
        size = values.shape[-1]
        return cast(Array, wide + (size + 1) * np.eye(size)).astype(values.dtype)
    return np.sort(values) if is_sorted(parameter) else values


def input_values(name: str, tensor: TensorCase, data: Data, is_first: bool = True) -> Array:
    shape, dtype = tensor["shape"], dtype_named(tensor["dtype"])
    if "values" in tensor:
        data.reserve(shape, dtype)
        return converted(name, tensor["values"], tensor)
    if "range" not in tensor:
        # A later integer is often a divisor, an exponent or a shift.
        least = USUAL_RANGE[0] if is_first or dtype.kind not in "iu" else 1
        return data.tensor(shape, dtype, low=least, high=USUAL_RANGE[1])
    ends, special = tensor["range"][:2], tensor["range"][2:]
    if dtype not in FLOATS and not all(map(math.isfinite, ends + special)):
        limits = np.iinfo(dtype) if dtype.kind in "iu" else np.iinfo(np.uint8)
        clipped = [0 if x != x else min(max(x, limits.min), limits.max) for x in ends + special]
        ends, special = clipped[:2], clipped[2:]
    special += [end for end in ends if not math.isfinite(end)]
    numbers = sorted(end for end in ends if not math.isnan(end)) or [math.nan]
    low, high = numbers[0], numbers[-1]
    try:
        values = data.tensor(shape, dtype, low=low, high=high)
    except InvalidCase:
        # No value of the type lies between the ends, as where they are equal.
        data.reserve(shape, dtype)
        return _with(np.full(shape, _cast(low, tensor)), special, tensor)
    return _with(values, special, tensor)


def _with(values: Array, special: list[float], tensor: TensorCase) -> Array:
    """With these spread evenly, back from the last element."""
    flat = values.reshape(-1)
    step = max(len(flat) // max(len(special), 1), 1)
    for position, value in zip(range(len(flat) - 1, -1, -step), special, strict=False):
        flat[position] = _cast(value, tensor)
    return values


def _cast(value: float, tensor: TensorCase) -> Array:
    with np.errstate(all="ignore"):
        return np.array(value, float).astype(dtype_named(tensor["dtype"]))


def converted(name: str, values: object, tensor: TensorCase) -> Array:
    """As the tensor's shape and dtype. One number fills it."""
    shape, dtype = tensor["shape"], dtype_named(tensor["dtype"])
    try:
        given = np.asarray(values)
        if given.dtype.kind in "OSUc":
            raise ValueError
        with np.errstate(all="ignore"):
            array = given.astype(dtype)
        if dtype.kind in "iu" and not np.array_equal(array, given):
            raise ValueError
        return np.full(shape, array.reshape(-1)[0]) if array.size == 1 else array.reshape(shape)
    except ValueError:
        wanted = f"{math.prod(shape):,} numbers that {dtype.name} can hold"
        raise InvalidCase(f"the values of {name} must be {wanted}") from None


def as_output(array: Array, dtype: DType) -> Array:
    """A reference may give 8-bit floats as their bytes, or as en_dtypes has float8_e8m0fnu."""
    is_bits = array.dtype == U8 or (dtype == E8M0 and array.dtype.name == "float8_e8m0")
    return array.view(dtype) if is_bits and dtype in FLOAT8S else array.astype(dtype)
