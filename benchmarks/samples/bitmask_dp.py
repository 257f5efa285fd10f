"""Memoised DP over sub-hands: cheapest split into sets and runs, weak plays cost more."""

from functools import lru_cache

import daifugo_sim as ds

INF = 10**9


def play(view, moves):
    inv = view.inverted

    def w(r, k):
        s = 12 - r if inv else r
        return max(0, 14 - s - 2 * k) + 3

    @lru_cache(maxsize=None)
    def dp(mask):
        if not mask:
            return 0
        lo = (mask & -mask).bit_length() - 1
        r = lo >> 2
        if r == 13:
            return -2
        res = INF
        g = mask & (15 << 4 * r)
        sub = g
        while sub:
            if sub >> lo & 1:
                res = min(res, dp(mask ^ sub) + w(r, bin(sub).count("1")))
            sub = (sub - 1) & g
        run, b, k = 0, lo, 0
        while b < 52 and mask >> b & 1:
            run |= 1 << b
            b += 4
            k += 1
            if k >= 3:
                res = min(res, dp(mask ^ run) + w(r, k))
        return res

    best, ans = INF, moves[0]
    for m in moves:
        rest = int(view.hand) & ~int(ds.cards(m))
        if rest == 0:
            return m
        c = dp(rest) + (4 if m == 0 else 0)
        if c < best:
            best, ans = c, m
    return ans
