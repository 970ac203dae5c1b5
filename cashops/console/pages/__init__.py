"""The pages. They hold no logic: each calls endpoints, and lays out what those return."""
