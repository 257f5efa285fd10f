"""Gang up on the Millionaire and go easy on whoever is last on points."""

import daifugo_sim as ds


def play(view, moves):
    me = view.seat
    if view.table == ds.PASS or view.titles[me] == -1:
        return ds.greedy(view, moves)

    for move in moves:
        if ds.cards(move) == view.hand:
            return move

    opponents = {seat: pts for seat, pts in enumerate(view.points) if seat != me}
    underdog = min(opponents, key=opponents.get)
    beaters = moves[1:]

    if view.titles[view.table_seat] == 0:
        unbeatable = [m for m in beaters if ds.count_covers(view, m) == 0]
        return unbeatable[0] if unbeatable else beaters[-1]
    elif view.table_seat == underdog and view.counts[underdog] > 4:
        return ds.PASS
    else:
        return ds.greedy(view, beaters)
