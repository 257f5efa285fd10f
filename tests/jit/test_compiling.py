import gc

import numba
import pytest

from daifugo_sim.jit.compiling import jitable, kernel


@pytest.mark.parametrize("was_on", [True, False])
def test_compiling_leaves_the_collector_as_it_was_even_if_it_fails(was_on):
    (gc.enable if was_on else gc.disable)()
    try:
        assert kernel(lambda: 7)() == 7
        assert gc.isenabled() == was_on
        with pytest.raises(numba.TypingError):
            kernel(lambda: object())()
        assert gc.isenabled() == was_on
    finally:
        gc.enable()


def test_each_functions_garbage_is_collected_as_it_is_finished(monkeypatch):
    monkeypatch.setattr(gc, "collect", (rounds := []).append)
    inner = jitable(lambda: 7)
    assert kernel(lambda: inner())() == 7
    assert rounds == [0, 0]
    assert numba.njit(lambda: 7)() == 7
    assert rounds == [0, 0]
