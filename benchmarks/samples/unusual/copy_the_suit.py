"""Try to match the suit that is on the table because it looks nicer."""

import daifugo_sim as ds


def play(view, moves):
    if view.table == ds.PASS:
        return moves[0]
    for move in moves:
        if move != ds.PASS and ds.suits(move) == ds.suits(view.table):
            return move
    return moves[1]
