"""The rules and decisions that the lifecycle follows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from cashops.core.files import digest
from cashops.domains.collections.rules.settings import CollectionsSettings

# Stand for every segment, and for accounts that have none, in a cutover.
EVERY_SEGMENT, NO_SEGMENT = "*", "-"


class Rung(NamedTuple):
    step: int
    day: int
    action: str
    template: str | None


@lru_cache(maxsize=1000)
def _digest_of(ladder: tuple[Rung, ...]) -> str:
    return digest([tuple(rung) for rung in ladder])


@dataclass(frozen=True)
class Policy:
    settings: CollectionsSettings
    ladders: Mapping[str, tuple[Rung, ...]]
    # The mode that people have given each segment, by its name in lower case.
    cutovers: Mapping[str, str] = field(default_factory=dict)
    # Changes when balances may have moved for no reason in the source: a file retracted, or read differently.
    basis: str = ""
    # The last file to arrive, and those that have been retracted or replaced.
    last_file_id: int = 0
    withdrawn_files: tuple[int, ...] = ()

    def is_shadow(self, segment: str | None) -> bool:
        default = self.cutovers.get(EVERY_SEGMENT, self.settings.mode)
        return self.cutovers.get((segment or NO_SEGMENT).lower(), default) == "shadow"

    def ladder_digest(self, profile: str | None) -> str:
        return _digest_of(self.ladders.get(profile or "", ()))

    @property
    def digest(self) -> str:
        """When this changes, every live record is looked at again."""
        return digest(self.settings.model_dump_json(), dict(self.ladders), dict(self.cutovers), self.basis)
