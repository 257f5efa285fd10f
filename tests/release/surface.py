"""Every public name with its arguments, and every command with its flags."""

import importlib
import inspect

import daifugo_sim as ds
from daifugo_sim import cli


def _arguments(value):
    value = getattr(value, "py_func", value)
    if not (inspect.isfunction(value) or inspect.ismethod(value) or value in (ds.Game, ds.Rules)):
        return []
    arguments = inspect.signature(value).parameters.values()
    return [
        f"{'*' if each.kind == each.KEYWORD_ONLY else place} {each.replace(annotation=each.empty)}"
        for place, each in enumerate(arguments)
    ]


def members(kind):
    """The names that we gave a class, or a base of it."""
    ours = [each for each in kind.__mro__ if each.__module__.startswith("daifugo_sim")]
    return [name for each in ours for name in vars(each)]


def surface():
    found = {}
    for package in map(
        importlib.import_module, ["daifugo_sim", "daifugo_sim.env", "daifugo_sim.testing"]
    ):
        for name in package.__all__:
            value = getattr(package, name)
            found[f"{package.__name__}.{name}"] = _arguments(value) if callable(value) else []
    for kind in (ds.Answer, ds.Game, ds.Results, ds.Rules, ds.Strategy, ds.View):
        for name in (name for name in members(kind) if not name.startswith("_")):
            found[f"{kind.__name__}.{name}"] = _arguments(getattr(kind, name))
    for name, command in cli.daifugo.commands.items():
        flags = [flag for each in command.params for flag in each.opts if flag.startswith("-")]
        found[f"daifugo {name}"] = flags
    return found
