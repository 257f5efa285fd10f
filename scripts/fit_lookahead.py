"""Fit the playout policy and the sampler's clues to `expert`'s play. It takes a few minutes.

    python scripts/fit_lookahead.py

Run it after fit_expert.py. Both fits are by maximum likelihood, on matches under all 16 rule sets
in which a few seats go to lower rungs.
"""

from typing import Any

import numba
import numpy as np
from fitting import Adam, write_weights
from numpy.typing import NDArray

from daifugo_sim.core.cards import RANKS
from daifugo_sim.core.deciding import PLAYER, SEATED, decide_move, exchange
from daifugo_sim.core.match import deal_next, start_match, take_turn
from daifugo_sim.core.moves import PASS, is_sequence, rank
from daifugo_sim.core.plays import by_suit, play_of
from daifugo_sim.core.rules import first_rules
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.state import (
    MATCH,
    OFFER,
    SEEN,
    blank,
    read_table,
    record_type,
    set_terms,
    write_table,
)
from daifugo_sim.core.suited.options import options_for
from daifugo_sim.core.table import Table, in_play
from daifugo_sim.players.lookahead.clues import CLUES, played_by_seat, read_clues
from daifugo_sim.players.lookahead.policy import (
    ANY_GROUP,
    OUTPUTS,
    SEQUENCE,
    TRUMP,
    UNIT_SHIFT,
    UNITS,
    sequence_choice,
)
from daifugo_sim.players.lookahead.sketch import FACTS, FAR, TRAITS, sketch_of
from daifugo_sim.players.lookup import get_strategy
from daifugo_sim.players.player import Player

Array = NDArray[Any]

SEED, DECISIONS, STEPS, BATCH = 20_002, 600_000, 12_000, 1024
PLAYERS = ["expert"] * 8 + ["tips", "greedy"]
TRUMP_CHOICE, SEQUENCE_CHOICE, PASS_CHOICE, CHOICES = range(RANKS, RANKS + 4)
FACT_SCALE, OUTPUT_SCALE = 64, 32  # of the two layers' integer weights
DECAY = 0.1  # which keeps them small enough for 16 bits

DECISION = record_type(
    *("chosen", "legal", "inverted"), facts=(np.int8, FACTS), traits=(np.int16, TRAITS)
)
SEATS = 4
GUESS = record_type("holder", "card", counts=(np.int8, SEATS), clues=(np.int8, (SEATS, CLUES)))
TERMS = np.zeros(16, SEEN)
for bits, terms in enumerate(TERMS):
    set_terms(terms, Setup(SEED, first_rules(bits), 4, "fixed"))


@numba.njit
def note_decision(seen: Any, table: Table, move: int, note: Any) -> bool:
    """Describe a choice as the policy would see it, and say whether the policy could make it."""
    hand, top, rules = by_suit(seen.hand), play_of(table.top).code, seen.rules
    options, table = options_for(hand, top, table, rules), Table(table[0], top, *table[2:])
    shortest = FAR
    for seat, count in enumerate(seen.counts):
        shortest = min(shortest, count if count and seat != seen.seat else FAR)
    sizes = seen.counts[seen.seat], seen.counts[table.owner], shortest
    sketch = sketch_of(hand, by_suit(seen.unseen), sizes, table, options, rules)
    for index in range(FACTS):
        note.facts[index] = sketch.facts[index]
    for index in range(TRAITS):
        note.traits[index] = sketch.traits[index] & 0x1FFF
    note.legal = sketch.playable | (options.trump != 0) << TRUMP_CHOICE | (top != 0) << PASS_CHOICE
    note.legal |= (sequence_choice(sketch, options, seen.rules).code != 0) << SEQUENCE_CHOICE
    note.inverted, note.chosen = options.inverted, rank(move)
    if move == PASS or is_sequence(move):
        note.chosen = SEQUENCE_CHOICE if move else PASS_CHOICE
    elif play_of(move).code == options.trump:
        note.chosen = TRUMP_CHOICE
    return bool(note.legal >> note.chosen & 1)


@numba.njit
def note_guess(match: Any, card: int, note: Any) -> bool:
    """Describe one card as the seat in turn sees it, and say whether a rival holds it."""
    seen, note.holder, note.card = match.seen, -1, card
    clues = read_clues(seen, played_by_seat(seen))
    for seat in range(SEATS):
        note.counts[seat] = seen.counts[seat] * (seat != seen.seat)
        if note.counts[seat] and match.hands[seat] >> card & 1:
            note.holder = seat
        for clue in range(CLUES):
            note.clues[seat, clue] = clues[seat, clue] >> card & 1
    # The sampler has the exchange's effect on strong cards, and on those given, by other means.
    return bool(note.holder >= 0 and not seen.gave >> card & 1 and (card < 40 or not seen.gave))


@numba.njit
def watch(
    match: Any, seated: Any, offer: Any, players: Array, decisions: Array, guesses: Array
) -> None:
    """Play matches until both arrays are full. The first of `players` is the one to imitate."""
    np.random.seed(SEED)
    noted = guessed = number = 0
    while noted < len(decisions) or guessed < len(guesses):
        match.seen, number = TERMS[np.random.randint(16) * (np.random.random() < 0.6)], number + 1
        start_match(match, SEED, number, 0, SEATS)
        for seat in range(SEATS):
            seated.players[seat] = players[np.random.randint(len(players))]
        for _ in range(4):
            deal_next(match, match.seen.rules)
            exchange(match, seated, offer, match.seen.rules)
            table = read_table(match.seen.table)
            while in_play(table):
                plays = seated.players[table.seat].plays
                move = decide_move(match, table, seated, offer, match.seen.rules)
                if offer.count > 1 and plays == players[0].plays:
                    if noted < len(decisions):
                        noted += note_decision(match.seen, table, move, decisions[noted])
                    if guessed < len(guesses):
                        guessed += note_guess(match, np.random.randint(53), guesses[guessed])
                table = take_turn(match, table, move)
            write_table(match.seen.table, table)


def surprise(logits: Array, allowed: Array, chosen: Array) -> Array:
    """The slope of the log-likelihood of each row's choice, by logit."""
    logits = np.where(allowed, logits, -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    slopes: Array = -odds / odds.sum(axis=1, keepdims=True)
    slopes[np.arange(len(chosen)), chosen] += 1
    return slopes


def fit_clues(guesses: Array) -> Array:
    """By how much each clue multiplies a seat's odds of holding a card."""
    weights, clues, counts = np.zeros(CLUES), guesses["clues"].astype(float), guesses["counts"]
    adam = Adam([weights])
    for step in range(200):
        logits = np.log(np.maximum(counts, 1)) + clues @ weights
        slopes = surprise(logits, counts > 0, guesses["holder"])
        adam.step([np.tensordot(slopes, clues)], 0.1 * (1 - step / 200))
    return np.exp(weights)[None]


def slopes_for(rows: Array, facts: Array, weights: list[Array]) -> tuple[list[Array], float]:
    """The slopes of a batch's log-likelihood, and how often the policy agrees with its teacher."""
    (first, second, per_rank), ranks, ones = weights, np.arange(RANKS), np.ones((len(rows), 1))
    traits = (rows["traits"][:, None, :] >> ranks[:, None] & 1).astype(float)
    strengths = np.where(rows["inverted"][:, None], RANKS - 1 - ranks, ranks)
    legal = rows["legal"][:, None] >> np.arange(CHOICES) & 1

    facts = np.hstack([facts, ones])
    units = np.hstack([np.maximum(facts @ first, 0), ones])
    outputs = units @ second
    groups = np.einsum("nrt,nt->nr", traits, outputs[:, :TRAITS])
    groups += outputs[:, [ANY_GROUP]] + per_rank * strengths
    logits = np.hstack([groups, outputs[:, [TRUMP, SEQUENCE]], 0 * ones])
    agreement = np.mean(np.where(legal, logits, -np.inf).argmax(axis=1) == rows["chosen"])

    pull = surprise(logits, legal, rows["chosen"])
    on_groups = pull[:, :RANKS]
    on_traits = np.einsum("nr,nrt->nt", on_groups, traits)
    on_outputs = np.column_stack([on_traits, on_groups.sum(axis=1), pull[:, RANKS:PASS_CHOICE]])
    on_units = on_outputs @ second[:-1].T * (units[:, :-1] > 0)
    slopes = [facts.T @ on_units - DECAY * first, units.T @ on_outputs - DECAY * second]
    return [*slopes, np.sum(on_groups * strengths)], float(agreement)


def fit_policy(decisions: Array, random: np.random.Generator) -> Array:
    """The policy's integer weights, laid out as it reads them."""
    mean, spread = decisions["facts"].mean(axis=0), decisions["facts"].std(axis=0)
    first = random.normal(0, 0.3, (FACTS + 1, UNITS))
    second, per_rank = random.normal(0, 0.1, (UNITS + 1, OUTPUTS)), np.zeros(1)
    weights, agreements = [first, second, per_rank], []
    adam = Adam(weights)
    for step in range(STEPS):
        rows = decisions[random.integers(len(decisions), size=BATCH)]
        slopes, agreement = slopes_for(rows, (rows["facts"] - mean) / spread, weights)
        adam.step(slopes, 0.02 * (1 - step / STEPS))
        agreements.append(agreement)
    print(f"The policy agrees with expert in {np.mean(agreements[-500:]):.1%} of these choices.")

    table = np.zeros((UNITS + 1, FACTS + 1 + OUTPUTS))
    table[:UNITS, :FACTS] = np.round(first[:-1].T / spread * FACT_SCALE)
    rounding = 1 << UNIT_SHIFT - 1
    table[:UNITS, FACTS] = first[-1] * FACT_SCALE - table[:UNITS, :FACTS] @ mean + rounding
    table[:UNITS, FACTS + 1 :] = second[:-1] * OUTPUT_SCALE
    table[UNITS, FACTS:] = (
        np.append(per_rank, second[-1]) * (FACT_SCALE >> UNIT_SHIFT) * OUTPUT_SCALE
    )
    return np.round(table).astype(np.int16)


def main() -> None:
    """Watch, fit and write."""
    ready = [Player(get_strategy(name)) for name in PLAYERS]
    players = np.array(
        [(each.entry(False, SEATS).address, *each.for_engine(SEATS)[1:]) for each in ready], PLAYER
    )
    decisions, guesses = np.zeros(DECISIONS, DECISION), np.zeros(DECISIONS // 4, GUESS)
    watch(blank(MATCH), blank(SEATED), blank(OFFER), players, decisions, guesses)
    write_weights("players/lookahead/clue_weights.py", __file__, fit_clues(guesses), ".2f")
    policy = fit_policy(decisions, np.random.default_rng(SEED))
    write_weights("players/lookahead/policy_weights.py", __file__, policy, "d")


if __name__ == "__main__":
    main()
