"""The commands of the counterparties domain."""
