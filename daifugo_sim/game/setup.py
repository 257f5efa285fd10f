"""Pickles of release aca86c0 look for `Setup` here."""

from daifugo_sim.core.setup import Setup

__all__ = ["Setup"]
