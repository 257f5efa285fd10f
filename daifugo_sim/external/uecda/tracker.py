"""One game, as a client can know it from the server's messages.

The engine plays along. It needs every seat's cards, so the rivals hold stand-ins: the right number
of unseen cards each, swapped for the real ones as those are played. A view shows none of that.
"""

from daifugo_sim.core.cards import JOKER, REAL, SPADE_THREE, Cards, earliest
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.log import actions_in
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import LONE_JOKER, PASS, Move, as_group, cards, size
from daifugo_sim.core.seats import packed_by_seat
from daifugo_sim.core.table import opening
from daifugo_sim.external.uecda.cells import Cells, move_in
from daifugo_sim.external.uecda.dialects import PLAYERS, Status
from daifugo_sim.external.uecda.state_encoder import StateEncoder
from daifugo_sim.game.game import game_of
from daifugo_sim.game.history import History
from daifugo_sim.jit.bits import lowest_bit
from daifugo_sim.jit.records import Record
from daifugo_sim.notation.cards import format_cards
from daifugo_sim.notation.faults import check_move

_SEATS = range(PLAYERS)
_MEANINGS = {
    "jack_back": "jack-back in force",
    "player": "the turn with player",
    "is_empty": "an empty table",
    "revolution": "a revolution",
    "lock": "a suit lock",
    "counts": "hand sizes",
}


class Disagreement(Exception):
    """What a server has said that cannot be so under these rules."""


def _expect(said: Status, due: Status) -> None:
    """Raise `Disagreement` unless the server's status is the one that the engine makes due."""
    for name, meaning in _MEANINGS.items():
        if (theirs := getattr(said, name)) != (ours := getattr(due, name)):
            if name in ("player", "counts"):
                raise Disagreement(f"it has {meaning} {theirs}, not {ours}")
            raise Disagreement(f"it {'has' if theirs else 'lacks'} {meaning}")


def titles_in(status: Status) -> list[int] | None:
    """Each player's title in an opening table, or None in a reset game (U20)."""
    if not any(status.titles):
        return None
    if sorted(status.titles) != [*_SEATS]:
        raise Disagreement(f"it gives the titles {list(status.titles)}")
    return list(status.titles)


class Tracker:
    """Game `hand_number` of match `number`, for one `player`, from its opening table on."""

    def __init__(
        self, setup: Setup, number: int, hand_number: int, player: int, hand: Cards, status: Status
    ) -> None:
        if not status.opens or sorted(status.ids) != [*_SEATS]:
            raise Disagreement("it opens a game with no opening table")
        self.ids = status.ids
        self.seat = status.ids.index(player)
        titles = titles_in(status)
        counts = [status.counts[each] for each in self.ids]
        if sorted(counts) != [10, 10, 11, 11, 11]:
            raise Disagreement(f"it deals hands of {counts} cards")
        by_seat = NO_TITLES if titles is None else packed_by_seat(titles[n] for n in self.ids)
        self.state = state = MatchState(setup, number, by_seat)
        state.edit(hand_number=hand_number - 1)
        state.deals[hand_number] = self._any_deal(hand, counts)
        state.start_hand()
        self.history = History(state, None, is_seeded=False)
        self.game = game_of(self.history)
        self._encoder = StateEncoder(state, self.ids)
        self.got_tribute_back: bool | None = None  # if we paid one
        self.is_regular = True  # until the server takes a play that it should not

        due = self._encoder.opening(self.seat).to_give
        if max(0, status.to_give) != max(0, due):
            raise Disagreement(f"it asks for {status.to_give} cards back, not {max(0, due)}")
        if size(hand) != counts[self.seat] + max(0, due):
            raise Disagreement(f"it opens with a hand of {size(hand)} cards")
        if due > 0:
            self._hand_to(self.seat, hand)

    def _any_deal(self, hand: Cards, counts: list[int]) -> list[Cards]:
        """A deal of these sizes, in which our seat gets its `hand` and the rivals the rest."""
        deal, rest = [0] * PLAYERS, REAL | JOKER
        for seat in sorted(_SEATS, key=lambda seat: seat != self.seat):
            for _ in range(counts[seat]):
                preferred = rest & hand if seat == self.seat else 0
                card = lowest_bit(preferred or rest)
                deal[seat] |= card
                rest ^= card
        return deal

    def _hand_to(self, seat: int, wanted: Cards) -> None:
        """Swap cards between the hands until a seat holds all the `wanted` ones."""
        held = self.state.held
        while lacked := wanted & ~held[seat]:
            card, spare = lowest_bit(lacked), lowest_bit(held[seat] & ~wanted)
            holder = next((other for other in _SEATS if held[other] & card), None)
            if holder is None or not spare:
                raise Disagreement(f"seat {seat} cannot hold {format_cards(wanted)}")
            held[seat] ^= card | spare
            held[holder] ^= card | spare
        if held != self.state.held:
            self.state.edit(hands=held)

    def _show_rival(self, seat: int, shown: Cards) -> None:
        """Put the cards that a seat is seen to play in its hand, in place of stand-ins."""
        if seat != self.seat and shown & self.state.held[self.seat]:
            raise Disagreement(f"seat {seat} cannot hold {format_cards(shown)}")
        self._hand_to(seat, shown)

    def awaits_gift(self) -> bool:
        """Make the rivals' gifts that come first, and say whether one of ours is then due."""
        state = self.state
        while (due := state.pending).kind == Phase.GIFT and due.seat != self.seat:
            self.history.apply(as_group(earliest(state.held[due.seat], due.count)))
        return due.kind == Phase.GIFT

    def _learn_exchange(self, hand: Cards, leader: int) -> None:
        """Take from the first hand table what was given back to us, and who has the opener (U4)."""
        state, position = self.state, self.state.position
        dealt, received = position.dealt[self.seat], list(position.received)
        if self._encoder.opening(self.seat).to_give < 0:
            kept = dealt ^ position.gave[self.seat]
            if kept & ~hand or size(hand) != size(state.held[self.seat]):
                raise Disagreement("it takes another tribute than the strongest cards")
            self._hand_to(self.seat, hand)
            received[self.seat] = hand ^ kept
            self.got_tribute_back = hand == dealt
        if (leader == self.seat) != bool(hand & state.rules.opener):
            raise Disagreement("it gives the first turn to a seat without the 3 of diamonds")
        self._hand_to(leader, state.rules.opener)
        state.edit(table=opening(leader, 0, PLAYERS), received=received)

    def hear_hand(self, hand: Cards, status: Status) -> bool:
        """Take a hand table, and say whether it is our turn."""
        if not self.state.table.turn and status.player in self.ids:
            self._learn_exchange(hand, self.ids.index(status.player))
        table, due = self.state.table, self.state.held[self.seat]
        _expect(status, self._encoder.before_turn(table))
        if hand != due:
            raise Disagreement(f"it has us hold {format_cards(hand)}, not {format_cards(due)}")
        return table.seat == self.seat

    def hear_field(self, field: Cells, status: Status) -> None:
        """Take a field table, and make its move."""
        state, before = self.state, self.state.table
        move: Move = PASS
        if status.counts[self.ids[before.seat]] < size(state.held[before.seat]):
            self._show_rival(before.seat, field.cards)
            if before.top == LONE_JOKER and field.real & SPADE_THREE and field.real != SPADE_THREE:
                field = self._drop_extras(before.seat, field.cards ^ SPADE_THREE)
            check_move(state.held[before.seat], before, state.rules, move := move_in(field))
        self.history.apply(move)
        _expect(status, self._encoder.after_turn(before, move, state.table))

    def _drop_extras(self, seat: int, extras: Cards) -> Cells:
        """Discard cards played beside a spade three, which a bug of the official server allows."""
        hands = self.state.held
        hands[seat] ^= extras
        self.state.edit(hands=hands)
        self._encoder.drop(seat, size(extras))
        self.is_regular = False
        return Cells(SPADE_THREE)

    def log(self) -> Record | None:
        """The finished game from its first turn, if all the hands have come to light by now."""
        log, hands = self.state.log(), self.state.held
        rivals_left = sum(bool(hands[seat]) for seat in _SEATS if seat != self.seat)
        if rivals_left > 1 or not self.is_regular:  # one alone holds all that is unseen
            return None
        for _, seat, _, move in actions_in(log, Phase.PLAY):
            hands[seat] |= cards(move)
        known = self.state.copy()
        known.edit(dealt=hands, gave=[0] * PLAYERS)
        return known.log()
