"""What a definition cannot declare of its tensors, told from names and the operator's documents."""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, TypeAlias

from ascdiff.cpp.host.definition import Definition, Parameter
from ascdiff.cpp.host.folders import snake_case
from kernels_py.core.chips import BLOCK

Role: TypeAlias = Literal["index", "permutation", "extent", "counts", "ends", "offsets", "groups"]
"""`counts` are the sizes of groups of rows, `ends` their running sum, and `groups` either one.
`offsets` are ends that start with 0."""

_INDEX_DTYPES = {"int32", "int64", "uint32", "uint64"}
_GROUPS = re.compile(r"group_(index|idx|list)")
_COUNTS = re.compile(r"数量|行数|大小|count|number of|size of", re.IGNORECASE)
_SUMMED = re.compile(r"累[加计积]|前缀|递增|非递减|cumsum|cumulative|prefix", re.IGNORECASE)
_ROLES: dict[Role, re.Pattern[str]] = {
    "permutation": re.compile(r"(^|_)perm(ute|utation)?($|_)|^pos(_idx)?$"),
    "offsets": re.compile(r"offsets|indptr|_ptr$|splits|(^|_)cu_|cumsum"),
    "index": re.compile(r"ind(ex|ices)|idx|(^|_)ids?($|_)|(target|label)(?!.*_len)|argmax"),
    "extent": re.compile(r"(^|_)(shapes?|sizes?|len|lens|lengths?|counts?|num|steps?)($|_)"),
}
_IN_PLACE = re.compile(r"原地|in-?\s?place|输出|output", re.IGNORECASE)
_UPDATED = re.compile(
    r"(原地|in-?\s?place)\s*(更新|写回|修改|updat)|updated in.?place",
    re.IGNORECASE,
)
_SCALAR = re.compile(r"标量|scalar|[1单]\s*元素|元素个数为\s*1(?!\d)", re.IGNORECASE)
_ALSO = re.compile(r"支持|可以|可为|广播|rank|\b(can|may|or|broadcast\w*)\b", re.IGNORECASE)
_SORTED_NAME = re.compile(r"^sorted_(?!ind|idx)|boundaries")
_MUST = r"(?:必须|须|需|要求|must|should)"
_SORTED = re.compile(
    rf"{_MUST}.{{0,20}}(升序|递增|非递减|ascending|non-?decreasing|be sorted)|经过排序",
    re.IGNORECASE,
)
_NO_RULE = re.compile(
    r"不需|不要求|不必|不会|无需|奇数|超出|之外|\b(not|need ?n't|outside|beyond)\b", re.IGNORECASE
)
_ALIGNED = re.compile(
    r"(尾轴|最后一维)[^。\n]{0,8}(需要?|必须)\s*32\s*(B|字节)\s*对齐"
    r"|last (axis|dimension) must be 32.?byte.aligned",
    re.IGNORECASE,
)
_EVEN = re.compile(r"^[^当]*(尾轴|最后一维)[^。]{0,12}(偶数|2的倍数|被2整除|2d)")
_DEFINITE = re.compile("正定|positive.definite", re.IGNORECASE)
_OPTIONAL = re.compile("可选|optional", re.IGNORECASE)
_NUMBER = r"\s*(-?\d+(?:\.\d+)?)\s*"
_INTERVAL = re.compile(rf"(?:范围|range)\D{{0,6}}?([\[(]){_NUMBER},{_NUMBER}([\])])", re.IGNORECASE)
_SIGN = re.compile(
    rf"{_MUST}(?: be)?\W{{0,9}}\w*\s*(?:(?P<above>>|大于)|≥|>=|大于等于)\s*0(?![.\d])"
    rf"|{_MUST}.{{0,9}}(?:非负|non-?negative)",
    re.IGNORECASE | re.ASCII,
)
_MARGIN = 2**-7
"""Every 16-bit float tells 1 from 1 less this."""
_CLAUSE = re.compile(r"(?:[^。；;，]|(?<=\d)，)+")
ABOUT_SHAPES = re.compile("shape|rank|维|dim|轴|长度|个数|类型|type", re.IGNORECASE)
SENTENCE_END = re.compile(r"[。；;\n]|\.\s")


def role_of(parameter: Parameter, definition: Definition) -> Role | None:
    """An integer is an index if nothing says otherwise, and other inputs are no integers."""
    if parameter.is_read_by_host or not set(parameter.dtypes) & _INDEX_DTYPES:
        return None
    name, text = snake_case(parameter.name), parameter.remark.text
    if _GROUPS.search(name):
        return "ends" if _SUMMED.search(text) else "counts" if _COUNTS.search(text) else "groups"
    if named := next((role for role, pattern in _ROLES.items() if pattern.search(name)), None):
        return named
    is_other = any(not set(each.dtypes) <= _INDEX_DTYPES for each in definition.inputs)
    return "index" if is_other and set(parameter.dtypes) <= _INDEX_DTYPES else None


def updated_inputs(definition: Definition) -> set[str]:
    """Those that the documents say the kernel changes, and that no output is named after."""
    return {
        each.name
        for each in definition.inputs
        if _IN_PLACE.search(each.remark.direction)
        or _says(_UPDATED, each.remark.text)
        or all(words in each.remark.text for words in ("mutable", "from a Variable"))
    } - {each.name for each in definition.outputs}


def last_axis_unit(definition: Definition) -> int:
    """What its README says that a last axis must be a multiple of. A block suits any dtype."""
    if _says(_ALIGNED, definition.readme):
        return BLOCK
    return 2 if any(_says(_EVEN, each.remark.text) for each in definition.inputs[:1]) else 1


def may_be_absent(parameter: Parameter, definition: Definition) -> bool:
    """An internal operator's callers leave out only what its README calls optional."""
    direction, text, _ = parameter.remark
    is_needed = definition.is_internal and direction and not _OPTIONAL.search(direction + text)
    return parameter.kind == "optional" and not is_needed


def is_scalar(parameter: Parameter) -> bool:
    """Whether it must have one element, and not only may."""
    sentences = SENTENCE_END.split(parameter.remark.text)
    return any(_SCALAR.search(each) and not _ALSO.search(each) for each in sentences)


def stated_range(parameter: Parameter) -> tuple[float, float] | None:
    """Its ends, which are moved inwards where the range leaves them out."""
    for clause in _CLAUSE.findall("。".join(_statements(parameter.remark.text))):
        if ABOUT_SHAPES.search(clause):
            continue
        if found := _INTERVAL.search(clause):
            opening, low, high, closing = found.groups()
            inwards = (float(high) - float(low)) * _MARGIN
            return float(low) + inwards * (opening == "("), float(high) - inwards * (closing == ")")
        if found := _SIGN.search(clause):
            return (_MARGIN if found["above"] else 0), math.inf
    return None


def is_sorted(parameter: Parameter) -> bool:
    name, said = snake_case(parameter.name), f"{parameter.remark.text}。{parameter.remark.rules}"
    return bool(_SORTED_NAME.search(name)) or _says(_SORTED, said)


def is_positive_definite(parameter: Parameter) -> bool:
    return _says(_DEFINITE, f"{parameter.remark.text}。{parameter.remark.rules}")


def limits_taken(definition: Definition) -> Iterator[str]:
    """What is not drawn, or not reported, because of the documents."""
    for each in definition.inputs:
        if ends := stated_range(each):
            yield f"{each.name} is drawn from {ends[0]:.3g} to {ends[1]:.3g}"
        if is_sorted(each):
            yield f"{each.name} is drawn sorted"
        if is_positive_definite(each):
            yield f"{each.name} is drawn positive definite"
    if (unit := last_axis_unit(definition)) > 1:
        yield f"the last axis is drawn as a multiple of {unit}"
    if updated := updated_inputs(definition):
        yield f"the kernel may write to {', '.join(sorted(updated))}"


@cache
def _says(pattern: re.Pattern[str], text: str) -> bool:
    """Remembered, since each launch asks, and the text may be a whole README."""
    return any(map(pattern.search, _statements(text)))


@cache
def _statements(text: str) -> list[str]:
    """Its sentences, without those that deny a rule or tell what happens outside one."""
    return [each for each in SENTENCE_END.split(text) if not _NO_RULE.search(each)]
