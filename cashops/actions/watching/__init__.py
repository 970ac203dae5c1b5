"""Tells people and their monitoring systems what needs attention."""
