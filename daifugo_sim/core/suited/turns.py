"""One game in each lane: where they are kept, and a turn in all of them."""

import numpy as np

from daifugo_sim.core.advance import Step, advance
from daifugo_sim.core.cards import Cards
from daifugo_sim.core.choices import BOMB, Choice, choice_due, count_owed
from daifugo_sim.core.effects import Changes, effects_of
from daifugo_sim.core.masks import Masks, has_choices
from daifugo_sim.core.own_effects import changes_at, key_of, slots_of
from daifugo_sim.core.own_rules import CHOICES_SHIFT
from daifugo_sim.core.plays import (
    Play,
    Suits,
    any_suit,
    by_suit,
    cards_in,
    either_hand,
    or_pass,
    play_of,
    subtract_suits,
)
from daifugo_sim.core.seats import MAX_SEATS, seat_bit
from daifugo_sim.core.table import Table, inverted, with_top, write_table
from daifugo_sim.jit.bits import lanes_where, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record, record_type

TABLE_FIELDS = len(Table._fields)

GAMES = record_type(
    hands=(np.int16, (MAX_SEATS, 4, WIDTH)),
    table=(np.int16, (TABLE_FIELDS, WIDTH)),
    keys=(np.int16, (4, WIDTH)),  # workspace: the parts of each lane's key to the own rules
    changes=(np.int16, (2, WIDTH)),  # and what is found there
)
"""A row for each word of the games' state, with a column for each lane. A table's top is a code."""


@jitable
def put_hand(games: Record, lane: int, seat: int, hand: Cards) -> None:
    """Set one seat's cards in one lane."""
    words = by_suit(hand)
    for suit in range(4):
        games.hands[seat, suit, lane] = words[suit]


@jitable
def put_table(games: Record, lane: int, table: Table) -> None:
    """Set one lane's table."""
    write_table(games.table[:, lane], with_top(table, play_of(table.top).code))


@jitable
def hand_at(games: Record, seat: int, players: int) -> Suits:
    """The hand of a seat, which may be another in each lane."""
    rows = games.hands[0]
    clubs, diamonds, hearts, spades = load(rows[0]), load(rows[1]), load(rows[2]), load(rows[3])
    for each in range(1, players):
        rows, is_it = games.hands[each & 7], seat == each
        clubs, diamonds = where(is_it, load(rows[0]), clubs), where(is_it, load(rows[1]), diamonds)
        hearts, spades = where(is_it, load(rows[2]), hearts), where(is_it, load(rows[3]), spades)
    return clubs, diamonds, hearts, spades


@jitable
def look_up_changes(games: Record, table: Table, play: Play, rules: Masks) -> Changes:
    """What the own rules change of each lane's play. The lanes look it up one by one."""
    keys, changes, slots = games.keys, games.changes, slots_of(rules.own)
    for row, part in enumerate((play.code, play.ranks, table.revolution, inverted(table))):
        store(keys[row], part)
    store(changes[0], 0)
    store(changes[1], 0)
    for lane in members_of(lanes_where(play.code)):
        code, ranks, order = int(keys[0, lane]), int(keys[1, lane]), keys[2:, lane]
        found = changes_at(slots, key_of(code, ranks, int(order[0]), int(order[1])))
        changes[0, lane], changes[1, lane] = found & 0xFFFF, found >> CHOICES_SHIFT
    return load(changes[0]), load(changes[1])


@jitable
def _give_and_bomb(games: Record, choice: Choice, card: Play, rules: Masks) -> int:
    """Change the hands that a choice is aimed at. It gives those seats that are left with none."""
    given = cards_in(card)
    bombed = where(choice.kind == BOMB, where(card.ranks, card.ranks, 1), 0)  # as in `as_listed`
    emptied = bombed & 0
    for seat in range(rules.players):
        is_target, left = choice.targets & seat_bit(seat), bombed & 0
        for suit in range(4):
            words = games.hands[seat & 7, suit]
            changed = where(bombed, load(words) & ~bombed, load(words) + given[suit])
            store(words, where(is_target, changed, load(words)))
            left |= changed
        emptied |= where(left, 0, is_target)
    return emptied


@jitable
def step_in_lanes(games: Record, table: Table, hand: Suits, play: Play, rules: Masks) -> Step:
    """Take a turn in every lane. Where the hand is over, the play must be the pass."""
    rest = subtract_suits(hand, cards_in(play))
    if rules.bomb:  # its card only names a rank
        rest = either_hand(count_owed(table.owed, BOMB), hand, rest)
    for seat in range(rules.players):
        for suit in range(4):
            words = games.hands[seat & 7, suit]
            store(words, where(table.seat == seat, rest[suit], load(words)))
    goes_out = where(play.code, any_suit(rest) == 0, 0)  # in such a lane any seat may be in turn
    made, mover, emptied = play, seat_bit(table.seat), goes_out & 0
    if has_choices(rules):
        emptied = _give_and_bomb(games, choice_due(table, rules), play, rules)
        made, goes_out = or_pass(table.owed == 0, play), where(emptied & mover, 1, goes_out)
    changes = look_up_changes(games, table, made, rules) if rules.own else (mover & 0, mover & 0)
    effects = effects_of(made, table.top, goes_out, table, changes, rules)
    after, skipped, fallen = advance(table, play.code, effects, emptied & ~mover, rules)
    return Step(after, effects, skipped, fallen)


@jitable
def take_turns(games: Record, table: Table, hand: Suits, play: Play, rules: Masks) -> Table:
    """`step_in_lanes`, for a caller that needs only the tables."""
    return step_in_lanes(games, table, hand, play, rules).table
