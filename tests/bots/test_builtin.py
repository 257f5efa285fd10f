"""The ladder above the baselines."""

import ast
import functools
import itertools
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim import bots
from daifugo_sim.bots import api, expert, tips
from daifugo_sim.bots.shapes import layouts_of, split
from daifugo_sim.game.game import history_of
from daifugo_sim.jit import cache
from daifugo_sim.players.player import Player
from daifugo_sim.testing import check_strategy, hands, reference

HOUSE_RULES = "jack-back+suit-lock+spade-three+fallen-millionaire"
OTHERS = ["4d 6d 9d Qd Kd", "4h 6h Th Qh Kh", "4s 6s 9s Qs As"]
RIVALS = [f"{rank}c {rank}d" for rank in "4TQKA"]
SEARCH = "search,playouts=60"
TABLES = [
    "tycoon",
    "president+players=3",
    "japanese",
    "japanese+players=6+reverse=9+skip=5+jack-back",
    "players=5+jokers=0+stop=4Q+no-overlap+sequence-revolution=4+leader=opener",
    "players=3+jokers=2+big-groups+sequence-jokers=inner+equal-covers+foul-two",
    "japanese+give=7+discard=T+bomb=Q+skip=5+rank-lock",
    "players=5+partial-lock+completion+blind=6+exchange=3+sequence-jokers=beyond+points=9,3,2,1,-4",
    "uecda",
]


@pytest.mark.parametrize("name", ["tips", "expert", "expert,noise=1", SEARCH])
def test_each_keeps_the_contract_under_every_rule_set(name):
    check_strategy(name)


def test_they_know_the_game_only_through_public_names():
    assert set(api.__all__) <= set(ds.__all__)
    folder = Path(bots.__file__).parent
    files = [*folder.glob("*.py"), *folder.glob("evaluator/*.py")]
    tools = ("daifugo_sim.jit.", "daifugo_sim.bots", "daifugo_sim.core.plays")  # cards as words
    plain = {"layouts", "can_foul", "VIEW"}
    plain |= {"can_choose", "has_own_rules", "overturns_revolution", "reaches_beyond"}
    plain |= {"left_after_choices", "only_fouls", "points_per_place"}
    plain |= {"stop_ranks", "has_own_points", "places_left", "masks_in", "Masks"}
    for file in (
        each for each in files if each.stem not in ("greedy", "random", "storage", "weights")
    ):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("daifugo_sim"):
                names = {each.name for each in node.names} - plain - {*ds.__all__}
                assert node.module.startswith(tools) or not names, file
            if isinstance(node, ast.Attribute):
                assert node.attr == "_fields" or not node.attr.startswith("_"), file


@pytest.mark.parametrize("rules", [None, HOUSE_RULES])
@pytest.mark.parametrize(
    ("name", "field", "least"),
    [("tips", "greedy", 0.35), ("expert", "greedy", 0.75), ("expert", "tips", 0.52)],
)
def test_each_rung_beats_those_below(name, field, least, rules):
    rows = ds.simulate([name, field, field, field], 2000, seed=1, rules=rules).summary()
    assert rows["win_low"][0] > least


def against_greedy(name, rules):
    return [name, *["greedy"] * (ds.Game(1, rules=rules).rules.players - 1)]


def turns_of(game):
    """The game before each of its moves, with that move."""
    played = history_of(game).moves
    history_of(game).go_through([])
    for move in played:
        yield game, move
        game.play(move)


@pytest.mark.parametrize("rules", TABLES)
@pytest.mark.parametrize(("name", "matches"), [("tips", 600), ("expert", 120), (SEARCH, 36)])
def test_each_beats_greedy_at_other_tables(name, matches, rules):
    lineup = against_greedy(name, rules)
    rows = ds.simulate(lineup, matches, seed=1, rules=rules, threads=1).summary()
    assert rows["win_low"][0] > 1 / len(lineup)


def test_tips_beats_greedy_where_many_ranks_stop():
    rows = ds.simulate(["tips", *["greedy"] * 3], 3000, seed=1, rules="stop=3456789TJQ").summary()
    assert rows["win_low"][0] > 0.25


@pytest.mark.parametrize("name", ["tips", "expert,noise=1", SEARCH])
def test_each_keeps_the_contract_at_other_tables(name):
    for rules in TABLES[3:]:
        check_strategy(name, rules=rules, matches=1)


@pytest.mark.parametrize("rules", TABLES[2:])
@pytest.mark.parametrize("name", ["greedy", "random"])
def test_a_baselines_function_chooses_as_the_engine_does(name, rules):
    lineup = [name] * len(against_greedy(name, rules))
    for game, move in turns_of(ds.replay(lineup, seed=2, rules=rules, hands=2)):
        chosen = ds.get_strategy(name)(game.view(), history_of(game).state.legal())
        assert ds.format_move(chosen) == ds.format_move(move)


@pytest.mark.parametrize("rules", TABLES[3:])
def test_they_choose_alike_with_an_entry_for_each_player_and_with_six(rules):
    for game, _ in turns_of(ds.replay(against_greedy("tips", rules), seed=3, rules=rules, hands=2)):
        view, moves = game.view(), history_of(game).state.legal()
        if len(view.turns) % 7:
            continue
        assert (tips.give_back if view.to_give else ds.tips.definition.plays)(
            view, moves
        ) == ds.tips(view, moves)
        assert (expert.give_back if view.to_give else ds.expert.definition.plays)(
            view, moves
        ) == ds.expert(view, moves)


def asks_about_nothing(view, moves):
    return ds.expert(view, [move for move in moves if ds.size(move) > 20])


@pytest.mark.parametrize("jit", [True, False])
def test_one_that_is_given_no_moves_says_so(jit):
    with pytest.raises(ds.StrategyError, match="given no moves to choose from"):
        ds.simulate([ds.strategy(jit=jit)(asks_about_nothing), *["greedy"] * 3], 4, seed=1)


def nines(play, effect):
    effect.revolution ^= play.count("9") > 0


@pytest.mark.parametrize("rules", [None, "uecda", TABLES[4], TABLES[5], [nines]])
def test_tips_in_lanes_is_its_plain_function_with_any_advice(rules):
    game, chance = ds.Game(2, rules=rules, hands=3), random.Random(0)
    while not game.over:
        view, moves = game.view(), history_of(game).state.legal()
        advice = {name: chance.random() < 0.7 for name in ds.tips.parameters}
        if not view.to_give:
            ours = Player(ds.tips.with_parameters(**advice), game.rules)
            ours.get_ready()  # or it might answer uncompiled
            assert ours.choose(view, moves) == ds.tips.definition.plays(view, moves, **advice)
        game.play(game.ask("random"))


def test_a_copy_of_tips_compiles_as_a_users_strategy(tmp_path):
    source = Path(tips.__file__).read_text("utf-8")
    own = source.replace("from daifugo_sim.bots import api as ds", "import daifugo_sim as ds")
    (tmp_path / "mine.py").write_text(
        own.replace("ds.strategy(", "ds.strategy(jit=True, "), "utf-8"
    )
    runs = [ds.simulate([name] * 4, 40, seed=1) for name in ("tips", f"{tmp_path}/mine.py:tips")]
    assert runs[0].hands["turns"].equals(runs[1].hands["turns"])


@pytest.mark.parametrize("rules", [TABLES[2], TABLES[3], TABLES[5]])
@pytest.mark.parametrize("name", ["tips", "expert", SEARCH])
def test_none_fouls_or_risks_it_while_another_move_would_not(name, rules):
    chance, spared = random.Random(1), 0
    players = len(against_greedy(name, rules))
    for _ in range(60):
        cards = chance.sample(["3c", "3s", "5d", "5h", "6h", "8c", "8d", "2c", "2d", "JK", "JK"], 3)
        hands = [" ".join(cards[: chance.randint(1, 3)]), *RIVALS[: players - 1]]
        terms = {"table": chance.choice([(), "7s"]), "revolution": chance.random() < 0.3}
        game = ds.Game.from_position(hands, rules=rules, seed=1, **terms)
        view, moves = game.view(), history_of(game).state.legal()
        risks = {move: (ds.fouls(view, move), ds.leaves_foul(view, move)) for move in moves}
        assert risks[ds.parse_move(game.ask(name))] == min(risks.values()), hands
        spared += len(set(risks.values())) > 1
    assert spared > 10


@pytest.mark.parametrize("name", ["tips", "expert", SEARCH])
@pytest.mark.parametrize(("rules", "move"), [("stop=5", "5d"), ("stop=J", "Js")])
def test_the_tables_own_stop_is_used_to_finish(name, rules, move):
    game = ds.Game.from_position(["5d Js", *OTHERS], rules=rules, seed=1)
    assert game.ask(name) == move


def test_searchs_playouts_gain_on_expert():
    terms = {"field": "expert", "metric": "points", "hands": 1, "seed": 1}
    assert ds.compare("search,playouts=300", "expert", **terms)["verdict"][0] == "better"


def test_with_no_playouts_search_is_expert():
    rows = [
        ds.simulate([s, "tips", "tips", "tips"], 40, seed=1)
        for s in ("search,playouts=0", "expert")
    ]
    assert rows[0].hands["title"].equals(rows[1].hands["title"])


@pytest.mark.parametrize(
    ("tip", "hand", "rivals", "table", "on", "off"),
    [
        ("weak_first", "3c 5c 7h Tc Jd Ad", OTHERS, "", "Ad", "3c"),
        ("shape", "5c 5d 7h Tc Jd", OTHERS, "3c", "7h", "5c"),
        ("eights", "3c 5h 7h 8d Tc", OTHERS, "5c", "8d", "7h"),
        ("revolution", "3c 3d 3h 3s 7c Ac 2c 2d", OTHERS, "", "7c", "3c 3d 3h 3s"),
        ("urgency", "3c 9c 9h Tc Jd", ["4d", *OTHERS[1:]], "", "9c 9h", "3c"),
    ],
)
def test_each_tip_changes_the_move_that_it_is_about(tip, hand, rivals, table, on, off):
    inverted = tip == "weak_first"
    game = ds.Game.from_position([hand, *rivals], table=[table] * bool(table), revolution=inverted)
    assert (game.ask("tips"), game.ask(f"tips,{tip}=off")) == (on, off)


@pytest.mark.parametrize("name", ["expert", "search"])
def test_a_forced_finish_is_seen(name):
    game = ds.Game.from_position(["3c 8d 2h 2s", "Kd", "Ah 4h", "5s 6s"])
    while game.held[0]:
        assert game.seat == 0 or game.legal_moves() == ["pass"]
        game.play(game.ask(name))
    assert game.view().finished[0] == 0


def test_search_wins_every_endgame_that_can_be_won():
    cards, won = ["3c", "4d", "5h", "7s", "9c", "Tc", "Jd", "Kh"], 0
    for own in itertools.combinations(cards, 4):
        other = " ".join(card for card in cards if card not in own)
        game = ds.Game.from_position([" ".join(own), other, "", ""])
        best = max(ds.solve(game.view(), ds.parse_move(m), 10**6) for m in game.legal_moves())
        while not game.over:
            game.play(game.ask("search"))
        assert game.points[0] == best
        won += best
    assert 0 < won < 70


@functools.cache
def fewest_plays(cards):
    if not cards:
        return 0
    plays = [set(play.split()) for play in reference.legal_moves(" ".join(cards))]
    return 1 + min(fewest_plays(cards - play) for play in plays if min(cards) in play)


CROWDED = [card for card in reference.DECK if card[0] in "34567J" and card[1] != "s"]


@given(hands(max_size=11) | st.sets(st.sampled_from(CROWDED), min_size=1, max_size=9).map(" ".join))
def test_a_hand_is_split_into_its_fewest_plays(hand):
    bits = ds.parse_cards(hand)
    assert split(bits, layouts_of(bits, False))[0] == fewest_plays(frozenset(hand.split()))
    ranks = {card[0] for card in hand.split() if card != "JK"}
    assert split(bits, layouts_of(bits, True))[0] == max(1, len(ranks))


@pytest.mark.parametrize("name", ["tips", "expert", "search"])
def test_a_built_in_is_its_own_code_and_the_engines(name):
    reached = cache._reach(f"daifugo_sim.bots.{name}")
    folders = {module.split(".")[1] for module in reached}
    assert folders == {"bots", "players", "helpers", "encoding", "view", "notation", "core"} | {
        *("jit", "loading", "files", "errors", "arrays", "inputs", "resources")
    }
    assert ("daifugo_sim.bots.lookahead.playout" in reached) == (name == "search")
    assert ("daifugo_sim.bots.evaluator.shipped" in reached) == (name != "tips")
