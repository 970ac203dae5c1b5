# The ledger's exports name their columns like CashLedgerTransaction.UniqueID, which needs no mapping.
cash/transactions:
  columns:
    counterparty: Payee
    reference: Check number
cash/gl_distributions:
  columns:
    transaction_id: Cash transaction
