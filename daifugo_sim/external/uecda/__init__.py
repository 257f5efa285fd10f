"""The UECda contest's protocol, from both sides. docs/contest.md describes it.

The contest calls a message a "table": a grid of 8 by 15 integers, with cards in the first five rows
and the status in the next two. An opening table starts a game, a hand table shows a player's own
cards before each turn, and a field table shows the play after it. `core.table.Table` is another
thing: what is on the table in a hand. What the contest calls a game is a hand.
"""
