"""`extract` and `connectors`. They import the connectors when called, so that other commands start quickly."""
