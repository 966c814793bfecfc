"""A case, checked and turned into a launch that is ready for any back end."""

import hashlib
import inspect
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Annotated, Any, Literal, NotRequired, get_type_hints

import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from ascdiff.case.host_outcomes import HostFault, OperatorLaunch
from ascdiff.case.layout import Buffer, Layout, lay_out
from ascdiff.common.errors import InvalidCase, SpecError
from ascdiff.common.validation import causes
from ascdiff.findings.finding import Finding
from ascdiff.spec.data import MAX_ADDRESSES, MAX_BYTES, VERSION, Data, DataOnAddresses, check_size
from ascdiff.spec.kernel import Kernel
from ascdiff.spec.launch import Case, Launch, Reach
from ascdiff.spec.platform import chip_name
from ascdiff.spec.running import running_spec
from kernels_py.core.chips import CHIPS, Chip
from kernels_py.core.dtypes import Array
from kernels_py.core.faults import Check


@dataclass(frozen=True)
class Job:
    kernel: Kernel
    case: Case
    """As it was typed or drawn."""
    fields: Case
    """The case as the spec gets it: validated, with defaults, `seed` and `chip`."""
    chip: Chip
    launch: Launch
    layout: Layout
    reach: Reach | None
    generator: int
    """The version of the data generator that made its tensors."""
    padding: int
    """What the command line added to the spec's."""
    host_fault: HostFault | None = None
    """If set, the launch is empty and must not be run."""
    most_calls: int | None = None
    """Where a campaign gives up. Unlike a step budget, this leaves endless loops to be proved."""
    real_routines: bool = False
    """Whether the vendor's library routines run in place of our models of them."""

    @property
    def defines(self) -> Mapping[str, object]:
        return {**self.kernel.defines, **self.launch.defines}

    @cached_property
    def digest(self) -> str:
        """Identifies the bytes that the kernel is given. Empty if none were made."""
        if self.host_fault:
            return ""
        digest = hashlib.sha256()
        for buffer in self.layout.buffers:
            # An operator's outputs are shaped by host code, which a fix may change.
            if buffer.initial is not None and not (self.kernel.operator and buffer.given is None):
                digest.update(buffer.nbytes.to_bytes(8, "little"))
                digest.update(buffer.initial.data)
            elif buffer.is_blank and buffer.given is not None:
                digest.update(buffer.nbytes.to_bytes(8, "little"))
        if self.launch.args is not None:
            passed = [(each.buffer, _plain(each.value)) for each in self.layout.arguments]
            digest.update(json.dumps(passed).encode())
        return digest.hexdigest()[:16]

    def named(self, names: Sequence[str]) -> "Job":
        """With the buffers of its `args` named after these parameters."""
        # A faithful port's calls are compared with the original's, buffers' names included.
        if self.launch.args is None or self.kernel.has_faithful_port:
            return self
        return replace(self, layout=self.layout.named(names))

    def finding(self, backend: str, check: Check, message: str, **details: Any) -> Finding:
        """A finding on this case. `details` are more of `Finding`'s fields."""
        return Finding(
            kernel=self.kernel.name,
            spec=self.kernel.reference,
            backend=backend,
            check=check,
            message=message,
            case=self.case,
            chip=self.chip.name,
            reach=self.reach,
            input_bytes=self.layout.nbytes,
            digest=self.digest,
            generator=self.generator,
            padding=self.padding,
            real_routines=self.real_routines,
            **details,
        )


def _plain(value: object) -> object:
    """A scalar or a struct as JSON, whatever the order of its fields and its numpy types."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(name): _plain(value[name]) for name in sorted(value, key=str)}
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, Sequence) and not isinstance(value, str):
        return list(map(_plain, value))
    return value if isinstance(value, int | float | None) else str(value)


def prepare(
    kernel: Kernel,
    case: Case,
    drawn_as: Reach | None = None,
    limit: int = MAX_BYTES,
    generator: int = VERSION,
    padding: int = 0,
    on_addresses: bool = False,
) -> Job:
    """Runs the spec. Raises `InvalidCase` if it refuses, and `SpecError` if it fails.

    Only `case.huge` sets `on_addresses`.
    """
    case, fields = validate(kernel, case)
    wanted = _schema(kernel).parameters
    arguments = {name: value for name, value in fields.items() if name in wanted}
    chip, fault = CHIPS[fields["chip"]], None
    try:
        # References overflow and meet NaN on purpose.
        with running_spec(kernel), np.errstate(all="ignore"):
            seed = fields["seed"]
            data = (
                DataOnAddresses(seed, generator) if on_addresses else Data(seed, limit, generator)
            )
            launch = kernel.function(data, **arguments)
            if not isinstance(launch, Launch):
                raise TypeError(f"{kernel.name} returned {type(launch).__name__}, not a Launch")
            layout = lay_out(launch, max(kernel.padding, padding), on_addresses)
            if not on_addresses:
                _require_separate_reference(layout, data)
        check_size(layout.nbytes, MAX_ADDRESSES if on_addresses else limit)
    except InvalidCase as refusal:
        raise type(refusal)(f"{kernel.name}: {refusal}") from None
    except HostFault as raised:
        fault, launch = raised, Launch()
        layout = Layout([Buffer("inputs", fault.nbytes)], [], [], [])
    if drawn_as == "real" and isinstance(launch, OperatorLaunch) and launch.is_empty:
        raise InvalidCase(f"{kernel.name}: callers launch nothing if every output is empty")
    if kernel.operator and not (fault and fault.check == "state"):
        case.pop("after", None)  # It made no difference.
    reach = launch.reach or drawn_as
    kernel = kernel.built_for(chip)
    return Job(kernel, case, fields, chip, launch, layout, reach, generator, padding, fault)


def _require_separate_reference(layout: Layout, data: Data) -> None:
    """Otherwise the kernel would be given its own result, and a plain copy would pass."""
    inputs = {_place(b.given): b for b in layout.buffers if b.read_only and b.given is not None}
    for output in layout.outputs:
        assert output.expected is not None
        if (source := inputs.get(_place(output.expected))) and data.was_changed(output.expected):
            raise ValueError(
                f"{output.name} is {source.name} itself, which was changed in place; compute the "
                "reference from a copy or, if the kernel only copies, expect a copy"
            )


def _place(array: Array) -> tuple[int, int]:
    return array.__array_interface__["data"][0], array.nbytes


def validate(kernel: Kernel, case: Case) -> tuple[Case, Case]:
    """The case as plain JSON values, and as the spec gets it.

    Drawn cases go through JSON too, so that a replay cannot differ from the run that found it.
    """
    if "chip" in case:
        case = case | {"chip": chip_name(case["chip"])}
    try:
        text = json.dumps(case)
    except TypeError as error:
        raise SpecError(f"{kernel.file}: a case holds JSON values only: {error}") from None
    schema = _schema(kernel)
    try:
        return json.loads(text), schema.defaults | schema.adapter.validate_json(text)
    except ValidationError as error:
        raise InvalidCase(f"{kernel.name}: {causes(error, schema.names)}") from None


def case_fields(kernel: Kernel) -> tuple[str, ...]:
    return _schema(kernel).names


@dataclass(frozen=True)
class _Schema:
    adapter: TypeAdapter[Case]
    defaults: Case
    parameters: frozenset[str]
    names: tuple[str, ...]


@cache
def _schema(kernel: Kernel) -> _Schema:
    chips = tuple(chip.name for chip in kernel.chips)
    with running_spec(kernel):
        _data, *parameters = inspect.signature(kernel.function).parameters.values()
        hints = get_type_hints(kernel.function, include_extras=True)
        types: dict[str, Any] = {each.name: hints.get(each.name, Any) for each in parameters}
        types |= {"seed": Annotated[int, Field(ge=0, lt=2**64)], "chip": Literal[chips]}
        defaults: Case = {"seed": 0, "chip": chips[0]}
        defaults |= {p.name: p.default for p in parameters if p.default is not p.empty}
        fields = {name: NotRequired[t] if name in defaults else t for name, t in types.items()}
        case_type = TypedDict("Case", fields)  # type: ignore[misc]
        adapter = TypeAdapter(with_config(ConfigDict(strict=True, extra="forbid"))(case_type))
    names = frozenset(each.name for each in parameters)
    return _Schema(adapter, defaults, names, tuple(types))  # type: ignore[arg-type]
