"""The tables at which the environments are tested."""

from daifugo_sim.core.rules import switched_on
from daifugo_sim.run.signature import COVERED

RELEASED = [str(switched_on(COVERED, bits)) for bits in range(17)]
OTHERS = [
    *("tycoon", "president", "japanese", "players=3", "players=5", "players=6"),
    "japanese+players=3+jack-back+reverse=9+sequence-revolution=4",
    "players=5+jokers=2+sequence-jokers=inner+skip=57+reverse=49+pass-lock+leader=opener+foul-two",
    "players=6+big-groups+sequence-jokers=none+no-overlap+stop=28+opener=As+no-exchange",
    "uecda",
]
