"""The features of a move itself: what it is, and who can answer it.

They are found in lanes, one for each candidate, which is why this code chooses with `where` and not
with `if`. They are in the order of strength that the move leaves.
"""

from typing import NamedTuple

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator import features as f
from daifugo_sim.bots.evaluator.counting import (
    THREE,
    Threats,
    above,
    by_strength,
    count_in,
    hand_shape,
    held,
    in_order,
    jokers_among,
    level_of,
    near_runs_in,
    runs_in,
    strength_of,
    threats_in,
)
from daifugo_sim.bots.evaluator.hands import hand_rows, race_row
from daifugo_sim.bots.evaluator.position import GIFT, PASSING, Rivals, play_shape, rivals_in
from daifugo_sim.bots.evaluator.situation import (
    BOMBING,
    Situation,
    hand_in,
    read_seat,
    read_situation,
    unseen_in,
)
from daifugo_sim.bots.evaluator.unusual import acting_row, acts_row, chosen_row, has_acting_ranks
from daifugo_sim.core.plays import (
    EVERY_RANK,
    LONE_JOKER_CODE,
    RUN,
    WILD,
    Play,
    Suits,
    any_suit,
    cards_in,
    count_cards,
    multiples,
    size_in,
)
from daifugo_sim.helpers.consequences import can_foul, has_own_rules, masks_in
from daifugo_sim.jit.accumulator import Block, Shorts, append_rows, row_in
from daifugo_sim.jit.bits import any_lane, highest_bit, lanes_where, lowest_bit, popcount, where
from daifugo_sim.jit.compiling import jitable

USUAL_ROWS = 22  # of a candidate, which count under any rules
MOVE_ROWS = USUAL_ROWS + 5  # with those for suit locks, fouls, and ranks that act
_OPEN_LEVEL = 5  # the coarse level of covers at which the lead is as good as lost, as by a pass


class Candidate(NamedTuple):
    """A move, unpacked. For the pass, the fields from `span` on are of the play on the table."""

    real: Suits
    jokers: int
    shape: int
    span: int  # the ranks that it takes up, by strength, with any that a joker stands for
    size: int
    is_run: int
    suits: int


@jitable
def _unpacked(move: Play, situation: Situation, inverted: int) -> Candidate:
    """A move as a `Candidate`, in an order of strength."""
    code = where(move.code, move.code, situation.top)
    is_run = (code & RUN) != 0
    length = where(is_run, size_in(code), 1)
    weakest = strength_of(code, inverted) - (length - 1) * inverted
    # Shifting one too far and back lets a run start at the place below the weakest rank.
    span = ((((1 << length) - 1) << ((weakest + 1) & 15)) >> 1) & EVERY_RANK
    shape = where(situation.to_give, GIFT, play_shape(move.code))
    real, jokers = by_strength(cards_in(move), inverted), jokers_among(cards_in(move))
    return Candidate(real, jokers, shape, span, size_in(code), is_run, code & 15)


@jitable
def _rivals_facing(play: Candidate, words: Shorts, players: int) -> tuple[int, int, int]:
    """How many rivals have enough cards to answer `play`, and how many of those passed on less.

    The third value is whether one of them holds just as many cards as it has.
    """
    able = passers = may_finish = play.size & 0
    locked_out = read_situation(words).locked_out
    is_answerable = (play.size > 0) & (play.size <= 13)
    as_weak = where((play.span != 0) & (play.size <= 2), (play.span << 1) - 1, 0)
    for steps in range(1, players):
        rival = read_seat(words, steps)
        is_able = where((locked_out >> rival.number) & 1, 0, rival.cards >= play.size)
        passed = where(play.size == 1, rival.passed_singles, rival.passed_pairs)
        able += is_able
        passers += where(passed & as_weak, is_able, 0)
        may_finish |= is_able & (rival.cards == play.size)
    return able * is_answerable, passers, may_finish


@jitable
def _holders_row(play: Candidate, words: Shorts, players: int, covers: int, kind: int) -> int:
    """The row for which rivals may well hold the ranks of these `covers`.

    A rival seldom keeps more of a rank that it has played.
    """
    of_next = of_shortest = holders = seen_one = covers & 0
    shortest = holders + 99
    for steps in range(1, players):
        rival = read_seat(words, steps)
        ranks = where(rival.cards >= play.size, popcount(covers & ~rival.played), 0)
        is_shorter = (rival.cards != 0) & (rival.cards < shortest)
        shortest, of_shortest = (
            where(is_shorter, rival.cards, shortest),
            where(is_shorter, ranks, of_shortest),
        )
        of_next, seen_one = where(seen_one, of_next, ranks), seen_one | rival.cards
        holders += ranks != 0
    return row_in(f.HOLDERS, kind, of_next, of_shortest, holders)


@jitable
def _in_suits(cards: Suits, suits: int) -> Suits:
    """Those of some cards that have one of these `suits`, which are four bits."""
    clubs, diamonds = where(suits & 1, cards[0], 0), where(suits & 2, cards[1], 0)
    return clubs, diamonds, where(suits & 4, cards[2], 0), where(suits & 8, cards[3], 0)


@jitable
def _run_starts(suit: int, jokers: int) -> int:
    """Where a run of three can start in a suit, with so many jokers to fill its gaps."""
    with_two_jokers = suit | (suit >> 1) | (suit >> 2)
    return where(jokers, where(jokers > 1, with_two_jokers, near_runs_in(suit)), runs_in(suit))


@jitable
def _matching_ranks(threats: Threats, cards: Suits, jokers: int, play: Candidate) -> int:
    """The ranks at which some cards can make a play of the same kind and size as `play`.

    It errs on the high side, and takes any run for one of three.
    """
    ranks = held(cards, play.size - jokers)
    if any_lane(play.is_run):
        runs = _run_starts(cards[0], jokers) | _run_starts(cards[1], jokers)
        runs |= _run_starts(cards[2], jokers) | _run_starts(cards[3], jokers)
        ranks = where(play.is_run, runs & threats.run_starts, ranks)
    return ranks


@jitable
def _covering_ranks(rules: ds.Rules, rank_locked: int, play: Candidate, is_turned: int) -> int:
    """The ranks at which a cover of `play` could start. If a jack `is_turned`, they are below."""
    lowest = lowest_bit(play.span)
    edge = where(play.is_run & rules.no_overlap, highest_bit(play.span), lowest)
    equal = where(play.is_run, 0, lowest * rules.equal_covers)
    ranks = where(is_turned & (lowest != 0), lowest - 1, above(edge))
    return where(rank_locked, ranks & ((lowest << 1) | (lowest >> 1)), ranks | equal)


@jitable
def _lock_after(rules: ds.Rules, situation: Situation, play: Candidate) -> int:
    """The suits that are locked once `play` is made, or 0 for none."""
    is_wild = (play.jokers != 0) | ((situation.top & WILD) != 0)
    is_definite = play.is_run | rules.uecda | (is_wild == 0)
    locks = is_definite & rules.suit_lock & (play.suits == (situation.top & 15))
    new_lock = where(locks & (play.shape != PASSING), play.suits, 0)
    return where(situation.lock, situation.lock, new_lock)


@jitable
def _count_covers(
    rules: ds.Rules, play: Candidate, threats: Threats, suits: int, covering: int
) -> tuple[int, int]:
    """The ranks at which unseen cards of these `suits` cover `play`, and how many covers there are.

    Covers of a single count by the card, and others by the rank. Jokers alone count as one more,
    as does the 3 of spades against a lone joker, which has no span.
    """
    is_single = play.size == 1
    unseen = _in_suits(threats.unseen, suits)
    ranks = _matching_ranks(threats, unseen, threats.jokers, play) & covering
    spade_three_is_out = rules.spade_three & (
        (threats.unseen[3] & in_order(THREE, threats.inverted)) != 0
    )
    trumps = where(play.span, threats.jokers >= play.size, is_single & spade_three_is_out)
    return ranks, where(is_single, count_in(unseen, covering), popcount(ranks)) + trumps


@jitable
def _suited_row(
    feature: Block,
    play: Candidate,
    rest: Suits,
    threats: Threats,
    covering: int,
    kind: int,
    lock: int,
) -> int:
    """The row for who has covers in the suits of `play`, which would start a lock or follow one."""
    theirs = _matching_ranks(threats, _in_suits(threats.unseen, play.suits), 0, play) & covering
    own = _matching_ranks(threats, _in_suits(rest, play.suits), 0, play) & covering
    none_some_or_best = (own != 0) + (own > theirs)
    return row_in(feature, kind, none_some_or_best, popcount(theirs), lock)


@jitable
def _play_rows(
    rules: ds.Rules,
    words: Shorts,
    play: Candidate,
    rest: Suits,
    threats: Threats,
    rivals: Rivals,
) -> tuple[tuple[int, ...], int, int, int]:
    """The features of a move that leaves the `rest` of a hand.

    Gives the rows that always count, the row that counts only under suit locks, the coarse
    level of its covers, and whether it is sure to keep the lead.
    """
    situation = read_situation(words)
    jokers_left = situation.jokers - play.jokers
    is_play = play.shape != PASSING
    kind = where(play.shape, where(play.size > 3, 3, play.size), 0)
    kind = where(play.shape == GIFT, 4, kind)

    # What the move does to the table, and so what a cover would need.
    acting = where(play.is_run & rules.uecda, play.span, any_suit(play.real))
    acting = where(play.is_run & rules.quiet_sequences, 0, acting)  # the ranks that take effect
    turns_back = (acting & threats.jacks) != 0
    revolts = threats.inverted != situation.revolution
    covering = _covering_ranks(rules, situation.rank_locked, play, turns_back | situation.jack_back)
    lock = _lock_after(rules, situation, play)
    none_old_or_new_lock = (lock != 0) + (lock != situation.lock)
    suits = where(lock, lock, 15)
    if rules.partial_lock:  # a lock on fewer suits than there are cards bars none outright
        suits = where((popcount(lock) < play.size) & (play.is_run == 0), 15, suits)

    # What the rivals can do about it. Nobody answers a stop, or a play on a lone joker.
    their_ranks, covers = _count_covers(rules, play, threats, suits, covering)
    able, passers, may_finish_rival = _rivals_facing(play, words, rules.players)
    on_joker = (situation.top == LONE_JOKER_CODE) & is_play
    able = where((acting & threats.stops) | on_joker, 0, able)
    covers = where(able, covers, 0)
    passers = where(able, passers, 0)
    level = level_of(threats, covers)
    coarse_level = (level + 1) >> 1

    # Whether this seat could cover it in turn: 0 no, 1 yes, 2 with a stop, 3 with the best cover.
    own_ranks = _matching_ranks(threats, _in_suits(rest, suits), jokers_left, play) & covering
    has_stop = (own_ranks & threats.stops) != 0
    reply = where(own_ranks, where(own_ranks >= highest_bit(their_ranks), 3, 1 + has_stop), 0)

    once, twice, _, _ = multiples(rest)
    left_of_its_ranks = popcount(once & play.span) + ((twice & play.span) != 0)
    strength = popcount((lowest_bit(play.span) - 1) & EVERY_RANK)  # 13 for jokers alone
    rows = (
        row_in(f.PLAY, play.shape, strength, left_of_its_ranks),
        row_in(f.TAKEN, play.shape, level, left_of_its_ranks),
        row_in(f.COVERS, kind, level, able),
        row_in(
            f.EFFECTS, play.jokers, revolts, turns_back, none_old_or_new_lock, situation.top == 0
        ),
        row_in(f.REPLY, kind, reply, lock, coarse_level),
        row_in(f.PASSED, kind, passers, able - passers, (covers > 0) & may_finish_rival),
        _holders_row(play, words, rules.players, where(able, their_ranks, 0), kind),
        row_in(f.NEXT, kind, rivals.next_cards - 1, coarse_level),
        row_in(f.SHORTEST, kind, rivals.shortest - 1, coarse_level, rivals.shortests_order),
    )
    suited_row = f.NOTHING
    if rules.suit_lock:
        suited_row = _suited_row(f.SUITED, play, rest, threats, covering, kind, lock)
    elif rules.partial_lock:
        shared = situation.lock | (play.suits & situation.top * is_play)
        suited_row = _suited_row(f.PARTLY, play, rest, threats, covering, kind, shared)
    return rows, suited_row, coarse_level, is_play & (play.shape != GIFT) & (covers == 0)


@jitable
def _left_by(play: Candidate, hand: Suits, is_bomb: int) -> Suits:
    """The real cards that a move leaves in a hand. A bomb takes its whole rank."""
    bombed = where(is_bomb, play.span, 0)
    clubs, diamonds = hand[0] & ~(play.real[0] | bombed), hand[1] & ~(play.real[1] | bombed)
    return clubs, diamonds, hand[2] & ~(play.real[2] | bombed), hand[3] & ~(play.real[3] | bombed)


@jitable
def rows_per_move(view: ds.View) -> int:
    """How many of a candidate's rows count under a view's rules."""
    if has_acting_ranks(view):
        return MOVE_ROWS
    return USUAL_ROWS + 2 * bool(view.rules.suit_lock | view.rules.partial_lock | can_foul(view))


@jitable
def list_move_rows(view: ds.View, words: Shorts, move: Play, place: int, active: Shorts) -> int:
    """List the rows of a `move`, which has a `place` among the candidates, in its situation.

    Gives a bit for each lane whose move forces a finish: it keeps the lead, and so do all but one
    of the plays that it leaves. The `view` is only for the rules.
    """
    rules, situation = view.rules, read_situation(words)
    rivals, hand = rivals_in(words, rules.players), hand_in(situation)
    inverted = situation.revolution ^ (place >= situation.first_revolution)
    threats = threats_in(
        view, unseen_in(situation), situation.levels_per_card, inverted, rivals.longest
    )
    play = _unpacked(move, situation, inverted)
    real = by_strength(hand, inverted)
    rest, jokers = (
        _left_by(play, real, situation.choice == BOMBING),
        jokers_among(hand) - play.jokers,
    )
    of_play, suited_row, level, keeps_lead = _play_rows(rules, words, play, rest, threats, rivals)
    size = count_cards(rest) + jokers
    shape = hand_shape(rules, rest, threats)
    of_rest, fouls_row, risky = hand_rows(rules, shape, size, jokers, threats, keeps_lead)
    of_race = race_row(shape, jokers, where(move.code, level, _OPEN_LEVEL), rivals.shortest)
    length = append_rows(
        active, 0, *of_play, *of_rest, of_race, suited_row, fouls_row * can_foul(view)
    )
    if has_acting_ranks(view):
        of_acts = acts_row(masks_in(view), situation, move)
        of_kept = acting_row(masks_in(view), rest, inverted)
        of_choice = chosen_row(situation, play.span, real, threats)
        append_rows(active, length, of_acts, of_kept, of_choice)
    return 0 if can_foul(view) | has_own_rules(view) else lanes_where(keeps_lead & (risky <= 1))
