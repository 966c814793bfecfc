"""From a wrong output to the call that went wrong, or else to the calls that may have."""

from typing import NamedTuple

import numpy as np

from ascdiff.backends.explain import blaming, step_of
from ascdiff.case.layout import Buffer, flat_bytes
from ascdiff.findings.finding import Finding, Related
from kernels_py.core import blame
from kernels_py.core.excerpt import is_missing
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.lineage import Link, lineage
from kernels_py.core.recording import Call
from kernels_py.core.regions import Region
from kernels_py.core.run import Run
from kernels_py.core.thread_regions import thread_of
from kernels_py.core.validity import UNDEFINED

_MOVES = ("Copy", "DataCopy", "DataCopyPad")
_MOST_SHOWN = 8
_MOST_TRIED = 16


class _Culprit(NamedTuple):
    call: Call
    reason: str


def traced(finding: Finding, run: Run, buffer: GlobalBuffer, output: Buffer) -> Finding:
    """A finding on an output, with the calls behind its first bad element."""
    assert output.expected is not None
    offset = element = finding.offset or 0
    if finding.check == "uninitialised":
        offset += int((buffer.storage.validity.per_byte()[offset:] == UNDEFINED).argmax())
    producer = None if finding.check == "unwritten" else blame.producer(run, buffer, offset)
    if producer is None:
        return _never_stored(finding, run, buffer, offset)

    chain = lineage(run, buffer, offset)
    call, message = producer.call, finding.message
    others = [("stored here", store) for store in producer.stores]
    culprit = _stopped_short(run, buffer, element - output.expected.itemsize, chain)
    if finding.check == "uninitialised":
        origin = blame.undefined_origin(run, buffer, offset)
        others = [*(origin.related if origin else ()), *others]
        if origin and origin.call is call and origin.nearest_write and not producer.stores:
            # Nothing made the byte, so the line to mend is the one that stopped short of it.
            label, nearest = others.pop()
            culprit = _Culprit(nearest, label)
        elif origin and not origin.nearest_write:
            culprit = None  # A call made the undefined data, and the notes name it.
        elif culprit:
            others = [each for each in others if each[1] is not culprit.call]
            others += [("computed here", call)] * all(call is not other for _, other in others)
    else:
        culprit = culprit or _took_wrong_bytes(run, output, chain[0])
        culprit = culprit or _overwrote(run, buffer, offset, chain[0].call)
        if _only_copies(call):
            computing = (link.call for link in chain[1:] if not _only_copies(link.call))
            call = next(computing, call)
        others = _described(chain, producer.stores, but=culprit.call if culprit else call)
    if culprit:
        call, message = culprit.call, f"{message}; {culprit.reason}"
    if (thread := thread_of(call, buffer.name, offset)) is not None and call is chain[0].call:
        message += f"; thread {thread} stores it"
    related = [Related(label=label, step=step_of(other)) for label, other in others]
    details = {
        "related": related,
        "message": message,
        "line_is_certain": bool(culprit or not others),
    }
    return finding.model_copy(update=blaming(call, run.calls) | details)


def _line(call: Call) -> object:
    """One line may hold several calls."""
    return call.site, call.name


def _only_copies(call: Call) -> bool:
    """Whether it moves one stretch of bytes as it is, which seldom goes wrong by itself."""
    is_plain = all(type(access.region) is Region for access in call.accesses)
    return call.name in _MOVES and (is_plain or call.pipe == "MTE2")


def _never_stored(finding: Finding, run: Run, buffer: GlobalBuffer, offset: int) -> Finding:
    message = finding.message
    if finding.check == "mismatch":
        message += "; nothing stored it, so it still has its initial value"
    if nearest := blame.nearest_store(run, buffer, offset):
        details = {"message": f"{message}; this store came nearest"}
        return finding.model_copy(update=blaming(nearest, run.calls) | details)
    return finding.model_copy(update={"message": f"{message}; no call stores to this output"})


def _described(chain: list[Link], stores: tuple[Call, ...], but: Call) -> list[tuple[str, Call]]:
    """One call for each line, in the order of issue."""
    lines: dict[object, Call] = {}
    for call in (link.call for link in chain if _line(link.call) != _line(but)):
        lines.setdefault(_line(call), call)

    def label(call: Call) -> str:
        if call.pipe == "MTE3" or any(call is store for store in stores):
            return "stored here"
        only_reads = call.instructions and not any(each.write for each in call.instructions)
        return "loaded here" if call.pipe == "MTE2" or only_reads else "computed here"

    return [(label(call), call) for call in reversed([*lines.values()][:_MOST_SHOWN])]


def _stopped_short(
    run: Run, buffer: GlobalBuffer, previous: int, chain: list[Link]
) -> _Culprit | None:
    """The call that worked on the element at `previous`, and that nothing took over from."""
    store = chain[0].call
    beside = lineage(run, buffer, previous) if previous >= 0 else []
    if not beside or beside[0].call is not store:
        return None
    ours, theirs = ({link.call.step for link in each} for each in (chain, beside))
    if not (missing := [link for link in beside if link.call.step not in ours]):
        return None
    # Anything else that touched the element must be left over from an earlier tile.
    since = max(ours - theirs, default=None)
    if since is not None:
        between = (call for call in reversed(run.calls) if since < call.step < store.step)
        if not any(is_missing(call) or _line(call) == _line(store) for call in between):
            return None
    return _Culprit(missing[0].call, "this call makes the element before it, and stops short of it")


def _took_wrong_bytes(run: Run, output: Buffer, store: Link) -> _Culprit | None:
    """A copy-out whose source buffer held all the right values, made by the same line."""
    instruction = store.instruction
    if instruction is None or instruction.source is None or instruction.write is None:
        return None
    assert output.expected is not None
    read, write, size = instruction.reads[0], instruction.write, output.expected.itemsize
    if write.end > output.nbytes:
        return None
    right = write.take(flat_bytes(np.asarray(output.expected))).tobytes()
    if len({right[place : place + size] for place in range(0, len(right), size)}) < 2:
        return None  # One value may well be in the buffer by chance.
    length = min(read.runs()[1], write.runs()[1])
    rows = [right[place : place + length] for place in range(0, len(right), length)]
    if (found := _at_one_pitch(rows, instruction.source, size)) is None:
        return None
    start, pitch = found
    row, within = divmod(store.position, length)
    place = start + row * pitch + within
    taken = read.address_of(store.position)
    makers = [
        [_line(link.call) for link in lineage(run, read.buffer, address, store.call)[:1]]
        for address in (read.buffer.start + place, taken)
    ]
    if makers[0] != makers[1]:
        return None
    return _Culprit(
        store.call,
        f"this copy takes byte {taken - read.buffer.start} of {read.buffer.name}, and the right "
        f"value is at byte {place}",
    )


def _at_one_pitch(rows: list[bytes], source: bytes, size: int) -> tuple[int, int] | None:
    """Where in `source` the rows lie evenly spaced: the first one's start, and their pitch."""
    for start in _places(rows[0], source, 0, size):
        seconds = _places(rows[1], source, start + size, size) if len(rows) > 1 else [start]
        for pitch in (second - start for second in seconds):
            if all(source.startswith(row, start + i * pitch) for i, row in enumerate(rows)):
                return start, pitch
    return None


def _places(row: bytes, source: bytes, start: int, size: int) -> list[int]:
    places: list[int] = []
    while len(places) < _MOST_TRIED and (start := source.find(row, start)) >= 0:
        places += [start] * (start % size == 0)
        start += 1
    return places


def _overwrote(run: Run, buffer: GlobalBuffer, offset: int, store: Call) -> _Culprit | None:
    """A line that stores twice to one element, while it leaves others unwritten."""
    before = run.call_at(store.step - 1)
    earlier = lineage(run, buffer, offset, before)[:1] if before else []
    if earlier and _line(earlier[0].call) == _line(store) and buffer.validity() is not None:
        return _Culprit(store, "this store overwrites what it stored there before")
    return None
