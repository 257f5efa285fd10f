"""Compare someone's own move generator with the rules, and find a small position where it errs."""

from collections.abc import Callable, Iterable, Iterator

from daifugo_sim.notation.cards import format_move, parse_move
from daifugo_sim.notation.commands import command_line
from daifugo_sim.notation.setup import typed_name
from daifugo_sim.testing.examples import seeded_positions
from daifugo_sim.testing.reaching import is_reachable
from daifugo_sim.testing.reference import Position, legal_moves

MoveGenerator = Callable[[str, list[str], bool, list[str]], Iterable[str]]

_STARTS = 10  # shrinking can get stuck, so it starts from this many positions that differ
_SHOWN = 12  # moves on one line of the report


def check_move_generator(
    f: MoveGenerator, *, rules: object = None, examples: int = 1000, seed: int = 0
) -> None:
    """Check that `f(hand, table, revolution, rules)` gives exactly the legal moves.

    `hand` is card text, `table` the plays since it last cleared, oldest first, `revolution` says
    that one is in force now, and `rules` is a list of names. `f` returns moves as text, "pass"
    among them, in any order and any readable spelling. `rules` names any table, which `f` gets
    with named tables but `uecda` spelt out; by default it varies over the 16 sets of house rules.

    Raises AssertionError with the smallest position found where a move is missing, extra,
    repeated or unreadable, or where `f` raises.
    """
    __tracebackhide__ = True  # pytest shows the report without this function's source
    if examples < 1:
        raise ValueError(f"examples must be 1 or more, not {examples}")
    found: list[tuple[Position, list[str]]] = []
    for position in seeded_positions(examples, seed, rules):
        if differences := _differences(f, position):
            found.append(_shrink(f, position, differences, keep_rules=rules is not None))
            if len(found) == _STARTS:
                break
    if found:
        raise AssertionError(_report(*min(found, key=lambda pair: _size(pair[0]))))


def _differences(f: MoveGenerator, p: Position) -> list[str]:
    """One line for each way in which `f` is wrong here."""
    try:
        result = f(p["hand"], list(p["table"]), p["revolution"], list(p["rules"]))
        if isinstance(result, str) or not isinstance(result, Iterable):
            return [f"returned: {result!r}, not a collection of moves"]
        answers = list(result)
    except Exception as error:
        return [f"raised: {error!r}"]

    given: set[str] = set()
    repeated, unreadable = [], []
    for answer in answers:
        try:
            if not isinstance(answer, str):
                raise ValueError("not text")
            move = format_move(parse_move(answer, p["rules"]))
        except ValueError as error:
            unreadable.append(f"{answer!r} ({error})")
            continue
        if move in given:
            repeated.append(move if answer == move else f"{move} (as {answer!r})")
        given.add(move)
    legal = set(legal_moves(**p))
    faults = {
        "missing": sorted(legal - given),
        "extra": sorted(given - legal),
        "repeated": sorted(repeated),
        "unreadable": sorted(unreadable),
    }
    return [f"{fault}: {_listed(moves)}" for fault, moves in faults.items() if moves]


def _shrink(
    f: MoveGenerator, position: Position, differences: list[str], keep_rules: bool
) -> tuple[Position, list[str]]:
    """Take things out of the position for as long as it stays reachable and `f` stays wrong."""
    for smaller in filter(is_reachable, _smaller(position, keep_rules)):
        if remaining := _differences(f, smaller):
            return _shrink(f, smaller, remaining, keep_rules)
    return position, differences


def _smaller(p: Position, keep_rules: bool) -> Iterator[Position]:
    """Positions that each lack something of this one: a play, a card, the revolution or a rule."""
    table = p["table"]
    tables = [[], *_each_left_out(table)] if table else []
    if table and " " in table[0]:  # the same plays, each a card shorter
        tables.append([play.split(" ", 1)[1] for play in table])
        tables.append([play.rsplit(" ", 1)[0] for play in table])
    for shorter in tables:
        for revolution in (False, True):
            yield {**p, "table": shorter, "revolution": revolution}
    for cards in _each_left_out(p["hand"].split()):
        yield {**p, "hand": " ".join(cards)}
    if p["revolution"]:
        yield {**p, "revolution": False}
    if not keep_rules:
        for rules in _each_left_out(p["rules"]):
            yield {**p, "rules": rules}


def _each_left_out(items: list[str]) -> list[list[str]]:
    return [items[:k] + items[k + 1 :] for k in range(len(items))]


def _size(p: Position) -> tuple[int, int, bool]:
    return len(" ".join([p["hand"], *p["table"]]).split()), len(p["rules"]), p["revolution"]


def _listed(items: list[str]) -> str:
    more = f" and {len(items) - _SHOWN} more" if len(items) > _SHOWN else ""
    return ", ".join(items[:_SHOWN]) + more


def _report(p: Position, differences: list[str]) -> str:
    command = ["moves", "--hand", p["hand"]]
    command += [word for play in p["table"] for word in ("--table", play)]
    command += ["--revolution"] if p["revolution"] else []
    rules = [typed_name(each) for each in p["rules"]]
    command += [word for name in rules for word in ("--rule", name)]
    lines = [
        "the move generator differs from the rules",
        f"hand: {p['hand']}",
        f"table: {_listed(p['table']) or 'empty'}",
        f"revolution: {'yes' if p['revolution'] else 'no'}",
        f"rules: {_listed(rules) or 'none'}",
        *differences,
        f"to list the legal moves: {command_line(command)}",
    ]
    return "\n  ".join(lines)
