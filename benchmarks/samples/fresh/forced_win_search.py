"""Look for a chain of unbeatable leads that empties the hand."""

import daifugo_sim as ds


def can_run_out(view, hand, depth):
    if hand == 0:
        return True
    if depth == 0:
        return False
    for lead in ds.legal_moves(view, hand, ds.PASS, view.inverted):
        rest = hand & ~ds.cards(lead)
        if rest == 0:
            return True
        if ds.is_revolution(lead):
            continue  # too confusing, everything changes afterwards
        if ds.count_covers(view, lead, lead=True) == 0 and can_run_out(view, rest, depth - 1):
            return True
    return False


def play(view, moves):
    if ds.size(view.hand) <= 8:
        for move in moves:
            if move == ds.PASS:
                continue
            rest = view.hand & ~ds.cards(move)
            if rest == 0:
                return move
            if ds.count_covers(view, move) == 0 and can_run_out(view, rest, 4):
                return move
    return ds.greedy(view, moves)
