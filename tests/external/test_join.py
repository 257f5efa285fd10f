"""Our side of the protocol as a client, against servers that say what the official one said."""

import socket

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.analysis.standings import points_a_game
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.seats import packed_by_seat
from daifugo_sim.external.uecda.dialects import MATCH_OVER, NEXT_GAME
from daifugo_sim.external.uecda.referee import Referee
from daifugo_sim.game.game import history_of
from daifugo_sim.game.history import History
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.players.player import Player
from daifugo_sim.view.view import VIEW_NAMES
from tests.external.common import GAMES, IDS, MATCH
from tests.external.servers import Seated, cell, messages_of, packed, replaying, serving

UECDA = ds.Rules(uecda=True)
SHOWN = sorted({*VIEW_NAMES} - {"random", "random_below", "memory", "float_memory"})


def told(view):
    return {name: np.array(getattr(view, name), object).tolist() for name in SHOWN}


def choices_of(game, seat):
    """What a seat saw and did, wherever it had a choice."""
    played = history_of(game).moves
    history_of(game).go_through([])
    for move in played:
        if game.seat == seat and len(game.legal_moves()) > 1:
            yield told(game.view()), move
        game.play(move)


def plain(function):
    return ds.strategy(jit=False, give_back=function)(function)


def as_in_the_transcript(player, views=None):
    moves = (move for _, move in choices_of(ds.Game.from_record(MATCH), IDS.index(player)))

    def default(view, legal):
        if views is not None:
            views.append(told(view))
        return next(moves)

    return plain(default)


@pytest.mark.parametrize("player", range(5))
def test_it_sends_the_official_clients_bytes_from_a_true_view(player):
    messages, heard, views = messages_of(player), [], []
    with serving(replaying(messages, heard)) as port:
        answer = ds.join(as_in_the_transcript(player, views), port=port, hands=3, record="r")
    assert heard == [packed(each) for each in messages if each["dir"] == "c2s"]
    game, seat = ds.Game.from_record(MATCH), IDS.index(player)
    assert answer["total"].tolist() == [game.points[IDS.index(each)] for each in range(5)]
    records, exchanged = list(ds.read_records("r")), [game.at(n, 1) for n in (1, 2, 3)]
    assert views == [view for view, _ in choices_of(game, seat)]

    assert ds.verify("r")
    for ours, theirs, start in zip(records, GAMES, exchanged, strict=True):
        assert ours["hands"] == [theirs["hands"][0] | {"deal": start.held, "exchange": []}]
        assert ours.get("titles") == theirs.get("titles")
        assert ours["joined"]["received"] == ds.format_cards(start.view(seat).received)


def contest(rival, stretches, games):
    """A server with new seats every 3 games and a reset every 6. It notes each game in `games`."""

    def talk(connection):
        client, titles = Seated(connection), None
        for number in range(stretches):
            ids = np.random.default_rng(number).permutation(5).tolist()
            by_seat = packed_by_seat(titles[each] for each in ids) if number % 2 else -1
            state = MatchState(setup_from(1, "uecda", 3), 5 * number, by_seat, packed_by_seat(ids))
            state.start_hand()
            client.last_word = MATCH_OVER if number == stretches - 1 else NEXT_GAME
            history = History(state, None, False)
            Referee(history).play(
                [Player(ds.get_strategy(rival), UECDA) if n else client for n in ids]
            )
            game = ds.Game.from_record(ds.Game._of(history).to_record())
            finish = game.to_record()["hands"][-1]["finish"]
            titles = [finish.index(ids.index(each)) for each in range(5)]
            games.append((game, ids, client.stats))

    return talk


@ds.strategy
def idler(view, moves):
    return moves[0] if view.random() < 0.88 else moves[-1]


@pytest.mark.parametrize("rival", ["random", idler])
def test_it_follows_new_seats_resets_and_draws_with_its_memory(rival):
    games, views, memories = [], [], []

    @plain
    def mine(view, moves):
        views.append(told(view))
        memories.append(int(view.memory[0]))
        view.memory[0] += 1
        return ds.get_strategy(rival)(view, moves)

    with serving(contest(rival, 8, games)) as port:
        answer = ds.join(mine, port=port, hands=6, record="r", seed=1)
    due, counts, carried, totals = [], [], np.zeros(5, int), np.zeros(5)
    for number, (game, ids, _) in enumerate(games):
        points = np.array(game.points)[np.argsort(ids)]
        for view, _ in choices_of(game, ids.index(0)):
            hand, before = view["hand_number"] + 3 * (number % 2), view["points"] + carried[ids]
            due.append(view | {"hand_number": hand, "hand_count": 6, "points": before.tolist()})
            counts.append(counts[-1] + 1 if due[1:] and hand >= due[-2]["hand_number"] else 0)
        carried, totals = points * (1 - number % 2), totals + points
    assert views == due
    assert memories == counts
    assert games[-1][2].illegal_plays == games[-1][2].illegal_gifts == 0
    assert ds.verify("r")
    assert answer["total"].sum() == totals.sum()
    if rival is idler:
        assert "never told how the lots fell" in answer.notes[1]
        assert f"lack {24 - ds.verify('r').checked} games" in answer.notes[2]
    else:
        assert (answer["total"].tolist(), ds.verify("r").checked) == (totals.tolist(), 24)


def test_it_warns_when_a_server_may_have_no_exchange(caplog):
    def talk(connection):
        client, state = (
            Seated(connection),
            MatchState(setup_from(1, "uecda+no-exchange", 8, "fixed"), 0),
        )
        client.last_word = MATCH_OVER
        state.start_hand()
        Referee(History(state, None, False)).play([client, *[Player(ds.greedy, UECDA)] * 4])

    with serving(talk) as port:
        ds.join(plain(lambda view, moves: ds.PASS), port=port)
    assert "If this server has no exchange, add rules='no-exchange'" in caplog.text


def test_the_command_shows_its_score_and_ends_with_its_points(daifugo):
    games = []
    with serving(contest("greedy", 2, games)) as port:
        ran = daifugo(f"join expert -h 127.0.0.1 -p {port} --name mine --plot p.png")
    total = sum(game.points[ids.index(0)] for game, ids, _ in games)
    assert (ran.status, "as mine" in ran.err, "After game 1: " in ran.err) == (0, True, True)
    assert ran.out.endswith(f"expert scored {total / 6:.2f} points a game, where par is 3.\n")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (cell(0, 0, 0x48545450, lambda ints: True), "no UECda server"),
        (lambda messages: messages.__delitem__(slice(2, None)), "closed the connection before"),
        (lambda messages: messages.__delitem__(slice(400, None)), "in game 2, turn"),
    ],
)
def test_it_says_when_there_is_no_server_or_it_goes_away(change, words):
    change(messages := messages_of(IDS[0]))
    with serving(replaying(messages, [])) as port, pytest.raises(ds.RunError, match=words):
        ds.join(as_in_the_transcript(IDS[0]), port=port)


def test_a_strategy_that_fails_is_shown_its_position():
    with serving(replaying(messages_of(0), [])) as port, pytest.raises(ds.RunError) as caught:
        ds.join(ds.strategy(jit=False)(lambda view, moves: 1 // 0), port=port)
    assert "ZeroDivisionError" in str(caught.value)
    assert "That was in game 1, turn" in str(caught.value)


def test_ctrl_c_keeps_the_score_so_far():
    usual = as_in_the_transcript(0)

    def impatient(view, moves):
        if view.hand_number == 3:
            raise KeyboardInterrupt
        return usual(view, moves)

    with serving(replaying(messages_of(0), [])) as port, pytest.raises(ds.Interrupted) as caught:
        ds.join(plain(impatient), port=port)
    assert caught.value.results.notes[0].startswith("PARTIAL: 2 games")


def test_what_is_wrong_is_said_before_it_connects(daifugo, tmp_path):
    (tmp_path / "broken.py").write_text("def f(view, moves):\n    return view.nothing")
    (tmp_path / "old").write_text("{}\n")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for line, status, words in [
            ("greedy", 1, "No server answers at 127.0.0.1:"),
            ("broken.py:f", 1, "Unknown view attribute 'nothing'"),
            ("greedy --name 大富豪", 2, "1 to 13 ASCII"),
            ("greedy --record old", 2, "holds other results"),
            ("greedy --rule jack-back", 2, "Leave out jack-back"),
        ]:
            ran = daifugo(f"join {line} -p {unused.getsockname()[1]}")
            assert (ran.status, words in ran.err) == (status, True), ran.err


def test_the_interval_allows_for_titles_that_carry_over():
    hands = ds.simulate(["greedy"] * 5, 150, seed=1, rules="uecda", hands=300, seats="fixed").hands
    runs = hands["points"].to_numpy().reshape(150, 300, 5)
    columns = [points_a_game(each.astype(float)) for each in runs]
    covered = [(each["points_low"] <= 3) & (each["points_high"] >= 3) for each in columns]
    assert 0.92 < np.mean(covered) < 0.99
