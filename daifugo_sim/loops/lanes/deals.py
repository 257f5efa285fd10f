"""All the deals of a chunk, several at a time. A block that shares its deals has them once."""

import numpy as np
from numba import types
from numpy.typing import NDArray

from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.dealing import deals_singly, shares_of
from daifugo_sim.core.match.memory import RULES_TYPE, rules_record
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.streams import DEALS, stream_for, substream
from daifugo_sim.jit.lanes import WIDE_WIDTH, load, store
from daifugo_sim.jit.separate import separate_kernel

Deals = NDArray[np.int64]
"""Each seat's shares, in a row by deal number and then by hand."""

DEALS_TYPE = types.int64[:, ::1]


@separate_kernel(types.int64, types.int64, types.int64, RULES_TYPE, DEALS_TYPE)
def deal_ahead(seed: int, number: int, hands: int, rules: Masks, deals: Deals) -> int:
    """Fill `deals`, starting with the deal of this number."""
    hand = 0
    for index in range(deals.shape[1]):
        if hand == 0:
            stream, number = stream_for(seed, DEALS, number), number + 1
        deals[0, index], hand = substream(stream, hand + 1), hand + 1 if hand + 1 < hands else 0
    for index in range(0, deals.shape[1], WIDE_WIDTH):
        for seat, share in enumerate(shares_of(load(deals[0, index:]), -1, rules)):
            if seat < len(deals):
                store(deals[seat, index:], share)
    return 0


def deals_of(setup: Setup, first: int, stop: int) -> Deals:
    """The deals of these matches. There are none under rules that deal singly."""
    sharing = setup.block_size
    count = (-(-stop // sharing) - first // sharing) * setup.hands * (not deals_singly(setup.masks))
    deals = np.empty((setup.players, count + -count % WIDE_WIDTH), np.int64)
    deal_ahead(setup.seed, first // sharing, setup.hands, rules_record(setup.rules), deals)
    return deals
