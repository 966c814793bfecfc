"""The AscendC API on the emulated core, one module to a family, under the vendor's names.

Every call and parameter struct is imported here or in `reg`, which also registers it. An overload
such as `ReduceSum<pattern>` is spelt `ReduceSum_pattern`.
"""

from kernels_py.ascendc import reg
from kernels_py.ascendc.atomics import SetAtomicAdd, SetAtomicMax, SetAtomicMin, SetAtomicNone
from kernels_py.ascendc.broadcast import Broadcast
from kernels_py.ascendc.cast import Cast, ScalarCast, SetDeqScale
from kernels_py.ascendc.control import (
    GetCtrlSpr,
    GetSaturationFlag,
    ResetCtrlSpr,
    SetCtrlSpr,
    SetSaturationFlag,
)
from kernels_py.ascendc.cross_core import CrossCoreSetFlag, CrossCoreWaitFlag, SyncPipes
from kernels_py.ascendc.data_cache import (
    DataCacheCleanAndInvalid,
    ReadGmByPassDCache,
    WriteGmByPassDCache,
)
from kernels_py.ascendc.data_copy import DataCopy, DataCopyParams
from kernels_py.ascendc.data_copy_pad import (
    DataCopyExtParams,
    DataCopyPad,
    DataCopyPadExtParams,
    SetPadValue,
)
from kernels_py.ascendc.fused import (
    AbsSub,
    ExpSub,
    Mull,
    MulsCast,
    Prelu,
    ShiftLeftByLane,
    ShiftRightByLane,
)
from kernels_py.ascendc.lanewise import FirstElement
from kernels_py.ascendc.library.axis_reductions import (
    Mean,
    ReduceMax_pattern,
    ReduceMean_pattern,
    ReduceMin_pattern,
    ReduceProd_pattern,
    ReduceSum_pattern,
    Sum,
    SumParams,
)
from kernels_py.ascendc.library.fill import Fill, InitGlobalMemory, InitOutput
from kernels_py.ascendc.library.functions import (
    Acos,
    Acosh,
    Asin,
    Asinh,
    Atan,
    Atanh,
    Axpy_widened,
    Ceil,
    Cos,
    Cos_RADIAN_REDUCTION,
    Cos_reuse,
    Cosh,
    Erf,
    Erfc,
    Exp_reuse,
    Exp_taylor,
    Floor,
    Frac,
    Gelu,
    Gelu_precise,
    Log,
    Log2,
    Log10,
    Power,
    Power_DOUBLE_FLOAT_TECH,
    Round,
    Sigmoid,
    Sign,
    Silu,
    Sin,
    Sin_RADIAN_REDUCTION,
    Sin_reuse,
    Sinh,
    Swish,
    Tan,
    Tanh,
    Trunc,
    Xor,
)
from kernels_py.ascendc.loop_mode import LoopModeParams, ResetLoopModePara, SetLoopModePara
from kernels_py.ascendc.mask import ResetMask, SetMaskCount, SetMaskNorm, SetVectorMask
from kernels_py.ascendc.mutex import AllocMutexID, Lock, ReleaseMutexID, Unlock
from kernels_py.ascendc.nd_dma import DataCopyNd, NdDmaDci, NdDmaLoopInfo
from kernels_py.ascendc.pipe import (
    AllocTensor,
    DeQue,
    DestroyPipe,
    EnQue,
    FreeAllEvent,
    FreeTensor,
    GetTensorCountInQue,
    HasIdleBuffer,
    HasTensorInQue,
    InitBuffer,
    InitQueue,
    PlaceTensor,
    PopStackBuffer,
    ResetPipe,
    SwapPipe,
    TPipe,
)
from kernels_py.ascendc.pools import (
    DestroyPool,
    GetCurAddr,
    InitBufPool,
    InitPoolBuffer,
    InitPoolQueue,
    ResetPool,
    SetCurAddr,
)
from kernels_py.ascendc.printing import DumpAccChkPoint, DumpTensor, asc_dump, asc_dump_reg, printf
from kernels_py.ascendc.scalar import (
    GetValue,
    SetValue,
    read_pointer,
    read_unset_size,
    write_pointer,
)
from kernels_py.ascendc.scalar_atomics import AtomicAdd, AtomicCas, AtomicExch, AtomicMax, AtomicMin
from kernels_py.ascendc.soft_sync import (
    IBSet,
    IBWait,
    InitDetermineComputeWorkspace,
    NotifyNextBlock,
    SoftSyncAll,
    WaitPreBlock,
)
from kernels_py.ascendc.strides import (
    BinaryRepeatParams,
    BrcbRepeatParams,
    CopyRepeatParams,
    UnaryRepeatParams,
)
from kernels_py.ascendc.sync import (
    AllocEventID,
    DataSyncBarrier,
    FetchEventID,
    PipeBarrier,
    ReleaseEventID,
    SetFlag,
    SyncAll,
    WaitFlag,
    pass_flag,
)
from kernels_py.ascendc.system import (
    GetBlockIdx,
    GetBlockNum,
    GetRuntimeUBSize,
    GetSystemCycle,
    InitSocState,
    check_assert,
    note_stated_size,
)
from kernels_py.ascendc.tensor_list import ListDataPtr, ListDimension, ListRank, ListSize
from kernels_py.ascendc.tensors import GlobalTensor, LocalTensor
from kernels_py.ascendc.vector.arithmetic import (
    Abs,
    Add,
    AddRelu,
    Adds,
    Axpy,
    Div,
    Divs,
    Exp,
    FusedMulAdd,
    FusedMulAddRelu,
    LeakyRelu,
    Ln,
    Max,
    Maxs,
    Min,
    Mins,
    Mul,
    MulAddDst,
    MulAddRelu,
    Muls,
    Neg,
    Reciprocal,
    Relu,
    Rsqrt,
    Sqrt,
    Sub,
    SubRelu,
    Subs,
    Truncate,
)
from kernels_py.ascendc.vector.compare import (
    Compare,
    Compares,
    CompareScalar,
    GetCmpMask,
    SetCmpMask,
)
from kernels_py.ascendc.vector.gather import Gather, Gatherb, Scatter
from kernels_py.ascendc.vector.gather_mask import GatherMask, GatherMaskParams
from kernels_py.ascendc.vector.interleave import DeInterleave, Interleave
from kernels_py.ascendc.vector.logic import And, Ands, Not, Or, Ors, ShiftLeft, ShiftRight
from kernels_py.ascendc.vector.moves import Brcb, Copy, Duplicate
from kernels_py.ascendc.vector.operands import TensorAt
from kernels_py.ascendc.vector.partial_reductions import (
    BlockReduceMax,
    BlockReduceMin,
    BlockReduceSum,
    PairReduceSum,
    ReduceDataBlock,
    ReducePairElem,
    ReduceRepeat,
    WholeReduceMax,
    WholeReduceMin,
    WholeReduceSum,
)
from kernels_py.ascendc.vector.progressions import Arange, ArithProgression, CreateVecIndex
from kernels_py.ascendc.vector.reductions import GetAccVal, ReduceMax, ReduceMin, ReduceSum
from kernels_py.ascendc.vector.selection import Select
from kernels_py.ascendc.vector.sorting import (
    Concat,
    Extract,
    GetMrgSortResult,
    MrgSort,
    MrgSort4Info,
    Sort,
    Sort32,
)
from kernels_py.ascendc.vector.transposes import (
    TransDataTo5HD,
    TransDataTo5HDParams,
    Transpose,
    TransposeParamsExt,
)
