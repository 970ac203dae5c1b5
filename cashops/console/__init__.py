"""The web console, its JSON API and its exports. All three go through the same endpoints."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")
