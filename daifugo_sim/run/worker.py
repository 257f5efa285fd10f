"""Sending a job to a worker, so that it plays there as it would here."""

import functools
import pickle
import random
import sys
from collections.abc import Sequence
from types import BuiltinMethodType, MethodType, SimpleNamespace
from typing import Any

from daifugo_sim.errors import InputError
from daifugo_sim.loops.plan import Plan
from daifugo_sim.players.identity import pickling
from daifugo_sim.players.rng import SHARED_GENERATORS
from daifugo_sim.run.pools import Job

_SERVER_PACKAGES = ("dask", "distributed", "tornado")


def pack(job: Job, plans: Sequence[Plan]) -> bytes:
    """A job with the users' own code inside it, for workers that lack their files."""
    strategies = [strategy for plan in plans for strategy in plan.strategies]
    try:
        return pickling.dumps((job, any(plan.in_python for plan in plans)), strategies)
    except Exception as error:
        advice = "Create that object inside it instead."
        raise InputError(f"A strategy cannot be sent to the workers: {error}. {advice}") from None


@functools.lru_cache(maxsize=8)
def unpack(payload: bytes) -> Job:
    """On a worker: the job."""
    unpacked: tuple[Job, bool] = pickle.loads(payload)
    job, in_python = unpacked
    if in_python:
        _give_the_server_its_own_generator()
    return job


def _give_the_server_its_own_generator() -> None:
    """A worker draws from `random` on other threads, which would upset a strategy that does too."""
    own, shared = random.Random(), SHARED_GENERATORS[0]

    def rebound(value: Any) -> Any:
        is_shared = isinstance(value, MethodType | BuiltinMethodType) and value.__self__ is shared
        return getattr(own, value.__name__) if is_shared else value

    stand_in = SimpleNamespace(**{name: rebound(value) for name, value in vars(random).items()})
    for package, module in list(sys.modules.items()):
        if package.partition(".")[0] in _SERVER_PACKAGES:
            for name, value in list(vars(module).items()):
                if (replacement := stand_in if value is random else rebound(value)) is not value:
                    setattr(module, name, replacement)
