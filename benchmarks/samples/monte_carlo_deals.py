"""Deal the unseen cards at random a few times to estimate whether a play will hold."""

import daifugo_sim as ds

N_SAMPLES = 12


def shuffle(view, items):
    for i in reversed(range(1, len(items))):
        j = view.random_below(i + 1)
        items[i], items[j] = items[j], items[i]


def sample_hands(view):
    deck = [bit // 4 for bit in range(53) if (view.unseen >> bit) & 1]
    shuffle(view, deck)
    hands = []
    for seat, count in enumerate(view.counts):
        if seat == view.seat:
            continue
        hand, deck = deck[:count], deck[count:]
        if not view.passed[seat]:
            hands.append(hand)
    return hands


def can_beat(hand, move, inverted):
    size, rank = ds.size(move), ds.rank(move)
    if rank == 13 or ds.has_eight(move) or ds.is_sequence(move):
        return False
    jokers = hand.count(13)
    if size == 1 and jokers:
        return True
    better = range(rank) if inverted else range(rank + 1, 13)
    return any(hand.count(r) + jokers >= size for r in better)


def play(view, moves):
    worlds = [sample_hands(view) for _ in range(N_SAMPLES)]
    urgency = 1 - ds.size(view.hand) / 14

    scores = {}
    for move in moves:
        if move == ds.PASS:
            scores[move] = -0.5
            continue
        holds = 0
        for hands in worlds:
            if not any(can_beat(h, move, view.inverted) for h in hands):
                holds += 1
        p_hold = holds / N_SAMPLES
        cost = ds.strength(move, view.inverted) / 13
        scores[move] = 2 * urgency * p_hold + 0.3 * ds.size(move) - cost
    return max(scores, key=scores.get)
