"""Reads one file as a run would, under the entry that is proposed for it, and loads nothing."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import polars as pl

from cashops.cash import feeds, rules
from cashops.cash.bank.reader import recognise
from cashops.intake import arrivals, fingerprints, limits, proposals
from cashops.intake import feeds as feeds_file
from cashops.intake.feeds import Feed, FeedsFile
from cashops.intake.inbox import is_live
from cashops.intake.options import FeedOptions
from cashops.intake.reader import Reading
from cashops.intake.rule_files import RuleFiles
from cashops.storage import bronze, operations
from cashops.storage.problems import Problem, Refused
from cashops.storage.project import Project


@dataclass
class Inspection:
    name: str
    folder: str
    # The proposed entry alone, and the whole of feeds.yaml with it; empty if the file needs none.
    entry: str = ""
    feeds_yaml: str = ""
    # The options that it would be read under, and what they make of its columns.
    options: FeedOptions = field(default_factory=FeedOptions)
    columns: list[proposals.Mapped] = field(default_factory=list)
    reading: Reading | None = None
    totals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # A loaded file whose dates or amounts the entry would change.
    disturbs: str | None = None


def inspect(project: Project, path: Path, folder: str | None, chosen: dict[str, Any]) -> Inspection:
    """`chosen` is what the user has already decided: options, and constants by their column's name."""
    files = RuleFiles(fingerprints.rule_files(project, "cash"))
    parsed = rules.parse(files)
    before = parsed.shared.feeds
    if not (before and parsed.settings):
        raise Refused(*files.problems)
    limits.check_size(path.stat().st_size)
    content = path.read_bytes()
    folder = (folder or (feeds.BANK if recognise(content) else feeds.TRANSACTIONS).name).strip("/")
    feed = next((each for each in feeds.FEEDS if each.holds(folder)), None)
    if not feed or ".." in PurePosixPath(folder).parts:
        raise Refused(f"{folder} is not a feed. Give --feed one of {', '.join(each.name for each in feeds.FEEDS)}.")
    found, after, currency = Inspection(path.name, folder), before, parsed.settings.currency
    try:
        if proposal := _proposal(feed, content, path.name, before.options(folder), chosen):
            in_force = before.options(folder)
            found.entry = proposals.with_entry(b"", folder, proposal, in_force)
            found.feeds_yaml = proposals.with_entry(
                files.contents.get(feeds_file.FILE, b""), folder, proposal, in_force
            )
            after = feeds_file.parse(found.feeds_yaml.encode(), feeds.FEEDS)[0]
            found.disturbs = _disturbed(project, feed, before, after, currency)
        found.options = after.options(folder)
        if feed.layout:
            found.columns = proposals.mapping(content, path.name, feed.layout, found.options)
        found.reading = feed.read(content, path.name, found.options, currency)
        _describe(found, found.reading, currency)
    except Refused as refusal:
        found.problems = refusal.problems
    return found


def _proposal(feed: Feed, content: bytes, name: str, options: FeedOptions, chosen: dict[str, Any]) -> dict[str, Any]:
    if not feed.layout:
        return {}
    constants = {key: value for key, value in chosen.items() if key in feed.layout.fields}
    decided = {key: value for key, value in chosen.items() if key not in constants}
    decided |= {"constants": constants} if constants else {}
    trial = proposals.with_entry(b"", feed.name, decided, options).encode()
    guessed = proposals.propose(
        content, name, feed.layout, options.overridden_by(feeds_file.parse(trial, [feed])[0].options(feed.name))
    )
    columns = guessed.get("columns", {}) | decided.get("columns", {})
    return ({"columns": columns} if columns else {}) | {k: v for k, v in (guessed | decided).items() if k != "columns"}


def _disturbed(project: Project, feed: Feed, before: FeedsFile, after: FeedsFile, currency: str) -> str | None:
    """The latest file of each folder stands for the rest."""
    with operations.reading(project) as db:
        loaded = [each for each in arrivals.history(db, "cash") if is_live(each) and each.feed == feed.name]
    for folder, arrival in {arrivals.folder_of(each.path): each for each in loaded}.items():
        options = before.options(folder), after.options(folder)
        if options[0] != options[1]:
            content = bronze.path_of(project, arrival.sha256).read_bytes()
            try:
                old, new = (feed.read(content, arrival.path, each, currency).frames["rows"] for each in options)
            except Refused:
                return str(arrival.path)
            figures = pl.selectors.numeric() | pl.selectors.date()
            if not old.select(figures).equals(new.select(figures)):
                return str(arrival.path)
    return None


def _describe(found: Inspection, reading: Reading, home: str) -> None:
    rows = reading.frames["rows"]
    found.warnings = [*reading.notes, *(f"Row {row} is rejected. {why}" for _, row, why in _rejected(reading))]
    for account, currency, count, first, last in _statements(reading):
        found.totals.append(f"account {account}, {currency}: {count:,} lines from {first} to {last}")
    if "amount" not in rows.columns:
        return
    days = rows.select(pl.coalesce(pl.selectors.by_name("post_date", "issue_date", require_all=False))).to_series()
    if days.count():
        found.totals.append(f"dates: {days.min()!s} to {days.max()!s}")
    amount = pl.col("amount")
    sums = rows.group_by(pl.col("currency").fill_null(home)).agg(
        inflows=amount.filter(amount > 0).sum(), outflows=amount.filter(amount < 0).sum()
    )
    for currency, inflows, outflows in sums.sort("currency").iter_rows():
        found.totals.append(f"money in: {inflows:,.2f} {currency}; money out: {-outflows + 0:,.2f} {currency}")
        if currency != home:
            found.warnings.append(
                f"These amounts are in {currency}, and the project reports in {home}. "
                "Set `currency` in rules/cash/settings.yaml, or give rates in rules/cash/rates.csv."
            )
    if ties := reading.frames["totals"].filter(pl.col("printed") == pl.col("computed")).height:
        found.totals.append(f"printed totals that tie: {ties:,}")


def _rejected(reading: Reading) -> list[tuple[Any, ...]]:
    return reading.frames["rejected"].head(5).rows() if "rejected" in reading.frames else []


def _statements(reading: Reading) -> list[tuple[Any, ...]]:
    if "statements" not in reading.frames:
        return []
    by_account = reading.frames["statements"].group_by("account", "currency", maintain_order=True)
    return by_account.agg(pl.sum("lines"), pl.min("first_date"), pl.max("last_date")).rows()
