import pytest

import daifugo_sim as ds
from daifugo_sim.game.knowledge import view_from
from daifugo_sim.game.positions import Trick
from daifugo_sim.notation.setup import setup_from

pytestmark = pytest.mark.usefixtures("each_tier")


def test_a_clue_about_one_rival_does_not_tilt_the_cards_that_nobody_holds():
    setup = setup_from(1, None, 1)
    view = view_from(setup, "4c 8d Ks 2h", Trick("7s", None, False), "", [3, 5, 2], None)[1]
    holds_a_seven = ds.sample_worlds(view, 4000)[:, 2] & ds.parse_cards("7h") != 0
    assert abs(holds_a_seven.mean() - 5 / 48) < 0.03
