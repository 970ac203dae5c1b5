"""What a draft of the rules would do, worked out on the published version. Nothing is saved or sent."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache, partial
from typing import Any

import polars as pl
import sqlalchemy as sa
from duckdb import DuckDBPyConnection

from cashops.core import operations
from cashops.core.errors import Refused, did_you_mean
from cashops.core.project import Project
from cashops.domains.collections import input_values, inputs, published, sql
from cashops.domains.collections.columns import DOMAIN
from cashops.domains.collections.lifecycle import facts, monitors
from cashops.domains.collections.lifecycle.cases import Case
from cashops.domains.collections.lifecycle.facts import Balance, Facts
from cashops.domains.collections.lifecycle.store import IS_LEADER, IS_LIVE, Store, in_batches
from cashops.domains.collections.outbox import notice_templates
from cashops.domains.collections.outbox.notice_templates import Wording
from cashops.domains.collections.records import actions, records
from cashops.domains.collections.rules import parsing as rules
from cashops.domains.collections.rules.parsing import Rules
from cashops.engine import fingerprints
from cashops.engine.rule_files import TABLE_SUFFIXES, RuleFiles
from cashops.engine.statements import query
from cashops.engine.tables import Kind

_EFFECTS: dict[str, Any] = {"day": pl.Date, "bill_unit_id": pl.String, "effect": pl.String, "currency": pl.String}
_EFFECTS |= {"amount": Kind.MONEY.polars, "profile": pl.String, "detail": pl.String, "is_new": pl.Boolean}
_UNITS_AT_A_TIME = 20_000
# Rule files by their path under rules/, such as collections/profiles.csv, in place of those on disk.
Drafts = Mapping[str, bytes]


@dataclass(frozen=True)
class Simulation:
    as_of: date
    # Each `effect` is enters, leaves, or an action. `is_new` is false for what is planned already.
    effects: pl.DataFrame
    # How many live records would be left on other steps than the draft gives them.
    on_old_ladders: int
    # Of the units in `effects`.
    names: dict[str, str | None]

    @property
    def totals(self) -> pl.DataFrame:
        counts = {"units": pl.col("bill_unit_id").n_unique(), "times": pl.len(), "new": pl.col("is_new").sum()}
        return (
            self.effects.group_by("effect", "currency")
            .agg(**counts, amount=pl.col("amount").sum())
            .sort("effect", "currency")
        )


def _parsed(project: Project, drafts: Drafts) -> Rules:
    replaced = {path.rpartition(".")[0] + suffix for path in drafts for suffix in TABLE_SUFFIXES}
    on_disk = fingerprints.rule_files(project, DOMAIN)
    contents = {path: content for path, content in on_disk.items() if path not in replaced} | dict(drafts)
    return _rules_of(tuple(contents.items()))


@lru_cache(maxsize=2)
def _rules_of(contents: tuple[tuple[str, bytes], ...]) -> Rules:
    files = RuleFiles(dict(contents))
    parsed = rules.parse(files)
    if files.problems:
        raise Refused(*files.problems)
    return parsed


def _put_in_force(con: DuckDBPyConnection, parsed: Rules) -> None:
    for name in ("profiles", "do_not_contact"):
        con.register(f"draft_{name}", parsed.tables[name])
        con.execute(f"create table {DOMAIN}.draft_{name} as from draft_{name}")
        con.execute(f"create or replace view {DOMAIN}.{name} as from {DOMAIN}.draft_{name}")


def simulate(project: Project, drafts: Drafts, days: int = 14, *, replan: bool = False) -> Simulation:
    """Who would enter or leave today, and what would be done within `days` if nobody paid."""
    parsed, version = _parsed(project, drafts), published.current(project)
    rows, on_old_ladders = list[tuple[object, ...]](), 0
    names: dict[str, str | None] = {}
    with published.connect(project, version) as con, operations.reading(project) as db:
        policy = inputs.policy_of(db, parsed)
        named = input_values.of_rules(parsed, policy) | {"as_of": version.as_of}
        _put_in_force(con, parsed)
        units = {*query(con, sql.read("eligibility", only=""), named).filter(verdict="eligible")["bill_unit_id"]}
        units |= set(db.scalars(sa.select(records.c.bill_unit_id).where(IS_LIVE, IS_LEADER)))
        for some in in_batches(sorted(units), _UNITS_AT_A_TIME):
            store, found = Store(db, "simulation", version.as_of, datetime.now(UTC)), facts.read(con, some, named)
            monitors.review(store, found, policy, partial(facts.read_fates, con), replan=replan)
            names |= {unit: each.name for unit, each in found.items()}
            for case in store.cases:
                rows += _effects(case, version.as_of + timedelta(days))
                profile = found[case.record.bill_unit_id].balance(case.record.currency).profile
                on_old_ladders += case.is_live and case.record.ladder != policy.ladder_digest(profile)
    effects = pl.DataFrame(rows, _EFFECTS, orient="row").sort("day", "bill_unit_id", maintain_order=True)
    return Simulation(version.as_of, effects, on_old_ladders, names)


def _effects(case: Case, last_day: date) -> Iterator[tuple[object, ...]]:
    record = case.record
    is_new = not record.revision
    moved = {event["object_id"] for event in case.events if event["object"] == "action"}
    is_replanned = any(each.outcome == "replanned" and each.action_id in moved for each in case.actions)

    def effect(day: date, name: str, detail: str | None, is_new: bool) -> tuple[object, ...]:
        owed = record.overdue_amount - record.credit_amount
        return day, record.bill_unit_id, name, record.currency, owed, record.profile, detail, is_new

    if is_new:
        yield effect(case.today, "enters", f"eligible since {record.entered_on}", True)
    if not case.is_live:
        yield effect(case.today, "leaves", record.exit_reason, True)
    is_stuck = record.state == "paused"
    for action in case.actions:
        is_stuck |= action.state == "blocked"
        starts = action.action_id in moved and action.state in ("ready", "in_progress", "completed")
        if starts or (action.state == "scheduled" and action.due_on <= last_day and not is_stuck):
            detail = "in shadow" if record.is_shadow else action.template
            yield effect(max(action.due_on, case.today), action.action, detail, starts or is_new or is_replanned)


def template_names(project: Project) -> list[str]:
    return _parsed(project, {}).templates.names


def _worded(
    project: Project, template: str | None, today: date, unit: str | None, drafts: Drafts
) -> tuple[Wording, Facts, Balance, date]:
    parsed = _parsed(project, drafts)
    name, language = (template or "").lower().removesuffix(".txt"), ""
    if name not in parsed.templates.names:
        name, _, language = name.partition(".")
    if template and name not in parsed.templates.names:
        names = parsed.templates.names
        hint = did_you_mean(name, names) or f" They are {', '.join(names)}."
        raise Refused(f"There is no template named {template}.{hint}")
    charged, suspension = notice_templates.NO_CHARGES, None
    if unit is None:
        (found, balance), suspension = notice_templates.invented(today), today + timedelta(10)
    else:
        version = published.current(project)
        with published.connect(project, version) as con:
            named = input_values.of_settings(parsed.settings) | {"as_of": version.as_of, "policy_digest": ""}
            found, today = facts.read(con, [unit], named)[unit], version.as_of
        if not (owed := next((each for each in found.balances if each.payable > 0), None)):
            raise Refused(f"{unit} has nothing overdue to ask for.")
        balance = owed
        if not template and (step := _next_notice(project, unit)):
            name, charged = step.template, parsed.charges.get((step.profile, step.step), charged)
    found.language = language or found.language
    wording = notice_templates.word(
        parsed.templates,
        name or "reminder",
        found,
        balance,
        parsed.settings,
        today,
        suspension=suspension,
        charged=charged,
        company=parsed.company_for(found, balance),
    )
    return wording, found, balance, today


def _next_notice(project: Project, unit: str) -> Any:
    """The notice that is due and cannot go, or else the last that went."""
    step = sa.select(actions.c.template, actions.c.step, records.c.profile).join_from(actions, records)
    step = step.where(records.c.bill_unit_id == unit, IS_LIVE, actions.c.action == "email")
    with operations.reading(project) as db:
        reached = step.where(actions.c.state.in_(["blocked", "ready", "completed"]))
        return db.execute(reached.order_by(actions.c.position.desc())).first()


def notice(
    project: Project, template: str, today: date, unit: str | None = None, drafts: Drafts | None = None
) -> tuple[str, str]:
    """A template's subject and body, for a unit as it is published, or for an invented customer."""
    wording, *_ = _worded(project, template, today, unit, drafts or {})
    return wording.subject, wording.body


def letter(project: Project, unit: str, today: date, template: str | None = None) -> bytes:
    """A unit's present notice and its statement, as a PDF to print."""
    from cashops.domains.collections.outbox import printing

    wording, found, balance, day = _worded(project, template, today, unit, {})
    if found.hold or found.do_not_contact:
        raise Refused(f"{unit} is not to be chased now: {found.hold or 'it is on the do-not-contact list'}.")
    return printing.letter(wording, found, balance, wording.company, day)
