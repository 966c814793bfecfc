"""What a direct build with each CANN release lacks, compared with the emulator's header.

It follows the headers of asc-devkit 8.5.0, 9.0.0 and 9.1.0. STANDIN_LACKS names more calls to take
away.
"""

import os
import re

from ascdiff.cpp.compiler import HEADERS

# The operator build generates these, or they come from a header that the kernel must include.
ABSENT_MACROS = """GET_TILING_DATA GET_TILING_DATA_WITH_STRUCT GET_TILING_DATA_MEMBER
GET_TILING_DATA_PTR_WITH_STRUCT COPY_TILING_WITH_STRUCT COPY_TILING_WITH_ARRAY __tiling_data_ptr__
ASCENDC_TPL_ARGS_DECL ASCENDC_TPL_SEL TILING_KEY_VAR"""
NEW_IN_9_0 = """Compares CountLeadingZero GetBitCount GetReduceRepeatSumSpr GetSFFValue MulAddRelu
PaddingMode"""
# The first release that has a call, by chip. None of the three has it for a chip that is not named.
FIRST_RELEASE = {
    "SetCtrlSpr": {"910b": (9, 1), "950": (9, 0)},
    "GetCtrlSpr": {"910b": (9, 1), "950": (9, 0)},
    "ResetCtrlSpr": {"950": (9, 0)},
    "SetSaturationFlag": {"910b": (9, 1)},
    "GetSaturationFlag": {"910b": (9, 1)},
    "SetSaturationStrategy": {},
    "GetSaturationStrategy": {},
    "ReduceDataBlock": {"910b": (9, 1), "950": (9, 0)},
    "ReducePairElem": {"910b": (9, 1), "950": (9, 1)},
    "ReduceRepeat": {"910b": (9, 1), "950": (9, 1)},
} | {name: {"910b": (9, 0), "950": (9, 0)} for name in NEW_IN_9_0.split()}
# The enumerators count up with no gap and in their own order, so these differ from the macros.
RENUMBERED = {"DT_INT16": 5, "DT_UINT16": 6, "DT_BOOL": 10, "DT_INT64": 7, "DT_UINT64": 9}
SATURATION_MODES = """
namespace AscendC {
struct StandinSaturationMode {
    static constexpr SaturationMode FLOAT = SaturationMode::FLOAT, CAST = SaturationMode::CAST;
};
}
#define SaturationMode StandinSaturationMode
"""


def has_schedule_mode(release):
    return release >= (9, 0)


def preamble(release, chip):
    """C++ that follows the emulator's header, and takes away what the real one does not offer."""
    text = "".join(file.read_text() for file in sorted(HEADERS.rglob("*.h")))
    numbers = dict(re.findall(r"^#define ((?:DT|FORMAT)_\w+) (\d+)$", text, re.MULTILINE))
    absent = [*ABSENT_MACROS.split(), *numbers]
    if not has_schedule_mode(release):
        absent.append("__schedmode__")
    enumerators = ", ".join(f"{name} = {_enumerator(name, int(n))}" for name, n in numbers.items())
    lines = [f"#undef {name}" for name in absent]
    lines += [f"namespace AscendC {{ enum {{ {enumerators} }}; }}", SATURATION_MODES]
    lines += [
        f"#pragma GCC poison {call}"
        for call, first in FIRST_RELEASE.items()
        if chip not in first or release < first[chip]
    ]
    lines += [f"#pragma GCC poison {call}" for call in os.environ.get("STANDIN_LACKS", "").split()]
    # kernel_operator.h does not include the header of tensor lists, which undoes these.
    lines += [f"#define {name} Undeclared{name}" for name in ("ListTensorDesc", "TensorDesc")]
    lines += ["#define TILING_KEY_VAR 0", "#define __NPU_DEVICE__", "#define STANDIN_DEVICE", ""]
    return "\n".join(lines)


def _enumerator(name, macro):
    return RENUMBERED.get(name, macro - 1 if name.startswith("DT_") and macro > 12 else macro)
