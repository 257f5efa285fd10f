"""What the hashes in a manifest say of whether a player is the one that began the run.

They can only show a difference. Whether it plays the same is for `sample` to find.
"""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from daifugo_sim.players.identity.mutations import has_mutated_from
from daifugo_sim.players.parameters import format_parameters, name_of
from daifugo_sim.players.player import Player

_PYTHON = "python{}.{}".format(*sys.version_info)  # bytecode differs from one to the next


Entry = dict[str, Any]
"""What a run notes of a player."""


class Difference(NamedTuple):
    """What keeps a run from being resumed. The user's word can settle a doubt."""

    words: str
    is_doubt: bool = False


def code_of(player: Player) -> str:
    """What a manifest holds to know a player's code again."""
    if built_in := player.definition.built_in:
        return built_in
    return f"{_PYTHON}:{player.fingerprint.code}:{player.fingerprint.whole}"


def entry_of(player: Player) -> Entry:
    """What a manifest notes of a player: its name, function, parameters and code hashes."""
    strategy = player.strategy
    names = {"name": strategy.name, "function": name_of(strategy.definition.plays)}
    return names | {"parameters": dict(strategy.parameters), "code": code_of(player)}


def difference(name: str, code: str, player: Player) -> Difference | None:
    """How a player differs from the one of this name, whose code a manifest has."""
    if player.program:
        is_doubt = name == player.strategy.name
        why = " (a program may have been rebuilt)" if is_doubt else f", not {player.strategy.name}"
        return Difference(name + why, is_doubt)
    python, _, hashes = code.partition(":")
    bytecode, _, whole = hashes.partition(":")
    is_comparable = python == _PYTHON  # unlike a built-in's name, or the hash that 0.1.0 took
    if not is_comparable or has_mutated_from(whole, player.fingerprint):
        return None
    if bytecode != player.fingerprint.code:
        return Difference(f"other code for {name}, which has been edited or upgraded since")
    why = "what it reads has been edited or upgraded, or has changed in use"
    return Difference(f"{name} ({why})", is_doubt=True)


def _set_otherwise(entry: Entry, other: Entry) -> str:
    """The parameters in which a player differs from another."""
    values = sorted(entry["parameters"].items() - other["parameters"].items())
    return ",".join(format_parameters(dict(values)))


def differences_in(entries: Sequence[Entry], players: Sequence[Player]) -> list[Difference]:
    """How today's players differ from those of which a manifest has these entries."""
    found = []
    for number, (old, player) in enumerate(zip(entries, players, strict=False)):
        new = entry_of(player)
        if old["function"] != new["function"]:
            found.append(Difference(f"{old['name']} as player {number}, not {new['name']}"))
            continue
        if in_code := difference(old["name"], old["code"], player):
            found.append(in_code)
        if player.definition.built_in:  # a later version may have more, which play as by default
            old = old | {"parameters": {**player.definition.defaults, **old["parameters"]}}
        if old["parameters"] != new["parameters"] and (not in_code or in_code.is_doubt):
            was, now = _set_otherwise(old, new), _set_otherwise(new, old)
            found.append(Difference(f"{was} for player {number}, not {now}"))
    return list(dict.fromkeys(found))
