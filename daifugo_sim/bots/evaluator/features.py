"""The evaluator's input features. Each has a row of weights for each mix of its axes' values.

A value beyond the end of its axis counts as the last. A *strength* is a rank in the order of the
revolution. A *level* says how many unseen cards are stronger: 0 to 3 exactly, and then by their
share. A rival's *order* counts from the next to play, among those still in.

Files of weights know a feature by its name and its axes. To change what one means, give it a new
name: users' files must play on as they did.
"""

import math

from daifugo_sim.jit.accumulator import Block


class Features(dict[str, dict[str, int]]):
    """The axes of each feature, by its name, in the order of their rows."""

    def __init__(self, first: int) -> None:
        self.stop = first  # one past the last row
        self.blocks: dict[str, Block] = {}

    def add(self, name: str, **axes: int) -> Block:
        """Add a feature with axes of these sizes. Gives its block of rows."""
        self[name] = axes
        self.blocks[name] = (self.stop, *axes.values())
        self.stop += math.prod(axes.values())
        return self.blocks[name]


NOTHING = 0
"""A row that is always zero."""

FEATURES = Features(NOTHING + 1)
LEVELS, KINDS, SHAPES, STRENGTHS = 10, 5, 8, 14
_feature = FEATURES.add

# The gates. These rows sum to the weights of the output layer, which so depend on the position.
GATE_TASK = _feature("gate: task", cover_lead_or_give=3, rivals_less_one=5)
GATE_CARDS = _feature("gate: cards held", cards=13)
GATE_SHORTEST = _feature("gate: shortest rival", cards=8)
GATE_CHOICE = _feature("gate: choice", bomb_give_or_discard=3, cards_in_fours=3)
GATE_PLAYERS = _feature("gate: players", players_less_three=4)
GATES = 4  # how many rows of them a position has. A choice in mid-hand has only its own
GATES_END = FEATURES.stop  # one past their last row

# The position.
HOUSE = _feature("house rules", jack_back=2, suit_lock=2, spade_three=2, fouls=2)
DECK = _feature("deck and plays", jokers=3, no_sequences=2, no_revolution=2, equal_covers=2)
TURNS = _feature("turn rules", pass_lock=2, uecda=2, stop_ranks=4)
SEAT = _feature("seat", players_less_three=4, title=6, rivals_less_one=5)
FALL = _feature("who can fall", nobody_self_or_rival=3, cards_to_give=3)
TABLE = _feature("table", shape=SHAPES, strength=STRENGTHS)
OWNER = _feature("table's owner", order=6, cards=5, rivals_waiting=3)
ORDER = _feature("order", revolution=2, jack_back=2, locked=2, unseen_four=2)
UNSEEN = _feature("unseen cards", pair_of_strengths=7, weaker=5, stronger=5)
MATCH = _feature("match", hands_left=5, lead_over_best_rival=13)
RIVAL_CARDS = _feature("rival's cards", order_and_rivals=15, cards_less_one=12)
RIVAL_ROLE = _feature("rival's role", order=5, title=6, waiting_owner_or_neither=3)
RIVAL_PASSES = _feature("rival's passes", order=5, weakest_single=8, weakest_pair=4)
RIVAL_POINTS = _feature("rival's points", order=5, hands_left=3, lead_over_it=9)
PARTNER = _feature("cards given", order=5, two_ranks=2, level=LEVELS, partners_cards=5)
MORE_RULES = _feature("more rules", rank_lock=2, partial_lock=2, completion=2, blind=3, skips=2)
CHOICE_RULES = _feature("choice rules", bombs=2, gives=2, discards=2, owed=4, rank_locked=2)
STAKES = _feature("stakes", first_gap=5, second_gap=5, third_gap=5)
RANK_HELD = _feature("each rank held", loose=5, level_or_stop=LEVELS + 1, ranks_that_cover=4)

# What a move leaves.
KEPT = _feature("kept", three_strengths=4, odd_counts=8, twice_or_more=8)
LEFT = _feature("left", cards=14, plays=9)
CONTROL = _feature("control", weak=7, strong=3, sure=4, keeps_lead=2)
WEAKEST = _feature("weakest", level=LEVELS, paired=2, next_level=LEVELS)
BEST = _feature("best", level=5, of_the_top_rank=3, pairs_over_best_pair=4, jokers=3)
RUNS = _feature("runs", kept=3, others=2, with_joker=3, longer=2)
SPECIAL = _feature("special", revolution=3, weak_surplus=5, spade_three=2, jacks=2)
SINGLES = _feature("singles", count=6, best=6, second_best=6, third_weakest=4)
GROUPS = _feature("groups", pairs=4, larger=3, over_weakest_pair=7, over_best_pair=4)
RACE = _feature("race", weak_less_others=8, covers=6, shortest_rival=4, plays=4)
ACTING = _feature("acting cards kept", bombs=3, gives=4, discards=4, skips=3)
FOULS = _feature("fouls", clean_plays=4, fouling_plays=4)

# The move itself. A *kind* is the pass, one card, two, more, or a gift. For the pass, the play in
# question is that on the table.
PLAY = _feature("play", shape=SHAPES, strength=STRENGTHS, left_of_its_ranks=3)
TAKEN = _feature("taken", shape=SHAPES, level=LEVELS, left_of_its_ranks=3)
COVERS = _feature("covers", kind=KINDS, level=LEVELS, rivals_able=4)
EFFECTS = _feature("effects", jokers=2, revolts=2, turns_back=2, lock_none_old_new=3, leads=2)
REPLY = _feature("own reply", kind=KINDS, none_some_stop_or_best=4, locked=2, level=5)
PASSED = _feature("rivals who passed on less", kind=KINDS, rivals=4, others_able=3, one_goes_out=2)
NEXT = _feature("next rival", kind=KINDS, cards_less_one=6, level=6)
HOLDERS = _feature("likely covers", kind=KINDS, next_rival=4, shortest_rival=4, rivals=4)
SHORTEST = _feature("shortest rival", kind=KINDS, cards_less_one=4, covers=6, order=3)
ACTS = _feature("acts", bombs=3, gives=3, discards=3, skips=3, reverses=2, locks_rank=2)
CHOSEN = _feature("chosen", bomb_give_or_discard=3, strength=STRENGTHS, own=4, unseen=5)
SUITED = _feature("in the same suits", kind=KINDS, own_none_some_or_best=3, unseen=5, locked=2)
PARTLY = _feature("in shared suits", kind=KINDS, own_none_some_or_best=3, unseen=5, locked=2)

ROWS = FEATURES.stop
