"""Tables and notes for people: as text for a terminal, and as HTML for a notebook.

Every cell and note is plain text, whatever it holds. A note that ends in a full stop is a sentence.
Any other may be for pasting, and so is kept whole.
"""

import functools
import html
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from daifugo_sim.display.formatting import folded
from daifugo_sim.notation.commands import printable

_NARROWEST_LABEL = 12
_LABEL_STYLE = "text-align: left"
_NUMBER_STYLE = "text-align: right; white-space: pre; font-family: monospace"  # spaces line them up


class Section(NamedTuple):
    """A table for people: text under headings. The first `labels` columns name the rows."""

    columns: dict[str, list[str]]
    labels: int = 1
    title: str = ""


def _widest(texts: Iterable[str]) -> int:
    return max(cell_len(line) for text in texts for line in text.split("\n"))


def _limits(labels: dict[str, list[str]], room: int) -> dict[str, int]:
    """The widths at which columns of text share some room. If it can be, no word is broken."""
    widths = {each: _widest([each, *cells]) for each, cells in labels.items()}
    words = {each: _widest(" ".join([each, *cells]).split(" ")) for each, cells in labels.items()}
    for least in (words, dict.fromkeys(labels, 0)):
        for most in range(room, _NARROWEST_LABEL, -1):
            limits = {each: min(widths[each], max(most, least[each])) for each in labels}
            if sum(limits.values()) <= room:
                return limits
    return dict.fromkeys(labels, _NARROWEST_LABEL)


def _table(section: Section, screen_width: int) -> Table:
    """A section as a Rich table. Its widest labels are folded to fit `screen_width`.

    Numbers are never folded, even if that makes the table too wide.
    """
    columns = {heading: [*map(printable, cells)] for heading, cells in section.columns.items()}
    widths = {heading: _widest([heading, *cells]) for heading, cells in columns.items()}
    gaps = 2 * (len(widths) - 1)
    labels = {each: columns[each] for each in [*columns][: section.labels]}
    room = screen_width - gaps - sum(widths[each] for each in columns if each not in labels)
    for heading, limit in _limits(labels, room).items():
        if limit < widths[heading]:
            columns[heading] = [folded(cell, limit) for cell in columns[heading]]

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(columns):
        table.add_column(Text(heading), justify="left" if index < section.labels else "right")
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(Text, row))
    return table


def as_text(sections: Iterable[Section], notes: Sequence[str], for_terminal: bool) -> str:
    """Tables that fit the screen, and their notes. Only a terminal gets styles and line breaks."""
    console = Console(
        highlight=False, force_jupyter=False, color_system="auto" if for_terminal else None
    )
    screen_width, console.width = console.width, 10_000  # or rich would cut numbers short to fit
    too_long = rf"\S{{{screen_width + 1},}}"  # a name of rules, or a path
    with console.capture() as capture:
        for section in sections:
            if section.title:
                console.print(Text(section.title, style="bold"))
            console.print(_table(section, screen_width))
            console.print()
        for note in map(printable, notes):
            if for_terminal and note.endswith("."):
                sentence = re.sub(too_long, lambda word: folded(word[0], screen_width), note)
                console.print(Text(sentence), width=screen_width)
            else:
                console.print(Text(note))
    return "\n".join(line.rstrip() for line in capture.get().rstrip().splitlines())


def _element(tag: str, text: str, style: str = "") -> str:
    lines = "<br>".join(html.escape(printable(line)) for line in text.split("\n"))
    return f'<{tag} style="{style}">{lines}</{tag}>'


def _html_table(section: Section) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        styles = [_LABEL_STYLE] * section.labels + [_NUMBER_STYLE] * len(section.columns)
        return f"<tr>{''.join(map(functools.partial(_element, tag), cells, styles))}</tr>"

    caption = _element("caption", section.title, _LABEL_STYLE) if section.title else ""
    rows = "".join(row("td", cells) for cells in zip(*section.columns.values(), strict=True))
    return (
        f"<table>{caption}<thead>{row('th', section.columns)}</thead><tbody>{rows}</tbody></table>"
    )


def as_html(sections: Iterable[Section], notes: Sequence[str]) -> str:
    """The same tables and notes, in which a notebook finds no mathematics to typeset."""
    parts = [*map(_html_table, sections)]
    parts += (
        _element("p" if note.endswith(".") else "pre", note, "margin: .3em 0") for note in notes
    )
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
