"""What `play` tells a person, and cards that are written without their suits."""

import io

import pytest

import daifugo_sim as ds
from daifugo_sim.terminal import menu, reasons
from daifugo_sim.terminal.screen import Screen


def holding(hand, **terms):
    return ds.Game.from_position([hand, "Ac", "Kd Kh 6d"], **terms)


@pytest.mark.parametrize(
    ("hand", "rules", "typed", "meant"),
    [
        ("5c 5h 9d", None, "5", "5c"),
        ("5c 5h 5s JK", None, "5 5 joker", "5c 5h JK"),
        ("5c 5h 6h 7h", "no-sequences", "5", "5c"),
        ("5c 5h 6h 7h", None, "5 6 7", "5h 6h 7h"),
        ("3c 3s 9d", None, "3", "3c"),
        ("5c 5h 6h 7h", None, "5", None),
        ("5c 5h 7h JK", None, "5", None),
        ("5c 5h 9d", "suit-lock", "5", None),
        ("3c 3s 9d", "spade-three", "3", None),
        ("5h 6h JK", None, "5 6 JK", None),
    ],
)
def test_ranks_will_do_where_the_suit_cannot_matter(hand, rules, typed, meant):
    game = holding(hand, rules=rules)
    if meant:
        assert menu.move_from(typed, game) == meant
    else:
        with pytest.raises(ds.InputError, match="could be"):
            menu.move_from(typed, game)


@pytest.mark.parametrize(
    ("typed", "why"), [("9", "You do not hold 9"), ("5 5", "not hold 5 5"), ("5", "not stronger")]
)
def test_ranks_that_will_not_do_get_the_reason(typed, why):
    game = ds.Game.from_position(["5h Ks", "4d", "6s"], table="7c")
    with pytest.raises(ds.InputError, match=why):
        game.play(menu.move_from(typed, game))


@pytest.mark.parametrize(
    ("bare", "whole"),
    [
        ({"hand": "4 9 K", "table": "7"}, {"hand": "4d 9h Ks", "table": "7c"}),
        ({"hand": "4c 5c 6c 10", "seen": "4 4 4"}, {"hand": "4c 5c 6c Tc", "seen": "4d 4h 4s"}),
        ({"hand": "9c Tc Jc", "table": "3 4 5", "seen": "4c"}, {"table": "3d 4d 5d"}),
    ],
)
def test_and_in_advise(bare, whole):
    guessed, given = (ds.advise(**terms, playouts=200, seed=1) for terms in (bare, bare | whole))
    assert guessed.equals(given)
    assert "the cards with no suit are" in guessed.notes[1]


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"hand": "4 5 6 K"}, "suit of each 4, 5, 6, as in 4c, since it could make a sequence"),
        ({"hand": "4h 5h 6"}, "suit of each 6, as in 6h"),
        ({"hand": "4c", "table": "3", "rules": "suit-lock"}, "suits can lock"),
        ({"hand": "4 4 4", "seen": "4c 4"}, "more than four"),
        ({"hand": "4c 9d", "received": "2"}, "lacks a 2"),
    ],
)
def test_but_not_where_it_could(terms, words):
    with pytest.raises(ds.InputError, match=words):
        ds.advise(**terms)


def test_fouls_are_marked(capsys):
    for hand in "5c 2d", "2d 2h":
        game = holding(hand, rules="foul-two")
        Screen(["you", "b", "c"], 0).choices(game, menu.numbered(game))
    shown = " ".join(capsys.readouterr().out.split())
    assert "#1 5♣ (leaves only a foul) #2 2♦ Cards" in shown
    assert shown.endswith("#3 2♦ 2♥ (a foul)")


def test_two_gifts_are_shown_as_they_are_typed(capsys):
    game = ds.Game(1, titles=[0, 1, 2, 3])
    Screen(["you", "b", "c", "d"], 0).choices(game, menu.numbered(game))
    first_two = " ".join(game.held[0].split()[:2])
    assert f"two cards on one line, as in #1 #2 or {first_two}:" in capsys.readouterr().out
    assert menu.move_from("#1 #2", game) == first_two


@pytest.mark.parametrize(
    ("move", "said"),
    [
        ("pass", "leaves you 4 plays"),
        ("8d", "leaves you 3 plays; clears the table"),
        ("JK", "leaves you 4 plays; nobody can cover it"),
        ("Qs", "leaves you 3 plays; 3 plays could cover it; seat 1 may go out on it"),
    ],
)
def test_a_hint_has_the_facts(move, said):
    game = holding("4c 4h 8d Qs 2s JK", table="5c")
    assert reasons.reasons_for(move, game) == said
    assert reasons.threats(game.view()) == ["Seat 1 has only 1 card left."]


@pytest.mark.parametrize("rules", ["japanese+give=7+discard=T+bomb=Q", "uecda"])
def test_every_move_has_reasons(rules):
    game, tasks = ds.Game(2, rules=rules, hands=2), set()
    while not game.over:
        tasks.add(game.view().task)
        for move in game.legal_moves()[:3]:
            assert reasons.reasons_for(move, game).startswith(("leaves you", "goes out"))
        game.play(game.ask("random"))
    assert len(tasks) == (2 if rules == "uecda" else 5)


def test_a_mistake_can_be_tried_again_and_the_match_stays_as_it_was(monkeypatch, capsys, tmp_path):
    def typed(prompt):
        shown.write(capsys.readouterr().out)
        since_review = shown.getvalue().partition("A review")[2]
        if "This time" in since_review:
            return "quit"
        if since_review.endswith("or quit.\n") and "Your hand" not in since_review:
            return "#1"
        return "undo" if since_review and "nothing to undo" not in since_review else "#1"

    shown, path = io.StringIO(), tmp_path / "m"
    monkeypatch.setattr("builtins.input", typed)
    game = ds.play("greedy", seed=1, hands=1, record=path)
    rows = ds.review(game, seed=1)
    first = rows[rows["clear"]].nlargest(5, "loss").sort_index().iloc[0]
    retried = shown.getvalue().partition("from there")[2].translate(str.maketrans("♣♦♥♠", "cdhs"))
    assert retried.partition("Your hand: ")[2].startswith(first["held"])
    title = ("Millionaire", "Rich", "Poor", "Beggar")[3 - game.points[0]]
    assert f"This time you are {title}. In the match you were {title}." in retried
    assert ds.replay(path).to_record() == game.to_record()
