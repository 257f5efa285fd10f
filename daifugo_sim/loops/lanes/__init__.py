"""The loop that plays a match in each vector lane, 16 or 32 at a time.

`loop` takes the turns: the step, the baselines' moves and all forced passes are made in lanes. Each
lane also has a match record, with which `refill` starts its next hand as soon as one ends. Where
any other strategy has a real choice, `answers` asks it through that record, which `records`
keeps up. `irregular` takes the few turns that neither can. The tests hold this loop equal to the
scalar one, match for match.
"""
