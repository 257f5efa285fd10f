"""`balance`: what does each rule do to the game? docs/balance.md has the method."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from daifugo_sim.analysis.balancing.acting import deal_alike, replay_in_lockstep
from daifugo_sim.analysis.balancing.answer import Balance
from daifugo_sim.analysis.balancing.job import LOGGED_HANDS, Job, Row
from daifugo_sim.analysis.balancing.leads import play_leads
from daifugo_sim.analysis.balancing.measures import Scale, scales
from daifugo_sim.analysis.calls import noting_its_call
from daifugo_sim.analysis.changes import SAME_EXPERT, first_label, unchanged
from daifugo_sim.analysis.stats.moments import Moments, Total
from daifugo_sim.analysis.variations import Variation, Vary, one_at_a_time
from daifugo_sim.bots.evaluator.weights import shared_by
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.display.formatting import count
from daifugo_sim.errors import Count
from daifugo_sim.jit.background import compile_in_background
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import announce, setup_from
from daifugo_sim.players.lookup import get_strategy
from daifugo_sim.run.lineups import against
from daifugo_sim.run.runner import Runner, match_count

_MATCHES = 3000

_KEY = (
    "Acts: the rule changes the cards, a turn's choices, the table or the result.",
    "Would act: the same, in hands played without the rule, where nobody avoids it.",
    "Skill: how often an expert among tips outscores a given one of them in a match. It is 50% if "
    "only the deal counts. All else is between experts.",
    "Opening lead: the places that a seat gains by leading the same first deal.",
)
_CATCH_UP = (
    "Catching up: a player in the lower half of one hand is in the upper half of the next. It is "
    "50% if hands have no bearing on each other."
)


def _row(given: Setup, variation: Variation) -> Row:
    """The line-ups at one table. Equal players gain nothing by changing seats, so they stay."""
    expert, tips = map(get_strategy, ("expert", "tips"))
    setup = given._replace(rules=variation.rules)
    equals = against(expert, expert, setup._replace(seats="fixed"))
    return Row(equals, against(expert, tips, setup), variation.is_on, deal_alike(given, setup))


def _columns(variation: Variation, hands: int, sums: Sequence[Moments]) -> pd.DataFrame:
    """One table's row of the answer, from its sums in a `Job`."""
    amounts, changes, acts = sums
    is_varied = bool(variation.name)
    columns: dict[str, Any] = {
        "rules": str(variation.rules),
        "varied": variation.name if is_varied else math.nan,
        "switched": ("on" if variation.is_on else "off") if is_varied else math.nan,
        "matches": acts.trials[0],
    }
    for index, name in enumerate(("acts", "would_act")):
        columns |= Scale(hands * is_varied, 0, 1, swing=1).estimate(acts[index]).columns(name)
    for index, (name, scale) in enumerate(scales(hands).items()):
        columns |= scale.estimate(amounts[index]).columns(name)
        columns |= scale.estimate(changes[index], is_change=True).columns(f"{name}_change")
    return pd.DataFrame(columns) if is_varied else unchanged(pd.DataFrame(columns))


def _label(variation: Variation) -> str:
    if not variation.name:
        return first_label(variation.rules)
    return f"{'with' if variation.is_on else 'without'} {variation.name.replace('+', ' + ')}"


@noting_its_call
def balance(
    rules: RulesLike = None,
    *,
    vary: Vary | None = None,
    matches: Count | None = None,
    seed: int | None = None,
    hands: int = DEFAULT_HANDS,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> Balance:
    """Measure a table, and then the same table with each rule in `vary` switched alone.

    A rule that the table has goes off, and any other goes on. Rules joined by `+` go together. With
    no `vary`, each of the table's own rules goes off; the standard game tries the house rules.

    Every row has the deals of the same 3,000 matches, played by `expert` and `tips`. It gives how
    often the rule `acts`, and `would_act` in play without it, the `turns` in a hand, the worth of
    the opening `lead`, how much `skill` counts, how often the poor `catch_up`, and how often the
    `first_winner_wins`.
    """
    setup = setup_from(seed, rules, hands)
    tables = [Variation(setup.rules, "", is_on=False), *one_at_a_time(setup.rules, vary or ())]
    setup = setup._replace(weights=shared_by(each.rules for each in tables))
    cap = match_count(matches, _MATCHES)
    rows = tuple(_row(setup, each) for each in tables)
    plans = [plan for row in rows for plan in (row.equals, row.unequals)]
    total = Total[list[list[Moments]]]()
    compile_in_background([play_leads, replay_in_lockstep] * (scheduler is None))
    with Runner(plans, threads, scheduler, progress) as runner:
        announce(setup, seed)
        runner.add_up(runner.chunks(Job(rows), 0, cap, most_hands=LOGGED_HANDS), total.add, cap)
    if total.value is None:
        return runner.deliver(None)

    frames = [
        _columns(each, setup.hands, sums) for each, sums in zip(tables, total.value, strict=True)
    ]
    answer = Balance(pd.concat(frames, ignore_index=True))
    answer._labels = [*map(_label, tables)]
    dealt = count(int(answer["matches"].iloc[0]), "match")
    notes = [*_KEY, *[_CATCH_UP] * (setup.hands > 1), *[SAME_EXPERT] * bool(setup.weights)]
    played = f"{dealt} dealt alike under {count(len(tables), 'rule set')}"
    answer._about(setup, played, runner.interrupted, *notes)
    return runner.deliver(answer)
