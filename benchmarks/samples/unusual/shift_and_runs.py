"""Find run cards with shifts and do not waste them on sets."""

import daifugo_sim as ds

FULL = (1 << 52) - 1


def play(view, moves):
    h = int(view.hand) & FULL
    s = h & h >> 4 & h >> 8
    runs = s | s << 4 | s << 8
    ans, lo = moves[0], 1 << 30
    for m in map(int, moves):
        if not m:
            continue
        c = int(ds.cards(m))
        k = -c.bit_count() if ds.is_sequence(m) else (c & runs).bit_count()
        v = k * 16 + ds.strength(m, view.inverted) + (c >> 52) * 40
        if v < lo:
            ans, lo = m, v
    return ans
