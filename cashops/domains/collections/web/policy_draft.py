"""The policy while a person works on it. Its two tables are edited together, and count only once it is published."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from cashops.core.errors import Refused
from cashops.core.files import content_of, write_text
from cashops.domains.collections.rules.parsing import PROFILES, STEPS
from cashops.engine.rule_text import RuleText
from cashops.web.rules import endpoints as rules
from cashops.web.site import RequestContext

Cells = Mapping[str, str]
# It asks nothing of billing: a suspension or a write-off is for each company to add.
_USUAL_PROFILE = {"profile": "default", "entry_amount": "25", "entry_days": "5", "exit_amount": "0"}
# No step names the final wording, which a customer who is already late would get as the first that they hear.
_USUAL_STEPS = ((0, "email"), (10, "email"), (17, "call"), (30, "email"), (40, "call"))


def _number(cell: str) -> int:
    return int(cell) if cell.isdecimal() else 0


@dataclass
class PolicyDraft:
    published: tuple[rules.Copy, rules.Copy]
    profiles: RuleText
    steps: RuleText

    @classmethod
    def of(cls, profiles: rules.Copy, steps: rules.Copy) -> "PolicyDraft":
        return cls((profiles, steps), rules.as_rows(profiles), rules.as_rows(steps))

    @property
    def contents(self) -> tuple[object, object]:
        return list(self.profiles.rows().values()), list(self.steps.rows().values())

    @cached_property
    def _as_published(self) -> list[str]:
        return [str(rules.as_rows(copy)) for copy in self.published]

    @property
    def edits(self) -> list[rules.FileEdit]:
        return [
            rules.FileEdit(path=table.path, based_on=copy.version, text=str(text))
            for table, copy, text, was in zip(
                (PROFILES, STEPS), self.published, (self.profiles, self.steps), self._as_published, strict=True
            )
            if str(text) != was
        ]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(cells["profile"] for cells in self.profiles.rows().values()))

    def steps_of(self, profile: str) -> dict[int, dict[str, str]]:
        own = [each for each in self.steps.rows().items() if each[1]["profile"].lower() == profile.lower()]
        return dict(sorted(own, key=lambda each: _number(each[1]["step"])))

    def start_as_usual(self) -> None:
        self.put_profile(None, _USUAL_PROFILE)
        for day, action in _USUAL_STEPS:
            self.put_step(_USUAL_PROFILE["profile"], None, {"day": str(day), "action": action})

    def put_profile(self, row: int | None, cells: Cells) -> None:
        """A profile that is renamed takes its steps along."""
        if not (cells["profile"] and cells["entry_amount"] and cells["entry_days"].isdecimal()):
            raise Refused("Give its name, the amount to chase from, and a whole number of days.")
        old = self.profiles.rows()[row]["profile"] if row else None
        is_taken = cells["profile"].lower() in map(str.lower, self.names)
        self.profiles.put(row, cells)
        if old and old not in self.names:
            for step in sorted(self.steps_of(old), reverse=True):
                if is_taken and old.lower() != cells["profile"].lower():
                    self.steps.remove(step)
                else:
                    self.steps.put(step, {"profile": cells["profile"]})

    def remove_profile(self, row: int) -> None:
        name = self.profiles.rows()[row]["profile"]
        self.profiles.remove(row)
        for step in sorted(self.steps_of(name), reverse=True) if name not in self.names else ():
            self.steps.remove(step)

    def put_step(self, profile: str, row: int | None, cells: Cells) -> None:
        """Steps are numbered afresh only if their days are then out of order."""
        if not (cells["day"].isdecimal() and cells["action"]):
            raise Refused("Give a whole number of days, and what is done.")
        following = 1 + max((_number(each["step"]) for each in self.steps_of(profile).values()), default=0)
        self.steps.put(row, cells if row else {"profile": profile, "step": str(following), **cells})
        own = self.steps_of(profile)
        in_order = sorted(own, key=lambda each: _number(own[each]["day"]))
        for number, each in enumerate(in_order if in_order != list(own) else (), 1):
            self.steps.put(each, {"step": str(number)})


def _path(context: RequestContext) -> Path:
    return context.project.data / "drafts" / f"policy-{context.user_id}.json"


def keep(context: RequestContext, draft: PolicyDraft) -> None:
    """Each person has one."""
    texts = map(str, (draft.profiles, draft.steps))
    kept = [{"from": asdict(copy), "text": text} for copy, text in zip(draft.published, texts, strict=True)]
    write_text(_path(context), json.dumps(kept))


def discard(context: RequestContext) -> None:
    _path(context).unlink(missing_ok=True)


def in_hand(context: RequestContext) -> tuple[PolicyDraft, bool]:
    """The person's draft, or else the published policy; and whether that has changed since the draft was begun."""
    fresh = PolicyDraft.of(*(rules.copy(context, path=each.path) for each in (PROFILES, STEPS)))
    if content := content_of(_path(context)):
        kept = json.loads(content)
        profiles, steps = (rules.Copy(**each["from"]) for each in kept)
        texts = (
            rules.as_rows(replace(copy, text=each["text"])) for copy, each in zip((profiles, steps), kept, strict=True)
        )
        held = PolicyDraft((profiles, steps), *texts)
        if held.edits and held.contents != fresh.contents:
            return held, held.published != fresh.published
        discard(context)
    return fresh, False
