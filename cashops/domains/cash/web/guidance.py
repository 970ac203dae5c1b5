"""The treasurer's guided start, and how cash's warnings rank on Home."""

from cashops.domains.cash.columns import DOMAIN
from cashops.domains.cash.rules.parsing import SETTINGS_FILE
from cashops.domains.cash.web import choices
from cashops.web.declarations import Concern, StartStep, Urgency
from cashops.web.rules.settings import written
from cashops.web.site import RequestContext


def start(context: RequestContext) -> list[StartStep]:
    open_version, settings = context.published(DOMAIN), written(context, SETTINGS_FILE)
    rows = {name: table.rows for name, table in open_version.version.tables.items()} if open_version else {}
    is_mapped = bool(open_version and "little_is_unmatched" not in open_version.version.warnings)
    has_statements = bool(rows.get("bank_statements"))
    return [
        StartStep(
            "Choose your currency",
            "What you report in, and whose bank holidays apply. Until you do, it is US dollars.",
            "/settings/form?name=currency-and-calendar",
            bool(settings.get("currency") or open_version),
        ),
        StartStep(
            "Upload your ledger",
            "Any export of your cash book or general ledger, as it comes. You see how it is read before it is loaded.",
            "/upload?domain=cash",
            bool(rows.get("merged_transactions")),
        ),
        StartStep(
            "Give each account a line",
            "cashops proposes the lines of your statement, and you correct them on one page.",
            "/rules/start",
            is_mapped and bool(choices.parameters(context)),
        ),
        StartStep(
            "Set the opening balance",
            "Then you have a position, thirteen weeks and Days Cash on Hand.",
            "/settings/form?name=opening-balance",
            bool(settings.get("opening_balance")),
        ),
        StartStep(
            "Prove it against the bank",
            "Say which of your accounts the statement is of." if has_statements else "Upload a bank statement.",
            "/bank" if has_statements else "/upload?domain=cash",
            bool(rows.get("reconciled_accounts")),
            is_optional=True,
        ),
        StartStep(
            "Set a minimum balance",
            "You are warned when the forecast falls below it.",
            "/settings/form?name=limits",
            bool(settings.get("minimum_balance") or settings.get("minimum_dcoh")),
            is_optional=True,
        ),
    ]


def _sum(amount: str, rows: str) -> str:
    return f"select {amount} as amount, (select currency from cash.boundary) as currency from cash.{rows}"


def _by_currency(amount: str, rows: str) -> str:
    return (
        f"select {amount} as amount, currency from cash.{rows} group by currency order by abs({amount}) desc, currency"
    )


_NOW, _SOON, _LATER = Urgency
_OPEN_ITEMS = """reconciliation join cash.reconciled_accounts using (cash_code)
    where state != 'matched' and item_date <= bank_to"""
CONCERNS = {
    "accounts_keep_their_minimums": Concern(_NOW, "/cash", _by_currency("sum(amount)", "account_shortfalls")),
    "covenants_hold": Concern(_NOW, "/cash/borrowing"),
    "no_bill_is_repeated": Concern(
        _NOW, "/cash/bills", _sum("sum(value)", "payables where duplicate_of is not null and basis != 'held'")
    ),
    "recurring_payments_are_as_usual": Concern(
        _SOON,
        "/forecast/recurring",
        _sum("sum(-last_paid)", "recurring_payments where state in ('missing', 'changed', 'stopped')"),
    ),
    "bills_need_no_attention": Concern(_SOON, "/cash/bills"),
    "flows_between_entities_have_two_sides": Concern(
        _SOON, "/cash/entities", _sum("sum(amount)", "transfer_sides where state = 'one_sided'")
    ),
    "entities_closed_months_are_unchanged": Concern(_SOON, "/cash/entities"),
    "cash_stays_above_the_limits": Concern(
        _NOW, "/forecast", _sum("min(closing_cash - restricted_cash)", "cash_position_daily")
    ),
    "no_payment_is_repeated": Concern(
        _NOW, "/tables?name=cash.possible_duplicates", _by_currency("sum(abs(amount))", "possible_duplicates")
    ),
    "month_ends_agree_with_bank": Concern(_NOW, "/bank", _by_currency("max(abs(unexplained))", "proof_of_cash")),
    "anchor_agrees_with_bank": Concern(_NOW, "/bank", _by_currency("max(abs(unexplained))", "proof_of_cash")),
    "closed_months_are_unchanged": Concern(_NOW, "/bank/close", _sum("sum(abs(change))", "restatements")),
    **dict.fromkeys(
        ("no_rows_in_quarantine", "control_totals_tie", "no_period_is_missing", "corrected_files_leave_nothing_behind"),
        Concern(_NOW, "/upload?domain=cash"),
    ),
    "anchor_fits_the_ledger": Concern(_NOW, "/settings/form?name=opening-balance"),
    "little_is_unmatched": Concern(_SOON, "/rules", _sum("sum(gross_amount)", "mapping_queue")),
    "open_items_are_recent": Concern(_SOON, "/bank", _by_currency("sum(abs(amount))", _OPEN_ITEMS)),
    **dict.fromkeys(
        ("bank_accounts_are_mapped", "statements_have_no_gaps", "statements_roll_forward", "decisions_still_apply"),
        Concern(_SOON, "/bank"),
    ),
    **dict.fromkeys(
        ("no_transfer_is_unmarked", "transfers_net_to_zero"), Concern(_SOON, "/settings/form?name=transfers")
    ),
    "excluded_lines_net_to_zero": Concern(_SOON, "/rules/parameters"),
    **dict.fromkeys(("no_dates_in_the_future", "no_legs_are_waiting", "voids_are_dated"), Concern(_SOON, "/upload")),
    "every_file_is_understood": Concern(_LATER, "/upload?domain=cash"),
    "every_rule_decides_something": Concern(_LATER, "/rules/rules"),
}
