"""Cards by suit, in 16-bit words, so that one instruction serves many games.

Every function here compiles for lanes as well as for plain integers, so it branches only on what
all lanes share, and `any_lane` guards the work that is rarely needed.
"""
