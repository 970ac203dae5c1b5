"""Finds the transactions whose memo or payee fits each rule's pattern."""

import re

import polars as pl
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from cashops.domains.cash import sql
from cashops.domains.cash.categories.patterns import REGEX, as_regex
from cashops.domains.cash.step_inputs import Patterns
from cashops.engine.groups import WHOLE, Narrowing
from cashops.engine.warehouse import query, run_sql

QUERIES = ("wordings", "literal_matches", "regex_matches")
# Up to this many regular expressions get a scan each. A join compiles one again for every row that it is tried on.
MOST_SCANS = 20
TEXTS_AT_ONCE = 1_000_000
# Of a regular expression: an escape, a class, a repeat, or any other character.
_TOKEN = re.compile(
    r"\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^]])*\]|\{[\d,]*\}|.", re.DOTALL
)


def literals_of(regex: str) -> list[str]:
    """Plain words, one of which any match must hold. Empty if none can be told."""
    if r"\Q" in regex:
        return []
    branches, depth = [[""]], 0
    for token in _TOKEN.findall(regex):
        runs = branches[-1]
        depth += (token == "(") - (token == ")")
        if token == "|" and not depth:
            branches.append([""])
        elif not depth and len(token) == 1 and token.isascii() and token.isalnum():
            runs[-1] += token
        else:
            runs[-1] = runs[-1][:-1] if token[0] in "?*{" else runs[-1]  # the letter before may be absent
            runs.append("")
    longest = [max(runs, key=len) for runs in branches]
    return longest if all(len(each) > 2 for each in longest) else []


def pattern_matches(con: DuckDBPyConnection, patterns: Patterns, narrowed: Narrowing = WHOLE) -> DuckDBPyRelation:
    """One pass finds every substring, however many there are, and the texts on which each regex is worth trying."""
    regexes = {each: as_regex(each) for each in patterns["pattern"] if each.startswith(REGEX)}
    literals = {each: literals_of(each.removeprefix(REGEX)) if len(regexes) > MOST_SCANS else [] for each in regexes}
    rows = [
        (pattern, regexes.get(pattern), literal, account)
        for pattern, account in patterns.select("pattern", "gl_account").iter_rows()
        for literal in literals.get(pattern, [pattern])
    ]
    sought = pl.DataFrame(rows, dict.fromkeys(("pattern", "regex", "literal", "gl_account"), pl.String), orient="row")
    run_sql(con, narrowed(sql.read("wordings")), {"sought": sought})
    if wanted := query(con, "select distinct literal from sought", {})["literal"].to_list():
        [(parts,)] = con.execute(f"select count(*) // {TEXTS_AT_ONCE} + 1 from wordings").fetchall()
        texts = "select *, lower(single_spaced(words)) as literal from wordings where hash(entry_no) % $parts = $part"
        held = pl.col("literal").str.extract_many(wanted, overlapping=True).list.unique()
        for part in range(parts):
            found = query(con, texts, {"parts": parts, "part": part}).with_columns(held)
            holding = found.filter(pl.col("literal").list.len() > 0).explode("literal")
            run_sql(con, sql.read("literal_matches"), {"holding": holding})
    for pattern in (each for each in regexes if not literals[each]):
        run_sql(con, sql.read("regex_matches"), {"pattern": pattern, "regex": regexes[pattern]})
    return con.table("found_matches").distinct()
