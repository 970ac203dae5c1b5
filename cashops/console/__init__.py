"""The web console, its JSON API and its exports. All three go through the same endpoints."""
