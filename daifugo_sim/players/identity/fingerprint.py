"""Telling whether two strategies are the same code reading the same values.

Each value is taken apart until only numbers, text and bytes are left. An object of no known kind is
asked for its parts as pickle would ask. One that will not say is `unknown`, and never counts as
equal to another. Saved runs hold these hashes: to change what goes into them strands those runs.
"""

import copyreg
import dis
import functools
import hashlib
import inspect
import marshal
import os
import pathlib
import sys
from collections.abc import Collection
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba.extending import is_jitted

from daifugo_sim.jit.introspection import arithmetic_of, is_compiled_once, source_and_types
from daifugo_sim.loading.code import codes_in
from daifugo_sim.loading.modules import FILE_MODULE, is_installed
from daifugo_sim.players.definition import BaseStrategy
from daifugo_sim.players.identity.ownership import is_own_module, package_of, under_its_name
from daifugo_sim.players.identity.references import references
from daifugo_sim.players.program import Program
from daifugo_sim.players.rng import SHARED_GENERATORS

_ATOMS = {type(None), type(...), bool, int, float, complex, str, bytes}
_SHARED_BY_CHANCE = (tuple, frozenset, CodeType, np.dtype)  # equal ones may be one object, or two
_SHOWN_IN_ENV = "daifugo_sim.encoding"
_HEAP_TYPE = 1 << 9  # the flag of a class that Python code has made
_CALL_FLAGS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
_ANY_NAME = {"globals", "eval", "exec", "__import__", "import_module"}

_BOOKKEEPING = {
    *("__module__", "__qualname__", "__doc__", "__firstlineno__", "__static_attributes__"),
    *("__dict__", "__weakref__", "__slotnames__", "_abc_impl", "__orig_bases__", "__parameters__"),
    *("__annotations__", "__annotate_func__", "__annotations_cache__", "__classdictcell__"),
    *("__dataclass_fields__", "__dataclass_params__"),
}
"""The members of a class that say where it stands, or repeat what its methods say."""


class Fingerprint(NamedTuple):
    """Hashes that are the same in every process, wherever the lines and the files stand."""

    whole: str
    code: str  # of the bytecode alone
    unknown: tuple[Any, ...]  # what could not be hashed

    @property
    def key(self) -> tuple[Any, ...]:
        """What is equal in this process only for equal strategies, while `unknown` is kept."""
        return self.whole, *map(id, self.unknown)


class _Unseen:
    """Stands for something that code fetches as it runs."""


def _fetches(step: dis.Instruction) -> bool:
    """Whether an instruction imports a user's module, makes a class, or finds a name by text."""
    match step.opname:
        case "IMPORT_NAME":
            return not is_installed(step.argval)
        case "LOAD_GLOBAL":
            return step.argval in _ANY_NAME
        case "LOAD_ATTR" | "LOAD_METHOD":
            return bool(step.argval == "import_module")
    return step.opname == "LOAD_BUILD_CLASS"


@functools.lru_cache(maxsize=4096)
def _out_of_sight(code: CodeType) -> tuple[_Unseen, ...]:
    """An `_Unseen` for each place where some code fetches what no fingerprint can follow."""
    steps = (step for inner in codes_in(code) for step in dis.get_instructions(inner))
    return tuple(_Unseen() for step in steps if _fetches(step))


@functools.lru_cache(maxsize=4096)
def _code_hash(code: CodeType) -> str:
    """The hash of what a code object does, without its name, its file or its lines."""
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    shape = arguments, code.co_argcount, code.co_flags & _CALL_FLAGS, code.co_freevars
    parts = [code.co_code, code.co_names, code.co_exceptiontable, shape, *code.co_consts]
    return _hash(_walk(parts, "")[1])


def _name_in_library(value: Any, package: str) -> str | None:
    """The name of a function or class that is some library's, or ours, and has one."""
    module, name = value.__module__ or "", value.__qualname__
    library = module.partition(".")[0]
    if library == "daifugo_sim" and not is_own_module(module, package):
        is_public = getattr(sys.modules[library], name, None) is value  # and its module may move
        module = f"{library}.env" if module.startswith(_SHOWN_IN_ENV) else module
        return f"{library if is_public else module}.{name}"
    if isinstance(value, type) and not value.__flags__ & _HEAP_TYPE:
        return f"{library}.{name}"
    found = None if is_own_module(module, package) else under_its_name(value)
    return f"{library}.{name}" if getattr(found, "__func__", found) is value else None


def _function_parts(function: FunctionType) -> list[Any]:
    """A function's code, defaults and attributes, and the outer values that it reads."""
    outer = references(function)
    defaults = [function.__defaults__, function.__kwdefaults__]
    unseen = *_out_of_sight(function.__code__), *_variables_named(function, outer.values())
    names = " ".join(map(".".join, outer))
    return [function.__code__, *defaults, vars(function) or None, names, *outer.values(), *unseen]


def _as_pickled(value: Any, package: str) -> list[Any]:
    """The parts of an object of no known kind, as its `__reduce_ex__` gives them."""
    reduce = copyreg.dispatch_table.get(type(value))
    reduced = reduce(value) if reduce else value.__reduce_ex__(4)
    # An author's object may leave things out of its pickle. Cython's functions only seem theirs.
    is_own = is_own_module(type(value).__module__, package) and "cython" not in type(value).__name__
    whole = [type(value), object.__getstate__(value)] if is_own else []
    if isinstance(reduced, str):  # it is known by this name
        wrapped = getattr(value, "__wrapped__", None)
        return [reduced, package_of(value) if wrapped is None and not is_own else wrapped, *whole]
    maker, arguments, state, items, pairs = (*reduced, None, None, None)[:5]
    return [type(value), maker, arguments, state, [*(items or ())], [*(pairs or ())], *whole]


def _path_parts(path: pathlib.Path, package: str) -> list[Any]:
    """The parts of a path: a file's content, or where a folder lies in the project."""
    if path.is_file():
        with path.open("rb") as file:
            return [path.name, hashlib.file_digest(file, "sha256").digest()]
    home = pathlib.Path(getattr(sys.modules.get(package), "__file__", None) or "_").resolve().parent
    is_near = path.is_relative_to(home) or path == home.parent
    return [os.path.relpath(path, home) if is_near else str(path), is_near]


def _variables_named(function: FunctionType, outer: Collection[Any]) -> list[Any]:
    """The environment's variables that a function may read: those whose names it holds."""
    if not any(value is os.environ or value is os.getenv for value in outer):
        return []
    values = [*outer, *(each for code in codes_in(function.__code__) for each in code.co_consts)]
    return [os.environ.get(name) for name in values if type(name) is str]


def _of_the_process(value: Any) -> bool:
    """Whether a value is a shared generator, a standard stream, or the whole environment."""
    shared = *SHARED_GENERATORS, sys.stdin, sys.stdout, sys.stderr, os.environ
    return any(value is each for each in shared)


def _parts(value: Any, package: str) -> list[Any]:
    """All that a value is made of. It raises if there is no telling."""
    kind = type(value)
    if kind in (list, tuple):
        return [marshal.dumps(value, 2)] if _ATOMS.issuperset(map(type, value)) else list(value)
    if kind in (dict, MappingProxyType):
        return [[*value], [*value.values()]] if value else []
    if kind in (set, frozenset):
        return sorted(value, key=lambda each: _sketch(each, package, 4))
    if kind is CodeType:
        return [_code_hash(value)]
    if kind is np.ndarray and not value.dtype.hasobject:
        content = np.ascontiguousarray(value).reshape(-1).view(np.uint8)
        return [value.dtype, str(value.shape), hashlib.sha256(content.data).digest()]
    if isinstance(value, np.dtype):
        return [repr(value) if value.names else value.str]
    if isinstance(value, BaseStrategy):  # what decides its play when another strategy calls it
        own = value.definition
        return [own.built_in or [own.plays, own.gives], own.may_compile, dict(value.parameters)]
    if isinstance(value, Program):  # its methods are ours, and lead to the whole package
        return [value.name]
    if is_compiled_once(value):
        return source_and_types(value)
    if kind is FunctionType or isinstance(value, type):
        if name := _name_in_library(value, package):
            wrapped = vars(value).get("__wrapped__")
            inner = wrapped if isinstance(wrapped, BaseStrategy) else None
            return [name, False, inner]  # saved runs' hashes have that False
        if kind is FunctionType:
            return _function_parts(value)
        members = {name: each for name, each in vars(value).items() if name not in _BOOKKEEPING}
        return [value.__name__, kind, value.__bases__, members]
    if isinstance(value, ModuleType):
        if not is_own_module(value.__name__, package):
            return [value.__name__]
        return [{name: each for name, each in vars(value).items() if not name.startswith("__")}]
    if is_jitted(value):  # a library's too, since it is compiled with the strategy
        return [*_function_parts(value.py_func), repr(arithmetic_of(value))]
    if isinstance(value, MethodType | staticmethod | classmethod):
        return [value.__func__, getattr(value, "__self__", None)]
    if isinstance(value, property):
        return [value.fget, value.fset, value.fdel]
    if isinstance(value, functools.cached_property):
        return [value.func]
    if isinstance(value, pathlib.Path):
        return _path_parts(value, package)
    if _of_the_process(value):
        return []
    if kind is _Unseen:
        raise LookupError(value)
    return _as_pickled(value, package)


def _sketch(value: Any, package: str, depth: int) -> str:
    """Enough of a set's member to put it in order. A tie can only make equal sets differ."""
    if type(value) in _ATOMS:
        return repr(value)
    if isinstance(value, type | FunctionType):
        return value.__name__
    if not depth:
        return ""
    if isinstance(value, set | frozenset):
        return str(sorted(_sketch(each, package, depth - 1) for each in value))
    return str([_sketch(part, package, depth - 1) for part in _parts(value, package)[:16]])


def _walk(roots: list[Any], package: str) -> tuple[list[Any], list[Any], list[Any]]:
    """Every value that the roots lead to, an atom that stands for each, and the unknown ones.

    The walk is breadth first. A number or a text is its own atom, a value met before is the place
    of its first atom, and any other value is its kind with the number of its parts.
    """
    found = list(roots)
    atoms: list[Any] = []
    unknown = []
    places: dict[int, int] = {}  # by a value's id, the index of its atom
    for value in found:  # it grows as we go
        if type(value) in _ATOMS:
            atoms.append(value)
        elif id(value) in places:
            atoms.append([places[id(value)]])
        else:
            if not isinstance(value, _SHARED_BY_CHANCE):
                places[id(value)] = len(atoms)
            try:
                parts = _parts(value, package)
            except Exception:  # an object's own code may raise anything
                parts = []
                unknown.append(value)
            is_basic = type(value).__module__ == "builtins"  # other kinds show in their parts
            atoms.append((type(value).__name__ if is_basic else "", len(parts)))
            found += parts
    return found, atoms, unknown


def _hash(atoms: list[Any]) -> str:
    content = marshal.dumps(atoms, 2)  # version 2 notes no sharing
    return hashlib.sha256(FILE_MODULE.sub(b"", content)).hexdigest()  # as in a logger's name


def fingerprint_of(strategy: BaseStrategy) -> Fingerprint:
    """A strategy's code and all that it reads, as they stand now. Set parameters are left out."""
    definition = strategy.definition
    roots = [definition.plays, definition.gives, definition.may_compile]
    found, atoms, unknown = _walk(roots, package_of(definition.plays))
    codes = sorted({_code_hash(value) for value in found if type(value) is CodeType})
    return Fingerprint(_hash(atoms), _hash(codes), tuple(unknown))


def hash_and_size(value: Any, package: str) -> tuple[str, int]:
    """The hash of any value of the author's in `package`, and how many values went into that."""
    found, atoms, _ = _walk([value], package)
    return _hash(atoms), len(found)


def all_read_by(strategy: BaseStrategy) -> list[Any]:
    """Every value that goes into a strategy's fingerprint."""
    definition = strategy.definition
    found, _, _ = _walk([definition.plays, definition.gives], package_of(definition.plays))
    return found
