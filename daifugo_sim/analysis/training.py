"""`train`: weights for `expert` under a rule set, from self-play or against a field."""

import concurrent.futures
import contextlib
import logging
import math
import os
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.comparison import PairedJob
from daifugo_sim.analysis.gains import UNMEASURED, Gains, fresh_seed, gain_of
from daifugo_sim.bots.evaluator.storage import DRAWN, Fitted, to_bytes
from daifugo_sim.bots.evaluator.weights import NAMES, SHIPPED, fitted_for, load_weights, named
from daifugo_sim.bots.expert import expert
from daifugo_sim.bots.training.learner import Field, Learner
from daifugo_sim.bots.training.random_rules import random_rule_set
from daifugo_sim.core.match.deciding import OUTSIDE
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.display import figures
from daifugo_sim.display.formatting import count
from daifugo_sim.errors import Count, InputError, RunError, positive_number
from daifugo_sim.files import PathLike, expanded, only_writer, write_whole
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.commands import argument, quoted
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce, setup_from
from daifugo_sim.players.lookup import StrategyLike
from daifugo_sim.players.naming import told_apart
from daifugo_sim.run.lineups import rivals_for
from daifugo_sim.run.runner import DEFAULT_MATCHES, Runner, match_count

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MINUTES, _MOST_MINUTES = 10, 10**6
_SECONDS_BETWEEN_SAVES = 5
_DRAWN_RULE_SETS = 997


class Training(Gains):
    """One row, with the gain on fresh deals. `best` is the trained strategy."""

    def _draw(self, figure: "Figure") -> None:
        axes = figure.subplots()
        figure.set_figheight(2)
        figures.dots(axes, self.summary(), "gain", list(self["strategy"]), 0)
        figures.percent(axes.xaxis)
        axes.set_title(f"Gain in win rate, against {self['field'].iloc[0]}")


def _check_name(out: PathLike) -> None:
    """Refuse a path that could not be written, or not be typed after `expert,weights=`."""
    path = Path(expanded(out))
    if "," in os.fspath(out) or os.fspath(out).strip() in ("", *NAMES):
        raise InputError(f"{os.fspath(out)!r} cannot follow weights= in a name. Try weights.npz.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Make it first.")


def _start_for(out: PathLike, setup: Setup, shipped: int | None) -> Fitted | None:
    """The weights to begin with. A file of weights is carried on from, and any other refused.

    With no file, they are the `shipped` ones of that number. That is None under `--afresh`, and so
    is the result: training then starts from nothing.
    """
    path = Path(expanded(out))
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return None if shipped is None else fitted_for(shipped, setup.rules)
    if shipped is None:
        raise InputError(
            f"{out} is there already. Choose another {argument('out')}, or leave out "
            f"{argument('afresh', True)}."
        )
    try:
        weights = load_weights(out)
    except InputError as error:
        reason = str(error).rpartition(". ")[0]
        raise InputError(
            f"{reason}. It has been left as it is: choose another {argument('out')}."
        ) from None
    logging.getLogger("daifugo_sim").warning("Carrying on from the weights in %s.", out)
    return fitted_for(weights, setup.rules)


def _with_drawn_tables(setup: Setup) -> list[Setup]:
    """A setup for each step in turn: this one, and then one with rules drawn at random."""
    rng = random.Random(setup.seed)
    drawn = (setup._replace(rules=random_rule_set(rng)) for _ in range(_DRAWN_RULE_SETS))
    return [each for other in drawn for each in (setup, other)]


def _field_in(plan: Plan) -> Field:
    """The line-up of a plan, with the evaluator as player 0."""
    for player in plan.players[1:]:
        if player.in_python:
            raise InputError(
                f"{player.strategy.name} plays as plain Python, which is too slow for the many "
                "matches that train needs. Make it compile: jit=True says what is in the way."
            )
    lineup = plan.entries.copy()
    lineup[0] = OUTSIDE, OUTSIDE, 0, 0
    return Field(lineup, plan.is_self_contained)


def _save(learner: Learner, out: Path) -> None:
    try:
        write_whole(out, to_bytes(learner.fitted))
    except OSError as error:
        raise RunError(
            f"Cannot write to {out}: {error.strerror}. Any weights that were saved there are "
            f"whole. Make room, or choose another {argument('out')}."
        ) from None


def _learn(learner: Learner, runner: Runner, out: Path, matches: float, seconds: float) -> None:
    """Train until the `matches` or `seconds` are spent, and keep the latest weights in `out`."""
    saved = started = math.inf
    with concurrent.futures.ThreadPoolExecutor(runner.threads, "daifugo") as pool:
        try:
            while learner.matches < matches and time.monotonic() - started < seconds:
                if not learner.step(pool):
                    raise RunError(
                        "The field has made an illegal move. To see the position, play it in "
                        "daifugo simulate, or check it with ds.testing.check_strategy."
                    )
                now = time.monotonic()
                started = min(started, now)  # the first step may have compiled
                if not 0 <= now - saved < _SECONDS_BETWEEN_SAVES:
                    _save(learner, out)
                    saved = now
                in_time = learner.matches * seconds / max(now - started, 0.1)
                runner.show(learner.matches, int(min(matches, in_time)))
        finally:
            pool.shutdown()
            if learner.matches:
                _save(learner, out)


@noting_its_call
def train(
    out: PathLike,
    *,
    field: StrategyLike | Sequence[StrategyLike] | None = None,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    minutes: float | None = None,
    matches: Count | None = None,
    afresh: bool = False,
    drawn_tables: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Training:
    """Fit `expert` to a table, and keep its weights in the file `out`.

    It plays itself, or takes one seat against a `field`: a strategy, or one for each other seat.
    It stops after `matches` or `minutes`, or with neither after ten minutes. It starts from the
    weights in `out` if there are any, else from the shipped ones, or `afresh` from none. With
    `drawn_tables` it plays half of its matches at other tables, drawn at random.
    """
    if field is not None and drawn_tables:
        raise InputError(
            f"A field sits at one table. Leave out {argument('field')} or "
            f"{argument('drawn_tables', True)}."
        )
    rivals, rule_set = rivals_for(expert if field is None else field, rules)
    setup = setup_from(seed, rule_set, hands)
    most = math.inf if matches is None else match_count(matches)
    if minutes is not None:
        minutes = positive_number("minutes", minutes, _MOST_MINUTES)
    seconds = 60 * (minutes or (_MINUTES if matches is None else math.inf))
    shipped = None if afresh else named("general") if drawn_tables else SHIPPED
    setups = _with_drawn_tables(setup) if drawn_tables else [setup]
    fresh = fresh_seed(setup)
    gain, learner = UNMEASURED, None  # as they stay if Ctrl-C comes first
    before = Plan((expert, *told_apart(rivals)), fresh)
    _check_name(out)
    with contextlib.ExitStack() as stack:
        stack.enter_context(only_writer(out))
        start = _start_for(out, setup, shipped)
        runner = stack.enter_context(Runner([before], threads, None, progress))
        seated = None if field is None else _field_in(before)
        announce(setup, seed)
        table = DRAWN if drawn_tables else setup.rules.exact_name
        learner = Learner(setups, table, start, runner.threads, seated)
        _learn(learner, runner, Path(expanded(out)), most, seconds)
        after = Plan((expert.with_parameters(weights=out), *before.strategies[1:]), fresh)
        pair = PairedJob(after, before)
        gain = gain_of(runner, pair, min(learner.matches, 5 * DEFAULT_MATCHES // hands), "win")
    if not (learner and learner.matches):
        return runner.deliver(None)

    best = expert.with_parameters(weights=out)
    answer = Training([{"strategy": best.name, "field": before.field, "metric": "win"} | gain])
    answer.best = best
    notes = answer._remarks(fresh, "Keep expert, or run this again to train on.")
    manner = "self-play" if field is None else "practice"
    played = f"{count(learner.matches, 'match')} of {manner}"
    answer._about(setup, played, runner.interrupted, *notes, "Trained:", quoted(best.name))
    return runner.deliver(answer)
