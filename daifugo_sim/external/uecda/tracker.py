"""One game, as a client can know it from the server's messages.

Our engine says what each message should be. Where the server says otherwise, the server is right:
the tracker notes the disagreement, and goes on from what it was told.
"""

import functools

from daifugo_sim.core.advance import advance
from daifugo_sim.core.cards import JOKER, REAL, SPADE_THREE, Cards
from daifugo_sim.core.effects import NO_EFFECTS, effects_at
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.moves import LONE_JOKER, PASS, Move, has_eight, size
from daifugo_sim.core.plays import play_of
from daifugo_sim.core.seats import seat_bit, set_of
from daifugo_sim.core.table import cleared, opening, pushed
from daifugo_sim.errors import IllegalMoveError
from daifugo_sim.external.uecda.cells import Cells, move_in
from daifugo_sim.external.uecda.dialects import PLAYERS, Status
from daifugo_sim.external.uecda.openings import LARGEST_HAND, Opening, exchanged
from daifugo_sim.notation.cards import format_cards
from daifugo_sim.notation.faults import check_move

_DECK = REAL | JOKER
_FLAGS = {"revolution": "a revolution", "jack_back": "jack-back in force"}


class Tracker:
    """A game from its `start` on. All is by seat.

    It `is_regular` while `uecda` would allow all that has happened, so that it can have a record.
    """

    def __init__(self, start: Opening, rules: Masks) -> None:
        self.start, self._rules = start, rules
        self.hand, self.counts = start.hand, list(start.counts)
        self.gave = self.received = self.played = 0
        self.table = opening(start.seat, 0, PLAYERS)
        self.turns = list[tuple[int, Move]]()
        self.out = list[int]()  # in the order in which they went
        self.passes = 0  # in a row
        self.is_top_known = self.is_regular = True
        self.disagreements = list[str]()  # each to follow the word "it"
        self._has_begun = False

    def disagree(self, how: str) -> None:
        """Note what the server has done that our rules would not."""
        self.disagreements.append(how)
        self.is_regular = False

    @property
    def unseen(self) -> Cards:
        """The cards that are neither ours nor played."""
        return _DECK & ~self.hand & ~self.played

    @property
    def is_over(self) -> bool:
        """Whether all the places are known (U18)."""
        return len(self.out) >= PLAYERS - 1

    def give(self, gift: Cards) -> None:
        """Take our gift in the exchange."""
        self.hand, self.gave = self.hand & ~gift, gift

    def hear_hand(self, hand: Cards, status: Status) -> None:
        """Take a hand table, which says how things stand before a turn."""
        if not self._has_begun:
            self._begin(hand, status)
        if hand != self.hand:
            self.disagree(f"has us hold {format_cards(hand)}, not {format_cards(self.hand)}")
            self.hand = hand
        self._believe_counts(status)
        self._believe_top(status)
        self._believe_mover(status)
        for flag, meaning in _FLAGS.items():
            if (is_set := int(getattr(status, flag) != 0)) != getattr(self.table, flag):
                self.disagree(f"{'has' if is_set else 'lacks'} {meaning}")
                self.table = self.table._replace(**{flag: is_set})
        # No lock holds under the lone joker (U12), though the Java server still shows one.
        if self.table.top != LONE_JOKER and bool(status.lock) != bool(self.table.lock):
            self.disagree(f"{'has' if status.lock else 'lacks'} a suit lock")
            suits = play_of(self.table.top).code & 15
            self.table = self.table._replace(lock=suits * bool(status.lock))

    def _begin(self, hand: Cards, status: Status) -> None:
        """Take from the first hand table what was given back to us, and who leads (U4)."""
        start, self._has_begun = self.start, True
        self.counts = list(start.dealt)
        if start.to_give < 0 and (trade := exchanged(start.hand, hand, -start.to_give)):
            self.hand, (self.gave, self.received) = hand, trade
        if status.player in start.ids:
            self.table = opening(start.ids.index(status.player), 0, PLAYERS)
        if (self.table.seat == start.seat) != bool(hand & self._rules.opener):
            self.disagree("gives the first turn to a seat without the 3 of diamonds")

    def _believe_counts(self, status: Status) -> None:
        said = [min(max(0, status.counts[each]), LARGEST_HAND) for each in self.start.ids]
        said[self.start.seat] = size(self.hand)
        if said != self.counts:
            self.disagree(f"has hands of {said} cards by seat, not {self.counts}")
            self.counts = said
            self._place_those_out()

    def _place_those_out(self) -> None:
        empty = [seat for seat, count in enumerate(self.counts) if not count]
        self.out = [seat for seat in dict.fromkeys(self.out + empty) if seat in empty]
        alive = set_of(range(PLAYERS)) ^ set_of(empty)
        risen, waiting = functools.reduce(pushed, self.out, 0), self.table.waiting & alive
        self.table = self.table._replace(alive=alive, risen=risen, waiting=waiting)

    def _believe_top(self, status: Status) -> None:
        table = self.table
        if status.is_empty:
            self.is_top_known = True
            if table.top:
                self.disagree("has an empty table")
                self.table = cleared(table, table.seat)
        elif not table.top and self.is_top_known:
            self.disagree("has not cleared the table")
            owner, top = next((turn for turn in reversed(self.turns) if turn[1]), (0, PASS))
            self.table = table._replace(top=top, owner=owner, waiting=table.alive)
            self.is_top_known = top != PASS

    def _believe_mover(self, status: Status) -> None:
        table, ids = self.table, self.start.ids
        seat = ids.index(status.player) if status.player in ids else table.seat
        seat = self.start.seat if status.is_turn else seat
        if (status.player, seat) != (ids[table.seat], table.seat):
            self.disagree(f"has the turn with player {status.player}, not {ids[table.seat]}")
            waiting = table.waiting | seat_bit(seat) if table.top or table.waiting else 0
            self.table = table._replace(seat=seat, waiting=waiting, passed=table.passed & ~waiting)

    def hear_field(self, field: Cells, status: Status) -> None:
        """Take a field table. A pass leaves the last play on show, so only the counts tell it."""
        seat = self.table.seat
        if status.counts[self.start.ids[seat]] >= self.counts[seat]:
            self._make(PASS)
            return
        spent = field._replace(flaw="").cards
        if self.table.top == LONE_JOKER and field.real & SPADE_THREE and spent != SPADE_THREE:
            field, self.is_regular = Cells(SPADE_THREE), False  # the C server takes any more cards
        move, could_hold = PASS, self.hand if seat == self.start.seat else self.unseen
        try:
            check_move(could_hold, self.table, self._rules, move := move_in(field))
        except IllegalMoveError as error:
            self.disagree(f"accepts this: {error}")
        self.played |= spent
        self.hand &= ~spent if seat == self.start.seat else _DECK
        self.counts[seat] = max(0, self.counts[seat] - size(spent))
        self._make(move)
        self.is_top_known = move != PASS

    def _make(self, move: Move) -> None:
        """Move the table on. The counts must be those after the move."""
        table, rules = self.table, self._rules
        goes_out = int(move != PASS and not self.counts[table.seat])
        effects = effects_at(table, move, goes_out, rules) if move else NO_EFFECTS
        if self.start.is_java and effects.stops and not has_eight(move):  # a joker is no 8 there
            effects, self.is_regular = effects._replace(stops=0), False
        self.table = advance(table, move, effects, 0, rules._replace(draw_after=0))[0]
        self.passes = 0 if move else self.passes + 1
        if self.passes <= rules.draw_after:  # a longer run of them would tell nothing more
            self.turns.append((table.seat, move))
        self._place_those_out()

    def hear_end(self, ends: bool) -> None:
        """Take the server's word on whether the game ends. The Java server has no draws (U17)."""
        is_drawn = self.passes == self._rules.draw_after
        if is_drawn and self.start.is_java and not ends:
            self.is_regular = False
        elif ends != (self.is_over or is_drawn):
            self.disagree("ends the game early" if ends else "plays on")
