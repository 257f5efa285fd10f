import ast
import importlib
import inspect
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import daifugo_sim as ds
from tests.release import surface

PACKAGES = ["daifugo_sim", "daifugo_sim.env", "daifugo_sim.testing"]
PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
UNIX_ONLY = {"curses", "fcntl", "grp", "posix", "pty", "pwd", "readline", "resource", "syslog"}
UNIX_ONLY |= {"termios", "tty"}


@pytest.mark.parametrize("name", PACKAGES)
def test_every_public_name_loads(name):
    package = importlib.import_module(name)
    assert dir(package) == sorted(set(package.__all__))
    for each in package.__all__:  # a submodule of the same name would hide it
        assert not isinstance(getattr(package, each), type(sys)), each
    with pytest.raises(AttributeError, match="no attribute 'nothing'"):
        package.nothing  # noqa: B018


def imported_by(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_no_module_needs_unix_to_import():
    files = Path(ds.__file__).parent.rglob("*.py")  # what is in a function or an `if` is not needed
    needed = {name for file in files for name in imported_by(ast.parse(file.read_bytes()).body)}
    assert "numba" in needed
    assert not needed & UNIX_ONLY


def as_listed(name, value):
    """A name as the reference page must have it: with its arguments, if users call it."""
    value = getattr(value, "py_func", value)
    if not (inspect.isfunction(value) or inspect.ismethod(value) or name == "Game"):
        return f"`{name}`"
    arguments = inspect.signature(value).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in arguments if each.name != "self"]
    return f"`{name}{inspect.Signature(bare)}`"


def test_the_reference_lists_every_public_name_with_its_arguments():
    packages = map(importlib.import_module, PACKAGES)
    names = [(name, getattr(each, name)) for each in packages for name in each.__all__]
    for kind in (ds.Answer, ds.Game, ds.Results, ds.State, ds.Strategy):
        members = [name for name in surface.members(kind) if not name.startswith("_")]
        names += [(f"{kind.__name__}.{name}", getattr(kind, name)) for name in members]
    page = (Path(__file__).parents[1] / "docs" / "reference.md").read_text("utf-8")
    assert [entry for pair in names if (entry := as_listed(*pair)) not in page] == []


def test_counts_may_be_written_as_floats_for_a_type_checker_too():
    for function in (ds.simulate, ds.compare, ds.tournament, ds.sweep, ds.balance, ds.tune):
        assert isinstance(1e6, inspect.signature(function).parameters["matches"].annotation)


def test_every_library_that_is_imported_is_declared():
    extras = [each for name, each in PROJECT["optional-dependencies"].items() if name != "dev"]
    declared = {
        Requirement(line).name for lines in [*extras, PROJECT["dependencies"]] for line in lines
    }
    files = Path(ds.__file__).parent.rglob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    imported = set(imported_by(nodes)) - sys.stdlib_module_names - {"daifugo_sim"}
    assert imported - declared == {"llvmlite", "dask"}  # numba and distributed each pin theirs


def test_an_intel_mac_gets_a_numba_that_has_a_wheel_for_it():
    def admits(numba, system, machine):
        wanted = [Requirement(line) for line in PROJECT["dependencies"] if line.startswith("numba")]
        here = {"sys_platform": system, "platform_machine": machine}
        return all(numba in r.specifier for r in wanted if not r.marker or r.marker.evaluate(here))

    assert [admits(each, "darwin", "x86_64") for each in ("0.62.1", "0.63.0")] == [True, False]
    assert admits("0.68.0", "darwin", "arm64")
