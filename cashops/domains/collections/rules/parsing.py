"""All the collections rules, parsed and checked against each other."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl
from pydantic import ValidationError

from cashops.core.errors import Problem, Refused, did_you_mean
from cashops.core.text import decode
from cashops.domains.collections.billing.feeds import FEEDS, MIRRORED
from cashops.domains.collections.columns import ACTIONS, SANCTIONS
from cashops.domains.collections.lifecycle.facts import ZERO, Balance, Facts
from cashops.domains.collections.lifecycle.policy import Rung
from cashops.domains.collections.outbox import notice_templates
from cashops.domains.collections.outbox.charges import Charges
from cashops.domains.collections.outbox.notice_templates import Templates
from cashops.domains.collections.rules import settings as settings_file
from cashops.domains.collections.rules import tables as policy
from cashops.domains.collections.rules.settings import CollectionsSettings, Company, Issuer
from cashops.engine.inputs import SharedRules
from cashops.engine.rule_files import RuleFiles
from cashops.engine.rule_rows import Entry, RuleTable
from cashops.intake.layouts import Content

_TEXT, _ID, _MONEY = Content.TEXT, Content.IDENTIFIER, Content.MONEY
LONGEST_WAIT = 3650


@dataclass
class _Known:
    templates: list[str]
    # By its name in lower case; None if profiles.csv could not be read.
    profiles: dict[str, str] | None = None


def _whole(entry: Entry[_Known], column: str, least: int = 0) -> None:
    found = re.fullmatch(r"(\d{1,4})([.,]0+)?", entry[column], re.ASCII)
    if not found or not least <= int(found[1]) <= LONGEST_WAIT:
        entry.refuse(column, f"is not a whole number from {least} to {LONGEST_WAIT}.")
    else:
        entry.values[column] = int(found[1])


def _currency(entry: Entry[_Known]) -> None:
    if entry["currency"] and not re.fullmatch("[A-Za-z]{3}", entry["currency"]):
        entry.refuse("currency", "is not a three-letter code, like USD. Leave it blank to match any.")
    entry.values["currency"] = entry["currency"] and entry["currency"].upper()


def _profile(entry: Entry[_Known]) -> None:
    _whole(entry, "entry_days")
    _currency(entry)
    if entry.known.profiles is not None:
        entry.values["profile"] = entry.known.profiles.setdefault(entry["profile"].lower(), entry["profile"])
    entry.values["exit_amount"] = entry["exit_amount"] or 0
    for column in ("entry_amount", "exit_amount"):
        if entry[column] < 0:
            entry.refuse(column, "is negative. Correct it.")
    if entry["exit_amount"] > entry["entry_amount"] >= 0:
        entry.refuse("exit_amount", "is above entry_amount, so a customer would leave as it entered. Lower it.")


def _charges(entry: Entry[_Known]) -> None:
    if entry["interest_percent"]:
        if found := re.fullmatch(r"(\d\d?(?:[.,]\d{1,4})?) ?%?", entry["interest_percent"], re.ASCII):
            entry.values["interest_percent"] = Decimal(found[1].replace(",", "."))
        else:
            entry.refuse("interest_percent", "is not a yearly rate below 100, like 8 or 8.5%.")
    if entry["fee"] and entry["fee"] < 0:
        entry.refuse("fee", "is negative. Correct it.")
    for column in ("interest_percent", "fee"):
        if entry[column] and entry["action"] != "email":
            entry.refuse(column, "is not used: only an email asks for it. Leave it blank.")


def _step(entry: Entry[_Known]) -> None:
    _whole(entry, "step", least=1)
    _whole(entry, "day")
    known = entry.known
    if known.profiles is not None and entry["profile"].lower() not in known.profiles:
        hint = did_you_mean(entry["profile"], known.profiles.values()) or " Add it there."
        entry.refuse("profile", f"is not in profiles.csv.{hint}")
    entry.values["profile"] = (known.profiles or {}).get(entry["profile"].lower(), entry["profile"])
    entry.values["action"] = entry["action"].replace("-", " ").replace("e mail", "email").replace("E mail", "email")
    is_known = entry.choose("action", ACTIONS)
    _charges(entry)
    if not (is_known and entry["template"]):
        return
    name = entry["template"].lower().removesuffix(".txt")
    if entry["action"] != "email":
        entry.refuse("template", "is not used: only an email has a template. Leave it blank.")
    elif name not in known.templates:
        hint = (
            did_you_mean(name, known.templates)
            or f" Add rules/{notice_templates.FOLDER}/{name}.txt, or leave it blank."
        )
        entry.refuse("template", f"is not a template.{hint}")
    entry.values["template"] = name


def _listed(entry: Entry[_Known]) -> None:
    if entry["email"] and not re.fullmatch(r"[^\s@<]*@[\w.-]+", entry["email"]):
        entry.refuse("email", "is not one address, or a domain like @example.com.")
    entry.values["email"] = entry["email"] and entry["email"].lower()


def _as_issuer(row: dict[str, Any]) -> Issuer:
    return Issuer(**{name: row[name] for name in Issuer.model_fields if row[name]})


def _issuer(entry: Entry[_Known]) -> None:
    _currency(entry)
    try:
        _as_issuer(entry.values)
    except ValidationError as failure:
        for error in failure.errors():
            entry.refuse(str(error["loc"][0]), f"cannot be used. {error['msg'].removeprefix('Value error, ')}.")


PROFILES = RuleTable(
    policy.PROFILES,
    {"profile": _ID, "segment": _TEXT, "currency": _TEXT, "entry_amount": _MONEY, "entry_days": _TEXT}
    | {"exit_amount": _MONEY},
    ("profile", "entry_amount", "entry_days"),
    _profile,
    (("segment", "currency", "profile"),),
)
STEPS = RuleTable(
    policy.STEPS,
    {"profile": _ID, "step": _TEXT, "day": _TEXT, "action": _TEXT, "template": _TEXT}
    | {"interest_percent": _TEXT, "fee": _MONEY},
    ("profile", "step", "day", "action"),
    _step,
    (("profile", "step"),),
)
DO_NOT_CONTACT = RuleTable(
    policy.DO_NOT_CONTACT,
    {"account_id": _ID, "bill_unit_id": _ID, "email": _TEXT, "reason": _TEXT},
    (("account_id", "bill_unit_id", "email"),),
    _listed,
    (),
)
ISSUERS = RuleTable(
    policy.ISSUERS,
    dict.fromkeys(("name", "segment", "currency", "sender", "how_to_pay", "contact", "address", "pay_link"), _TEXT)
    | {"entity": _ID},
    ("name", ("entity", "segment", "currency")),
    _issuer,
    (("entity",), ("currency", "segment"), ("segment", "currency")),
)
RULE_TABLES = (PROFILES, STEPS, DO_NOT_CONTACT, ISSUERS)


@dataclass(frozen=True)
class Rules:
    """If any file has problems, the parts that it gives are defaults or missing."""

    shared: SharedRules
    settings: CollectionsSettings
    templates: Templates
    tables: dict[str, pl.DataFrame]

    @property
    def ladders(self) -> dict[str, tuple[Rung, ...]]:
        ladders: dict[str, tuple[Rung, ...]] = defaultdict(tuple)
        for profile, *rung in self.tables["steps"].select("profile", *Rung._fields).iter_rows():
            ladders[profile] += (Rung(*rung),)
        return dict(ladders)

    @cached_property
    def charges(self) -> dict[tuple[str | None, int], Charges]:
        """By profile and step. They are no part of a ladder, so an edit reaches live records at once."""
        rows = self.tables["steps"].select("profile", "step", *Charges._fields).iter_rows()
        return {(profile, step): Charges(rate or ZERO, fee or ZERO) for profile, step, rate, fee in rows}

    @cached_property
    def _issuers(self) -> dict[tuple[str, str], Issuer]:
        rows = self.tables["issuers"].iter_rows(named=True)
        return {((row["segment"] or "").lower(), row["currency"] or ""): _as_issuer(row) for row in rows}

    @cached_property
    def _entities(self) -> dict[str, Issuer]:
        rows = self.tables["issuers"].iter_rows(named=True)
        return {row["entity"].lower(): _as_issuer(row) for row in rows if row["entity"]}

    def unknown_entity(self, balance: Balance) -> str | None:
        named = (bill.issued_by for bill in balance.bills if bill.issued_by and self._entities)
        return next((code for code in named if code.lower() not in self._entities), None)

    def company_for(self, facts: Facts, balance: Balance) -> Company:
        """Whose notice it is: the entity's that issued its bills, or else that of the closest row of issuers.csv."""
        if unknown := self.unknown_entity(balance):
            raise Refused(f"Its bills are from {unknown}, and no row of rules/{ISSUERS.path} has that entity.")
        if named := {bill.issued_by.lower() for bill in balance.bills if bill.issued_by and self._entities}:
            return self._entities[min(named)] if len(named) == 1 else self.settings.company
        segment, currency = (facts.segment or "").lower(), balance.currency
        keys = (segment, currency), (segment, ""), ("", currency)
        return next(filter(None, map(self._issuers.get, filter(any, keys))), self.settings.company)

    @property
    def zone(self) -> ZoneInfo | None:
        return self.shared.project.timezone if self.shared.project else None

    @property
    def disputed_is_deducted(self) -> bool:
        return bool(self.shared.feeds) and self.shared.feeds.options("billing/bills").disputed == "deducted"  # type: ignore[union-attr]


def parse(files: RuleFiles) -> Rules:
    """Problems are added to `files`, so that all of them are reported at once."""
    shared = SharedRules.parse(files, FEEDS)
    files.problems += _feed_problems(shared)
    settings = files.yaml(settings_file.FILE, CollectionsSettings) or CollectionsSettings()
    templates = _templates(files, settings)
    known, tables = _Known(templates.names), {}
    for rule_table in RULE_TABLES:
        frame = files.table(rule_table.path, rule_table.layout, shared.conventions, settings.currency)
        if frame is None:
            continue
        if rule_table is PROFILES:
            known.profiles = {}
        entries = list(rule_table.entries(frame, known))
        if rule_table is STEPS and not any(entry.problems for entry in entries):
            entries = _as_ladders(entries)
        files.problems += (problems := [problem for entry in entries for problem in entry.problems])
        if not problems:
            tables[rule_table.table.name] = rule_table.table.frame([entry.values for entry in entries])
    return Rules(shared, settings, templates, tables)


def _feed_problems(shared: SharedRules) -> list[Problem]:
    problems = []
    for folder, options in shared.feeds.entries.items() if shared.feeds else ():
        if not folder.startswith("billing"):
            continue
        where = f"rules/feeds.yaml, {folder}"
        reached = [
            each for name, each in MIRRORED.items() if f"{folder}/".startswith(f"{name}/") or folder == "billing"
        ]
        fields = {name for each in reached for name in each.layout(is_snapshot=False).fields}
        for name in {*options.codes, *(options.base64 if isinstance(options.base64, dict) else ())} - fields:
            problems.append(Problem(f"is not a column of this feed.{did_you_mean(name, fields)}", where, value=name))
        if "disputed" in options.model_fields_set and folder not in ("billing", "billing/bills"):
            problems.append(Problem("`disputed` applies to all invoices. Set it under billing/bills.", where))
    return problems


def _templates(files: RuleFiles, settings: CollectionsSettings) -> Templates:
    own: dict[str, str] = {}
    for path in map(PurePosixPath, files.contents):
        if str(path.parent) == notice_templates.FOLDER and path.suffix.lower() == ".txt":
            own[path.stem.lower()] = files.settings(str(path), lambda content: (decode(content), 0)) or ""
    templates = Templates(own)
    problems: dict[Problem, None] = {}
    for name in templates.touched:
        try:
            for is_plain in (False, True):
                templates.render(name, notice_templates.sample(settings.company, date(2024, 1, 31), is_plain=is_plain))
        except Refused as refusal:
            problems |= dict.fromkeys(refusal.problems)
    files.problems += problems
    return templates


def _as_ladders(entries: list[Entry[_Known]]) -> list[Entry[_Known]]:
    """In order, with each blank template chosen by the notice's place in its ladder."""
    entries = sorted(entries, key=lambda entry: (entry["profile"], entry["step"]))
    ladders: dict[str, list[Entry[_Known]]] = defaultdict(list)
    for entry in entries:
        ladders[entry["profile"]].append(entry)
    for ladder in ladders.values():
        actions: list[Any] = [entry["action"] for entry in ladder]
        for place, entry in enumerate(ladder):
            if place and entry["day"] < ladder[place - 1]["day"]:
                entry.refuse("day", f"is before the day of step {ladder[place - 1]['step']}. Days count from entry.")
            if entry["action"] == "email" and not entry["template"]:
                following = next((action for action in actions[place + 1 :] if action != "call"), None)
                usual = "overdue" if "email" in actions[:place] else "reminder"
                entry.values["template"] = "final" if following in SANCTIONS else usual
    return entries
