"""What a saved run says of itself, and whether another run is the same one."""

import dataclasses
import json
import zlib
from pathlib import Path
from typing import Any

from daifugo_sim.core.match.setup import MAX_MATCHES, MAX_SEED, Setup
from daifugo_sim.errors import InputError, whole_number
from daifugo_sim.external.client_stats import ClientStats, stats_from
from daifugo_sim.files import patiently
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.setup import setup_from, with_start
from daifugo_sim.notation.starts import terms_of
from daifugo_sim.notation.stored_rules import tables_of, with_tables
from daifugo_sim.run.signature import signature_under
from daifugo_sim.storage.runs.resume_check import Difference, differences_in, entry_of
from daifugo_sim.version import __version__

FORMAT = 4
FILE_NAME = "_manifest.json"  # Parquet readers pass over names that start with _ or .

_KIND = "daifugo-sim run"
_UNCHOSEN = {"dealt": "any cards", "title": "none"}
_PLAYER = {"name": str, "function": str, "parameters": dict, "code": str}


def _reason(error: Exception) -> str:
    """Why a manifest could not be read, as the end of a sentence."""
    if isinstance(error, json.JSONDecodeError):
        return f"it is cut off, or is not JSON (line {error.lineno})"
    return f"it lacks {error}" if isinstance(error, KeyError) else str(error).removesuffix(".")


def _checked(player: dict[str, Any]) -> dict[str, Any]:
    for key, kind in _PLAYER.items():
        if not isinstance(player[key], kind):
            raise TypeError(f"a player's {key} cannot be {json.dumps(player[key])}")
    return player


@dataclasses.dataclass(frozen=True)
class Manifest:
    """A run's terms, and its length once it is `finished`."""

    setup: Setup
    players: list[dict[str, Any]]
    engine: int
    finished: int | None = None
    # How any programs behaved: in all the saved matches, and in their whole blocks alone.
    programs: dict[str, ClientStats] = dataclasses.field(default_factory=dict)
    programs_in_blocks: dict[str, ClientStats] = dataclasses.field(default_factory=dict)
    table: str | None = None  # that its parts hold, if it was exported
    version: int = FORMAT  # a folder keeps the one that it began with, so that its parts are alike

    @classmethod
    def of(cls, plan: Plan, table: str | None = None) -> "Manifest":
        """The manifest of a run that is about to start."""
        players = [*map(entry_of, plan.players)]
        return cls(plan.setup, players, signature_under(plan.setup.rules), table=table)

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """The manifest in a folder."""
        file = folder / FILE_NAME
        if not file.is_file():
            fault = f"has no {FILE_NAME}" if folder.is_dir() else "is not a folder"
            fault = f"is not a saved run: it {fault}" if folder.exists() else "does not exist"
            raise InputError(f"{folder} {fault}. Name a folder that simulate --out wrote.")
        try:
            fields = json.loads(patiently(file.read_bytes))
            if not isinstance(fields, dict) or fields.get("kind") != _KIND:
                raise ValueError("it is not a daifugo-sim manifest")
            if (version := whole_number("format", fields["format"], 1, 10**9)) <= FORMAT:
                return cls._from_fields(fields)
        except (OSError, ValueError, TypeError, KeyError, RecursionError) as error:
            advice = "Restore it, or play the run again."
            raise InputError(f"Cannot read {file}: {_reason(error)}. {advice}") from None
        raise InputError(
            f"{folder} is in format {version}, and this version reads up to {FORMAT}. "
            "Upgrade daifugo-sim."
        )

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> "Manifest":
        seed = whole_number("seed", fields["seed"], 0, MAX_SEED)
        setup = setup_from(seed, with_tables(fields), fields["hands"], fields["seats"])
        setup = with_start(setup, fields.get("dealt"), fields.get("title"))
        players = [_checked(player) for player in fields["players"]]
        whole_number("the number of players", len(players), setup.players, setup.players)
        if (finished := fields["finished"]) is not None:
            finished = whole_number("finished", finished, 1, MAX_MATCHES)
        return cls(
            setup,
            players,
            int(fields["engine"]),
            finished,
            stats_from(fields.get("programs", {})),
            stats_from(fields.get("programs_in_blocks", {})),
            None if fields.get("table") is None else str(fields["table"]),
            int(fields["format"]),
        )

    def _terms(self) -> dict[str, Any]:
        """The setup and any exported table, as the file writes them."""
        seed, rules, hands, seats, start, _ = self.setup
        terms = {"seed": seed, "rules": list(rules.names), "hands": hands, "seats": seats}
        terms |= terms_of(start, self.setup.players)
        return terms | {"table": self.table} if self.table else terms

    def to_bytes(self) -> bytes:
        """The file's content."""
        fields = {
            "kind": _KIND,
            "format": self.version,
            "written_by": __version__,
            **self._terms(),
            **tables_of(self.setup.rules),
            "players": self.players,
            "engine": self.engine,
            "finished": self.finished,
        }
        if self.programs:
            for key in ("programs", "programs_in_blocks"):
                fields[key] = {name: vars(each) for name, each in getattr(self, key).items()}
        return json.dumps(fields, indent=2).encode() + b"\n"

    @property
    def identity(self) -> int:
        """A checksum of what fixes the matches. Each part's starts from it, so no stray passes."""
        players = [[each["function"], each["parameters"], each["code"]] for each in self.players]
        text = json.dumps([self._terms(), players, self.engine], sort_keys=True)
        return zlib.crc32(text.encode())

    def differences(self, other: "Manifest", plan: Plan) -> list[Difference]:
        """What keeps a plan, whose manifest is `other`, from being a continuation of this run."""
        ours, theirs = (
            _UNCHOSEN | each._terms() | {"rules": each.setup.rules} for each in (self, other)
        )
        changed = [key for key in ours if key != "table" and ours[key] != theirs[key]]
        found = [Difference(f"{key} {ours[key]}, not {theirs[key]}") for key in changed]
        if "rules" in changed and str(ours["rules"]) == str(theirs["rules"]):
            pairs = zip(self.setup.rules.own, other.setup.rules.own, strict=True)
            edited = next(old.name for old, new in pairs if old != new)
            found[changed.index("rules")] = Difference(
                f"the rule {edited} as it was before an edit"
            )
        if self.table != other.table:
            kinds = [
                f"the table of {each.table}" if each.table else "no table" for each in (self, other)
            ]
            found.append(Difference(", where this would write ".join(kinds)))
        found += differences_in(self.players, plan.players)
        if self.engine != other.engine and "rules" not in changed:
            found.append(Difference("an engine whose games differ from this version's"))
        return found
