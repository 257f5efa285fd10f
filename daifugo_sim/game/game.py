"""A match to step through."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Self

from daifugo_sim.core.choices import as_listed
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.setup import MAX_SEED
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import PASS, Move
from daifugo_sim.core.rules import DEFAULT_HANDS, Rules
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.errors import (
    Count,
    IllegalMoveError,
    InputError,
    RunError,
    WrongType,
    whole_number,
)
from daifugo_sim.files import PathLike
from daifugo_sim.game import failures, narration, pickling
from daifugo_sim.game.history import History
from daifugo_sim.game.page import framed, page_of
from daifugo_sim.game.positions import Trick, set_position
from daifugo_sim.game.story import story_of
from daifugo_sim.migrations.games import migrate
from daifugo_sim.notation.cards import format_cards, parse_cards
from daifugo_sim.notation.faults import check_kind
from daifugo_sim.notation.positions import parse_deal, seats_in
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import match_number, setup_from
from daifugo_sim.notation.spellings import is_pass
from daifugo_sim.notation.starts import titles_from
from daifugo_sim.notation.turns import format_turn, legal_turns, parse_turn
from daifugo_sim.players.lookup import StrategyLike, get_strategy, is_built_in
from daifugo_sim.players.player import Player
from daifugo_sim.players.rng import seed_for_asking
from daifugo_sim.records.checking import check_dealer, read
from daifugo_sim.records.writing import Json, record_of
from daifugo_sim.view.view import View, scratch_of

_OURS = ("_history", "_ready")  # any other attribute is the user's


class Game:
    """One match, a decision at a time, on the engine that plays the batches.

    With a `seed`, it has the deals of match number `match` of a run with those `seats`. `deal`
    chooses the first hand's cards instead: each seat's, as text. With `titles`, each seat's place
    in a hand before, from 0 for the Millionaire, it starts with an exchange. Each hand follows the
    last by itself, and the tributes are taken for you, so a decision is a turn or a gift.
    """

    def __init__(
        self,
        seed: int | None = None,
        *,
        match: Count = 0,
        seats: str = "balanced",
        rules: RulesLike = None,
        hands: int = DEFAULT_HANDS,
        deal: Sequence[str] | None = None,
        titles: Sequence[int] | None = None,
    ) -> None:
        setup = setup_from(seed, rules, hands, seats, None if deal is None else seats_in(deal))
        state = MatchState(setup, match_number(match), titles_from(titles, setup.players))
        if deal is not None:
            state.deals[1] = parse_deal(deal, state.rules)
            check_dealer(state.deals[1], state.titles, state.rules)
        state.start_hand()
        self._history = History(state, None, is_seeded=deal is None)
        self._ready: dict[Any, Player] = {}

    @classmethod
    def _of(cls, history: History) -> Self:
        game = cls.__new__(cls)
        game._history, game._ready = history, {}
        return game

    @property
    def _state(self) -> MatchState:
        return self._history.state

    @classmethod
    def from_position(
        cls,
        hands: Sequence[str],
        *,
        seat: int = 0,
        table: str | Sequence[str] = (),
        table_seat: int | None = None,
        revolution: bool = False,
        finished: Sequence[int] | None = None,
        titles: Sequence[int] | None = None,
        rules: RulesLike = None,
        seed: int | None = None,
        direction: int = 1,
        barred: Sequence[int] = (),
        fouled: Sequence[int] = (),
    ) -> Self:
        """The rest of one hand, with `seat` to move. A seat that is out holds "".

        `table` has each play since the table cleared, oldest first. The last is `table_seat`'s
        (by default the seat before), and the seats between have passed. `finished` gives the order
        in which seats went out, and `titles` each seat's title from the hand before.

        At tables that have them: the `direction` of play is 1 or -1, the `barred` seats passed on
        an earlier play of this table, and the `fouled` seats went out on a foul.
        """
        count = 1 if titles is None else 2
        state = MatchState(setup_from(seed, rules, count, players=seats_in(hands)), 0)
        trick = Trick(table, table_seat, revolution, direction, barred)
        set_position(state, hands, seat, trick, finished, fouled, titles)
        return cls._of(History(state, None, is_seeded=False))

    @classmethod
    def from_record(
        cls, record: Json, *, rules: RulesLike = None, implied_passes: bool = False
    ) -> Self:
        """A record, played to its last turn. `rules` are as for `verify`.

        If it breaks a rule, the `RecordError` has the match as far as that, as its `game`.
        """
        if not isinstance(record, dict):
            raise WrongType("A record is a dictionary, as read_records and json.loads give.")
        end, players, is_seeded, _, fault = read(record, rules, implied_passes, may_stop=True)
        if fault and not end.hand_number:
            raise fault
        history = History.from_logs(end.logs(), end.setup, end.number, players, is_seeded)
        if not fault:
            return cls._of(history)
        if end.phase == Phase.OVER:  # so deal no next hand, which would not be the record's
            *earlier, last = history.moves
            history.go_through(earlier)
            history.apply(last)
        fault.game = cls._of(history)
        raise fault

    @property
    def seed(self) -> int:
        """The seed of its deals and of its strategies' random streams."""
        return self._state.setup.seed

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._state.setup.rules

    @property
    def over(self) -> bool:
        """Whether the last hand has ended."""
        return self._state.phase == Phase.OVER

    @property
    def seat(self) -> int:
        """The seat that is to move, to choose or to give back."""
        return self._state.table.seat

    @property
    def held(self) -> list[str]:
        """Each seat's cards, as text."""
        alive = self._state.table.alive
        hands = enumerate(self._state.held)
        return [format_cards(hand) if alive & seat_bit(seat) else "" for seat, hand in hands]

    @property
    def points(self) -> list[int]:
        """Each seat's points from the hands that have ended."""
        return self._state.points

    def legal_moves(self) -> list[str]:
        """The legal moves, choices or gifts, as text. There are none at the end."""
        return legal_turns(self._state)

    def view(self, seat: int | None = None) -> View:
        """What a seat knows: by default the one in turn."""
        seat = self.seat if seat is None else whole_number("seat", seat, 0, self.rules.players - 1)
        return View(*self._state.look(seat))

    def _require_play(self) -> None:
        if self.over:
            raise IllegalMoveError("The match is over", "M5")

    def play(self, move: str | Move) -> None:
        """Make a move, choice or gift, as text or an integer. An illegal one changes nothing."""
        self._require_play()
        if isinstance(move, str) and self._state.phase == Phase.GIFT:
            move = PASS if is_pass(move) else parse_cards(move)
        elif isinstance(move, str):
            kind, move = parse_turn(move, self.rules)
            check_kind(self._state.phase, kind, move)
        self._history.make(self._checked(move))

    def _checked(self, move: Move) -> Move:
        """A legal move as `moves` has it, which for a gift is more than its bitboard."""
        failures.check(self._state, move)
        phase = self._state.phase
        return int(move) if phase == Phase.PLAY else as_listed(int(move), phase)

    def ask(self, strategy: StrategyLike) -> str:
        """What a strategy would do here. Its scratch memory is kept if that move is then played."""
        self._require_play()
        player = self._player(strategy)
        player.check()  # a compile error is no failure in play
        return format_turn(self._state.phase, decision(self, player))

    def _player(self, name: StrategyLike) -> Player:
        """A strategy as it stands now. The last player for that name serves if nothing changed."""
        key = name if isinstance(name, str) else id(name)
        last = self._ready.get(key)
        if last and name == last.definition.built_in:
            return last
        strategy = get_strategy(name)
        self._ready[key] = (
            last if last and last.is_still(strategy) else Player(strategy, self.rules)
        )
        return self._ready[key]

    def undo(self) -> None:
        """Take back the last move or gift."""
        if not self._history.moves:
            raise InputError("There is no move to undo.")
        self._history.go_through(self._history.moves[:-1])

    def at(self, hand: int, turn: int) -> Self:
        """A copy from just before a turn. Both numbers count from 1, and turn 0 is the exchange."""
        for made, state in enumerate(self._history.positions()):
            if state.phase != Phase.OVER and (state.hand_number, state.turn) == (hand, turn):
                game = self.copy()
                game._history.go_through(self._history.moves[:made])
                return game
        lengths = [len(each["turns"]) for each in self._record()["hands"]]
        what = f"turn {turn}" if turn else "exchange"
        raise InputError(f"There is no {what} in hand {hand}. The hands have {lengths} turns.")

    def copy(self, seed: int | None = None) -> Self:
        """A game that goes its own way from here, with the same luck unless it has a `seed`.

        A seed draws all that is still to come: the strategies' random numbers, and later deals.
        """
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        twin._history = self._history.copy()
        if seed is not None:
            twin._history.reseed(whole_number("seed", seed, 0, MAX_SEED))
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = self.copy()  # far quicker than making every move again
        added = {name: value for name, value in vars(self).items() if name not in _OURS}
        vars(twin).update(deepcopy(added, memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_history": pickling.data_of(self._history), "_ready": {}}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        migrate(attributes)
        vars(self).update(attributes, _history=pickling.history_from(attributes["_history"]))

    def _record(self) -> Json:
        state = self._state
        number = state.number if self._history.is_seeded else None
        return record_of(state.logs(), state.setup, number, self._history.players)

    def to_record(self) -> Json:
        """The match so far as a record, ready for `json.dumps` or `Game.from_record`."""
        if not any(self._history.start.position.dealt):
            raise InputError("A game that began in mid-hand has no deal, so it has no record.")
        return self._record()

    def story(self) -> str:
        """The match so far, turn by turn. After each play stand the cards left in that hand."""
        return story_of(self._history)

    def html(self, path: PathLike | None = None) -> str:
        """The match so far as one page that needs no network, saved if an HTML file is named."""
        return page_of(self._history, path=path)

    def __repr__(self) -> str:
        return narration.position_text(self._state, self._history.players)

    def _repr_html_(self) -> str:
        return framed(self.html(), self.rules.players)


class StrategyError(RunError):
    """A strategy raised an exception or made an illegal move. `game` stands at that decision."""

    def __init__(self, message: str, game: Game) -> None:
        super().__init__(message, game)
        self.game = game

    def __str__(self) -> str:
        return str(self.args[0])


def _with_notes(history: History, player: Player) -> View:
    """The view of the seat in turn, with the notes that a player would have by now.

    Logs hold no notes, so the player is asked again at each of that seat's earlier decisions. If it
    would have moved otherwise at any, the seat was not its own, and it gets none.
    """
    seat, positions = history.state.table.seat, history.positions()
    seen, scratch = history.state.look(seat)
    blank = View(seen, scratch)
    if history.players and is_built_in(history.players[seat]):
        return blank
    for move, state in zip(history.moves, positions, strict=False):
        if state.table.seat == seat and len(moves := state.legal()) > 1:
            view = View(*state.look(seat))
            answer = int(player.choose(view, moves))
            if as_listed(answer, state.phase) != as_listed(move, state.phase):
                return blank
            state.set_scratch(seat, scratch_of(view))
    return View(seen, next(positions).look(seat)[1])


def decision(game: Game, player: Player, offered: Moves | None = None) -> Move:
    """For our own modules: the legal move that a player would make. It is not yet made."""
    state = game._state
    moves = state.legal() if offered is None else offered
    if len(moves) == 1:
        return int(moves[0])
    history, view = game._history, game.view()
    if history.has_new_seed and player.seeds_generators:
        history.has_new_seed = False
        seed_for_asking(int(scratch_of(view)["stream"]))
    try:
        if history.is_from_logs and scratch_of(view)["decisions"] == 1 and player.keeps_notes:
            view = _with_notes(history, player)
        answer = player.choose(view, moves)
    except (Exception, SystemExit) as error:
        raise StrategyError(failures.raised(state, player, error), game.copy()) from error
    try:
        move = game._checked(answer)
    except IllegalMoveError:
        raise StrategyError(failures.refused(state, player, answer), game.copy()) from None
    game._history.asked[move] = scratch_of(view)
    return move


def game_of(history: History) -> Game:
    """The game that has this history."""
    return Game._of(history)


def history_of(game: Game) -> History:
    """A game's history. A change to it is a change to the game."""
    return game._history
