"""Perft: counting the lines of play, which shows any wrong move or wrong effect at once."""

from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.table import in_play
from daifugo_sim.errors import whole_number
from daifugo_sim.game.game import Game, history_of


def _count(state: MatchState, depth: int) -> int:
    if not in_play(state.table):
        return 0
    moves = state.legal().tolist()
    if depth == 1:
        return len(moves)
    total = 0
    for move in moves:
        (child := state.copy()).apply(move)
        total += _count(child, depth - 1)
    return total


def perft(game: Game, depth: int) -> int:
    """How many ways there are to make exactly `depth` more decisions in the present hand."""
    return _count(history_of(game).state, depth) if whole_number("depth", depth, 0, 200) else 1
