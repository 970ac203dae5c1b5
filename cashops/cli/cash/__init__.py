"""The commands that are particular to cash."""
