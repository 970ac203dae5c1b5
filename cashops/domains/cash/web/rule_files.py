"""Cash's rule tables, as a treasurer sees them."""

from functools import partial

from cashops.access import permissions
from cashops.access.actors import Role
from cashops.domains.cash.budget.reading import RULE_FILE as BUDGET_FILE
from cashops.domains.cash.columns import DOMAIN
from cashops.domains.cash.rules import group_tables, parsing, rule_tables
from cashops.web.declarations import Help, RuleFile, rule_table

SECTIONS = {"operating": "Operating", "investing": "Investing", "financing": "Financing"}
SECTIONS |= {"investments": "Moves into investments", "excluded": "Left out of the statement"}
_FORECASTS = {"auto": "From its history", "seasonal": "As the same month last year", "ap": "By payment runs"}
_FORECASTS |= {
    "payroll": "By pay days",
    "schedule": "From its schedule",
    "budget": "From the budget",
    "none": "Not at all",
}
ON_HOLIDAY = {"next": "Moves to the next business day", "previous": "Moves to the one before", "stay": "Stays"}
_ACCOUNT, _SIGNED = Help(is_open=True), Help("Money out is negative, like (2,500).")
_OF_A_GROUP = Help("Only in a group. If it is blank, every entity.")
_YES_OR_NO = {"yes": "Yes", "no": "No"}
_table = partial(rule_table, Role.TREASURER)


def _with_type(cells: dict[str, str]) -> dict[str, str]:
    """A rule's type follows from what it looks at."""
    given = {name for name in rule_tables.CONDITIONS if cells[name]}
    fits = {kind: len(given.intersection(own)) - len(own) / 2 for kind, own in rule_tables.NEEDED_BY_TYPE.items()}
    return cells | {"type": max(fits, key=fits.__getitem__)}


RULE_FILES = (
    _table(
        rule_tables.PARAMETERS,
        "Lines",
        "The lines of your statement, in order.",
        help={
            "parameter": Help("Like Customer receipts."),
            "section": Help(options=SECTIONS),
            "forecast": Help("Optional.", "Is forecast", _FORECASTS),
            "terms_days": Help("Only for a line that is forecast from the budget.", "Days until it is paid"),
        },
        page="/rules/parameters",
    ),
    _table(
        rule_tables.RULES,
        "Rules",
        "Which line each transaction goes to. A rule on an account and words wins, then one on an account, a range of "
        "accounts, a bank account, and words alone.",
        help={
            "parameter": Help(),
            "gl_account": Help("One account, or the first of a range, like 5000."),
            "gl_to": Help("Only for a range, like 5999."),
            "pattern": Help("In the description or the payee, like bank fee.", "Words"),
            "cash_code": Help("For all of one bank account's transactions.", is_open=True),
            "valid_from": Help("Optional."),
            "valid_to": Help("Optional."),
            "entity": _OF_A_GROUP,
        },
        completed=_with_type,
        page="/rules/rules",
    ),
    _table(
        rule_tables.OVERRIDES,
        "Overrides",
        "Exceptions, which beat every rule. To move one transaction, open it and choose Move.",
        help={
            "parameter": Help(),
            "unique_id": Help("Either a transaction,", "Transaction"),
            "cash_code": Help("or a bank account and a GL account,", is_open=True),
            "gl_account": Help(),
            "month": Help("or a month and an amount that was invested outside the ledger."),
            "amount": Help(),
            "entity": Help("In a group, whose that amount is."),
            "reason": Help(),
        },
        page="/rules/overrides",
    ),
    _table(
        rule_tables.ACCOUNTS,
        "Bank accounts",
        "Ties each bank account of your ledger to its number in the bank's statements.",
        help={
            "cash_code": Help("As your ledger names it, like OPERATING.", is_open=True),
            "name": Help("Optional. Like Main current account."),
            "currency": Help("Optional. Like EUR."),
            "bank_account": Help("Its number or IBAN.", "Number at the bank", is_open=True),
            "transactions": Help(
                "Optional.", "Its transactions come from", {"ledger": "The ledger", "bank": "The bank's statements"}
            ),
            "entity": Help("In a group, whose account it is."),
            "bank": Help("Optional. The bank that keeps it."),
            "minimum_balance": Help("Optional. In its own currency."),
            "restricted": Help("Restricted cash counts towards no limit and no days.", options=_YES_OR_NO),
            "funded_from": Help("Optional. The account that evens it out each day."),
        },
    ),
    _table(
        rule_tables.BANK_ENTRIES,
        "Booked from the bank",
        "Fees, interest and the like, which count from the bank's statement until the ledger has them.",
        help={
            "parameter": Help(),
            "pattern": Help("In the bank's text, like service charge.", "Words"),
            "cash_code": Help("Optional. If it is blank, every account.", is_open=True),
            "reason": Help("Optional."),
        },
    ),
    _table(
        rule_tables.RATES,
        "Exchange rates",
        "The value of one unit in your reporting currency, from a day on.",
        help={"currency": Help("Like EUR."), "date": Help("It holds from this day."), "rate": Help("Like 1.105.")},
    ),
    _table(
        rule_tables.SCHEDULES,
        "Schedules",
        "Payments and receipts that are known ahead, for lines that are forecast from their schedule.",
        help={
            "parameter": Help(),
            "amount": _SIGNED,
            "first_date": Help(),
            "every_months": Help("Like 6. If it is blank, it happens once.", "Months between"),
            "last_date": Help("Optional."),
            "on_holiday": Help("Optional.", "On a holiday it", ON_HOLIDAY),
            "cash_code": Help("Optional. The account that it moves through."),
        },
    ),
    _table(
        rule_tables.ADJUSTMENTS,
        "Adjustments",
        "Your own figure for a line's whole month, in place of the forecast's.",
        help={
            "parameter": Help(),
            "month": Help(),
            "amount": _SIGNED,
            "direction": Help(
                "Only an amount of zero needs it.", options={"inflow": "Money in", "outflow": "Money out"}
            ),
            "reason": Help(),
        },
    ),
    _table(
        rule_tables.ONE_OFFS,
        "One-offs",
        "Flows that will not recur. They stay in the statement, and no forecast learns from them.",
        help={
            "unique_id": Help("Either a transaction,", "Transaction"),
            "parameter": Help("or a line and a day."),
            "date": Help(),
            "amount": Help("Optional. The part of that day's flow."),
            "reason": Help(),
        },
    ),
    _table(
        rule_tables.RECURRING,
        "Recurring payments",
        "What you know of the payments that seem to recur.",
        help={
            "payee": Help("As the list of recurring payments has it."),
            "gl_account": Help("Optional. If it is blank, all of the payee's."),
            "status": Help(
                options={"confirmed": "It goes on", "ended": "It has ended", "ignored": "It is not a recurring payment"}
            ),
            "reason": Help("Optional."),
        },
    ),
    _table(
        rule_tables.OUTSTANDING,
        "Outstanding at the start",
        "Checks and deposits that the opening balance includes, and that had not yet cleared the bank.",
        help={
            "cash_code": _ACCOUNT,
            "date": Help("When it was booked."),
            "amount": _SIGNED,
            "reference": Help("Optional. Its check number."),
            "description": Help("Optional."),
        },
    ),
    _table(
        group_tables.ENTITIES,
        "Entities",
        "The companies of a group. After the first, say whose each bank account is before you add the next.",
        help={
            "entity": Help("A short name, like UK."),
            "name": Help("Its full name, as its notices should have it."),
            "currency": Help("Optional. Like GBP."),
            "investments": Help("Optional. What it had invested at the opening balance."),
        },
    ),
    _table(
        group_tables.CREDIT_LINES,
        "Credit lines",
        "Overdrafts and revolving facilities, each in the currency of its bank account.",
        help={
            "credit_line": Help("Its name, like Revolver."),
            "cash_code": Help("The account that it is drawn into."),
            "limit": Help(),
            "drawn": Help("Optional."),
            "drawn_on": Help("The day at whose end that much was drawn."),
            "parameter": Help("Optional. The line that shows later draws and repayments."),
            "expires": Help("Optional."),
        },
    ),
    _table(
        group_tables.LOANS,
        "Loans",
        "Their repayments and interest join the forecast, on lines that are forecast from their schedule.",
        help={
            "loan_id": Help("Like Term loan.", "Name"),
            "cash_code": Help("The account that pays it, in whose currency it is."),
            "balance": Help("What is owed before the first payment."),
            "interest_percent": Help("Like 6.25%.", "Yearly interest"),
            "first_date": Help(label="First payment"),
            "every_months": Help("Like 3. If it is blank, every month.", "Months between"),
            "last_date": Help(label="Last payment"),
            "repayment": Help(
                options={
                    "annuity": "In level payments",
                    "equal": "In equal parts, and interest",
                    "bullet": "All at the end",
                }
            ),
            "parameter": Help("For its repayments."),
            "interest_parameter": Help("Optional. If its interest is on another."),
        },
    ),
    _table(
        group_tables.COVENANTS,
        "Covenants",
        "Floors under your liquidity or Days Cash on Hand. Restricted cash counts towards none.",
        help={
            "covenant": Help("Its name, like Bond covenant."),
            "measure": Help(options={"liquidity": "Liquidity", "days_cash_on_hand": "Days Cash on Hand"}),
            "minimum": Help("An amount, or a number of days."),
            "entity": Help("Optional. If it is blank, the whole."),
            "tested": Help(
                "Optional.",
                options={
                    "daily": "Every day",
                    "month_end": "At each month's end",
                    "quarter_end": "At each quarter's end",
                    "year_end": "At the year's end",
                },
            ),
            "with_investments": Help("By default, only for days.", "Investments count", _YES_OR_NO),
            "with_headroom": Help("Optional.", "Undrawn credit counts", _YES_OR_NO),
        },
    ),
    _table(
        group_tables.EXPENSES,
        "Operating expenses",
        "From your income statement, for covenants on Days Cash on Hand. A period may be a month, a quarter or a year.",
        help={
            "first_date": Help(),
            "last_date": Help(),
            "operating_expenses": Help("All of them."),
            "non_cash_expenses": Help("The depreciation and amortisation among them.", "Non-cash expenses"),
            "entity": Help("Optional. If it is blank, the whole."),
        },
    ),
    RuleFile(
        BUDGET_FILE,
        "Budget",
        "A budget that is kept with the rules.",
        permissions.TREASURER,
        [DOMAIN],
        page="/statement/budget",
    ),
    RuleFile(
        parsing.SETTINGS_FILE,
        "Cash settings",
        "Currency, opening balance, cleaning and forecast.",
        permissions.TREASURER,
        [DOMAIN],
    ),
)
