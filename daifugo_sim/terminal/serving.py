"""`serve`: a strategy that answers an app's requests, a line at a time."""

import contextlib
import functools
import json
import logging
import sys
from collections.abc import Callable, Iterator
from typing import BinaryIO

import numpy as np

from daifugo_sim.core.choices import as_listed
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.streams import CHOICES, stream_for
from daifugo_sim.errors import IllegalMoveError, InputError, RunError
from daifugo_sim.external.lines.reading import Question, question_in
from daifugo_sim.external.lines.request import MAX_LINE
from daifugo_sim.game import failures
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.notation.spellings import Written
from daifugo_sim.players.lookup import StrategyLike, get_strategy
from daifugo_sim.players.player import Player

_LONGEST_ERROR = 4000  # characters


def _lines(stream: BinaryIO) -> Iterator[bytes | None]:
    """Each line that is not blank, or None for one that is too long. None is held whole."""
    while line := stream.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE and not line.endswith(b"\n"):
            yield None
            while line and not line.endswith(b"\n"):
                line = stream.readline(MAX_LINE)
        elif not line.isspace():
            yield line


def _answer(question: Question, player_for: Callable[[Rules], Player]) -> Written:
    """The strategy's move, as the app would write it."""
    state, view, moves = question
    if len(moves) == 1:
        return next(iter(moves.values()))
    player = player_for(state.setup.rules)
    try:
        answer = player.choose(view, np.array([*moves]))
    except (Exception, SystemExit) as error:
        raise RunError(failures.raised(state, player, error)) from error
    if not (failures.is_move_like(answer) and answer in moves):
        try:
            failures.check(state, answer)
        except IllegalMoveError:
            raise RunError(failures.refused(state, player, answer)) from None
        answer = answer if state.phase == Phase.PLAY else as_listed(int(answer), state.phase)
        if answer not in moves:
            raise RunError(f'{player.strategy.name} made a move that is not among the "moves".')
    return moves[answer]


def serve(strategy: StrategyLike, *, rules: RulesLike = None, seed: int | None = None) -> None:
    """Answer each request on standard input with a move on standard output, until the input ends.

    Both are lines of JSON, as for `bot`. A line that will not do gets `{"error": "..."}`. `rules`
    apply to requests that name none, and supply any rules of one's own that a request names. `seed`
    fixes the strategy's chance in requests that have no `random`.
    """
    answers = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):  # where a strategy's prints can do no harm
        setup, found = setup_from(seed, rules, 1), get_strategy(strategy)
        player_for = functools.lru_cache(maxsize=16)(functools.partial(Player, found))
        (player := player_for(setup.rules)).check()
        if player.keeps_notes:
            notice = "A request stands alone, so %s finds its memory empty at each."
            logging.getLogger("daifugo_sim").warning(notice, found.name)
        for number, line in enumerate(_lines(sys.stdin.buffer)):
            try:
                if line is None:
                    raise InputError(f"A line may have {MAX_LINE:,} bytes, and this has more.")
                stream = stream_for(setup.seed, CHOICES, number)
                answer: object = _answer(question_in(line, setup.rules, stream), player_for)
            except (InputError, RunError) as error:
                answer = {"error": str(error)[:_LONGEST_ERROR]}
            answers.write(f"{json.dumps(answer)}\n")  # in one piece, for apps that read by chunks
            answers.flush()
