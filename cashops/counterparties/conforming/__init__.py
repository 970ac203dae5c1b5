"""Brings the values of every source to one vocabulary."""
