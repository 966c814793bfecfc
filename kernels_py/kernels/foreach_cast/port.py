"""One core's share: stream its stretch of the list through the UB, a chunk at a time."""

from collections.abc import Mapping
from typing import Any

from kernels_py import ascendc as ac
from kernels_py.core.dtypes import F32
from kernels_py.core.integers import u16, u32
from kernels_py.kernels.foreach_cast.tiling import KEYS, stretches
from kernels_py.kernels.variant import Variant

DTYPES_OF_KEY = {key: pair for pair, key in KEYS.items()}
NO_PADDING = {dtype: ac.DataCopyPadExtParams(False, 0, 0, dtype.type(0)) for dtype, _ in KEYS}


def foreach_cast(
    x: int, y: int, workspace: int, tiling: Mapping[str, Any], variant: Variant
) -> None:
    dtype, out_dtype = DTYPES_OF_KEY[tiling["tilingKey"]]
    buffer_bytes = tiling["inputsTensorUbSize"]
    ac.TPipe()
    core = ac.GetBlockIdx()
    inbound = ac.InitQueue("GM", "VECIN", 1, 1, buffer_bytes)
    outbound = ac.InitQueue("VECOUT", "GM", 1, 1, buffer_bytes)

    for index, start, stop in stretches(tiling, core):
        source = ac.GlobalTensor.at(_listed(x, index) + start * dtype.itemsize, dtype)
        target = ac.GlobalTensor.at(_listed(y, index) + start * out_dtype.itemsize, out_dtype)
        _convert(target, source, stop - start, buffer_bytes // F32.itemsize, inbound, outbound)
    ac.DestroyPipe()


def _listed(tensor_list: int, index: int) -> int:
    """The address of one tensor's data. The original walks the list by hand."""
    table = tensor_list + (ac.read_pointer(tensor_list, 8) & ~7)
    return ac.read_pointer(table + 8 * index, 8)


def _convert(
    target: ac.GlobalTensor,
    source: ac.GlobalTensor,
    count: int,
    chunk: int,
    inbound: int,
    outbound: int,
) -> None:
    dtype, out_dtype = source.dtype, target.dtype
    rounding = "CAST_NONE" if out_dtype == F32 else "CAST_RINT"
    # C divides towards zero, and a corrupt tiling can make the count negative.
    sign = -1 if count < 0 else 1
    whole_chunks, tail = (u32(sign * part) for part in divmod(abs(count), chunk))

    for number in range(u32(whole_chunks + (tail > 0))):
        offset = u16(number) * chunk
        is_whole = number < whole_chunks

        loaded = ac.AllocTensor(inbound, dtype)
        if is_whole:
            ac.DataCopy(loaded, source[offset], chunk)
        else:
            ac.DataCopyPad(loaded, source[offset], _burst(tail * dtype.itemsize), NO_PADDING[dtype])
        ac.EnQue(inbound, loaded)

        loaded = ac.DeQue(inbound, dtype)
        converted = ac.AllocTensor(outbound, out_dtype)
        ac.PipeBarrier("PIPE_V")
        ac.Cast(converted, loaded, rounding, chunk if is_whole else tail)
        ac.PipeBarrier("PIPE_V")
        ac.pass_flag("V_MTE3")

        if is_whole:
            ac.DataCopy(target[offset], converted, chunk)
        else:
            ac.DataCopyPad(target[offset], converted, _burst(tail * out_dtype.itemsize))
        ac.pass_flag("MTE3_MTE2")
        ac.FreeTensor(inbound, loaded)
        ac.FreeTensor(outbound, converted)


def _burst(nbytes: int) -> ac.DataCopyExtParams:
    return ac.DataCopyExtParams(1, u32(nbytes), 0, 0, 0)
