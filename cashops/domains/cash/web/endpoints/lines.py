"""The lines of the statement: a starter set, mapping many accounts at once, and renaming or merging a line.

Each gives edits, which /rules/preview-several and /rules/save-several take.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from cashops.access import permissions, rule_edits, uploads
from cashops.access.arguments import Words
from cashops.core import yaml_text
from cashops.core.errors import Problem, Refused, did_you_mean
from cashops.domains.cash import sql
from cashops.domains.cash.categories import chart, starter_lines
from cashops.domains.cash.columns import EXCHANGE_EFFECTS, UNCATEGORIZED
from cashops.domains.cash.rules import former_names
from cashops.domains.cash.rules.parsing import SETTINGS_FILE
from cashops.domains.cash.rules.rule_tables import ADJUSTMENTS, BANK_ENTRIES, PARAMETERS, RULE_TABLES, RULES
from cashops.domains.cash.web import choices, merging
from cashops.domains.cash.web.endpoints import mapping
from cashops.engine.rule_text import RuleText
from cashops.web import domains
from cashops.web.endpoints import listing, trial
from cashops.web.listings import Kind, Paging, Source, listed
from cashops.web.rules import cells
from cashops.web.rules import endpoints as rules
from cashops.web.rules.endpoints import FileEdit
from cashops.web.rules.settings import value_at, written
from cashops.web.site import RequestContext

MOST_AT_ONCE = 300


class Mapped(BaseModel):
    """An account, or words of a description, or both; and their line."""

    model_config = ConfigDict(extra="forbid")

    parameter: Words
    gl_account: Words | None = None
    pattern: Words | None = None
    section: Annotated[
        Words | None, Field(description="For a new line. By default, a starter line's, or operating.")
    ] = None


@dataclass(frozen=True)
class Drafted:
    edits: list[FileEdit]
    # What they do besides what was asked.
    notes: list[str] = field(default_factory=list)


class _Tables:
    """Rule tables that are being edited together."""

    def __init__(self, context: RequestContext) -> None:
        self._context, self._open = context, dict[str, tuple[rules.Copy, RuleText]]()

    def __getitem__(self, path: str) -> RuleText:
        if path not in self._open:
            copy = rules.copy(self._context, path=path)
            self._open[path] = copy, rules.as_rows(copy)
        return self._open[path][1]

    def add_lines(self, mapped: list[Mapped]) -> None:
        """Those that are new, with the starter lines in their own order."""
        known = {UNCATEGORIZED.lower(), *(row["parameter"].lower() for row in self[PARAMETERS.path].rows().values())}
        starters = {each.line: each.section for each in starter_lines.lines()}
        for each in sorted(mapped, key=lambda each: [*starters, each.parameter].index(each.parameter)):
            if each.parameter.lower() not in known:
                known.add(each.parameter.lower())
                section = each.section or starters.get(each.parameter, "operating")
                self[PARAMETERS.path].put(None, {"parameter": each.parameter, "section": section})

    def edits(self) -> list[FileEdit]:
        return [
            FileEdit(path=path, based_on=copy.version, text=str(text))
            for path, (copy, text) in self._open.items()
            if text.rows() != rules.as_rows(copy).rows()
        ]


@listing("/cash/proposed-lines")
def proposed(
    context: RequestContext,
    chart_upload: Annotated[str | None, Field(description="An uploaded chart of accounts, for their names.")] = None,
) -> Source:
    """The 300 largest accounts and payees that have no line, each with the one that is proposed."""
    if chart_upload:
        permissions.require(context.actor, permissions.TREASURER)
    names = chart.names(uploads.path_of(context.project, chart_upload)) if chart_upload else {}
    learned = {row["rank"]: row for row in mapping.queue(context).page(Paging(limit=MOST_AT_ONCE)).rows}
    own = {name.lower(): name for name in choices.parameters(context)}
    ruled = cells.values(context, RULES)
    waiting = {(row["gl_account"], row["pattern"]) for row in ruled}
    rows = []
    for entry in context.cash.rows(sql.read("queries/unmapped_wordings"), most=MOST_AT_ONCE):
        if (entry["gl_account"], entry["payee"]) not in waiting:
            name = names.get(entry["gl_account"] or "")
            label = " ".join(filter(None, [entry["gl_account"], name, entry["payee"]]))
            found = starter_lines.propose(label, entry["wordings"], entry["net_amount"] > 0)
            if suggested := learned.get(entry["rank"], {}).get("suggestion"):
                found = starter_lines.Proposal(suggested, learned[entry["rank"]]["because"])
            rows.append(
                entry | {"name": name, "parameter": own.get(found.line.lower(), found.line), "because": found.because}
            )
    texts: dict[str, Kind] = dict.fromkeys(("gl_account", "name", "payee", "example", "parameter", "because"), "text")
    return listed(rows, **texts, transactions="integer", net_amount="money")


@trial("/cash/mappings-draft", permissions.TREASURER)
def mappings(context: RequestContext, mapped: Annotated[list[Mapped], Field(min_length=1, max_length=1000)]) -> Drafted:
    """The edits that add a rule for each, and any line that is new. Nothing is saved."""
    tables = _Tables(context)
    taken = {row["rule_id"].lower() for row in tables[RULES.path].rows().values()}
    # Of two rules on words, the first wins, so the longer words go first.
    for each in sorted(mapped, key=lambda each: -len(each.pattern or "")):
        tables[RULES.path].put(None, mapping.rule_cells(each.gl_account, each.pattern, each.parameter, taken))
    tables.add_lines(mapped)
    return Drafted(tables.edits())


def _renamed_in_settings(context: RequestContext, old: str, new: str) -> Iterator[FileEdit]:
    changes: dict[str, dict[str, Any]] = defaultdict(dict)
    cycles = (written(context, SETTINGS_FILE).get("forecast") or {}).get("cycles") or {}
    if old in cycles:
        changes[SETTINGS_FILE]["forecast"] = {"cycles": {old: None, new: cycles.get(new, cycles[old])}}
    for form in domains.settings_forms().values():
        for setting in (each for each in form.settings if each.name.endswith("parameter")):
            if str(value_at(written(context, form.path), setting.keys)).lower() == old.lower():
                *above, last = setting.keys
                reduce(lambda under, key: under.setdefault(key, {}), above, changes[form.path])[last] = new
    for path, values in changes.items():
        content = rule_edits.on_disk(context.project, path)
        yield FileEdit(path=path, based_on=rule_edits.sha256(content), text=yaml_text.with_values(content, values))


@trial("/cash/rename-draft", permissions.TREASURER)
def rename(context: RequestContext, parameter: Words, to: Words) -> Drafted:
    """The edits that rename a line, or merge it into the one of that name, wherever it is named. Nothing is saved."""
    tables = _Tables(context)
    lines = {row["parameter"].lower(): (number, row) for number, row in tables[PARAMETERS.path].rows().items()}
    if parameter.lower() not in lines:
        raise Refused(Problem(f"is not a line.{did_you_mean(parameter, choices.parameters(context))}", value=parameter))
    if {parameter.lower(), to.lower()} & {
        UNCATEGORIZED.lower(),
        EXCHANGE_EFFECTS.lower(),
    } or former_names.SEPARATOR in to:
        raise Refused(f"{UNCATEGORIZED} and {EXCHANGE_EFFECTS} keep their names, and no name may have a |.")
    number, old = lines[parameter.lower()]
    kept_number, kept = lines.get(to.lower(), (number, old))
    is_merge = kept_number != number
    to = kept["parameter"] if is_merge else to
    formerly = dict.fromkeys(
        [*former_names.split(kept["formerly"]), *former_names.split(old["formerly"]), old["parameter"]]
    )
    cells_now = {
        "parameter": to,
        "formerly": f" {former_names.SEPARATOR} ".join(name for name in formerly if name != to),
    }
    tables[PARAMETERS.path].put(kept_number, cells_now)
    if is_merge:
        tables[PARAMETERS.path].remove(number)
    for table in (each for each in RULE_TABLES if "parameter" in each.fields and each is not PARAMETERS):
        columns = [name for name in table.fields if name.endswith("parameter")]
        for row in cells.values(context, table):
            if naming := [name for name in columns if (row[name] or "").lower() == parameter.lower()]:
                tables[table.path].put(row["source_row"], dict.fromkeys(naming, to))
    notes = merging.join_adjustments(context, tables[ADJUSTMENTS.path], old["parameter"], to) if is_merge else []
    return Drafted([*tables.edits(), *_renamed_in_settings(context, old["parameter"], to)], notes)


@trial("/cash/bank-entry-draft", permissions.TREASURER)
def bank_entry(
    context: RequestContext,
    parameter: Words,
    cash_code: Words | None = None,
    line_id: Words | None = None,
    pattern: Words | None = None,
    reason: str | None = None,
) -> Drafted:
    """The edits that book one of the bank's lines, or all that have some words, to a line that may be new."""
    tables = _Tables(context)
    taken = {row["entry_id"].lower() for row in tables[BANK_ENTRIES.path].rows().values()}
    given = {"line_id": line_id, "pattern": pattern, "cash_code": cash_code, "parameter": parameter}
    given |= {"entry_id": cells.new_id(pattern or reason or parameter, taken), "reason": (reason or "").lstrip("=+-@ ")}
    tables[BANK_ENTRIES.path].put(None, {name: value or "" for name, value in given.items()})
    tables.add_lines([Mapped(parameter=parameter)])
    return Drafted(tables.edits())
