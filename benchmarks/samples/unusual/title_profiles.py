"""Load a playing profile for the current title from a JSON configuration."""

import json
from dataclasses import dataclass
from enum import IntEnum

import daifugo_sim as ds

CONFIG = json.loads("""
{
    "NEWCOMER":    {"max_strength": 11, "size_bonus": 2.0, "release_at": 6},
    "MILLIONAIRE": {"max_strength": 13, "size_bonus": 1.0, "release_at": 14},
    "RICH":        {"max_strength": 12, "size_bonus": 1.5, "release_at": 8},
    "POOR":        {"max_strength": 10, "size_bonus": 2.5, "release_at": 6},
    "BEGGAR":      {"max_strength": 9,  "size_bonus": 4.0, "release_at": 5}
}
""")


class Title(IntEnum):
    NEWCOMER = -1
    MILLIONAIRE = 0
    RICH = 1
    POOR = 2
    BEGGAR = 3


@dataclass(frozen=True, kw_only=True)
class Profile:
    max_strength: int
    size_bonus: float
    release_at: int

    def permits(self, view, move) -> bool:
        return (
            ds.size(view.hand) <= self.release_at
            or ds.strength(move, view.inverted) <= self.max_strength
        )


def play(view, moves):
    profile = Profile(**CONFIG[Title(int(view.titles[view.seat])).name])
    permitted = [move for move in moves if move != ds.PASS and profile.permits(view, move)]
    return max(
        permitted,
        key=lambda move: profile.size_bonus * ds.size(move) - ds.strength(move, view.inverted),
        default=moves[0],
    )
