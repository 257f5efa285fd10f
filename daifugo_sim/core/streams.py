"""Counter-based random numbers: any one can be had without those before it.

A stream is a 64-bit key, and its nth number is SplitMix64's hash of the key plus n strides.
Keys are themselves drawn from streams, so they form a tree under the seed:

    seed ─┬─ DEALS ──── deal number ── hand ── the shuffle
          ├─ SEATINGS ─ block ──────── the seating order
          ├─ CHOICES ── match ──────── decision ── a strategy's numbers
          └─ PAIRINGS ─ round ──────── who meets whom in a tournament
"""

from daifugo_sim.jit.bits import wrapping_add, wrapping_multiply
from daifugo_sim.jit.compiling import jitable

DEALS, SEATINGS, CHOICES, PAIRINGS = range(4)
FRACTION_BITS = 53
FRACTION_MASK = (1 << FRACTION_BITS) - 1

_STRIDE = 0x9E3779B97F4A7C15 - 2**64
_FIRST_FACTOR = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_FACTOR = 0x94D049BB133111EB - 2**64
_HALF = 2**32 - 1

TURN_STRIDE = wrapping_multiply(_STRIDE, 2**40 + 1)
"""From one turn's stream to the next: far enough along the match's that they never overlap."""


@jitable
def substream(stream: int, number: int) -> int:
    """A stream's nth 64-bit word, which serves as the key of another."""
    word = wrapping_add(stream, wrapping_multiply(number + 1, _STRIDE))
    # The masks make these shifts unsigned.
    word = wrapping_multiply(word ^ word >> 30 & (1 << 34) - 1, _FIRST_FACTOR)
    word = wrapping_multiply(word ^ word >> 27 & (1 << 37) - 1, _SECOND_FACTOR)
    return word ^ word >> 31 & (1 << 33) - 1


@jitable
def stream_for(seed: int, purpose: int, number: int) -> int:
    """The stream of one set of deals, one block's seating, or one match's choices."""
    return substream(substream(substream(0, seed - 1), purpose), number)


@jitable
def decision_stream(choices: int, hand_number: int, turn: int) -> int:
    """The stream of one decision, so that what one player draws never shifts another's."""
    decision = (hand_number << 10) + turn
    return wrapping_add(choices, wrapping_multiply(decision, TURN_STRIDE))


@jitable
def quick_below(stream: int, bound: int) -> int:
    """One uniform integer below `bound` from a stream, by a 32-bit hash that vectorises well."""
    word = stream & _HALF
    word = wrapping_multiply(word ^ word >> 16, 0x7FEB352D) & _HALF  # Wellons's lowbias32
    word = wrapping_multiply(word ^ word >> 15, 0x846CA68B) & _HALF
    return (word ^ word >> 16) * (bound & 0xFFFF) >> 32  # the mask shows LLVM that 32 bits do


@jitable
def draw(stream: int, number: int) -> int:
    """A stream's nth fraction: a uniform integer of `FRACTION_BITS` bits."""
    return substream(stream, number) & FRACTION_MASK


@jitable
def below(fraction: int, bound: int) -> int:
    """A fraction as a uniform integer below `bound`, which is at most 1024."""
    return fraction * bound >> FRACTION_BITS
