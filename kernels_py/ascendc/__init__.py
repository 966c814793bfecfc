"""The AscendC API on the emulated core, one module to a family, under the vendor's names.

Importing the package registers every call and struct, and makes each a name here or in `reg`.
Those that are imported by name are also known to mypy.
"""

import importlib
import pkgutil

from kernels_py.ascendc import reg
from kernels_py.ascendc.atomics import SetAtomicAdd, SetAtomicMax, SetAtomicMin, SetAtomicNone
from kernels_py.ascendc.broadcast import Broadcast
from kernels_py.ascendc.cast import Cast
from kernels_py.ascendc.data_copy import DataCopy, DataCopyParams
from kernels_py.ascendc.data_copy_pad import (
    DataCopyExtParams,
    DataCopyPad,
    DataCopyPadExtParams,
    SetPadValue,
)
from kernels_py.ascendc.mask import ResetMask, SetMaskCount, SetMaskNorm, SetVectorMask
from kernels_py.ascendc.pipe import (
    AllocTensor,
    DeQue,
    DestroyPipe,
    EnQue,
    FreeTensor,
    HasTensorInQue,
    InitBuffer,
    InitQueue,
    PlaceTensor,
    ResetPipe,
    TPipe,
)
from kernels_py.ascendc.registry import CALLS, STRUCTS
from kernels_py.ascendc.scalar import GetValue, SetValue, read_pointer, write_pointer
from kernels_py.ascendc.strides import (
    BinaryRepeatParams,
    BrcbRepeatParams,
    CopyRepeatParams,
    UnaryRepeatParams,
)
from kernels_py.ascendc.sync import (
    AllocEventID,
    FetchEventID,
    PipeBarrier,
    ReleaseEventID,
    SetFlag,
    SyncAll,
    WaitFlag,
    pass_flag,
)
from kernels_py.ascendc.system import GetBlockIdx, GetBlockNum, InitSocState, check_assert
from kernels_py.ascendc.tensor_list import ListDataPtr, ListDimension, ListRank, ListSize
from kernels_py.ascendc.tensors import GlobalTensor, LocalTensor
from kernels_py.ascendc.vector.gather_mask import GatherMask, GatherMaskParams
from kernels_py.ascendc.vector.logic import Or
from kernels_py.ascendc.vector.moves import Brcb, Copy, Duplicate
from kernels_py.ascendc.vector.transposes import Transpose

for _family in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_family.name)

# Set at run time, and not by a __getattr__, which would make mypy accept any misspelt name.
for _name, _each in (CALLS | STRUCTS).items():
    _home = vars(reg) if _each.__module__.startswith(f"{reg.__name__}.") else globals()
    _home[_name.removeprefix("Reg::").replace("<", "_").removesuffix(">")] = _each
