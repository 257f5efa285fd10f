"""Pickles of release aca86c0 look for `Course` here."""

from daifugo_sim.core.course import Course

__all__ = ["Course"]
