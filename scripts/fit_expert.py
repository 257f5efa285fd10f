"""Fit `expert`'s weights by self-play. It takes about ten minutes on one core.

    python scripts/fit_expert.py

It is a policy gradient with a critic. The learner takes most seats and the lower rungs the rest,
under all 16 rule sets, so that it picks up nobody's habits in particular. The seed fixes the
result on one machine; another's floating point may lead to other weights that are as good.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from fitting import Adam, write_weights
from numpy.typing import NDArray

from daifugo_sim.batch.plan import Plan, strategies_from
from daifugo_sim.core.calling import view_of
from daifugo_sim.core.deciding import HAND_OVER, OUTSIDE, SEATED, play_on
from daifugo_sim.core.match import apply, deal_next, start_match
from daifugo_sim.core.moves import cards
from daifugo_sim.core.rules import first_rules
from daifugo_sim.core.seats import of_seat
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.state import MATCH, OFFER, blank, set_terms
from daifugo_sim.players.builtin import facts
from daifugo_sim.players.builtin.facts import MOVE_FACTS, PLAY_FACTS, POSITION_FACTS
from daifugo_sim.players.player import compiled_copy

Array = NDArray[Any]

SEED = 20_001
UNITS, CRITIC_UNITS = 32, 48
UPDATES, MATCHES, HANDS = 8000, 80, 4
RIVALS, RIVAL_SHARE = ("greedy", "greedy", "tips", "tips", "random"), 0.25
TRACE = 0.7  # how far a return looks past the critic's next guess
CURIOSITY = 0.015  # the reward for keeping a choice open

FACTS = MOVE_FACTS + POSITION_FACTS
SEATS = 4
CRITIC_FACTS = SEATS * MOVE_FACTS + POSITION_FACTS
MOST_DECISIONS = 250 * MATCHES

describe, spare_cards = compiled_copy(facts.describe), compiled_copy(facts.spare_cards)


class Batch(NamedTuple):
    """The learner's decisions in some matches."""

    sizes: Array  # how many moves and decisions there are so far
    inputs: Array  # these three have a row for each move that was weighed
    hidden: Array
    chances: Array
    starts: Array  # and the rest have one for each decision
    chosen: Array
    seats: Array
    known: Array  # the critic's inputs
    following: Array  # the same seat's next decision in the hand, or -1
    points: Array  # from the hand, less par


@numba.njit(fastmath=True)
def forward(inputs: Array, layer: Array, head: Array, hidden: Array) -> float:
    """A network's output. The last row of `layer` is its bias."""
    for unit in range(len(head)):
        hidden[unit] = layer[-1, unit]
    for fact, value in enumerate(inputs):
        if value != 0:
            for unit in range(len(head)):
                hidden[unit] += value * layer[fact, unit]
    total = np.float32(0)
    for unit in range(len(head)):
        hidden[unit] = max(hidden[unit], np.float32(0))
        total += hidden[unit] * head[unit]
    return float(total)


@numba.njit(fastmath=True)
def add(target: Array, at: int, share: float, source: Array) -> None:
    """Add a share of one row into another."""
    for index, value in enumerate(source):
        target[at + index] += share * value


@numba.njit
def choose(view: Any, hand: int, moves: Array, net: Any, batch: Batch, latest: Array) -> int:
    """Draw a move from the policy, and note the decision. `latest` has each seat's last facts."""
    moves, rows = describe(view, hand, moves)
    if len(moves) == 1:
        return int(moves[0])
    first, decision = batch.sizes
    chances = batch.chances[first : first + len(moves)]
    for index in range(len(moves)):
        inputs = batch.inputs[first + index]
        inputs[:] = 0
        add(inputs, 0, 1.0, rows[index])
        add(inputs, MOVE_FACTS, 1.0, rows[-1, :POSITION_FACTS])
        chances[index] = forward(inputs, net[0], net[1], batch.hidden[first + index])
    chances[:] = np.exp(chances - chances.max())
    chances /= chances.sum()
    pick = min(int(np.searchsorted(np.cumsum(chances), view.random())), len(moves) - 1)

    # The critic sees what the policy expects of its own move, and the rivals' hidden hands.
    known, place = batch.known[decision], 0
    known[:] = 0
    for index in range(len(moves)):
        add(known, 0, chances[index], rows[index])
    for step in range(1, SEATS):
        seat = (view.seat + step) % SEATS
        if view.counts[seat]:
            place += MOVE_FACTS
            add(known, place + PLAY_FACTS, 1.0, latest[seat, PLAY_FACTS:])
    add(known, SEATS * MOVE_FACTS, 1.0, rows[-1, :POSITION_FACTS])
    latest[view.seat] = rows[pick]

    batch.starts[decision], batch.chosen[decision] = first, first + pick
    batch.seats[decision] = view.seat
    batch.sizes[0], batch.sizes[1] = first + len(moves), decision + 1
    return int(moves[pick])


@numba.njit
def play_hand(match: Any, seated: Any, offer: Any, net: Any, batch: Batch) -> None:
    """Play the next hand of a match, with the learner in the outside seats."""
    deal_next(match, match.seen.rules)
    opening, latest = batch.sizes[1], np.zeros((SEATS, MOVE_FACTS), np.float32)
    while play_on(match, seated, offer) != HAND_OVER:
        view, move = view_of(match.seen, match.scratch[match.seen.seat]), 0
        for _ in range(max(1, view.to_give)):  # a gift goes a card at a time
            hand = view.hand ^ cards(move)
            moves = spare_cards(hand) if view.to_give else offer.moves[: offer.count]
            chosen = choose(view, hand, moves, net, batch, latest)
            move |= cards(chosen) if view.to_give else chosen
        apply(match, move)
    titles, later = match.titles, np.full(SEATS, -1)
    for decision in range(batch.sizes[1] - 1, opening - 1, -1):
        seat = batch.seats[decision]
        batch.points[decision] = (SEATS - 1) / 2 - of_seat(titles, seat)
        batch.following[decision], later[seat] = later[seat], decision


@numba.njit
def play_match(match: Any, number: int, seated: Any, offer: Any, net: Any, batch: Batch) -> None:
    """Play a match."""
    start_match(match, SEED, number, 0, SEATS)
    for _ in range(HANDS):
        play_hand(match, seated, offer, net, batch)


@numba.njit
def returns_for(values: Array, following: Array, points: Array) -> Array:
    """What each decision led to, part guessed and part seen."""
    returns = points.copy()
    for decision in range(len(values) - 1, -1, -1):
        then = following[decision]
        if then >= 0:
            returns[decision] = (1 - TRACE) * values[then] + TRACE * returns[then]
    return returns


class Network:
    """One hidden layer and one output, trained by Adam."""

    def __init__(self, inputs: int, units: int, random: np.random.Generator) -> None:
        layer = random.normal(0, 1.5 / np.sqrt(inputs), (inputs + 1, units))
        self.weights = layer.astype(np.float32), random.normal(0, 0.1, units).astype(np.float32)
        self._adam = Adam(self.weights)

    def hidden(self, inputs: Array) -> Array:
        """The hidden layer for each row."""
        return np.asarray(np.maximum(inputs @ self.weights[0][:-1] + self.weights[0][-1], 0))

    def learn(self, inputs: Array, hidden: Array, pull: Array, rate: float) -> None:
        """Move each row's output in the direction of its `pull`."""
        pull = pull.astype(np.float32)
        back = (hidden > 0) * pull[:, None]
        slopes = np.vstack([inputs.T @ back, back.sum(axis=0)]) * self.weights[1], pull @ hidden
        self._adam.step(slopes, rate)


def learn(policy: Network, critic: Network, batch: Batch, rate: float) -> None:
    """Take a step with each network."""
    rows, decisions = batch.sizes
    inputs, hidden, chances = (each[:rows] for each in batch[1:4])
    starts, chosen, _, known, following, points = (each[:decisions] for each in batch[4:])
    critic_hidden = critic.hidden(known)
    values = critic_hidden @ critic.weights[1]
    advantages = returns_for(values, following, points) - values
    critic.learn(known, critic_hidden, advantages, 0.0005 + 0.003 * rate)

    lengths, logs = np.diff(starts, append=rows), np.log(chances + 1e-9)
    entropies = np.repeat(-np.add.reduceat(chances * logs, starts), lengths)
    pull = -chances * (np.repeat(advantages, lengths) + CURIOSITY * (logs + entropies))
    pull[chosen] += advantages
    policy.learn(inputs, hidden, pull, 0.02 * rate)


def fit(updates: int) -> Array:
    """A row of weights for each fact, then the units' biases, then their outputs."""
    random, match, seated = np.random.default_rng(SEED), blank(MATCH), blank(SEATED)
    policy, critic = Network(FACTS, UNITS, random), Network(CRITIC_FACTS, CRITIC_UNITS, random)
    setups = [Setup(SEED, first_rules(bits), HANDS, "fixed") for bits in range(16)]
    rivals, most_rows = (
        Plan(strategies_from(RIVALS, 1, len(RIVALS)), setups[0]),
        12 * MOST_DECISIONS,
    )
    batch = Batch(
        sizes=np.zeros(2, np.int64),
        inputs=np.zeros((most_rows, FACTS), np.float32),
        hidden=np.zeros((most_rows, UNITS), np.float32),
        chances=np.zeros(most_rows, np.float32),
        starts=np.zeros(MOST_DECISIONS, np.int64),
        chosen=np.zeros(MOST_DECISIONS, np.int64),
        seats=np.zeros(MOST_DECISIONS, np.int64),
        known=np.zeros((MOST_DECISIONS, CRITIC_FACTS), np.float32),
        following=np.zeros(MOST_DECISIONS, np.int64),
        points=np.zeros(MOST_DECISIONS, np.float32),
    )
    for update in range(updates):
        lineups = random.choice(rivals.entries, (MATCHES, SEATS))
        lineups[random.random(lineups.shape) > RIVAL_SHARE] = OUTSIDE, OUTSIDE, 0, 0
        rules = random.integers(16, size=MATCHES) * (random.random(MATCHES) < 0.6)
        batch.sizes[:] = 0
        for row in range(MATCHES):
            seated.players[:SEATS] = lineups[row]
            set_terms(match.seen, setups[rules[row]])
            play_match(match, update * MATCHES + row, seated, blank(OFFER), policy.weights, batch)
        learn(policy, critic, batch, min(1 - update / updates, (update + 1) / 20))
        if update % 500 == 0:
            print(f"update {update} of {updates}", flush=True)
    return np.vstack(policy.weights)


if __name__ == "__main__":
    write_weights("players/builtin/expert_weights.py", __file__, fit(UPDATES), ".3f")
