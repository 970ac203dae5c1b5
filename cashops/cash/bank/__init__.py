"""Bank statements: four formats, read into one shape, and reconciled with the ledger."""
