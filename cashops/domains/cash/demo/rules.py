"""The demo's rule files. A checkout's `rules/` holds the same."""

import json
from datetime import timedelta

from cashops.domains.cash.calendar import add_months
from cashops.domains.cash.demo import chart
from cashops.domains.cash.demo.chart import Span

MISCODED_ID = "MISCODED-1"
UNBOOKED_INVESTMENT = 500_000
# For the overseas bills.
_RATES = {"CAD": "0.73", "EUR": "1.10", "GBP": "1.28"}

_OTHER_PARAMETERS = """\
Property tax,operating,schedule
Grants and gifts,operating,seasonal
Interest received,operating,auto
Patient refunds,operating,auto
Bank fees,operating,auto
Clinic fees,operating,auto
Clinic staff,operating,auto
Equipment,investing,seasonal
Bond interest,financing,schedule
Bond principal,financing,schedule
Loan interest,financing,schedule
Loan repayments,financing,schedule
Investments,investments,none
"""

_ENTITIES = """\
entity,name,currency,investments
HOSPITAL,Example Regional Hospital,USD,61000000
FOUNDATION,Example Hospital Foundation,USD,
CLINIC,Example Border Clinic,CAD,
"""

_ACCOUNTS = """\
cash_code,bank_account,entity,bank,minimum_balance,restricted
OPERATING,{OPERATING},HOSPITAL,Example Bank,12000000,
AP,{AP},HOSPITAL,Example Bank,,
PAYROLL,{PAYROLL},HOSPITAL,Example Bank,,
MERCHANT,{MERCHANT},HOSPITAL,Example Bank,,
FOUNDATION,{FOUNDATION},FOUNDATION,Example Bank,,yes
CLINIC,,CLINIC,Example Bank of Canada,300000,
"""

_COVENANTS = """\
covenant,measure,minimum,entity,tested,with_headroom
Bond covenant,days_cash_on_hand,120,,quarter_end,
Revolver floor,liquidity,25000000,HOSPITAL,daily,yes
"""

_FEEDS = """\
# The ledger's exports name their columns like CashLedgerTransaction.UniqueID, which needs no mapping.
cash/transactions:
  columns:
    counterparty: Payee
    reference: Check number
cash/gl_distributions:
  columns:
    transaction_id: Cash transaction
"""


def _settings(span: Span) -> str:
    return f"""\
currency: USD
calendar: US
fiscal_year_start: 7

opening_balance:
  date: {span.anchor}
  cash_codes: {json.dumps(chart.OPENING | {"CLINIC": chart.CLINIC_OPENING}).replace('"', "")}
  investments: 61000000

minimum_balance: 15000000
minimum_dcoh: 130

statuses:
  void: [3]

legs:
  shared_accounts: [{chart.SHARED}]
  gl_only_accounts: [4900, 7900]

prefilters:
  - name: ZBA sweeps
    gl_accounts: [{chart.ZBA}]
  - name: Overnight liquidity
    gl_accounts: [{chart.LIQUIDITY}]
    except_cash_codes: [FOUNDATION]  # there it is a real investment

transfers:
  gl_accounts: [{chart.BETWEEN_ENTITIES}]

ap_bank:
  cash_codes: [AP]
  transfer_accounts: [{chart.AP_TRANSFER}]

clearing:
  cash_codes: [MERCHANT]
  transfer_accounts: [{chart.CLEARING}]

forecast:
  ap: {{weekday: tuesday}}
  payroll: {{weekday: wednesday, every_weeks: 2}}
"""


def _rules(span: Span) -> str:
    exact = {account: line.parameter for line in chart.LINES for account in line.accounts} | chart.SINGLE_ACCOUNTS
    rows = [
        f"refunds,GL_AND_DESC,{chart.CARDS.accounts[0]},,,refund,Patient refunds,,",
        *(f"gl-{account},GL_EXACT,{account},,,,{parameter},," for account, parameter in exact.items()),
        "equipment,GL_RANGE,1500,1599,,,Equipment,,",
        "foundation,CASHCODE,,,FOUNDATION,,Grants and gifts,,",
        "wire-fees,DESCRIPTION,,,,re:^wire fee\\b,Bank fees,,",
        f"grants,DESCRIPTION,,,,grant,Grants and gifts,{span.anchor},",
    ]
    clinics = ["clinic-fees,GL_EXACT,4000,,,,Clinic fees,,", "clinic-staff,GL_EXACT,5000,,,,Clinic staff,,"]
    header = "rule_id,type,gl_account,gl_to,cash_code,pattern,parameter,valid_from,valid_to,entity"
    return "\n".join([header, *(f"{row}," for row in rows), *(f"{row},CLINIC" for row in clinics)]) + "\n"


def _borrowing(span: Span) -> dict[str, str]:
    first, last = (add_months(span.anchor, months).replace(day=15) for months in (0, chart.LOAN_MONTHS - 1))
    loan = f"{chart.LOAN},{chart.LOAN_PERCENT},{first},{last},equal,Loan repayments,Loan interest"
    loans = "loan_id,cash_code,balance,interest_percent,first_date,last_date,repayment,parameter,interest_parameter"
    year = f"{add_months(span.anchor, -12)},{span.anchor - timedelta(1)}"
    return {
        "cash/credit_lines.csv": "credit_line,cash_code,limit,drawn\nRevolver,OPERATING,10000000,2000000\n",
        "cash/loans.csv": f"{loans}\nImaging loan,OPERATING,{loan}\n",
        "cash/covenants.csv": _COVENANTS,
        "cash/expenses.csv": f"first_date,last_date,operating_expenses,non_cash_expenses\n{year},251000000,14000000\n",
    }


def _overrides(span: Span) -> str:
    return f"""\
override_id,unique_id,cash_code,gl_account,month,amount,parameter,reason,entity
scanner,{MISCODED_ID},,,,,Equipment,A scanner that was coded to supplies,
old-rent,,OPERATING,6499,,,Utilities and rent,Rent on an account that was retired,
transfer,,,,{add_months(span.anchor, 2):%Y-%m},{UNBOOKED_INVESTMENT},Investments,A wire that the ledger lacks,HOSPITAL
"""


def files(span: Span) -> dict[str, str]:
    """By path under rules/."""
    parameters = "".join(f"{line.parameter},operating,{line.forecast}\n" for line in chart.LINES)
    schedules = "".join(
        f"{name},{parameter},{amount},{first},{every}\n" for name, parameter, _, amount, first, every in chart.SCHEDULES
    )
    rates = "".join(f"{span.anchor},{currency},{rate}\n" for currency, rate in _RATES.items())
    return _borrowing(span) | {
        "cash/entities.csv": _ENTITIES,
        "cash/accounts.csv": _ACCOUNTS.format(**chart.BANK_ACCOUNTS),
        "feeds.yaml": _FEEDS,
        "cash/settings.yaml": _settings(span),
        "cash/parameters.csv": "parameter,section,forecast\n" + parameters + _OTHER_PARAMETERS,
        "cash/rules.csv": _rules(span),
        "cash/overrides.csv": _overrides(span),
        "cash/schedules.csv": "schedule_id,parameter,amount,first_date,every_months\n" + schedules,
        "cash/rates.csv": "date,currency,rate\n" + rates,
        "outlook/settings.yaml": "receipts_parameter: Commercial insurance\n",
    }
