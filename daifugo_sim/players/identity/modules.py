"""Running users' files, and the modules of theirs that those import, as they stand on disk.

Python keeps one module for each name, read once. Here a module is known by its file, so that two
folders may each have a `helper.py`, and it is run again when it, one that it imports, or one of
their `Inputs` has changed. Each keeps its own name, and stands in `sys.modules` whenever an import
needs it there.
"""

import builtins
import contextlib
import dis
import hashlib
import importlib
import os
import pkgutil
import re
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from daifugo_sim.inputs import KEY, Inputs
from daifugo_sim.players.identity.ownership import is_library_file
from daifugo_sim.players.identity.references import codes_in
from daifugo_sim.players.identity.staleness import code_in, is_behind

FILE_MODULE = re.compile(rb"_daifugo_[0-9a-f]{16}")
"""The name of a strategy's file as a module, which changes with its place and its text."""

_LOADING = threading.RLock()
_UNITS: dict[tuple[str, str], "_Unit"] = {}  # by name and place
_RUN_BY_US = weakref.WeakKeyDictionary[ModuleType, Any]()  # with its spec, which a reload replaces
_ADOPTED = weakref.WeakKeyDictionary[ModuleType, Any]()  # likewise, those that the user imported
_RUNNING: list["_Unit"] = []
_LENT: list[str] = []  # the very strings that we added to `sys.path`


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
    return [entry for entry in sys.path if not any(entry is lent for lent in _LENT)]


def is_installed(name: str) -> bool:
    """Whether an import of this name means Python's own module, a library's, or ours."""
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names or top == "daifugo_sim":
        return True
    spec = getattr(sys.modules.get(top), "__spec__", None) or PathFinder.find_spec(top, _own_path())
    return bool(top) and is_library_file(_place(spec))


def was_run_by_us(module: ModuleType) -> bool:
    """Whether a module came with a strategy's name, so that a plain import may not find it."""
    return module in _RUN_BY_US and _RUN_BY_US[module] is module.__spec__


class _Unit:
    """One top-level module or package of the user's. It is its own finder and loader.

    Its imports look in `folder` first, as a script's do, though never to hide a library.
    """

    def __init__(self, name: str, folder: str) -> None:
        self.name, self.folder = name, folder
        self.modules: dict[str, ModuleType] = {}
        self.texts: dict[str, bytes | None] = {}  # by file, as they were read
        self.inputs = Inputs()
        self.needs: dict[str, _Unit | None] = {}  # what each name that it has imported meant
        self.specs: dict[ModuleType, Any] = {}  # to tell when the user has reloaded one
        usual = _place(PathFinder.find_spec(name, _own_path()))  # what the user's import would find
        self._may_stay = usual in ("", _place(PathFinder.find_spec(name, [folder])))

    def is_stale(self) -> bool:
        """Whether it, or anything that it needs, was edited or reloaded, or has other inputs."""
        units = [self]
        for unit in units:  # it grows as we go
            units += [each for each in unit.needs.values() if each and each not in units]
        is_edited = any(_text(file) != text for unit in units for file, text in unit.texts.items())
        specs = [pair for unit in units for pair in unit.specs.items()]
        is_reloaded = any(module.__spec__ is not spec for module, spec in specs)
        return is_edited or is_reloaded or any(unit.inputs.have_changed() for unit in units)

    def adopt(self, modules: dict[str, ModuleType]) -> None:
        """Share the modules that the user has imported, and may have set values in."""
        self.modules, self.specs = modules, {each: each.__spec__ for each in modules.values()}
        for module in modules.values():
            if not (file := getattr(module, "__file__", None) or "").endswith(".py"):
                continue
            code = code_in(file)
            self.texts[file] = _text(file) if code and not is_behind(module, code) else None
            for step in dis.get_instructions(code) if code else ():
                if step.opname == "IMPORT_NAME" and step.argval.partition(".")[0] in sys.modules:
                    self._need(step.argval.partition(".")[0], last=_LENT[::-1])

    def run(self, module: ModuleType, file: str, text: bytes) -> None:
        """Run a module from its text: kept bytecode misses a second edit within a second."""
        self.texts[os.path.realpath(file)] = text
        vars(module)["__builtins__"] = vars(builtins) | {
            "__import__": self._import,
            KEY: self.inputs,
        }
        code, folder = compile(text, file, "exec", dont_inherit=True), os.path.dirname(file)
        constants = [each for inner in codes_in(code) for each in inner.co_consts]
        _RUNNING.append(self)
        try:
            exec(code, vars(module))
        finally:
            _RUNNING.remove(self)
        values = [value for name, value in vars(module).items() if not name.startswith("__")]
        texts = {str(each) for each in constants + values if isinstance(each, str | Path)}
        self.inputs.note_texts(texts, os.path.abspath(folder))
        for value in vars(module).values():  # those that it loaded from their files by itself
            if type(value) is ModuleType and value.__name__ not in sys.modules:
                other = getattr(value, "__file__", None) or ""
                self.texts.setdefault(other, _text(other))

    def own(self, module: ModuleType) -> None:
        """Take a module that we are to run."""
        self.modules[module.__name__] = module
        self.specs[module] = _RUN_BY_US[module] = module.__spec__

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
        usual = file and SourceFileLoader(module.__name__, file)  # for tracebacks and pickles
        module.__loader__ = module.__spec__.loader = usual
        self.own(module)
        if file:
            self.run(module, file, Path(file).read_bytes())

    @contextlib.contextmanager
    def in_place(self) -> Iterator[None]:
        """Let its name mean this unit. That lasts, unless it means another to the user."""
        with _LOADING:
            present = sys.modules.get(self.name)
            is_swapped = present is None or present is not self.modules.get(self.name)
            others = _family(self.name) if is_swapped else {}
            if is_swapped:
                _replace(self.name, self.modules)
            sys.meta_path.insert(0, self)
            try:
                yield
            finally:
                sys.meta_path.remove(self)
                self.modules = _family(self.name)
                is_free = self._may_stay and (not others or was_run_by_us(others[self.name]))
                if is_swapped and not (self.modules and is_free):
                    _replace(self.name, others)

    def _need(self, name: str, last: Sequence[str] = ()) -> "_Unit | None":
        if name not in self.needs:
            path = map(os.path.abspath, _own_path())
            inner = [each for each in path if Path(each).is_relative_to(self.folder)]
            is_self = name == self.name
            self.needs[name] = self if is_self else _unit_for(name, [self.folder, *inner], [*last])
        return self.needs[name]

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        top = self.name if level else name.partition(".")[0]
        if (unit := self._need(top)) is None:
            _refuse_a_strangers(top)
        with unit.in_place() if unit and unit not in sys.meta_path else contextlib.nullcontext():
            return builtins.__import__(name, globals, locals, fromlist, level)


def _spec_for(name: str, first: list[str], last: list[str], theirs: Any) -> ModuleSpec | None:
    spec = PathFinder.find_spec(name, first)
    if spec and spec.origin:  # a bare folder counts only if nothing else has the name
        return spec
    if theirs:
        return getattr(theirs, "__spec__", None)
    return PathFinder.find_spec(name, [*first, *_own_path(), *last])


def _unit_for(name: str, first: list[str], last: list[str]) -> _Unit | None:
    """The user's unit that a name means now, if any, with these folders around the path."""
    if name == "__main__" or is_installed(name):
        return None
    imported = sys.modules.get(name)
    theirs = imported if isinstance(imported, ModuleType) and not was_run_by_us(imported) else None
    if not (place := _place(spec := _spec_for(name, first, last, theirs))):
        return None
    folder, known = os.path.dirname(os.path.abspath(_home(spec))), _UNITS.get((name, place))
    theirs = theirs if theirs and _place(theirs.__spec__) == place else None
    if theirs and _ADOPTED.get(theirs) is not theirs.__spec__:
        _ADOPTED[theirs] = theirs.__spec__
        known = _UNITS[name, place] = _Unit(name, folder)
        known.adopt(_family(name))
    if known is None or known.is_stale():
        known = _UNITS[name, place] = _Unit(name, folder)
        if theirs:  # our own copy serves only until they reload theirs
            known.specs[theirs] = theirs.__spec__
    return known


def _refuse_a_strangers(name: str) -> None:
    """Other strategies' folders are on the path, but which module plays must not hang on that."""
    is_theirs = name in sys.modules and not was_run_by_us(sys.modules[name])
    if is_theirs or is_installed(name) or PathFinder.find_spec(name, _own_path()):
        return
    if spec := PathFinder.find_spec(name, _LENT[::-1]):
        raise ModuleNotFoundError(
            f"No module named {name!r} is beside this file, or on the path. For another "
            f"strategy's, {_home(spec)}, put its folder on sys.path.",
            name=name,
        )


def is_current(module: ModuleType) -> bool:
    """Whether looking a module up again would give the same one. Nothing is run to find out."""
    units = [unit for unit in list(_UNITS.values()) if module in unit.modules.values()]
    return not any(unit.is_stale() for unit in units)


def _lend(folder: str) -> None:
    """Put a folder on the path, for imports that go round us, such as pickle's."""
    if folder not in sys.path:
        sys.path.append(folder)
        _LENT.append(folder)


def run_file(path: Path) -> ModuleType:
    """A file as a module. It is run again only if it is stale."""
    place = os.path.realpath(path)
    with _LOADING:
        unit = _UNITS.get(("", place))
        if unit is None or unit.is_stale():
            text, folder = path.read_bytes(), os.path.dirname(place)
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
            unit.own(module)
            _UNITS["", place] = unit
        for caller in _RUNNING[-1:]:  # a file that looks up another strategy by its name
            caller.needs[place] = unit
        return unit.modules[unit.name]


def import_module(name: str) -> ModuleType:
    """A module from the path or the working folder, likewise."""
    with _LOADING:
        importlib.invalidate_caches()
        _lend(os.getcwd())
        unit = _unit_for(name.partition(".")[0], [], [os.getcwd()])
        for caller in _RUNNING[-1:]:
            caller.needs[f"{name}:"] = unit
        with unit.in_place() if unit else contextlib.nullcontext():
            return importlib.import_module(name)
