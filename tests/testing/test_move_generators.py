import inspect
import shlex

import pytest

from daifugo_sim.testing.move_generators import check_move_generator
from daifugo_sim.testing.reference import legal_moves, plays

# Each bug is one edit to the reference, with the cards in the smallest position that shows it.
BUGS = {
    "joker above the 2": (
        "whole_suit = [rank + suit for rank in RANKS]",
        "RANKS = '3456789TJQKA2X'; whole_suit = [rank + suit for rank in RANKS]",
        3,
    ),
    "five-card groups": ("size <= 4 or", "size <= 5 or", 5),
    "two-card sequences": ("size < 3", "size < 2", 2),
    "no long sequences": ("size < 3", "not 3 <= size <= 7", 8),
    "joker only in gaps": (
        "len(missing), jokers + 1",
        "len(missing), min(len(missing), jokers) + 1",
        4,
    ),
    "equal ranks cover": ("options.equal_covers and ", "", 2),
    "sequences may not overlap": ("if options.no_overlap", "if True", 6),
    "opening joker has no rank": (" - cards.index(real[0])", "", 6),
    "inverted joker is weakest": ("inverted and describe(play).real_ranks", "inverted", 2),
    "jack-back ignores revolution": ("revolution != jack_back", "revolution or jack_back", 2),
    "jack-back ends when covered": ("for play in table)", "for play in table[-1:])", 3),
    "joker is a jack": ('_acting(play, "J", options)', '"J" in play', 4),
    "joker group starts a lock": (
        "definite and pair[0].suits == pair[1].suits",
        "pair[0].suits >= pair[1].suits and pair[1].suits",
        6,
    ),
    "joker sequence starts no lock": ("play.is_sequence or not play", "not play", 9),
    "joker cannot fill a lock": ("suits <= lock", "suits == lock", 3),
    "lock stops the spade three": (
        'and "3s" in cards',
        'and "3s" in cards and locked_suits(table, options) in (None, {"s"})',
        4,
    ),
    "spade three is always on": ("options.spade_three and ", "", 2),
}
# The same at other tables, each with its rules.
TABLE_BUGS = {
    "either joker makes a move": ("dict.fromkeys(map(", "list(map(", 2, "tycoon"),
    "one real card makes a sequence": ("size - 2)", "size - 1)", 3, "jokers=2"),
    "no groups of six": ("(rules).big_groups", "(rules).big_groups and size < 6", 6, "japanese"),
    "equal sequences cover": ("top.size if options.no_overlap else 1", "0", 6, "equal-covers"),
    "adjacent sequences overlap": ("top.size if", "top.size + 1 if", 6, "no-overlap+players=6"),
    "inner jokers may end a sequence": (
        "slice(1, -1)",
        "slice(1, size)",
        3,
        "sequence-jokers=inner",
    ),
    "one lone joker covers the other": (
        " and top.real_ranks",
        "",
        2,
        "president+jokers=2+players=3",
    ),
    "a leader may not pass": ("[*leads, PASS] if", "leads if", 1, "uecda"),
    "no place below the 3": ('"below", ', "", 3, "uecda"),
    "no place above the 2": (', "above"', "", 3, "uecda"),
    "a declared suit starts no lock": ("options.uecda or all", "all", 6, "uecda"),
    "a lock allows any declared suit": (".suits <= lock", ".real_suits <= lock", 6, "uecda"),
    "no five of a kind": ("JOKER) and size <= 4", "JOKER)", 5, "uecda"),
}


def report(f, **options):
    with pytest.raises(AssertionError) as caught:
        check_move_generator(f, **options)
    return dict(line.strip().split(": ", 1) for line in str(caught.value).splitlines()[1:])


@pytest.mark.parametrize("bug", BUGS | TABLE_BUGS)
def test_typical_bugs_are_found_and_shrunk(bug):
    old, new, size, *rules = (BUGS | TABLE_BUGS)[bug]
    source = inspect.getsource(plays)
    assert source.count(old) == 1
    module = {"__name__": __name__}
    exec(source.replace(old, new), module)
    lines = report(module["legal_moves"], rules=rules or None)
    assert "raised" not in lines
    assert len(f"{lines['hand']} {lines['table']}".replace("empty", "").split()) == size, lines


def test_any_order_and_spelling_pass_and_arguments_may_be_changed():
    calls = []

    def f(hand, table, revolution, rules):
        moves = legal_moves(hand, table, revolution, rules)
        calls.append(hand)
        table.clear()
        rules.clear()
        return (move.replace("T", "10").replace("h", "♥").lower() for move in reversed(moves))

    check_move_generator(f, examples=200)
    assert len(calls) == 200


def test_two_jokers_and_big_groups_are_read():
    given = set()

    def f(*position):
        given.update(moves := legal_moves(*position))
        return moves

    check_move_generator(f, rules="japanese+players=3", examples=150)
    assert "JK JK" in given
    assert any(len(move.split()) == 6 and not plays.describe(move).is_sequence for move in given)


def test_the_report_has_the_position_the_difference_and_the_command():
    def no_revolution(hand, table, revolution, rules):
        return legal_moves(hand, table, False, rules)

    lines = report(no_revolution, rules=["suit-lock"])
    assert (lines["revolution"], lines["rules"]) == ("yes", "suit-lock")
    hand, table = lines["hand"], lines["table"]
    assert lines["missing" if hand in legal_moves(hand, [table], True) else "extra"] == hand
    command = f"daifugo moves --hand {hand} --table {table} --revolution --rule suit-lock"
    assert shlex.split(lines["to list the legal moves"]) == command.split()
    assert report(no_revolution, rules=["suit-lock"]) == lines
    assert report(no_revolution, rules=["suit-lock"], seed=1) != lines


@pytest.mark.parametrize(
    ("f", "fault", "detail"),
    [
        (lambda *p: legal_moves(*p) * 2, "repeated", ""),
        (lambda *p: [*legal_moves(*p), "1x"], "unreadable", "'1x'"),
        (lambda *p: [*legal_moves(*p), 7], "unreadable", "not text"),
        (lambda *p: {*legal_moves(*p), "pass"}, "extra", "pass"),
        (lambda *p: None, "returned", "None"),
        (lambda *p: "pass", "returned", "'pass'"),
        (lambda *p: (1 / 0 for _ in p), "raised", "ZeroDivisionError"),
    ],
)
def test_other_faults_are_differences(f, fault, detail):
    lines = report(f)
    assert detail in lines[fault]
    assert (len(lines["hand"].split()), lines["table"], lines["rules"]) == (1, "empty", "none")


def test_a_check_of_nothing_is_refused():
    with pytest.raises(ValueError, match="examples"):
        check_move_generator(legal_moves, examples=0)
