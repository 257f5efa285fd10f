"""Note what each opponent passed on this hand and lead the shapes they could not answer."""

import daifugo_sim as ds


def shape(move):
    return ("run" if ds.is_sequence(move) else "set", ds.size(move))


def find_weaknesses(view):
    """Map (seat, shape) to the weakest play that seat has passed on."""
    weaknesses = {}
    last_play = None
    for seat, move in view.turns:
        if move != ds.PASS:
            last_play = move
        elif last_play is not None and seat != view.seat:
            key = (int(seat), shape(last_play))
            strength = ds.strength(last_play, view.inverted)
            weaknesses[key] = min(strength, weaknesses.get(key, 99))
    return weaknesses


def play(view, moves):
    weaknesses = find_weaknesses(view)
    active = {s for s in range(4) if view.counts[s] > 0} - {view.seat}

    ranked = []
    for move in moves:
        if move == ds.PASS:
            continue
        strength = ds.strength(move, view.inverted)
        stuck = set()
        for seat in active:
            if view.counts[seat] < ds.size(move):
                stuck.add(seat)
                continue
            try:
                if weaknesses[seat, shape(move)] <= strength:
                    stuck.add(seat)
            except KeyError:
                pass
        if stuck == active:
            ranked.append((strength, -ds.size(move), move))

    if not ranked:
        return ds.greedy(view, moves)
    ranked.sort()
    *_, best = ranked[0]
    return best
