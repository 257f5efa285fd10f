"""The contract that every strategy must keep."""

import copy
import random

from daifugo_sim.core.moves import size
from daifugo_sim.core.rules import HOUSE_RULES, Rules, switched_on
from daifugo_sim.errors import Count, whole_number
from daifugo_sim.game.game import Game, StrategyError, history_of
from daifugo_sim.loops.driver import play_chunk
from daifugo_sim.notation.cards import format_cards, parse_cards
from daifugo_sim.notation.rules import RulesLike, rules_from
from daifugo_sim.notation.turns import format_turn
from daifugo_sim.players.lookup import StrategyLike, get_strategy
from daifugo_sim.players.player import Player
from daifugo_sim.players.rng import borrowed_generators
from daifugo_sim.players.strategy import Strategy
from daifugo_sim.run.lineups import plan_for
from daifugo_sim.run.replaying import replay


def with_hidden_cards_moved(game: Game, seat: int, rng: random.Random) -> Game:
    """A copy of a game in which all that `seat` cannot see is changed.

    The others' hands and the blind cards are dealt anew, and what the others gave in mid-hand is
    lost.
    """
    twin = copy.copy(game)
    others = [other for other in range(game.rules.players) if other != seat]
    state = history_of(twin).state
    hands = state.held
    hidden = [card for other in others for card in format_cards(hands[other]).split()]
    hidden += format_cards(state.blind).split()
    rng.shuffle(hidden)
    blind = [card for card in hidden if card != "JK"][: size(state.blind)]
    hidden = [card for card in hidden if card not in blind]
    for other in others:
        hands[other] = parse_cards(" ".join(hidden.pop() for _ in range(size(hands[other]))))
    state.replace_hidden(seat, hands, parse_cards(" ".join(blind)))
    return twin


def _check_match(player: Strategy, game: Game, rng: random.Random) -> None:
    """Step through a match that was played in one go, asking again at each of its decisions."""
    played, seat = history_of(game).moves, 0
    has_state = Player(player, game.rules).seeds_generators  # a second ask would draw on
    history_of(game).go_through([])
    for move in played:
        if game.seat == seat and len(game.legal_moves()) > 1:
            blind = None if has_state else with_hidden_cards_moved(game, seat, rng)
            choice, made = game.ask(player), format_turn(history_of(game).state.phase, move)
            if choice != made or (blind and game.ask(player) != choice):
                raise AssertionError(
                    f"{player.name} is not repeatable: it chose {made} here, and then "
                    "something else. Keep state in view.memory, and draw from view.random()."
                    f"\n{game}"
                )
            if blind and (other := blind.ask(player)) != choice:
                raise AssertionError(
                    f"{player.name} depends on hidden cards: it chose {choice} here, but {other} "
                    f"when the others' cards were swapped among them.\n{game}"
                )
        game.play(move)


def _check_batches(lineup: list[StrategyLike], seed: int, rules: Rules) -> None:
    """Check that a batched strategy plays each match in a batch as it does alone."""
    plan = plan_for(lineup, seed, rules, 2, "balanced")
    together = play_chunk(plan, 0, 2 * rules.players).outcomes
    for number, outcomes in enumerate(together):
        if (outcomes != play_chunk(plan, number, 1).outcomes).any():
            raise AssertionError(
                f"{plan.strategies[0].name} plays match {number} of seed {seed} otherwise in a "
                "batch than alone. Each row's action must depend on that row only."
            )


def check_strategy(
    strategy: StrategyLike, *, rules: RulesLike = None, matches: Count = 16, seed: int = 0
) -> None:
    """Raise `AssertionError` unless a strategy is legal, repeatable and blind to hidden cards.

    It plays `matches` matches, going round the 16 sets of house rules unless given `rules`.
    """
    player, rng = get_strategy(strategy), random.Random(seed)
    given = None if rules is None else rules_from(rules)
    tried_in_batches = set[Rules]()  # those matches depend on the seed and the rules alone
    for number in range(whole_number("matches", matches, 1, 10**6)):
        chosen = given or switched_on(HOUSE_RULES, number)
        lineup: list[StrategyLike] = [player, "greedy", *["random"] * (chosen.players - 2)]
        try:
            game = replay(lineup, seed=seed, match=number, seats="fixed", rules=chosen)
            with borrowed_generators():
                _check_match(player, game, rng)
            if player.definition.is_batched and chosen not in tried_in_batches:
                tried_in_batches.add(chosen)
                _check_batches(lineup, seed, chosen)
        except StrategyError as error:
            raise AssertionError(str(error)) from error
