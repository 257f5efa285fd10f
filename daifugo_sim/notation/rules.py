"""Rule sets, by name."""

import dataclasses
from collections.abc import Iterable

from daifugo_sim.errors import unknown

RULE_NAMES = ("jack-back", "suit-lock", "spade-three", "fallen-millionaire", "no-exchange")
"""In the order of the engine's rule bits."""

HOUSE_RULE_SETS = 16

_JAPANESE = {
    word: rule
    for rule, words in {
        "jack-back": "11-back eleven-back j-back 11バック イレブンバック jバック",
        "suit-lock": "shibari sibari suit-shibari しばり 縛り シバリ マーク縛り",
        "spade-three": "spe3 supe3 supe-san supe-3-gaeshi スペ3 スペ3返し",
        "fallen-millionaire": "miyako-ochi miyakoochi miyako-oti 都落ち みやこおち",
    }.items()
    for word in words.split()
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Rules:
    """The house rules in force, and the `no_exchange` control. All are off by default."""

    jack_back: bool = False
    suit_lock: bool = False
    spade_three: bool = False
    fallen_millionaire: bool = False
    no_exchange: bool = False

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value not in (True, False):
                raise TypeError(f"{name} must be True or False, not {value!r}.")

    @property
    def names(self) -> tuple[str, ...]:
        """The rules that are on, as `--rule` takes them."""
        return tuple(name for name, on in zip(RULE_NAMES, vars(self).values(), strict=True) if on)

    def __str__(self) -> str:
        return "+".join(self.names) or "standard"


RulesLike = Rules | str | Iterable[str] | None


def rule_bits(rules: RulesLike) -> int:
    """A rule set as the engine takes it, from `Rules` or from names."""
    if isinstance(rules, Rules):
        rules = rules.names
    elif isinstance(rules, str):
        rules = rules.split("+") if rules != "standard" else ()
    elif isinstance(rules, dict) or not isinstance(rules, Iterable | None):
        raise TypeError(f"rules must be a Rules or a list of rule names, not {rules!r}.")
    names = [str(name).lower().replace("_", "-") for name in rules or ()]
    for name in names:
        if name not in RULE_NAMES:
            raise unknown("rule", name, RULE_NAMES, also=_JAPANESE)
    return sum(1 << RULE_NAMES.index(name) for name in set(names))


def rules_of(bits: int) -> Rules:
    """The inverse of `rule_bits`."""
    fields = enumerate(dataclasses.fields(Rules))
    return Rules(**{field.name: bool(bits >> index & 1) for index, field in fields})
