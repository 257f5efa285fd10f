"""The engine specialised for the standard game, so that other options cost that game nothing.

A function that takes its masks through `specialised` is compiled with nearly all of them as
constants: four seats, one joker and no other option. It is the same source that serves any rules.
"""

from daifugo_sim.core.masks import Masks, masks_of, option_bits
from daifugo_sim.core.rules import HOUSE_RULES, Rules
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import lower_with_constants

# The masks that stay variable. They are cheap, and they cover the most played variations.
_VARIABLE = ("changed", "back", "suit_lock", "spade_three", "fallen_millionaire", "no_exchange")
_OTHER_OPTIONS = ~option_bits([*HOUSE_RULES, "no-exchange"])  # which set other masks than those
_CONSTANTS = [
    None if name in _VARIABLE else mask for name, mask in masks_of(Rules())._asdict().items()
]


@jitable
def fits_specialisation(rules: Masks) -> bool:
    """Whether code that was specialised plays these rules rightly."""
    return not rules.changed & _OTHER_OPTIONS


def specialised(rules: Masks) -> Masks:
    """Masks that fit the specialisation, as constants. They last until the caller returns."""
    return rules


lower_with_constants(specialised, _CONSTANTS)
