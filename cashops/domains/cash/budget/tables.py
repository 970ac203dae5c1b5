"""Budgets, and how the cash compares with them."""

from cashops.domains.cash.columns import (
    AMOUNT,
    DIRECTION,
    ENTITY,
    FILE_ID,
    MONTH,
    PARAMETER,
    SOURCE_FILE,
    SOURCE_ROW,
    table,
)
from cashops.engine.tables import flag, integer, text, total

_NAME = text("budget_name", "Its column's, its folder's or its file's name.")
_CURRENCY = text("currency", "If its row states one.").optional
_SHEET = (
    text("source_sheet", "Of a workbook.").optional,
    flag("is_chosen", "Whether `sheets` names that sheet."),
)

LOADED_BUDGETS = table(
    "loaded_budgets",
    "Each figure of each budget file, as it is written.",
    _NAME.optional,
    text("file_name", "Its subfolder, or its file's name."),
    ENTITY.optional,
    text("label", "The line or the account."),
    text("gl_account", "The account, if it names one.").optional,
    text("direction", "What its heading says.").optional,
    _CURRENCY,
    text("headings", "The lines of its title and the headings above it, one to a line."),
    MONTH,
    total("amount", "With the sign that it was given."),
    SOURCE_FILE,
    *_SHEET,
    SOURCE_ROW,
    FILE_ID,
)
BUDGET_ENTRIES = table(
    "budget_entries",
    "Each figure of the budgets in force, as it is written, with the line and the sign that it is taken to have.",
    _NAME,
    text("label", "The line or the account, as written."),
    text("stated_entity", "As written.").optional,
    ENTITY.optional,
    _CURRENCY,
    MONTH,
    PARAMETER.optional,
    total("written", "In the currency of its entity, or else the group's."),
    integer("sign", "What makes an inflow of it positive; blank if nothing shows that.").optional,
    SOURCE_FILE,
    *_SHEET,
    SOURCE_ROW,
    published=False,
)
BUDGET_FIGURES = table(
    "budget_figures",
    "Each budget by line and month.",
    _NAME,
    ENTITY.optional,
    MONTH,
    PARAMETER,
    AMOUNT,
    total("own_amount", "The same in its entity's currency."),
)
FORECAST_BUDGETED = table(
    "forecast_budgeted",
    "The lines that are forecast from the budget, moved by their terms, for the months that it covers.",
    MONTH,
    PARAMETER,
    DIRECTION,
    ENTITY.optional,
    AMOUNT,
    published=False,
)
BUDGET_VARIANCE = table(
    "budget_variance",
    "Budget, actual and forecast side by side, for each month of each budget.",
    _NAME,
    MONTH,
    integer("fiscal_year", "Named by the year in which it ends."),
    integer("quarter", "Of that year."),
    PARAMETER,
    text("section", "The section of the statement."),
    total("budget", "Inflows are positive."),
    total("actual", "Blank until the month has ended.").optional,
    total("forecast", "The latest; for a month that has ended, as it was made before then.").optional,
    total("variance", "The actual, or until then the forecast, less the budget. Positive is more cash.").optional,
    flag("is_actual", "Whether the month has ended."),
    key=("budget_name", "month", "parameter"),
)
