"""A match as one page, which holds its own style, script and data.

`frames.py` says what to draw after each event, and `page.js` draws it. The script knows no rules.
"""

import html
import json
import string
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from daifugo_sim.core.match.phases import Phase
from daifugo_sim.files import PathLike, writable, write_whole
from daifugo_sim.game.history import History
from daifugo_sim.game.narration import seat_names
from daifugo_sim.game.page.frames import changes, frames_of
from daifugo_sim.game.story import title_of, winners_of
from daifugo_sim.records.writing import Json

# A sandboxed frame cannot size itself, so these are the heights of the page's parts, in pixels.
_HEAD, _SEAT, _REVIEW = 330, 72, 460


class Remarks(NamedTuple):
    """A review of one seat's play: a row for each decision, and its notes."""

    seat: int
    decisions: Sequence[Json]
    notes: Sequence[str]


def check_page_path(path: PathLike) -> Path:
    """Refuse a page that could not be saved."""
    return writable(path, "a page", ".html", ".htm")


def _part(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text("utf-8")


def page_of(history: History, review: Remarks | None = None, path: PathLike | None = None) -> str:
    """The page of a match, saved if there is a path. One that is not over opens at its end."""
    state, frames = history.state, [*frames_of(history)]
    match = {
        "names": seat_names(history.players, state.rules.players),
        "changes": changes(frames),
        "winners": winners_of(history),
        "start": 0 if state.phase == Phase.OVER else len(frames) - 1,
        "review": review and review._asdict(),
    }
    page = string.Template(_part("page.html")).substitute(
        title=html.escape(title_of(history)),
        rules=html.escape(str(state.setup.rules)).replace("+", "<wbr>+"),
        style=_part("page.css"),
        script=_part("page.js"),
        # With no `<` in the data, no name can end the element that holds it.
        match=json.dumps(match, separators=(",", ":")).replace("<", "\\u003c"),
    )
    if path is not None:
        write_whole(check_page_path(path), page.encode())
    return page


def framed(page: str, players: int, has_review: bool = False) -> str:
    """A page within a notebook, where neither can reach the other."""
    height = _HEAD + _SEAT * players + _REVIEW * has_review
    style = f"width: 100%; max-width: 48rem; height: {height}px; border: 1px solid #8888"
    attributes = f'title="A match of Daifugo" sandbox="allow-scripts" style="{style}"'
    return f'<iframe {attributes} srcdoc="{html.escape(page)}"></iframe>'
