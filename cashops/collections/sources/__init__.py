"""Billing files to typed versions of rows, and those to one merged row for each key."""
