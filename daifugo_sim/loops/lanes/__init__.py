"""The fast match loop, with one match in each vector lane.

The step, the yardsticks' moves and all forced passes are made in lanes. Each lane also has a match
record, which starts its next hand as soon as one ends. Where any other strategy has a real choice,
it is asked through that record. The tests hold this loop equal to the plain one, match for match.
"""
