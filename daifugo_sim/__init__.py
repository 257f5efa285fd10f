"""Play millions of matches of Daifugo, and get answers with honest error bars.

The names load on first use, so that importing the package costs nothing.
"""

from typing import TYPE_CHECKING

from daifugo_sim import inputs as _inputs  # noqa: F401  (it must listen from now on)
from daifugo_sim.lazy import lazy_names
from daifugo_sim.version import __version__ as __version__

if TYPE_CHECKING:
    from daifugo_sim.analysis.advice import advise
    from daifugo_sim.analysis.balancing import balance
    from daifugo_sim.analysis.catalogue import strategies
    from daifugo_sim.analysis.comparison import compare
    from daifugo_sim.analysis.explaining import explain
    from daifugo_sim.analysis.reports import report
    from daifugo_sim.analysis.results import Results, load
    from daifugo_sim.analysis.reviews import review
    from daifugo_sim.analysis.rulebook import rules
    from daifugo_sim.analysis.simulation import export, simulate
    from daifugo_sim.analysis.sweeps import sweep
    from daifugo_sim.analysis.tournaments import tournament
    from daifugo_sim.analysis.training import train
    from daifugo_sim.analysis.tuning import tune
    from daifugo_sim.bots.expert import expert
    from daifugo_sim.bots.greedy import greedy
    from daifugo_sim.bots.lookahead.interface import move_scores, sample_worlds, solve
    from daifugo_sim.bots.lookahead.policies import play_out
    from daifugo_sim.bots.random import random
    from daifugo_sim.bots.search import search
    from daifugo_sim.bots.tips import tips
    from daifugo_sim.core.cards import JOKER
    from daifugo_sim.core.movegen import Moves
    from daifugo_sim.core.moves import PASS
    from daifugo_sim.core.rules import Rules
    from daifugo_sim.display.answers import Answer
    from daifugo_sim.display.readable import readable
    from daifugo_sim.encoding.batches import Batch
    from daifugo_sim.errors import (
        AmbiguousError,
        IllegalMoveError,
        InputError,
        Interrupted,
        MalformedError,
        RecordError,
        RunError,
    )
    from daifugo_sim.game.game import Game, StrategyError
    from daifugo_sim.helpers.cards import (
        add_cards,
        cards,
        count_rank,
        has_eight,
        has_joker,
        rank_counts,
        remove_cards,
        size,
        suits,
    )
    from daifugo_sim.helpers.consequences import (
        flips,
        fouls,
        leaves_foul,
        next_seat,
        points_for,
        sheds,
        stop_cards,
        stops,
    )
    from daifugo_sim.helpers.kinds import is_group, is_revolution, is_sequence, rank, strength
    from daifugo_sim.helpers.legal import count_covers, legal_moves
    from daifugo_sim.helpers.plans import fewest_plays, shortest_plan
    from daifugo_sim.helpers.states import State, imagine
    from daifugo_sim.notation.cards import format_cards, format_move, parse_cards, parse_move
    from daifugo_sim.notation.positions import moves
    from daifugo_sim.players.lookup import bot, get_strategy, program
    from daifugo_sim.players.strategy import Strategy, strategy
    from daifugo_sim.records.reading import read_records
    from daifugo_sim.records.verification import verify
    from daifugo_sim.run.replaying import replay
    from daifugo_sim.terminal.joining import join
    from daifugo_sim.terminal.playing import play
    from daifugo_sim.terminal.serving import serve
    from daifugo_sim.view.view import View
else:
    __getattr__, __dir__ = lazy_names(__name__)

__all__ = [
    "JOKER",
    "PASS",
    "AmbiguousError",
    "Answer",
    "Batch",
    "Game",
    "IllegalMoveError",
    "InputError",
    "Interrupted",
    "MalformedError",
    "Moves",
    "RecordError",
    "Results",
    "Rules",
    "RunError",
    "State",
    "Strategy",
    "StrategyError",
    "View",
    "add_cards",
    "advise",
    "balance",
    "bot",
    "cards",
    "compare",
    "count_covers",
    "count_rank",
    "expert",
    "explain",
    "export",
    "fewest_plays",
    "flips",
    "format_cards",
    "format_move",
    "fouls",
    "get_strategy",
    "greedy",
    "has_eight",
    "has_joker",
    "imagine",
    "is_group",
    "is_revolution",
    "is_sequence",
    "join",
    "leaves_foul",
    "legal_moves",
    "load",
    "move_scores",
    "moves",
    "next_seat",
    "parse_cards",
    "parse_move",
    "play",
    "play_out",
    "points_for",
    "program",
    "random",
    "rank",
    "rank_counts",
    "read_records",
    "readable",
    "remove_cards",
    "replay",
    "report",
    "review",
    "rules",
    "sample_worlds",
    "search",
    "serve",
    "sheds",
    "shortest_plan",
    "simulate",
    "size",
    "solve",
    "stop_cards",
    "stops",
    "strategies",
    "strategy",
    "strength",
    "suits",
    "sweep",
    "tips",
    "tournament",
    "train",
    "tune",
    "verify",
]
