"""Keep the 8s until they can be chained into going out."""

import daifugo_sim as ds

EIGHTS = ds.parse_cards("8c 8d 8h 8s")


def play(view, moves):
    if not view.hand & EIGHTS:
        return ds.greedy(view, moves)

    with_eight = [m for m in moves if ds.has_eight(m)]
    without = [m for m in moves if not ds.has_eight(m)]

    for move in reversed(with_eight):
        rest = view.hand & ~ds.cards(move) & ~EIGHTS
        if rest == 0 or ds.fewest_plays(view, rest) == 1:
            return move

    someone_close = any(0 < n < 3 for s, n in enumerate(view.counts) if s != view.seat)
    if someone_close or not without:
        return ds.greedy(view, moves)
    return ds.greedy(view, without)
