"""Running a few calls on an emulated core, with tensors put straight in the Unified Buffer."""

from types import SimpleNamespace

import numpy as np

from ascdiff.case.layout import Buffer, flat_bytes
from kernels_py import ascendc as ac
from kernels_py import machine
from kernels_py.core.chips import CHIPS
from kernels_py.core.global_memory import GlobalMemory
from kernels_py.core.regions import Region
from kernels_py.core.registers import Register
from kernels_py.core.validity import DEFINED


def emulate(kernel, *tensors, **options):
    """Call `kernel` with a GlobalTensor for each of `tensors`, on each core.

    A tensor is an array, or `(count, dtype)` for one that starts unwritten. The result has the
    launch's `run`, its `checks` and `notes`, the `buffers`, each one's contents as `outputs`, and
    what the last core `returned`.

    It is launched twice, and the two must agree: fast, as a passing case is, and then recorded,
    with validity tracked for each byte from the start.
    """
    fast, plain = (_launch(kernel, tensors, record, **options) for record in (False, True))
    assert [*map(_summary, fast.run.faults)] == [*map(_summary, plain.run.faults[:1])]
    if not plain.run.faults:
        assert (fast.notes, fast.run.step) == (plain.notes, plain.run.step)
        assert _comparable(fast.returned) == _comparable(plain.returned)
        assert [*map(_defined_bytes, fast.buffers)] == [*map(_defined_bytes, plain.buffers)]
    return plain


def _launch(kernel, tensors, record, chip="910b", cores=1, auto_sync=True, step_budget=None):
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
        for storage in [core.ub, *(each.storage for each in memory.buffers)] if record else []:
            storage.validity.per_byte()
        result.returned = kernel(*[ac.GlobalTensor.at(each.address, t) for each, t in pairs])
        return result.returned if hasattr(result.returned, "__next__") else None

    run = machine.launch(program, memory, CHIPS[chip], cores, auto_sync, record, step_budget)
    result.run = run
    result.checks = [fault.check for fault in run.faults]
    result.notes = [note.message for note in run.notes]
    result.outputs = [masked(each.contents(), each.validity(), dtype) for each, dtype in pairs]
    return result


def _summary(fault):
    return fault.check, fault.message, fault.step, fault.buffer, fault.pipe


def _defined_bytes(buffer):
    states = buffer.validity()
    states = np.full(buffer.size, DEFINED, np.uint8) if states is None else states
    return states.tobytes(), buffer.contents()[states == DEFINED].tobytes()


def _comparable(value):
    """What a kernel returned, without its undefined data. Other objects count by their type."""
    if isinstance(value, list | tuple):
        return [*map(_comparable, value)]
    if isinstance(value, Register):
        valid = np.frombuffer(value.valid or b"\1" * len(value.data), np.uint8)
        value = np.ma.array(np.frombuffer(value.data, np.uint8), mask=valid != DEFINED)
    if isinstance(value, np.ndarray | np.generic):
        undefined = np.ma.getmaskarray(value)
        return undefined.tobytes(), np.asarray(value)[~undefined].tobytes()
    return value if isinstance(value, int | str | bytes) else type(value)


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
    _bytes_of(tensor).write(flat_bytes(values))
    return tensor


def contents(tensor):
    """Inside a kernel: a copy of a local tensor, with its undefined elements masked."""
    region = _bytes_of(tensor)
    return masked(region.read(), region.defined(), tensor.dtype)


def masked(data, validity, dtype):
    undefined = validity is not None and (validity != DEFINED).reshape(-1, dtype.itemsize).any(1)
    values = data.view(dtype).copy()
    return np.ma.array(values, mask=np.broadcast_to(undefined, values.shape), fill_value=0)


def _bytes_of(tensor):
    buffer, start = tensor.locate(machine.running.core, 1)
    return Region(buffer, start, start + tensor.nbytes)
