"""The status that our server gives with each table."""

from collections.abc import Sequence

from daifugo_sim.core.advance import lock_after
from daifugo_sim.core.effects import effects_at
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import Move, size
from daifugo_sim.core.seats import of_seat, seat_with
from daifugo_sim.core.table import Table, stack_size
from daifugo_sim.external.uecda.dialects import NOBODY, PLAYERS, Status

_IDS = range(PLAYERS)


class StateEncoder:
    """Follows the hand that a match has just dealt, and gives each `Status`. `ids` go by seat."""

    def __init__(self, state: MatchState, ids: Sequence[int]) -> None:
        self._state, self._ids = state, tuple(ids)
        self._seats = [self._ids.index(each) for each in _IDS]
        self._last = last = state.last_titles
        self._by_place = [ids[seat_with(last, n)] for n in _IDS] if last != NO_TITLES else []
        self._titles = self._titles_now()
        dealt = state.position.dealt
        self._counts = tuple(size(dealt[seat]) for seat in self._seats)

    def _titles_now(self) -> tuple[int, ...]:
        """Each player's title, by id. It is 0 for anyone who has none."""
        places = {player: place for place, player in enumerate(self._by_place)}
        return tuple(places.get(each, 0) for each in _IDS)

    def _encode(self, player: int, is_empty: bool, revolution: int, lock: int) -> Status:
        return Status(
            player=player,
            is_empty=int(is_empty),
            revolution=revolution,
            lock=int(lock != 0),
            counts=self._counts,
            titles=self._titles,
            ids=self._ids,
        )

    def opening(self, seat: int) -> Status:
        """The status of a seat's opening table."""
        has_exchange = self._by_place and not self._state.rules.no_exchange
        to_give = 2 - of_seat(self._last, seat) if has_exchange else 0
        return self._encode(NOBODY, False, 0, 0)._replace(opens=1, to_give=to_give)

    def before_turn(self, table: Table) -> Status:
        """The status of the hand tables of those who are not to move."""
        return self._encode(self._ids[table.seat], not table.top, table.revolution, table.lock)

    def after_turn(self, before: Table, move: Move, after: Table) -> Status:
        """Follow a move, and give the field table's status: as it is before the table clears."""
        player, lock = self._ids[before.seat], after.lock
        self._counts = tuple(
            n - size(move) * (each == player) for each, n in enumerate(self._counts)
        )
        if not self._counts[player] and self._by_place:
            # The official server has one list of titles, which it overwrites as players go out.
            self._by_place[stack_size(before.risen)] = player
            self._titles = self._titles_now()
        if not after.top:
            lock = lock_after(before, effects_at(before, move, 0, self._state.rules))
        return self._encode(player, not (move or before.top), after.revolution, lock)
