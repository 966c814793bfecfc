"""Loads a spec's folder as a package, so that two folders can each have their own `helper.py`.

A spec says `import helper`, at any time and with no package name. So `__import__` is wrapped, and
turns that into `from . import helper` where the importing file is in such a folder. Every other
import passes through unchanged.
"""

import builtins
import hashlib
import os
import pkgutil
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any


class _Folder:
    def __init__(self, path: str) -> None:
        self.path = path
        self.package = f"ascdiff_spec_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"
        self.modules: set[str] = set()
        """The names of the modules and packages in it."""
        self._redirected: dict[tuple[str, bool], bool] = {}

    def redirects(self, name: str, from_package: bool) -> bool:
        """Whether `import name` means the package's module. The first answer is kept."""
        if (name, from_package) not in self._redirected:
            self._redirected[name, from_package] = self._decide(name, from_package)
        return self._redirected[name, from_package]

    def _decide(self, name: str, from_package: bool) -> bool:
        usual = _usual_folder(name)
        if usual == self.path:
            # Python finds the right file itself. A test module that pytest imported must share
            # that copy with the other tests, and no module should be run twice.
            return from_package and name not in sys.modules
        # An installed library comes first. `python -m` puts the working folder on the path.
        return usual in _folders or usual == os.getcwd()


_folders: dict[str, _Folder] = {}
"""By real path."""
_packages: dict[str, _Folder] = {}
_module_names: set[str] = set()
"""Those of every folder, so that most imports need only one look-up."""
_usual_import = builtins.__import__


def package_of(path: Path) -> str:
    """Makes a folder a package, and returns its name. Its `__init__.py`, if any, is not run."""
    global _usual_import
    if not _folders:
        _usual_import, builtins.__import__ = builtins.__import__, _import
    real = str(path.resolve())
    if real not in _folders:
        folder = _folders[real] = _Folder(real)
        spec = ModuleSpec(folder.package, None, is_package=True)
        spec.submodule_search_locations = [real]
        sys.modules[folder.package], _packages[folder.package] = module_from_spec(spec), folder
    folder = _folders[real]
    names = {module.name for module in pkgutil.iter_modules([real])}
    names |= {file.parent.name for file in path.glob("*/*.py")}  # Packages with no __init__.py.
    folder.modules = names - sys.stdlib_module_names
    _module_names.update(folder.modules)
    return folder.package


def _import(
    name: str,
    globals: Mapping[str, Any] | None = None,
    locals: Mapping[str, Any] | None = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    # C code, such as pickle's, passes a list, and then looks for the plain name in sys.modules.
    is_absolute_statement = level == 0 and not isinstance(fromlist, list)
    top = name.partition(".")[0]
    if is_absolute_statement and top in _module_names and globals:
        folder, from_package = _importers_folder(globals)
        if folder and top in folder.modules and folder.redirects(top, from_package):
            globals, level = {"__package__": folder.package}, 1
    try:
        return _usual_import(name, globals, locals, fromlist, level)
    except BaseException as error:
        # With this frame in its traceback, a user's failed import would look like our own fault.
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        raise


def _importers_folder(importer: Mapping[str, Any]) -> tuple[_Folder | None, bool]:
    """And whether the importer was loaded as part of that folder's package."""
    top = str(importer.get("__name__")).partition(".")[0]
    if top in _packages:
        return _packages[top], True
    return _folders.get(_folder_of(getattr(sys.modules.get(top), "__spec__", None))), False


def _usual_folder(name: str) -> str:
    """Where Python itself finds a top-level module, or "" if it is in no folder."""
    if name in sys.modules:
        return _folder_of(getattr(sys.modules[name], "__spec__", None))
    return _folder_of(find_spec(name))


def _folder_of(spec: ModuleSpec | None) -> str:
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    return os.path.realpath(os.path.dirname(place)) if place and os.path.isabs(place) else ""
