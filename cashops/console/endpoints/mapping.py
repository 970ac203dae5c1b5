"""The mapping queue, and the rule that takes an entry off it."""

import re

from cashops.cash import patterns, suggestions
from cashops.cash.rule_tables import PARAMETERS, RULES
from cashops.console import access
from cashops.console.endpoints import rules
from cashops.console.listings import Query, Source
from cashops.console.registry import Done, Words, listing, trial, write
from cashops.console.site import Visit
from cashops.storage.cells import is_formula
from cashops.storage.problems import Refused


@listing("/cash/mapping-queue")
def queue(visit: Visit) -> Source:
    """What no rule matches, largest first, with a parameter suggested from what is already categorised."""
    count = visit.cash.version.tables["categorized_transactions"].rows
    entries = visit.cash.remembered("mapping queue", lambda con: suggestions.queue(con, count))
    rows = """
        select rank, gl_account, payee, example, transactions, gross_amount, net_amount, last_date, suggestion, because
        from pinned_entries order by rank"""
    return Query(None, rows, {"entries": entries}, ("gross_amount", "net_amount"))


@write("/cash/parameters/add", access.TREASURER)
def add_parameter(visit: Visit, parameter: Words, section: Words = "operating") -> Done:
    """Add a line to the statement. It moves nothing until a rule names it."""
    now = rules.copy(visit, path=PARAMETERS.path)
    text = rules.draft(
        visit, path=now.path, based_on=now.version, cells={"parameter": parameter, "section": section}
    ).text
    return rules.save(visit, path=now.path, based_on=now.version, text=text, reason=f"Added {parameter}")


@trial("/cash/mapping-draft", access.TREASURER)
def draft(visit: Visit, parameter: Words, gl_account: Words | None = None, pattern: Words | None = None) -> rules.Copy:
    """The text of cash/rules.csv with a rule added, for an account or for a description. Nothing is saved."""
    if not (gl_account or pattern):
        raise Refused("Give an account, or the words to look for in the description.")
    now = rules.copy(visit, path=RULES.path)
    taken = {row["rule_id"].lower() for row in rules.as_rows(now).rows().values()}
    stem = ("gl-" if gl_account else "text-") + re.sub(r"\W+", "-", (gl_account or pattern or "").lower())[:30].strip(
        "-"
    )
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    if pattern and is_formula(pattern):
        pattern = patterns.REGEX + patterns.as_regex(pattern)
    cells = {
        "rule_id": next(name for name in names if name not in taken),
        "type": "GL_AND_DESC" if gl_account and pattern else "GL_EXACT" if gl_account else "DESCRIPTION",
        "gl_account": gl_account or "",
        "pattern": pattern or "",
        "parameter": parameter,
    }
    return rules.draft(visit, path=RULES.path, based_on=now.version, cells=cells)
