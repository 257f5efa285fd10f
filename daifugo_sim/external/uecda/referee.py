"""The server's side of one match, among programs and strategies."""

from collections.abc import Sequence

from daifugo_sim.core.cards import strongest
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.moves import PASS, Move, as_group, cards
from daifugo_sim.core.seats import unpacked
from daifugo_sim.core.table import Table, in_play
from daifugo_sim.errors import IllegalMoveError
from daifugo_sim.external.client_stats import ClientStats
from daifugo_sim.external.uecda.cells import Cells, cells_of_hand, cells_of_move, move_in
from daifugo_sim.external.uecda.client_process import ClientProcess
from daifugo_sim.external.uecda.dialects import (
    ACCEPTED,
    MATCH_OVER,
    NEXT_GAME,
    NEXT_TURN,
    PLAYERS,
    REFUSED,
)
from daifugo_sim.external.uecda.state_encoder import StateEncoder
from daifugo_sim.game.game import decision, game_of
from daifugo_sim.game.history import History
from daifugo_sim.game.narration import table_line
from daifugo_sim.notation.cards import format_cards
from daifugo_sim.notation.faults import check_gift, check_move
from daifugo_sim.players.player import Player


class Referee:
    """Plays a history on from its first deal. A player's id is their place in the line-up."""

    def __init__(self, history: History) -> None:
        self._history, self._state, self._game = history, history.state, game_of(history)
        self.ids = unpacked(self._state.seating, PLAYERS)

    def play(self, seated: Sequence[ClientProcess | Player]) -> list[int]:
        """The outcome of each hand, with these players in the seats."""
        state = self._state
        outcomes = []
        self._seated = seated
        self._clients = [
            (seat, each) for seat, each in enumerate(seated) if isinstance(each, ClientProcess)
        ]
        for seat, client in self._clients:
            client.greet(self.ids[seat])
        while True:
            encoder = StateEncoder(state, self.ids)
            self._exchange(encoder)
            self._turns(encoder)
            outcomes.append(state.outcome)
            is_last = state.hand_number == state.setup.hands
            for _, client in self._clients:
                client.tell(MATCH_OVER if is_last else NEXT_GAME)
                client.flush()
            if is_last:
                return outcomes
            state.start_hand()

    @property
    def place(self) -> str:
        """Where the match stands."""
        state = self._state
        now = f"turn {state.turn}" if state.turn else "the exchange"
        return f"match {state.number}, hand {state.hand_number}, {now}"

    def position(self) -> str:
        """Where the match stands, with the cards that matter."""
        state, table = self._state, self._state.table
        held = f"seat {table.seat} holding {format_cards(state.held[table.seat])}"
        cover = f" (table: {table_line(table, state.rules)})" * (state.phase != Phase.GIFT)
        return f"{self.place}, {held}{cover}"

    def _exchange(self, encoder: StateEncoder) -> None:
        """Send the opening tables, and have each gift made."""
        state = self._state
        dealt = state.position.dealt
        for seat, client in self._clients:
            status = encoder.opening(seat)
            hand = state.held[seat] if status.to_give > 0 else dealt[seat]
            client.show(cells_of_hand(hand), status)  # U23
        while state.phase == Phase.GIFT:
            giver = self._seated[state.table.seat]
            gift = (
                self._gift(giver)
                if isinstance(giver, ClientProcess)
                else decision(self._game, giver)
            )
            self._history.apply(gift)

    def _gift(self, client: ClientProcess) -> Move:
        """A program's gift. An illegal one is noted, and replaced by its strongest cards."""
        state, cells = self._state, client.ask()
        hand = state.held[state.table.seat]
        try:
            check_gift(hand, state.pending.count, state.rules, cells.cards)
        except IllegalMoveError as error:  # U25
            first = f"{self.position()}: {error}"
            client.stats.add(ClientStats(illegal_gifts=1, first_illegal_gift=first))
            return as_group(strongest(hand, state.pending.count))
        return as_group(cells.cards)

    def _play(self, client: ClientProcess, table: Table, hand: int) -> tuple[Move, Cells]:
        """A program's move, and the cells that it sent. An illegal one is noted, and is a pass."""
        cells = client.ask()
        try:
            check_move(hand, table, self._state.rules, move := move_in(cells))
        except IllegalMoveError as error:  # U24
            first = f"{self.position()}: {error}"
            client.stats.add(ClientStats(illegal_plays=1, first_illegal_play=first))
            client.tell(REFUSED)
            return PASS, cells
        client.tell(ACCEPTED if move or not table.top else REFUSED)
        return move, cells

    def _turns(self, encoder: StateEncoder) -> None:
        """Play a hand out. Programs get a hand table before each turn, and a field table after."""
        held, table, field = self._state.held, self._state.table, Cells()
        hands = [cells_of_hand(hand) for hand in held]
        while in_play(table):
            status = encoder.before_turn(table)
            mover = self._seated[table.seat]
            for seat, client in self._clients:
                client.show(hands[seat], status._replace(is_turn=1) if client is mover else status)
            if isinstance(mover, ClientProcess):
                move, cells = self._play(mover, table, held[table.seat])
            else:
                move = decision(self._game, mover)
                cells = cells_of_move(move)
            self._history.apply(move)
            if move:
                held[table.seat] ^= cards(move)
                hands[table.seat] = cells_of_hand(held[table.seat])
                field = cells
            elif not table.top:  # any other pass leaves the last play on show
                field = Cells()
            before, table = table, self._state.table
            status = encoder.after_turn(before, move, table)
            for _, client in self._clients:
                client.show(field, status)
                if in_play(table):
                    client.tell(NEXT_TURN)
