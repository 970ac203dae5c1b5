"""Decides which records are the same entity. Everything here is a function of frames and settings."""
