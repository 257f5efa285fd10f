"""Play safe while ahead on points and swing harder when behind."""

import daifugo_sim as ds


def play(view, moves):
    mine = view.points[view.seat]
    best_other = max(p for seat, p in enumerate(view.points) if seat != view.seat)
    hands_left = view.hand_count - view.hand_number + 1
    deficit = (best_other - mine) / hands_left

    if deficit <= 0:
        return ds.greedy(view, moves)

    plays = sorted((m for m in moves if m != ds.PASS), key=lambda m: ds.strength(m, view.inverted))
    if deficit > 1.5:
        for move in plays:
            if ds.is_revolution(move):
                return move
    if view.table == ds.PASS:
        return ds.greedy(view, plays)
    boldness = min(deficit / 3, 1.0)
    return plays[round(boldness * (len(plays) - 1))]
