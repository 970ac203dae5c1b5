currency: USD
calendar: US
fiscal_year_start: 7

opening_balance:
  date: 2026-01-01
  cash_codes: {OPERATING: 38500000, AP: 0, PAYROLL: 0, MERCHANT: 0, FOUNDATION: 1200000, CLINIC: 320000}
  investments: 61000000

minimum_balance: 15000000
minimum_dcoh: 130

statuses:
  void: [3]

legs:
  shared_accounts: [2100]
  gl_only_accounts: [4900, 7900]

prefilters:
  - name: ZBA sweeps
    gl_accounts: [1020]
  - name: Overnight liquidity
    gl_accounts: [1030]
    except_cash_codes: [FOUNDATION]  # there it is a real investment

transfers:
  gl_accounts: [1900]

ap_bank:
  cash_codes: [AP]
  transfer_accounts: [1015]

clearing:
  cash_codes: [MERCHANT]
  transfer_accounts: [1090]

forecast:
  ap: {weekday: tuesday}
  payroll: {weekday: wednesday, every_weeks: 2}
