"""Running a few calls on an emulated core, with tensors put straight in the Unified Buffer."""

from types import SimpleNamespace

import numpy as np

from ascdiff.case.layout import Buffer, flat_bytes
from kernels_py import ascendc as ac
from kernels_py import machine
from kernels_py.core.chips import CHIPS
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.validity import DEFINED


def emulate(kernel, *tensors, chip="910b", cores=1, auto_sync=True, step_budget=None):
    """Call `kernel` with a GlobalTensor for each of `tensors`, on each core.

    A tensor is an array, or `(count, dtype)` for one that starts unwritten. The result has the
    launch's `run`, its `checks` and `notes`, the `buffers`, each one's contents as `outputs`, and
    what the last core `returned`.
    """
    allocations, dtypes = [], []
    for number, tensor in enumerate(tensors):
        given = isinstance(tensor, np.ndarray)
        dtypes.append(tensor.dtype if given else np.dtype(tensor[1]))
        nbytes = tensor.nbytes if given else tensor[0] * dtypes[-1].itemsize
        allocations.append(
            Buffer(f"tensor {number}", nbytes, flat_bytes(tensor) if given else None)
        )
    memory = GlobalMemory(allocations)
    pairs = list(zip(memory.buffers, dtypes, strict=True))
    result = SimpleNamespace(returned=None, buffers=memory.buffers)

    def program(core):
        result.returned = kernel(*[ac.GlobalTensor.at(each.address, t) for each, t in pairs])
        return result.returned if hasattr(result.returned, "__next__") else None

    run = machine.launch(program, memory, CHIPS[chip], cores, auto_sync, True, step_budget)
    result.run = run
    result.checks = [fault.check for fault in run.faults]
    result.notes = [note.message for note in run.notes]
    result.outputs = [masked(each.contents(), each.validity(), dtype) for each, dtype in pairs]
    return result


def computed(kernel, *tensors, **options):
    """What `kernel` returns, from a launch that must be free of faults."""
    result = emulate(kernel, *tensors, **options)
    assert [str(fault) for fault in result.run.faults] == []
    return result.returned


def empty(count, dtype):
    """Inside a kernel: a fresh, undefined tensor."""
    dtype = np.dtype(dtype)
    return ac.InitBuffer(count * dtype.itemsize).viewed(dtype).resized(count)


def holding(values):
    """Inside a kernel: a tensor that has `values`, with no call that a check could see."""
    tensor = empty(values.size, values.dtype)
    storage, place = _bytes_of(tensor)
    storage.data[place] = np.ascontiguousarray(values).reshape(-1).view(np.uint8)
    storage.validity.per_byte()[place] = DEFINED
    return tensor


def contents(tensor):
    """Inside a kernel: a copy of a local tensor, with its undefined elements masked."""
    storage, place = _bytes_of(tensor)
    return masked(storage.data[place], storage.validity.per_byte()[place], tensor.dtype)


def masked(data, validity, dtype):
    undefined = validity is not None and (validity != DEFINED).reshape(-1, dtype.itemsize).any(1)
    values = data.view(dtype).copy()
    return np.ma.array(values, mask=np.broadcast_to(undefined, values.shape), fill_value=0)


def _bytes_of(tensor):
    return machine.running.core.ub, slice(tensor.address, tensor.address + tensor.nbytes)
