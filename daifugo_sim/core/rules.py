"""The options, a row to each. `Rules`, the flags, `view.rules`, the help and the engine's masks
all come from these. docs/rules.md has the clauses, and docs/architecture.md says how to add a row.

Nothing here needs numba, so that `daifugo --help` stays quick.
"""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from daifugo_sim.core.own_rules import OwnRule
from daifugo_sim.core.values import NEVER, Card, Number, Points, Ranks, Switch, Trades, Values, Word
from daifugo_sim.errors import InputError, WrongType

DEFAULT_HANDS = 5  # in a match (M5)


class Option(NamedTuple):
    """One option's row."""

    default: Any
    values: Values
    clause: str
    japanese: str  # its usual name, and then other words by which users may look for it
    help: str  # of an option with a value, the start of a sentence which that value ends
    sets: Mapping[str, int | str]  # the `Masks` that a switch changes, if not that of its own name

    def checked(self, name: str, given: Any, value: Any) -> Any:
        """The `value` that was read from what was `given`, if one could be."""
        if value is None:
            raise InputError(f"{name} must be {self.values.wanted}, not {given!r}.")
        return value


def _row(default: Any, values: Values, clause: str, japanese: str, help: str, **sets: Any) -> Any:
    option = Option(default, values, clause, japanese, help, sets)
    return dataclasses.field(default=default, metadata={"option": option})


def _switch(clause: str, japanese: str, help: str, **sets: int | str) -> Any:
    return _row(False, Switch(), clause, japanese, help, **sets)


class Usual(int):
    """A number of players that nobody chose, and which a line-up may therefore replace."""


_IN_SEQUENCES = {
    "any": "in any place",
    "inner": "only between its two ends",
    "none": "nowhere",
    "beyond": "in any place, and below the 3 or above the 2",
}
_LEADERS = {
    "beggar": "the Beggar",
    "millionaire": "the Millionaire",
    "opener": "whoever holds the opener after the exchange",
}


# fmt: off
@dataclasses.dataclass(frozen=True, kw_only=True)
class Rules:
    """The options in force. With none, it is the standard game. `daifugo rules` lists them."""

    jack_back: bool = _switch(
        "H1", "11バック 11-back eleven-back j-back イレブンバック jバック",
        "A jack flips the order until the table clears", back="J")
    suit_lock: bool = _switch(
        "H2", "縛り shibari sibari suit-shibari しばり シバリ マーク縛り",
        "Covering with the same suits locks those suits until the table clears")
    spade_three: bool = _switch(
        "H3", "スペ3返し spe3 supe3 supe-san supe-3-gaeshi スペ3",
        "The 3 of spades covers the lone joker, and clears the table")
    fallen_millionaire: bool = _switch(
        "H4", "都落ち miyako-ochi miyakoochi miyako-oti みやこおち",
        "A Millionaire who is beaten to the first place falls to the last")
    no_exchange: bool = _switch(
        "X1", "カード交換なし",
        "No cards change hands after the deal")
    players: int = _row(
        Usual(4), Number(3, 6), "V1", "人数 ninzu seats",
        "Players")
    jokers: int = _row(
        1, Number(0, 2), "V2", "ジョーカーの枚数 ジョーカー",
        "Jokers in the deck")
    no_sequences: bool = _switch(
        "V3", "階段なし no-kaidan no-runs no-straights",
        "There are only groups", longest_sequence=0)
    sequence_jokers: str = _row(
        "any", Word(_IN_SEQUENCES), "V3", "階段のジョーカー",
        "Where a sequence may hold a joker")
    big_groups: bool = _switch(
        "V4", "5枚出し",
        "With jokers, a group may have five or six cards", largest_group=6)
    no_revolution: bool = _switch(
        "V5", "革命なし no-kakumei",
        "No group causes a revolution", group_revolution=NEVER)
    sequence_revolution: int = _row(
        0, Number(3, 13, none=True), "V5", "階段革命 kaidan-kakumei",
        "The length from which a sequence causes a revolution")
    no_overlap: bool = _switch(
        "V6", "階段の重なりなし",
        "A sequence covers another only if all of its places are stronger")
    equal_covers: bool = _switch(
        "V7", "同位出し",
        "A group may cover one of the same rank")
    pass_lock: bool = _switch(
        "V8", "パス制限 スルーパス禁止",
        "Whoever passes has no turn until the table clears")
    stop: str = _row(
        "8", Ranks(), "V9", "8切り hachigiri 8-giri eight-stop eight-cut 八切り",
        "Ranks that clear the table at once")
    reverse: str = _row(
        "none", Ranks(), "V10", "9リバース リバース nine-reverse",
        "Ranks that turn the direction of play round")
    skip: str = _row(
        "none", Ranks(), "V11", "5飛び 5スキップ スキップ five-skip",
        "Ranks that skip one player for each card played")
    quiet_sequences: bool = _switch(
        "V12", "階段の効果なし",
        "The cards of a sequence have no effect of their rank, such as a stop")
    opener: str = _row(
        "3d", Card(), "V13", "ダイヤ3スタート",
        "The card whose holder leads hand 1")
    leader: str = _row(
        "beggar", Word(_LEADERS), "V13", "親 oya",
        "Who leads the later hands")
    foul_joker: bool = _switch(
        "V14", "ジョーカー上がり禁止 joker-agari",
        "Going out on a joker takes the lowest place")
    foul_eight: bool = _switch(
        "V14", "8上がり禁止 8-agari",
        "Going out on an 8 takes the lowest place", foul="8", foul_inverted="8")
    foul_spade_three: bool = _switch(
        "V14", "スペ3上がり禁止 spe3-agari",
        "Going out on the 3 of spades alone takes the lowest place")
    foul_two: bool = _switch(
        "V14", "2上がり禁止 2-agari",
        "Going out on a 2, or in a revolution on a 3, takes the lowest place",
        foul="2", foul_inverted="3")
    give: str = _row(
        "none", Ranks(), "V15", "7渡し 7-pass seven-pass 7-watashi nana-watashi 7わたし 七渡し",
        "Ranks that have you give a card to the next player, for each card played")
    discard: str = _row(
        "none", Ranks(), "V15", "10捨て 10-discard ten-discard 10-sute ju-sute 10すて 十捨て",
        "Ranks that have you put a card out of play, for each card played")
    bomb: str = _row(
        "none", Ranks(), "V15", "12ボンバー 12-bomber q-bomber queen-bomber qボンバー",
        "Ranks that have you name a rank for everyone to put out of play, for each card played")
    rank_lock: bool = _switch(
        "V16", "数縛り kazu-shibari number-lock 数しば 数字縛り 階段縛り 連番縛り",
        "Once a group covers one of the next rank, each later group must be next in rank too")
    partial_lock: bool = _switch(
        "V17", "片縛り kata-shibari 片しば 部分縛り",
        "Each suit that two plays in a row share is locked until the table clears")
    completion: bool = _switch(
        "V18", "4枚切り four-stop",
        "The group that completes all four cards of a rank clears the table")
    points: tuple[int, ...] = _row(
        (), Points(), "V19", "得点 点数 score scoring",
        "What the places are worth, from the first")
    final_points: tuple[int, ...] = _row(
        (), Points(), "V19", "最終戦の得点",
        "What the places are worth in the match's last hand")
    exchange: tuple[int, ...] = _row(
        (2, 1), Trades(), "V19", "交換の枚数 カード交換 tax",
        "Cards traded by the first and the last, by the next pair inwards, and by the next")
    blind: int = _row(
        0, Number(0, 12), "V20", "ブラインドカード ブラインド blind-cards",
        "Real cards set aside unseen before each deal")
    uecda: bool = _switch(
        "U1", "UECコンピュータ大貧民大会 uec contest tndhms",
        "The game of the UECda contest. It takes no other option but no-exchange",
        winner_deals=1, declares=1, beyond_ends=1, open_table=1, draw_after=20,
        fixed_tributes=1, secret_tributes=1)
    # fmt: on
    own: tuple[OwnRule, ...] = ()
    """Rules of one's own (V21). They are given beside the names: `rules=[ambulance, "tycoon"]`."""

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            if (given := self[name]) is not option.default and not isinstance(given, Usual):
                value, field = option.values.read(given), name.replace("-", "_")
                if value is None and isinstance(option.values, Switch):
                    raise WrongType(f"{field} must be True or False, not {given!r}.")
                object.__setattr__(self, field, option.checked(field, given, value))
        self._check_own()
        if not isinstance(self.players, Usual):
            self.check_points()
        if self.uecda:
            chosen = (name for name in OPTIONS if not _is_unset(name, self[name]))
            refuse_beside_uecda(name for name in chosen if self[name] != IN_UECDA.get(name))
            for name, value in IN_UECDA.items():
                object.__setattr__(self, name.replace("-", "_"), value)

    def _check_own(self) -> None:
        """Refuse own rules that were not tabulated under these very options."""
        if not isinstance(self.own, tuple) or not all(
            isinstance(rule, OwnRule) and rule.basis == self.basis for rule in self.own
        ):
            raise InputError(
                "A rule of one's own goes in a list beside the options, as in "
                "rules=[ds.Rules(jokers=2), ambulance]."
            )

    def check_points(self) -> None:
        """Raise `InputError` unless any points are one for each player, whose number is final."""
        for name in ("points", "final-points"):
            if (count := len(self[name])) not in (0, self.players):
                raise InputError(
                    f"{spelt(name, self[name])} has {count} numbers, and the table has "
                    f"{self.players} players. Give one for each place, or change the players."
                )

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name.replace("-", "_"))

    __iter__ = None  # or Python would take it for a sequence

    @property
    def option_names(self) -> tuple[str, ...]:
        """The options that differ from the standard game, as `--rule` takes them."""
        free = _BESIDE_UECDA if self.uecda else OPTIONS
        chosen = (name for name in free if self[name] != OPTIONS[name].default)
        return tuple(spelt(name, self[name]) for name in chosen)

    @property
    def basis(self) -> tuple[str, ...]:
        """The options under which an own rule is tabulated: all but the number of players."""
        return tuple(name for name in self.option_names if not name.startswith("players="))

    @property
    def names(self) -> tuple[str, ...]:
        """The rules as files name them: the options, and then each own rule with its digest."""
        return *self.option_names, *(rule.label for rule in self.own)

    def __str__(self) -> str:
        return "+".join([*self.short_names, *(rule.name for rule in self.own)]) or "standard"

    @property
    def exact_name(self) -> str:
        """As `str` gives it, but with each own rule's digest."""
        return "+".join([*self.short_names, *(rule.label for rule in self.own)]) or "standard"

    @property
    def short_names(self) -> list[str]:
        """The `option_names`, with a named table in the place of those that it stands for."""
        names = self.option_names
        for table, options in NAMED_RULE_SETS.items():
            if options and {*options} <= {*names}:
                return [table, *(name for name in names if name not in options)]
        return list(names)

    def __repr__(self) -> str:
        fields = (name.partition("=")[0].replace("-", "_") for name in self.option_names)
        shown = [*fields, *["own"] * bool(self.own)]
        return f"Rules({', '.join(f'{field}={self[field]!r}' for field in shown)})"


OPTIONS: Mapping[str, Option] = {
    field.name.replace("_", "-"): field.metadata["option"]
    for field in dataclasses.fields(Rules)
    if field.metadata
}

NAMED_RULE_SETS = {
    name: options.split()
    for name, options in {
        "standard": "",
        "japanese": "jokers=2 big-groups pass-lock quiet-sequences suit-lock spade-three "
        "fallen-millionaire foul-joker foul-eight foul-spade-three foul-two",
        "president": "jokers=0 no-sequences no-revolution stop=none equal-covers opener=3c "
        "leader=millionaire",
        "tycoon": "jokers=2 no-sequences spade-three fallen-millionaire",
    }.items()
}

IN_UECDA = {
    **dict.fromkeys(["suit-lock", "spade-three", "big-groups", "no-overlap", "pass-lock"], True),
    **{"players": 5, "sequence-revolution": 5, "leader": "opener"},
}
"""What other options can say of `uecda`. Its `Rules` have these values, for strategies to read."""

_BESIDE_UECDA = ("no-exchange", "uecda")

HOUSE_RULES = ("jack-back", "suit-lock", "spade-three", "fallen-millionaire")


def _is_unset(name: str, value: Any) -> bool:
    return isinstance(value, Usual) if name == "players" else value == OPTIONS[name].default


def refuse_beside_uecda(names: Iterable[str]) -> None:
    """Raise `InputError` if the contest's game leaves no room for one of these options."""
    if others := [name for name in names if name not in _BESIDE_UECDA]:
        raise InputError(
            "uecda is the contest's own game, for five players, and takes no other option but "
            f"no-exchange. Leave out {' and '.join(others)}."
        )


def spelt(name: str, value: Any) -> str:
    """An option with a value, as `--rule` takes it."""
    return name if value is True else f"{name}={OPTIONS[name].values.text(value)}"




def uses_only(rules: Rules, options: Iterable[str]) -> bool:
    """Whether these switches are all that sets the rules apart from the standard game."""
    return {*rules.names} <= {*options}


def switched_on(switches: Sequence[str], bits: int) -> Rules:
    """The standard game with the nth of these switches on where `bits` has bit n."""
    on: Any = {name.replace("-", "_"): bool((bits >> n) & 1) for n, name in enumerate(switches)}
    return Rules(**on)
