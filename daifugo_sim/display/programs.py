"""What an answer says of the programs that played for it."""

from collections.abc import Mapping

import pandas as pd

from daifugo_sim.display.formatting import count
from daifugo_sim.external.client_stats import ClientStats
from daifugo_sim.players.program import BOT

_OF_CLIENTS = (
    "The seed fixes the deals but not what a program does, so this run may not repeat. Each match "
    "had new processes: a program learns only within a match, and the intervals hold."
)
_OF_BOTS = "The seed fixes this run only if a bot's answer follows from the request alone."


def rows_of(stats: Mapping[str, ClientStats]) -> pd.DataFrame | None:
    """A row for each program, if there are any."""
    rows = [{"program": name} | vars(each) for name, each in stats.items()]
    return pd.DataFrame(rows) if rows else None


def _time(seconds: float) -> str:
    return f"{1000 * seconds:.2g} ms" if seconds < 0.0995 else f"{seconds:.2f} s"


def _remarks(name: str, own: ClientStats) -> list[str]:
    mean, longest = _time(own.seconds / max(1, own.decisions)), _time(own.longest_seconds)
    timing = f"{name} took {mean} a decision, and {longest} at most"
    decisions = count(own.decisions, "decision")
    if name.startswith(BOT):  # an illegal answer would have ended the run
        return [f"{timing}, in {decisions}."]
    plays = count(own.illegal_plays, "illegal play")
    gifts = count(own.illegal_gifts, "illegal gift")
    remarks = [f"{timing}. In {decisions} it made {plays} and {gifts}."]
    if own.illegal_plays:
        remarks.append(f"Each illegal play was a pass. The first: {own.first_illegal_play}.")
    if own.illegal_gifts:
        remarks.append(
            "Each illegal gift was replaced by its strongest cards. "
            f"The first: {own.first_illegal_gift}."
        )
    if own.bad_exits:
        failed = count(own.bad_exits, "match")
        remarks.append(f"It failed after the end of {failed}. The first: {own.first_bad_exit}")
    return remarks


def remarks_on(rows: pd.DataFrame | None) -> list[str]:
    """Sentences on how each program behaved, from the rows that `rows_of` made."""
    if rows is None:
        return []
    each = rows.itertuples(index=False, name=None)
    return [
        *(text for name, *row in each for text in _remarks(name, ClientStats(*row))),
        _OF_BOTS if rows["program"].str.startswith(BOT).all() else _OF_CLIENTS,
    ]
