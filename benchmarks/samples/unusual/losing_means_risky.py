"""If I am behind on points I play wild, if I am winning I play careful."""

import daifugo_sim as ds


def play(view, moves):
    my_points = view.points[view.seat]
    top_points = max(view.points)
    hands_left = view.hand_count - view.hand_number

    if my_points == top_points:
        mood = "careful"
    elif top_points - my_points > hands_left * 2:
        mood = "wild"
    else:
        mood = "normal"

    choice = ds.greedy(view, moves)
    if mood == "wild":
        x = view.random_below(len(moves))
        if ds.size(moves[x]) >= ds.size(choice):
            choice = moves[x]
    if mood == "careful":
        if moves[0] == ds.PASS and ds.has_joker(choice) and ds.size(view.hand) > 2:
            choice = ds.PASS
    return choice
