"""How a ledger export or a bank statement would be read."""

from pathlib import Path
from typing import Any

import polars as pl

from cashops.cash import feeds, rules
from cashops.cash.bank.reader import recognise
from cashops.cash.tables.common import DOMAIN
from cashops.intake.feeds import FeedsFile
from cashops.intake.inspection import Inspection, Inspector
from cashops.intake.reader import Reading


class CashInspector(Inspector):
    domain, feeds = DOMAIN, feeds.FEEDS

    def parse_rules(self) -> FeedsFile | None:
        parsed = rules.parse(self.files)
        if not parsed.settings:
            return None
        self.currency = parsed.settings.currency
        return parsed.shared.feeds

    def usual_folder(self, path: Path) -> str:
        return (feeds.BANK if recognise(path.read_bytes()) else feeds.TRANSACTIONS).name

    def describe(self, found: Inspection, reading: Reading) -> None:
        _describe(found, reading, self.currency)


def _describe(found: Inspection, reading: Reading, home: str) -> None:
    rows = reading.frames["rows"]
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


def _statements(reading: Reading) -> list[tuple[Any, ...]]:
    if "statements" not in reading.frames:
        return []
    by_account = reading.frames["statements"].group_by("account", "currency", maintain_order=True)
    return by_account.agg(pl.sum("lines"), pl.min("first_date"), pl.max("last_date")).rows()
