"""While a revolution is still possible, spend middle cards and keep both ends."""

import daifugo_sim as ds


def play(view, moves):
    unseen = ds.rank_counts(view.unseen)
    possible_quads = int((unseen[:13] == 4).sum())
    if possible_quads < 3:
        return ds.greedy(view, moves)

    def worth(move):
        now = ds.strength(move, view.inverted)
        flipped = ds.strength(move, not view.inverted)
        return max(now, 0.6 * flipped) - ds.size(move) + 5 * ds.has_joker(move)

    return min((m for m in moves if m != ds.PASS), key=worth)
