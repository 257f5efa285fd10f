"""A `Game` of each kind that users may have pickled, and all that they can learn from one."""

import contextlib

import numpy as np

import daifugo_sim as ds
from daifugo_sim import env
from tests.release.program import CAREFUL, HOUSE, LINEUP, checksum, seen


def _stepped(game, moves):
    for _ in range(moves):
        game.play(game.ask(CAREFUL))
    return game


def _gives_up(view, moves):
    view.memory[3] += 7
    return -5 if view.hand_number == 2 and len(view.turns) > 9 else moves[-1]


def _failure(function, *arguments, **named):
    try:
        function(*arguments, **named)
    except ds.StrategyError as error:
        return error.game
    raise AssertionError("the strategy did not fail")


def _run_environment():
    vector = env.vector_env(1, opponents=_gives_up, rules="jack-back")
    vector.reset(seed=5)
    for _ in range(200):
        vector.step([np.flatnonzero(vector.action_masks()[0])[-1]])


def _with_another_tribute():
    """A record in which the Poor gives the other card of its strongest rank."""
    for seed in range(99):
        record = ds.replay(["greedy"] * 4, seed=seed, hands=2).to_record()
        hand, tribute = record["hands"][1], record["hands"][1]["exchange"][1]
        other = hand["deal"][tribute["from"]].split()[-2]
        if other[0] == tribute["cards"][0]:
            hand |= {"exchange": [hand["exchange"][0], tribute | {"cards": other}], "turns": []}
            del hand["finish"], record["points"]
            return ds.Game.from_record(record | {"unfinished": {"hands": 2}})
    raise AssertionError("no seed has such a deal")


def samples():
    asked, exchange = _stepped(ds.Game(1, match=6, rules=HOUSE, hands=3), 90), ds.Game(2)
    asked.ask(CAREFUL)
    while not exchange.view().to_give:
        _stepped(exchange, 1)
    position = ds.Game.from_position(
        ["4h 9d 9h 2c", "3h 6c", "", "5h 6h 7h"],
        seat=1,
        table=["Kh", "Jh"],
        table_seat=3,
        revolution=True,
        titles=[1, 3, 0, 2],
        rules=HOUSE,
        seed=3,
    )
    deal = ds.Game(4).held
    return {
        "asked": asked,
        "exchange": exchange,
        "position": _stepped(position, 2),
        "dealt": _stepped(ds.Game(4, deal=deal[1:] + deal[:1], hands=2, seats="fixed"), 5),
        "over": ds.replay(LINEUP, seed=5, match=2, hands=2),
        "tribute": _with_another_tribute(),
        "failure": _failure(ds.simulate, [_gives_up, *LINEUP[:3]], 4, seed=6),
        "environment": _failure(_run_environment),
    }


def _now(game):
    views = [seen(game.view(seat)) for seat in range(4)]
    return [game.held, game.points, game.seat, game.legal_moves(), checksum(views)]


def _after(game, move):
    (twin := game.copy()).play(move)
    return _now(twin)


def all_about(game):
    """Where it stands, how it goes on, how it began, and what it says of itself."""
    ahead, back = game.copy(), game.copy()
    while not ahead.over:
        _stepped(ahead, 1)
    with contextlib.suppress(ds.InputError):
        while True:
            back.undo()
    is_dealt = len(" ".join(back.held).split()) == 53
    return {
        "terms": [game.seed, str(game.rules), game.story().splitlines()[0]],
        "now": _now(game),
        "next": checksum([_after(game, move) for move in game.legal_moves()]),
        "end": _now(ahead),
        "start": _now(back),
        "record": checksum(game.to_record()) if is_dealt else None,
    }
