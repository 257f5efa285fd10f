import ast
import importlib
import inspect
import sys
from pathlib import Path

import pytest

import daifugo_sim as ds
from tests.release import surface

PACKAGES = ["daifugo_sim", "daifugo_sim.env", "daifugo_sim.testing"]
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


def imported_at_the_top(file):
    """The modules that importing a file needs: not those in a function, an `if` or a `try`."""
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_no_module_needs_unix_to_import():
    needed = {
        m for file in Path(ds.__file__).parent.rglob("*.py") for m in imported_at_the_top(file)
    }
    assert "numba" in needed
    assert not needed & UNIX_ONLY


def as_listed(name, value):
    """A name as the reference page must have it: with its arguments, if users call it."""
    value = getattr(value, "py_func", value)
    if not (inspect.isfunction(value) or inspect.ismethod(value) or name in ("Game", "Rules")):
        return f"`{name}`"
    arguments = inspect.signature(value).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in arguments if each.name != "self"]
    return f"`{name}{inspect.Signature(bare)}`"


def test_the_reference_lists_every_public_name_with_its_arguments():
    packages = map(importlib.import_module, PACKAGES)
    names = [(name, getattr(each, name)) for each in packages for name in each.__all__]
    for kind in (ds.Answer, ds.Game, ds.Results, ds.Strategy):
        members = [name for name in surface.members(kind) if not name.startswith("_")]
        names += [(f"{kind.__name__}.{name}", getattr(kind, name)) for name in members]
    page = (Path(__file__).parents[1] / "docs" / "reference.md").read_text("utf-8")
    assert [entry for pair in names if (entry := as_listed(*pair)) not in page] == []
