"""Many matches at once, each played on until it waits for a decision from outside the engine.

Batched strategies are asked here. An environment answers for its learner.
"""

import functools
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.masks import most_held
from daifugo_sim.core.match.deciding import GREEDY, OUTSIDE, PLAYER, RANDOM
from daifugo_sim.core.match.memory import set_terms
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import Move, room_for_moves
from daifugo_sim.core.specialising import fits_specialisation
from daifugo_sim.encoding.batches import Batch, actions_from, wrong_action
from daifugo_sim.encoding.spaces import Spaces
from daifugo_sim.game.game import StrategyError
from daifugo_sim.jit.background import compile_in_background
from daifugo_sim.jit.records import Records, blank
from daifugo_sim.loops.plan import Lineups, Plan, lineup_at
from daifugo_sim.loops.scalar import rivals, stepping
from daifugo_sim.loops.scalar.failures import Scene
from daifugo_sim.loops.scalar.games import GAME, Numbers
from daifugo_sim.loops.scalar.stepping import NO_GAME, SHARED, START, WAIT, Listed
from daifugo_sim.players.player import Player

CALLER = -1
"""In place of a player's index: a seat whose decisions are left to whoever drives the games."""

_ADDRESSED = "_seated", "_shared"  # the attributes that hold addresses of code

_spare = weakref.WeakKeyDictionary[Plan, tuple[Records, Listed]]()
"""The memory of the last games to be closed, for as long as their plan lives."""


def _memory_for(plan: Plan, count: int) -> tuple[Records, Listed]:
    """Records for some games, and room for their actions. Fresh pages are slow to come by."""
    spare = _spare.pop(plan, None)
    if spare and len(spare[0]) >= count:
        return spare[0][:count], spare[1][:count]
    records = np.zeros(count, GAME)
    set_terms(records["match"], plan.setup)
    most = most_held(plan.setup.masks) if plan.setup.masks.give else 0  # or else a dealt hand
    return records, np.zeros((count, room_for_moves(most)), np.int16)


class Games:
    """`count` matches under a plan. `lineups` has each block's players, round and round.

    Each hand's outcome and log go to the arrays of those names, once they are given rows. After a
    `StrategyError`, `failed` is the game in which it arose, and the others are left half played.
    """

    def __init__(self, plan: Plan, lineups: Lineups, count: int) -> None:
        self.plan, self._lineups, self.spaces = plan, lineups, Spaces(plan.setup.rules)
        self.records, self._listed = _memory_for(plan, count)
        self.waits = np.zeros(count, WAIT)
        self.outcomes, self.logs = np.empty((0, plan.setup.hands), np.int64), plan.blank_logs(0)
        self.failed = NO_GAME

    def __getstate__(self) -> dict[str, Any]:
        """A copy needs its own addresses for the players, above all in another process."""
        return {name: value for name, value in vars(self).items() if name not in _ADDRESSED}

    def seat(self, plan: Plan) -> None:
        """Have other strategies play on."""
        self.plan = plan
        for name in _ADDRESSED:
            vars(self).pop(name, None)

    @functools.cached_property
    def _shared(self) -> Records:
        """The `SHARED` record. Its lanes are used only where a baseline plays."""
        shared = blank(SHARED)
        shared.seat_mode = self.plan.setup.seat_mode
        fits = fits_specialisation(self.plan.setup.masks)
        lanes = rivals.for_standard_rules if fits else rivals.for_any_rules
        has_baselines = np.isin(self._seated[0]["plays"], (GREEDY, RANDOM)).any()
        compile_in_background([lanes, stepping.observe] if has_baselines else [stepping.observe])
        stepping.play.ready()  # first, since another process may be at those
        shared.rivals = lanes.address if has_baselines else 0
        return np.asarray(shared).reshape(1)

    @functools.cached_property
    def _seated(self) -> tuple[Records, dict[int, Player]]:
        """The line-ups, and the batched players by their `values`. Equal ones share a batch."""
        entries = np.append(self.plan.entries, np.array([(OUTSIDE, OUTSIDE, CALLER, 0)], PLAYER))
        firsts = dict[Any, int]()
        for index, player in enumerate(self.plan.players):
            if player.is_batched:
                kind = player.definition.identity, *player.strategy.parameters.items()
                entries["values"][index] = firsts.setdefault(kind, index)
        lineups = entries.astype(PLAYER)[self._lineups]
        return lineups, {index: self.plan.players[index] for index in firsts.values()}

    def close(self) -> None:
        """Leave the memory to the plan's next games. These must not be used again."""
        _spare.clear()
        _spare[self.plan] = self.records, self._listed

    def start(self, which: Numbers) -> None:
        """Begin the match of each game's seed and number, and play on as `act` does."""
        self._play(which, np.full(len(which), START, np.int64))

    def begin(self, first: int) -> None:
        """Start every game, with the plan's matches from this number on."""
        which = np.arange(len(self.records), dtype=np.int64)
        self.records["seed"], self.records["number"] = self.plan.setup.seed, first + which
        self.start(which)

    def act(self, which: Numbers, actions: NDArray[np.integer]) -> None:
        """Take legal actions, and play on until each game is over or waits for the caller."""
        self._play(which, self.spaces.actions[actions])

    def observe(self, which: Numbers) -> tuple[Any, Any]:
        """Each game's observation, and its random number."""
        seen, random = np.empty((len(which), len(self.spaces.low)), np.int16), np.empty(len(which))
        stepping.observe(self.records, which, seen, random)
        return seen, random

    def legal(self, which: Numbers) -> Numbers:
        """Each game's legal actions, padded."""
        return stepping.list_legal(self._listed, self.waits, which)

    def masks(self) -> NDArray[np.bool_]:
        """For every game, which actions are legal."""
        masks = np.zeros((len(self.records), len(self.spaces.actions)), np.bool_)
        stepping.mark_legal(self._listed, self.waits, masks)
        return masks

    def first_illegal(self, which: Numbers, actions: Numbers) -> int | None:
        """The row of the first action that is illegal in its game."""
        row = stepping.first_illegal(self._listed, self.waits, which, actions)
        return None if row < 0 else row

    def state(self, index: int) -> MatchState:
        """One game as it stands, without its earlier hands."""
        game = self.records[index]
        setup = self.plan.setup._replace(seed=int(game.seed))
        return MatchState.from_loop(setup, int(game.number), game.match)

    def _play(self, which: Numbers, moves: Numbers) -> None:
        self._step(which, moves)
        asked, is_busy = self.waits["asked"], True
        while is_busy:
            is_busy = False
            for index, player in self._seated[1].items():
                if len(theirs := np.flatnonzero(asked == index)):
                    self._step(theirs, self.spaces.actions[self._answers(player, theirs)])
                    is_busy = True

    def _step(self, which: Numbers, moves: Numbers) -> None:
        shared = self._shared
        arrays = (
            self.records,
            self.waits,
            self._listed,
            shared,
            self._seated[0],
            self.outcomes,
            self.logs,
        )
        shared["current"] = NO_GAME
        try:
            if stepping.play(which, moves, *arrays):
                return
        except Exception as error:
            if shared[0].current == NO_GAME:  # the kernel never ran, so no strategy did
                raise
            raise self._failure(shared[0].current, error) from error
        raise self._failure(shared[0].current, None, shared[0].seated.answer)

    def _ask(self, player: Player, which: Numbers) -> Numbers:
        seen, random = self.observe(which)
        return actions_from(player.policy, Batch(seen, self.legal(which), random, self.spaces))

    def _answers(self, player: Player, which: Numbers) -> Numbers:
        try:
            actions = self._ask(player, which)
        except (Exception, SystemExit) as error:
            raise self._failure(self._culprit(player, which), error) from error
        if (row := self.first_illegal(which, actions)) is not None:
            wrong = wrong_action(int(actions[row]), self.waits[which[row]].choices, self.spaces)
            raise self._failure(which[row], wrong)
        return actions

    def _fails(self, player: Player, which: Numbers) -> bool:
        try:
            self._ask(player, which)
        except (Exception, SystemExit):
            return True
        return False

    def _culprit(self, player: Player, which: Numbers) -> int:
        """A game whose decision makes a batch fail, by halving. Failing that, the first left."""
        while len(which) > 1:
            halves = (half for half in np.array_split(which, 2) if self._fails(player, half))
            which = next(halves, which[:1])
        return int(which[0])

    def _failure(self, index: int, raised: BaseException | None, answer: Move = 0) -> StrategyError:
        self.failed, game = int(index), self.records[index]
        lineup = lineup_at(self._lineups, index)
        setup = self.plan.setup._replace(seed=int(game.seed))
        return Scene(self.plan, setup, int(game.number), game.match, lineup).error(raised, answer)
