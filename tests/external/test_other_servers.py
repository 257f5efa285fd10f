"""`join` at the Java server, and at servers that play by other rules."""

import itertools
import random

import pytest

import daifugo_sim as ds
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.external.uecda.cells import Cells, cells_of_hand, cells_of_move
from daifugo_sim.external.uecda.dialects import DIALECTS, MATCH_OVER, Status
from daifugo_sim.external.uecda.openings import exchanged, opening_in
from daifugo_sim.external.uecda.referee import Referee
from daifugo_sim.external.uecda.tracker import Tracker
from daifugo_sim.game.history import History
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.players.player import Player
from tests.external.common import IDS
from tests.external.servers import Seated, cell, messages_of, replaying, serving

RULES = setup_from(1, "uecda", 1).masks
HAND = "3d 4d 5d 6c 7c 9h Th Jh Ks 2s JK"
START = Status(opens=1, counts=(11, 11, 11, 10, 10), ids=(0, 1, 2, 3, 4))


def play(text):
    return cells_of_move(ds.parse_move(text, "uecda"))


def refereed(rules, hands, seat_client=Seated):
    """A server's side of a match among us and `greedy`, and the list that gets its last state."""
    states = []

    def talk(connection):
        seated, state = seat_client(connection), MatchState(setup_from(3, rules, hands, "fixed"), 0)
        seated.last_word = MATCH_OVER
        state.start_hand()
        Referee(History(state, None, False)).play(
            [seated, *[Player(ds.greedy, state.setup.rules)] * 4]
        )
        seated.flush()
        states.append((state, seated.stats))

    return talk, states


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (cell(21, 80, 1), "in game 1, turn 11, it has jack-back in force"),
        (cell(21, 81, 1), "it has a revolution"),
        (cell(3, 82, 1), "it has a suit lock"),
        (cell(3, 79, 1), "it has an empty table"),
        (cell(3, 78, 9), "it has the turn with player 9"),
        (cell(2, 56, 1), "it accepts this: Kc Ks As 2s is neither"),
        (cell(0, 90, 13), "before game 1, it deals hands of"),
        (cell(0, 95, 3), "before game 1, it gives the titles"),
    ],
)
def test_it_plays_on_and_reports_a_disagreement_at_the_end(change, words):
    change(messages := messages_of(IDS[0]))
    with serving(replaying(messages, [])) as port:
        answer = ds.join("greedy", port=port, record="r")
    assert answer["games"][0] == 3
    assert "disagreed with our rules" in answer.notes[1]
    assert words in answer.notes[1]


@pytest.mark.parametrize("seed", range(6))
def test_nothing_that_a_table_says_makes_it_quit_or_play_a_card_that_it_lacks(seed):
    chance, heard, hands = random.Random(seed), [], []
    messages = messages_of(seed % 5)
    tables = [each["ints"] for each in messages if each["dir"] == "s2c" and len(each["ints"]) > 1]
    for _ in range(150):  # in any cell but the two that say whether the server waits for us
        index = chance.choice([*range(76), *[*range(78, 83), *range(90, 105)] * 4])
        chance.choice(tables)[index] = chance.choice([0, 0, 1, 1, 1, 2, 4, 11, 99, -1])
    for before, message in itertools.pairwise(messages):
        hands += [before["ints"]] * (message["dir"] == "c2s")
    with serving(replaying(messages, heard)) as port:
        assert ds.join("expert", port=port)["games"][0] == 3
    for hand, sent in zip(hands, heard[1:], strict=True):
        cards = DIALECTS[20070].cells_in(sent[:300]).real
        assert all(hand[15 * (3 - n % 4) + n // 4 + 1] == 1 for n in range(52) if cards >> n & 1)


@pytest.mark.parametrize("options", ["skip=5+reverse=9", "stop=4+no-exchange", "no-revolution"])
def test_it_keeps_the_score_and_plays_well_at_a_table_with_other_rules(options):
    talk, states = refereed(f"players=5+pass-lock+points=5,4,3,2,1+{options}", 12)
    with serving(talk) as port:
        answer = ds.join("tips", port=port, record="r")
    [(state, stats)] = states
    assert answer["total"].tolist() == state.points
    assert answer["points"][0] > 3
    assert stats.illegal_plays < stats.decisions / 10  # no message says that it has no JK=5h
    assert "disagreed with our rules" in answer.notes[1]


class AtJava(Seated):
    """The Java server's ways with titles and counts, and with the integers that it holds back."""

    def __init__(self, connection):
        self.held_back = []
        super().__init__(connection)

    def tell(self, number):
        self.held_back.append(number)

    def show(self, cells, status):
        while self.held_back:
            super().tell(self.held_back.pop(0))
        if not any(status.titles):
            status = status._replace(titles=(2,) * 5)
        elif status.opens:
            both = zip(status.counts, status.titles, strict=True)
            status = status._replace(counts=tuple(n + max(0, 2 - title) for n, title in both))
        super().show(cells, status)


@pytest.mark.parametrize("games", [None, 6])
def test_it_finishes_at_the_java_server_which_never_says_so(games):
    talk, states = refereed("uecda", 6, AtJava)
    with serving(talk) as port:
        answer = ds.join("greedy", port=port, games=games, record="r", hands=4)
    assert answer["total"].tolist() == states[0][0].points
    assert (answer.partial, len(answer.notes), ds.verify("r").checked) == (False, 2, 6)


def against_script(turns, is_java):
    """What we send, when we always want our last move, and the moves that we were offered."""
    dialect, sent, offered = DIALECTS[20070], [], []
    start = START._replace(titles=(2 * is_java,) * 5)

    def talk(connection):
        with connection.makefile("rb") as reader:
            reader.read(480)
            hand, counts = ds.parse_cards(HAND.replace("3d", "Qd")), list(start.counts)
            connection.sendall(dialect.number(0) + dialect.table(cells_of_hand(hand), start))
            for seat, text, flags in turns:
                now = start._replace(opens=0, player=seat, counts=tuple(counts), **flags)
                connection.sendall(
                    dialect.table(cells_of_hand(hand), now._replace(is_turn=not seat))
                )
                if not seat:
                    return sent.append(dialect.cells_in(reader.read(480)[:300]))
                counts[seat] -= ds.size(play(text).cards)
                field = dialect.table(play(text), now._replace(counts=tuple(counts)))
                connection.sendall(field + dialect.number(0))

    def last(view, moves):
        offered.extend(map(ds.format_move, moves))
        return moves[-1]

    with serving(talk) as port, pytest.raises(ds.RunError, match="closed the connection"):
        ds.join(ds.strategy(jit=False)(last), port=port)
    return sent[0], offered


@pytest.mark.parametrize("is_java", [False, True])
def test_at_the_java_server_the_joker_joins_no_locked_group(is_java):
    turns = [(3, "4h 4s", {"is_empty": 1}), (4, "5h 5s", {}), (0, "", {"lock": 1})]
    sent, offered = against_script(turns, is_java)
    assert offered == (
        [] if is_java else ["pass", "9h JK=9s", "Th JK=Ts", "Jh JK=Js", "Ks JK=Kh", "2s JK=2h"]
    )
    assert (sent == Cells()) == is_java


@pytest.mark.parametrize(("is_java", "column"), [(False, 14), (True, 0)])
def test_at_the_java_server_the_lone_joker_goes_to_the_strong_end(is_java, column):
    turns = [(4, "3c", {"is_empty": 1, "revolution": 1}), (0, "", {"revolution": 1})]
    assert against_script(turns, is_java)[0] == Cells(joker=column)


def tracking(is_java=False):
    hand = ds.parse_cards(HAND)
    tracker = Tracker(opening_in(hand, START, 0, is_java, RULES)[0], RULES)
    tracker.hear_hand(hand, START._replace(is_empty=1))
    return tracker


@pytest.mark.parametrize("is_java", [False, True])
def test_at_the_java_server_a_joker_is_no_eight(is_java):
    tracker, after = tracking(is_java), START._replace(counts=(8, 11, 11, 10, 10))
    tracker.hear_field(play("6c 7c JK"), after)
    tracker.hear_hand(tracker.hand, after._replace(is_empty=not is_java, player=int(is_java)))
    assert (tracker.disagreements, tracker.is_regular) == ([], not is_java)
    assert ds.format_move(tracker.table.top) == ("6c 7c JK" if is_java else "pass")


def test_it_follows_the_c_servers_bug_with_a_spade_three():
    tracker = tracking()
    tracker.hear_field(Cells(joker=0), START._replace(counts=(10, 11, 11, 10, 10)))
    three = Cells(ds.parse_cards("3s Kc Ah"))
    tracker.hear_field(three, START._replace(player=1, counts=(10, 8, 11, 10, 10)))
    assert (tracker.table.seat, tracker.table.top, tracker.unseen & three.real) == (1, ds.PASS, 0)
    assert (tracker.disagreements, tracker.is_regular, tracker.counts[1]) == ([], False, 8)


@pytest.mark.parametrize(
    ("hand", "trade"),
    [
        ("3c 4c 5c 2c", ("2h 2s", "3c 4c")),
        ("3c 4c 5c 2s", ("2c 2h", "3c 4c")),  # another tie-break
        ("3c 5c 2c 2s", ("2h 2s", "3c 2s")),  # one came back
        ("3c 4c 6c 2c", None),
    ],
)
def test_it_works_out_its_tribute_and_the_gift(hand, trade):
    found = exchanged(ds.parse_cards("5c 2c 2h 2s"), ds.parse_cards(hand), 2)
    assert found == (trade and tuple(map(ds.parse_cards, trade)))
