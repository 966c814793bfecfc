"""The reference and the input script that an operator keeps for the vendor's test kit, TTK."""

import inspect
import io
import pkgutil
import random
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ascdiff.common.errors import shortage
from ascdiff.spec.neighbours import package_of

_ASSETS = Path("tests/assets")
_MOST_SECONDS = 20
"""Of processor time. Some scripts search at random for values that a shape does not have."""
_PACKAGES = {"cv2": "opencv-python", "sklearn": "scikit-learn", "yaml": "pyyaml"}


class ScriptFailed(Exception):
    """Its message says why, with no figures of the case."""


class ScriptUnavailable(ScriptFailed):
    """Nothing is wrong with the script, but it cannot be used here."""


class _TooSlow(BaseException):
    pass


class Scripts:
    """Each method raises `ScriptFailed`."""

    def __init__(self, folder: Path, names: Sequence[str], inputs: Sequence[str]) -> None:
        """`names` are those that the operator may be listed under."""
        self._assets, self._names, self._inputs = folder / _ASSETS, names, inputs
        self._modules: dict[str, dict[str, Any] | ScriptFailed] = {}

    @property
    def has_golden(self) -> bool:
        return (self._assets / "golden.py").is_file()

    @property
    def has_inputs(self) -> bool:
        """Whether a script makes the inputs valid. One that cannot be loaded may."""
        try:
            return self._input_script is not None
        except ScriptFailed:
            return True

    def expected(self, inputs: Sequence[Any], keywords: Mapping[str, Any]) -> tuple[Any, bool]:
        """What it returns, and whether it cast a float that no integer of that type can hold."""
        if (golden := self._golden) is None:
            raise ScriptUnavailable("golden.py names no function for this operator's kernel")
        with (
            _running("golden.py"),
            warnings.catch_warnings(record=True, action="always") as given,
            np.errstate(invalid="warn"),
        ):
            result = self._call(golden, self._in_order_of(golden, inputs), keywords)
        return result, any("invalid value encountered in cast" in str(w.message) for w in given)

    def customised(self, inputs: Sequence[Any], keywords: Mapping[str, Any], seed: int) -> Any:
        """None if there is no such script."""
        if (script := self._input_script) is None:
            return None
        states = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(seed % 2**32)
        if torch := sys.modules.get("torch"):
            torch.manual_seed(seed)
        try:
            with _running("its input script"):
                return self._call(script, inputs, keywords) or inputs
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])

    def is_quantised(self, dtype: str) -> bool:
        """Whether the operator allows outputs of this dtype to be off by one."""
        standards = getattr(self._spec("golden.py"), "tolerance", None)
        own = standards.get(dtype) if isinstance(standards, Mapping) else None
        return isinstance(own, Mapping) and own.get("standard") == "quant"

    @cached_property
    def _golden(self) -> Any:
        own = getattr(self._spec("golden.py"), "golden", None)
        return own or self._listed("golden.py", "__golden__")

    @cached_property
    def _input_script(self) -> Any:
        try:
            own = getattr(self._spec("golden.py"), "customize_inputs", None)
            own = own or self._listed("golden.py", "__input__")
        except ScriptFailed:  # `expected` says so.
            own = None
        return own or self._listed("input.py", "__input__")

    def _spec(self, file: str) -> Any:
        module = self._module(file)
        usual = "".join(map(str.capitalize, self._names[0].split("_"))) + "TestSpec"
        return self._named(module, module.get("__spec__")) or module.get(usual)

    def _listed(self, file: str, table: str) -> Any:
        module = self._module(file)
        listed = module.get(table)
        return self._named(module, listed.get("kernel")) if isinstance(listed, Mapping) else None

    def _named(self, module: dict[str, Any], table: object) -> Any:
        if not isinstance(table, Mapping):
            return None
        value = next((table[name] for name in self._names if name in table), None)
        return module.get(value) if isinstance(value, str) else value

    def _module(self, file: str) -> dict[str, Any]:
        if file not in self._modules:
            try:
                self._modules[file] = _executed(self._assets / file)
            except ScriptFailed as failure:
                self._modules[file] = failure
        if isinstance(module := self._modules[file], ScriptFailed):
            raise type(module)(str(module))
        return module

    def _in_order_of(self, golden: Any, inputs: Sequence[Any]) -> Sequence[Any]:
        """A function may name the inputs in another order than the definition's."""
        is_function = inspect.isfunction(golden)
        own = list(inspect.signature(golden).parameters)[: len(inputs)] if is_function else []
        if sorted(own) != sorted(self._inputs):
            return inputs
        return [inputs[self._inputs.index(name)] for name in own]

    def _call(self, script: Any, inputs: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        if isinstance(script, str):
            return pkgutil.resolve_name(script)(*inputs)
        if not inspect.isclass(script):
            return script(*inputs, **_accepted(script, keywords, len(inputs)))
        named = {**keywords, **dict(zip(self._inputs, inputs, strict=True))}
        instance: Any = script(**_accepted(script, named, 0))
        parameters = inspect.signature(instance).parameters
        if any(name in parameters for name in self._inputs):
            return instance(**_accepted(instance, named, 0))
        return instance(*inputs, **_accepted(instance, keywords, len(inputs)))


def _accepted(function: Any, keywords: Mapping[str, Any], positional: int) -> dict[str, Any]:
    parameters = list(inspect.signature(function).parameters.values())
    filled = {p.name for p in parameters[:positional] if p.kind is p.POSITIONAL_OR_KEYWORD}
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    names = (keywords.keys() if takes_any else {each.name for each in parameters}) - filled
    return {name: value for name, value in keywords.items() if name in names}


def _executed(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    package = package_of(path.parent)
    module = {"__name__": package, "__file__": str(path), "__package__": package}
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    with _running(path.name):
        exec(compile(path.read_bytes(), str(path), "exec"), module)
    return module


@contextmanager
def _running(name: str) -> Iterator[None]:
    try:
        with (
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            _time_limit(),
        ):
            yield
    except ModuleNotFoundError as error:
        module = str(error.name).partition(".")[0]
        advice = f"pip install {_PACKAGES.get(module, module)}"
        message = f"{name} imports {module}, which is not installed: {advice}"
        raise ScriptUnavailable(message) from None
    except _TooSlow:
        raise ScriptUnavailable(f"{name} took more than {_MOST_SECONDS} s") from None
    except (Exception, SystemExit) as error:
        cause = str(error).strip().partition("\n")[0]
        failure = ScriptFailed(f"{name} raised {type(error).__name__}: {cause:.120}")
        raise shortage(error) or failure from None


@contextmanager
def _time_limit() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        raise _TooSlow

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
