"""The 950's register API. Calls return what they put in registers; addresses are UB offsets."""

from kernels_py.ascendc.reg.aligned import LoadAlign, StoreAlign
from kernels_py.ascendc.reg.arithmetic import Div, Mul, Sub
from kernels_py.ascendc.reg.fill import Arange, Duplicate
from kernels_py.ascendc.reg.masks import CreateAddrReg, CreateMask, UpdateMask
from kernels_py.ascendc.reg.rearrange import Gather, Interleave, UnPack
from kernels_py.ascendc.reg.scatter import Scatter
from kernels_py.ascendc.reg.scopes import EnterScope, ExitScope, LocalMemBar, scope
from kernels_py.ascendc.reg.unaligned import (
    LoadUnAlign,
    LoadUnAlignPre,
    StoreUnAlign,
    StoreUnAlignPost,
)
