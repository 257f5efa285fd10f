"""Letting the compiler fold away what the first tables never use.

Their masks agree in all but the five first rules. A kernel that takes its masks through
`of_a_first_table` has the rest as constants: four seats, one joker and no other option. It is the
same source as serves any table, and a new option costs it nothing.
"""

from typing import Any

from numba.core import cgutils

from daifugo_sim.core.masks import Masks, masks_of
from daifugo_sim.core.rules import FIRST_RULES, first_rules
from daifugo_sim.jit.compiling import twin_of


def of_a_first_table(rules: Masks) -> Masks:
    """The same masks, whose `format` must be 1. They last until the caller returns."""
    return rules


@twin_of(of_a_first_table, lambda rules: rules(rules))
def _of_a_first_table(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    all_off, all_on = masks_of(first_rules(0)), masks_of(first_rules(2 ** len(FIRST_RULES) - 1))
    given = builder.bitcast(args[0], cgutils.intp_t.as_pointer())
    words = [
        cgutils.intp_t(off) if off == on else builder.load(cgutils.gep(builder, given, index))
        for index, (off, on) in enumerate(zip(all_off, all_on, strict=True))
    ]
    copy = cgutils.alloca_once_value(builder, cgutils.pack_array(builder, words))
    return builder.bitcast(copy, args[0].type)
