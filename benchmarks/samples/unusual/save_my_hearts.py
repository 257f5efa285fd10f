"""Hearts are my lucky suit so I keep them for last."""

import daifugo_sim as ds


def play(view, moves):
    no_hearts = []
    for move in moves:
        if move != ds.PASS:
            text = ds.format_move(move)
            if "h" not in text:
                no_hearts.append(move)

    if len(no_hearts) > 0:
        return ds.greedy(view, no_hearts)
    else:
        return ds.greedy(view, moves)
