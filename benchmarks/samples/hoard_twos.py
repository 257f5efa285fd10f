"""Never spend a 2 or the joker until the hand is nearly empty."""

import daifugo_sim as ds

PRECIOUS = ds.parse_cards("2c 2d 2h 2s JK")


def play(view, moves):
    if ds.size(view.hand) <= 5:
        return ds.greedy(view, moves)
    cheap = [m for m in moves if not ds.cards(m) & PRECIOUS]
    return ds.greedy(view, cheap or moves)
