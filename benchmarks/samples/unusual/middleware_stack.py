"""Pass the candidate moves through a stack of middleware before the default handler."""

from typing import Protocol, Sequence

import daifugo_sim as ds


class Handler(Protocol):
    def __call__(self, view, moves: Sequence[int]) -> int: ...


class Middleware:
    def __init__(self, inner: Handler) -> None:
        self.inner = inner

    def __call__(self, view, moves: Sequence[int]) -> int:
        retained = [move for move in moves if self.retain(view, move)]
        return self.inner(view, retained or moves)

    def retain(self, view, move: int) -> bool:
        raise NotImplementedError


class ProtectReceivedCards(Middleware):
    def retain(self, view, move: int) -> bool:
        is_wealthy = view.titles[view.seat] in (0, 1)
        return not (is_wealthy and ds.size(view.hand) > 7 and ds.cards(move) & view.received)


class AvoidFeedingShortHands(Middleware):
    def retain(self, view, move: int) -> bool:
        if view.table != ds.PASS:
            return True
        return all(
            count != ds.size(move) for seat, count in enumerate(view.counts) if seat != view.seat
        )


def play(view, moves):
    application = AvoidFeedingShortHands(ProtectReceivedCards(ds.greedy))
    return application(view, moves)
