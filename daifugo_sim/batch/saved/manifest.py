"""What a saved run says of itself, and whether another run is the same one."""

import dataclasses
import json
import zlib
from pathlib import Path
from typing import Any

import daifugo_sim
from daifugo_sim.batch.plan import Plan
from daifugo_sim.batch.signature import signature
from daifugo_sim.core.table import SEATS
from daifugo_sim.errors import InputError, whole_number
from daifugo_sim.game.setup import MAX_MATCHES, Setup, setup_from
from daifugo_sim.notation.rules import rules_of
from daifugo_sim.players.parameters import format_parameters

FORMAT = 1
FILE_NAME = "_manifest.json"  # Parquet readers pass over names that start with _ or .

_KIND = "daifugo-sim run"


@dataclasses.dataclass(frozen=True)
class Manifest:
    """A run's terms, and its length once it is `finished`."""

    setup: Setup
    players: list[dict[str, Any]]
    engine: int
    finished: int | None = None

    @classmethod
    def of(cls, plan: Plan) -> "Manifest":
        """The manifest of a run that is about to start."""
        players = [
            {
                "name": player.strategy.name,
                "function": player.strategy._plays.__name__,
                "parameters": dict(player.strategy.parameters),
                "code": player.fingerprint,
            }
            for player in plan.players
        ]
        return cls(plan.setup, players, signature())

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """The manifest in a folder."""
        file = folder / FILE_NAME
        if not file.is_file():
            what = (
                f"is not a saved run: it has no {FILE_NAME}"
                if folder.exists()
                else "does not exist"
            )
            raise InputError(f"{folder} {what}. Name a folder that simulate --out wrote.")
        try:
            fields = json.loads(file.read_bytes())
            if fields["kind"] != _KIND:
                raise ValueError("it is another program's")
            if (version := fields["format"]) == FORMAT:
                return cls._from_fields(fields)
            if version < FORMAT:
                raise ValueError(f"there is no format {version}")
        except (OSError, ValueError, TypeError, KeyError, RecursionError) as error:
            reason = (
                f"it lacks {error}" if isinstance(error, KeyError) else str(error).removesuffix(".")
            )
            raise InputError(
                f"Cannot read {file}: {reason}. Restore it, or play the run again."
            ) from None
        raise InputError(
            f"{folder} is in format {version}, and this version reads up to {FORMAT}. "
            "Upgrade daifugo-sim."
        )

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> "Manifest":
        setup = setup_from(int(fields["seed"]), fields["rules"], fields["hands"], fields["seats"])
        kinds = {"name": str, "function": str, "parameters": dict, "code": str}
        players = [
            {key: kind(each[key]) for key, kind in kinds.items()} for each in fields["players"]
        ]
        whole_number("the number of players", len(players), SEATS, SEATS)
        finished = fields["finished"] and whole_number(
            "finished", fields["finished"], 1, MAX_MATCHES
        )
        return cls(setup, players, int(fields["engine"]), finished)

    def _terms(self) -> dict[str, Any]:
        return self.setup._asdict() | {"rules": list(rules_of(self.setup.rules).names)}

    def to_bytes(self) -> bytes:
        """The file's content."""
        fields = {
            "kind": _KIND,
            "format": FORMAT,
            "written_by": daifugo_sim.__version__,
        } | self._terms()
        fields |= {"players": self.players, "engine": self.engine, "finished": self.finished}
        return json.dumps(fields, indent=2).encode() + b"\n"

    @property
    def identity(self) -> int:
        """A checksum of what fixes the matches. Each part's starts from it, so no stray passes."""
        players = [[each["function"], each["parameters"], each["code"]] for each in self.players]
        return zlib.crc32(
            json.dumps([self._terms(), players, self.engine], sort_keys=True).encode()
        )

    def differences(self, other: "Manifest") -> list[str]:
        """What keeps `other` from being a continuation of this run."""
        ours, theirs = (
            each._terms() | {"rules": rules_of(each.setup.rules)} for each in (self, other)
        )
        found = [
            f"{key} {value}, not {theirs[key]}"
            for key, value in ours.items()
            if value != theirs[key]
        ]
        for number, (old, new) in enumerate(zip(self.players, other.players, strict=True)):
            if old["function"] != new["function"]:
                found.append(f"player {number} {old['name']}, not {new['name']}")
            elif old["code"] != new["code"]:
                found.append(
                    f"other code for {old['name']}, which has been edited or upgraded since"
                )
            elif old["parameters"] != new["parameters"]:
                was, now = (
                    ",".join(
                        format_parameters(
                            dict(sorted(a["parameters"].items() - b["parameters"].items()))
                        )
                    )
                    for a, b in ((old, new), (new, old))
                )
                found.append(f"player {number}'s parameters {was}, not {now}")
        if self.engine != other.engine:
            found.append("an engine whose games differ from this version's")
        return list(dict.fromkeys(found))
