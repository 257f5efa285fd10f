import inspect
import logging
import math
import shlex
import sys
from functools import partial
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from daifugo_sim import InputError, cli
from daifugo_sim.core.match import state
from daifugo_sim.helpers.tiering import HELPERS
from daifugo_sim.jit import cache, tiers
from daifugo_sim.jit.compiling import JIT
from daifugo_sim.loops import driver
from daifugo_sim.players.identity import cache_key
from daifugo_sim.records import bulk

tiers.seconds_left = 0  # so that the clock does not decide which code is tested: see `each_tier`

_COMMON = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}
settings.register_profile("quick", derandomize=True, max_examples=60, **_COMMON)
settings.register_profile("thorough", max_examples=3000, **_COMMON)
settings.load_profile("quick")


def pytest_sessionstart():
    """Hypothesis also draws the constants of whichever of our modules are imported, seeded or not.

    Then an edit anywhere, or the order of the tests, would change every seeded test's examples.
    """
    providers = sys.modules.get("hypothesis.internal.conjecture.providers")  # old ones lack it
    if providers and settings().derandomize:
        providers.is_local_module_file = lambda path: False


@pytest.fixture(autouse=True, scope="session")
def every_kernel_can_be_kept():
    """One that calls a unit cannot, and would compile in every process. Make it a unit too."""
    save = cache.DiskCache.save_overload

    def checked(self, signature, compiled):
        assert not compiled.library.has_dynamic_globals, compiled.fndesc.qualname
        save(self, signature, compiled)

    cache.DiskCache.save_overload = checked


@pytest.fixture(autouse=True, scope="session")
def tests_do_not_extend_numba():
    """What a test teaches numba would keep every later test's strategies out of the cache."""
    extensions = cache_key.extensions

    def others():
        return (each for each in extensions() if "test_" not in cache_key._home(each))

    cache_key.extensions = others


collect_ignore = [] if sys.version_info < (3, 15) else ["env/test_agents.py"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except InputError as error:
        if collect_ignore and "needs PettingZoo" in str(error):
            pytest.skip(str(error))
        raise


@pytest.fixture
def plain_helpers(monkeypatch):
    """Have Python run the helpers uncompiled, however often this or an earlier test calls them."""
    for helper in HELPERS.values():
        monkeypatch.setattr(helper, "address", 0)
    with tiers.staying_uncompiled():
        yield


@pytest.fixture(params=["compiled", "uncompiled"])
def each_tier(request, monkeypatch):
    """Run a test twice: compiled, and as a new user meets it, with no code yet on disk."""
    if request.param == "compiled":
        return
    if not JIT:
        pytest.skip("With NUMBA_DISABLE_JIT the other run is uncompiled too.")
    monkeypatch.setattr(tiers, "seconds_left", math.inf)
    monkeypatch.setattr(cache.CacheEntry, "is_filled", lambda entry: False)
    plain_loop = driver._play_match.__wrapped__
    for module in (state, bulk):  # in which every kernel is tiered
        for name, value in list(vars(module).items()):
            plain = getattr(value, "__wrapped__", None)
            if inspect.isfunction(plain) and plain.__module__ == module.__name__:
                monkeypatch.setattr(module, name, partial(tiers.uncompiled, plain))
    monkeypatch.setattr(driver, "_play_match", partial(tiers.uncompiled, plain_loop))


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def daifugo(capsys, monkeypatch, tmp_path):
    """Run a command line in this process, at 80 columns, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(logging.getLogger("daifugo_sim"), "handlers", [cli._Notices()])

    def run(line):
        capsys.readouterr()
        return Ran(cli.run(shlex.split(line)), *capsys.readouterr())

    return run
