"""The checks that hold the engine to the plain reference, and its two loops to each other."""

import functools

import numba
import numpy as np

import daifugo_sim as ds
from daifugo_sim.core.baselines import greedy_among, greedy_move
from daifugo_sim.core.cards import CARDS
from daifugo_sim.core.legality import Fault, fault, is_exceptional
from daifugo_sim.core.masks import masks_of
from daifugo_sim.core.plays import by_suit, move_of, play_of
from daifugo_sim.core.suited.options import options_for
from daifugo_sim.core.suited.uniform import count_plays, nth_play
from daifugo_sim.core.table import inverted
from daifugo_sim.game.game import history_of
from daifugo_sim.loops.driver import play_chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.positions import table_after
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.records.writing import record_of
from daifugo_sim.run.lineups import strategies_from
from daifugo_sim.testing import reference

KEYS = ("hand", "table", "revolution", "rules")


@functools.cache
def every_move():
    """The pass, and the plays of any table."""
    deck, rules = [*reference.DECK, "JK"], ["jokers=2", "big-groups", "sequence-jokers=beyond"]
    kinds = reference.groups, reference.sequences
    plays = [play for size in range(1, 14) for kind in kinds for play in kind(deck, size, rules)]
    return np.array([ds.PASS, *(ds.parse_move(play, rules) for play in plays)])


@functools.cache
def and_the_contests():
    plays = reference.legal_moves(" ".join(reference.DECK), rules="uecda")
    plays = [play for play in plays if len(play.split()) <= 13]  # no hand holds more
    return np.union1d(every_move(), [ds.parse_move(play, "uecda") for play in plays])


@numba.njit
def allowed(hand, table, rules, moves):
    legal = np.zeros(len(moves), np.bool_)
    for index in range(len(moves)):
        legal[index] = fault(hand, table, rules, moves[index]) == Fault.NONE
    return legal


def for_engine(position):
    hand, rules = ds.parse_cards(position["hand"]), masks_of(rules_from(position["rules"]))
    return hand, table_after(position["table"], position["revolution"], rules, 0)[0], rules


def documented_place(move):
    """The order that docs/view.md promises."""
    if move == "pass":
        return ()
    play, suits = reference.describe(move), sorted(reference.describe(move).real_suits)
    places = [place for place, card in enumerate(move.split()) if "JK" in card]
    within_rank = (suits, len(places), places) if play.is_sequence else (len(places), suits, move)
    return play.is_sequence, play.size, play.rank, within_rank


@numba.njit
def numbered(hand, table, rules):
    options = options_for(by_suit(hand), play_of(table.top).code, table, rules)
    return [move_of(nth_play(options, n, rules)) for n in range(count_plays(options, rules))]


def check_position(case, own=None):
    """The list and its order, `greedy`, the check of one move, and `random`'s numbering."""
    position = {key: case[key] for key in KEYS} | ({"rules": own} if own else {})
    expected = sorted(reference.legal_moves(**position), key=documented_place)
    hand, table, rules = for_engine(position)
    assert ds.moves(**position) == expected
    listed = np.array([ds.parse_move(move, position["rules"]) for move in expected])
    is_odd = is_exceptional(hand, table, rules)  # and so the masks are not asked
    greedy = reference.greedy_move(**position)
    assert ds.format_move(greedy_among(listed, inverted(table))) == greedy
    assert is_odd or ds.format_move(greedy_move(hand, table, rules)) == greedy
    held = and_the_contests()[and_the_contests() & CARDS & ~hand == 0]
    checked = held[allowed(hand, table, rules, held)].tolist()
    for moves in [checked] if is_odd else [checked, numbered(hand, table, rules)]:
        assert sorted(map(ds.format_move, moves)) == sorted(expected)


def decisions(record):
    for hand in record["hands"]:
        gifts = hand["exchange"][len(hand["exchange"]) // 2 :]
        yield from ((gift["from"], gift["cards"]) for gift in gifts)
        yield from hand["turns"]


def reference_for(record, own=None):
    deals = [hand["deal"] for hand in record["hands"]]
    draws = [hand.get("finish") for hand in record["hands"]]
    openers = [hand["turns"][0][0] for hand in record["hands"]]
    return reference.Match(deals, own or record["rules"], record.get("titles"), draws, openers)


def follow_in_the_reference(record, own=None):
    match = reference_for(record, own)
    for seat, move in decisions(record):
        assert seat == match.seat
        if record["players"][seat] == "greedy":
            assert move == match.greedy()
        match.play(move)
    assert match.over
    assert match.record() == {key: record[key] for key in ("format", "rules", "hands", "points")}


def follow_in_the_engine(record, own=None):
    """At every decision of the reference's record, the engine shows and offers the same."""
    match, finished = reference_for(record, own), ds.Game.from_record(record, rules=own)
    game, seats = finished.copy(), range(len(match.held))
    history_of(game).go_through([])
    for _, move in decisions(record):
        view = game.view()
        assert (game.over, game.seat, game.points) == (False, match.seat, match.points)
        assert game.held == [" ".join(cards) for cards in match.held]
        assert sorted(game.legal_moves()) == match.legal_moves()
        assert (view.task, view.direction) == (match.task, match.direction)
        assert view.waiting == tuple(seat in match.waiting for seat in seats)
        assert view.task != "play" or view.passed == tuple(
            seat in match.passed - {*match.places} for seat in seats
        )
        assert view.finished == tuple(match.places.get(seat, -1) for seat in seats)
        game.play(move)
        match.play(move)
    assert game.over
    assert game.to_record() == finished.to_record() == record


@ds.strategy(jit=True)
def by_history(view, moves):
    """Goes astray if anything that a lane hands over to its record is wrong."""
    total = view.hand % 1009 + view.unseen % 1013 + view.table % 1019 + view.locked_suits
    for seat, move in view.turns:
        total = (total * 31 + seat + move % 1021) % 1031
    for seat in range(view.rules.players):
        total += (seat + 1) * (view.counts[seat] + 3 * view.passed[seat] + view.points[seat])
        total += (seat + 2) * (view.waiting[seat] + view.finished[seat])
        total += view.handed_on[seat] % 1033 + view.discarded[seat] % 1039
    total += view.handed_in % 1049 + view.rank_locked + view.owed[0] + 2 * view.owed[1]
    return moves[(total + view.table_seat + view.inverted + view.direction) % len(moves)]


@ds.strategy(jit=True, give_back=by_history)
def choosing_by_history(view, moves):
    """Makes its own gifts and choices too."""
    return by_history(view, moves)


def assert_loops_agree(lineup, setup, first, count):
    plan = Plan(strategies_from(lineup[: setup.players], 3, 6), setup)
    in_lanes = play_chunk(plan, first, count)
    plain = play_chunk(plan, first, count, plan.blank_logs(1))
    np.testing.assert_array_equal(in_lanes.seatings, plain.seatings)
    np.testing.assert_array_equal(in_lanes.outcomes, plain.outcomes)
    play_chunk(plan, first, count, logs := plan.blank_logs(count))
    play_chunk(plan, first + count - 1, 1, last := plan.blank_logs(1))
    records = [record_of(list(each[-1]), setup, 0, lineup) for each in (logs, last)]
    assert records[0] == records[1]
