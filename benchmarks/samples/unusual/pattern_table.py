"""The whole strategy as one pattern match on the shape of the situation."""

import daifugo_sim as ds


def play(view, moves):
    rising = sorted(
        (m for m in moves if m != ds.PASS),
        key=lambda m: (ds.strength(m, view.inverted), -ds.size(m)),
    )
    outs = [m for m in rising if ds.cards(m) == view.hand]
    role = "lead" if view.table == ds.PASS else "follow"

    match role, outs, rising:
        case _, [out, *_], _:
            return out
        case "lead", _, [low, *_]:
            return low
        case "follow", _, [only] if (
            ds.strength(only, view.inverted) > 10 and ds.size(view.hand) > 6
        ):
            return ds.PASS
        case "follow", _, [*_, high] if sum(view.waiting) > 2 and ds.size(view.hand) < 4:
            return high
        case _:
            return rising[0]
