import pytest

from daifugo_sim.jit.records import record_type


def test_a_field_that_would_read_differently_without_the_jit_is_refused():
    with pytest.raises(TypeError, match="strides"):
        record_type("count", "strides")
