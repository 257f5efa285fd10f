"""Keeping a person's match in a file, as a record, and carrying it on from there."""

import contextlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from daifugo_sim.errors import InputError
from daifugo_sim.files import PathLike, expanded, write_whole
from daifugo_sim.game.game import Game, history_of
from daifugo_sim.game.narration import PERSON
from daifugo_sim.notation.rules import RulesLike, rules_from
from daifugo_sim.notation.stored_rules import restates
from daifugo_sim.players.lookup import StrategyLike, get_strategy, is_built_in
from daifugo_sim.players.strategy import Strategy
from daifugo_sim.records.reading import read_records


def is_free(path: PathLike) -> bool:
    """Whether a match can be saved here with nothing lost."""
    file = Path(expanded(path))
    return not os.path.lexists(file) or (file.is_file() and not file.stat().st_size)


def save(game: Game, path: PathLike) -> None:
    """Replace the file by the match as it stands."""
    if (file := expanded(path)).endswith(".gz"):
        raise InputError(f"Records are written as plain text. Name the file {file[:-3]}.")
    try:
        write_whole(Path(file), json.dumps(game.to_record()).encode() + b"\n")
    except OSError as error:
        raise InputError(
            f"Cannot write to {file}: {error.strerror}. Choose another path."
        ) from None


def saved_in(path: PathLike, rules: RulesLike) -> Game:
    """The match that a file holds, if it is a person's and is not over."""
    file = expanded(path)
    if not os.path.isfile(file):
        raise InputError(f"{file} is not a file. Choose another path.")
    records = read_records(file)
    record, other = next(records), next(records, None)
    game = Game.from_record(record, rules=rules)
    if other or (history_of(game).players or [""])[0] != PERSON:
        raise InputError(f"{file} holds other results than a match from play. Choose another path.")
    if game.over:
        raise InputError(
            f"The match in {file} is over, and daifugo review reads it. Choose another path."
        )
    return _as_dealt_by_its_seed(game)


def _as_dealt_by_its_seed(saved: Game) -> Game:
    """A saved match played again from its seed, if that gives the same record.

    Read from a record, it has chosen deals, which under U3 would differ after an undo.
    """
    history = history_of(saved)
    game = Game(saved.seed, seats="fixed", rules=saved.rules, hands=history.state.setup.hands)
    history_of(game).players = history.players
    with contextlib.suppress(InputError):
        for move in history.moves:
            game.play(move)
    return game if game.to_record() == saved.to_record() else saved


def to_name_again(game: Game) -> list[str]:
    """The opponents that carrying on must be given: all or none. A record never makes code run."""
    names = list(history_of(game).players or ())[1:]
    return [] if all(map(is_built_in, names)) else names


def rivals_in(
    game: Game, given: Sequence[StrategyLike], seed: int | None, rules: RulesLike, hands: int
) -> tuple[Strategy, ...]:
    """The opponents of a saved match. Whatever is given again must agree with it."""
    setup = history_of(game).state.setup
    names = list(history_of(game).players or ())[1:]
    if not given and to_name_again(game):
        raise InputError(f"The saved match is against {' '.join(names)}. Name them again.")
    rivals = tuple(map(get_strategy, given or names))
    rivals *= len(names) if len(rivals) == 1 else 1
    is_restated = not rules or restates(rules_from(rules), setup.rules)
    terms = (
        ("the opponents", " ".join(names), " ".join(r.name for r in rivals) if given else None),
        ("seed", setup.seed, seed),
        ("the rules", setup.rules, None if is_restated else rules_from(rules, setup.players)),
        ("hands", setup.hands, None if hands == 5 else hands),
    )
    for name, saved, asked in terms:
        if asked is not None and asked != saved:
            raise InputError(
                f"The saved match has {name} {saved}, not {asked}. Leave that out to carry it on, "
                "or choose another path."
            )
    return rivals
