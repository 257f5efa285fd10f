"""Play normal until somebody has 2 cards or less, then PANIC."""

import daifugo_sim as ds


def play(view, moves):
    panic = False
    for player in [0, 1, 2, 3]:
        if player != view.seat:
            if view.counts[player] == 1 or view.counts[player] == 2:
                panic = True

    if panic == False:
        return ds.greedy(view, moves)

    biggest = None
    biggest_power = -5
    for move in moves:
        power = ds.strength(move, view.inverted) + ds.size(move) * 10
        if power > biggest_power:
            biggest = move
            biggest_power = power
    # print("PANIC", ds.format_move(biggest))
    return biggest
