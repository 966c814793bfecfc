"""Giving each spec the modules beside it, though another spec's have the same names."""

import os
import pkgutil
import sys
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

_by_folder: dict[str, "Neighbours"] = {}


def neighbours_in(path: Path) -> "Neighbours":
    """Those of the specs in this folder, as it is now."""
    folder = str(path.resolve())
    own = _by_folder.setdefault(folder, Neighbours(folder))
    own.names = {module.name for module in pkgutil.iter_modules([folder])}
    own.names |= {file.parent.name for file in path.glob("*/*.py")}
    own.names -= sys.stdlib_module_names
    for other in _by_folder.values():
        if other is not own:
            own.contest(other.folder, other.names)
            other.contest(folder, own.names)
    # `python -m` puts the working folder first, even before a spec in it is loaded.
    if (working := os.getcwd()) != folder:
        own.contest(working, {name for name in own.names if PathFinder.find_spec(name, [working])})
    return own


class Neighbours:
    """Within a `with`, a name that another spec's folder has too means this folder's module.

    It is entered whenever a spec's code runs, since a function may import at any time.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.names: set[str] = set()
        self._contested: set[str] = set()
        self._rivals: set[str] = set()
        self._depth = 0
        self._swapped: list[str] = []
        self._ours: dict[str, dict[str, ModuleType]] = {}
        self._theirs: dict[str, ModuleType] = {}

    def contest(self, folder: str, names: set[str]) -> None:
        if shared := self.names & names:
            self._contested |= shared
            self._rivals.add(folder)

    def __enter__(self) -> None:
        self._depth += 1
        if self._depth > 1 or not self._contested:
            return
        for name in self._contested:
            if name in sys.modules:
                if not self._is_a_rivals(getattr(sys.modules[name], "__spec__", None)):
                    continue
                self._theirs |= _withdraw(name)
            sys.modules.update(self._ours.pop(name, {}))
            self._swapped.append(name)
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if self._depth or self not in sys.meta_path:
            return
        sys.meta_path.remove(self)
        for name in self._swapped:
            if _home(getattr(sys.modules.get(name), "__spec__", None)) == self.folder:
                self._ours[name] = _withdraw(name)
        sys.modules.update(self._theirs)
        self._swapped, self._theirs = [], {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Steps in only for a rival's module, so an installed library still comes first."""
        if name not in self._contested or not self._is_a_rivals(PathFinder.find_spec(name)):
            return None
        spec = PathFinder.find_spec(name, [self.folder])
        if spec and spec.submodule_search_locations:
            # A package with no __init__.py would otherwise take in the rival's folder too.
            spec.submodule_search_locations = [os.path.join(self.folder, name)]
        return spec

    def _is_a_rivals(self, spec: ModuleSpec | None) -> bool:
        return _home(spec) in self._rivals


def _home(spec: ModuleSpec | None) -> str | None:
    """The folder in which a top-level module or package was found."""
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    return _real_parent(place) if place else None


@cache
def _real_parent(place: str) -> str:
    return os.path.realpath(os.path.dirname(place))


def _withdraw(name: str) -> dict[str, ModuleType]:
    """Takes a module and its submodules out of `sys.modules`."""
    names, prefix = [name], f"{name}."
    if hasattr(sys.modules[name], "__path__"):
        names += [each for each in sys.modules if each.startswith(prefix)]
    return {each: sys.modules.pop(each) for each in names}
