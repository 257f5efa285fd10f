"""The loop that plays a game at a time, on bitboards. It can stop for a decision from outside.

`loop.play_match` is that loop, and the rest are its callers. `sequential` plays one match after
another for strategies in plain Python. `parallel` holds many, so that a batched strategy or a
learner can answer them together, and `rivals` takes most of the turns in between in lanes. `forks`
plays on from the moves that were not made.
"""
