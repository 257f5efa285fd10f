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
from daifugo_sim.loading.code import codes_in, is_library_file
from daifugo_sim.loading.staleness import code_in, is_behind

FILE_MODULE = re.compile(rb"_daifugo_[0-9a-f]{16}")
"""The name of a strategy's file as a module, which changes with its place and its text."""

_LOADING = threading.RLock()
_TOP_LEVELS: dict[tuple[str, str], "_TopLevelModule"] = {}  # by name and real path
_RUN_BY_US = weakref.WeakKeyDictionary[ModuleType, Any]()  # with its spec, which a reload replaces
_ADOPTED = weakref.WeakKeyDictionary[ModuleType, Any]()  # the user's own imports, with their specs
_RUNNING: list["_TopLevelModule"] = []  # those whose code is being run, innermost last
_LENT: list[str] = []  # the very strings that we added to `sys.path`


def _text(file: str) -> bytes | None:
    """A file's bytes, or None if it cannot be read."""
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
    """Put these modules in `sys.modules`, in place of a top-level name and its submodules."""
    for key in _family(name):
        del sys.modules[key]
    sys.modules.update(modules)


def _home(spec: ModuleSpec | None) -> str:
    """A module's file, or a package's folder."""
    folders = spec.submodule_search_locations if spec else None
    return next(iter(folders or ()), spec.origin if spec else None) or ""


def _place(spec: ModuleSpec | None) -> str:
    """The real path of a module's file or a package's folder. It is empty if there is none."""
    return _home(spec) and os.path.realpath(_home(spec))


def _own_path() -> list[str]:
    """`sys.path` as the user has it, without the folders that `_lend` has added."""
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


class _TopLevelModule:
    """One top-level module or package of the user's, with its submodules and what they have read.

    It is its own finder and loader. Its imports look in `folder` first, as a script's do, though
    never to hide a library.
    """

    def __init__(self, name: str, folder: str) -> None:
        self.name, self.folder = name, folder
        self.modules: dict[str, ModuleType] = {}
        self.texts: dict[str, bytes | None] = {}  # by file, as they were read
        self.inputs = Inputs()
        self.needs: dict[str, _TopLevelModule | None] = {}  # what each imported name meant
        self.specs: dict[ModuleType, Any] = {}  # to tell when the user has reloaded one
        usual = _place(PathFinder.find_spec(name, _own_path()))  # what the user's import would find
        self._may_stay = usual in ("", _place(PathFinder.find_spec(name, [folder])))

    def is_stale(self) -> bool:
        """Whether it, or anything that it needs, was edited or reloaded, or has other inputs."""
        needed = [self]
        for each in needed:  # it grows as we go
            needed += [other for other in each.needs.values() if other and other not in needed]
        is_edited = any(_text(file) != text for each in needed for file, text in each.texts.items())
        specs = [pair for each in needed for pair in each.specs.items()]
        is_reloaded = any(module.__spec__ is not spec for module, spec in specs)
        return is_edited or is_reloaded or any(each.inputs.have_changed() for each in needed)

    def adopt(self, modules: dict[str, ModuleType]) -> None:
        """Share the modules that the user has imported, and may have set values in."""
        self.modules = modules
        self.specs = {each: each.__spec__ for each in modules.values()}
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
        code = compile(text, file, "exec", dont_inherit=True)
        folder = os.path.dirname(file)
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
        """As a finder on `sys.meta_path`: claim this module's name, and its submodules'."""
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
        """As a loader: run a module from its file, and leave it looking like any other."""
        file = module.__spec__.origin
        usual = file and SourceFileLoader(module.__name__, file)  # for tracebacks and pickles
        module.__loader__ = module.__spec__.loader = usual
        self.own(module)
        if file:
            self.run(module, file, Path(file).read_bytes())

    @contextlib.contextmanager
    def in_place(self) -> Iterator[None]:
        """A context in which an import of this module's name gives this module.

        It stays in `sys.modules` afterwards, unless the name means another module to the user.
        """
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

    def _need(self, name: str, last: Sequence[str] = ()) -> "_TopLevelModule | None":
        """The user's module that a name means when this one imports it, noted as a dependency."""
        if name not in self.needs:
            path = map(os.path.abspath, _own_path())
            inner = [each for each in path if Path(each).is_relative_to(self.folder)]
            first = [self.folder, *inner]
            self.needs[name] = self if name == self.name else _top_level_for(name, first, [*last])
        return self.needs[name]

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """The `__import__` that this module's code gets. It puts the module meant in place."""
        top = self.name if level else name.partition(".")[0]
        if (needed := self._need(top)) is None:
            _refuse_a_strangers(top)
        is_absent = needed not in sys.meta_path
        with needed.in_place() if needed and is_absent else contextlib.nullcontext():
            return builtins.__import__(name, globals, locals, fromlist, level)


def _spec_for(name: str, first: list[str], last: list[str], theirs: Any) -> ModuleSpec | None:
    """Where a name leads: to the `first` folders, the user's own import, the path, or `last`."""
    spec = PathFinder.find_spec(name, first)
    if spec and spec.origin:  # a bare folder counts only if nothing else has the name
        return spec
    if theirs:
        return getattr(theirs, "__spec__", None)
    return PathFinder.find_spec(name, [*first, *_own_path(), *last])


def _top_level_for(name: str, first: list[str], last: list[str]) -> _TopLevelModule | None:
    """The user's top-level module that a name means now, if any. A stale one is made anew.

    The `first` folders are searched before the path, and the `last` ones after it.
    """
    if name == "__main__" or is_installed(name):
        return None
    imported = sys.modules.get(name)
    theirs = imported if isinstance(imported, ModuleType) and not was_run_by_us(imported) else None
    spec = _spec_for(name, first, last, theirs)
    if not (place := _place(spec)):
        return None
    folder = os.path.dirname(os.path.abspath(_home(spec)))
    known = _TOP_LEVELS.get((name, place))
    theirs = theirs if theirs and _place(theirs.__spec__) == place else None
    if theirs and _ADOPTED.get(theirs) is not theirs.__spec__:  # newly imported, or reloaded
        _ADOPTED[theirs] = theirs.__spec__
        known = _TOP_LEVELS[name, place] = _TopLevelModule(name, folder)
        known.adopt(_family(name))
    if known is None or known.is_stale():
        known = _TOP_LEVELS[name, place] = _TopLevelModule(name, folder)
        if theirs:  # our own copy serves only until they reload theirs
            known.specs[theirs] = theirs.__spec__
    return known


def _refuse_a_strangers(name: str) -> None:
    """Raise if an import would find this name only in the folder of another strategy.

    Those folders are on the path, but which module plays must not hang on that.
    """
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
    owners = [each for each in list(_TOP_LEVELS.values()) if module in each.modules.values()]
    return not any(each.is_stale() for each in owners)


def _lend(folder: str) -> None:
    """Put a folder on the path, for imports that go round us, such as pickle's."""
    if folder not in sys.path:
        sys.path.append(folder)
        _LENT.append(folder)


def run_file(path: Path) -> ModuleType:
    """A file as a module. It is run again only if it is stale."""
    place = os.path.realpath(path)
    with _LOADING:
        top_level = _TOP_LEVELS.get(("", place))
        if top_level is None or top_level.is_stale():
            text = path.read_bytes()
            folder = os.path.dirname(place)
            name = f"_daifugo_{hashlib.sha256(os.fsencode(place) + text).hexdigest()[:16]}"
            top_level = _TopLevelModule(name, folder)
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(path)
            importlib.invalidate_caches()
            _lend(folder)
            beside = pkgutil.iter_modules([folder])
            near = [_top_level_for(each.name, [folder], []) for each in beside]
            with contextlib.ExitStack() as stack:
                for neighbour in filter(None, near):  # for `importlib`, which goes round us too
                    stack.enter_context(neighbour.in_place())
                top_level.run(module, str(path), text)
            top_level.needs |= {each.name: each for each in near if each and each.modules}
            top_level.own(module)
            _TOP_LEVELS["", place] = top_level
        for caller in _RUNNING[-1:]:  # a file that looks up another strategy by its name
            caller.needs[place] = top_level
        return top_level.modules[top_level.name]


def import_module(name: str) -> ModuleType:
    """A module from the path or the working folder. It is run again only if it is stale."""
    with _LOADING:
        importlib.invalidate_caches()
        _lend(os.getcwd())
        top_level = _top_level_for(name.partition(".")[0], [], [os.getcwd()])
        for caller in _RUNNING[-1:]:
            caller.needs[f"{name}:"] = top_level
        with top_level.in_place() if top_level else contextlib.nullcontext():
            return importlib.import_module(name)
