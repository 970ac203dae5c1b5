"""Reads a report under its feed's entry, works out what that leaves open, and tests the result against the file."""

from dataclasses import replace
from typing import Any

import polars as pl

from cashops.core.errors import Refused, counted, quoted
from cashops.domains.collections.billing.feeds import OF_REPORTS
from cashops.domains.collections.billing.reports import (
    amounts,
    columns,
    currencies,
    customers,
    documents,
    totals,
    words,
)
from cashops.intake import importer, lexicon, mapping, survey
from cashops.intake.layouts import HeaderMatcher, Layout
from cashops.intake.ledgers import other_lists
from cashops.intake.mapping import Mapping
from cashops.intake.non_data_rows import Findings
from cashops.intake.options import FeedOptions
from cashops.intake.questions import Answer, Asked, Question
from cashops.intake.reader import Reading, finished, naming_file, typed_table
from cashops.intake.sheets import Sheet, read_sheets
from cashops.intake.survey import Survey
from cashops.intake.values import Typing

# A larger file is a machine's export, which is read in pieces.
LARGEST_REPORT = 100 * 1024**2
# Fields that a report may have no column for, and still give.
_WORKED_OUT = ("bill_unit_id", "customer_name", "bill_number", "amount_due", "currency", "status", "closed_date")


def is_report(options: FeedOptions) -> bool:
    """Whether a feed's entry says that its files need this reader."""
    return bool(options.headings or options.invoice_lines or options.columns.keys() & OF_REPORTS.keys())


def read(
    content: bytes, name: str, layout: Layout, options: FeedOptions, currency: str, *, is_inspection: bool = False
) -> Reading:
    with naming_file(name):
        sheets = read_sheets(content, name, survey.header_score(HeaderMatcher(layout, options)))

        def owed(chosen: FeedOptions) -> str:
            rows = _read(sheets, name, layout, chosen, currency, is_inspection).frames["rows"].unique("bill_id")
            units = counted(rows["bill_unit_id"].n_unique(), "customer")
            return f"{rows['amount_due'].sum():,.2f} due from {units}"

        try:
            return _read(sheets, name, layout, options, currency, is_inspection)
        except Asked as asked:
            raise Asked(importer.with_figures(asked.question, options, owed)) from None


def _refuse_other_lists(look: Survey, name: str, is_familiar: bool) -> None:
    kind = other_lists.recognise(look, name)
    is_titled = lexicon.mentions(f"{look.title} {name}", "payables_title")
    is_ageing = kind == other_lists.BUDGET and columns.is_called("due_date", *look.headers)  # its bands are months
    if kind in (other_lists.SUPPLIER_BILLS, other_lists.BUDGET) and (is_titled or not (is_familiar or is_ageing)):
        raise Refused(f"This is {kind}, and not what customers owe. Nobody on it is to be chased, so remove it.")


def _has_headings(sheets: list[Sheet], look: Survey) -> bool:
    """Whether the first row below the header is a name that stands alone."""
    for sheet in sheets:
        rows = [[" ".join(cell.split()) for cell in cells] for _, cells in sheet.top() if any(cells)]
        for below in rows[rows.index(look.headers) + 1 :][:1] if look.headers in rows else ():
            filled = list(filter(None, below))
            return len(filled) == 1 and not words.is_age(filled[0])
    return False


def _test_saved_reading(saved: Mapping) -> None:
    if saved.is_chosen("amount_due") and columns.is_running(saved, position := saved.found["amount_due"]):
        raise Refused(
            f"rules/feeds.yaml takes {quoted(saved.header(position))} for what is due on each invoice, but here it is "
            "a running balance. `cashops inspect FILE --afresh --write` mends the entry."
        )


def _read(
    sheets: list[Sheet], name: str, layout: Layout, options: FeedOptions, currency: str, is_inspection: bool
) -> Reading:
    def fitted(chosen: FeedOptions, *unneeded: str) -> Layout:
        unneeded += ("bill_unit_id",) * (chosen.headings == customers.BY_HEADING)
        return replace(layout, required=tuple(group for group in layout.required if group[0] not in unneeded))

    look = survey.of(sheets, matcher := HeaderMatcher(fitted(options), options))
    found = Mapping(look, layout, options)
    is_familiar = not matcher.match(look.headers).missing
    _refuse_other_lists(look, name, is_familiar)
    _test_saved_reading(found)
    is_proposed = is_inspection or not (is_familiar or importer.is_other_layout(look, matcher))
    if is_proposed:
        found = columns.propose(look, layout, options, has_headings=_has_headings(sheets, look))
    elif columns.may_say_paid(found.free.values()):
        columns.take_marks_of_payment(found)
    entry = found.entry(ignoring_the_rest=is_inspection)
    if is_proposed and not (is_familiar or options.headings or "updated_at" in found.found):
        entry.setdefault("headings", "nothing")  # so that the source's later files come to this reader too
    mapped = mapping.with_additions(options, entry)
    is_laid_out = is_report(mapped) or not is_familiar or bool(look.title_rows)
    is_in_parts = is_proposed and found.lacks("amount_due") and bool(found.found.keys() & {"age_1", "debit"})
    shape = replace(fitted(mapped, *("amount_due",) * is_in_parts), is_report=is_laid_out)
    table = typed_table(sheets, name, shape, mapped, currency)
    amounts.read_as_receivables(work := table.typing)
    evidence = currencies.fill_in(work, mapped, currency, is_familiar=is_familiar)
    findings = Findings()
    if is_laid_out:
        findings = _to_bills(work, mapped, entry, is_foreign=is_report(mapped) or not is_familiar)
        evidence += [f"printed totals that tie: {len(findings.totals):,}"] * totals.tie(findings.totals)
    work.layout = layout
    reading = finished(table, mapped, findings)[1]
    reading.columns |= {name for name in _WORKED_OUT if reading.frames["rows"][name].count()}
    shown = {} if is_familiar else {k: v for k, v in work.conventions.items() if not getattr(options, k)}
    reading.entry, reading.options, reading.evidence = entry | shown, mapped, evidence
    return reading


def _to_bills(work: Typing, options: FeedOptions, entry: dict[str, Any], *, is_foreign: bool) -> Findings:
    """Rewrites the rows, and adds to `entry` what later files have to be read by too."""
    amounts.gather(work)
    rows = totals.sorted_out(work.rows, work.body.title_rows)
    customers.refuse_shared_account(rows, amounts.header(work, "bill_unit_id"), amounts.header(work, "customer_name"))
    rows = customers.with_customers(rows, options, work.body.headers[0])
    rows = amounts.with_signs(rows, work, options).with_columns(signed="amount_due")
    rows = amounts.less_payments(amounts.with_statuses(rows, work, options), work)
    rows = documents.with_ids(amounts.without_settled(currencies.in_own_currency(rows, work), work))
    if rows["is_shared"].any() and "bill_unit_id" in work.present:
        entry.setdefault("columns", {})["numbered_within"] = amounts.header(work, "bill_unit_id")

    ways = {way: documents.merged(rows, way) for way in documents.ways_of_lines(rows, options, is_report=is_foreign)}
    checked = {way: _printed_totals(merged) for way, merged in ways.items()}
    if len(possible := [way for way in ways if totals.tie(checked[way])] or list(ways)) > 1:
        answers = (
            Answer("repeat", "each repeats what is due on the invoice"),
            Answer("add", "each gives its own part"),
        )
        raise Asked(Question("invoice_lines", "An invoice has several rows. What is each row's amount?", answers))
    [way] = possible
    if way and not options.invoice_lines:
        entry["invoice_lines"] = way
    work.rows = ways[way]
    return Findings(work.rows.filter(~pl.col("is_bill") | pl.col("is_further_line"))["index"].to_list(), checked[way])


def _printed_totals(rows: pl.DataFrame) -> totals.Totals:
    tried = [totals.of(rows, column) for column in documents.FIGURES]
    return next(filter(totals.tie, tried), tried[0])
