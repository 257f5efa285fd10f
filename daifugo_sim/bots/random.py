"""A baseline. The engine makes the same choice without a list, in `core.suited.uniform`."""

from daifugo_sim.bots import api as ds
from daifugo_sim.core.baselines import random_among, random_gift, random_move
from daifugo_sim.core.legality import is_exceptional
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.moves import as_group
from daifugo_sim.view.view import at_hand, scratch_of, table_of


def _choose(view: ds.View, moves: ds.Moves) -> int:
    """A uniform choice of move or gift: where it can be, the very one that the engine makes."""
    scratch = scratch_of(view)
    if scratch.draws == 0:  # else a caller has used the numbers behind the engine's choice
        table, rules = table_of(view), at_hand(view).rules
        if at_hand(view).phase == Phase.GIFT:
            choice = as_group(random_gift(view.hand, view.to_give, scratch.stream))
        elif is_exceptional(view.hand, table, rules):
            choice = random_among(moves, scratch.stream)
        else:
            choice = random_move(view.hand, table, rules, scratch.stream)
        scratch.draws = 2
        if choice in moves:  # a caller may offer fewer, and drawing again keeps those uniform
            return choice
    return int(moves[view.random_below(len(moves))])


@ds.strategy(give_back=_choose)
def random(view: ds.View, moves: ds.Moves) -> int:
    """Picks uniformly among the legal moves, the pass included."""
    return _choose(view, moves)
