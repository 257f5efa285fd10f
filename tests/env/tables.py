"""The tables at which the environments are tested."""

from daifugo_sim.core.rules import switched_on
from daifugo_sim.run.signature import COVERED

RELEASED = [str(switched_on(COVERED, bits)) for bits in range(17)]
CHOICES = "japanese+give=7+discard=T+bomb=Q+skip=5+rank-lock"
OTHERS = [
    *("tycoon", "president", "japanese", "players=3", "players=5", "players=6"),
    CHOICES,
    "players=5+give=49+bomb=J+reverse=9+blind=5+exchange=3,1+points=9,4,0,0,-3",
    "partial-lock+completion+equal-covers+sequence-jokers=beyond+final-points=50,9,1,0",
    "japanese+players=3+jack-back+reverse=9+sequence-revolution=4",
    "players=5+jokers=2+sequence-jokers=inner+skip=57+reverse=49+pass-lock+leader=opener+foul-two",
    "players=6+big-groups+sequence-jokers=none+no-overlap+stop=28+opener=As+no-exchange",
    "uecda",
]
