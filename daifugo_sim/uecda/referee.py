"""The server's side of one match, among programs and strategies."""

from collections.abc import Sequence

from daifugo_sim.core.cards import strongest
from daifugo_sim.core.match import outcome_of
from daifugo_sim.core.moves import PASS, Move, as_group, cards
from daifugo_sim.core.seats import unpacked
from daifugo_sim.core.table import Table, in_play
from daifugo_sim.errors import IllegalMoveError
from daifugo_sim.game.game import decision, game_of
from daifugo_sim.game.history import History
from daifugo_sim.game.narration import table_line
from daifugo_sim.notation.cards import format_cards
from daifugo_sim.notation.faults import check_gift, check_move
from daifugo_sim.players.player import Player
from daifugo_sim.uecda.cells import Cells, cells_of_hand, cells_of_move, move_in
from daifugo_sim.uecda.conduct import Conduct
from daifugo_sim.uecda.dialects import ACCEPTED, MATCH_OVER, NEXT_GAME, NEXT_TURN, PLAYERS, REFUSED
from daifugo_sim.uecda.guest import Guest
from daifugo_sim.uecda.herald import Herald


class Referee:
    """Plays a history on from its first deal. A player's id is their place in the line-up."""

    def __init__(self, history: History) -> None:
        self._history, self._course, self._game = history, history.course, game_of(history)
        self.ids = unpacked(int(self._course.plain["seating"]), PLAYERS)

    def play(self, seated: Sequence[Guest | Player]) -> list[int]:
        """The outcome of each hand, with these players in the seats."""
        course, outcomes, self._seated = self._course, [], seated
        self._guests = [(seat, each) for seat, each in enumerate(seated) if isinstance(each, Guest)]
        for seat, guest in self._guests:
            guest.greet(self.ids[seat])
        while True:
            herald = Herald(course, self.ids)
            self._exchange(herald)
            self._turns(herald)
            outcomes.append(outcome_of(course.match, course.table, PLAYERS))
            is_last = course.hand_number == course.setup.hands
            for _, guest in self._guests:
                guest.tell(MATCH_OVER if is_last else NEXT_GAME)
                guest.flush()
            if is_last:
                return outcomes
            course.start_hand()

    @property
    def place(self) -> str:
        """Where the match stands."""
        course = self._course
        now = "the exchange" if course.to_give else f"turn {course.table.turn + 1}"
        return f"match {course.number}, hand {course.hand_number}, {now}"

    def position(self) -> str:
        """The same, with the cards that matter."""
        course, table = self._course, self._course.table
        held = f"seat {table.seat} holding {format_cards(course.held[table.seat])}"
        cover = "" if course.to_give else f" (table: {table_line(table, course.rules)})"
        return f"{self.place}, {held}{cover}"

    def _exchange(self, herald: Herald) -> None:
        course = self._course
        for seat, guest in self._guests:
            state = herald.opening(seat)
            hand = course.held[seat] if state.to_give > 0 else int(course.plain["dealt"][seat])
            guest.show(cells_of_hand(hand), state)  # U23
        while course.to_give:
            giver = self._seated[course.table.seat]
            gift = self._gift(giver) if isinstance(giver, Guest) else decision(self._game, giver)
            self._history.apply(gift)

    def _gift(self, guest: Guest) -> Move:
        course, cells = self._course, guest.ask()
        hand = course.held[course.table.seat]
        try:
            check_gift(hand, course.to_give, course.rules, cells.cards)
        except IllegalMoveError as error:  # U25
            first = f"{self.position()}: {error}"
            guest.conduct.add(Conduct(illegal_gifts=1, first_illegal_gift=first))
            return as_group(strongest(hand, course.to_give))
        return as_group(cells.cards)

    def _play(self, guest: Guest, table: Table, hand: int) -> tuple[Move, Cells]:
        cells = guest.ask()
        try:
            check_move(hand, table, self._course.rules, move := move_in(cells))
        except IllegalMoveError as error:  # U24
            first = f"{self.position()}: {error}"
            guest.conduct.add(Conduct(illegal_plays=1, first_illegal_play=first))
            guest.tell(REFUSED)
            return PASS, cells
        guest.tell(ACCEPTED if move or not table.top else REFUSED)
        return move, cells

    def _turns(self, herald: Herald) -> None:
        held, table, field = self._course.held, self._course.table, Cells()
        hands = [cells_of_hand(hand) for hand in held]
        while in_play(table):
            state, mover = herald.before_turn(table), self._seated[table.seat]
            for seat, guest in self._guests:
                guest.show(hands[seat], state._replace(is_turn=1) if guest is mover else state)
            if isinstance(mover, Guest):
                move, cells = self._play(mover, table, held[table.seat])
            else:
                cells = cells_of_move(move := decision(self._game, mover))
            self._history.apply(move)
            if move:
                held[table.seat] ^= cards(move)
                hands[table.seat] = cells_of_hand(held[table.seat])
            field = cells if move else field if table.top else Cells()
            state = herald.after_turn(table, move, table := self._course.table)
            for _, guest in self._guests:
                guest.show(field, state)
                if in_play(table):
                    guest.tell(NEXT_TURN)
