"""Running users' files, and the modules of theirs that those import, as they stand on disk.

Python keeps one module for each name, read once. Here a module is known by its file, so that two
folders may each have a `helper.py`, and it is read again when it, or one that it imports, has been
edited. Each keeps its own name, and stands in `sys.modules` whenever an import needs it there.
"""

import builtins
import contextlib
import hashlib
import importlib
import os
import pkgutil
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from daifugo_sim.players.sources import is_library_file

_LOADING = threading.RLock()
_UNITS: dict[tuple[str, str], "_Unit"] = {}  # by name and place
_RUN_BY_US = weakref.WeakSet[ModuleType]()
_LENT: set[str] = set()  # the folders that are on `sys.path` only because we put them there


def _text(file: str) -> bytes | None:
    try:
        with open(file, "rb") as stream:
            return stream.read()
    except OSError:
        return None


def _family(name: str) -> dict[str, ModuleType]:
    """The module that `sys.modules` has under a top-level name, with any submodules."""
    if not hasattr(top := sys.modules.get(name), "__path__"):
        return {name: top} if top else {}
    return {key: each for key, each in sys.modules.copy().items() if key.partition(".")[0] == name}


def _replace(name: str, modules: dict[str, ModuleType]) -> None:
    for key in _family(name):
        del sys.modules[key]
    sys.modules.update(modules)


def _home(spec: ModuleSpec | None) -> str:
    """A module's file, or a package's folder."""
    folders = spec.submodule_search_locations if spec else None
    return next(iter(folders or ()), spec.origin if spec else None) or ""


def _place(spec: ModuleSpec | None) -> str:
    return _home(spec) and os.path.realpath(_home(spec))


def _own_path() -> list[str]:
    return [entry for entry in sys.path if entry not in _LENT]


def is_installed(name: str) -> bool:
    """Whether an import of this name means Python's own module, a library's, or ours."""
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names or top == "daifugo_sim":
        return True
    spec = getattr(sys.modules.get(top), "__spec__", None) or PathFinder.find_spec(top, _own_path())
    return bool(top) and is_library_file(_place(spec))


def was_run_by_us(module: ModuleType) -> bool:
    """Whether a module came with a strategy's name, so that a plain import may not find it."""
    return module in _RUN_BY_US


def _is_behind_its_file(module: ModuleType) -> bool:
    """Whether the bytecode that Python kept when it imported a module is of an older file."""
    header = (_text(getattr(module, "__cached__", None) or "") or b"")[4:16]
    if len(header) < 12 or any(header[:4]) or not os.path.exists(str(module.__file__)):
        return False
    now = os.stat(str(module.__file__))
    return header[4:] != b"".join(
        (number % 2**32).to_bytes(4, "little") for number in (int(now.st_mtime), now.st_size)
    )


class _Unit:
    """One top-level module or package of the user's. It is its own finder and loader.

    Its imports look in `folder` first, as a script's do, though never to hide a library.
    """

    def __init__(self, name: str, folder: str) -> None:
        self.name, self.folder = name, folder
        self.modules: dict[str, ModuleType] = {}
        self.texts: dict[str, bytes | None] = {}  # by file, as they were read
        self.needs: dict[str, _Unit | None] = {}  # what each name that it has imported meant

    def is_stale(self) -> bool:
        """Whether it, or anything that it needs, has been edited since it was read."""
        units = [self]
        for unit in units:  # it grows as we go
            units += [each for each in unit.needs.values() if each and each not in units]
        return any(_text(file) != text for unit in units for file, text in unit.texts.items())

    def note(self, modules: dict[str, ModuleType]) -> None:
        """Take these as its modules, though Python may have imported some without us."""
        self.modules = modules
        for module in modules.values():
            file = getattr(module, "__file__", None) or ""
            if file.endswith(".py") and module not in _RUN_BY_US and file not in self.texts:
                self.texts[file] = _text(file)

    def run(self, module: ModuleType, file: str, text: bytes) -> None:
        """Run a module from its text: kept bytecode misses a second edit within a second."""
        self.texts[os.path.realpath(file)] = text
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        exec(compile(text, file, "exec", dont_inherit=True), vars(module))

    def find_spec(self, name: str, path: Sequence[str] | None, _: Any = None) -> Any:
        if name.partition(".")[0] != self.name:
            return None
        spec: Any = PathFinder.find_spec(name, path or [self.folder, *_own_path()])
        if spec and not spec.origin:  # a bare folder, which would go on to search all the path
            spec.submodule_search_locations = list(spec.submodule_search_locations)
        if spec and (not spec.origin or isinstance(spec.loader, SourceFileLoader)):
            spec.loader = self
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        file = module.__spec__.origin
        module.__loader__ = module.__spec__.loader = file and SourceFileLoader(
            module.__name__, file
        )
        self.modules[module.__name__] = module
        _RUN_BY_US.add(module)
        if file:
            self.run(module, file, Path(file).read_bytes())

    @contextlib.contextmanager
    def in_place(self) -> Iterator[None]:
        """Let its name mean this unit. That lasts, unless the user had imported another."""
        with _LOADING:
            others = {}
            if sys.modules.get(self.name) is not self.modules.get(self.name):
                others = _family(self.name)
                _replace(self.name, self.modules)
            sys.meta_path.insert(0, self)
            try:
                yield
            finally:
                sys.meta_path.remove(self)
                self.note(_family(self.name))
                if others and not (self.modules and others[self.name] in _RUN_BY_US):
                    _replace(self.name, others)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        top = self.name if level else name.partition(".")[0]
        if top not in self.needs:
            self.needs[top] = self if top == self.name else _unit_for(top, [self.folder], [])
        with unit.in_place() if (unit := self.needs[top]) else contextlib.nullcontext():
            return builtins.__import__(name, globals, locals, fromlist, level)


def _unit_for(name: str, first: list[str], last: list[str]) -> _Unit | None:
    """The user's unit that a name means now, if any, with these folders around the path."""
    if name == "__main__" or is_installed(name):
        return None
    imported = sys.modules.get(name)
    theirs = None if imported is None or imported in _RUN_BY_US else imported
    spec = PathFinder.find_spec(name, first)
    if not (spec and spec.origin):  # a bare folder counts only if nothing else has the name
        found = PathFinder.find_spec(name, [*first, *_own_path(), *last])
        spec = getattr(theirs, "__spec__", None) if theirs else found
    if not (place := _place(spec)):
        if not theirs and PathFinder.find_spec(name, [*_LENT]):  # another strategy's neighbour
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return None
    if (known := _UNITS.get((name, place))) and known.is_stale():
        del _UNITS[name, place]
    folder = os.path.dirname(os.path.abspath(_home(spec)))
    unit = _UNITS.setdefault((name, place), _Unit(name, folder))
    is_theirs = not (known and known.texts) and _place(getattr(theirs, "__spec__", None)) == place
    if is_theirs and not any(map(_is_behind_its_file, _family(name).values())):
        unit.note(_family(name))  # shared with the user, who may have set values in it
    return unit


def _lend(folder: str) -> None:
    """Put a folder on the path, for imports that go round us, such as pickle's."""
    if folder not in sys.path:
        sys.path.append(folder)
        _LENT.add(folder)


def run_file(path: Path) -> ModuleType:
    """A file as a module. It is run again only if it, or a module of the user's, was edited."""
    place = os.path.realpath(path)
    with _LOADING:
        unit = _UNITS.get(("", place))
        if unit is None or unit.is_stale():
            text, folder = path.read_bytes(), os.path.dirname(place)
            # The fingerprints in the saved runs of release aca86c0 depend on this name.
            name = f"_daifugo_{hashlib.sha256(os.fsencode(place) + text).hexdigest()[:16]}"
            unit, module = _Unit(name, folder), ModuleType(name)
            module.__file__, sys.modules[name] = str(path), module
            importlib.invalidate_caches()
            _lend(folder)
            near = [_unit_for(each.name, [folder], []) for each in pkgutil.iter_modules([folder])]
            with contextlib.ExitStack() as stack:
                for neighbour in filter(None, near):  # for `importlib`, which goes round us too
                    stack.enter_context(neighbour.in_place())
                unit.run(module, str(path), text)
            unit.needs |= {each.name: each for each in near if each and each.modules}
            unit.modules[name] = module
            _RUN_BY_US.add(module)
            _UNITS["", place] = unit
        return unit.modules[unit.name]


def import_module(name: str) -> ModuleType:
    """A module from the path or the working folder, likewise."""
    with _LOADING:
        importlib.invalidate_caches()
        _lend(os.getcwd())
        unit = _unit_for(name.partition(".")[0], [], [os.getcwd()])
        with unit.in_place() if unit else contextlib.nullcontext():
            return importlib.import_module(name)
