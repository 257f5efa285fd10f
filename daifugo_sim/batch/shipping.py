"""Sending a job to a worker, so that it plays there as it would here."""

import functools
import io
import random
import sys
from collections.abc import Iterable, Sequence
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import cloudpickle
import numpy as np

from daifugo_sim.batch.plan import Plan
from daifugo_sim.batch.pools import Job
from daifugo_sim.errors import InputError
from daifugo_sim.players.sources import is_own, package_of
from daifugo_sim.players.strategy import Player

_SERVER_PACKAGES = ("dask", "distributed", "tornado")


def _shared_generator(library: str) -> Any:
    """The generator behind the functions of `random`, or of `np.random`."""
    function: Any = random.random if library == "python" else np.random.rand
    return function.__self__


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """After `from random import choice`, a copy of its generator would never be seeded."""
        for library in ("python", "numpy"):
            if value is _shared_generator(library):
                return _shared_generator, (library,)
        return super().reducer_override(value)


def _own_modules(player: Player) -> set[str]:
    """The user's modules that a strategy comes from, and all of theirs that those import."""
    package = package_of(player.strategy._plays)

    def homes(values: Iterable[Any]) -> set[str]:
        found = set()
        for value in values:
            if isinstance(value, ModuleType):  # `is_own` judges what a module defines
                value = type("Member", (), {"__module__": value.__name__})
            elif not isinstance(value, FunctionType | type):
                value = type(value)
            if value.__module__ in sys.modules and is_own(value, package):
                found.add(value.__module__)
        return found

    names = list(homes(player.reached))
    for name in names:  # it grows as we go
        names += homes(list(vars(sys.modules[name]).values())).difference(names)
    return {name for name in names if name.partition(".")[0] != "daifugo_sim"}


def pack(job: Job, plans: Sequence[Plan]) -> bytes:
    """A job with the users' own code inside it, for workers that lack their files."""
    names = {name for plan in plans for player in plan.players for name in _own_modules(player)}
    names -= {"__main__", *cloudpickle.list_registry_pickle_by_value()}
    modules = [sys.modules[name] for name in names]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(payload := io.BytesIO()).dump((job, any(plan.in_python for plan in plans)))
    except Exception as error:
        advice = "Create that object inside it instead."
        raise InputError(f"A strategy cannot be sent to the workers: {error}. {advice}") from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return payload.getvalue()


@functools.lru_cache(maxsize=8)
def unpack(payload: bytes) -> Job:
    """On a worker: the job."""
    job: Job
    job, in_python = cloudpickle.loads(payload)
    if in_python:
        _give_the_server_its_own_generator()
    return job


def _give_the_server_its_own_generator() -> None:
    """A worker draws from `random` on other threads, which would upset a strategy that does too."""
    own, shared = random.Random(), _shared_generator("python")

    def rebound(value: Any) -> Any:
        is_shared = isinstance(value, MethodType | BuiltinMethodType) and value.__self__ is shared
        return getattr(own, value.__name__) if is_shared else value

    stand_in = SimpleNamespace(**{name: rebound(value) for name, value in vars(random).items()})
    for package, module in list(sys.modules.items()):
        if package.partition(".")[0] in _SERVER_PACKAGES:
            for name, value in list(vars(module).items()):
                if (replacement := stand_in if value is random else rebound(value)) is not value:
                    setattr(module, name, replacement)
