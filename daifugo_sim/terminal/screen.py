"""What a person at the table is shown. It never has another seat's cards."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from daifugo_sim.core.cards import union
from daifugo_sim.core.masks import masks_of
from daifugo_sim.game.game import Game
from daifugo_sim.game.narration import seat_names, table_line, with_symbols
from daifugo_sim.notation.cards import format_cards, format_move, titles_for
from daifugo_sim.terminal.reasons import foul_in
from daifugo_sim.view.view import table_of

HELP = "Type cards (5h 5s), ranks (5 5), #3, pass, hint, seen, undo, save FILE or quit."
_TASKS = {
    "bomb": "Name a rank for everyone to put out of play",
    "give": "Give a card to the next player",
    "discard": "Put a card out of play",
}
_GIFTS = "one card", "two cards on one line", "three cards on one line"
_CARD = re.compile(r"\b[2-9TJQKA][cdhs]\b")


def coloured(cards: str) -> Text:
    """Card text with suit symbols, and hearts and diamonds in red."""
    styled = (Text(card, "bold red" if is_red else "bold") for card, is_red in with_symbols(cards))
    return Text(" ").join(styled)


class Screen:
    """The terminal, for the person in `seat`."""

    def __init__(self, names: Sequence[str], seat: int) -> None:
        self._console, self._seat = Console(highlight=False, markup=False, emoji=False), seat
        self._names = seat_names(names, 0)

    def say(self, *parts: str | Text | tuple[str, str], style: str = "") -> None:
        """Print a line."""
        self._console.print(Text.assemble(*parts, style=style))

    def move(self, seat: int, move: str, events: Sequence[str]) -> None:
        """Tell of a turn."""
        name = self._names[seat].ljust(max(map(len, self._names)))
        told = _CARD.sub(lambda card: coloured(card[0]).plain, "; ".join(events))
        remark = Text(f"   {told}" if events else "", "yellow")
        self.say(f"  {name}  ", Text(move, "dim") if move == "pass" else coloured(move), remark)

    def hand_starts(self, game: Game) -> None:
        """Head a new hand, with the tribute if the person had a part in it."""
        view = game.view(self._seat)
        self._console.rule(Text(f"Hand {view.hand_number} of {view.hand_count}"))
        if (place := view.titles[self._seat]) >= 0:
            title = titles_for(len(self._names))[place]
            self.say(f"You are {'a' if title == 'Commoner' else 'the'} {title}.")
        self.exchange(game, gave=True, received=True)

    def exchange(self, game: Game, gave: bool, received: bool) -> None:
        """Tell the person's own side of the exchange."""
        view = game.view(self._seat)
        for verb, cards in (("give", view.gave * gave), ("receive", view.received * received)):
            if cards:
                self.say(f"You {verb} ", coloured(format_cards(cards)))

    def points(self, game: Game) -> None:
        """Give the score."""
        self.say(
            "Points: "
            + ", ".join(f"{n} {p}" for n, p in zip(self._names, game.points, strict=True))
        )

    def seen(self, game: Game) -> None:
        """List the cards that have been played in this hand, and those of others that have not."""
        view = game.view(self._seat)
        unseen = "Not yet played by others" + ", or set aside" * bool(game.rules.blind)
        lists = {"Played": view.played, unseen: view.unseen}
        if discarded := functools.reduce(union, view.discarded):
            lists["Put out of play"] = discarded
        for name, cards in lists.items():
            self.say(f"{name}: ", coloured(format_cards(cards)) if cards else "nothing")

    def loss(self, number: int, row: Any) -> None:
        """Tell of a row of a review, under a number."""
        place = f"turn {row.turn}" if row.turn else "the exchange"
        table: list[str | Text] = [" on ", coloured(row.table)] if row.table else []
        self.say(
            (f"#{number} ", "cyan"), f"Hand {row.hand}, {place}, with ", coloured(row.held), *table
        )
        cost = f": {row.loss:.2f} points better ({row.loss_low:.2f} to {row.loss_high:.2f})"
        self.say("   ", coloured(row.best), ", and not ", coloured(row.played), cost)

    def choices(self, game: Game, numbered: dict[str, str]) -> None:
        """Show the position and the numbered choices."""
        view = game.view(self._seat)
        others = [(self._seat + step) % len(self._names) for step in range(1, len(self._names))]
        self.say()
        if view.task == "exchange":
            some, example = _GIFTS[view.to_give - 1], [*numbered.items()][: view.to_give]
            numbers, cards = " ".join(f"#{n}" for n, _ in example), " ".join(c for _, c in example)
            self.say(f"Give back {some}, as in {numbers} or {cards}:")
        else:
            self.say("Cards left: " + ", ".join(f"seat {n} has {view.counts[n]}" for n in others))
            top = format_move(view.table) if view.table else ""
            rest = table_line(table_of(view), masks_of(game.rules)).removeprefix(top)
            self.say("Table: ", coloured(top), rest, " (3 is strongest)" * view.inverted)
            self.say("Your hand: ", coloured(format_cards(view.hand)))
        if view.task in _TASKS:
            more = sum(view.owed) - 1
            self.say(_TASKS[view.task], f" (and then choose {more} more)" * (more > 0), ":")
        items = []
        for number, move in numbered.items():
            items.append(Text.assemble((f"#{number} ".rjust(5), "cyan"), coloured(move)))
            if foul := foul_in(move, game):
                items[-1].append(f" ({foul})", "yellow")
        self._console.print(Columns(items, equal=True))

    def ask(self) -> str:
        """A line from the person. The end of input is `quit`."""
        try:
            return input("> ").strip()
        except EOFError:
            self.say()
            return "quit"
