"""Remember who beats my plays the most and hit them back as hard as possible."""

import daifugo_sim as ds

CURSOR = 4
HAND = 5


def update_grudges(view):
    mem = view.memory
    if mem[HAND] != view.hand_number:
        mem[HAND] = view.hand_number
        mem[CURSOR] = 0
    for i in range(max(1, mem[CURSOR]), len(view.turns)):
        prev_seat, prev_move = view.turns[i - 1]
        seat, move = view.turns[i]
        if prev_seat == view.seat and seat != view.seat and ds.PASS not in (prev_move, move):
            mem[seat] += 1
    mem[CURSOR] = len(view.turns)


def play(view, moves):
    update_grudges(view)
    grudges = list(view.memory[:4])
    enemy = grudges.index(max(grudges))
    if view.table != ds.PASS and view.table_seat == enemy and grudges[enemy] >= 3:
        return max(moves, key=lambda m: ds.strength(m, view.inverted))
    return ds.greedy(view, moves)
