"""Cash: from ledger and bank files to a statement, a forecast and a position."""
